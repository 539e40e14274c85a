"""Choosing whether the processor or the graphics card runs the network."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QComboBox, QFormLayout

from app.live.events import DeviceChanged
from app.ui.settings import Settings
from models.devices import Device

KEY = "device"
LABELS: dict[Device, str] = {"auto": "Graphics card if it works", "cpu": "Processor", "gpu": "Graphics card only"}


class DeviceChooser(QObject):
    """Adds its row to a form. The row stays hidden on a computer where there is nothing to choose."""

    chosen = Signal(str)

    def __init__(self, form: QFormLayout, settings: Settings) -> None:
        super().__init__(form)
        self._form = form
        self._settings = settings
        self.devices = QComboBox()
        self.devices.setToolTip("Changing it opens the camera again, so choose before you calibrate.")
        for device, text in LABELS.items():
            self.devices.addItem(text, device)
        self.devices.activated.connect(self._choose)
        form.addRow("Track &on", self.devices)
        form.setRowVisible(self.devices, False)

    @property
    def remembered(self) -> Device:
        """The choice that was last in force."""
        stored = self._settings.text(KEY)
        return next((device for device in LABELS if device == stored), "auto")

    def show_device(self, event: DeviceChanged) -> None:
        """Show and remember the choice that is really in force, whatever was clicked."""
        self.devices.setCurrentIndex(self.devices.findData(event.choice))
        self._form.setRowVisible(self.devices, event.has_gpu)
        self._settings.setValue(KEY, event.choice)

    def _choose(self) -> None:
        self.chosen.emit(self.devices.currentData())
