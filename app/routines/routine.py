"""What every routine shares.

A routine is a generator. It shows targets through its `Context`, is sent the result of each frame at a bare `yield`,
and returns its outcome. It changes nothing itself: the session applies the outcome, or drops the routine if it is
cancelled. To give up, a routine raises `UserError`.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass

from app.tracking.sample import FrameResult
from models.geometry import Array
from models.network import GazeNetwork

type Routine[Outcome] = Generator[None, FrameResult, Outcome]


@dataclass(frozen=True)
class Context:
    """What the session lends to a routine."""

    show: Callable[[Array | None, str], None]
    """Puts a target, in shares of the screen, and a caption on the screen. None shows the caption alone."""
    network: GazeNetwork
    camera_name: str
    drift_px: Array
    """The shift that is being added to every point."""

    def ask_to_wait(self) -> None:
        """Take the target away before slow work."""
        self.show(None, "One moment…")
