import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from app.sources.names import DEMO
from app.storage.recording import read_recording
from calibration.profile_file import save_profile
from tests.systems import SYSTEM, interrupt, start_interruptible


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def points(path, prefix="raw_"):
    return np.array([[float(row[prefix + axis] or "nan") for axis in ("x_px", "y_px")] for row in rows(path)])


@pytest.fixture(scope="module")
def recording(command, footage, profile_path):
    done = command("process", footage / "test", "--profile", profile_path, "--out", footage / "recording")
    assert (done.returncode, done.stderr) == (0, "")
    return footage / "recording"


def test_stills_are_tracked_in_natural_order(recording, footage):
    errors_px = np.linalg.norm(points(recording / "gaze.csv") - points(footage / "test.csv", ""), axis=1)
    assert errors_px.mean() < 75
    assert np.array_equal(points(recording / "gaze.csv"), points(recording / "gaze.csv", ""))
    assert cv2.imread(str(recording / "heatmap.png")).shape == (1080, 1920, 3)
    assert json.loads((recording / "recording.json").read_text())["validation"]["method"] == "targets left out"


def test_a_mirrored_folder_with_strays_gives_the_same_gaze(command, recording, footage, profile_path, tmp_path):
    folder = tmp_path / "séance 1"
    folder.mkdir()
    for path in (footage / "test").iterdir():
        _, mirrored = cv2.imencode(".bmp", cv2.imread(str(path))[:, ::-1])
        (folder / f"Shot {path.stem}.BMP").write_bytes(mirrored)  # On Windows, OpenCV would misspell the folder.
    for stray in ("notes.txt", "._Shot 1.BMP"):
        (folder / stray).write_text("not a picture")
    command("process", folder, "--mirrored", "--profile", profile_path, "--out", tmp_path / "out")
    assert rows(tmp_path / "out/gaze.csv") == rows(recording / "gaze.csv")


