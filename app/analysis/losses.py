"""Says how many of a recording's frames gave no gaze, and why."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from app.storage.tally import Tally
    from app.tracking.sample import State

CAUSES: dict[State, str] = {
    "blink": "with the eyes shut",
    "no_face": "with no face found",
    "other_face": "with a face unlike the profile's",
    "wrong_shape": "of another shape than the profile's",
    "unreadable": "too damaged to read",
    "frozen": "in which the picture stood still",
    "drift_check": "during a check of the calibration",
}
"""Each follows a number of frames."""


def describe_losses(tally: Tally) -> tuple[str, ...]:
    """A sentence for each kind of loss that there was. The causes are named as gaze.csv does, the commonest first."""
    sentences = []
    lost = [(state, count) for state, count in tally.states.most_common() if state != "tracked"]
    if lost:
        total = sum(count for _, count in lost)
        causes = ", ".join(f"{count} {CAUSES[state]} ({state})" for state, count in lost)
        sentences.append(f"No gaze in {total} of {tally.rows} frames: {causes}.")
    if tally.repeated:
        sentences.append(f"No new gaze in {tally.repeated} of {tally.rows} frames, which repeat the picture before.")
    if tally.dropped:
        sentences.append(f"The computer had no time for {tally.dropped} of the camera's {tally.frames} frames.")
    if tally.gaps_ms:
        sentences.append(f"No frames were tracked for {tally.gaps_ms / 1000:.1f} s, in gaps that events.csv lists.")
    return tuple(sentences)
