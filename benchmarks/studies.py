"""Times streaming, every command that reads recordings, and the review page, on made-up studies of several sizes.

xvfb-run -a -s "-screen 0 1920x1080x24" python benchmarks/studies.py ["50 × 20" ...]
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As gaze-tracker sets it.

import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np
import pylsl
from PySide6.QtCore import QEventLoop, QPointF, Qt, QTimer
from PySide6.QtWidgets import QApplication
from sitting import calibrated_session
from timing import FRAMES, print_header, print_row, time_command, time_frames

from app.live.session import Session
from app.sources.demo import INTERVAL_MS, DemoCamera
from app.sources.frame import CameraInfo
from app.storage.recorder import Recorder
from app.storage.table_writer import Cell, Table
from app.streams.hub import Streams
from app.study.stimulus import Stimulus
from app.tracking.sample import GazeSample
from app.tracking.tracker import Tracker
from app.ui.launch import forget_opencvs_qt, shorten_garbage_collection
from app.ui.review.page import ReviewPage
from calibration.profile import Profile
from models.network import GazeNetwork, load_network


class StudySize(NamedTuple):
    """How much there is of a made-up study."""

    people: int
    images: int
    seconds_each: int


STUDIES = {
    "1 × 1": StudySize(1, 1, 5),
    "1 hour": StudySize(1, 1, 3600),
    "50 × 20": StudySize(50, 20, 5),
    "500 × 20": StudySize(500, 20, 5),
    "2 × 100": StudySize(2, 100, 2),
    "2 × 1,000": StudySize(2, 1000, 2),
}
COMMANDS = (
    "report",
    "heatmap",
    "export --format tables",
    "export --format samples",
    "export --format csv",
    "export --format bids",
)
GROUPS = "COUNTER", "TIME", "POG_FIX", "POG_LEFT", "POG_RIGHT", "POG_BEST", "EYE_LEFT", "EYE_RIGHT", "USER_DATA", "DATA"
SIZE_PX = 1920, 1080
FIXATION_FRAMES = 10
NOISE_PX = 12
AREAS_PER_IMAGE = 5
SCRUB_STEPS = 60
FIRST_LOOK_MS = 1500
"""For this long after the page or a study opens, the user only looks at it."""


def write_study(folder: Path, size: StudySize, profile: Profile, network: GazeNetwork) -> None:
    rng = np.random.default_rng(0)
    stimuli = [Stimulus(f"{number}.jpg", *SIZE_PX, f"{number}.jpg") for number in range(size.images)]
    blotches = cv2.resize(rng.integers(0, 256, (18, 32, 3), np.uint8), SIZE_PX)
    picture = cv2.imencode(".jpg", blotches)[1].tobytes()
    frames = round(size.seconds_each * 1000 / INTERVAL_MS) * size.images
    for person in range(size.people):
        recorder = Recorder(folder / str(person), profile, network, CameraInfo(clock="video"), f"P{person}")
        write_gaze(recorder, frames, rng)
        for number, stimulus in enumerate(stimuli):
            recorder.keep_picture(stimulus.file, picture if person == 0 else b"")
            onset = stimulus.onset(number * size.seconds_each * 1000, profile.screen)
            recorder.log(onset._replace(condition="AB"[(person + number) % 2]))
        recorder.finish()
    write_areas(folder / "areas.csv", stimuli)


def write_areas(path: Path, stimuli: list[Stimulus]) -> None:
    rows: list[list[Cell]] = []
    for stimulus in stimuli:
        for column in range(AREAS_PER_IMAGE):
            rows.append([stimulus.name, f"Column {column}", 380 * column, 100])
            rows.append([stimulus.name, f"Column {column}", 380 * column + 300, 900])
    path.write_bytes(Table(["stimulus", "area", "x_px", "y_px"], rows).encode())


def write_gaze(recorder: Recorder, frames: int, rng: np.random.Generator) -> None:
    """Fixations at random places, with every column filled."""
    places_px = np.repeat(rng.uniform(0, SIZE_PX, (frames // FIXATION_FRAMES, 2)), FIXATION_FRAMES, axis=0)
    for frame, point_px in enumerate(places_px + rng.normal(0, NOISE_PX, places_px.shape)):
        sample = GazeSample(
            time_ms=frame * INTERVAL_MS,
            frame=frame,
            state="tracked",
            point_px=point_px,
            raw_point_px=point_px,
            confidence=0.6,
            reliability=np.zeros(2),
            head_deg=np.zeros(3),
            head_camera_mm=np.zeros(3),
        )
        recorder.write(sample)


def time_streaming(session: Session, camera: DemoCamera, streams: Streams) -> None:
    without = time_frames(session.step, [camera.read() for _ in range(FRAMES)])
    streams.switch_lsl(True)
    streams.switch_open_gaze(0, camera.screen)
    assert streams.open_gaze
    [stream] = pylsl.resolve_byprop("type", "Gaze", timeout=10)
    inlet = pylsl.StreamInlet(stream)
    inlet.open_stream()
    with socket.create_connection(("127.0.0.1", streams.open_gaze.port)) as client:
        client.sendall("".join(f'<SET ID="ENABLE_SEND_{name}" STATE="1" />\r\n' for name in GROUPS).encode())
        threading.Thread(target=client.makefile("rb").read, daemon=True).start()
        streaming = time_frames(session.step, [camera.read() for _ in range(FRAMES)])
        client.shutdown(socket.SHUT_RDWR)
    inlet.close_stream()
    print(
        f"Both streams, each with a client, add {streaming.wall_ms - without.wall_ms:.2f} ms of wall time "
        f"and {streaming.processor_ms - without.processor_ms:.2f} ms of processor time.\n"
    )


def pause() -> None:
    looking = QEventLoop()
    QTimer.singleShot(FIRST_LOOK_MS, looking.quit)
    looking.exec()


def time_review(application: QApplication, folder: Path) -> dict[str, float]:
    """Seconds for each action, until its pictures and figures have been worked out and drawn."""
    page = ReviewPage()
    page.resize(1240, 640)
    page.show()
    picture = page.picture

    def time_action(action: Callable[[], object]) -> float:
        start_s = time.perf_counter()
        action()
        while not page.is_settled:
            time.sleep(0.001)
            application.processEvents()
        application.processEvents()  # It paints whatever has changed.
        return time.perf_counter() - start_s

    def untick() -> None:
        page.people.recordings.item(0).setCheckState(Qt.CheckState.Unchecked)

    def scrub() -> float:
        moments_ms = np.linspace(0, picture.player.slider.maximum(), SCRUB_STEPS).astype(int).tolist()
        steps_s = [time_action(partial(picture.player.slider.setValue, moment_ms)) for moment_ms in moments_ms]
        return float(np.percentile(steps_s, 95))

    actions: dict[str, Callable[[], object]] = {
        "Another stimulus": lambda: page.stimuli.setCurrentIndex(page.stimuli.count() - 1),
        "Zoom": picture.zoom_in.click,
        "Pan": lambda: picture.view.pan_by(QPointF(40, 40)),
        "Opacity": lambda: picture.opacity.setValue(40),
        "Not side by side": page.people.side_by_side.click,
        "Scanpaths": lambda: picture.mode.setCurrentText("Scanpaths"),
        "Heatmap": lambda: picture.mode.setCurrentText("Heatmap"),
        "Draw an area": lambda: picture.view.sketched.emit([(100, 100), (500, 500)]),
        "Move an area": lambda: picture.view.reshaped.emit(0, [np.array([(50, 100), (350, 900)])]),
        "Undo": page.editing.undo.click,
        "Untick": untick,
        "Tick all": page.people.everyone.click,
        "Filter": lambda: [tick.toggle() for tick in list(page.people.level_ticks.values())[:1]],
        "Unfilter": lambda: [tick.toggle() for tick in list(page.people.level_ticks.values())[:1]],
        "By person": partial(page.tabs.setCurrentWidget, page.by_person),
        "Quality": partial(page.tabs.setCurrentWidget, page.quality),
        "Means": partial(page.tabs.setCurrentWidget, page.means),
        "Means of all stimuli": partial(page.means.scope.setCurrentIndex, 1),
        "Time course": partial(page.tabs.setCurrentWidget, page.course),
        "Time course of all stimuli": partial(page.course.scope.setCurrentIndex, 1),
        "Untick, with that on show": untick,
    }
    pause()
    seconds = {"Open": time_action(partial(page.open, folder))}
    pause()
    seconds["Scrub"] = scrub()
    seconds |= {name: time_action(action) for name, action in actions.items()}
    page.close_jobs()
    page.close()
    return seconds


def main(root: Path, titles: list[str]) -> None:
    forget_opencvs_qt()
    application = QApplication([])
    camera = DemoCamera(paced=False)
    network = load_network()
    with closing(Tracker(network)) as tracker, closing(Streams()) as streams:
        session = calibrated_session(tracker, camera, streams)
        time_streaming(session, camera, streams)
    profile = session.state.profile
    assert profile
    shorten_garbage_collection()

    print(f"--help takes {time_command('--help'):.2f} s.\n")
    print_header("Seconds", *COMMANDS, "Open in Review", "Median action", "Slowest action")
    for title in titles or STUDIES:
        study = root / title
        write_study(study, STUDIES[title], profile, network)
        commands_s = [time_command(*line.split(), study, "--out", root / f"{title} {line}") for line in COMMANDS]
        actions_s = time_review(application, study)
        opening_s = actions_s.pop("Open")
        slowest = max(actions_s, key=actions_s.__getitem__)
        review = f"{opening_s:.2f}", f"{median(actions_s.values()):.3f}", f"{actions_s[slowest]:.3f} ({slowest})"
        print_row(title, *(f"{each:.1f}" for each in commands_s), *review)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), sys.argv[1:])
