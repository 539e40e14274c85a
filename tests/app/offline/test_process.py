"""Whoever uses a profile is told how far to trust it."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from app.offline.process import FLIPPED, process_frames
from app.sources.kinds import open_footage
from app.storage.recording import read_recording
from calibration.fitted import restore
from calibration.profile_file import load_profile, save_profile

SPRING = datetime(2026, 3, 4, 9, 30, tzinfo=UTC)


@pytest.fixture
def profile_with(profile_path):
    """Gives the profile with some fields of its validation changed."""

    def change(**fields):
        profile = load_profile(profile_path)
        return replace(profile, validation=profile.validation.model_copy(update=fields))

    return change


@pytest.fixture
def process(footage, network, tmp_path):
    def run(profile, alter=lambda frame: frame):
        source = open_footage(footage / "test")
        return process_frames(map(alter, source), source.camera, restore(profile, network), network, tmp_path / "out")

    return run


@pytest.mark.parametrize("line", ["process --out out", "stream --open-gaze 0"])
def test_a_poor_profile_is_told_with_its_date(command, footage, profile_with, tmp_path, line):
    poor = profile_with(verdict="poor", accuracy_deg=7.5)
    save_profile(replace(poor, created=SPRING), tmp_path / "poor.gazeprofile")
    done = command(*line.split(), footage / "test", "--profile", "poor.gazeprofile", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "poor, 7.5°" in done.stdout and "measured on 2026-03-04" in done.stdout


def test_a_recording_holds_the_accuracy_of_the_weights_that_made_it(process, profile_with, network):
    summary = process(profile_with(accuracy_deg=0.01, model_sha256="other weights"))
    validation = read_recording(summary.folder).info.validation
    assert validation.model_sha256 == network.sha256
    assert validation.accuracy_deg > 0.25
    assert FLIPPED not in summary.notes


def test_a_mirrored_source_is_told(process, profile_with):
    summary = process(profile_with(), lambda frame: frame._replace(image=frame.image[:, ::-1].copy()))
    assert FLIPPED in summary.notes
