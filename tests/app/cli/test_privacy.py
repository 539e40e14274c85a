import os
import re

from tests.systems import needs

pytestmark = needs("strace")


def test_a_whole_run_uses_no_network_and_leaves_only_its_results(command, home, tmp_path):
    """Watched at the system calls, so that native libraries are covered too."""
    log, scratch = tmp_path / "calls.log", tmp_path / "scratch"
    scratch.mkdir()
    # Nothing else is passed on: not the switch that turns ONNX Runtime's telemetry off, nor CI, which may do the same.
    bare = {"HOME": str(home), "TMPDIR": str(scratch), "PATH": os.environ["PATH"], "PYTHONDONTWRITEBYTECODE": "1"}
    done = command(under=("strace", "-f", "--seccomp-bpf", "-e", "trace=%network,openat,creat", "-o", log), env=bare)
    assert done.returncode == 0, done.stderr
    assert re.search(r"simulated(.|\n)*Calibration: good(.|\n)*Accuracy at new targets: \d\.\d°", done.stdout)
    calls = log.read_text()
    assert "arenet.onnx" in calls and "AF_INET" not in calls
    created = set(re.findall(r'"([^"]+)", [^)]*O_CREAT', calls))
    assert all(path.startswith((str(home), str(scratch), "/dev/")) for path in created), created
    left = sorted(path.name for folder in (home, scratch) for path in folder.rglob("*") if path.is_file())
    # MediaPipe imports Matplotlib, which lists the system's fonts once.
    assert [name for name in left if not name.startswith("fontlist-")] == [
        "Demo without a window.gazeprofile",
        *("blinks.csv", "events.csv", "fixations.csv", "gaze.csv", "heatmap.csv", "heatmap.png"),
        *("heatmap_transparent.png", "recording.json"),
    ]
    assert str(next(home.rglob("gaze.csv")).parent) in done.stdout
