"""Times streaming, every command that reads recordings, and the review page, on made-up studies of several sizes.

xvfb-run -a -s "-screen 0 1920x1080x24" python benchmarks/studies.py ["50 × 20" ... Actions]

"Actions" lists each action in Review for 50 people, with those on a video, a tall page and a desktop.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As gaze-tracker sets it.

import socket
import sys
import tempfile
import threading
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np
import pylsl
import replays
from reviewing import time_images, time_jumps, time_page_and_desktop, write_mixed_study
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
from app.ui.garbage import shorten_garbage_collection
from app.ui.launch import forget_opencvs_qt, start_qt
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
ACTIONS = "Actions"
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


def time_sizes(root: Path, titles: list[str], profile: Profile, network: GazeNetwork) -> None:
    print_header("Seconds", *COMMANDS, "Open in Review", "Median action", "Slowest action")
    for title in titles:
        study = root / title
        write_study(study, STUDIES[title], profile, network)
        commands_s = [time_command(*line.split(), study, "--out", root / f"{title} {line}") for line in COMMANDS]
        actions_s = time_images(study)
        opening_s = actions_s.pop("Open")
        slowest = max(actions_s, key=actions_s.__getitem__)
        review = f"{opening_s:.2f}", f"{median(actions_s.values()):.3f}", f"{actions_s[slowest]:.3f} ({slowest})"
        print_row(title, *(f"{each:.1f}" for each in commands_s), *review)
    print()


def time_actions(root: Path, profile: Profile, network: GazeNetwork) -> None:
    write_study(root / "images", STUDIES["50 × 20"], profile, network)
    video_study = replays.write_study(root / "video", is_video=True)
    mixed_study = write_mixed_study(root / "mixed", clip=video_study / replays.CLIP)

    print_header("Milliseconds", "First answer", "With its own picture")
    for name, seconds in time_images(root / "images").items():
        print_row(name, "", f"{1000 * seconds:.0f}")
    for name, steps_s in (time_jumps(video_study) | time_page_and_desktop(mixed_study)).items():
        print_row(name, *(f"{1000 * seconds:.0f}" for seconds in steps_s))


def main(root: Path, titles: list[str]) -> None:
    forget_opencvs_qt()
    camera = DemoCamera(paced=False)
    network = load_network()
    with closing(Tracker(network)) as tracker, closing(Streams()) as streams:
        session = calibrated_session(tracker, camera, streams)
        time_streaming(session, camera, streams)
    profile = session.state.profile
    assert profile
    start_qt()
    shorten_garbage_collection()

    print(f"--help takes {time_command('--help'):.2f} s.\n")
    sizes = [title for title in titles if title != ACTIONS]
    if sizes:
        time_sizes(root, sizes, profile, network)
    if ACTIONS in titles:
        time_actions(root / ACTIONS, profile, network)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), sys.argv[1:] or [*STUDIES, ACTIONS])
