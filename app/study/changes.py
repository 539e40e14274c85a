"""The log of what was changed in a study's design after someone had been recorded."""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from app.storage.sheet import Sheet
from app.storage.table_reader import read_columns
from app.storage.table_writer import encode_rows
from app.study.roster import Roster
from app.study.settings import Settings
from calibration.files import write_atomic
from models.errors import UserError

if TYPE_CHECKING:
    from app.study.design import Design

HISTORY_FOLDER = "history"
CHANGES_FILE = "changes.csv"
SNAPSHOT_FILE = "last_design.json"
SETTINGS = ""
"""In a snapshot, this stands where a trial has its id."""
MAX_NAMED = 3

Snapshot = dict[str, dict[str, str]]
"""The cells of each trial by its id, in the table's order."""


class Change(NamedTuple):
    """A row of changes.csv."""

    time: datetime
    change: str
    """A sentence."""


def log_changes(folder: Path, settings: Settings, table: Sheet, design: Design) -> None:
    """Compare a design with the last that was given. One with a bad row is passed over, since it cannot be run."""
    if design.faults:
        return
    history = folder / HISTORY_FOLDER
    before = _read_snapshot(history / SNAPSHOT_FILE)
    now = _take_snapshot(settings, table, design)
    if before is not None and list(before.items()) == list(now.items()):
        return
    history.mkdir(exist_ok=True)
    if before is not None and Roster(folder).has_run_trials:
        path = history / CHANGES_FILE
        time = datetime.now().astimezone().isoformat()
        earlier = [(each.time.isoformat(), each.change) for each in read_changes(folder)]
        write_atomic(path, encode_rows([Change._fields, *earlier, *((time, each) for each in _compare(before, now))]))
    write_atomic(history / SNAPSHOT_FILE, json.dumps(now, indent=1, ensure_ascii=False).encode(errors="replace"))


def read_changes(folder: Path) -> list[Change]:
    """All that a study has logged, in order. Raises `UserError` if the log is damaged."""
    path = folder / HISTORY_FOLDER / CHANGES_FILE
    if not path.exists():
        return []
    texts = read_columns(path, numbers=(), texts=Change._fields).texts
    try:
        times = [datetime.fromisoformat(time).astimezone() for time in texts["time"]]
    except ValueError as error:
        raise UserError(f"The file {path} has a time that cannot be read.") from error
    return list(map(Change, times, texts["change"], strict=True))


def describe_changes(changes: list[Change]) -> str:
    """The latest few, and how many more there are."""
    sentences = [each.change for each in changes[-MAX_NAMED:]]
    if len(changes) > MAX_NAMED:
        sentences.append(f"{HISTORY_FOLDER}/{CHANGES_FILE} has {len(changes) - MAX_NAMED:,} more.")
    return " ".join(sentences)


def _read_snapshot(path: Path) -> Snapshot | None:
    with suppress(FileNotFoundError, ValueError):
        return json.loads(path.read_bytes())
    return None


def _take_snapshot(settings: Settings, table: Sheet, design: Design) -> Snapshot:
    """A file's size stands for its content, which would take too long to read, and its date changes as it is copied."""
    snapshot = {SETTINGS: {name: json.dumps(value) for name, value in settings.model_dump().items()}}
    for trial in design.trials:
        sizes = ", ".join(str(path.stat().st_size) for path in trial.files)
        snapshot[trial.id] = {**table.rows[trial.row], "kind": trial.kind.value, "file size": sizes}
    return snapshot


def _compare(before: Snapshot, now: Snapshot) -> Iterator[str]:
    for trial, cells in now.items():
        if trial not in before:
            yield f"The trial “{trial}” was added."
            continue
        for column in {**before[trial], **cells}:
            old = before[trial].get(column, "")
            new = cells.get(column, "")
            if old != new:
                subject = f"The setting {column}" if trial == SETTINGS else f"In “{trial}”, {column}"
                yield f"{subject} went from {_quoted(old)} to {_quoted(new)}."
    for trial in before:
        if trial not in now:
            yield f"The trial “{trial}” was removed."
    if [trial for trial in before if trial in now] != [trial for trial in now if trial in before]:
        yield "The order of the trials was changed."


def _quoted(cell: str) -> str:
    return f"“{cell}”" if cell else "empty"
