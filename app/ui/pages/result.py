"""Step 2: how good the calibration is."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QLineEdit, QWidget

from app.live.state import SessionState
from app.storage import paths
from app.storage.names import TIME_IN_NAMES
from app.ui.theme import MAX_NAME_LENGTH, Page, button, card, label, say, stack
from app.ui.widgets.validation_view import ValidationView

if TYPE_CHECKING:
    from calibration.profile import Profile
    from calibration.validation.result import Validation

EXPLANATION = (
    "Accuracy is how far the measured gaze was from dots that it had not learned from: under 2° is good, "
    "under 4° fair. Precision is how much it jitters while you look at one dot."
)
INVITATION = "A dot will move over the whole screen. Follow it with your eyes, and look at its centre where it stops."


class ResultPage(Page):
    """Shows the calibration that awaits a decision, or else the one in use, or else offers to make one."""

    def __init__(self) -> None:
        super().__init__()
        self.view = ValidationView()
        self.title = label(role="title")
        self.verdict = label(role="banner")
        self.accuracy = label(role="figure")
        self.precision = label(role="figure")
        self._figures = QWidget()
        figures = QFormLayout(self._figures)
        figures.setContentsMargins(0, 0, 0, 0)
        figures.addRow("Accuracy", self.accuracy)
        figures.addRow("Precision", self.precision)
        self._explanation = label()
        self.name = QLineEdit(maxLength=MAX_NAME_LENGTH)
        self._naming = QFormLayout()
        self._naming.addRow("Profile &name", self.name)
        self.accept = button("&Accept")
        self.redo = button("&Redo")
        self.discard = button("&Discard")
        self.calibrate = button("")
        self.go_on = button("&Go on to record", primary=True)
        self.arrange(
            card(self.view),
            self.title,
            self.verdict,
            self._figures,
            self._explanation,
            None,
            self._naming,
            stack(QHBoxLayout(), self.discard, self.redo),
            self.accept,
            self.calibrate,
            self.go_on,
        )
        self.name.textChanged.connect(self._check_name)
        self._show_calibration()

    def state_changed(self, before: SessionState) -> None:
        has_other_profile = self.state.candidate is None and self.state.profile is not before.profile
        if self.state.candidate != before.candidate or has_other_profile:
            self._show_calibration()

    def focus(self) -> None:
        if self.name.isVisible():
            self.name.setFocus()
        else:
            super().focus()

    def _show_calibration(self) -> None:
        candidate = self.state.candidate
        profile = candidate.profile if candidate else self.state.profile
        self.view.show_profile(profile)
        for part in (self.verdict, self._figures):
            part.setVisible(profile is not None)
        if profile:
            self._show_validation(profile.validation)
        else:
            self.title.setText("Not calibrated yet")
            self._explanation.setText(INVITATION)

        for decision in (self.accept, self.redo, self.discard):
            decision.setVisible(candidate is not None)
        self.escape = self.discard if candidate else None
        # A participant's profile is not saved.
        self._naming.setRowVisible(self.name, candidate is not None and candidate.plan is None)
        self.calibrate.setVisible(candidate is None)
        self.calibrate.setText("&Calibrate again" if profile else "&Calibrate")
        self.go_on.setVisible(candidate is None and profile is not None)
        if candidate:
            self._offer_decision(candidate.profile)
        else:
            self.calibrate.setDefault(profile is None)
            self.go_on.setDefault(profile is not None)

    def _show_validation(self, validation: Validation) -> None:
        self.title.setText(f"{validation.verdict.capitalize()} calibration")
        say(self.verdict, validation.cause or "Your gaze matched the new targets closely.", validation.verdict)
        self.accuracy.setText(validation.describe_accuracy())
        self.precision.setText(validation.describe_precision())
        self._explanation.setText(_explain(validation))

    def _offer_decision(self, profile: Profile) -> None:
        # A fresh name, so that accepting in haste never replaces someone else's profile.
        kind = "Simulated" if self.state.is_simulated else "Profile"
        self.name.setText(f"{kind} {profile.created:{TIME_IN_NAMES}}")
        self.name.selectAll()
        is_poor = profile.validation.verdict == "poor"
        self.accept.setDefault(not is_poor)
        self.redo.setDefault(is_poor)

    def _check_name(self, name: str) -> None:
        is_taken = paths.profile_path(name, self.state.is_simulated).exists()
        self.accept.setEnabled(bool(name.strip()))
        self.accept.setText("&Accept and replace the saved one" if is_taken else "&Accept")


def _explain(validation: Validation) -> str:
    if not validation.estimated:
        return EXPLANATION
    distance_cm = validation.distance_mm / 10
    return f"{EXPLANATION} Degrees rest on an estimated distance of {distance_cm:.0f} cm or a guessed screen size."
