"""Times a study's trials in the real window, while the demo's person is tracked at 30 Hz.

    xvfb-run -a -s "-screen 0 1920x1080x24" python benchmarks/trials.py

Onsets and durations are measured from outside, by a second program that watches one pixel of the X server.
It needs ffmpeg, and reads memory from Linux's /proc.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As gaze-tracker sets it.

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtTest import QTest
from timing import print_header, print_row
from window import wait_until

from app.live.commands import OpenCamera
from app.sources.names import DEMO
from app.storage.recording import VIDEO_FRAMES_FILE, Recording, read_recording
from app.storage.table_reader import read_columns
from app.study.slideshow import Part
from app.ui.launch import share_freed_memory, start_qt
from app.ui.window import Window

SECONDS = 0.05, 0.1, 0.5, 2
REPEATS = 10
LONG_S = 30
LARGE_STUDY_TRIALS = 2000
OTHER_PROGRAM = Path(__file__).with_name("other_program.py")


@contextmanager
def beside(task: str) -> Iterator[subprocess.Popen]:
    """Run `other_program.py` for the length of a block."""
    with subprocess.Popen([sys.executable, OTHER_PROGRAM, task], stdout=subprocess.PIPE, text=True) as program:
        program.stdout.readline()
        yield program
        program.terminate()


def run_study(window: Window, folder: Path, design: str) -> Recording:
    """Show a design to whoever is calibrated, with no check to interrupt it."""
    (folder / "design.csv").write_text(design)
    window.to_study.click()
    window.study.current.open(folder)
    window.study.options.checks_between.setChecked(False)
    window.study.again.click()
    wait_until(lambda: window.surfaces.presenter and window.surfaces.presenter.is_drawn)
    if window.surfaces.presenter.slide.part is Part.BRIEFING:
        time.sleep(0.3)
        QTest.keyClicks(window.surfaces.stage, " ")
    wait_until(lambda: window.page is window.saved)
    return read_recording(window.saved.folder)


def stimuli_folder(study: Path) -> Path:
    (study / "stimuli").mkdir(parents=True)
    return study / "stimuli"


def spread(errors_ms: np.ndarray) -> list[str]:
    return [f"{value:+.1f}" for value in (np.median(errors_ms), errors_ms.min(), errors_ms.max())]


def measure_timing(window: Window, folder: Path) -> None:
    Image.new("RGB", (1920, 1080), "white").save(stimuli_folder(folder) / "white.png")
    asked_ms = 1000 * np.tile(SECONDS, REPEATS)
    logged_ms = []

    def note_onset(command: object) -> None:
        if getattr(getattr(command, "entry", None), "event", "") == "stimulus":
            logged_ms.append(command.entry.time_ms)

    window.surfaces.commanded.connect(note_onset)
    with beside("watch") as watcher:
        run_study(window, folder, "stimulus,seconds\n" + "".join(f"white.png,{ms / 1000}\n" for ms in asked_ms))
        watcher.terminate()
        onsets_ms, offsets_ms = np.array(watcher.stdout.read().split(), float).reshape(-1, 2).T
    window.surfaces.commanded.disconnect(note_onset)
    print_header(f"Over {len(asked_ms)} images, in ms", "Median", "Least", "Most")
    print_row("Duration, less that asked for", *spread(offsets_ms - onsets_ms - asked_ms))
    print_row("Onset after the cross's 1,000 ms", *spread(onsets_ms[1:] - offsets_ms[:-1] - 1000))
    print_row("Onset as logged, less that seen", *spread(np.array(logged_ms) - onsets_ms))


def tracking_rate_hz(recording: Recording, event: str) -> float:
    onset_ms = next(each.time_ms for each in recording.events if each.event == event)
    return np.count_nonzero((recording.times_ms >= onset_ms) & (recording.times_ms < onset_ms + 1000 * LONG_S)) / LONG_S


def take_peak_memory_mb() -> float:
    """The peak since this was last called."""
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    Path("/proc/self/clear_refs").write_text("5")
    return int(status["VmHWM"].split()[0]) / 1024


def measure_video(window: Window, folder: Path) -> None:
    source = f"testsrc2=s=1920x1080:r=30:d={LONG_S},noise=alls=12:allf=t"
    encoding = ["-c:v", "libx264", "-preset", "veryfast", "-b:v", "8M", "-pix_fmt", "yuv420p"]
    video = stimuli_folder(folder) / "video.mp4"
    with subprocess.Popen(
        ["ffmpeg", "-v", "error", "-nostdin", "-f", "lavfi", "-i", source, *encoding, video]
    ) as ffmpeg:
        wait_until(lambda: ffmpeg.poll() is not None)
    take_peak_memory_mb()
    recording = run_study(window, folder, "stimulus\nvideo.mp4\n")
    drawn = read_columns(recording.folder / VIDEO_FRAMES_FILE, ("time_ms", "video_ms")).numbers
    late_ms = drawn["time_ms"] - drawn["time_ms"][0] - drawn["video_ms"]
    shown = f"{len(late_ms)} of {30 * LONG_S} drawn, 99% within {np.percentile(np.abs(late_ms), 99):.0f} ms"
    print_row("A 1080p video", f"{tracking_rate_hz(recording, 'stimulus'):.1f}", f"{take_peak_memory_mb():.0f}", shown)


def measure_screen_video(window: Window, folder: Path) -> None:
    import av

    folder.mkdir()
    with beside("scroll"):
        take_peak_memory_mb()
        recording = run_study(window, folder, f"seconds,keep\n{LONG_S},video\n")
    memory_mb = take_peak_memory_mb()
    path = recording.folder / "screen-1.mp4"
    with av.open(str(path)) as video:
        frame_count = sum(packet.size > 0 for packet in video.demux())
    kept = f"{frame_count / LONG_S:.1f} a second, in {path.stat().st_size / 2**20 * 60 / LONG_S:.0f} MB a minute"
    print_row("Recording the screen", f"{tracking_rate_hz(recording, 'trial'):.1f}", f"{memory_mb:.0f}", kept)


def measure_opening(window: Window, folder: Path) -> None:
    """The table leaves each trial's kind to be found from its file, which is the slower way."""
    stimuli = stimuli_folder(folder)
    noise = np.random.default_rng(0).integers(0, 256, (LARGE_STUDY_TRIALS, 9, 16, 3), np.uint8)
    for number, blocks in enumerate(noise):
        Image.fromarray(blocks).resize((800, 450)).save(stimuli / f"{number}.jpg")
    rows = [f"{number}.jpg,{number % 20},{number % 2}\n" for number in range(LARGE_STUDY_TRIALS)]
    (folder / "design.csv").write_text("stimulus,block,side\n" + "".join(rows))
    window.to_study.click()
    start_s = time.perf_counter()
    window.study.current.open(folder)
    window.study.tabs.setCurrentWidget(window.study.trials)
    window.repaint()
    print(f"\nA study of {LARGE_STUDY_TRIALS:,} trials opens in {time.perf_counter() - start_s:.2f} s.")
    for _ in range(2):  # The first change also keeps a copy of the typed table.
        start_s = time.perf_counter()
        window.study.trials.insert([{"text": "Thank you"}])
        window.repaint()
    print(f"A change to it takes {time.perf_counter() - start_s:.2f} s.")
    start_s = time.perf_counter()
    window.study.again.click()
    wait_until(lambda: window.surfaces.presenter)
    print(f"Its first participant waits {time.perf_counter() - start_s:.0f} s for the trials to be made ready.")


def main(scratch: Path) -> None:
    os.environ.update(XDG_DATA_HOME=str(scratch), XDG_CONFIG_HOME=str(scratch))
    share_freed_memory()
    start_qt()
    window = Window(OpenCamera(DEMO))
    window.show()
    wait_until(lambda: window.status.last_frame and window.setup.calibrate.isEnabled())
    window.setup.calibrate.click()
    wait_until(lambda: window.page is window.result)
    window.result.accept.click()
    wait_until(lambda: window.page is window.recorder)

    print_header(f"For {LONG_S} s", "Tracking, Hz", "Peak memory, MB", "Frames")
    measure_video(window, scratch / "video")
    measure_screen_video(window, scratch / "desktop")
    print()
    measure_timing(window, scratch / "timing")
    measure_opening(window, scratch / "large")
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
