"""A table of the trials in footage that was recorded elsewhere. docs/commands.md describes it for users."""

import math
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from app.storage.event_log import LoggedEvent
from app.storage.names import single_spaced
from app.storage.table_reader import has_columns, read_columns
from app.study.trial import trial_event
from calibration.screen import Screen
from models.errors import UserError

MAX_TRIALS = 100_000


class ListedTrial(NamedTuple):
    """A row of the table. Its times are the video's own."""

    start_ms: float
    end_ms: float
    """NaN if it lasts until the next trial, or to the end of the video."""
    name: str
    condition: str
    line: int


def read_trials(path: Path) -> list[ListedTrial]:
    """The trials in order of time. Raises `UserError` for a bad row, or for trials that overlap."""
    start = "time_ms" if has_columns(path, ["time_ms"]) and not has_columns(path, ["start_ms"]) else "start_ms"
    columns = read_columns(path, (start, "end_ms"), ("trial", "condition"), optional=("end_ms", "condition"))
    if not 0 < len(columns.lines) <= MAX_TRIALS:
        raise UserError(f"The file {path} must list from 1 to {MAX_TRIALS:,} trials.")
    trials = [
        ListedTrial(
            start_ms=float(columns.numbers[start][row]),
            end_ms=float(columns.numbers["end_ms"][row]),
            name=single_spaced(columns.texts["trial"][row]),
            condition=single_spaced(columns.texts["condition"][row]),
            line=int(line),
        )
        for row, line in enumerate(columns.lines)
    ]
    for trial in trials:
        if not trial.name or not trial.start_ms >= 0:
            raise UserError(f"Line {trial.line} of {path} needs a trial's name, and a {start} of 0 or more.")
        if trial.end_ms <= trial.start_ms:
            raise UserError(f"Line {trial.line} of {path} ends no later than it starts.")
    trials.sort(key=lambda trial: trial.start_ms)
    for earlier, later in pairwise(trials):
        if later.start_ms < earlier.end_ms or later.start_ms == earlier.start_ms:
            raise UserError(f"The trials on lines {earlier.line} and {later.line} of {path} overlap.")
    return trials


def trial_events(trials: Sequence[ListedTrial], screen: Screen) -> list[LoggedEvent]:
    """The events that log these trials."""
    events = []
    for trial in trials:
        events.append(trial_event(trial.start_ms, trial.name, trial.condition, screen))
        if not math.isnan(trial.end_ms):
            events.append(trial_event(trial.end_ms, "", "", screen))
    return events
