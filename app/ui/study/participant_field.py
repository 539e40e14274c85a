"""The next participant's name, which is never one that the study has unless the user says so."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QLineEdit, QVBoxLayout, QWidget

from app.storage.names import single_spaced
from app.ui.theme import MAX_NAME_LENGTH, label, say, stack
from models.errors import UserError

if TYPE_CHECKING:
    from app.study.roster import Roster

SAME_PERSON = "Same person"


class ParticipantField(QWidget):
    """A name and, below it when the study has that name already, a box that confirms it is the same person."""

    def __init__(self) -> None:
        super().__init__()
        self.name = QLineEdit(maxLength=MAX_NAME_LENGTH)
        self.warning = label(role="banner")
        self.same_person = QCheckBox(f"&{SAME_PERSON}")
        self._roster: Roster | None = None
        self._suggestion = ""
        self._taken_name = ""
        """The name that the warning and the box are about."""
        self.setFocusProxy(self.name)
        column = stack(QVBoxLayout(self), self.name, self.warning, self.same_person)
        column.setContentsMargins(0, 0, 0, 0)
        self.name.textChanged.connect(self.ask_again)
        self._warn_if_taken("")

    @property
    def typed_name(self) -> str:
        """The name, with single spaces."""
        return single_spaced(self.name.text())

    def show_roster(self, roster: Roster) -> None:
        """Suggest a code that is free in a study, unless the user has typed a name of their own."""
        self._roster = roster
        is_users_own = self.typed_name not in ("", self._suggestion)
        self._suggestion = roster.next_code
        if not is_users_own:
            self.name.setText(self._suggestion)
        if self._taken_name not in roster:
            self.ask_again()

    def ask_again(self) -> None:
        """Forget that the user has confirmed a name."""
        self._warn_if_taken(self.typed_name)

    def check(self, name: str) -> None:
        """Raises `UserError` if the study has this name, and the user has not confirmed that it is the same person."""
        assert self._roster, "A study is shown before anyone is run."
        is_confirmed = name == self._taken_name and self.same_person.isChecked()
        if name in self._roster and not is_confirmed:
            self._warn_if_taken(name)
            raise UserError(
                f"This study already has “{name}”, and recordings with one name count as one person. "
                f"Tick “{SAME_PERSON}” to add to theirs, or calibrate a new participant as {self._roster.next_code}."
            )

    def _warn_if_taken(self, name: str) -> None:
        """Each warning must be confirmed anew."""
        is_taken = self._roster is not None and name in self._roster
        self._taken_name = name if is_taken else ""
        say(self.warning, f"“{name}” is already in this study.", "fair")
        self.same_person.setChecked(False)
        self.warning.setVisible(is_taken)
        self.same_person.setVisible(is_taken)
