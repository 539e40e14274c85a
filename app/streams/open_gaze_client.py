"""One Open Gaze client's settings, and the answers to its commands."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version

from app.sources.clock import now_ms
from app.streams.open_gaze_messages import TICKS_PER_SECOND, Fields, encode
from app.streams.requests import Marker, RemoteCalibration, Request
from calibration.layout import CALIBRATION_TARGETS
from calibration.screen import Screen
from calibration.validation.result import Validation

MAX_SWITCHES, MAX_TARGETS, MAX_WAITING_MARKERS = 64, 64, 256
MAX_TARGET_S = 30.0
NO_MARKER = "0"
PRODUCT = f"Gaze Tracker {version('arenet-gaze-tracker')}"
USUAL_TARGETS = [(float(x), float(y)) for x, y in CALIBRATION_TARGETS]


@dataclass
class Facts:
    """What clients can ask about."""

    screen: Screen
    can_draw: bool
    frame_size: tuple[int, int] = (0, 0)
    validation: Validation | None = None


class Client:
    def __init__(self, facts: Facts, ask: Callable[[Request], None]) -> None:
        self._facts, self._ask = facts, ask
        self._switches: dict[str, bool] = {}
        self._targets, self._times_s = list(USUAL_TARGETS), {"CALIBRATE_DELAY": 0.8, "CALIBRATE_TIMEOUT": 1.25}
        self._markers: deque[str] = deque(maxlen=MAX_WAITING_MARKERS)
        self._lasting_marker = NO_MARKER

    def record(self, groups: dict[str, Fields]) -> bytes:
        """Empty unless the client has asked for data."""
        if not self._switches.get("ENABLE_SEND_DATA"):
            return b""
        groups = groups | {"USER_DATA": {"USER": self._markers.popleft() if self._markers else self._lasting_marker}}
        wanted = (fields for name, fields in groups.items() if self._switches.get(f"ENABLE_SEND_{name}"))
        return encode("REC", {name: value for fields in wanted for name, value in fields.items()})

    def answer(self, tag: str, given: dict[str, str]) -> bytes:
        name = given.get("ID", "")[:40]
        try:
            if tag == "SET":
                self._set(name, given)
            return encode("ACK", {"ID": name} | self._get(name))
        except (KeyError, ValueError):
            return encode("NACK", {"ID": name})

    def _set(self, name: str, given: dict[str, str]) -> None:
        if _is_switch(name):
            on = bool(int(given["STATE"]))
            if len(self._switches) >= MAX_SWITCHES and name not in self._switches:
                raise ValueError
            self._switches[name] = on
            if name == "CALIBRATE_START":
                self._start_calibration(on)
        elif name in self._times_s:
            self._times_s[name] = _within(given["VALUE"], MAX_TARGET_S)
        elif name in ("CALIBRATE_CLEAR", "CALIBRATE_RESET"):
            self._targets = list(USUAL_TARGETS) if name == "CALIBRATE_RESET" else []
        elif name == "CALIBRATE_ADDPOINT":
            if len(self._targets) >= MAX_TARGETS:
                raise ValueError
            self._targets.append((_within(given["X"], 1), _within(given["Y"], 1)))
        elif name == "USER_DATA":
            self._markers.append(label := given["VALUE"])
            self._lasting_marker = NO_MARKER if given.get("DUR") == "1" else label
            if label != NO_MARKER:
                self._ask(Marker(now_ms(), label))

    def _start_calibration(self, on: bool) -> None:
        drawn_by_us = self._switches.get("CALIBRATE_SHOW", False)
        if on and (not self._targets or (drawn_by_us and not self._facts.can_draw)):
            raise ValueError
        delay_s, hold_s = self._times_s.values()
        self._ask(RemoteCalibration(tuple(self._targets) if on else (), 1000 * delay_s, 1000 * hold_s, drawn_by_us))

    def _get(self, name: str) -> Fields:
        if _is_switch(name):
            return {"STATE": int(self._switches.get(name, False))}
        if name in self._times_s:
            return {"VALUE": self._times_s[name]}
        screen, validation, (width, height) = self._facts.screen, self._facts.validation, self._facts.frame_size
        points = {
            f"{axis}{n}": v for n, point in enumerate(self._targets, 1) for axis, v in zip("XY", point, strict=True)
        }
        answers: dict[str, Fields] = {
            **dict.fromkeys(("CALIBRATE_CLEAR", "CALIBRATE_RESET"), {"PTS": len(self._targets)}),
            "CALIBRATE_ADDPOINT": {"PTS": len(self._targets), **points},
            "CALIBRATE_RESULT_SUMMARY": {
                "AVE_ERROR": validation and validation.accuracy_px or 0.0,
                "VALID_POINTS": sum(bool(result.gaze_px) for result in validation.targets) if validation else 0,
            },
            "USER_DATA": {"VALUE": self._markers[-1] if self._markers else self._lasting_marker},
            "TIME_TICK_FREQUENCY": {"FREQ": TICKS_PER_SECOND},
            "SCREEN_SIZE": {"X": 0, "Y": 0, "WIDTH": screen.width_px, "HEIGHT": screen.height_px},
            "CAMERA_SIZE": {"WIDTH": width, "HEIGHT": height},
            "PRODUCT_ID": {"VALUE": PRODUCT},
            "SERIAL_ID": {"VALUE": 0},
            "COMPANY_ID": {"VALUE": "Gaze Tracker"},
            "API_ID": {"VALUE": "2.0"},
        }
        return answers[name]


def _is_switch(name: str) -> bool:
    return name.startswith("ENABLE_SEND_") or name in ("CALIBRATE_SHOW", "CALIBRATE_START", "TRACKER_DISPLAY")


def _within(text: str, most: float) -> float:
    if not 0 <= (value := float(text)) <= most:
        raise ValueError
    return value
