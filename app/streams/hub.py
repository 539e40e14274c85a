"""The streams that are switched on."""

from collections import deque
from pathlib import Path

from app.streams.lsl import LslOutlet
from app.streams.open_gaze.client import Facts
from app.streams.open_gaze.server import OpenGazeServer
from app.streams.requests import Request
from app.tracking.sample import GazeSample
from calibration.profile import Profile
from calibration.screen import Screen

MAX_WAITING_REQUESTS = 4096


class Streams:
    """Passes samples out to clients, and queues what they ask for. All streams are off to begin with."""

    def __init__(self) -> None:
        self.lsl: LslOutlet | None = None
        self.open_gaze: OpenGazeServer | None = None
        self.study_folder: Path | None = None
        """Where a script's recordings go. A client never names a folder itself."""
        self.requests: deque[Request] = deque(maxlen=MAX_WAITING_REQUESTS)

    def switch_lsl(self, on: bool, open_to_network: bool = False) -> None:
        """Close any LSL outlet and, if `on`, open a new one."""
        if self.lsl:
            self.lsl.close()
            self.lsl = None
        if on:
            self.lsl = LslOutlet(open_to_network)

    def switch_open_gaze(self, port: int | None, screen: Screen | None = None, can_draw: bool = False) -> None:
        """Close any Open Gaze server and, given a port and a screen, start a new one. Port 0 picks a free one."""
        if self.open_gaze:
            self.open_gaze.close()
            self.open_gaze = None
        if port is not None and screen:
            self.open_gaze = OpenGazeServer(port, Facts(screen, can_draw), self.requests.append)

    def publish(self, sample: GazeSample, frame_size: tuple[int, int], profile: Profile | None) -> None:
        """Send a sample, which was made from a frame of this size with this profile."""
        if self.lsl and profile:
            self.lsl.publish(sample, profile.screen)
        if self.open_gaze:
            facts = self.open_gaze.facts
            facts.frame_size = frame_size
            facts.validation = profile.validation if profile else None
            if profile:
                facts.screen = profile.screen
            self.open_gaze.publish(sample)

    def close(self) -> None:
        """Switch everything off."""
        self.switch_lsl(False)
        self.switch_open_gaze(None)
