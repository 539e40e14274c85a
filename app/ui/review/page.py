"""The Review page: it lays out the widgets, passes what the user does to the model, and shows what the model says."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QListWidget,
    QMenu,
    QStyle,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from app.export.formats import FORMATS, Format
from app.storage.paths import recordings_folder
from app.ui.jobs import Jobs
from app.ui.review.area_editor import AreaEditor
from app.ui.review.player import Player
from app.ui.review.recording_list import RecordingList
from app.ui.review.replay_view import ReplayView
from app.ui.review.saver import Saver
from app.ui.review.table_view import TableView
from app.ui.theme import Page, Tone, button, label, say, stack
from models.errors import UserError, explain

if TYPE_CHECKING:
    from app.ui.review.model import ReviewModel

HEATMAP = "Heatmap"
SCANPATHS = "Scanpaths"
TABLES_HEIGHT_PX = 160


class ReviewPage(Page):
    """Replays a study's recordings, lets the user draw areas on its stimuli, and saves its results.

    Its owner connects `back`, and calls `jobs.close()` when the window closes.
    """

    def __init__(self) -> None:
        super().__init__()
        self.jobs = Jobs(self)
        self._saver = Saver(self, self.jobs)
        self._folder = recordings_folder()
        """Where dialogs start."""
        self._opened: ReviewModel | None = None
        self._shown_notes: set[str] = set()
        """The notes on the open study that have been brought to the front."""

        self.view = ReplayView()
        self.player = Player()
        self.area_table = TableView()
        self.quality_table = TableView()
        self.notes = QListWidget()
        self.notes.setAccessibleName("Notes on these results")
        self.notes.setWordWrap(True)
        self.notes.setAlternatingRowColors(True)
        self.tabs = QTabWidget()
        self.flagged = label(role="banner")

        self.everyone = button("&All")
        self.browse = button("&Open…")
        self.recordings = RecordingList()
        self.stimuli = QComboBox()
        self.stimuli.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.mode = QComboBox()
        self.mode.addItems([HEATMAP, SCANPATHS])
        self.editor = AreaEditor()
        self.note = label(role="banner")
        self.back = button("&Back")
        self.export = button("&Export")
        self.export.setMenu(self._make_export_menu())
        self.report = button("Save a &report…", primary=True)

        self._lay_out()
        self._connect()
        self._enable(has_recordings=False, has_stimulus=False)
        self.player.set_length(0)
        self.note.hide()
        self.flagged.hide()

    def open(self, folder: Path) -> None:
        """Start reading a recording, or a folder of them. What is shown now stays until they are read."""
        self._folder = folder
        self._tell("Opening…", "note")
        self.jobs.run(partial(_read_study, folder), then=self._show_study)

    def close_jobs(self) -> None:
        """Wait for whatever is being read or saved."""
        self.jobs.close()

    @property
    def _model(self) -> ReviewModel:
        assert self._opened, "Whatever uses the model is empty or disabled until a study is open."
        return self._opened

    def _make_export_menu(self) -> QMenu:
        menu = QMenu(self)
        for export_format in FORMATS:
            menu.addAction(export_format.menu_text, partial(self._export, export_format))
        return menu

    def _lay_out(self) -> None:
        self.tabs.addTab(self.area_table, "Areas")
        self.tabs.addTab(self.quality_table, "Data quality")
        self.tabs.addTab(self.notes, "Notes")
        self.tabs.setFixedHeight(TABLES_HEIGHT_PX)
        left_side = QWidget()
        column = stack(QVBoxLayout(left_side), self.flagged, self.view, self.player, self.tabs)
        column.setContentsMargins(0, 0, 0, 0)
        column.setStretchFactor(self.view, 1)

        heading = stack(QHBoxLayout(), label("Review", "title"), None, self.everyone, self.browse)
        choices = QFormLayout()
        choices.addRow("St&imulus", self.stimuli)
        choices.addRow("S&how", self.mode)
        buttons = stack(QHBoxLayout(), self.back, self.export)
        self.arrange(left_side, heading, self.recordings, choices, self.editor, self.note, buttons, self.report)

    def _connect(self) -> None:
        self.browse.clicked.connect(self._browse)
        self.everyone.clicked.connect(self.recordings.tick_all)
        self.recordings.ticks_changed.connect(self._show_ticked)
        self.stimuli.activated.connect(self._show_stimulus)
        self.mode.currentIndexChanged.connect(self._show_moment)
        self.player.moved.connect(self._show_moment)

        self.editor.tool_changed.connect(self.view.use_tool)
        self.editor.rename_asked.connect(self._rename_area)
        self.editor.remove_asked.connect(self._remove_area)
        self.view.drawn.connect(self._add_area)

        self.report.clicked.connect(self._save_report)
        self._saver.started.connect(lambda message: self._tell(message, "note"))
        self._saver.saved.connect(lambda message: self._tell(message, "good"))
        self.jobs.failed.connect(lambda message: self._tell(message, "poor"))

    def _show_study(self, model: ReviewModel) -> None:
        """A new study changes the ticks, the ticks change the stimulus, and that changes the moment and the areas."""
        self._opened = model
        self._shown_notes.clear()
        self.recordings.show_recordings(model.recording_labels())
        self._change_areas(model.load_areas)

    def _show_ticked(self) -> None:
        if self._opened is None:  # The All button can be pressed before anything is open.
            return
        self._model.include(self.recordings.ticked_rows())
        self.quality_table.show_table(self._model.quality_table())
        shown_before = self.stimuli.currentText()
        self.stimuli.clear()
        self.stimuli.addItems(self._model.stimulus_names())
        self.stimuli.setCurrentText(shown_before)  # If it is gone, the first stays chosen.
        self._show_stimulus()

    def _show_stimulus(self) -> None:
        self._model.choose_stimulus(self.stimuli.currentText())
        replay = self._model.replay
        self._enable(has_recordings=bool(self._model.results.analysed), has_stimulus=replay is not None)
        self.recordings.show_colours(self._model.recording_colours())
        warning = self._model.flag_warning()
        say(self.flagged, warning, "fair")
        self.flagged.setVisible(bool(warning))
        self.editor.use_tool(None)
        self.player.set_length(replay.length_ms if replay else 0)  # The player moves, which shows the moment.
        self._show_areas()

    def _show_moment(self) -> None:
        replay = self._opened.replay if self._opened else None
        self.view.show_moment(replay, self.player.time_ms, as_scanpaths=self.mode.currentText() == SCANPATHS)

    def _show_areas(self) -> None:
        areas = self._model.shown_areas()
        self.view.show_areas(areas)
        self.editor.show_names([area.name for area in areas])
        self.area_table.show_table(self._model.area_table())
        self._show_notes()
        warning = self._model.size_warning()
        if warning:
            self._tell(warning, "fair")
        else:
            self.note.hide()

    def _show_notes(self) -> None:
        """List the notes, mark their tab if there are any, and bring it to the front if one is new."""
        notes = self._model.results.notes()
        self.notes.clear()
        self.notes.addItems(notes)

        tab = self.tabs.indexOf(self.notes)
        warning_sign = self.style().standardIcon(QStyle.StandardPixmap.SP_MessageBoxWarning)
        self.tabs.setTabText(tab, f"Notes ({len(notes)})" if notes else "Notes")
        self.tabs.setTabIcon(tab, warning_sign if notes else QIcon())
        if not self._shown_notes.issuperset(notes):
            self._shown_notes.update(notes)
            self.tabs.setCurrentIndex(tab)

    def _enable(self, has_recordings: bool, has_stimulus: bool) -> None:
        for widget in (self.export, self.report, self.area_table, self.quality_table):
            widget.setEnabled(has_recordings)
        self.player.setEnabled(has_stimulus)
        self.editor.setEnabled(has_stimulus)

    def _tell(self, message: str, tone: Tone) -> None:
        say(self.note, message, tone)
        self.note.show()

    def _add_area(self, corners_px: list[tuple[float, float]]) -> None:
        self.editor.use_tool(None)
        self.tabs.setCurrentWidget(self.area_table)  # First, so that a note on the new area can take its place.
        was_added = self._change_areas(partial(self._model.add_area, corners_px))
        if was_added:
            self.editor.start_naming(self._model.newest_area)

    def _rename_area(self, row: int, name: str) -> None:
        self._change_areas(partial(self._model.rename_area, row, name))

    def _remove_area(self, row: int) -> None:
        self._change_areas(partial(self._model.remove_area, row))

    def _change_areas(self, change: Callable[[], None]) -> bool:
        """Make a change, show the areas as they then are, and say whether it could be made."""
        try:
            change()
        except (UserError, OSError) as error:
            self._show_areas()  # It takes back a name that was typed and refused.
            self._tell(explain(error), "poor")
            return False
        self._show_areas()
        return True

    def _browse(self) -> None:
        chosen = QFileDialog.getExistingDirectory(self, "A recording, or a folder of them", str(self._folder))
        if chosen:
            self.open(Path(chosen))

    def _save_report(self) -> None:
        self._saver.save_report(self._model.results, self._folder)

    def _export(self, export_format: Format) -> None:
        self._saver.export(self._model.results, export_format, self._folder)


def _read_study(folder: Path) -> ReviewModel:
    from app.ui.review.model import ReviewModel  # Too slow to import as the window opens.

    return ReviewModel(folder)
