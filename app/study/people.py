"""A study's participants.csv: each person's notes, any exclusion, and the researcher's own columns."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from app.storage.names import comparable, safe_name, single_spaced
from app.storage.recording import INFO_FILE, read_info
from app.storage.sheet import NoKnownColumn, Row, Sheet, read_sheet, write_sheet
from app.study.roster import Recorded, Roster
from app.study.settings import Settings, is_study
from calibration.files import retry_while_held, write_atomic
from models.errors import UserError

PEOPLE_FILE = "participants.csv"
NAME = "participant"
EXCLUDED = "excluded_because"
COLUMNS = NAME, EXCLUDED, "notes"
SYNONYMS = {"code": NAME, "participant_id": NAME, "note": "notes", "excluded": EXCLUDED, "exclude": EXCLUDED}
NOT_A_REASON = {"no", "n", "false", "0", "-", "na", "n/a", "none"}
"""What people type to say that someone is not excluded."""


class People:
    """The file as it was when this was made. That, and each change, may raise `UserError` or `OSError`."""

    def __init__(self, study: Path) -> None:
        self._study = study
        self._path = study / PEOPLE_FILE
        self._read()

    @property
    def columns(self) -> list[str]:
        return list(self._sheet.columns)

    @property
    def names(self) -> list[str]:
        """Those who are listed, whether or not they have been recorded."""
        return [row[NAME] for row in self._sheet.rows]

    def row_of(self, name: str) -> Row:
        """The cells of one person that are not empty."""
        index = self._rows_by_name.get(comparable(name))
        return {NAME: name} if index is None else self._sheet.rows[index]

    def exclusion_of(self, name: str) -> str:
        """Why someone is left out of the results. It is empty if they are not."""
        reason = self.row_of(name).get(EXCLUDED, "")
        return "" if reason.lower() in NOT_A_REASON else reason

    def own_columns_of(self, name: str) -> Mapping[str, str]:
        """Someone's cell in each of the researcher's own columns."""
        row = self.row_of(name)
        return {column: row.get(column, "") for column in self._sheet.columns if column not in COLUMNS}

    def add_column(self, column: str) -> None:
        """Give everyone an empty cell under a new name."""
        self._read()
        self._save(self._sheet.with_column(column))

    def set_cells(self, names: Sequence[str], column: str, text: str) -> None:
        """Give some people one text in a column. The file is read afresh, since a spreadsheet may have changed it."""
        self._read()
        sheet = self._sheet if column in self._sheet.columns else self._sheet.with_column(column)
        unlisted = [{NAME: name} for name in names if comparable(name) not in self._rows_by_name]
        sheet = Sheet(sheet.columns, [*sheet.rows, *unlisted])
        wanted = set(map(comparable, names))
        rows = [index for index, row in enumerate(sheet.rows) if comparable(row[NAME]) in wanted]
        self._save(sheet.with_cells(rows, column, text))

    def rename(self, old: str, new: str) -> None:
        """Give someone another name: in this file, in their recordings, and in the names of those folders."""
        new = single_spaced(new)
        self._read()
        roster = Roster(self._study)
        is_taken = new in roster or comparable(new) in self._rows_by_name
        if not new:
            raise UserError("Give the participant a name or a code.")
        if is_taken and comparable(new) != comparable(old):
            raise UserError(f"This study already has “{new}”, and recordings with one name count as one person.")
        recordings = roster.recordings_of(old)
        for recorded in recordings:
            read_info(recorded.folder)  # One that is damaged or too new stops this before anything has changed.
        self.set_cells([old], NAME, new)
        for recorded in recordings:
            _rename_recording(recorded, new)

    def _read(self) -> None:
        """A table with none of our columns is the researcher's own, from before the folder was a study."""
        sheet = Sheet(COLUMNS, [])
        if self._path.exists():
            with suppress(NoKnownColumn):
                sheet = read_sheet(self._path, COLUMNS, SYNONYMS)
        self._use(sheet)

    def _use(self, sheet: Sheet) -> None:
        rows_by_name: dict[str, int] = {}
        for index, row in enumerate(sheet.rows):
            if NAME not in row:
                raise UserError(f"The file {self._path} has a row with no participant.")
            if rows_by_name.setdefault(comparable(row[NAME]), index) != index:
                raise UserError(f"The file {self._path} has two rows for “{row[NAME]}”.")
        self._sheet = sheet
        self._rows_by_name = rows_by_name

    def _save(self, sheet: Sheet) -> None:
        if not is_study(self._study):
            Settings().save(self._study)
        write_sheet(self._path, sheet, as_read=self._sheet)
        self._use(sheet)


def _rename_recording(recorded: Recorded, name: str) -> None:
    """Nothing else in the description changes, so a recording keeps its format."""
    path = recorded.folder / INFO_FILE
    info = json.loads(path.read_bytes()) | {"participant": name}
    write_atomic(path, json.dumps(info, indent=1, ensure_ascii=False).encode(errors="replace"))
    before, old_name, after = recorded.folder.name.rpartition(f" {safe_name(recorded.participant)}")
    renamed = recorded.folder.with_name(f"{before} {safe_name(name)}{after}")
    has_date_first = len(before) >= len("2027-01-05 10.30.00")
    if old_name and has_date_first and not renamed.exists():
        retry_while_held(recorded.folder.rename, renamed)
