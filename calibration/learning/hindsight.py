"""Maps frames again once all the known looks are in, the later ones too."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from calibration.learning.selection import MAX_LOOKS, select_looks
from calibration.mapping.mapper import GazeMapper
from calibration.mapping.refinement import Example
from models.geometry import Array

LOOKS_PER_STRETCH = 20
MAX_CANDIDATES = 4 * MAX_LOOKS


class Stretch(NamedTuple):
    """Some consecutive frames, and the fit for them."""

    frames: slice
    mapper: GazeMapper


def fit_stretches(mapper: GazeMapper, looks: Sequence[Example], times_ms: Array) -> Iterator[Stretch]:
    """Cover frames at these rising times. One fit cannot take every look, so each stretch takes those nearest to it.

    The looks are in order of time.
    """
    look_times_ms = np.array([look.time_ms for look in looks])
    targets = np.array([look.target for look in looks])
    inner_edges = np.searchsorted(times_ms, look_times_ms[LOOKS_PER_STRETCH::LOOKS_PER_STRETCH])
    edges = np.unique([0, *inner_edges, len(times_ms)])
    fitted_rows = None
    for start, end in zip(edges[:-1], edges[1:], strict=True):
        middle_ms = (times_ms[start] + times_ms[end - 1]) / 2
        nearest_first = np.abs(look_times_ms - middle_ms).argsort()[:MAX_CANDIDATES]
        rows = sorted(nearest_first[select_looks(targets[nearest_first])])
        if rows != fitted_rows:
            fitted_rows = rows
            mapper = mapper.with_looks([looks[row] for row in rows])
        yield Stretch(slice(start, end), mapper)
