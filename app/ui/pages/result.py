"""Step 2: how good the calibration is."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFormLayout, QLineEdit

from app.live.state import Candidate, SessionState
from app.storage import paths
from app.storage.names import TIME_IN_NAMES
from app.ui.theme import MAX_NAME_LENGTH, Page, button, label, say
from app.ui.widgets.validation_view import ValidationView

if TYPE_CHECKING:
    from calibration.validation.result import Validation

EXPLANATION = (
    "Accuracy is how far your gaze lay from targets that the fit never saw: under 2° is good, under 4° fair. "
    "Precision is its jitter before filtering."
)


class ResultPage(Page):
    """Shows the calibration that awaits a decision."""

    def __init__(self) -> None:
        super().__init__()
        self.view = ValidationView()
        self.title = label(role="title")
        self.verdict = label(role="banner")
        self.accuracy = label()
        self.precision = label()
        figures = QFormLayout()
        figures.addRow("Accuracy", self.accuracy)
        figures.addRow("Precision", self.precision)
        self._explanation = label()
        self.name = QLineEdit(maxLength=MAX_NAME_LENGTH)
        self._naming = QFormLayout()
        self._naming.addRow("Profile &name", self.name)
        self.accept = button("&Accept")
        self.redo = button("&Redo")
        self.discard = button("&Discard")
        self.escape = self.discard
        self.arrange(
            self.view,
            self.title,
            self.verdict,
            figures,
            self._explanation,
            None,
            self._naming,
            self.accept,
            self.redo,
            self.discard,
        )
        self.name.textChanged.connect(self._check_name)

    def state_changed(self, before: SessionState) -> None:
        if self.state.candidate and self.state.candidate != before.candidate:
            self._show_candidate(self.state.candidate)

    def focus(self) -> None:
        self.name.setFocus()

    def _show_candidate(self, candidate: Candidate) -> None:
        profile = candidate.profile
        validation = profile.validation
        self.view.show_profile(profile)
        self.title.setText(f"{validation.verdict.capitalize()} calibration")
        say(self.verdict, validation.cause or "Your gaze matched the new targets closely.", validation.verdict)
        self.accuracy.setText(validation.describe_accuracy())
        self.precision.setText(validation.describe_precision())
        self._explanation.setText(_explain(validation))

        self._naming.setRowVisible(self.name, candidate.plan is None)  # A participant's profile is not saved.
        # A fresh name, so that accepting in haste never replaces someone else's profile.
        kind = "Simulated" if self.state.is_simulated else "Profile"
        self.name.setText(f"{kind} {profile.created:{TIME_IN_NAMES}}")
        self.name.selectAll()
        self.accept.setDefault(validation.verdict != "poor")
        self.redo.setDefault(validation.verdict == "poor")

    def _check_name(self, name: str) -> None:
        is_taken = paths.profile_path(name, self.state.is_simulated).exists()
        self.accept.setEnabled(bool(name.strip()))
        self.accept.setText("&Accept and replace the saved one" if is_taken else "&Accept")


def _explain(validation: Validation) -> str:
    if not validation.estimated:
        return EXPLANATION
    distance_cm = validation.distance_mm / 10
    return f"{EXPLANATION} Degrees rest on an estimated distance of {distance_cm:.0f} cm or a guessed screen size."
