"""One client's settings, and the answers to its commands."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from app.sources.clock import now_ms
from app.storage.release import app_version
from app.streams.open_gaze.messages import ClientCommand, encode, number_up_to
from app.streams.open_gaze.orders import ORDER_NAMES, read_order
from app.streams.open_gaze.records import TICKS_PER_SECOND
from app.streams.requests import CalibrationRequest, Fields, Marker, Order, Request
from calibration.layout import CALIBRATION_TARGETS
from calibration.screen import Screen, describe_screen
from calibration.validation.result import Validation
from models.errors import UserError

MAX_ID_LENGTH = 40
MAX_SWITCHES = 64
MAX_TARGETS = 64
MAX_TARGET_S = 30.0
MAX_WAITING_MARKERS = 256
NO_MARKER = "0"
ORDER_PATIENCE_S = 20.0
"""An order is refused if the session has not begun on it by then. Fitting a calibration takes a few seconds."""
USUAL_TARGETS = [(float(x), float(y)) for x, y in CALIBRATION_TARGETS]
USUAL_DISTANCE_MM = 600.0
FIXED_ANSWERS: dict[str, Fields] = {
    "TIME_TICK_FREQUENCY": {"FREQ": TICKS_PER_SECOND},
    "PRODUCT_ID": {"VALUE": f"Gaze Tracker {app_version()}"},
    "SERIAL_ID": {"VALUE": 0},
    "COMPANY_ID": {"VALUE": "Gaze Tracker"},
    "API_ID": {"VALUE": "2.0"},
}


@dataclass
class Facts:
    """What clients can ask about. The session's thread keeps it up to date."""

    screen: Screen
    can_draw: bool
    """Whether there is a window to show a client's targets."""
    frame_size: tuple[int, int] = (0, 0)
    validation: Validation | None = None

    @property
    def distance_mm(self) -> float:
        """From the eyes to the screen, as well as it is known."""
        return self.validation.distance_mm if self.validation else USUAL_DISTANCE_MM


