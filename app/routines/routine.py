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

    show: Callable[[Array | None, str, float], None]
    """Takes a target in shares of the screen or None, a caption, and the milliseconds in which to glide there or 0."""
    tell_place: Callable[[Array], None]
    """Tells a simulated person where a gliding dot has got to."""
    network: GazeNetwork
    camera_name: str

    def show_dot(self, target: Array) -> None:
        """Show a target by itself, in shares of the screen."""
        self.show(target, "", 0)

    def ask_to_wait(self) -> None:
        """Take the target away before slow work."""
        self.show(None, "One moment…", 0)
