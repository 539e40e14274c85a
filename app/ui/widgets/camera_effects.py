"""The note on camera effects, which spoil tracking and which OpenCV does not report."""

from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout

from app.sources import backends
from app.ui.settings import Settings
from app.ui.theme import button, label, stack

KEY = "cameras_without_effects"
WARNING = "Turn off any camera effect that redraws the eyes or follows the face."


class EffectsNote(QFrame):
    """It is shown for each real camera until the user says that the effects are off."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self._model = ""
        self.setProperty("role", "note")
        self.text = label(f"{WARNING} {backends.CURRENT.where_effects_are}")
        self.dismiss = button("They are off", role="small")
        self.dismiss.clicked.connect(self._remember)
        column = stack(QVBoxLayout(self), self.text, stack(QHBoxLayout(), None, self.dismiss))
        column.setContentsMargins(12, 9, 9, 9)
        self.hide()

    def show_for(self, model: str) -> None:
        """Follow the camera in use. The `model` is empty if there is no real one."""
        self._model = model
        self.setVisible(model != "" and model not in self._settings.texts(KEY))

    def _remember(self) -> None:
        self._settings.setValue(KEY, [*self._settings.texts(KEY), self._model])
        self.hide()
