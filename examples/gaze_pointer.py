"""Moves the mouse pointer with your eyes, and clicks where they rest. Press Esc to end it.

It needs the package pynput, and gaze_client.py beside it. It is for the main monitor, which must be the calibrated one:

    gaze-tracker stream 0 --profile me.gazeprofile --open-gaze 4242
    python gaze_pointer.py 1920 1080
"""

from __future__ import annotations

import argparse
import math
import time

from gaze_client import USUAL_PORT, GazeClient, TrackerError
from pynput import keyboard, mouse

INTERVAL_S = 1 / 60
DWELL_RADIUS = 0.05
"""A share of the screen's width. A webcam cannot tell places apart that are much nearer."""
MAX_BLINK_S = 0.3
"""A dwell goes on through this long without gaze."""


class Dwell:
    """Notices when the gaze has rested long enough. It must leave a place before it can click there again."""

    def __init__(self, radius_px: float, duration_s: float) -> None:
        self._radius_px = radius_px
        self._duration_s = duration_s
        self._place_px = math.inf, math.inf
        self._since_s = 0.0
        self._seen_s = -math.inf
        self._has_clicked = False

    def should_click(self, point_px: tuple[float, float], now_s: float) -> bool:
        """Take the next point that has gaze."""
        if math.dist(point_px, self._place_px) > self._radius_px:
            self._place_px = point_px
            self._since_s = now_s
            self._has_clicked = False
        elif now_s - self._seen_s > MAX_BLINK_S:
            self._since_s = now_s
        self._seen_s = now_s
        if self._has_clicked or now_s - self._since_s < self._duration_s:
            return False
        self._has_clicked = True
        return True


def main() -> None:
    """Move the pointer with the gaze, and click where it rests."""
    parser = argparse.ArgumentParser(description=main.__doc__)
    parser.add_argument("width", type=int, help="The screen's, in the pointer's units: on a Mac, points.")
    parser.add_argument("height", type=int)
    parser.add_argument("--dwell", type=float, default=1.0, metavar="SECONDS")
    parser.add_argument("--port", type=int, default=USUAL_PORT)
    options = parser.parse_args()

    pointer = mouse.Controller()
    dwell = Dwell(DWELL_RADIUS * options.width, options.dwell)
    until_escape = keyboard.Listener(on_press=lambda key: key != keyboard.Key.esc)
    with GazeClient(options.port) as tracker, until_escape:
        while until_escape.running and tracker.is_connected:
            time.sleep(INTERVAL_S)
            gaze = tracker.gaze
            if gaze is None or not (0 <= gaze.x < 1 and 0 <= gaze.y < 1):  # Looking away clicks nothing.
                continue
            point_px = int(gaze.x * options.width), int(gaze.y * options.height)
            pointer.position = point_px
            if dwell.should_click(point_px, time.monotonic()):
                pointer.click(mouse.Button.left)


if __name__ == "__main__":
    try:
        main()
    except TrackerError as problem:
        raise SystemExit(problem) from None
