"""Choosing a monitor and correcting its size."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QObject, QRect, QSettings, Qt, Signal
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QComboBox, QFormLayout, QHBoxLayout, QSpinBox

from app.ui.theme import label, stack
from models.errors import UserError

if TYPE_CHECKING:
    from calibration.screen import Screen


def _name(monitor: QScreen) -> str:
    return " ".join(filter(None, (monitor.manufacturer(), monitor.model()))) or monitor.name()


def _device_pixels(monitor: QScreen) -> tuple[int, int]:
    size = monitor.size() * monitor.devicePixelRatio()
    return size.width(), size.height()


def _millimetres(description: str) -> QSpinBox:
    box = QSpinBox(suffix=" mm", maximum=5000)
    box.setAccessibleName(description)
    return box


class MonitorChooser(QObject):
    """Adds its rows to a form. The simulated person brings a screen, which the chosen monitor then only stands for."""

    changed = Signal(object)
    """The chosen monitor's new `Screen`, or None if it is gone or another was chosen."""

    def __init__(self, form: QFormLayout, settings: QSettings) -> None:
        super().__init__()
        self._settings = settings
        self._simulated: Screen | None = None
        self.monitors = QComboBox()
        self.width, self.height = _millimetres("Screen width"), _millimetres("Screen height")
        self.distance = _millimetres("Distance from eyes to screen")
        self.distance.setSpecialValueText("Estimate it")
        self.distance.setSingleStep(50)
        self.distance.setToolTip("From your eyes to the screen. Measure it to get degrees that are not estimates.")
        form.addRow("&Monitor", self.monitors)
        sizes = stack(QHBoxLayout(), self.width, label("×"), self.height)
        sizes.setStretch(0, 1)
        sizes.setStretch(2, 1)
        form.addRow("Screen size", sizes)
        form.addRow("D&istance", self.distance)
        self.monitors.activated.connect(self._relist)
        self._chosen: tuple[str, QRect] | None = None
        application = cast(QGuiApplication, QGuiApplication.instance())
        for signal in (application.screenAdded, application.screenRemoved):
            signal.connect(self._relist)
        self._relist()

    @property
    def monitor(self) -> QScreen:
        screens = QGuiApplication.screens()
        return next((each for each in screens if each.name() == self.monitors.currentData()), screens[0])

    def simulate(self, screen: Screen | None) -> None:
        if screen != self._simulated:
            self._simulated = screen
            self._show_size()

    def screen(self) -> Screen:
        """Raises `UserError` if the sizes typed cannot be right, and remembers them if they can."""
        from calibration.screen import describe_screen, is_plausible

        if self._simulated:
            return self._simulated
        monitor, size_mm = self.monitor, (self.width.value(), self.height.value())
        size_px, as_reported = _device_pixels(monitor), size_mm == self._reported_size()
        unknown = as_reported and not is_plausible(size_px, size_mm)
        screen = describe_screen(size_px, None if unknown else size_mm, self.distance.value() or None)
        self._settings.setValue("monitor", monitor.name())
        self._settings.setValue(self._size_key(), "{}x{}".format(*size_mm))
        source = "system" if as_reported and not unknown else screen.size_source
        return screen.model_copy(update={"name": _name(monitor), "size_source": source})

    def _relist(self) -> None:
        chosen = self.monitors.currentData() or self._settings.value("monitor")
        self.monitors.blockSignals(True)
        self.monitors.clear()
        for monitor in QGuiApplication.screens():
            self.monitors.addItem("{} ({}×{})".format(_name(monitor), *_device_pixels(monitor)), monitor.name())
            monitor.geometryChanged.connect(self._relist, Qt.ConnectionType.UniqueConnection)
        self.monitors.setCurrentIndex(max(self.monitors.findData(chosen), 0))
        self.monitors.blockSignals(False)
        before, self._chosen = self._chosen, (self.monitor.name(), self.monitor.geometry())
        if before != self._chosen:
            self._show_size()
            if before and not self._simulated:
                self.changed.emit(self._screen_if_any() if before[0] == self._chosen[0] else None)

    def _screen_if_any(self) -> Screen | None:
        with suppress(UserError):
            return self.screen()
        return None

    def _reported_size(self) -> tuple[int, int]:
        size = self.monitor.physicalSize().toSize()
        return size.width(), size.height()

    def _size_key(self) -> str:
        return "sizes/{} {}x{}".format(_name(self.monitor), *_device_pixels(self.monitor))

    def _show_size(self) -> None:
        if screen := self._simulated:
            values = screen.width_mm, screen.height_mm, screen.distance_mm or 0
        else:
            width, height = str(self._settings.value(self._size_key(), "{}x{}".format(*self._reported_size()))).split(
                "x"
            )
            values = float(width), float(height), 0
        for box, value in zip((self.width, self.height, self.distance), values, strict=True):
            box.setValue(round(value))
            box.setEnabled(screen is None)