class Client:
    """What one connection has asked for. Whatever concerns the session is passed to `ask`."""

    def __init__(self, facts: Facts, ask: Callable[[Request], None]) -> None:
        self._facts = facts
        self._ask = ask
        self._switches: dict[str, bool] = {}
        self._targets = list(USUAL_TARGETS)
        self._times_s = {"CALIBRATE_DELAY": 0.8, "CALIBRATE_TIMEOUT": 1.25}
        self._calibration: CalibrationRequest | None = None
        self._waiting_markers: deque[str] = deque(maxlen=MAX_WAITING_MARKERS)
        self._lasting_marker = NO_MARKER
        self._last_marker = NO_MARKER
        self._order: Order | None = None
        self._is_gone = threading.Event()

    def wants(self, group: str) -> bool:
        """Whether the client is being sent records, with this group of fields in them."""
        return self._is_on("ENABLE_SEND_DATA") and self._is_on(f"ENABLE_SEND_{group}")

    def record(self, groups: dict[str, Fields]) -> bytes:
        """The client's line for one sample. It is empty unless the client has asked for data.

        A line holds one marker. If more are waiting, it is repeated with each, so that none comes late.
        """
        if not self._is_on("ENABLE_SEND_DATA"):
            return b""
        markers = list(self._waiting_markers) or [self._lasting_marker]
        self._waiting_markers.clear()
        wanted: Fields = {}
        for group, fields in groups.items():
            if self.wants(group):
                wanted |= fields
        if not self.wants("USER_DATA"):
            return encode("REC", wanted)
        return b"".join(encode("REC", wanted | {"USER": marker}) for marker in markers)

    async def answer(self, command: ClientCommand) -> bytes:
        """Carry out a command. The answer is an ACK with the setting's new value, or a NACK."""
        name = command.attributes.get("ID", "")[:MAX_ID_LENGTH]
        try:
            if name in ORDER_NAMES:
                return encode("ACK", {"ID": name} | await self._carry_out(read_order(command, self._is_gone)))
            if command.tag == "SET":
                self._set(name, command.attributes)
            return encode("ACK", {"ID": name} | self._get(name))
        except UserError as error:
            return encode("NACK", {"ID": name, "REASON": error})
        except KeyError, ValueError:
            return encode("NACK", {"ID": name})

    def leave(self) -> None:
        """The connection has ended, so take back whatever depends on it."""
        self._is_gone.set()
        self._withdraw_calibration()
        if self._order:
            self._order.outcome.cancel()

    async def _carry_out(self, order: Order) -> Fields:
        """Wait for the session. Raises `UserError` if it refuses, or if there is none."""
        self._order = order
        outcome = asyncio.wrap_future(order.outcome)
        self._ask(order)
        await asyncio.wait([outcome], timeout=ORDER_PATIENCE_S)
        was_never_begun = order.outcome.cancel()
        if was_never_begun:
            raise UserError("Gaze Tracker has no camera open.")
        return await outcome

    def _withdraw_calibration(self) -> None:
        """End the calibration that this client started, if it is still to come or under way."""
        if self._calibration:
            self._calibration.withdrawn.set()

    def _is_on(self, switch: str) -> bool:
        return self._switches.get(switch, False)

    def _set(self, name: str, given: dict[str, str]) -> None:
        """Raises `KeyError` for a missing attribute, and `ValueError` for a bad one."""
        if _is_switch(name):
            self._set_switch(name, bool(int(given["STATE"])))
        elif name in self._times_s:
            self._times_s[name] = number_up_to(given["VALUE"], MAX_TARGET_S)
        elif name == "CALIBRATE_CLEAR":
            self._targets = []
        elif name == "CALIBRATE_RESET":
            self._targets = list(USUAL_TARGETS)
        elif name == "CALIBRATE_ADDPOINT":
            if len(self._targets) >= MAX_TARGETS:
                raise ValueError("There are too many targets.")
            self._targets.append((number_up_to(given["X"], 1), number_up_to(given["Y"], 1)))
        elif name == "SCREEN_SIZE":
            self._set_screen(given)
        elif name == "USER_DATA":
            self._set_marker(given["VALUE"], for_one_record=given.get("DUR") == "1")

    def _set_switch(self, name: str, on: bool) -> None:
        if len(self._switches) >= MAX_SWITCHES and name not in self._switches:
            raise ValueError("There are too many switches.")
        self._switches[name] = on
        if name == "CALIBRATE_START":
            self._withdraw_calibration()
            if on:
                self._start_calibration()

    def _set_screen(self, given: dict[str, str]) -> None:
        """Only while the size is a guess. The answer gives the size that holds."""
        if self._facts.validation is None and self._facts.screen.size_source == "guess" and not self._facts.can_draw:
            self._facts.screen = describe_screen((float(given["WIDTH"]), float(given["HEIGHT"])))

    def _set_marker(self, label: str, for_one_record: bool) -> None:
        self._last_marker = label
        self._lasting_marker = NO_MARKER if for_one_record else label
        if label != NO_MARKER:
            self._waiting_markers.append(label)
            self._ask(Marker(now_ms(), label))

    def _start_calibration(self) -> None:
        drawn_by_us = self._is_on("CALIBRATE_SHOW")
        if not self._targets or (drawn_by_us and not self._facts.can_draw):
            raise ValueError("There are no targets, or there is no window to show them in.")
        self._calibration = CalibrationRequest(
            targets=tuple(self._targets),
            delay_ms=1000 * self._times_s["CALIBRATE_DELAY"],
            hold_ms=1000 * self._times_s["CALIBRATE_TIMEOUT"],
            drawn_by_us=drawn_by_us,
        )
        self._ask(self._calibration)

    def _get(self, name: str) -> Fields:
        """Raises `KeyError` for a name that the API lacks, or that we do not support."""
        if _is_switch(name):
            return {"STATE": int(self._is_on(name))}
        if name in self._times_s:
            return {"VALUE": self._times_s[name]}
        match name:
            case "CALIBRATE_CLEAR" | "CALIBRATE_RESET":
                return {"PTS": len(self._targets)}
            case "CALIBRATE_ADDPOINT":
                return self._describe_targets()
            case "CALIBRATE_RESULT_SUMMARY":
                return _describe_validation(self._facts.validation)
            case "USER_DATA":
                return {"VALUE": self._last_marker}
            case "SCREEN_SIZE":
                screen = self._facts.screen
                return {"X": 0, "Y": 0, "WIDTH": screen.width_px, "HEIGHT": screen.height_px}
            case "CAMERA_SIZE":
                width, height = self._facts.frame_size
                return {"WIDTH": width, "HEIGHT": height}
        return FIXED_ANSWERS[name]

    def _describe_targets(self) -> Fields:
        fields: Fields = {"PTS": len(self._targets)}
        for number, (x, y) in enumerate(self._targets, start=1):
            fields[f"X{number}"] = x
            fields[f"Y{number}"] = y
        return fields


def _is_switch(name: str) -> bool:
    return name.startswith("ENABLE_SEND_") or name in ("CALIBRATE_SHOW", "CALIBRATE_START", "TRACKER_DISPLAY")


def _describe_validation(validation: Validation | None) -> Fields:
    if validation is None:
        return {"AVE_ERROR": 0.0, "VALID_POINTS": 0}
    valid_points = sum(bool(result.gaze_px) for result in validation.targets)
    return {"AVE_ERROR": validation.accuracy_px or 0.0, "VALID_POINTS": valid_points}
