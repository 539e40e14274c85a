"""Records and streams two hours of the demo's frames as fast as they go, and prints what each quarter cost.

python benchmarks/endurance.py [MINUTES]

Every three seconds the person clicks where they are looking, and then looks somewhere else.
It exits with 1 if memory or the time per frame grew, or a thread was left. It reads memory from Linux's /proc.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As gaze-tracker sets it.

import socket
import sys
import tempfile
import threading
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sitting import calibrated_session
from timing import print_header, print_row

from app.live.commands import Clicked, StartRecording, StopRecording
from app.live.session import Session
from app.sources.demo import INTERVAL_MS, DemoCamera
from app.storage.recording import read_recording
from app.streams.hub import Streams
from app.study.plan import Plan
from app.tracking.tracker import Tracker
from models.network import load_network

PARTS = 4
CLICK_EVERY_FRAMES = 90
MAX_GROWTH_MB = 15
MAX_SLOWING = 1.25
ASK_FOR_DATA = b'<SET ID="ENABLE_SEND_POG_FIX" STATE="1" />\r\n<SET ID="ENABLE_SEND_DATA" STATE="1" />\r\n'


class Cost(NamedTuple):
    """What one part of the run cost."""

    median_ms: float
    percentile_99_ms: float
    memory_mb: float
    threads: int


def run_part(session: Session, camera: DemoCamera, frames: int) -> Cost:
    times_ms = np.ones(frames)
    places = np.unique(camera.gazes_px, axis=0) / camera.screen.size_px
    rng = np.random.default_rng(frames)
    for number in range(frames):
        if number % CLICK_EVERY_FRAMES == 0:
            place = tuple(rng.choice(places))
            camera.show_target(place)
        frame = camera.read()
        start_s = time.perf_counter()
        session.step(frame)
        is_click = number % CLICK_EVERY_FRAMES == CLICK_EVERY_FRAMES - 1
        if is_click:
            session.handle(Clicked(frame.time_ms, place))
        times_ms[number] = 1000 * (time.perf_counter() - start_s)
        if is_click:  # Its fit starts in the pause before a camera's next frame, so that one pause is kept.
            time.sleep(max(INTERVAL_MS - times_ms[number], 0) / 1000)
    resident_pages = int(Path("/proc/self/statm").read_text().split()[1])
    return Cost(
        median_ms=float(np.median(times_ms)),
        percentile_99_ms=float(np.percentile(times_ms, 99)),
        memory_mb=resident_pages * os.sysconf("SC_PAGE_SIZE") / 2**20,
        threads=len(os.listdir("/proc/self/task")),
    )


def run_parts(session: Session, camera: DemoCamera, minutes: float) -> list[Cost]:
    print_header("Minutes", "Median, ms a frame", "99th percentile", "Memory, MB", "Threads")
    costs = []
    for part in range(1, PARTS + 1):
        cost = run_part(session, camera, frames=round(minutes * 60_000 / INTERVAL_MS / PARTS))
        times = f"{cost.median_ms:.1f}", f"{cost.percentile_99_ms:.1f}"
        print_row(f"{part * minutes / PARTS:g}", *times, f"{cost.memory_mb:.0f}", str(cost.threads))
        costs.append(cost)
    return costs


def main(minutes: str = "120") -> bool:
    camera = DemoCamera(paced=False)
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Tracker(load_network())) as tracker,
        closing(Streams()) as streams,
    ):
        session = calibrated_session(tracker, camera, streams)
        camera.camera = replace(camera.camera, simulated_screen=None)  # Clicks are not a simulated person's.
        streams.switch_lsl(True)
        streams.switch_open_gaze(0, camera.screen)
        assert streams.open_gaze
        with socket.create_connection(("127.0.0.1", streams.open_gaze.port)) as client_that_never_reads:
            client_that_never_reads.sendall(ASK_FOR_DATA)
            session.handle(StartRecording(Plan(Path(folder)), camera.screen))
            first, *_, last = run_parts(session, camera, float(minutes))
        start_s = time.perf_counter()
        session.handle(StopRecording())
        print(f"\nMapping again and saving took {time.perf_counter() - start_s:.1f} s.")
        looks = read_recording(next(Path(folder).iterdir())).looks
        print(f"There were {len(looks)} known looks.")
        session.close()
    return (
        last.memory_mb - first.memory_mb < MAX_GROWTH_MB
        and last.median_ms < MAX_SLOWING * first.median_ms
        and last.threads <= first.threads
        and threading.active_count() == 1
    )


if __name__ == "__main__":
    sys.exit(0 if main(*sys.argv[1:]) else 1)
