from typing import NamedTuple, Protocol

from models.geometry import Array, Image


class Frame(NamedTuple):
    number: int
    """Counted at the source, so dropped frames leave gaps."""
    time_ms: float
    """A file's own timestamp, or `app.sources.clock` at capture."""
    image: Image
    """BGR, not mirrored."""
    still: bool = False
    """Whether it is unrelated to the frame before."""


class Seat(Protocol):
    """What a session knows of where its frames come from."""

    @property
    def name(self) -> str: ...

    @property
    def simulated(self) -> bool: ...

    def show(self, target: Array | None) -> None:
        """Tell the camera which target is on show, in shares of the screen. Only a simulated person cares."""


class LiveCamera(Seat, Protocol):
    def read(self) -> Frame:
        """Wait for the next frame."""

    def reopen(self) -> None:
        """Start again after a failure, or raise `UserError` if that cannot be done yet."""

    def close(self) -> None: ...