def test_a_video_keeps_its_times_and_says_why_points_are_missing(command, desk, profile_path, tmp_path):
    video, rng = (
        cv2.VideoWriter(str(tmp_path / "v.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 25, (640, 480)),
        np.random.default_rng(0),
    )
    for shut in (0, 0, 0, 1, 0, None, 0):
        image = desk.film(desk.scene(np.array([700, 400]), shut=shut or 0), rng)
        video.write(image * (shut is not None))
    video.release()
    done = command("process", tmp_path / "v.avi", "--profile", profile_path, "--out", tmp_path / "out")
    assert "No gaze in 2 of 7 frames" in done.stdout
    assert "1 with no face found (no_face)" in done.stdout
    found = rows(tmp_path / "out/gaze.csv")
    assert [row["state"] for row in found] == ["tracked"] * 3 + ["blink", "tracked", "no_face", "tracked"]
    assert [float(row["time_ms"]) for row in found] == [40 * number for number in range(7)]
    assert all(bool(row["x_px"]) == bool(row["raw_y_px"]) == (row["state"] == "tracked") for row in found)


def test_the_heatmap_command_rebuilds_a_recordings_own(command, recording, tmp_path):
    assert command("heatmap", recording, "--out", tmp_path).returncode == 0
    assert (tmp_path / "heatmap.csv").read_text() == (recording / "heatmap.csv").read_text()


def test_doctor_says_where_the_network_runs(command):
    done = command("doctor", env=os.environ | {"CUDA_VISIBLE_DEVICES": ""})
    assert done.returncode == 0 and "on the processor" in done.stdout


@pytest.mark.parametrize("line", ["--help", "heatmap {0} --out {1}", "report {0} --out {1}/report.html"])
def test_help_and_analysis_load_neither_the_models_nor_qt(command, recording, tmp_path, line):
    done = command(
        *line.format(recording, tmp_path).split(),
        env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1", "GAZE_TRACKER_VERBOSE": "1"},
    )
    loaded = {row.split("|")[-1].strip() for row in done.stderr.splitlines()}
    assert done.returncode == 0 and "typer" in loaded and not loaded & {"mediapipe", "onnxruntime", "PySide6"}
    assert "scipy" not in loaded or line.startswith("report")  # Its intervals need the t distribution.


FILE_IN_THE_WAY = "a file of that name is in the way" if SYSTEM == "Windows" else "not a directory"
CALIBRATE = "calibrate --screen 1920x1080 --profile out.gazeprofile --targets"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--camera 99", "camera"),
        ("process 99 --profile good.gazeprofile --out out", "camera"),
        ("process missing.mp4 --profile good.gazeprofile --out out", "no video or folder"),
        ("process junk --profile good.gazeprofile --out out", "not a video"),
        ("process nobody --profile good.gazeprofile --out out", "No face"),
        ("process broken --profile good.gazeprofile --out out", "2.png is damaged"),
        ("process nobody --profile junk --out out", "not a profile"),
        ("process nobody --profile missing --out out", "no profile"),
        ("process nobody --profile good.gazeprofile --out out --screen 2560x1440", "another screen"),
        ("process nobody --profile good.gazeprofile --out kept", "never overwritten"),
        ("process nobody --profile good.gazeprofile --out junk/out", FILE_IN_THE_WAY),
        (f"{CALIBRATE} one.csv nobody", "No face"),
        (f"{CALIBRATE} many.csv nobody", "past the end"),
        (f"{CALIBRATE} junk nobody", "columns frame, x_px, y_px"),
        (f"{CALIBRATE} one.csv nobody --screen-mm 53x30", "millimetres"),
        (f"{CALIBRATE} one.csv nobody --screen big", "width and a height"),
        (f"{CALIBRATE} one.csv nobody --profile one.csv", "will not be replaced"),
        ("heatmap nobody --out out", "no recording"),
        ("heatmap kept --out kept", "never overwritten"),
        ("report kept --out one.csv", "will not be replaced"),
        ("report kept --areas one.csv --out report.html", "columns x_px, y_px, stimulus, area"),
        ("export kept --format bids --out nobody", "not empty"),
        ("stream nobody --profile good.gazeprofile", "--lsl"),
        ("stream --lsl", "--demo"),
        ("stream nobody --lsl", "--open-gaze"),
        ("stream --demo --open-gaze 0 --screen 800x600", "leave out --screen"),
        ("process nobody --profile good.gazeprofile --out out --model junk", "damaged"),
    ],
)
def test_bad_input_gets_one_sentence_and_changes_nothing(
    command, footage, profile_path, recording, tmp_path, line, cause
):
    folder = tmp_path / "work"
    shutil.copytree(recording, folder / "kept")
    shutil.copy(profile_path, folder / "good.gazeprofile")
    shutil.copy(footage / "calibration.csv", folder / "many.csv")
    (folder / "one.csv").write_text("frame,x_px,y_px\n0,1800,1000\n")
    (folder / "junk").write_bytes(np.random.default_rng(0).bytes(5000))
    for name in ("nobody", "broken"):
        (folder / name).mkdir()
    cv2.imwrite(str(folder / "nobody/1.png"), np.full((480, 640, 3), 128, np.uint8))
    (folder / "broken/2.png").write_text("not a picture")

    def contents():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    before, done = contents(), command(*line.split(), cwd=folder)
    assert done.returncode == 1 and cause in done.stderr
    assert done.stderr.count("\n") == 1 and done.stderr.endswith(".\n")
    assert contents() == before


@pytest.mark.slow
def test_ctrl_c_ends_a_cameras_recording_whole(demo_profile, tmp_path):
    save_profile(demo_profile, tmp_path / "demo.gazeprofile")
    program = Path(sys.executable).with_name("gaze-tracker")
    arguments = "process", DEMO, "--profile", "demo.gazeprofile", "--out", "out", "--seconds", "120"
    gaze = tmp_path / "out/gaze.csv"
    with start_interruptible([program, *arguments], cwd=tmp_path) as running:
        while not (gaze.exists() and gaze.stat().st_size > 1000):
            with pytest.raises(subprocess.TimeoutExpired):
                running.wait(0.05)
        interrupt(running)
    assert running.returncode == 0
    assert 0 < read_recording(tmp_path / "out").info.frames == len(rows(gaze)) < 1000
