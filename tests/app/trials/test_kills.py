"""The process is killed at random moments of recording and saving."""

import json
import sys
from pathlib import Path

import numpy as np

from app.analysis.summary import summarize
from app.storage.recording import SUMMARY_FILES, read_recording
from calibration.profile_file import load_profile
from tests.systems import not_on

# Each victim is forked from one parent, so that a hundred need only one start.
KILLER = """
import dataclasses, json, mmap, os, random, signal, sys, time, types
from pathlib import Path
from app.analysis.summary import summarize
from app.sources.frame import CameraInfo
from app.storage.recorder import Recorder
from app.tracking.sample import GazeSample
from calibration.profile import Profile
from calibration.profile_file import load_profile, save_profile

root, old = Path(sys.argv[1]), load_profile(Path(sys.argv[2]))
new, written = dataclasses.replace(old, camera="New", samples=old.samples[:-1]), mmap.mmap(-1, 4)

def work(name, on_first_row=lambda: None):
    recorder = Recorder(root / name, old, types.SimpleNamespace(sha256="", device=""), CameraInfo())
    for row in range(600):
        recorder.write(GazeSample(20.0 * row, row, "tracked", *[(100 + 300 * (row // 30 % 5), 500)] * 2))
        written[:] = (row + 1).to_bytes(4)
        if row == 0:
            on_first_row()
    recorder.finish()
    summarize(root / name, afresh=True)
    save_profile(new, root / f"{name}.gazeprofile")

start = time.perf_counter()
work("unharmed")
length_s, acknowledged = time.perf_counter() - start, []
random.seed(0)
for number in range(100):
    (root / f"{number}.gazeprofile").write_bytes(Path(sys.argv[2]).read_bytes())
    written[:] = bytes(4)
    started, started_writer = os.pipe()
    if (victim := os.fork()) == 0:
        work(str(number), lambda: os.write(started_writer, b'.'))
        os._exit(0)
    os.close(started_writer)
    assert os.read(started, 1), 'The victim died before its first row'
    os.close(started)
    time.sleep(random.uniform(0, 1.1 * length_s))
    os.kill(victim, signal.SIGKILL)
    os.waitpid(victim, 0)
    acknowledged.append(int.from_bytes(written[:]))
print(json.dumps(acknowledged))
"""


@not_on("Windows", reason="Windows cannot fork")
def test_no_row_is_lost_and_no_profile_is_half_written(command, profile_path, tmp_path):
    done = command("-c", KILLER, tmp_path, profile_path, program=Path(sys.executable))
    assert done.returncode == 0, done.stderr
    acknowledged, looks = json.loads(done.stdout), len(load_profile(profile_path).samples)
    assert len(acknowledged) == 100 and min(acknowledged) < 600 == max(acknowledged)
    for number, rows in enumerate(acknowledged):
        folder = tmp_path / str(number)
        assert len(times_ms := read_recording(folder).times_ms) in (rows, rows + 1)
        summarize(folder)
        assert all((folder / name).stat().st_size for name in SUMMARY_FILES)
        assert np.loadtxt(folder / "heatmap.csv", delimiter=",", skiprows=1)[:, 2].sum() >= 20 * len(times_ms)
        assert len((folder / "fixations.csv").read_text().splitlines()) - 1 >= rows // 30
        profile = load_profile(tmp_path / f"{number}.gazeprofile")
        assert (profile.camera, len(profile.samples)) in (("", looks), ("New", looks - 1))


def test_the_heatmap_command_completes_a_recording_whose_last_line_was_torn(command, start_recording):
    folder = (recorder := start_recording([(500, 500)] * 20)).folder
    with (folder / "gaze.csv").open("a") as file:
        file.write("400.00,20,15")
    assert command("heatmap", folder, "--out", folder).returncode == 0
    assert (folder / "fixations.csv").read_text().endswith("\n0,400,500,500\n")
    recorder.discard()
