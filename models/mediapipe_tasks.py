"""Runs the face models in MediaPipe. This is the only file of the app that imports it.

The version is pinned, since releases from 0.10.35 send usage data with no way to refuse. Its wheel holds no models, so
they come from `assets/mediapipe/`. It is imported only when a model is loaded, because that takes a second.
"""

import ctypes
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

import numpy as np

import assets
from models.errors import UserError
from models.geometry import Array, Image, image_size

UNUSED_MODULES = "mediapipe.tasks.python.audio", "matplotlib", "matplotlib.pyplot"
"""MediaPipe imports these for parts that we never call. The first probes the sound devices, and the rest are slow."""
SRGB = 1
"""The value of `mediapipe.ImageFormat.SRGB`."""


class DetectorTask:
    """A BlazeFace model in MediaPipe's face detector."""

    def __init__(self, file_name: str, min_score: float) -> None:
        _load_library()
        from mediapipe.tasks.python import vision

        options = vision.FaceDetectorOptions(_read_model(file_name), min_detection_confidence=min_score)
        self._task = vision.FaceDetector.create_from_options(options)

    def run(self, rgb: Image) -> list[Any]:
        """MediaPipe's `Detection` for each face in an image."""
        import mediapipe

        return self._task.detect(mediapipe.Image(mediapipe.ImageFormat.SRGB, np.ascontiguousarray(rgb))).detections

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
        """Each of the model's outputs, flattened, for an image whose rows have no gaps between them.

        This calls the C functions behind the task's `embed` and its `Image`. The first of those adds a tenth to the
        time by going through a thread, and the second a twentieth by declaring its functions afresh.
        """
        result = self._result_type()
        with self._c_image(rgb) as image:
            _call(self._library.MpImageEmbedderEmbedImage, self._task._handle, image, None, result)
        try:
            return [_copy_values(output) for output in result.embeddings[: result.embeddings_count]]
        finally:
            self._library.MpImageEmbedderCloseResult(result)

    def close(self) -> None:
        """Stop the model."""
        self._task.close()

    @contextmanager
    def _c_image(self, rgb: Image) -> Iterator[ctypes.c_void_p]:
        """MediaPipe's own copy of an image, which lasts until the block ends."""
        pixels = (ctypes.c_uint8 * rgb.size).from_buffer(rgb)
        image = ctypes.c_void_p()
        _call(self._library.MpImageCreateFromUint8Data, SRGB, *image_size(rgb), pixels, rgb.size, ctypes.byref(image))
        try:
            yield image
        finally:
            self._library.MpImageFree(image)


def _call(function: Callable[..., int], *arguments: object) -> None:
    """Call one of MediaPipe's C functions that can fail. Each takes a place for its error message last."""
    message = ctypes.c_char_p()
    if function(*arguments, ctypes.byref(message)):
        raise RuntimeError(message.value)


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


def _copy_values(output: Any) -> Array:
    content = ctypes.string_at(output.float_embedding, output.values_count * ctypes.sizeof(ctypes.c_float))
    return np.frombuffer(content, np.float32)
