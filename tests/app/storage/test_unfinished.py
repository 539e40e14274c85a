from contextlib import suppress

import pytest

from app.offline.process import process_frames
from app.sources.demo import DemoCamera
from app.sources.frame import CameraInfo
from app.sources.stopped import Stopped
from app.storage.recorder import Recorder
from app.storage.recording import read_recording
from app.storage.unfinished import marked_unfinished
from calibration.fitted import restore
from models.errors import UserError


@pytest.fixture
def stopped(tmp_path):
    """A folder in which a recording of a.mp4 was stopped, beside a file of the user's."""
    folder = tmp_path / "out"
    with suppress(Stopped), marked_unfinished(folder, tmp_path / "a.mp4"):
        (folder / "gaze.csv").write_text("rows")
        (folder / "notes.txt").write_text("mine")
        raise Stopped(2)
    return folder


def test_the_same_source_replaces_an_unfinished_recording_and_nothing_else(stopped, tmp_path):
    with marked_unfinished(stopped, tmp_path / "a.mp4"):
        pass
    assert [path.name for path in stopped.iterdir()] == ["notes.txt"]


def test_another_source_does_not(stopped, tmp_path):
    before = {path: path.read_bytes() for path in stopped.iterdir()}
    with pytest.raises(UserError, match="never overwritten"), marked_unfinished(stopped, tmp_path / "b.mp4"):
        pass
    assert {path: path.read_bytes() for path in stopped.iterdir()} == before


def test_a_recording_that_is_under_way_or_whole_is_not_replaced(tmp_path):
    with marked_unfinished(tmp_path, tmp_path / "a.mp4"):
        (tmp_path / "gaze.csv").write_text("rows")
        with pytest.raises(UserError, match="Another run"), marked_unfinished(tmp_path, tmp_path / "a.mp4"):
            pass
    with pytest.raises(UserError, match="never overwritten"), marked_unfinished(tmp_path, tmp_path / "a.mp4"):
        pass
    assert (tmp_path / "gaze.csv").read_text() == "rows"


@pytest.mark.parametrize("room", [0, 100, 400])
def test_a_recording_that_cannot_start_leaves_no_file(demo_profile, network, room_for, tmp_path, room):
    with room_for(room), pytest.raises(OSError):
        Recorder(tmp_path / "out", demo_profile, network, CameraInfo())
    assert not list((tmp_path / "out").iterdir())


@pytest.mark.slow
@pytest.mark.parametrize("clock", ["video", "capture"])
def test_a_disk_that_fills_at_the_end_clears_a_files_run_and_keeps_a_cameras(
    demo_profile, network, room_for, tmp_path, clock
):
    camera = DemoCamera(paced=False)
    frames = iter([camera.read() for _ in range(3)])
    room_for_all_but_the_heatmap = 50_000
    with room_for(room_for_all_but_the_heatmap), pytest.raises((OSError, UserError), match="heatmap") as raised:
        process_frames(frames, CameraInfo(clock=clock), restore(demo_profile, network), network, tmp_path / "out")
    if clock == "video":
        assert not list((tmp_path / "out").iterdir())
    else:
        assert read_recording(tmp_path / "out").info.frames == 3
        assert f"is kept in {tmp_path / 'out'}" in str(raised.value)
