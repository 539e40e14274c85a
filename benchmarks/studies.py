"""Times streaming, every command that reads recordings, and the review page, on made-up studies of several sizes.

xvfb-run -a -s "-screen 0 1920x1080x24" python benchmarks/studies.py
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As gaze-tracker sets it.

import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
import pylsl
from PySide6.QtWidgets import QApplication
from sitting import calibrated_session
from timing import time_frames

from app.analysis.areas import Area, change_areas
from app.live.session import Session
from app.sources.demo import INTERVAL_MS, DemoCamera
from app.storage.recorder import Recorder
from app.streams.hub import Streams
from app.study.stimulus import Stimulus
from app.tracking.sample import GazeSample
from app.tracking.tracker import Tracker
from app.ui.launch import forget_opencvs_qt
from app.ui.review.page import ReviewPage
from calibration.profile import Profile
from calibration.profile_file import load_profile
from models.network import load_network

STUDIES = {"1 × 1": (1, 1, 5), "1 hour": (1, 1, 3600), "50 × 20": (50, 20, 5), "500 × 20": (500, 20, 5)}
"""Participants, images, and seconds for each."""
COMMANDS = "report", "heatmap", "export --format tables", "export --format csv", "export --format bids"
SWITCHES = (
    "COUNTER",
    "TIME",
    "POG_FIX",
    "POG_LEFT",
    "POG_RIGHT",
    "POG_BEST",
    "EYE_LEFT",
    "EYE_RIGHT",
    "USER_DATA",
    "DATA",
)


def write_study(folder: Path, profile: Profile, tracker: Tracker, people: int, images: int, seconds: int) -> None:
    rng, samples = np.random.default_rng(0), round(seconds * 1000 / INTERVAL_MS)
    stimuli = [Stimulus(f"{number}.jpg", 1920, 1080, f"{number}.jpg") for number in range(images)]
    picture = cv2.imencode(".jpg", cv2.resize(rng.integers(0, 256, (18, 32, 3), np.uint8), (1920, 1080)))[1].tobytes()
    for person in range(people):
        recorder = Recorder(folder / str(person), profile, tracker.network, "", "video", participant=f"P{person}")
        points_px = np.repeat(rng.uniform(0, (1920, 1080), (samples * images // 10, 2)), 10, axis=0)
        for frame, point_px in enumerate((points_px + rng.normal(0, 12, points_px.shape)).tolist()):
            pose = np.zeros(3)
            recorder.write(
                GazeSample(frame * INTERVAL_MS, frame, "tracked", point_px, point_px, 0.6, pose[:2], pose, pose)
            )
        for number, stimulus in enumerate(stimuli):
            recorder.keep_picture(stimulus.file, picture if person == 0 else b"")
            recorder.log(stimulus.onset(number * seconds * 1000, profile.screen))
        recorder.finish()
    for stimulus in stimuli:
        for column in range(5):
            corners_px = np.array([(380 * column, 100), (380 * column + 300, 900)])
            change_areas(folder / "areas.csv", None, Area(stimulus.name, f"Column {column}", corners_px))


def time_streaming(session: Session, camera: DemoCamera, streams: Streams) -> None:
    frames = [camera.read() for _ in range(600)]
    without = time_frames(session.step, frames[:300])
    streams.switch_lsl(True)
    streams.switch_open_gaze(0, camera.screen)
    assert streams.open_gaze
    (inlet := pylsl.StreamInlet(pylsl.resolve_byprop("type", "Gaze", timeout=10)[0])).open_stream()
    with socket.create_connection(("127.0.0.1", streams.open_gaze.port)) as client:
        client.sendall("".join(f'<SET ID="ENABLE_SEND_{name}" STATE="1" />\r\n' for name in SWITCHES).encode())
        threading.Thread(target=lambda: all(client.makefile("rb")), daemon=True).start()
        added = np.subtract(time_frames(session.step, frames[300:]), without)
        client.shutdown(socket.SHUT_RDWR)
    inlet.close_stream()
    print(
        "Both streams, each with a client, add {:.2f} ms of wall time and {:.2f} ms of processor time.\n".format(*added)
    )


def time_command(*words: object) -> float:
    start = time.perf_counter()
    subprocess.run([Path(sys.executable).with_name("gaze-tracker"), *map(str, words)], check=True, capture_output=True)
    return time.perf_counter() - start


def time_review(application: QApplication, folder: Path) -> tuple[float, float]:
    """Seconds until it is drawn, and for the slowest twentieth of the steps of a scrub."""
    (page := ReviewPage()).resize(1080, 620)
    page.show()
    start, steps = time.perf_counter(), []
    page.open(folder)
    while page.view.replay is None:
        application.processEvents()
        time.sleep(0.005)
    page.repaint()
    opened = time.perf_counter() - start
    for value in np.linspace(0, page.player.slider.maximum(), 60).astype(int).tolist():
        start = time.perf_counter()
        page.player.slider.setValue(value)
        page.view.repaint()
        steps.append(time.perf_counter() - start)
    page.jobs.close()
    page.close()
    return opened, float(np.percentile(steps, 95))


def main() -> None:
    forget_opencvs_qt()
    application, camera = QApplication([]), DemoCamera(paced=False)
    with tempfile.TemporaryDirectory() as name, closing(Tracker(load_network())) as tracker:
        with closing(Streams()) as streams:
            time_streaming(calibrated_session(tracker, camera, streams, root := Path(name)), camera, streams)
        print(f"--help takes {time_command('--help'):.2f} s.\n")
        print(f"| Seconds | {' | '.join(COMMANDS)} | Open in review | Scrub a step |\n" + "| --- " * 8 + "|")
        for title, size in STUDIES.items():
            write_study(root / title, load_profile(root / "demo.gazeprofile"), tracker, *size)
            seconds = [
                time_command(*line.split(), root / title, "--out", root / f"{title} {line}") for line in COMMANDS
            ]
            opened, step = time_review(application, root / title)
            print(
                f"| {title} | {' | '.join(f'{each:.1f}' for each in seconds)} | {opened:.2f} | {step:.3f} |", flush=True
            )


if __name__ == "__main__":
    main()
