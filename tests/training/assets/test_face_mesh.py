from contextlib import closing

import numpy as np
import pytest

import assets
from models.errors import UserError
from models.mediapipe_tasks import EmbedderTask
from training.assets.face_mesh import write_without_output

SHIPPED = assets.FOLDER / "mediapipe/face_mesh.tflite"


def test_cutting_out_one_output_changes_no_other(tmp_path):
    write_without_output(SHIPPED, tmp_path / "cut.tflite", "output_left_eye")
    image = np.random.default_rng(0).integers(0, 256, (192, 192, 3), np.uint8)
    with closing(EmbedderTask(SHIPPED)) as whole, closing(EmbedderTask(tmp_path / "cut.tflite")) as cut:
        expected = whole.run(image)
        del expected[1]
        assert np.concatenate(cut.run(image)) == pytest.approx(np.concatenate(expected), abs=1e-3)


def test_the_wrong_file_is_refused(tmp_path):
    with pytest.raises(UserError, match="no output called output_lips"):
        write_without_output(SHIPPED, tmp_path / "cut.tflite")
    with pytest.raises(UserError, match="not a TensorFlow Lite model"):
        write_without_output(assets.FOLDER / "arenet.onnx", tmp_path / "cut.tflite")
