"""The button that switches streams on and off. None is remembered, so each start begins with all off."""

from PySide6.QtWidgets import QMenu, QPushButton

from app.live import events

OPEN_GAZE_PORT = 4242


class StreamButton(QPushButton):
    def __init__(self) -> None:
        super().__init__()
        self.setMenu(menu := QMenu(self))
        self.lsl, self.lsl_network = menu.addAction("Lab Streaming Layer"), menu.addAction("Open LSL to the network")
        menu.addSeparator()
        self.open_gaze = menu.addAction(f"Open Gaze API on port {OPEN_GAZE_PORT}")
        for action in (self.lsl, self.lsl_network, self.open_gaze):
            action.setCheckable(True)
        self.show_streams(events.StreamsChanged(False, None))

    def show_streams(self, event: events.StreamsChanged) -> None:
        self.lsl.setChecked(event.lsl)
        self.lsl_network.setEnabled(not event.lsl)
        self.open_gaze.setChecked(bool(event.open_gaze_port))
        names = ["LSL"] * event.lsl + ["Open Gaze"] * bool(event.open_gaze_port)
        self.setText(f"● {' and '.join(names)}" if names else "Stream")
