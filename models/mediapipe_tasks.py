"""Runs the face models in MediaPipe. This is the only file of the app that imports it.

The version is pinned, since releases from 0.10.35 send usage data with no way to refuse. Its wheel holds no models, so
they come from `assets/mediapipe/`. It is imported only when a model is loaded, because that takes a second.
"""

import ctypes
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

import numpy as np

import assets
from models.errors import UserError
from models.geometry import Array, Image

UNUSED_MODULES = "mediapipe.tasks.python.audio", "matplotlib", "matplotlib.pyplot"
"""MediaPipe imports these for parts that we never call. The first probes the sound devices, and the rest are slow."""


class DetectorTask:
    """A BlazeFace model in MediaPipe's face detector."""

    def __init__(self, file_name: str, min_score: float) -> None:
        _load_library()
        from mediapipe.tasks.python import vision

        options = vision.FaceDetectorOptions(_read_model(file_name), min_detection_confidence=min_score)
        self._task = vision.FaceDetector.create_from_options(options)

    def run(self, rgb: Image) -> list[Any]:
        """MediaPipe's `Detection` for each face in an image."""
        return self._task.detect(_wrap(rgb)).detections

    def close(self) -> None:
        """Stop the model."""
        self._task.close()


class EmbedderTask:
    """A model in MediaPipe's image embedder, which is the one task that gives a model's outputs as they are.

    Its task for face landmarks would not do. That takes another model, and cannot be told where to look.
    """

    def __init__(self, file_name: str) -> None:
        self._library = _load_library()
        from mediapipe.tasks.python import vision
        from mediapipe.tasks.python.components.containers.embedding_result_c import EmbeddingResultC

        self._task = vision.ImageEmbedder.create_from_options(vision.ImageEmbedderOptions(_read_model(file_name)))
        self._result_type = EmbeddingResultC

    def run(self, rgb: Image) -> list[Array]:
        """Each of the model's outputs for an image, flattened.

        This calls the C function behind the task's `embed`, which adds a tenth to the time by going through a thread.
        """
        image = _wrap(rgb)
        result = self._result_type()
        message = ctypes.c_char_p()
        failed = self._library.MpImageEmbedderEmbedImage(self._task._handle, image._image_ptr, None, result, message)
        if failed:
            raise RuntimeError(message.value)
        try:
            return [_copy_values(output) for output in result.embeddings[: result.embeddings_count]]
        finally:
            self._library.MpImageEmbedderCloseResult(result)

    def close(self) -> None:
        """Stop the model."""
        self._task.close()


def _load_library() -> ctypes.CDLL:
    """MediaPipe's compiled part. On Linux it needs OpenGL ES, even with no display."""
    with _leaving_out(UNUSED_MODULES):
        from mediapipe.tasks.python.core.mediapipe_c_bindings import load_raw_library

    try:
        return load_raw_library()
    except OSError as error:
        raise UserError(f"MediaPipe lacks a system library ({error}). On Linux, ./run installs it.") from error


@contextmanager
def _leaving_out(names: Iterable[str]) -> Iterator[None]:
    """Within a block, importing any of these modules gives an empty one, unless it has been imported already."""
    stand_ins = {name: ModuleType(name) for name in names if name not in sys.modules}
    sys.modules.update(stand_ins)
    try:
        yield
    finally:
        for name in stand_ins:
            del sys.modules[name]


def _read_model(file_name: str) -> Any:
    """MediaPipe is given a model's bytes, since on Windows it cannot open every path."""
    from mediapipe.tasks.python import BaseOptions

    return BaseOptions(model_asset_buffer=(assets.FOLDER / "mediapipe" / file_name).read_bytes())


def _wrap(rgb: Image) -> Any:
    import mediapipe

    return mediapipe.Image(mediapipe.ImageFormat.SRGB, np.ascontiguousarray(rgb))


def _copy_values(output: Any) -> Array:
    content = ctypes.string_at(output.float_embedding, output.values_count * ctypes.sizeof(ctypes.c_float))
    return np.frombuffer(content, np.float32)
