"""Records and streams two hours of the demo's frames as fast as they go, and prints what each quarter cost.

python benchmarks/endurance.py [MINUTES]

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
from pathlib import Path

import numpy as np
from sitting import calibrated_session

from app.sources.demo import INTERVAL_MS, DemoCamera
from app.streams.hub import Streams
from app.study.plan import Plan
from app.tracking.tracker import Tracker
from models.network import load_network

PARTS = 4
MAX_GROWTH_MB, MAX_SLOWING = 15, 1.25


def memory_mb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def main(minutes: str = "120") -> bool:
    frames, camera, rows = round(float(minutes) * 60_000 / INTERVAL_MS / PARTS), DemoCamera(paced=False), []
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Tracker(load_network())) as tracker,
        closing(Streams()) as streams,
    ):
        session = calibrated_session(tracker, camera, streams, Path(folder))
        streams.switch_lsl(True)
        streams.switch_open_gaze(0, camera.screen)
        assert streams.open_gaze
        with socket.create_connection(("127.0.0.1", streams.open_gaze.port)) as deaf:
            deaf.sendall(b'<SET ID="ENABLE_SEND_POG_FIX" STATE="1" />\r\n<SET ID="ENABLE_SEND_DATA" STATE="1" />\r\n')
            session.record(Plan(Path(folder)), camera.screen)
            print("| Minutes | Processor, ms a frame | 99th percentile | Memory, MB | Threads |\n" + "| --- " * 5 + "|")
            times_ms = np.ones(frames)
            for part in range(1, PARTS + 1):
                for number in range(frames):
                    frame, start = camera.read(), time.process_time()
                    session.step(frame)
                    times_ms[number] = 1000 * (time.process_time() - start)
                rows.append([*np.percentile(times_ms, [50, 99]), memory_mb(), len(os.listdir("/proc/self/task"))])
                print(
                    "| {:g} | {:.1f} | {:.1f} | {:.0f} | {} |".format(part * float(minutes) / PARTS, *rows[-1]),
                    flush=True,
                )
        start = time.perf_counter()
        session.close()
        print(f"\nSaving took {time.perf_counter() - start:.1f} s.")
    (first_ms, _, first_mb, first_threads), (last_ms, _, last_mb, last_threads) = rows[0], rows[-1]
    flat = last_mb - first_mb < MAX_GROWTH_MB and last_ms < MAX_SLOWING * first_ms and last_threads <= first_threads
    return flat and threading.active_count() == 1


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
