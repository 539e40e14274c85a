from typing import NamedTuple, Protocol

from models.geometry import Array, Image


class Frame(NamedTuple):
    number: int
    """Counted at the source, so dropped frames leave gaps."""
    time_ms: float
    """A file's own timestamp, or `time.perf_counter` at capture."""
    image: Image
    """BGR, not mirrored."""
    still: bool = False
    """Whether it is unrelated to the frame before."""


class LiveCamera(Protocol):
    name: str
    simulated: bool

    def read(self) -> Frame:
        """Wait for the next frame."""

    def show(self, target: Array | None) -> None:
        """Tell the camera which target is on show, in shares of the screen. Only a simulated person cares."""

    def close(self) -> None: ...
