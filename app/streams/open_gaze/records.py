"""The data records. Their fields come in groups, and a client asks for each group with an ENABLE_SEND switch."""

from app.streams.live_fixations import LiveFixations
from app.streams.requests import Fields
from app.tracking.sample import GazeSample
from calibration.screen import Screen

TICKS_PER_SECOND = 1_000_000
NOT_MEASURED: dict[str, Fields] = {
    "PUPIL_LEFT": dict.fromkeys(["LPCX", "LPCY", "LPD", "LPS", "LPV"], 0),
    "PUPIL_RIGHT": dict.fromkeys(["RPCX", "RPCY", "RPD", "RPS", "RPV"], 0),
    "PUPILMM": dict.fromkeys(["LPMM", "LPMMV", "RPMM", "RPMMV"], 0),
    "EYE_LEFT": dict.fromkeys(["LEYEX", "LEYEY", "LEYEZ", "LPUPILD", "LPUPILV"], 0),
    "EYE_RIGHT": dict.fromkeys(["REYEX", "REYEY", "REYEZ", "RPUPILD", "RPUPILV"], 0),
    "CURSOR": dict.fromkeys(["CX", "CY", "CS"], 0),
}
"""Clients expect these groups. They are sent as zeros, which marks them invalid."""


class Records:
    """Describes each sample of a stream in turn. Times are in seconds from the first."""

    def __init__(self) -> None:
        self._count = 0
        self._start_ms = 0.0
        self._fixations = LiveFixations()
        self._last_place = 0.0, 0.0
        self._blink_count = 0
        self._blink_start_s: float | None = None

    def describe(
        self, sample: GazeSample, screen: Screen, distance_mm: float, with_fixation: bool
    ) -> dict[str, Fields]:
        """Every group by its switch's name. The fixation's is slow to make, and is left out unless asked for."""
        self._count += 1
        if self._count == 1:
            self._start_ms = sample.time_ms
        time_s = self._to_seconds(sample.time_ms)
        if sample.point_px is not None:
            self._last_place = tuple(sample.point_px / screen.size_px)
        x, y = self._last_place  # As a Gazepoint does, since PyGaze would take a blink for a look at the corner.
        is_valid = int(sample.point_px is not None)

        groups: dict[str, Fields] = {
            "COUNTER": {"CNT": self._count},
            "TIME": {"TIME": time_s},
            "TIME_TICK": {"TIME_TICK": round(sample.time_ms * TICKS_PER_SECOND / 1000)},
        }
        self._fixations.add(sample)
        if with_fixation:
            groups["POG_FIX"] = {"FPOGX": x, "FPOGY": y, **self._fixation(screen, distance_mm), "FPOGV": is_valid}
        groups["POG_LEFT"] = {"LPOGX": x, "LPOGY": y, "LPOGV": is_valid}
        groups["POG_RIGHT"] = {"RPOGX": x, "RPOGY": y, "RPOGV": is_valid}
        groups["POG_BEST"] = {"BPOGX": x, "BPOGY": y, "BPOGV": is_valid}
        groups["BLINK"] = self._blink(sample.state == "blink", time_s)
        return groups | NOT_MEASURED

    def _to_seconds(self, time_ms: float) -> float:
        return float(time_ms - self._start_ms) / 1000

    def _fixation(self, screen: Screen, distance_mm: float) -> Fields:
        """The latest fixation's start, its duration so far, and its number."""
        fixation = self._fixations.latest(screen, distance_mm)
        if fixation is None:
            return {"FPOGS": 0.0, "FPOGD": 0.0, "FPOGID": 0}
        start_s = self._to_seconds(fixation.start_ms)
        return {"FPOGS": start_s, "FPOGD": self._to_seconds(fixation.last_ms) - start_s, "FPOGID": fixation.number}

    def _blink(self, is_shut: bool, time_s: float) -> Fields:
        """The number of the blink under way, the duration of one that has just ended, and the blinks in a minute."""
        duration_s = 0.0
        if is_shut and self._blink_start_s is None:
            self._blink_count += 1
            self._blink_start_s = time_s
        elif not is_shut and self._blink_start_s is not None:
            duration_s = time_s - self._blink_start_s
            self._blink_start_s = None
        per_minute = round(60 * self._blink_count / max(time_s, 60))
        return {"BKID": self._blink_count if is_shut else 0, "BKDUR": duration_s, "BKPMIN": per_minute}
