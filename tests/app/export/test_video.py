"""Replay videos, as FFmpeg's own command and PyAV read them."""

import subprocess

import av
import cv2
import numpy as np
import pytest

from app.analysis.colours import to_bgr
from app.analysis.style import Overlay
from app.export.formats import format_named
from app.export.options import ExportOptions
from app.storage.recording import read_info
from app.storage.run_info import PlannedTrial, RunInfo
from app.study.stimulus import Stimulus
from models.errors import UserError
from tests.systems import needs

WHITE_PAGE = cv2.imencode(".png", np.full((360, 640, 3), 255, np.uint8))[1].tobytes()
# In the image, whose pixels are a third of the screen's, each looks at their own place and then at the shared one.
PLACES = {"Ann": (100, 100), "Bo": (500, 100), "shared": (300, 200)}


@pytest.fixture
def study(record, tmp_path):
    for name in ("Ann", "Bo"):
        points = 3 * np.array([PLACES[name]] * 50 + [PLACES["shared"]] * 50)
        record(tmp_path / "study" / name, name, points, {0: ("page.png", 640, 360, "a.png")}, {"a.png": WHITE_PAGE})
    return tmp_path / "study"


def frames_of(path):
    with av.open(str(path)) as container:
        return [frame.to_ndarray(format="bgr24").astype(int) for frame in container.decode(video=0)]


def marked(frame):
    return {name for name, (x, y) in PLACES.items() if frame[y - 4 : y + 5, x - 4 : x + 5].min() < 170}


@pytest.fixture
def export_video(results_of, tmp_path):
    def run(study, **options):
        format_named("video").load().write(results_of(study), tmp_path / "out", ExportOptions(**options))
        (path,) = (tmp_path / "out").glob("*.mp4")
        return frames_of(path)

    return run


@pytest.mark.parametrize(
    ("options", "at_the_end"),
    [
        ({"overlay": Overlay.HEATMAP}, {"Ann", "Bo", "shared"}),
        ({"overlay": Overlay.HEATMAP, "window_ms": 500}, {"shared"}),
        ({"overlay": Overlay.SCANPATH}, {"Ann", "Bo", "shared"}),
        ({"overlay": Overlay.GAZE}, {"shared"}),
    ],
)
def test_each_frame_shows_the_gaze_up_to_its_own_time(study, export_video, options, at_the_end):
    frames = export_video(study, **options)
    assert len(frames) == 60
    assert marked(frames[28]) == {"Ann", "Bo"}
    assert marked(frames[59]) == at_the_end


@pytest.mark.slow
@needs("ffprobe")
def test_the_command_writes_one_persons_replay_in_their_own_colour(study, command, results_of, tmp_path):
    done = command(
        "export", study, "--format", "video", "--show", "gaze", "--participant", "bo", "--out", tmp_path / "v"
    )
    assert done.returncode == 0
    frame = frames_of(tmp_path / "v/page.mp4")[10]
    assert marked(frame) == {"Bo"}
    assert frame[100, 500] == pytest.approx(to_bgr(results_of(study).everyone.colours["Bo"]), abs=14)

    asked = ["ffprobe", "-v", "error", "-show_entries", "stream=codec_name,pix_fmt,duration", "-of", "csv=p=0"]
    assert subprocess.check_output([*asked, tmp_path / "v/page.mp4"], text=True).strip() == "h264,yuv420p,2.000000"
    assert "no participant “Cy” among Ann, Bo" in command("report", study, "--participant", "Cy", "--out", "x").stderr


def test_a_video_stimulus_plays_under_the_gaze(start_recording, demo_profile, write_video, export_video, tmp_path):
    clip = write_video(tmp_path / "s/stimuli/clip.mp4", [np.full((360, 640, 3), 10 * n, np.uint8) for n in range(20)])
    recorder = start_recording([(30, 30)] * 125, folder=tmp_path / "s/Ann")
    recorder.log(Stimulus("clip.mp4", 640, 360, "a.png").onset(5500, demo_profile.screen)._replace(trial=1))
    recorder.finish()
    info = read_info(recorder.folder)
    planned = PlannedTrial(number=1, id="a", kind="video", video={"name": clip.name, "size_bytes": clip.stat().st_size})
    info.run = RunInfo(seed=0, rotation=0, trials=[planned])
    info.save(recorder.folder)

    greys = [frame[180, 320].mean() for frame in export_video(tmp_path / "s")]
    assert greys == pytest.approx([10 * (number // 3) for number in range(60)], abs=4)


def test_a_tall_page_is_panned_to_wherever_people_look(record, export_video, tmp_path):
    darker_down = np.tile(np.linspace(255, 0, 3240, dtype=np.uint8)[:, None], (1, 640))
    page = {"a.png": cv2.imencode(".png", darker_down)[1].tobytes()}
    points = [(960, 30)] * 100 + [(960, 1050)] * 100
    frames = export_video(record(tmp_path / "s/Ann", "Ann", points, {0: ("tall.png", 640, 3240, "a.png")}, page))
    assert frames[0].shape == (360, 640, 3)
    assert frames[0][100, 600, 0] > 230
    assert frames[-1][100, 600, 0] < 30


def test_an_export_that_is_given_up_leaves_nothing(study, results_of, tmp_path):
    def give_up(name, share):
        if share > 0.5:
            raise UserError("Stopped")

    with pytest.raises(UserError):
        format_named("video").load().write(results_of(study), tmp_path / "out", ExportOptions(), give_up)
    assert not (tmp_path / "out").exists()


def test_a_full_disk_is_named_and_leaves_nothing(study, results_of, room_for, tmp_path):
    results = results_of(study)
    with room_for(2000), pytest.raises(OSError, match="page.mp4"):
        format_named("video").load().write(results, tmp_path / "out", ExportOptions())
    assert not (tmp_path / "out").exists()
