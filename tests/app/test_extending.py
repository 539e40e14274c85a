"""The source and the network in docs/extending.md. Its check and its format are tested with the window and export."""

from contextlib import closing

import cv2
import numpy as np

from app.cli.process import process
from app.sources import kinds
from app.sources.demo import DemoCamera
from app.storage.recording import read_recording
from app.tracking.tracker import Tracker
from calibration.person import PersonModel
from calibration.profile_file import save_profile


def test_a_new_source_is_read_by_the_commands(example, demo_profile, tmp_path, monkeypatch):
    monkeypatch.setattr(kinds, "SOURCE_KINDS", [example("app/sources/tiff_stack.py").TiffStack, *kinds.SOURCE_KINDS])
    person = DemoCamera(paced=False)
    cv2.imwritemulti(str(tmp_path / "stack.TIF"), [person.read().image for _ in range(5)])
    save_profile(demo_profile, tmp_path / "demo.gazeprofile")
    process([str(tmp_path / "stack.TIF")], out=tmp_path / "out", profile=tmp_path / "demo.gazeprofile")
    points_px = read_recording(tmp_path / "out").points_px
    assert len(points_px) == 5
    assert np.linalg.norm(points_px - person.gazes_px[person.scanpath[0]], axis=1).max() < 100


def test_a_new_network_calibrates_and_tracks(example, network, demo_profile):
    ensemble = example("models/ensemble.py").Ensemble([network, network])
    person = DemoCamera(paced=False)
    with closing(Tracker(ensemble)) as tracker:
        tracker.use(PersonModel(demo_profile.samples, demo_profile.screen, ensemble))
        point_px = tracker.track(person.read()).sample.point_px
    assert np.linalg.norm(point_px - person.gazes_px[person.scanpath[0]]) < 100
