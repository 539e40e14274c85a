"""Our own additions to the API, with which a script records a study. docs/scripts.md describes them for users."""

import threading
import unicodedata

from app.sources.clock import now_ms
from app.storage.names import single_spaced
from app.streams.open_gaze.messages import ClientCommand, number_up_to
from app.streams.requests import LookReport, Order, RecordingStart, RecordingStop, TrialChange
from models.errors import UserError

ORDER_NAMES = "RECORDING", "TRIAL", "KNOWN_LOOK"
MAX_NAME_LENGTH = 200
USUAL_LOOK_S = "0.5"
MAX_LOOK_S = 60


def read_order(command: ClientCommand, client_gone: threading.Event) -> Order:
    """The order in a command whose ID is among `ORDER_NAMES`. Raises `UserError` if it is not a whole one."""
    given = command.attributes
    if command.tag != "SET":
        raise UserError("It can only be SET.")
    time_ms = now_ms()
    match given["ID"], given.get("STATE"):
        case "RECORDING", "1":
            return RecordingStart(_name(given, "PARTICIPANT"), given.get("SAME_PERSON") == "1", client_gone)
        case "RECORDING", "0":
            return RecordingStop()
        case "RECORDING", _:
            raise UserError("STATE must be 1 or 0.")
        case "TRIAL", _:
            if "VALUE" not in given:
                raise UserError("VALUE must be the name of the trial, or be empty to end the one before.")
            return TrialChange(time_ms, _name(given, "VALUE"), _name(given, "CONDITION"))
        case _:
            place = _number(given, "X", limit=1), _number(given, "Y", limit=1)
            duration_s = _number({"DURATION": USUAL_LOOK_S} | given, "DURATION", MAX_LOOK_S)
            return LookReport(place, from_ms=time_ms - 1000 * duration_s, until_ms=time_ms)


def _name(given: dict[str, str], attribute: str) -> str:
    """With single spaces, and empty if it is not given."""
    name = single_spaced(given.get(attribute, ""))
    has_control_character = any(unicodedata.category(letter) == "Cc" for letter in name)
    if len(name) > MAX_NAME_LENGTH or has_control_character:
        raise UserError(f"{attribute} must have at most {MAX_NAME_LENGTH} characters, and no control characters.")
    return name


def _number(given: dict[str, str], attribute: str, limit: float) -> float:
    try:
        return number_up_to(given[attribute], limit)
    except (KeyError, ValueError) as error:
        raise UserError(f"{attribute} must be a number from 0 to {limit}.") from error
