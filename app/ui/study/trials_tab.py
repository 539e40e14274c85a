"""The table of a study's trials, and the buttons that add, move, remove and preview them."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QMenu, QMessageBox, QPlainTextEdit, QVBoxLayout, QWidget

from app.study.kinds import Kind
from app.ui.jobs import Jobs
from app.ui.study import thumbnails
from app.ui.study.current import CurrentStudy
from app.ui.study.grid import Grid
from app.ui.study.trial_model import TrialModel
from app.ui.theme import button, label, stack

if TYPE_CHECKING:
    from app.storage.sheet import Row
    from app.study.files import StimulusFiles

NOTES_HEIGHT = 68
"""Three lines. More of them scroll."""
NEW_ROWS = {
    "Text": {"kind": Kind.TEXT.value, "text": "Press any key to go on."},
    "A question with choices": {"kind": Kind.QUESTION.value, "text": "Did you like it?", "choices": "Yes | No"},
    "A question with a scale": {
        "kind": Kind.QUESTION.value,
        "text": "How much did you like it?",
        "scale": "7",
        "choices": "Not at all | Very much",
    },
    "A task on the desktop": {"kind": Kind.DESKTOP.value},
}


class TrialsTab(QWidget):
    """New trials go after the last that is selected, or else at the end. Each change is saved at once."""

    preview_asked = Signal(int)
    """From this row on."""

    def __init__(self, current: CurrentStudy, jobs: Jobs) -> None:
        super().__init__()
        self._current = current
        self._jobs = jobs
        self._left_out: list[str] = []
        self._file_faults: dict[int, str] = {}
        self.model = TrialModel(self)
        self.grid = Grid(self.model, "The trials")
        self.grid.setIconSize(thumbnails.SIZE)
        self.grid.verticalHeader().setDefaultSectionSize(thumbnails.SIZE.height() + 6)
        self.hint = label(
            "This study has no trials yet.\nStart with a folder of images, or add any other kind.", "card"
        )
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.notes.setAccessibleName("What is wrong with the trials, or was not added")
        self.notes.setFixedHeight(NOTES_HEIGHT)
        self.notes.setStyleSheet("QPlainTextEdit { background: rgba(230, 160, 20, 70); border: none; }")

        self.add_images = button("A folder of &images…")
        self.add = button("A&dd")
        self.add.setMenu(self._make_menu())
        self.up = button("↑")
        self.up.setAccessibleName("Move up")
        self.down = button("↓")
        self.down.setAccessibleName("Move down")
        self.remove = button("Re&move")
        self.preview = button("Preview")
        self.preview.setToolTip("From the selected trial on. It needs no calibration, and records nothing.")
        buttons = stack(QHBoxLayout(), self.add_images, self.add, None, self.up, self.down, self.remove, self.preview)
        column = stack(QVBoxLayout(self), buttons, self.hint, self.grid, self.notes)
        column.setStretchFactor(self.hint, 1)
        self._connect()

    def add_folder(self, folder: Path) -> None:
        """Add each of a folder's images that the table lacks, and name its other files."""
        from app.study.adding import rows_for_files  # These are too slow to import as the window opens.
        from app.study.folder import list_left_out, list_stimuli

        listed = {row.get("stimulus") for row in self._current.study.table.rows} if self._current.study else set()

        def make_rows(files: StimulusFiles) -> list[Row]:
            rows = rows_for_files(list_stimuli(folder), files)
            self._left_out = list_left_out(folder)
            return [row for row in rows if row["stimulus"] not in listed]

        self._add_from_files(make_rows)

    def add_files(self, paths: Sequence[Path], are_side_by_side: bool = False) -> None:
        """Add a trial for each file, or one for them all."""
        from app.study.adding import rows_for_files, rows_for_side_by_side

        self._add_from_files(partial(rows_for_side_by_side if are_side_by_side else rows_for_files, paths))

    def add_table(self, path: Path) -> None:
        """Add the trials in a spreadsheet."""
        from app.study.adding import rows_from_table

        self._add_from_files(partial(rows_from_table, path))

    def insert(self, rows: Sequence[Row]) -> None:
        """Add trials, and bring the first into view."""
        selected = self.grid.selected_rows()
        at = selected[-1] + 1 if selected else self.model.rowCount()
        if rows and self._current.change(lambda study: study.insert(rows, at)):
            self._select([at] if len(rows) == 1 else [])
            self.grid.scrollTo(self.model.index(at, 0))

    def show_faults(self, faults: dict[int, str]) -> None:
        """Mark the trials whose files cannot be shown, until the study changes."""
        self._file_faults = faults
        self._show()

    def _connect(self) -> None:
        self._current.changed.connect(lambda: self.show_faults({}))
        self._current.moved.connect(self._forget_left_out)
        self.model.edited.connect(self._edit)
        self.model.thumbnails.arrived.connect(self.grid.viewport().update)
        self.grid.selectionModel().selectionChanged.connect(self._enable)
        self.add_images.clicked.connect(self._browse_folder)
        self.up.clicked.connect(lambda: self._move(-1))
        self.down.clicked.connect(lambda: self._move(1))
        self.remove.clicked.connect(self._remove)
        self.preview.clicked.connect(lambda: self.preview_asked.emit(min(self.grid.selected_rows(), default=0)))

    def _make_menu(self) -> QMenu:
        menu = QMenu(self)
        menu.addAction("Images, videos or PDFs…", partial(self._browse_files, False))
        menu.addAction("Two to four images side by side…", partial(self._browse_files, True))
        for text, row in NEW_ROWS.items():
            menu.addAction(text, partial(self.insert, [row]))
        menu.addSeparator()
        menu.addAction("Trials from a spreadsheet…", self._browse_table)
        menu.addAction("A column of your own…", self._add_column)
        return menu

    def _show(self) -> None:
        study = self._current.study
        self.model.show_study(study, self._file_faults)
        is_empty = study is not None and not study.table.rows
        self.hint.setVisible(is_empty)
        self.grid.setVisible(not is_empty)
        notes = [self._current.problem, *(self.model.faults[row] for row in sorted(self.model.faults))]
        if self._left_out:
            notes.append(f"Not added ({len(self._left_out):,}): {', '.join(f'“{name}”' for name in self._left_out)}")
        self.notes.setPlainText("\n".join(filter(None, notes)))
        self.notes.setVisible(any(notes))
        self._enable()

    def _enable(self) -> None:
        selected = self.grid.selected_rows()
        self.up.setEnabled(bool(selected) and selected[0] > 0)
        self.down.setEnabled(bool(selected) and selected[-1] < self.model.rowCount() - 1)
        self.remove.setEnabled(bool(selected))
        self.preview.setEnabled(self.model.rowCount() > 0)

    def _forget_left_out(self) -> None:
        self._left_out = []
        self._show()

    def _select(self, rows: Sequence[int]) -> None:
        selection = QItemSelection()
        for row in rows:
            selection.select(self.model.index(row, 0), self.model.index(row, self.model.columnCount() - 1))
        self.grid.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def _edit(self, row: int, column: str, text: str) -> None:
        rows = [each for each in self.grid.rows_to_change(row) if self.model.cell(each, column).is_editable]
        self._current.change(lambda study: study.save_table(study.table.with_cells(rows, column, text)))

    def _move(self, step: int) -> None:
        rows = self.grid.selected_rows()
        if self._current.change(lambda study: study.save_table(study.table.with_rows_moved(rows, step))):
            self._select([row + step for row in rows])

    def _remove(self) -> None:
        rows = self.grid.selected_rows()
        question = f"Remove these {len(rows):,} trials? Their files stay in the study's folder."
        if len(rows) == 1 or QMessageBox.question(self, "Gaze Tracker", question) == QMessageBox.StandardButton.Yes:
            self._current.change(lambda study: study.save_table(study.table.without_rows(rows)))

    def _add_column(self) -> None:
        if name := self.grid.ask_for_column("emotion"):
            self._current.change(lambda study: study.save_table(study.table.with_column(name)))

    def _add_from_files(self, make_rows: Callable[[StimulusFiles], Sequence[Row]]) -> None:
        """Copying may take a while, so it is done off the window's thread."""
        from app.study.files import StimulusFiles

        def insert(rows: Sequence[Row]) -> None:
            self._current.reload()
            self.insert(rows)

        folder = self._current.folder
        self._left_out = []
        self._jobs.run(lambda: make_rows(StimulusFiles(folder)), then=insert)

    def _browse_folder(self) -> None:
        if chosen := QFileDialog.getExistingDirectory(self, "A folder of images"):
            self.add_folder(Path(chosen))

    def _browse_files(self, are_side_by_side: bool) -> None:
        chosen, _ = QFileDialog.getOpenFileNames(self, "Two to four images" if are_side_by_side else "Stimuli")
        if chosen:
            self.add_files([Path(name) for name in chosen], are_side_by_side)

    def _browse_table(self) -> None:
        chosen, _ = QFileDialog.getOpenFileName(self, "A table of trials", filter="Tables (*.csv *.tsv *.txt *.xlsx)")
        if chosen:
            self.add_table(Path(chosen))
