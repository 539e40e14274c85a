"""Passes what the user does to areas and stretches on to the model, with undo."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QInputDialog, QWidget

from app.ui.review.area_editor import NAME_COLUMN, AreaEditor
from app.ui.review.controls import small_button
from app.ui.review.dialogs import CopyDialog
from app.ui.review.picture_tab import PictureTab
from app.ui.review.player import SAME_KEY_FRAME_MS
from app.ui.review.stretch_editor import StretchEditor
from models.errors import UserError, explain

if TYPE_CHECKING:
    from app.ui.review.model import ReviewModel
    from models.geometry import Array


class Editing(QObject):
    """Owns the two editors and the buttons that undo and redo, which the page lays out."""

    changed = Signal()
    """The results are new, or a refused change must be taken off the screen. `told` may follow."""
    told = Signal(str, str)
    """A message, and its tone."""

    def __init__(self, page: QWidget, picture: PictureTab, model: Callable[[], ReviewModel]) -> None:
        super().__init__(page)
        self._page = page
        self._view = picture.view
        self._player = picture.player
        self._model = model
        self._key_times_ms: list[float] = []
        """Of the one area that is selected."""
        self._stretch_times_ms: list[tuple[float, float]] = []
        self.areas = AreaEditor()
        self.stretches = StretchEditor(picture.player)
        self.undo = small_button("Undo")
        self.undo.setShortcut(QKeySequence.StandardKey.Undo)
        self.redo = small_button("Redo")
        self.redo.setShortcut(QKeySequence.StandardKey.Redo)
        for widget in (self.areas, self.undo, self.redo):
            widget.setEnabled(False)
        self._connect_areas()
        self._connect_stretches()
        self.undo.clicked.connect(lambda: self.attempt(model().history.undo))
        self.redo.clicked.connect(lambda: self.attempt(model().history.redo))

    def show_model(self) -> None:
        """List the areas and stretches of what is on show."""
        model = self._model()
        areas = model.shown_areas()
        stretches = model.stretches.shown()
        self._stretch_times_ms = [(each.start_ms, each.end_ms) for each in stretches]
        self._view.show_areas(areas)
        self.areas.show_areas(areas, model.has_key_frames)
        self.areas.setEnabled(model.stimulus is not None)
        self.stretches.show_stretches(stretches, model.stretches.names, can_mark=model.stretches.viewing is not None)
        for widget, verb, edits in (
            (self.undo, "Undo", model.history.made),
            (self.redo, "Redo", model.history.taken_back),
        ):
            widget.setEnabled(bool(edits))
            widget.setToolTip(f"{verb}: {edits[-1].description}" if edits else "")

    def attempt[Outcome](self, change: Callable[[], Outcome]) -> Outcome | None:
        """Make a change, and show everything as it then is. If it cannot be made, say why and give None."""
        try:
            outcome = change()
        except (UserError, OSError) as error:
            self.changed.emit()
            self.told.emit(explain(error), "poor")
            return None
        self.changed.emit()
        return outcome

    def _connect_areas(self) -> None:
        editor = self.areas
        editor.tool_changed.connect(self._view.use_tool)
        editor.names.itemSelectionChanged.connect(self._show_selection)
        editor.names.typed.connect(self._type_over_area)
        editor.group.clicked.connect(self._group_areas)
        editor.copy.clicked.connect(self._copy_areas)
        editor.remove.clicked.connect(self._remove_areas)
        editor.key_frame.clicked.connect(self._toggle_key_frame)
        editor.earlier_key.clicked.connect(partial(self._go_to_key_frame, -1))
        editor.later_key.clicked.connect(partial(self._go_to_key_frame, 1))
        self._view.sketched.connect(self._add_area)
        self._view.reshaped.connect(self._reshape_area)
        self._view.chosen.connect(editor.names.select_rows)
        self._view.delete_asked.connect(self._remove_areas)
        self._view.tool_dropped.connect(partial(editor.use_tool, None))
        self._player.moved.connect(self._show_key_frame)

    def _connect_stretches(self) -> None:
        self.stretches.marked.connect(self._add_stretch)
        self.stretches.names.typed.connect(self._rename_stretch)
        self.stretches.remove.clicked.connect(self._remove_stretch)

    # Areas

    @property
    def _rows(self) -> list[int]:
        return self.areas.names.selected_rows()

    def _show_selection(self) -> None:
        rows = self._rows
        self._view.select(rows)
        if len(rows) == 1:
            self._key_times_ms = [each.time_ms for each in self._model().shown_areas()[rows[0]].key_frames]
        else:
            self._key_times_ms = []
        self._player.slider.show_marks([*self._stretch_times_ms, *((each, each) for each in self._key_times_ms)])
        self._show_key_frame()

    def _show_key_frame(self) -> None:
        is_at_one = any(abs(each - self._player.time_ms) <= SAME_KEY_FRAME_MS for each in self._key_times_ms)
        self.areas.key_frame.setChecked(is_at_one)

    def _add_area(self, corners_px: list[tuple[float, float]]) -> None:
        self.areas.use_tool(None)
        row = self.attempt(partial(self._model().areas.add, corners_px, self._player.time_ms))
        if row is not None:
            self.areas.names.start_naming(row)

    def _reshape_area(self, row: int, shapes_px: list[Array]) -> None:
        self.attempt(partial(self._model().areas.reshape, row, shapes_px, self._player.time_ms))

    def _type_over_area(self, row: int, column: int, text: str) -> None:
        areas = self._model().areas
        self.attempt(partial(areas.rename, row, text) if column == NAME_COLUMN else partial(areas.group, [row], text))

    def _group_areas(self) -> None:
        name, is_accepted = QInputDialog.getText(
            self._page, "Group areas", "The group's name. Leave it empty for none."
        )
        if is_accepted:
            self.attempt(partial(self._model().areas.group, self._rows, name))

    def _copy_areas(self) -> None:
        model = self._model()
        dialog = CopyDialog(self._page, [each.name for each in model.results.presented if each != model.stimulus])
        if dialog.exec():
            outcome = self.attempt(partial(model.areas.copy, self._rows, dialog.names, self._player.time_ms))
            if outcome:
                self.told.emit(outcome, "good")
        dialog.deleteLater()

    def _remove_areas(self) -> None:
        self.attempt(partial(self._model().areas.remove, self._rows))

    def _toggle_key_frame(self) -> None:
        self.attempt(partial(self._model().areas.toggle_key_frame, self._rows[0], self._player.time_ms))

    def _go_to_key_frame(self, direction: int) -> None:
        beyond_ms = [each for each in self._key_times_ms if direction * (each - self._player.time_ms) >= 1]
        if beyond_ms:
            self._player.slider.setValue(round(min(beyond_ms) if direction > 0 else max(beyond_ms)))

    # Stretches

    def _add_stretch(self, name: str, one_end_ms: float, other_end_ms: float) -> None:
        self.attempt(partial(self._model().stretches.add, name, one_end_ms, other_end_ms))

    def _rename_stretch(self, row: int, column: int, name: str) -> None:
        self.attempt(partial(self._model().stretches.rename, row, name))

    def _remove_stretch(self) -> None:
        for row in self.stretches.names.selected_rows():
            self.attempt(partial(self._model().stretches.remove, row))
