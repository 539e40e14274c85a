"""Marking named stretches in the one viewing of a screen that is on show. Each change is saved at once."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from app.analysis.viewings import Viewing
from app.storage.names import comparable, single_spaced, unique
from app.storage.recording import STRETCHES_FILE, Recording
from app.storage.stretches import Stretch, read_stretches, save_stretches
from app.ui.review.history import Edit
from models.errors import UserError

if TYPE_CHECKING:
    from app.ui.review.model import ReviewModel

MIN_STRETCH_MS = 100


class StretchEdits:
    """Times count from that viewing's onset. Each change may raise `UserError` or `OSError`."""

    def __init__(self, model: ReviewModel) -> None:
        self._model = model

    @property
    def viewing(self) -> Viewing | None:
        """The viewing in which stretches can be marked: one person's, of a whole screen."""
        replay = self._model.replay
        if replay is None or replay.stimulus.file or replay.stimulus in self._model.results.stretches:
            return None
        first, *others = replay.viewings
        return None if others else first

    @property
    def names(self) -> list[str]:
        """Those that are in use in the whole study."""
        recordings = (each.recording for each in self._model.results.everyone.analysed)
        return sorted({stretch.name for recording in recordings for stretch in recording.stretches}, key=str.casefold)

    def shown(self) -> list[Stretch]:
        """The stretches that begin in the viewing. A stretch is known by its row among these."""
        onset_ms = self._onset_ms if self.viewing else 0
        return [Stretch(name, start_ms - onset_ms, end_ms - onset_ms) for name, start_ms, end_ms in self._as_saved()]

    def add(self, name: str, one_end_ms: float, other_end_ms: float) -> None:
        """Mark a stretch. With no name, it gets one such as "Stretch 3"."""
        start_ms, end_ms = sorted([one_end_ms, other_end_ms])
        if end_ms - start_ms < MIN_STRETCH_MS:
            raise UserError("Move on to where the stretch ends, and then mark its end.")
        name = name.strip() or unique(f"Stretch {len(self.names) + 1}", set(map(str.casefold, self.names)))
        stretch = Stretch(self._spell(name), self._onset_ms + round(start_ms), self._onset_ms + round(end_ms))
        self._edit("mark a stretch", remove=[], add=[stretch])

    def rename(self, row: int, name: str) -> None:
        """Give one stretch another name, and so pool it with others."""
        stretch = self._as_saved()[row]
        self._edit("rename a stretch", remove=[stretch], add=[stretch._replace(name=self._spell(name))])

    def remove(self, row: int) -> None:
        """Delete a stretch."""
        self._edit("delete a stretch", remove=[self._as_saved()[row]], add=[])

    @property
    def _onset_ms(self) -> int:
        assert self.viewing, "Stretches are marked in one viewing."
        return round(self.viewing.trial.start_ms)

    def _recording(self, viewing: Viewing) -> Recording:
        own = (each.recording for each in self._model.results.analysed if each.participant == viewing.participant)
        return next(recording for recording in own if recording.folder.resolve().name == viewing.trial.recording)

    def _as_saved(self) -> list[Stretch]:
        viewing = self.viewing
        if viewing is None:
            return []
        stretches = self._recording(viewing).stretches
        return [each for each in stretches if 0 <= each.start_ms - self._onset_ms < viewing.length_ms]

    def _spell(self, typed: str) -> str:
        """A name as the study has it already, if it does."""
        if not typed.strip():
            raise UserError("A stretch needs a name.")
        results = self._model.results
        shown = {comparable(stimulus.name) for stimulus in results.viewings if stimulus not in results.stretches}
        if comparable(typed) in shown:
            raise UserError(f"A stimulus is called “{typed}” already, so give the stretch another name.")
        return next((name for name in self.names if comparable(name) == comparable(typed)), single_spaced(typed))

    def _edit(self, description: str, remove: Sequence[Stretch], add: Sequence[Stretch]) -> None:
        assert self.viewing, "Stretches are marked in one viewing."
        save = partial(self._save, self._recording(self.viewing))
        self._model.history.make(Edit(description, partial(save, remove, add), partial(save, add, remove)))

    def _save(self, recording: Recording, remove: Sequence[Stretch], add: Sequence[Stretch]) -> None:
        """The file is read afresh, since a spreadsheet or a second window may have changed it."""
        path = recording.folder / STRETCHES_FILE
        kept = [stretch for stretch in read_stretches(path) if stretch not in remove]
        stretches = tuple(sorted({*kept, *add}, key=lambda stretch: (stretch.start_ms, stretch)))
        save_stretches(path, stretches)
        self._model.results = self._model.results.with_stretches(recording._replace(stretches=stretches))
