"""Looking at recordings, and saving results from them."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt, QUrl
from PySide6.QtGui import QColor, QDesktopServices
from PySide6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from app.export.formats import FORMATS, Format
from app.export.options import ExportOptions
from app.storage import paths
from app.ui.review.area_editor import AreaEditor
from app.ui.review.jobs import Jobs
from app.ui.review.player import Player
from app.ui.review.replay_view import ReplayView
from app.ui.review.tables import TableView
from app.ui.theme import Page, Tone, button, label, say, stack

if TYPE_CHECKING:
    from app.analysis.areas import Area
    from app.analysis.results import Results
    from app.analysis.viewings import AnalysedRecording

PICTURE_PX = 1100


class ReviewPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self.results: Results | None = None
        """Of the recordings that are ticked."""
        self.jobs, self._folder = Jobs(self), paths.recordings_folder()
        self._analysed: list[AnalysedRecording] = []
        self._areas: list[Area] = []
        self.view, self.player, self.note = ReplayView(), Player(), label(role="banner")
        self.editor, self.area_table, self.quality_table = AreaEditor(self.view), TableView(), TableView()
        self.people, self.stimuli, self.mode = QListWidget(), QComboBox(), QComboBox()
        self.people.setAccessibleName("Recordings. Tick those to include, or double-click one to see it alone.")
        self.people.setToolTip("Double-click one to see it alone.")
        self.stimuli.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.mode.addItems(["Heatmap", "Scanpaths"])
        self.browse, self.everyone, self.back = button("&Open…"), button("&All"), button("&Back")
        self.export, self.report = button("&Export"), button("Save a &report…", primary=True)
        self.export.setMenu(menu := QMenu(self))
        for kind in FORMATS:
            menu.addAction(kind.menu_text, partial(self._export, kind))
        self._build()
        self.browse.clicked.connect(self._browse)
        self.everyone.clicked.connect(lambda: self._tick(None))
        self.people.itemDoubleClicked.connect(self._tick)
        self.people.itemChanged.connect(self._show_ticked)
        self.stimuli.activated.connect(self._show_stimulus)
        for signal in (self.mode.currentIndexChanged, self.player.moved):
            signal.connect(self._show_moment)
        self.editor.changed.connect(self._use_areas)
        for signal in (self.editor.failed, self.jobs.failed):
            signal.connect(lambda message: self._tell(message, "poor"))
        self.report.clicked.connect(self._report)
        self._show_ticked()

    def open(self, folder: Path) -> None:
        def read() -> list[AnalysedRecording]:
            from app.analysis.summary import summarize_if_cut_off
            from app.analysis.viewings import analyse
            from app.storage.recording import find_recordings

            analysed = analyse(find_recordings([folder]))
            for each in analysed:
                summarize_if_cut_off(each.recording)
            return analysed

        self._folder = folder
        self._tell("Opening…", "note")
        self.jobs.run(read, self._list)

    def _build(self) -> None:
        tabs, left, form = QTabWidget(), QWidget(), QFormLayout()
        tabs.addTab(self.area_table, "Areas")
        tabs.addTab(self.quality_table, "Data quality")
        tabs.setFixedHeight(160)
        column = stack(QVBoxLayout(left), self.view, self.player, tabs)
        column.setContentsMargins(0, 0, 0, 0)
        column.setStretch(0, 1)
        form.addRow("St&imulus", self.stimuli)
        form.addRow("S&how", self.mode)
        self.arrange(
            left,
            stack(QHBoxLayout(), label("Review", "title"), None, self.everyone, self.browse),
            *(self.people, form, self.editor, self.note, stack(QHBoxLayout(), self.back, self.export), self.report),
        )

    def _list(self, analysed: list[AnalysedRecording]) -> None:
        from app.analysis.areas_file import areas_beside, read_areas

        self._analysed, self._areas, self.editor.path = analysed, [], areas_beside(analysed[0].recording.folder)
        self.people.clear()
        self.people.addItems([f"{each.participant}, {each.recording.info.started:%Y-%m-%d %H:%M}" for each in analysed])
        self._tick(None)
        if self.editor.path.exists():
            self._use_areas(read_areas(self.editor.path))

    def _tick(self, only: QListWidgetItem | None) -> None:
        with QSignalBlocker(self.people):
            for item in map(self.people.item, range(self.people.count())):
                item.setCheckState(Qt.CheckState.Checked if only is None or item is only else Qt.CheckState.Unchecked)
        self._show_ticked()

    def _show_ticked(self) -> None:
        ticked = [each for row, each in enumerate(self._analysed) if self.people.item(row).checkState().value]
        shown, self.results = self.stimuli.currentText(), None
        self.stimuli.clear()
        if ticked:
            from app.analysis.readable import quality_table
            from app.analysis.results import Results

            self.results = Results(ticked, self._areas)
            self.stimuli.addItems([stimulus.name for stimulus in self.results.viewings])
            self.stimuli.setCurrentIndex(max(self.stimuli.findText(shown), 0))
            self.quality_table.show_table(quality_table(self.results.qualities))
        for widget in (self.export, self.report, self.area_table, self.quality_table):
            widget.setEnabled(bool(ticked))
        self._show_stimulus()

    def _show_stimulus(self) -> None:
        self.view.replay = None
        self.editor.use_tool(None)
        if self.results and self.results.viewings:
            from app.analysis.replay import Replay

            self.view.replay = Replay(*list(self.results.viewings.items())[self.stimuli.currentIndex()], PICTURE_PX)
            self._show_colours(self.view.replay.colours)
        for widget in (self.player, self.editor):
            widget.setEnabled(bool(self.view.replay))
        self.player.set_length(self.view.replay.length_ms if self.view.replay else 0)
        self._use_areas(self._areas)

    def _show_colours(self, colours: dict[str, str]) -> None:
        with QSignalBlocker(self.people):
            for row, each in enumerate(self._analysed):
                self.people.item(row).setData(
                    Qt.ItemDataRole.DecorationRole, QColor(colours.get(each.participant, "transparent"))
                )

    def _show_moment(self) -> None:
        self.view.show_moment(self.player.slider.value(), scanpaths=self.mode.currentIndex() == 1)

    def _use_areas(self, areas: list[Area]) -> None:
        self._areas = areas
        self.note.hide()
        if self.results and (replay := self.view.replay):
            from app.analysis.area_results import size_warnings
            from app.analysis.readable import area_table

            self.results = self.results.with_areas(areas)
            self.editor.show_areas(self.results.areas_on(replay.stimulus))
            self.area_table.show_table(area_table(rows := self.results.area_results(replay.stimulus)))
            if warnings := size_warnings(rows):
                self._tell(warnings[-1] + f" So are {len(warnings) - 1} more." * (len(warnings) > 1), "fair")

    def _tell(self, message: str, tone: Tone) -> None:
        say(self.note, message, tone)
        self.note.show()

    def _browse(self) -> None:
        if chosen := QFileDialog.getExistingDirectory(self, "A recording, or a folder of them", str(self._folder)):
            self.open(Path(chosen))

    def _report(self) -> None:
        from app.export.report import write_report

        chosen, _ = QFileDialog.getSaveFileName(self, "Save the report", str(self._folder / "report.html"), "*.html")
        if chosen and (results := self.results):
            path = Path(chosen if Path(chosen).suffix else f"{chosen}.html")
            self._tell("Writing the report…", "note")
            self.jobs.run(lambda: write_report(results, path), lambda _: self._show_saved(path))

    def _export(self, kind: Format) -> None:
        chosen = QFileDialog.getExistingDirectory(self, "Export to a new folder in", str(self._folder))
        if chosen and (results := self.results):
            self._tell("Exporting…", "note")

            def write() -> Path:
                folder = paths.dated_folder(Path(chosen), f" {kind.name}")
                kind.load().write(results, folder, ExportOptions())
                return folder

            self.jobs.run(write, self._show_saved)

    def _show_saved(self, path: Path) -> None:
        self._tell(f"Saved as {path.name}.", "good")
        QDesktopServices.openUrl(QUrl.fromLocalFile(path))
