import numpy as np
import pytest

from app import events
from app.session import Session
from app.sources.demo import DemoCamera
from calibration.layout import CALIBRATION_TARGETS
from models.errors import UserError


class Sitting:
    """A calibration of the demo's person, who can be made to misbehave."""

    def __init__(self, tracker):
        self.camera, self.heard = DemoCamera(paced=False), []
        self.session = Session(tracker, self.camera, self._hear)

    def _hear(self, event):
        if not isinstance(event, events.FrameTracked):
            self.heard.append(event)

    @property
    def shown(self):
        return [event.target for event in self.heard if isinstance(event, events.TargetShown) and event.target]

    def calibrate(self, alter=lambda frame: frame):
        self.session.calibrate(self.camera.screen)
        while not isinstance(self.heard[-1], events.Calibrated):
            self.session.step(alter(self.camera.read()))
        return self.heard[-1].profile


@pytest.fixture
def sitting(tracker):
    return Sitting(tracker)


def blank(frame):
    return frame._replace(image=np.full_like(frame.image, 120))


def test_nine_targets_take_about_twenty_seconds_and_others_validate_them(sitting):
    profile = sitting.calibrate()
    assert sitting.shown[:9] == list(map(tuple, CALIBRATION_TARGETS)) and len(set(sitting.shown)) == len(sitting.shown)
    assert 15 < (profile.looks[-1].time_ms - profile.looks[0].time_ms) / 1000 < 22
    checked = {result.target_px for result in profile.validation.targets}
    assert len(checked) == 5 and not checked & {tuple(look.target_px.round(1)) for look in profile.looks}
    assert profile.validation.verdict == "good"


def test_a_target_missed_is_asked_again(sitting):
    profile = sitting.calibrate(lambda frame: blank(frame) if len(sitting.shown) == 3 else frame)
    assert sitting.shown[9] == sitting.shown[2]
    assert len({tuple(look.target_px) for look in profile.looks}) == 9


@pytest.mark.parametrize("looks_at", [CALIBRATION_TARGETS[1], CALIBRATION_TARGETS[6]], ids=["stays", "elsewhere"])
def test_a_target_not_looked_at_is_asked_again(sitting, looks_at):
    obey = sitting.camera.show
    sitting.camera.show = lambda target: obey(looks_at if len(sitting.shown) == 2 else target)
    assert sitting.calibrate().validation.verdict == "good"
    assert sitting.shown[9] == pytest.approx(sitting.shown[2])


def test_with_nobody_there_it_stops_and_says_why(sitting):
    with pytest.raises(UserError, match="eyes could not be seen"):
        sitting.calibrate(blank)
    assert len(sitting.shown) == 3
