import multiprocessing
import subprocess
import sys
from pathlib import Path

import pytest

from app.cli.process_job import Job
from app.cli.process_many import name_sources
from app.cli.workers import CRASHED, Advanced, Ended, run_jobs
from app.sources.demo import DemoCamera
from app.storage.recording import read_recording
from app.storage.unfinished import MARK_FILE
from calibration.profile_file import save_profile
from models.errors import UserError
from tests.systems import interrupt, start_interruptible

FRAMES = 40
PATIENCE_S = 200


@pytest.fixture
def film(tmp_path, monkeypatch, write_video, demo_profile):
    """Writes videos of the demo's person into the working folder, which has their profile."""
    monkeypatch.chdir(tmp_path)
    save_profile(demo_profile, Path("demo.gazeprofile"))
    camera = DemoCamera(paced=False)

    def write(name, frames=FRAMES):
        write_video(Path(name), [camera.read().image[..., ::-1].copy() for _ in range(frames)], rate_hz=30)

    return write


@pytest.mark.parametrize(
    "sources, names",
    [
        (["a.mp4", "in/b.2.mov"], ["a", "b.2"]),
        (["in/P01/task.mp4", "in/P02/Task.mp4", "in/other.mp4"], ["P01-task", "P02-Task", "other"]),
    ],
)
def test_sources_are_named_by_what_tells_them_apart(sources, names):
    assert list(name_sources(map(Path, sources))) == names


def test_two_sources_never_share_a_folder():
    with pytest.raises(UserError, match="a.mp4 and A.mov would both be saved as A"):
        name_sources([Path("a.mp4"), Path("A.mov")])


def test_bad_files_do_not_stop_the_rest_which_are_as_if_processed_alone(command, film):
    for name in ("one.mp4", "two [b].mp4", "three.mp4"):
        film(name)
    Path("broken.mp4").write_bytes(b"Not a video." * 100_000)
    sources = "broken.mp4", "one.mp4", "gone.mp4", "two [b].mp4", "three.mp4"
    done = command("process", *sources, "--profile", "demo.gazeprofile", "--out", "study", "--jobs", 1)

    assert done.returncode == 1
    assert done.stderr.splitlines()[-1] == "2 of the 5 sources were not processed: gone.mp4, broken.mp4"
    assert "two [b].mp4\n  " in done.stdout
    assert sorted(path.name for path in Path("study").iterdir()) == ["one", "three", "two [b]"]
    last = min(("one", "two [b]", "three"), key=lambda name: Path(f"{name}.mp4").stat().st_size)
    assert command("process", f"{last}.mp4", "--profile", "demo.gazeprofile", "--out", "alone").returncode == 0
    assert Path("study", last, "gaze.csv").read_text() == Path("alone/gaze.csv").read_text()


def test_each_source_finds_its_own_profile_and_trials(command, film):
    Path("files").mkdir()
    for name in ("P01", "P02", "P03"):
        film(f"{name}.mp4")
        Path("files", f"{name}.CSV").write_text(f"trial,start_ms\nfor {name},100\n")
    for name in ("P01", "p02"):
        Path("files", f"{name}.gazeprofile").write_bytes(Path("demo.gazeprofile").read_bytes())
    sources = "P01.mp4", "P02.mp4", "P03.mp4"
    done = command("process", *sources, "--profile", "files", "--trials", "files", "--out", "study", "--jobs", 2)

    assert "P03.mp4\n  There is no P03.gazeprofile in files." in done.stderr
    for name in ("P01", "P02"):
        assert f"for {name}" in Path("study", name, "events.csv").read_text()
        assert len(read_recording(Path("study", name)).times_ms) == FRAMES


@pytest.mark.slow
def test_a_crash_costs_only_its_own_source(film):
    film("long.mp4", 300)
    film("next.mp4")
    options = dict.fromkeys(Job._fields) | {"profile": Path("demo.gazeprofile"), "participant": "", "device": "cpu"}
    jobs = [Job(**options | {"source": f"{name}.mp4", "out": Path(name)}) for name in ("long", "next")]
    outcomes = []
    for news in run_jobs(jobs, at_once=1):
        if isinstance(news, Ended):
            outcomes.append(news)
        elif news == Advanced(jobs[0], 0, 300):
            [worker] = multiprocessing.active_children()
            worker.kill()
    crashed, saved = outcomes
    assert crashed == Ended(jobs[0], is_saved=False, report=CRASHED)
    assert saved.is_saved and len(read_recording(Path("next")).times_ms) == FRAMES


@pytest.mark.slow
def test_a_stop_keeps_what_is_done_and_the_same_command_does_the_rest(command, film):
    film("long.mp4", 900)
    film("short.mp4")
    line = "process", "long.mp4", "short.mp4", "--profile", "demo.gazeprofile", "--out", "study", "--jobs", "1"
    program = Path(sys.executable).with_name("gaze-tracker")
    with start_interruptible([program, *line], stdout=subprocess.PIPE, text=True) as running:
        while not Path("study/long/gaze.csv").exists():
            with pytest.raises(subprocess.TimeoutExpired):
                running.wait(0.01)
        interrupt(running)
        said, _ = running.communicate(timeout=PATIENCE_S)
    assert running.returncode > 128 and "It was stopped" in said
    assert Path("study/long", MARK_FILE).exists() and not Path("study/short").exists()

    assert command(*line, "--seconds", "0.5").returncode == 0
    assert not Path("study/long", MARK_FILE).exists() and Path("study/short/gaze.csv").exists()
