"""Choosing a monitor and correcting its size."""

import re
from typing import TYPE_CHECKING, NamedTuple, cast

from PySide6.QtCore import QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QComboBox, QFormLayout, QHBoxLayout, QSpinBox

from app.ui.settings import Settings
from app.ui.theme import label, stack
from app.ui.widgets.monitor_facts import device_pixels, identity, model_name
from app.ui.widgets.numbers import name_zero
from models.errors import UserError

if TYPE_CHECKING:
    from calibration.screen import Screen

MAX_MM = 5000
MIN_BOX_WIDTH = 90
CONNECTOR_KEY = "monitor"
IDENTITY_KEY = "monitor_identity"
STORED_SIZE = re.compile(r"([0-9]{1,4})x([0-9]{1,4})")


class _Mode(NamedTuple):
    """What a calibration depends on. A monitor's place on the desktop is no part of it."""

    connector: str
    size_px: tuple[int, int]


class MonitorChooser(QObject):
    """Adds its rows to a form. The simulated person brings a screen, which the chosen monitor then only stands for."""

    changed = Signal(object)
    """The chosen monitor's `Screen` at its new resolution, or None if it is gone or another was chosen."""
    moved = Signal()
    """The chosen monitor may now cover another part of the desktop."""

    def __init__(self, form: QFormLayout, settings: Settings) -> None:
        super().__init__(form)
        self._settings = settings
        self._simulated: Screen | None = None
        self.monitors = QComboBox()
        self.width = _millimetres("Screen width")
        self.height = _millimetres("Screen height")
        self.distance = _millimetres("Distance from eyes to screen")
        name_zero(self.distance, "Estimate it")
        self.distance.setSingleStep(50)
        self.distance.setToolTip("From your eyes to the screen. Measure it to get degrees that are not estimates.")
        sizes = stack(QHBoxLayout(), self.width, label("×"), self.height)
        sizes.setStretchFactor(self.width, 1)
        sizes.setStretchFactor(self.height, 1)
        form.addRow("&Monitor", self.monitors)
        form.addRow("Screen size", sizes)
        form.addRow("D&istance", self.distance)

        self._list_monitors()
        self._mode = _mode_of(self.monitor)
        self._show_size()
        application = cast(QGuiApplication, QGuiApplication.instance())
        for signal in (self.monitors.activated, application.screenAdded, application.screenRemoved):
            signal.connect(self._follow_change)
        self.monitors.activated.connect(self._remember_choice)

    @property
    def monitor(self) -> QScreen:
        """The chosen monitor, or the first if it is gone."""
        monitors = QGuiApplication.screens()
        return next((each for each in monitors if each.name() == self.monitors.currentData()), monitors[0])

    def simulate(self, screen: Screen | None) -> None:
        """Describe the simulated person's screen from now on, or with None the real one again."""
        if screen != self._simulated:
            self._simulated = screen
            self._show_size()

    def screen(self) -> Screen:
        """The screen as described. Sizes that can be right are remembered, and others raise `UserError`."""
        from calibration.screen import describe_screen, is_plausible

        if self._simulated:
            return self._simulated
        monitor = self.monitor
        size_px = device_pixels(monitor)
        size_mm = self.width.value(), self.height.value()
        is_as_reported = size_mm == _reported_size_mm(monitor)
        is_unknown = is_as_reported and not is_plausible(size_px, size_mm)
        screen = describe_screen(size_px, None if is_unknown else size_mm, self.distance.value() or None)
        self._settings.setValue(_size_key(monitor), _joined(size_mm))
        size_source = "system" if is_as_reported and not is_unknown else screen.size_source
        return screen.model_copy(update={"name": model_name(monitor), "size_source": size_source})

    def _remember_choice(self) -> None:
        self._settings.setValue(CONNECTOR_KEY, self.monitor.name())
        self._settings.setValue(IDENTITY_KEY, identity(self.monitor))

    def _remembered_connector(self) -> str:
        """Where the monitor that was last chosen is plugged in now. It is empty if that monitor is gone."""
        connector = self._settings.text(CONNECTOR_KEY)
        wanted = self._settings.text(IDENTITY_KEY)
        if not wanted:
            return connector
        connectors = [monitor.name() for monitor in QGuiApplication.screens() if identity(monitor) == wanted]
        return connector if connector in connectors else next(iter(connectors), "")

    def _list_monitors(self) -> None:
        chosen = self.monitors.currentData() or self._remembered_connector()
        with QSignalBlocker(self.monitors):
            self.monitors.clear()
            for monitor in QGuiApplication.screens():
                width, height = device_pixels(monitor)
                self.monitors.addItem(f"{model_name(monitor)} ({width}×{height})", monitor.name())
                monitor.geometryChanged.connect(self._follow_change, Qt.ConnectionType.UniqueConnection)
            self.monitors.setCurrentIndex(max(self.monitors.findData(chosen), 0))

    def _follow_change(self) -> None:
        self._list_monitors()
        before = self._mode
        self._mode = _mode_of(self.monitor)
        if self._mode != before:
            self._show_size()
            if not self._simulated:
                is_same_monitor = self._mode.connector == before.connector
                self.changed.emit(self._screen_if_valid() if is_same_monitor else None)
        self.moved.emit()

    def _screen_if_valid(self) -> Screen | None:
        try:
            return self.screen()
        except UserError:
            return None

    def _show_size(self) -> None:
        if self._simulated:
            width_mm, height_mm = self._simulated.size_mm
            distance_mm = self._simulated.distance_mm or 0
        else:
            remembered = STORED_SIZE.fullmatch(self._settings.text(_size_key(self.monitor)))
            width_mm, height_mm = map(int, remembered.groups()) if remembered else _reported_size_mm(self.monitor)
            distance_mm = 0
        for box, value in ((self.width, width_mm), (self.height, height_mm), (self.distance, distance_mm)):
            box.setValue(round(value))
            box.setEnabled(self._simulated is None)


def _mode_of(monitor: QScreen) -> _Mode:
    return _Mode(monitor.name(), device_pixels(monitor))


def _reported_size_mm(monitor: QScreen) -> tuple[int, int]:
    size = monitor.physicalSize().toSize()
    return size.width(), size.height()


def _size_key(monitor: QScreen) -> str:
    """Each mode has its own size, since some leave black bars. Qt's rounded pixels are enough to tell modes apart."""
    mode = monitor.size() * monitor.devicePixelRatio()
    return f"sizes/{model_name(monitor)} {mode.width()}x{mode.height()}"


def _joined(size: tuple[int, int]) -> str:
    width, height = size
    return f"{width}x{height}"


def _millimetres(description: str) -> QSpinBox:
    box = QSpinBox(suffix=" mm", maximum=MAX_MM)
    box.setAccessibleName(description)
    box.setMinimumWidth(MIN_BOX_WIDTH)
    return box
