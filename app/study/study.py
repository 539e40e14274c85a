"""A study as it is saved in its folder. docs/designing.md describes the files for users."""

from collections.abc import Sequence
from pathlib import Path

from app.storage.paths import dated_copy
from app.storage.sheet import MAX_ROWS, Row, Sheet, read_sheet, write_sheet
from app.study.changes import log_changes
from app.study.design import Design, understand
from app.study.files import StimulusFiles
from app.study.kinds import COLUMNS, SYNONYMS
from app.study.settings import Settings, is_study, read_settings
from calibration.files import retry_while_held
from models.errors import UserError

DESIGN_FILE = "design.csv"
DESIGN_WORKBOOK = "design.xlsx"


class Study:
    """The settings and the trials in a folder, as they were when this was made. Each change is saved at once.

    Any folder opens as a study, and nothing is written into it until something is changed. Making one, and each
    method, may raise `UserError` or `OSError`.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.settings = read_settings(folder)
        self.table = _read_table(folder)
        self.files = StimulusFiles(folder)
        self.design: Design = understand(self.table, self.settings, self.files)

    def save_settings(self, settings: Settings) -> None:
        """Use other settings from now on."""
        self._check_unchanged_on_disk()
        settings.save(self.folder)
        self.settings = settings
        self._understand_again()

    def save_table(self, table: Sheet) -> None:
        """Use other trials from now on. A workbook gives way to design.csv, and is kept under a dated name."""
        if len(table.rows) > MAX_ROWS:
            raise UserError(f"A study holds at most {MAX_ROWS:,} trials.")
        self._check_unchanged_on_disk()
        self._become_saved()
        write_sheet(self.folder / DESIGN_FILE, table, as_read=self.table)
        workbook = self.folder / DESIGN_WORKBOOK
        if workbook.exists():
            try:
                retry_while_held(workbook.rename, dated_copy(workbook))
            except OSError:  # On Windows, while Excel has it open.
                retry_while_held((self.folder / DESIGN_FILE).unlink)
                raise
        self.table = table
        self._understand_again()

    def insert(self, rows: Sequence[Row], at: int) -> None:
        """Put trials before the one at this place. Any columns of their own are added to the table."""
        columns = dict.fromkeys([*self.table.columns, *(column for row in rows for column in row)])
        self.save_table(Sheet(list(columns), [*self.table.rows[:at], *rows, *self.table.rows[at:]]))

    def log_changes(self) -> None:
        """Log how the design differs from when this was last done, such as by a change in a spreadsheet."""
        self._become_saved()
        log_changes(self.folder, self.settings, self.table, self.design)

    def _become_saved(self) -> None:
        if not is_study(self.folder):
            self.settings.save(self.folder)

    def _understand_again(self) -> None:
        self.design = understand(self.table, self.settings, self.files)
        self.log_changes()

    def _check_unchanged_on_disk(self) -> None:
        if read_settings(self.folder) != self.settings or _read_table(self.folder).encode() != self.table.encode():
            raise UserError("Another program has changed this study. Look at it as it is now, then try again.")


def read_design(path: Path) -> Sheet:
    """Read a table of trials from a CSV file or a workbook."""
    return read_sheet(path, COLUMNS, SYNONYMS)


def _read_table(folder: Path) -> Sheet:
    paths = [folder / name for name in (DESIGN_FILE, DESIGN_WORKBOOK) if (folder / name).exists()]
    if len(paths) > 1:
        raise UserError(f"The folder {folder} has both {DESIGN_FILE} and {DESIGN_WORKBOOK}, so move one of them away.")
    return read_design(paths[0]) if paths else Sheet(COLUMNS, [])
