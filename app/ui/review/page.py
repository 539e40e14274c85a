"""The Review page: it lays out the widgets, passes what the user does to the model, and shows what the model says."""

import textwrap
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import (
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QLayout,
    QListWidget,
    QStyle,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from app.storage.paths import recordings_folder
from app.ui.jobs import Jobs
from app.ui.review import controls
from app.ui.review.dialogs import RulesDialog
from app.ui.review.editing import Editing
from app.ui.review.latest_job import LatestJob
from app.ui.review.people_panel import PeoplePanel
from app.ui.review.picture_tab import PictureTab
from app.ui.review.save_menus import SaveMenus
from app.ui.review.saver import Saver
from app.ui.review.sheet_tabs import CourseTab, MeansTab, PeopleTab, QualityTab
from app.ui.theme import SIDE_WIDTH, Page, Tone, button, label, say, stack

if TYPE_CHECKING:
    from app.ui.review.model import ReviewModel

WORK_AHEAD_MS = 200
"""By then the first picture has been drawn."""
MAX_BANNER_LETTERS = 220
NOTHING_INCLUDED = "Tick someone under People, or change the filter."


class ReviewPage(Page):
    """Replays a study's recordings, lets the user draw areas on its stimuli, and saves its results.

    Its owner connects `back`, and calls `close_jobs` when the window closes.
    """

    def __init__(self) -> None:
        super().__init__()
        self.jobs = Jobs(self)
        self._working_out = LatestJob(self)
        self._working_ahead = LatestJob(self)
        self._saver = Saver(self, self.jobs)
        self._saver.folder = recordings_folder()
        self._opened: ReviewModel | None = None
        self._shown_notes: set[str] = set()
        """The notes on the open study that the banner has told of."""

        self.picture = PictureTab()
        self.means = MeansTab(self._working_out)
        self.course = CourseTab(self._working_out)
        self.by_person = PeopleTab(self._working_out)
        self.quality = QualityTab(self._working_out)
        self.notes = QListWidget()
        self.notes.setWordWrap(True)
        self.notes.setSpacing(controls.MARGIN // 2)
        self.notes.setAccessibleName("Notes on these results")
        self.tabs = QTabWidget()
        self.note = label(role="banner")
        self.stop = controls.small_button("Stop")

        self.browse = controls.small_button("&Open…")
        self.stimuli = controls.choice_box("Stimulus")
        self.screens = controls.choice_box("Whose screen")
        self.people = PeoplePanel()
        self.editing = Editing(self, self.picture, lambda: self._model)
        self.side_tabs = QTabWidget()
        self._choices = QFormLayout()
        self.back = button("&Back")
        self.export = button("&Export")
        self.report = button("&Report…", primary=True)
        self._menus = SaveMenus(self._saver, self.export, self.picture, lambda: self._model)

        self._lay_out()
        self._connect()
        for widget in (self.people, self.export, self.report):
            widget.setEnabled(False)
        self._tell("", "note")

    @property
    def is_settled(self) -> bool:
        """Whether all that was asked for has been read, drawn, worked out or saved."""
        return not (self.jobs.is_busy or self._working_out.is_busy or self.picture.view.is_busy)

    def open(self, folder: Path) -> None:
        """Start reading a recording, or a folder of them. What is shown now stays until they are read."""
        self._saver.folder = folder
        self._tell("Opening…", "note")
        self.jobs.run(partial(_read_study, folder), then=self._show_study)

    def showEvent(self, event: QShowEvent) -> None:
        """What a study needs is imported while the user chooses one."""
        self._working_ahead.ask(partial(import_module, "app.ui.review.model"), then=lambda _: None)

    def changeEvent(self, event: QEvent) -> None:
        """A hidden page would keep the sizes from before the style sheet, and widen the window when it is shown."""
        if event.type() == QEvent.Type.StyleChange:
            for layout in self.findChildren(QLayout):
                layout.invalidate()

    def close_jobs(self) -> None:
        """Wait for whatever is being read or saved, but for a video."""
        self._saver.give_up_videos()
        self.jobs.close()
        self._working_out.close()
        self._working_ahead.close()
        self.picture.view.close_jobs()

    @property
    def _model(self) -> ReviewModel:
        assert self._opened, "Whatever uses the model is empty or disabled until a study is open."
        return self._opened

    def _lay_out(self) -> None:
        tabs = {
            "Picture": self.picture,
            "Means": self.means,
            "Time course": self.course,
            "By person": self.by_person,
            "Quality": self.quality,
            "Notes": self.notes,
        }
        for title, tab in tabs.items():
            self.tabs.addTab(tab, title)
        messages = stack(QHBoxLayout(), self.note, self.stop)
        messages.setStretchFactor(self.note, 1)
        left_side = QWidget()
        column = stack(QVBoxLayout(left_side), self.tabs, messages)
        column.setContentsMargins(0, 0, 0, 0)
        column.setStretchFactor(self.tabs, 1)

        editing = self.editing
        for title, panel in {"People": self.people, "Areas": editing.areas, "Stretches": editing.stretches}.items():
            self.side_tabs.addTab(panel, title)
        heading = stack(QHBoxLayout(), label("Review", "title"), None, editing.undo, editing.redo, self.browse)
        self._choices.addRow("St&imulus", self.stimuli)
        self._choices.addRow("Screen of", self.screens)
        self._choices.setRowVisible(self.screens, False)
        buttons = stack(QHBoxLayout(), self.back, self.export, self.report)
        right_side = QWidget()
        right_side.setMaximumWidth(SIDE_WIDTH)
        stack(QVBoxLayout(right_side), heading, self._choices, self.side_tabs, buttons).setContentsMargins(0, 0, 0, 0)
        row = stack(QHBoxLayout(self), left_side, right_side)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(2 * controls.MARGIN)
        row.setStretchFactor(left_side, 2)  # On a small screen the right side gives way, so that every tab fits.
        row.setStretchFactor(right_side, 1)

    def _connect(self) -> None:
        self.browse.clicked.connect(self._browse)
        self.stimuli.currentIndexChanged.connect(self._choose_stimulus)
        self.screens.currentIndexChanged.connect(self._show_replay)
        self.people.side_by_side.toggled.connect(self._show_replay)
        self.people.recordings.ticks_changed.connect(self._include_ticked)
        self.people.filter_changed.connect(self._filter)
        self.people.factor.currentIndexChanged.connect(self._compare)
        self.people.rules.clicked.connect(self._change_rules)

        self.editing.changed.connect(self._show_results)
        self.editing.told.connect(self._tell)
        self.editing.areas.tool_changed.connect(self._bring_picture_forward)

        self.report.clicked.connect(lambda: self._saver.save_report(self._model.results))
        self.means.save_asked.connect(self._menus.save_charts)
        self.course.save_asked.connect(self._menus.save_charts)
        self.stop.clicked.connect(self._saver.give_up)
        self._saver.started.connect(lambda message: self._tell(message, "note"))
        self._saver.progressed.connect(self._tell_progress)
        self._saver.saved.connect(lambda message: self._tell(message, "good"))
        for jobs in (self.jobs, self._working_out, self.picture.view.drawing, self.picture.view.stills.reading):
            jobs.failed.connect(lambda message: self._tell(message, "poor"))

    # What the user chooses

    def _browse(self) -> None:
        chosen = QFileDialog.getExistingDirectory(self, "A recording, or a folder of them", str(self._saver.folder))
        if chosen:
            self.open(Path(chosen))

    def _include_ticked(self) -> None:
        self._model.include(self.people.recordings.ticked_rows())
        self._show_results()

    def _filter(self) -> None:
        self._model.hide(self.people.hidden)
        self._show_results()

    def _compare(self) -> None:
        self._model.compare_by(self.people.factor.currentData())
        self._show_results()

    def _change_rules(self) -> None:
        dialog = RulesDialog(self, self._model.results.choices.rules)
        if dialog.exec():
            self.editing.attempt(partial(self._model.use_rules, dialog.rules))
        dialog.deleteLater()

    def _choose_stimulus(self) -> None:
        self.editing.areas.use_tool(None)
        self.editing.areas.names.select_rows([])
        self._show_stimulus()

    def _bring_picture_forward(self, tool: object) -> None:
        if tool:
            self.tabs.setCurrentWidget(self.picture)

    # What the model says. New results change the stimuli, the stimulus changes the replays, and one of those is shown.

    def _show_study(self, model: ReviewModel) -> None:
        self._opened = model
        self._shown_notes.clear()
        self.picture.view.empty_message = NOTHING_INCLUDED
        self.people.setEnabled(True)
        self.people.recordings.show_rows(model.recording_labels(), model.recording_colours())
        self.people.show_factors(model.results.factors)
        if self.people.factor.currentData() != model.results.choices.factor:
            model.compare_by(self.people.factor.currentData())
        self.editing.areas.use_tool(None)
        self.editing.attempt(model.areas.load)
        QTimer.singleShot(WORK_AHEAD_MS, self, lambda: self._working_ahead.ask(model.work_ahead, then=lambda _: None))

    def _show_results(self) -> None:
        for widget in (self.export, self.report):
            widget.setEnabled(bool(self._model.results.analysed))
        controls.offer(self.stimuli, dict.fromkeys(self._model.stimulus_names()))
        self._show_stimulus()

    def _show_stimulus(self) -> None:
        self._model.choose_stimulus(self.stimuli.currentText())
        screens = self._model.screen_labels()
        controls.offer(self.screens, dict.fromkeys(screens))
        self._choices.setRowVisible(self.screens, bool(screens))
        self._show_replay()

    def _show_replay(self) -> None:
        model = self._model
        model.choose_replay(max(self.screens.currentIndex(), 0), self.people.side_by_side.isChecked())
        self.picture.show_replay(model.replay)
        self.editing.show_model()
        for tab in (self.means, self.course, self.by_person, self.quality):
            tab.show_results(model.results, model.stimulus)
        warnings = [model.flag_warning(), model.size_warning(), self._show_notes()]
        self._tell(" ".join(filter(None, warnings)), "fair")

    def _show_notes(self) -> str:
        """List the notes, and mark their tab if there are any. Gives what to tell of those that are new."""
        notes = self._model.results.notes()
        self.notes.clear()
        self.notes.addItems(notes)
        tab = self.tabs.indexOf(self.notes)
        warning_sign = self.style().standardIcon(QStyle.StandardPixmap.SP_MessageBoxWarning)
        self.tabs.setTabText(tab, f"Notes ({len(notes)})" if notes else "Notes")
        self.tabs.setTabIcon(tab, warning_sign if notes else QIcon())

        new_notes = [note for note in notes if note not in self._shown_notes]
        self._shown_notes.update(new_notes)
        if len(new_notes) > 1 or (new_notes and len(new_notes[0]) > MAX_BANNER_LETTERS):
            return f"{textwrap.shorten(new_notes[0], MAX_BANNER_LETTERS, placeholder='…')} Notes has more."
        return "".join(new_notes)

    def _tell(self, message: str, tone: Tone) -> None:
        say(self.note, message, tone)
        self.note.setVisible(bool(message))
        self.stop.hide()

    def _tell_progress(self, message: str) -> None:
        say(self.note, message, "note")
        self.note.show()
        self.stop.show()


def _read_study(folder: Path) -> ReviewModel:
    from app.ui.review.model import ReviewModel  # Too slow to import as the window opens.

    return ReviewModel(folder)
