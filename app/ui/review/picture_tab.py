"""The tab with the replay, and the controls for what it shows."""

import math
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QHBoxLayout, QMenu, QSlider, QVBoxLayout, QWidget

from app.analysis.style import USUAL_OPACITY, Overlay, Style
from app.ui.review.area_view import AreaView
from app.ui.review.controls import fill, menu_button, small_button
from app.ui.review.player import Player
from app.ui.review.replay_view import ZOOM_STEP
from app.ui.theme import label, stack

if TYPE_CHECKING:
    from app.analysis.replay import Replay

OVERLAYS = {"Heatmap": Overlay.HEATMAP, "Scanpaths": Overlay.SCANPATH, "Gaze": Overlay.GAZE}
MAX_WINDOW_S = 900
OPACITY_WIDTH = 70
MIN_OPACITY_PERCENT = 10


class PictureTab(QWidget):
    """Its owner fills the menu of `save`."""

    def __init__(self) -> None:
        super().__init__()
        self.view = AreaView()
        self.player = Player()
        self.mode = QComboBox()
        self.mode.setAccessibleName("What to show")
        self.mode.addItems(list(OVERLAYS))
        self.time_window = QDoubleSpinBox(prefix="Last ", suffix=" s", decimals=1, singleStep=0.5, maximum=MAX_WINDOW_S)
        self.time_window.setSpecialValueText("All so far")
        self.time_window.setAccessibleName("Time window")
        self.time_window.setToolTip("The time window: how far back from the slider's moment gaze is shown.")
        self.opacity = QSlider(Qt.Orientation.Horizontal)
        self.opacity.setRange(MIN_OPACITY_PERCENT, 100)
        self.opacity.setValue(round(100 * USUAL_OPACITY))
        self.opacity.setFixedWidth(OPACITY_WIDTH)
        self.opacity.setAccessibleName("Opacity")
        self.opacity.setToolTip("The heatmap's opacity")
        self.zoom_out = small_button("−", "Zoom out")
        self.zoom_to_fit = small_button("Fit", "Show all of it")
        self.zoom_in = small_button("+", "Zoom in. Drag the picture to pan.")
        self.save = menu_button("Save")
        self.save.setMenu(QMenu(self))

        zoom = stack(QHBoxLayout(), self.zoom_out, self.zoom_to_fit, self.zoom_in)
        zoom.setSpacing(2)
        controls = stack(
            QHBoxLayout(), self.mode, self.time_window, label("Opacity"), self.opacity, None, zoom, self.save
        )
        fill(QVBoxLayout(self), controls, self.view, self.player).setStretchFactor(self.view, 1)

        for changed in (self.mode.currentIndexChanged, self.time_window.valueChanged, self.opacity.valueChanged):
            changed.connect(self._show_moment)
        self.player.moved.connect(self._show_moment)
        self.zoom_out.clicked.connect(lambda: self.view.zoom_by(1 / ZOOM_STEP))
        self.zoom_in.clicked.connect(lambda: self.view.zoom_by(ZOOM_STEP))
        self.zoom_to_fit.clicked.connect(self.view.zoom_to_fit)
        self.show_replay(None)

    @property
    def chosen_style(self) -> Style:
        """What the controls say."""
        return Style(OVERLAYS[self.mode.currentText()], 1000 * self.time_window.value(), self.opacity.value() / 100)

    def show_replay(self, replay: Replay | None) -> None:
        """A new still picture is shown with all of its gaze, and a new moving one with that of its first moments."""
        before = self.view.replay
        self.view.show_replay(replay)
        for widget in (self.player, self.save, self.zoom_out, self.zoom_to_fit, self.zoom_in):
            widget.setEnabled(replay is not None)
        if replay is None:
            self.player.pause()
            self.player.set_length(0, time_ms=0)
        elif before and before.backdrop is replay.backdrop:
            self.player.set_length(replay.length_ms, math.inf if self.player.is_at_end else self.player.time_ms)
        else:
            self.player.pause()
            if before is None or before.backdrop.moves != replay.backdrop.moves:
                with QSignalBlocker(self.time_window):
                    self.time_window.setValue(replay.usual_window_ms / 1000)
            self.player.set_length(replay.length_ms, replay.usual_window_ms or math.inf)

    def _show_moment(self) -> None:
        style = self.chosen_style
        self.opacity.setEnabled(style.overlay is Overlay.HEATMAP)
        self.time_window.setEnabled(style.overlay is not Overlay.GAZE)
        self.view.show_moment(self.player.time_ms, style)
