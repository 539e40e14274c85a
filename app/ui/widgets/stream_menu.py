"""The button that switches streams on and off."""

from PySide6.QtWidgets import QMenu, QPushButton

from app.live.events import StreamsChanged
from app.ui.theme import restyle

OPEN_GAZE_PORT = 4242


class StreamButton(QPushButton):
    """Its text names the streams that are on. None is remembered, so each start begins with all off."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "menu")
        menu = QMenu(self)
        self.lsl = menu.addAction("Lab Streaming Layer")
        self.lsl_network = menu.addAction("Open LSL to the network")
        menu.addSeparator()
        self.open_gaze = menu.addAction(f"Open Gaze API on port {OPEN_GAZE_PORT}")
        for action in (self.lsl, self.lsl_network, self.open_gaze):
            action.setCheckable(True)
        self.setMenu(menu)
        self.show_streams(StreamsChanged(lsl=False, open_gaze_port=None))

    def show_streams(self, event: StreamsChanged) -> None:
        """Tick the streams that are really on, whatever was clicked."""
        has_open_gaze = event.open_gaze_port is not None
        self.lsl.setChecked(event.lsl)
        self.lsl_network.setEnabled(not event.lsl)
        self.open_gaze.setChecked(has_open_gaze)
        names = [name for name, is_on in (("LSL", event.lsl), ("Open Gaze", has_open_gaze)) if is_on]
        self.setText(f"{' and '.join(names)} on" if names else "Stream")
        restyle(self, "tone", "good" if names else "")
