"""Step 3: trying the tracker out, and recording."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QElapsedTimer, QSettings, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QHBoxLayout,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from app.live import events
from app.storage import paths
from app.ui.permissions import on_wayland
from app.ui.theme import Page, button, every, label, say, stack
from app.ui.widgets.folders import FolderField

if TYPE_CHECKING:
    from app.ui.widgets.plots import LivePlots
    from calibration.profile import Profile

REFRESH_MS = 100
MAX_S = 24 * 3600


class RecordPage(Page):
    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self._clock = QElapsedTimer()
        self.plots: LivePlots | None = None
        self.title, self._profile, self.advice = label(role="title"), label(), label(role="banner")
        self._drift = label()
        self.seconds = QSpinBox(suffix=" s", maximum=MAX_S, singleStep=10)
        self.seconds.setSpecialValueText("Until stopped")
        self.folder = FolderField(settings, "folder", "Folder for recordings", paths.recordings_folder())
        self.dot, self.live = (
            QCheckBox("Show the &gaze dot while recording"),
            QCheckBox("Show the &live heatmap and traces"),
        )
        self.live.setChecked(True)
        self.dot.setEnabled(not on_wayland())
        self._options = QWidget()
        form = QFormLayout(self._options)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Le&ngth", self.seconds)
        form.addRow("Save &in", self.folder)
        self.drift_first, self.drift = QCheckBox("Correct drift &first"), button("Correct drift (D)")
        self.drift.setShortcut("D")
        self.drift.setToolTip("Look at one dot for two seconds. It helps after a break or with a saved profile.")
        form.addRow(self.drift_first)
        form.addRow(self.dot)
        self.back, self.try_out = button("&Back"), button("&Try it out")
        self.record, self.stop = button("&Record", primary=True), button("&Stop (Esc)", primary=True)
        self.mark = button("Mark (M)")
        self.mark.setShortcut("M")
        self.escape = self.stop
        self._canvas = QWidget()
        self._holder = QVBoxLayout(self._canvas)
        self._holder.setContentsMargins(0, 0, 0, 0)
        self.arrange(
            self._canvas,
            *(self.title, self._profile, self._drift, self.advice, self._options, self.live, None),
            *(stack(QHBoxLayout(), self.back, self.mark, self.drift), self.try_out, self.record, self.stop),
        )
        self.live.toggled.connect(lambda shown: self.plots and self.plots.setVisible(shown))
        every(REFRESH_MS, self, self._refresh)
        self.set_recording(False)

    @property
    def recording(self) -> bool:
        return self._clock.isValid()

    def show_profile(self, name: str, profile: Profile) -> None:
        from app.ui.widgets.plots import LivePlots

        validation = profile.validation
        self._drift.hide()
        self._profile.setText(f"{name}\n{validation.verdict.capitalize()}: {validation.describe_accuracy()}")
        if self.plots:
            self.plots.hide()
            self.plots.deleteLater()
        self.plots = LivePlots(profile)
        self.plots.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._holder.addWidget(self.plots)
        self.plots.setVisible(self.live.isChecked())

    def show_drift(self, shift_px: float) -> None:
        self._drift.setText(f"Drift of {shift_px:.0f} px corrected.")
        self._drift.show()

    def show_frame(self, event: events.FrameTracked) -> None:
        say(self.advice, event.advice, "good" if event.ready else "fair")

    def set_recording(self, recording: bool) -> None:
        if recording:
            self._clock.start()
        else:
            self._clock.invalidate()
        if self.plots:
            self.plots.restart()
        for widget in (self.back, self.try_out, self.record):
            widget.setVisible(not recording)
        self._options.setEnabled(not recording)
        self.mark.setVisible(recording)
        self.stop.setVisible(recording)
        self.stop.setEnabled(recording)
        self._refresh()

    def _refresh(self) -> None:
        if self.plots:
            self.plots.refresh()
        elapsed = divmod(self._clock.elapsed() // 1000, 60) if self.recording else None
        self.title.setText("● Recording {}:{:02d}".format(*elapsed) if elapsed else "Ready to record")
