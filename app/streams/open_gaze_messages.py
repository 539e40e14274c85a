"""The lines of Gazepoint's Open Gaze API, version 2, and its data records."""

import html
import re
from collections.abc import Mapping

import numpy as np

from app.tracking.sample import GazeSample
from calibration.screen import Screen
from calibration.validation.result import Validation
from models.geometry import Array

Fields = dict[str, object]
TICKS_PER_SECOND = 1_000_000
SACCADE_SHARE = 0.02
"""Of the screen. A step of the filtered point this long starts a new fixation."""
NOT_MEASURED = {
    "PUPIL_LEFT": "LPCX LPCY LPD LPS LPV",
    "PUPIL_RIGHT": "RPCX RPCY RPD RPS RPV",
    "PUPILMM": "LPMM LPMMV RPMM RPMMV",
    "EYE_LEFT": "LEYEX LEYEY LEYEZ LPUPILD LPUPILV",
    "EYE_RIGHT": "REYEX REYEY REYEZ RPUPILD RPUPILV",
    "CURSOR": "CX CY CS",
}
"""Clients expect these. They are sent as zeros, which marks them invalid."""

_TAG = re.compile(r"\s*<(GET|SET)\s")
_ATTRIBUTE = re.compile(r'\s(\w{1,40})="(.*?)"(?=\s+\w{1,40}="|\s*/>\s*$)')


def parse(line: str) -> tuple[str, dict[str, str]] | None:
    """Not as XML, since PyGaze leaves the text of its markers unescaped."""
    if not (tag := _TAG.match(line)) or not line.rstrip().endswith("/>"):
        return None
    return tag[1], {name: html.unescape(value) if ";" in value else value for name, value in _ATTRIBUTE.findall(line)}


def encode(tag: str, fields: Mapping[str, object]) -> bytes:
    def text(value: object) -> str:
        if isinstance(value, float):
            return f"{value:.5f}"
        # PyGaze misreads an empty value, and XML allows no control characters.
        return html.escape("".join(letter if letter.isprintable() else " " for letter in str(value)) or " ")

    attributes = "".join(f'{name}="{text(value)}" ' for name, value in fields.items())
    return f"<{tag} {attributes}/>\r\n".encode("ascii", "xmlcharrefreplace")


def calibration_result(targets: Array, validation: Validation | None, screen: Screen) -> Fields:
    """The gaze at each target is from a fit that left that target out."""
    results = [result for result in validation.targets if result.gaze_px] if validation else []
    fields: Fields = {"ID": "CALIB_RESULT"}
    for number, target in enumerate(targets, 1):
        seen = [r.gaze_px for r in results if np.abs(r.target_px / screen.size_px - target).max() < 0.01]
        x, y = np.mean(seen[0], axis=0) / screen.size_px if seen else (0.0, 0.0)
        values = {"CALX": target[0], "CALY": target[1]}
        values |= {eye + name: value for eye in "LR" for name, value in (("X", x), ("Y", y), ("V", int(bool(seen))))}
        fields |= {f"{name}{number}": value for name, value in values.items()}
    return fields


class Records:
    """Each sample's fields, grouped by the ENABLE_SEND switch that asks for them."""

    def __init__(self) -> None:
        self._count = self._fixations = self._blinks = 0
        self._start_ms: float | None = None
        self._fixation_s = 0.0
        self._blink_s: float | None = None
        self._last: Array | None = None

    def describe(self, sample: GazeSample, screen: Screen) -> dict[str, Fields]:
        self._count += 1
        self._start_ms = sample.time_ms if self._start_ms is None else self._start_ms
        time_s = float(sample.time_ms - self._start_ms) / 1000
        point = None if sample.point_px is None else sample.point_px / screen.size_px
        if point is not None and (self._last is None or np.hypot(*point - self._last) > SACCADE_SHARE):
            self._fixations, self._fixation_s = self._fixations + 1, time_s
        self._last, valid, (x, y) = point, int(point is not None), (0.0, 0.0) if point is None else point
        timing = {"FPOGS": self._fixation_s, "FPOGD": time_s - self._fixation_s, "FPOGID": self._fixations}
        groups: dict[str, Fields] = {
            "COUNTER": {"CNT": self._count},
            "TIME": {"TIME": time_s},
            "TIME_TICK": {"TIME_TICK": round(sample.time_ms * TICKS_PER_SECOND / 1000)},
            "POG_FIX": {"FPOGX": x, "FPOGY": y, **timing, "FPOGV": valid},
        }
        for name in ("LEFT", "RIGHT", "BEST"):
            groups[f"POG_{name}"] = {f"{name[0]}POGX": x, f"{name[0]}POGY": y, f"{name[0]}POGV": valid}
        groups["BLINK"] = self._blink(sample.state == "blink", time_s)
        return groups | {name: dict.fromkeys(fields.split(), 0) for name, fields in NOT_MEASURED.items()}

    def _blink(self, shut: bool, time_s: float) -> Fields:
        began_s, self._blink_s = self._blink_s, (time_s if self._blink_s is None else self._blink_s) if shut else None
        self._blinks += shut and began_s is None
        ended_s = time_s - began_s if began_s is not None and not shut else 0.0
        return {"BKID": self._blinks * shut, "BKDUR": ended_s, "BKPMIN": round(60 * self._blinks / max(time_s, 60))}
