"""A simulated profile and recording of each format version, which must always open. Never remake them."""

from pathlib import Path

import numpy as np
import pytest

from app.recording.format import read_recording
from app.sources.demo import DemoCamera
from calibration.mapper import Mapper
from calibration.profile import Profile

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*.gazeprofile")), ids=lambda path: path.stem)
def test_a_profile_saved_under_other_weights_still_tracks(tracker, path):
    profile, camera = Profile.load(path), DemoCamera(paced=False)
    tracker.use(Mapper(profile.looks, profile.screen, tracker.network))
    points_px = [tracker.track(camera.read()).sample.raw_point_px for _ in range(20)]
    assert np.linalg.norm(np.mean(points_px, axis=0) - camera.gazes_px[camera.scanpath[0]]) < 100


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*/recording.json")), ids=lambda path: path.parent.name)
def test_a_recording_opens_whole(path):
    info, times_ms, points_px = read_recording(path.parent)
    assert len(times_ms) == info.frames == 5 and info.screen.contains(points_px).all()
