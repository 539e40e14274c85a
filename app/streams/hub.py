"""The streams that are switched on. All are off to begin with."""

from collections import deque

from app.streams.lsl import LslOutlet
from app.streams.open_gaze import OpenGazeServer
from app.streams.open_gaze_client import Facts
from app.streams.requests import Request
from app.tracking.sample import GazeSample
from calibration.profile import Profile
from calibration.screen import Screen

MAX_WAITING_REQUESTS = 4096


class Streams:
    def __init__(self) -> None:
        self.lsl: LslOutlet | None = None
        self.open_gaze: OpenGazeServer | None = None
        self.requests: deque[Request] = deque(maxlen=MAX_WAITING_REQUESTS)

    def switch_lsl(self, on: bool, network: bool = False) -> None:
        outlet, self.lsl = self.lsl, None
        if outlet:
            outlet.close()
        if on:
            self.lsl = LslOutlet(network)

    def switch_open_gaze(self, port: int | None, screen: Screen | None = None, can_draw: bool = False) -> None:
        server, self.open_gaze = self.open_gaze, None
        if server:
            server.close()
        if port is not None and screen:
            self.open_gaze = OpenGazeServer(port, Facts(screen, can_draw), self.requests.append)

    def publish(self, sample: GazeSample, frame_size: tuple[int, int], profile: Profile | None) -> None:
        if self.lsl and profile:
            self.lsl.publish(sample, profile.screen)
        if server := self.open_gaze:
            server.facts.frame_size, server.facts.validation = frame_size, profile.validation if profile else None
            server.facts.screen = profile.screen if profile else server.facts.screen
            server.publish(sample)

    def close(self) -> None:
        self.switch_lsl(False)
        self.switch_open_gaze(None)
