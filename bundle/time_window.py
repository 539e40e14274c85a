"""Times how long a program takes to show its window on X11, from its start until the window manager lists it.

.ci/x11 python bundle/time_window.py "dist/Gaze Tracker/gaze-tracker" --demo
"""

import os
import signal
import subprocess
import sys
import time
from statistics import median

RUNS = 5
PAUSE_S = 1


def time_to_window_s(command: list[str]) -> float:
    """Start the program on a screen that has no other window, and stop it once it has one."""
    watch = "xprop", "-root", "-spy", "_NET_CLIENT_LIST"
    with subprocess.Popen(watch, stdout=subprocess.PIPE, text=True) as changes:
        start_s = time.perf_counter()
        with subprocess.Popen(command, start_new_session=True) as program:
            next(line for line in changes.stdout or [] if "0x" in line)
            elapsed_s = time.perf_counter() - start_s
            os.killpg(program.pid, signal.SIGTERM)
        changes.terminate()
    time.sleep(PAUSE_S)  # For the window manager to forget it.
    return elapsed_s


if __name__ == "__main__":
    times_s = [time_to_window_s(sys.argv[1:]) for _ in range(RUNS)]
    print(f"Median {median(times_s):.2f} s, from {min(times_s):.2f} to {max(times_s):.2f} s")
    print(f"Load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
