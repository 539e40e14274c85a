"""Exemplars: the averages of a calibration's frames from which other frames are reconstructed."""

from typing import NamedTuple

import numpy as np

from calibration.mapping.groups import Groups, group_masks
from models.geometry import Array


class Exemplars(NamedTuple):
    """Runs of consecutive, trusted frames of one group. Each run is one exemplar."""

    averaging: Array
    """(exemplars, frames): each row sums to one."""
    weights: Array
    """(exemplars,): each one's share of the frames' total weight."""
    groups: Groups
    """(exemplars,), in rising order. A group with no trusted frame has no exemplar."""

    @classmethod
    def choose(cls, groups: Groups, frame_weights: Array, per_group: int) -> Exemplars:
        """Cut each group's frames that have any weight into `per_group` runs, or into single frames if it has fewer."""
        runs = []
        for members in group_masks(groups):
            trusted = np.flatnonzero(members & (frame_weights > 0))
            runs += [run for run in np.array_split(trusted, per_group) if len(run)]
        weighted = np.zeros((len(runs), len(groups)))
        for exemplar, run in enumerate(runs):
            weighted[exemplar, run] = frame_weights[run]
        totals = weighted.sum(axis=1)
        first_frames = [run[0] for run in runs]
        return cls(weighted / totals[:, None], totals / totals.sum(), groups[first_frames])

    def average(self, values: Array) -> Array:
        """Each exemplar's mean (exemplars, n) of the frames' `values` (frames, n)."""
        return self.averaging @ values


def weighted_spread(values: Array, weights: Array) -> float:
    """The root mean square distance of rows (rows, n) from their mean. It is never quite zero."""
    centred = values - np.average(values, axis=0, weights=weights)
    return float(np.sqrt(np.average((centred**2).sum(axis=1), weights=weights) + 1e-9))
