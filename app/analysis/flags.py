"""The reasons to doubt someone's data, which go with it into every result."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum

from app.analysis.accuracy import accuracy_of, running_accuracy_deg
from app.storage.recording import Recording
from calibration.validation.result import FAIR_DEG

HEAVY_LOSS = 0.25
"""Loss is heavy when more than this share of the time has no gaze. Blinks take about a tenth."""
MIN_TRACKED_SHARE = 0.5
"""With gaze for less of the time than this, a dwell would measure the loss and not the looking, so there is none."""
MAX_NAMED = 3


class Flag(StrEnum):
    """A reason, as a `flags` column gives it."""

    SIMULATED = "simulated"
    POOR_CALIBRATION = "poor calibration"
    OLD_ACCURACY = "old accuracy"
    TOO_LITTLE_GAZE = "too little gaze"
    HEAVY_LOSS = "heavy loss"
    SAMPLES_MISSING = "samples missing"
    ENDED_EARLY = "ended early"


MEANINGS = {
    Flag.SIMULATED: "Simulated, and not a real person",
    Flag.POOR_CALIBRATION: "Poor calibration, before, during or after the recording",
    Flag.OLD_ACCURACY: "Accuracy unknown, as it was measured only at an earlier sitting or with another neural network",
    Flag.TOO_LITTLE_GAZE: f"Too little gaze to measure areas, with a loss of over {1 - MIN_TRACKED_SHARE:.0%}",
    Flag.HEAVY_LOSS: f"Heavy loss, with no gaze for over {HEAVY_LOSS:.0%} of the time",
    Flag.SAMPLES_MISSING: "Samples missing, as gaze.csv was cut short or has lost rows",
    Flag.ENDED_EARLY: "Ended early, as the recording was stopped or cut off, or events.csv is incomplete",
}
"""Each is followed by those whom it concerns."""


def flag_recording(recording: Recording) -> tuple[Flag, ...]:
    """The flags that hold for all of a recording. Loss is not among them, since it differs from image to image."""
    accuracy = accuracy_of(recording.info)
    running_deg = running_accuracy_deg(recording)
    holds = {
        Flag.SIMULATED: recording.info.simulated,
        Flag.POOR_CALIBRATION: accuracy.is_poor or (running_deg or 0) >= FAIR_DEG,
        Flag.OLD_ACCURACY: accuracy.taken is None and running_deg is None,
        Flag.SAMPLES_MISSING: recording.missing_samples > 0,
        Flag.ENDED_EARLY: recording.lacks_images or recording.info.is_cut_off,
    }
    return tuple(flag for flag in holds if holds[flag])


def flag_loss(tracked_share: float) -> tuple[Flag, ...]:
    """The flag, if any, for having gaze during only this share of the time."""
    if tracked_share < MIN_TRACKED_SHARE:
        return (Flag.TOO_LITTLE_GAZE,)
    if tracked_share < 1 - HEAVY_LOSS:
        return (Flag.HEAVY_LOSS,)
    return ()


def in_order(flags: Iterable[Flag]) -> tuple[Flag, ...]:
    """Each flag once, always in the same order."""
    present = set(flags)
    return tuple(flag for flag in Flag if flag in present) if present else ()


def describe_flags(flags: Iterable[Flag]) -> str:
    """The cell of a `flags` column."""
    return "; ".join(flags)


def describe_flagged(flags_by_participant: Mapping[str, Iterable[Flag]]) -> str:
    """A sentence for beside a picture of these participants' gaze. It is empty if none of them has a flag."""
    participants_by_flag = defaultdict(list)
    for participant, flags in flags_by_participant.items():
        for flag in flags:
            participants_by_flag[flag].append(participant)
    parts = [f"{flag} ({first_few(participants_by_flag[flag])})" for flag in in_order(participants_by_flag)]
    return f"Flagged here: {'; '.join(parts)}." if parts else ""


def first_few(names: Sequence[str]) -> str:
    """Such as "P01, P02, P03 and 9 more"."""
    named = ", ".join(names[:MAX_NAMED])
    others = len(names) - MAX_NAMED
    return f"{named} and {others} more" if others > 0 else named
