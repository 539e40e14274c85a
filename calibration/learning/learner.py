"""The one mechanism that takes a known look, measures it, adds it to the evidence and fits again."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from calibration.learning.accuracy import MIN_LOOKS, RunningAccuracy
from calibration.learning.look import TRUST, KnownLook, last_sitting_of
from calibration.learning.selection import select_looks
from calibration.mapping.mapper import BELIEVED, GazeMapper
from calibration.mapping.refinement import Example
from calibration.person import PersonModel
from calibration.validation.quality import GazeError, separation_deg
from models.geometry import Array

BETWEEN_SITTINGS_MS = 1e13
"""Each sitting had a clock of its own. They are put this far apart, so that no two share their drift."""


class MeasuredLook(NamedTuple):
    """A known look, beside where the tracker put the gaze before it had learned from it."""

    look: KnownLook
    example: Example
    gaze_px: Array
    error: GazeError
    belief: float
    """The probability that the person was really looking at the target."""


class Lesson(NamedTuple):
    """What came of one look, or of several that were made together."""

    measured: list[MeasuredLook]
    """It leaves out any look in which the eyes were shut."""
    accuracy: GazeError | None
    """The running accuracy from now on."""
    mapper: GazeMapper
    """The fit from now on."""

    @property
    def is_check(self) -> bool:
        """Whether it has enough looks to measure the accuracy by itself."""
        return len(self.measured) >= MIN_LOOKS


class _Evidence(NamedTuple):
    look: KnownLook
    example: Example


class Learner:
    """Learns about one person through one sitting. It changes nothing outside itself, so it may run on any thread."""

    def __init__(self, person: PersonModel, earlier: Sequence[KnownLook] = ()) -> None:
        """Start from the looks of earlier sittings, oldest first."""
        self._person = person
        self._sitting = last_sitting_of(earlier) + 1
        self._accuracy = RunningAccuracy()
        self._evidence = _newest(self._examine_all(earlier))
        self._earlier = [look for look, _ in self._evidence]
        self.mapper = person.mapper.with_looks(self.examples)

    @property
    def examples(self) -> list[Example]:
        """Those of the looks in use, oldest first."""
        return [example for _, example in self._evidence]

    @property
    def looks_to_keep(self) -> list[KnownLook]:
        """This sitting's looks in use, after all that it started from, so that it can be undone."""
        return self._earlier + [look for look, _ in self._evidence if look.sitting == self._sitting]

    @property
    def believed_looks(self) -> list[KnownLook]:
        """Those of the looks in use that were probably really made."""
        beliefs = self.mapper.refinement.beliefs[len(self.mapper.calibration_examples) :]
        return [look for (look, _), belief in zip(self._evidence, beliefs, strict=True) if belief > BELIEVED]

    def learn(self, looks: Sequence[KnownLook]) -> Lesson:
        """Measure these looks, and then fit again with them."""
        new = self._examine_all([look._replace(sitting=self._sitting) for look in looks])
        if not new:
            return Lesson([], self._accuracy.error, self.mapper)
        before = self.mapper
        self._evidence = _newest(self._evidence + new)
        self.mapper = before.with_looks(self.examples)

        measured = [self._measure(evidence, before) for evidence in new]
        counted = measured
        if len(new) >= MIN_LOOKS:
            # What went before says nothing of a fit that has just had a whole check, so the figure starts afresh.
            self._accuracy.restart()
            counted = [self._measure(each, self.mapper.without_looks_at(each.look.target_px)) for each in new]
        for each in counted:
            self._accuracy.add(each.error, each.example.stray_share)
        return Lesson(measured, self._accuracy.error, self.mapper)

    def _measure(self, evidence: _Evidence, mapper: GazeMapper) -> MeasuredLook:
        """The look's error under `mapper`, and its belief under the latest fit."""
        look, example = evidence
        (gaze_px,) = mapper.map_traits(example.traits[None])
        target_px = mapper.screen.to_px(example.target * mapper.distance_mm)
        error = GazeError(
            px=float(np.linalg.norm(gaze_px - target_px)),
            deg=separation_deg(gaze_px, target_px, mapper.screen, mapper.distance_mm),
        )
        beliefs = zip(reversed(self.examples), reversed(self.mapper.refinement.beliefs), strict=False)
        belief = next((belief for used, belief in beliefs if used is example), 0.0)
        return MeasuredLook(look, example, gaze_px, error, float(belief))

    def _examine_all(self, looks: Sequence[KnownLook]) -> list[_Evidence]:
        return [evidence for evidence in map(self._examine, looks) if evidence]

    def _examine(self, look: KnownLook) -> _Evidence | None:
        """The mean of the look's frames with open eyes. None if it has none."""
        prediction = self._person.predict([sample.face for sample in look.samples])
        is_open = ~prediction.blinking
        if not is_open.any():
            return None
        targets_px = np.array([sample.target_px for sample in look.samples])
        mapper = self._person.mapper
        example = Example(
            traits=prediction.traits[is_open].mean(axis=0),
            target=mapper.screen.to_mm(targets_px[is_open].mean(axis=0)) / mapper.distance_mm,
            noise=TRUST[look.kind].noise,
            stray_share=TRUST[look.kind].stray_share,
            time_ms=look.time_ms - (self._sitting - look.sitting) * BETWEEN_SITTINGS_MS,
            is_of_check=look.kind == "dot",
        )
        return _Evidence(look, example)


def _newest(evidence: list[_Evidence]) -> list[_Evidence]:
    """Those to use, oldest first. Where there are too many, the newest are preferred."""
    newest_first = evidence[::-1]
    chosen = select_looks(np.array([example.target for _, example in newest_first]))
    return [newest_first[row] for row in reversed(chosen)]
