"""Whether two time courses part, and when.

Testing each bin by itself would find a difference in nearly any study, so there are two steps:

1. Whether: a cluster-based permutation test (Maris and Oostenveld 2007). A cluster is a run of bins whose t is beyond
   the usual threshold on one side, and its mass is the sum of their t. The heaviest is compared with the heaviest
   under shuffled labels.
2. When: a cluster's edges have no known error, so the moment is that of the step from no difference to a steady one
   that best fits the difference up to the cluster's end. Drawing the participants again gives its interval.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from app.analysis.intervals import CONFIDENCE, SIGNIFICANCE, UPPER_TAIL, is_paired
from models.geometry import Array

SHUFFLES = 2000
FIRST_SHUFFLES = 200
HOPELESS_P = 0.2
"""A few shuffles settle most comparisons. A p-value above this would not become significant with more."""
ROUNDING = 1e-4
"""The shuffles are in single precision, for speed. Masses that differ by less than this share are equal."""
REDRAWS = 1000
MIN_PARTICIPANTS = 4
"""A bin in which fewer have gaze is not tested."""
MIN_VARIANCE = 1e-5
SEED = 0
"""The same data always give the same figures."""


class Divergence(NamedTuple):
    """The clearest difference between two time courses."""

    p_value: float
    is_second_higher: bool
    onset_ms: float
    onset_low_ms: float
    onset_high_ms: float
    end_ms: float


class _Cluster(NamedTuple):
    """The heaviest in the data as they are."""

    p_value: float
    is_positive: bool
    last_bin: int


class _Moments(NamedTuple):
    """Of a group, under each of many weightings of its participants. Each is (weightings, bins)."""

    mean: Array
    squared_error: Array
    people: Array


def find_divergence(first: Array, second: Array, bin_ms: float) -> Divergence | None:
    """Compare two sets of shares (participants, bins), in which a row is one person. None if chance explains them."""
    groups = [_with_any(second - first)] if is_paired(first, second) else [_with_any(second), _with_any(first)]
    if sum(map(len, groups)) < MIN_PARTICIPANTS:
        return None
    if _test_clusters(groups, FIRST_SHUFFLES).p_value > HOPELESS_P:
        return None
    cluster = _test_clusters(groups, SHUFFLES)  # Step 1
    if cluster.p_value >= SIGNIFICANCE:
        return None
    onsets_ms = bin_ms * _redraw_onsets(groups, cluster)  # Step 2
    low_ms, high_ms = np.quantile(onsets_ms, [(1 - CONFIDENCE) / 2, UPPER_TAIL], method="nearest")
    return Divergence(
        p_value=cluster.p_value,
        is_second_higher=cluster.is_positive,
        onset_ms=float(onsets_ms[0]),
        # A step can only be placed at the edge of a bin, so the truth may be a bin to either side.
        onset_low_ms=max(float(min(low_ms, onsets_ms[0])) - bin_ms, 0.0),
        onset_high_ms=float(max(high_ms, onsets_ms[0])) + bin_ms,
        end_ms=float(cluster.last_bin + 1) * bin_ms,
    )


def _test_clusters(groups: list[Array], shuffles: int) -> _Cluster:
    """`groups` are each participant's differences, or the shares of two separate sets of participants."""
    t_values = (
        _t_with_flipped_signs(groups[0], shuffles) if len(groups) == 1 else _t_with_swapped_groups(groups, shuffles)
    )
    threshold = float(stdtrit(sum(map(len, groups)) - len(groups), UPPER_TAIL))
    masses = np.stack([_running_masses(t_values, threshold), _running_masses(-t_values, threshold)], axis=1)
    heaviest = masses.max(axis=(1, 2))
    side, last_bin = np.unravel_index(masses[0].argmax(), masses[0].shape)
    return _Cluster(float(np.mean(heaviest >= heaviest[0] * (1 - ROUNDING))), bool(side == 0), int(last_bin))


def _redraw_onsets(groups: list[Array], cluster: _Cluster) -> Array:
    """The bin of the step (redraws,). The first is that of the participants as they are."""
    rng = np.random.default_rng(SEED)
    means = [_moments(group[:, : cluster.last_bin + 1], _redraws(len(group), rng)).mean for group in groups]
    differences = np.nan_to_num(means[0] if len(groups) == 1 else means[0] - means[1])
    return _fit_steps(differences if cluster.is_positive else -differences)


def _with_any(shares: Array) -> Array:
    return shares[np.isfinite(shares).any(axis=1)].astype(np.float32)


def _moments(shares: Array, weights: Array, signs: Array | int = 1) -> _Moments:
    """`weights` (weightings, participants) say how often each counts, and `signs` whose shares are negated."""
    known = np.nan_to_num(shares)
    count = weights @ np.isfinite(shares)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = (weights * signs) @ known / count
        variance = (weights @ known**2 - count * mean**2) / (count - 1)
        return _Moments(mean, np.maximum(variance, MIN_VARIANCE) / count, count)


def _t_with_flipped_signs(differences: Array, shuffles: int) -> Array:
    """The paired t (shuffles, bins), with each participant's two conditions swapped or not, but for the first."""
    signs = 1 - 2 * np.random.default_rng(SEED).integers(2, size=(shuffles, len(differences)), dtype=np.int8)
    signs[0] = 1
    mean, squared_error, count = _moments(differences, np.ones((1, len(differences)), np.float32), signs)
    return np.where(count >= MIN_PARTICIPANTS, mean / np.sqrt(squared_error), 0)


def _t_with_swapped_groups(groups: list[Array], shuffles: int) -> Array:
    """Welch's t (shuffles, bins), with the participants dealt out again into two groups of the same sizes."""
    everyone = np.concatenate(groups)
    as_they_are = (np.arange(len(everyone)) < len(groups[0])).astype(np.float32)
    is_in_one = np.random.default_rng(SEED).permuted(np.tile(as_they_are, (shuffles, 1)), axis=1)
    is_in_one[0] = as_they_are
    one = _moments(everyone, is_in_one)
    other = _moments(everyone, 1 - is_in_one)
    has_enough = np.minimum(one.people, other.people) >= MIN_PARTICIPANTS / 2
    return np.where(has_enough, (one.mean - other.mean) / np.sqrt(one.squared_error + other.squared_error), 0)


def _running_masses(t_values: Array, threshold: float) -> Array:
    """The sum of t (shuffles, bins) from the start of each bin's cluster to that bin. It is 0 outside clusters."""
    is_beyond = t_values > threshold
    sums = np.cumsum(t_values * is_beyond, axis=1)
    return sums - np.maximum.accumulate(sums * ~is_beyond, axis=1)


def _redraws(people: int, rng: np.random.Generator) -> Array:
    """How often each participant is drawn (redraws, people). The first row has everyone once."""
    counts = rng.multinomial(people, np.full(people, 1 / people), REDRAWS).astype(np.float32)
    counts[0] = 1
    return counts


def _fit_steps(differences: Array) -> Array:
    """For each curve (redraws, bins), the bin at which a step up from 0 leaves the least squared error."""
    sums_to_end = np.cumsum(differences[:, ::-1], axis=1)[:, ::-1]
    bins_to_end = np.arange(differences.shape[1], 0, -1)
    return np.argmax(sums_to_end / np.sqrt(bins_to_end), axis=1)
