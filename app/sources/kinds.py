"""The list of every kind of source, and opening one by its name."""

from pathlib import Path

from app.sources.demo import DemoCamera
from app.sources.source import LiveSource, Source
from app.sources.stills import Stills
from app.sources.video import Video
from app.sources.webcam import Webcam
from models.errors import UserError

SOURCE_KINDS: list[type[Source]] = [
    Stills,
    Video,
    Webcam,
    DemoCamera,
]
"""The first kind that accepts a name opens it, so a file named 0 is not taken for a camera."""


def open_source(name: str) -> Source:
    """The source that a command's argument names."""
    return _open_among(SOURCE_KINDS, name)


def open_footage(path: Path) -> Source:
    """The source at a path. It is never a camera."""
    return _open_among([kind for kind in SOURCE_KINDS if not issubclass(kind, LiveSource)], str(path))


def open_camera(name: str) -> LiveSource:
    """The camera of this name. It is never a file."""
    for kind in _camera_kinds():
        if kind.accepts(name):
            return kind(name)
    raise UserError(f"There is no camera {name}.")


def list_cameras() -> dict[str, str]:
    """The name of every camera that is present, and what the window's list calls it."""
    return {name: label for kind in _camera_kinds() for name, label in kind.list_devices().items()}


def _camera_kinds() -> list[type[LiveSource]]:
    return [kind for kind in SOURCE_KINDS if issubclass(kind, LiveSource)]


def _open_among(kinds: list[type[Source]], name: str) -> Source:
    for kind in kinds:
        if kind.accepts(name):
            return kind(name)
    raise UserError(f"There is no video or folder at {name}.")
