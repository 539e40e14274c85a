"""Runs Gaze Tracker from a script. It needs only Python 3.10 or later, so copy it beside your experiment.

Run by itself, it records three short trials. Start the tracker first, in another terminal:

    gaze-tracker stream --demo --open-gaze 4242 --out Study
    python gaze_client.py
"""

from __future__ import annotations

import argparse
import contextlib
import queue
import socket
import threading
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple
from xml.etree import ElementTree

USUAL_PORT = 4242
PATIENCE_S = 120
"""Saving a recording of some hours takes the longest."""
NINE_TARGETS = (
    (0.5, 0.5),
    (0.06, 0.08),
    (0.5, 0.08),
    (0.06, 0.5),
    (0.06, 0.92),
    (0.5, 0.92),
    (0.94, 0.92),
    (0.94, 0.5),
    (0.94, 0.08),
)
"""Every place is given in shares of the screen's width and height, from its top left."""


class TrackerError(Exception):
    """The tracker refused something, or has gone. The message says why."""


class Gaze(NamedTuple):
    """Where the person is looking."""

    x: float
    y: float


class GazeClient:
    """One connection to Gaze Tracker. Each method returns once it has taken effect, or raises `TrackerError`."""

    def __init__(self, port: int = USUAL_PORT) -> None:
        try:
            self._socket = socket.create_connection(("127.0.0.1", port))
        except OSError as error:
            raise TrackerError(f"Nothing answers on port {port}. Switch on Gaze Tracker's Open Gaze API.") from error
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # A trial is timed by when it arrives.
        self.gaze: Gaze | None = None
        """The latest point. It is None in a blink, or with nobody in view."""
        self.is_connected = True
        self._answers: queue.Queue[ElementTree.Element | None] = queue.Queue()
        self._calibration_steps: queue.Queue[ElementTree.Element | None] = queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()
        self._set("ENABLE_SEND_POG_BEST", STATE=1)
        self._set("ENABLE_SEND_DATA", STATE=1)

    def __enter__(self) -> GazeClient:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Disconnect. The tracker saves any recording that this script started."""
        with self._socket, contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def calibrate(
        self,
        show_target: Callable[[float, float], None],
        screen_px: tuple[int, int],
        targets: Sequence[tuple[float, float]] = NINE_TARGETS,
    ) -> float:
        """Calibrate at targets that `show_target` draws over the whole screen. Returns the error in pixels."""
        width_px, height_px = screen_px
        self._set("SCREEN_SIZE", X=0, Y=0, WIDTH=int(width_px), HEIGHT=int(height_px))
        self._set("CALIBRATE_CLEAR")
        for x, y in targets:
            self._set("CALIBRATE_ADDPOINT", X=x, Y=y)
        self._set("CALIBRATE_START", STATE=1)
        while (step := _next_of(self._calibration_steps)).get("ID") != "CALIB_RESULT":
            if step.get("ID") == "CALIB_START_PT":
                show_target(float(step.attrib["CALX"]), float(step.attrib["CALY"]))
        if not any(step.get(f"LV{number}") == "1" for number in range(1, len(targets) + 1)):
            raise TrackerError("The calibration failed. Were the open eyes in view?")
        return float(self._send("GET", "CALIBRATE_RESULT_SUMMARY")["AVE_ERROR"])

    def start_recording(self, participant: str = "", same_person: bool = False) -> str:
        """Returns the participant's name, which is the study's next free code if none is given."""
        return self._set("RECORDING", STATE=1, PARTICIPANT=participant, SAME_PERSON=int(same_person))["PARTICIPANT"]

    def stop_recording(self) -> None:
        """End the recording, and wait until it is saved."""
        self._set("RECORDING", STATE=0)

    def begin_trial(self, name: str, condition: str = "") -> None:
        """Call it just after the stimulus has appeared. It ends any trial before."""
        self._set("TRIAL", VALUE=name, CONDITION=condition)

    def end_trial(self) -> None:
        """Call it just after the stimulus has gone."""
        self._set("TRIAL", VALUE="")

    def report_look(self, x: float, y: float, duration_s: float = 0.5) -> float:
        """The person has just been looking there, and the tracker learns from it. Returns its error in degrees."""
        return float(self._set("KNOWN_LOOK", X=x, Y=y, DURATION=duration_s)["ERROR_DEG"])

    def mark(self, label: str) -> None:
        """Log a moment in the recording."""
        self._set("USER_DATA", VALUE=label, DUR=1)

    def _set(self, name: str, **values: object) -> dict[str, str]:
        return self._send("SET", name, **values)

    def _send(self, tag: str, name: str, **values: object) -> dict[str, str]:
        command = ElementTree.Element(tag, {"ID": name} | {key: str(value) for key, value in values.items()})
        try:
            self._socket.sendall(ElementTree.tostring(command) + b"\r\n")
        except OSError as error:
            raise TrackerError("Gaze Tracker has gone.") from error
        answer = _next_of(self._answers)
        if answer.tag == "NACK":
            raise TrackerError(answer.get("REASON", f"{name} was refused."))
        return answer.attrib

    def _listen(self) -> None:
        """Sort the tracker's lines as they come, so that `gaze` is always the latest."""
        with contextlib.suppress(OSError), self._socket.makefile("rb") as lines:
            for line in lines:
                if line.endswith(b"\n"):
                    self._take(ElementTree.fromstring(line))
        self.gaze = None
        self.is_connected = False
        self._answers.put(None)
        self._calibration_steps.put(None)

    def _take(self, message: ElementTree.Element) -> None:
        if message.tag == "CAL":
            self._calibration_steps.put(message)
        elif message.tag != "REC":
            self._answers.put(message)
        elif message.get("BPOGV") == "1":
            self.gaze = Gaze(float(message.attrib["BPOGX"]), float(message.attrib["BPOGY"]))
        else:
            self.gaze = None


def _next_of(messages: queue.Queue[ElementTree.Element | None]) -> ElementTree.Element:
    try:
        message = messages.get(timeout=PATIENCE_S)
    except queue.Empty:
        raise TrackerError("Gaze Tracker does not answer.") from None
    if message is None:
        messages.put(None)
        raise TrackerError("Gaze Tracker has gone.")
    return message


def main() -> None:
    """Record three trials of two seconds each, with a tracker that is already calibrated."""
    parser = argparse.ArgumentParser(description=main.__doc__)
    parser.add_argument("--port", type=int, default=USUAL_PORT)
    with GazeClient(parser.parse_args().port) as tracker:
        print("Recording", tracker.start_recording())
        for name, condition in (("face-1", "happy"), ("face-2", "sad"), ("face-3", "happy")):
            tracker.begin_trial(name, condition)
            time.sleep(2)
            print(name, "ended with the gaze at", tracker.gaze)
        tracker.stop_recording()


if __name__ == "__main__":
    try:
        main()
    except TrackerError as problem:
        raise SystemExit(problem) from None
