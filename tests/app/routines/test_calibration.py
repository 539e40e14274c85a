from collections import Counter

import numpy as np
import pytest

from app.live import commands
from app.tracking.guidance import advise
from calibration.layout import CENTRE, LAYOUTS
from models.errors import UserError


def blank(frame):
    return frame._replace(image=np.full_like(frame.image, 120))


def distinct_targets(profile):
    return {tuple(sample.target_px.round(1)) for sample in profile.samples}


def test_nine_targets_take_under_25_seconds_and_others_validate_them(sitting):
    start_ms = sitting.camera.read().time_ms
    profile = sitting.calibrate()
    prompts = [state.prompt for state in sitting.states if state.prompt]
    assert prompts[0].caption and prompts[0].target is None
    assert not [prompt for prompt in prompts if prompt.caption and prompt.target]
    assert Counter(look.kind for look in profile.looks) == {"glide": 32, "dot": 5}
    assert sitting.shown[:9] == list(map(tuple, LAYOUTS[9]))
    assert len(set(sitting.shown)) == len(sitting.shown)
    assert 15 < (profile.samples[-1].time_ms - start_ms) / 1000 < 25
    checked = {result.target_px for result in profile.validation.targets}
    assert len(checked) == 5
    assert not checked & distinct_targets(profile)
    assert profile.validation.verdict == "good"


def test_a_target_missed_is_asked_again(rendered):
    profile = rendered.calibrate(lambda frame: blank(frame) if len(rendered.shown) == 3 else frame)
    assert rendered.shown[9] == rendered.shown[2]
    assert len(distinct_targets(profile)) == 9


@pytest.mark.parametrize("looks_at", [LAYOUTS[9][1], LAYOUTS[9][6]], ids=["stays", "elsewhere"])
def test_a_target_not_looked_at_is_asked_again(sitting, looks_at):
    obey = sitting.camera.show_target

    def ignore_third_target(target):
        is_third = len(sitting.shown) == 3 and sitting.state.prompt.target is not None
        obey(looks_at if is_third else target)

    sitting.camera.show_target = ignore_third_target
    assert sitting.calibrate().validation.verdict == "good"
    assert sitting.shown[9] == pytest.approx(sitting.shown[2])


def test_with_nobody_there_it_stops_and_says_why(sitting):
    with pytest.raises(UserError, match="eyes could not be seen"):
        sitting.calibrate(blank)
    assert len(sitting.shown) == 3
    assert sitting.state.prompt is None


@pytest.mark.parametrize("points", [13, 25])
def test_longer_calibrations_use_every_target(rendered, points):
    profile = rendered.calibrate(points=points)
    assert len(distinct_targets(profile)) == points
    assert len(set(rendered.shown)) == points + 5
    assert profile.validation.verdict == "good"


@pytest.mark.parametrize("moving_head", [False, True])
def test_the_head_step_widens_the_range_that_is_calibrated(rendered, moving_head):
    def turn_when_asked(frame):
        is_asked = len(rendered.shown) > 9 and rendered.state.prompt.target == tuple(CENTRE)
        rendered.camera.turn = 0.1 * (frame.number // 10 % 4) if is_asked else 0.0
        return frame

    rendered.calibrate(turn_when_asked, moving_head=moving_head)
    rendered.handle(commands.AcceptCalibration("Person"))
    rendered.camera.turn = 0.3
    rendered.run(4)
    assert ("left the range" in advise(rendered.result)) != moving_head
