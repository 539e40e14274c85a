"""A simulated profile and recording of each format version, which must always open. Never remake them."""

from pathlib import Path

import numpy as np
import pytest

from app.analysis.results import Results
from app.analysis.viewings import analyse
from app.export.formats import FORMATS
from app.export.options import ExportOptions
from app.export.report import write_report
from app.sources.demo import DemoCamera
from app.storage.recording import read_recording
from calibration.person import PersonModel
from calibration.profile_file import load_profile

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*.gazeprofile")), ids=lambda path: path.stem)
def test_a_profile_saved_under_other_weights_still_tracks(tracker, path):
    profile, camera = load_profile(path), DemoCamera(paced=False)
    tracker.use(PersonModel(profile.samples, profile.screen, tracker.network))
    points_px = [tracker.track(camera.read()).sample.raw_point_px for _ in range(20)]
    assert np.linalg.norm(np.mean(points_px, axis=0) - camera.gazes_px[camera.scanpath[0]]) < 100


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*/recording.json")), ids=lambda path: path.parent.name)
def test_a_recording_opens_whole(path, tmp_path):
    recording = read_recording(path.parent)
    assert (
        len(recording.times_ms) == recording.info.frames == 5
        and recording.info.screen.contains(recording.points_px).all()
    )
    assert len(recording.events) == len((path.parent / "events.csv").read_text().splitlines()) - 1
    for kind in FORMATS:
        kind.load().write(results := Results(analyse([path.parent])), tmp_path / kind.name, ExportOptions())
    write_report(results, tmp_path / "report.html")
    assert results.qualities[0].accuracy_deg == pytest.approx(recording.info.validation.accuracy_deg, abs=0.02)
