"""Puts what differs from recording to recording into a few words."""

from collections.abc import Iterable, Sequence

import numpy as np


def alternatives(phrases: Iterable[str]) -> str:
    """Each different phrase once, as in "A or B"."""
    return " or ".join(dict.fromkeys(phrases))


def mean_and_sd(values: Sequence[float | None], unit: str, decimals: int) -> str:
    """Such as "1.20° (SD 0.30°)", over the values that are known. The SD is left out if they are all the same."""
    known = [value for value in values if value is not None]
    if not known:
        return "not measured"
    mean = f"{np.mean(known):.{decimals}f}{unit}"
    if len(set(known)) == 1:
        return mean
    return f"{mean} (SD {np.std(known, ddof=1):.{decimals}f}{unit})"
