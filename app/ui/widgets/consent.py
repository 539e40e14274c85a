"""Boxes for what is done only when the user asks. They start unticked, unless a study has saved the choice."""

from PySide6.QtWidgets import QCheckBox

from app.ui.permissions import on_wayland


def eye_data_box() -> QCheckBox:
    """Whether a recording keeps pictures of the eyes."""
    box = QCheckBox("Keep eye d&ata, to process again later")
    box.setToolTip("It is a picture of the eyes in every frame, and takes 1 GB or more an hour.")
    return box


def clicks_box(text: str) -> QCheckBox:
    """Whether clicks outside our windows are known looks."""
    box = QCheckBox(text)
    box.setToolTip("Recordings then hold each click's time and place. Keys are never read.")
    if on_wayland():
        box.setEnabled(False)
        box.setToolTip("Wayland tells no program of clicks in another.")
    return box


def screen_pictures_box() -> QCheckBox:
    """Whether a plain recording keeps pictures of the screen."""
    box = QCheckBox("Keep &pictures of the screen, for the heatmap")
    box.setToolTip("One is saved each time that the screen changes. They show everything that is on it.")
    if on_wayland():
        box.setEnabled(False)
        box.setToolTip("Wayland lets no program see the screen.")
    return box
