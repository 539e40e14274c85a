"""A simulated profile, recording and study of each format version, which must always open. Never remake them."""

from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from app.analysis.results import Results
from app.analysis.viewings import analyse
from app.export.formats import FORMATS
from app.export.options import ExportOptions
from app.export.report.page import write_report
from app.sources.demo import DemoCamera
from app.storage import recording as recording_file
from app.study import settings
from app.study.kinds import Kind
from app.study.people import People
from app.study.prepare import MaterialStore
from app.study.study import Study
from calibration import profile_file
from calibration.person import PersonModel

FIXTURES = Path(__file__).parent / "fixtures"
PROFILE_VERSIONS = range(1, profile_file.VERSION + 1)
RECORDING_VERSIONS = range(1, recording_file.VERSION + 1)


@pytest.mark.parametrize("version", PROFILE_VERSIONS)
def test_a_profile_saved_under_other_weights_still_tracks(tracker, version):
    profile = profile_file.load_profile(FIXTURES / f"version-{version}.gazeprofile")
    tracker.use(PersonModel(profile.samples, profile.screen, tracker.network))
    camera = DemoCamera(paced=False)
    points_px = [tracker.track(camera.read()).sample.raw_point_px for _ in range(20)]
    looked_at_px = camera.gazes_px[camera.scanpath[0]]
    assert np.linalg.norm(np.mean(points_px, axis=0) - looked_at_px) < 100


@pytest.mark.parametrize("version", RECORDING_VERSIONS)
def test_a_recording_opens_whole(version):
    folder = FIXTURES / f"version-{version}"
    recording = recording_file.read_recording(folder)
    assert len(recording.times_ms) == recording.info.frames == 5
    assert recording.info.screen.contains(recording.points_px).all()
    _header, *event_lines = (folder / "events.csv").read_text().splitlines()
    assert len(recording.events) == len(event_lines)


@pytest.mark.parametrize("version", RECORDING_VERSIONS)
def test_a_recording_is_exported_and_reported(version, tmp_path):
    (analysed,) = analyse([FIXTURES / f"version-{version}"])
    results = Results([analysed])
    for export_format in FORMATS:
        folder = tmp_path / export_format.name
        export_format.load().write(results, folder, ExportOptions())
        assert any(folder.iterdir())
    write_report(results, tmp_path / "report.html")
    assert analysed.participant in (tmp_path / "report.html").read_text("utf-8")
    stored_accuracy_deg = analysed.recording.info.validation.accuracy_deg
    assert results.qualities[0].accuracy_deg == pytest.approx(stored_accuracy_deg, abs=0.02)


def test_a_recording_of_format_3_keeps_its_scrolling_sides_and_responses():
    page, pair = (each.viewing for each in Results(analyse([FIXTURES / "version-3"])).trials)
    assert page.samples.points_px.tolist() == [[100, 100], [100, 1100]]
    assert (page.trial.response, page.trial.reaction_ms, page.trial.columns) == ("space", 40, {"mood": "calm"})
    assert pair.samples.points_px[0].tolist() == [1260, 300]


@pytest.mark.parametrize("version", range(1, settings.VERSION + 1))
def test_a_study_opens_whole(version, screen):
    study = Study(FIXTURES / f"study-{version}")
    assert (study.settings.image_seconds, study.settings.shuffled) == (4, True)
    assert [trial.kind for trial in study.design.trials] == list(Kind)
    with closing(MaterialStore()) as store:
        assert len(store.prepare(study.design, screen)) == len(study.table.rows)
    people = People(study.folder)
    assert (people.exclusion_of("P01"), people.own_columns_of("P01")) == ("A pilot", {"group": "young"})
