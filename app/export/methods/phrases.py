"""Puts what differs from recording to recording into a few words."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean, stdev

from app.analysis.quality import Quality

Figure = tuple[Quality, float | None]
"""A recording's quality, which says whose it is and how long, and a value of that recording, if it is known."""


def alternatives(phrases: Iterable[str]) -> str:
    """Each different phrase once, as in "A or B"."""
    return " or ".join(dict.fromkeys(phrases))


def count_of(count: int, noun: str) -> str:
    """Such as "1 trial" or "3 trials"."""
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def in_some_recordings(count: int, total: int) -> str:
    """Such as " in 2 of the 3 recordings", with its space before it. It is empty for all of them."""
    return f" in {count} of the {total} recordings" if count < total else ""


def mean_and_sd(figures: Iterable[Figure], unit: str, decimals: int) -> str:
    """Such as "1.20° (SD 0.30°)", over the participants for whom a value is known. One alone has no SD."""
    means = _mean_of_each_participant(figures)
    if not means:
        return "not measured"
    mean = f"{fmean(means):.{decimals}f}{unit}"
    if len(means) == 1:
        return mean
    return f"{mean} (SD {stdev(means):.{decimals}f}{unit})"


def describe_averaging(qualities: Sequence[Quality]) -> list[str]:
    """The sentences that say what `mean_and_sd` averages over, as far as these recordings need them."""
    participant_count = len({quality.participant for quality in qualities})
    sentences = []
    if participant_count > 1:
        sentences.append("Figures with an SD are means over participants.")
    if len(qualities) > participant_count:
        sentences.append(
            f"There were {len(qualities)} recordings, and each participant's were averaged, weighted by their length."
        )
    return sentences


def _mean_of_each_participant(figures: Iterable[Figure]) -> list[float]:
    """A recording counts by its length, so that a false start of a few seconds hardly does."""
    values = defaultdict(list)
    lengths_s = defaultdict(list)
    for quality, value in figures:
        if value is not None:
            values[quality.participant].append(value)
            lengths_s[quality.participant].append(quality.seconds)
    return [fmean(values[name], weights=lengths_s[name] if any(lengths_s[name]) else None) for name in values]
