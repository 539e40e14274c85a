from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from app.analysis.summary import summarize
from app.live import events
from app.live.session import Session
from app.offline import footage as offline
from app.sources.demo import DemoCamera
from app.sources.frame import CameraInfo, Frame
from app.storage.event_log import LoggedEvent
from app.storage.recorder import Recorder
from app.study.stimulus import Stimulus
from app.tracking.sample import GazeSample
from calibration.layout import CALIBRATION_TARGETS


class Sitting:
    """A calibration of a simulated person, who can be made to misbehave."""

    def __init__(self, tracker, camera, streams=None):
        self.camera, self.heard = camera, []
        self.session = Session(tracker, self.camera, self._hear, streams)

    def _hear(self, event):
        if not isinstance(event, events.FrameTracked):
            self.heard.append(event)
        else:
            self.tracked = event.tracked

    @property
    def shown(self):
        return [event.target for event in self.heard if isinstance(event, events.TargetShown) and event.target]

    def calibrate(self, alter=lambda frame: frame, **options):
        self.session.calibrate(self.camera.screen, **options)
        return self.wait_for(events.Calibrated, alter).profile

    def run(self, frames, alter=lambda frame: frame):
        """Each frame's sample."""
        return [self.session.step(alter(self.camera.read())) or self.tracked.sample for _ in range(frames)]

    def wait_for(self, kind, alter=lambda frame: frame):
        start = len(self.heard)
        for _ in range(5000):
            self.session.step(alter(self.camera.read()))
            if found := [event for event in self.heard[start:] if isinstance(event, kind)]:
                return found[0]
        raise AssertionError(f"{kind} never came")


class RenderedCamera:
    """Films a person at 10 Hz who looks wherever they are told, off by `slip_px`."""

    name, simulated = "Rendered", True

    def __init__(self, desk, screen):
        self.screen, self.slip_px, self.turn = screen, np.zeros(2), 0.0
        self.idle = np.array([0.3, 0.3])
        self._number, self._target = 0, None
        self._film = cache(
            lambda x, y, turn: desk.film(desk.scene((x, y), turn=np.array([0, turn, 0])), np.random.default_rng(0))
        )

    def show(self, target):
        self._target = target

    def read(self):
        self._number += 1
        gaze_px = (self.idle if self._target is None else self._target) * self.screen.size_px + self.slip_px
        return Frame(self._number, 100.0 * self._number, self._film(*gaze_px, self.turn))


@pytest.fixture
def sitting(tracker):
    return Sitting(tracker, DemoCamera(paced=False))


@pytest.fixture
def rendered(tracker, desk, screen):
    return Sitting(tracker, RenderedCamera(desk, screen))


@pytest.fixture
def seat(tracker, screen):
    """Sits someone down at a desk."""
    return lambda desk, streams=None: Sitting(tracker, RenderedCamera(desk, screen), streams)


@pytest.fixture(scope="session")
def demo_profile(screen):
    camera, frames, targets_px = DemoCamera(paced=False), [], {}
    for target in CALIBRATION_TARGETS:
        camera.show(target)
        frames += [camera.read() for _ in range(14)]
        targets_px |= {frame.number: target * screen.size_px for frame in frames[-4:]}
    return offline.calibrate(frames, targets_px, screen)


@pytest.fixture
def images(tmp_path):
    """Wide, tall and small, each in a colour of its own."""
    (folder := tmp_path / "désigns").mkdir()
    for name, size, colour in (
        ("1 wide.png", (2400, 800), "red"),
        ("2 tall.jpg", (600, 900), "blue"),
        ("10 small.png", (160, 90), "lime"),
    ):
        Image.new("RGB", size, colour).save(folder / name)
    return folder


@pytest.fixture(scope="session")
def start_recording(demo_profile, tmp_path_factory):
    """Records `points` at 50 Hz, with a blink for each None. `shown` maps times to images, and to None for the end."""

    def start(points, participant="", shown=None, folder=None, interval_ms=20):
        network = SimpleNamespace(sha256="0" * 64, device="processor")
        folder = folder or tmp_path_factory.mktemp("recording")
        recorder = Recorder(folder, demo_profile, network, CameraInfo(), participant)
        for number, point in enumerate(points):
            state = "blink" if point is None else "tracked"
            recorder.write(GazeSample(5000 + interval_ms * number, 7 + number, state, point, point))
        for time_ms, image in (shown or {}).items():
            stimulus = image and Stimulus(*image)
            at_ms = 5000 + time_ms
            recorder.log(stimulus.onset(at_ms, demo_profile.screen) if stimulus else LoggedEvent(at_ms, "stimulus_end"))
        return recorder

    return start


@pytest.fixture(scope="session")
def save_recording(start_recording):
    """The same as `start_recording`, but finished and summarised. It gives the folder."""

    def save(*arguments, **options):
        recorder = start_recording(*arguments, **options)
        recorder.finish()
        return summarize(recorder.folder).folder

    return save
