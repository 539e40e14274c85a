import numpy as np
import pytest

from calibration import profile_file
from calibration.profile_file import load_profile, save_profile
from models.errors import UserError
from tests.systems import SYSTEM


@pytest.fixture
def profile(profile_path):
    return load_profile(profile_path)


def test_a_profile_keeps_its_evidence_exactly(profile, samples):
    for stored, original in zip(profile.samples, samples["calibration"], strict=True):
        assert np.array_equal(stored.target_px, original.target_px)
        assert np.array_equal(stored.face.landmarks_px, original.face.landmarks_px)
        assert np.array_equal(stored.face.crop_origins_px, original.face.crop_origins_px)
        assert all(map(np.array_equal, stored.face.crops, original.face.crops, strict=True))


def test_only_its_owner_can_read_it_and_it_holds_only_the_eyes(profile, profile_path):
    if SYSTEM != "Windows":  # There a file has no such mode, and is as private as its folder.
        assert profile_path.stat().st_mode & 0o077 == 0
    assert max(crop.size for sample in profile.samples for crop in sample.face.crops) < 640 * 480 / 50


def test_damage_anywhere_is_refused_or_harmless(profile, profile_path, tmp_path):
    whole, path, rng = profile_path.read_bytes(), tmp_path / "damaged.gazeprofile", np.random.default_rng(0)
    for place in [*range(0, 120, 3), *rng.integers(len(whole), size=20), *range(len(whole) - 480, len(whole), 3)]:
        for content in (whole[:place], whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :]):
            path.write_bytes(content)
            try:
                assert load_profile(path).validation == profile.validation
            except UserError as error:
                assert "damaged.gazeprofile" in str(error)


def test_a_newer_profile_is_refused(profile, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(profile_file, "VERSION", 99)
        save_profile(profile, tmp_path / "new.gazeprofile")
    with pytest.raises(UserError, match="newer Gaze Tracker"):
        load_profile(tmp_path / "new.gazeprofile")


def test_frames_may_change_size_but_not_shape(profile):
    profile.check_frame_size((1280, 960))
    with pytest.raises(UserError, match="640×480 frames, and these are 1280×720"):
        profile.check_frame_size((1280, 720))
