"""Means over participants, and differences between them, with 95% confidence intervals.

Every function takes `values` (participants, columns), with NaN where a participant has none, and treats each column
by itself.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from models.geometry import Array

CONFIDENCE = 0.95
UPPER_TAIL = (1 + CONFIDENCE) / 2
SIGNIFICANCE = 0.05


class Estimates(NamedTuple):
    """Each array has an entry for each column. An interval needs two participants, and is NaN without."""

    mean: Array
    low: Array
    high: Array
    participants: Array

    def within(self, lowest: Array | float, highest: Array | float) -> Estimates:
        """The intervals cut off at what the measure can be."""
        return self._replace(low=self.low.clip(lowest, highest), high=self.high.clip(lowest, highest))


class _Spread(NamedTuple):
    mean: Array
    squared_error: Array
    """The square of the mean's standard error."""
    people: Array


def estimate_means(values: Array) -> Estimates:
    """The means, with Student's t interval."""
    spread = _spread(values)
    return _with_interval(spread, degrees_of_freedom=spread.people - 1)


def estimate_shares(values: Array) -> Estimates:
    """The means of shares from 0 to 1, with Wilson's interval. Unlike a t interval, it has a width if all agree."""
    share, _, count = _spread(values)
    with np.errstate(invalid="ignore", divide="ignore"):
        pull = ndtri(UPPER_TAIL) ** 2 / np.where(count > 1, count, np.nan)
        centre = (share + pull / 2) / (1 + pull)
        reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return Estimates(share, centre - reach, centre + reach, count).within(0, 1)


def is_paired(first: Array, second: Array) -> bool:
    """Whether most of the participants who have any value have some in both."""
    in_first = np.isfinite(first).any(axis=1)
    in_second = np.isfinite(second).any(axis=1)
    return bool(2 * (in_first & in_second).sum() > (in_first | in_second).sum())


def estimate_differences(first: Array, second: Array) -> tuple[Estimates, Array]:
    """`second` minus `first`, and the two-sided p-value of each column. A row is the same participant in both.

    The test is a paired t-test where the design `is_paired`, and Welch's otherwise.
    """
    with np.errstate(invalid="ignore", divide="ignore"):
        if is_paired(first, second):
            spread = _spread(second - first)
            degrees_of_freedom = spread.people - 1
        else:
            one = _spread(first)
            other = _spread(second)
            people = (np.isfinite(first) | np.isfinite(second)).sum(axis=0)
            spread = _Spread(other.mean - one.mean, one.squared_error + other.squared_error, people)
            unevenness = one.squared_error**2 / (one.people - 1) + other.squared_error**2 / (other.people - 1)
            degrees_of_freedom = spread.squared_error**2 / unevenness  # Welch and Satterthwaite
        # Where nobody differs from anybody, there is no spread to test against.
        spread = spread._replace(squared_error=np.where(spread.squared_error > 0, spread.squared_error, np.nan))
        p_values = 2 * stdtr(degrees_of_freedom, -np.abs(spread.mean) / np.sqrt(spread.squared_error))
    return _with_interval(spread, degrees_of_freedom), p_values


def correct_for_many_tests(p_values: Array) -> Array:
    """Holm's (1979) correction, over all that are not NaN. The shape is kept."""
    flat = p_values.ravel()
    tests = int(np.isfinite(flat).sum())
    lowest_first = np.argsort(flat)[:tests]
    corrected = np.full(flat.shape, np.nan)
    corrected[lowest_first] = np.maximum.accumulate(flat[lowest_first] * np.arange(tests, 0, -1))
    return np.minimum(corrected, 1).reshape(p_values.shape)


def _spread(values: Array) -> _Spread:
    count = np.isfinite(values).sum(axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = np.nansum(values, axis=0) / count
        variance = np.nansum((values - mean) ** 2, axis=0) / (count - 1)
        return _Spread(mean, np.where(count > 1, variance / count, np.nan), count)


def _with_interval(spread: _Spread, degrees_of_freedom: Array) -> Estimates:
    reach = stdtrit(degrees_of_freedom, UPPER_TAIL) * np.sqrt(spread.squared_error)
    return Estimates(spread.mean, spread.mean - reach, spread.mean + reach, spread.people)
