"""Step 2: how good the calibration is."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFormLayout, QLineEdit

from app.storage import paths
from app.ui.theme import Page, button, label, say
from app.ui.widgets.pictures import ValidationView

if TYPE_CHECKING:
    from calibration.profile import Profile

MAX_NAME = 60


class ResultPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self._simulated = False
        self.view, self.title, self.verdict = ValidationView(), label(role="title"), label(role="banner")
        self.accuracy, self.precision, self._note = label(), label(), label()
        self.name = QLineEdit(maxLength=MAX_NAME)
        self.accept, self.redo, self.discard = button("&Accept"), button("&Redo"), button("&Discard")
        self.escape = self.discard
        figures, naming = QFormLayout(), QFormLayout()
        self._naming = naming
        figures.addRow("Accuracy", self.accuracy)
        figures.addRow("Precision", self.precision)
        naming.addRow("Profile &name", self.name)
        self.arrange(
            self.view, self.title, self.verdict, figures, self._note, None, naming, self.accept, self.redo, self.discard
        )
        self.name.textChanged.connect(self._check_name)

    @property
    def path(self) -> Path:
        return paths.profile_path(self.name.text(), self._simulated)

    def show_profile(self, profile: Profile, simulated: bool, named: bool) -> None:
        """A study's calibration is not `named`, since it is not saved."""
        self._naming.setRowVisible(self.name, named)
        validation, self._simulated = profile.validation, simulated
        self.view.show_validation(validation, profile.screen)
        self.title.setText(f"{validation.verdict.capitalize()} calibration")
        say(self.verdict, validation.cause or "Your gaze matched the new targets closely.", validation.verdict)
        self.accuracy.setText(validation.describe_accuracy())
        self.precision.setText(validation.describe_precision())
        estimate = (
            f" Degrees rest on an estimated distance of {validation.distance_mm / 10:.0f} cm or a guessed screen size."
        )
        self._note.setText(
            "Accuracy is how far your gaze lay from targets that the fit never saw: under 2° is good, under 4° fair. "
            f"Precision is its jitter before filtering.{estimate if validation.estimated else ''}"
        )
        # A fresh name, so that accepting in haste never replaces someone else's profile.
        self.name.setText(f"{'Simulated' if simulated else 'Profile'} {profile.created:{paths.TIME_IN_NAMES}}")
        self.name.selectAll()
        self.accept.setDefault(validation.verdict != "poor")
        self.redo.setDefault(validation.verdict == "poor")

    def focus(self) -> None:
        self.name.setFocus()

    def _check_name(self) -> None:
        self.accept.setEnabled(bool(self.name.text().strip()))
        self.accept.setText("&Accept and replace the saved one" if self.path.exists() else "&Accept")
