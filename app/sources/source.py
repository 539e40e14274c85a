"""What a kind of source must provide. docs/extending.md shows how to add one."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from app.sources.frame import CameraInfo, Frame


class Source(ABC):
    """Frames that can wait to be read, such as a file's."""

    camera: CameraInfo
    length: int | None = None
    """How many frames there are, if that is known. It serves only to show progress."""
    damage = ""
    """What the user should be told of the damage that has been met so far, beyond a count of the frames."""

    @abstractmethod
    def __init__(self, name: str) -> None:
        """Open the source of this name, or raise `UserError`."""

    @classmethod
    @abstractmethod
    def accepts(cls, name: str) -> bool:
        """Whether a name that the user gave means a source of this kind."""

    @abstractmethod
    def read(self) -> Frame | None:
        """The next frame, or None after the last. One that cannot be read is still given, marked `unreadable`."""

    def show_target(self, target: tuple[float, float] | None) -> None:  # noqa: B027
        """Hear which target is on show, in shares of the screen. Only a simulated person needs telling."""

    def expect_calibration(self) -> None:  # noqa: B027
        """Hear that a calibration is about to begin. Only a simulated person needs telling."""

    def expect_no_calibration(self) -> None:  # noqa: B027
        """Hear that any calibration is over. Only a simulated person needs telling."""

    def close(self) -> None:  # noqa: B027
        """Release whatever is held open."""

    def __iter__(self) -> Iterator[Frame]:
        return iter(self.read, None)


class LiveSource(Source):
    """A camera. It is read on a thread of its own, stamps its frames with `clock.now_ms`, and never ends."""

    name: str
    """Its entry in `list_devices`."""

    @classmethod
    @abstractmethod
    def list_devices(cls) -> dict[str, str]:
        """The name of each camera of this kind that is present, and what the window's list calls it."""

    @abstractmethod
    def read(self) -> Frame:
        """Wait for the next frame. Raises `UserError` if the camera fails."""

    def reopen(self) -> None:
        """Start again after a failure, or raise `UserError` if that cannot be done yet."""
