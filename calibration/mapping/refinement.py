"""The last stage of the mapping, which learns from every known look: Gaussian process regression, or kriging.

It too is a reconstruction. A frame's residual, which is the target less the point, is a weighted sum of the residuals
of the examples, and the weights follow from how alike the two are. For frames with traits x and y, at times s and t,

    covariance = Σ slope² × x × y                      trends with the head's pose and the eyes' appearance
               + local² × exp(−|(x − y) / reach|)      what only similar frames share
               + drift² × exp(−|s − t| / drift time)   what only frames close in time share
               + jump² × the checks before both    what may have changed at once, and led someone to run a check
               + offset²

Some looks were never made: people click without looking. Each example is therefore predicted from all the others, and
believed as far as its target is likelier to be that prediction's error than a place picked at random. A doubted example
counts as noisier, and that is repeated until the beliefs settle. All lengths are over the eyes' distance.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from calibration.mapping import traits as layout
from calibration.mapping.settings import RefinementSettings
from models.geometry import Array

BELIEF_ROUNDS = 3
CAUTION = 3
"""A look's weight is its belief to this power, since a stray one does more harm than a real one does good."""
MIN_WEIGHT = 1e-5
LONG_AGO_MS = -1e18
WITHIN_CHECK_MS = 6000.0
"""Dots that follow each other this closely belong to one check."""
DEGREES_OF_FREEDOM = 4.0
"""Of Student's t for the errors of real looks, which have heavier tails than a Gaussian."""
MEDIAN_SQUARED_ERROR = 1.66
"""Of that distribution in two dimensions, at a scale of one."""
PRIOR_SCALE = 0.4
PRIOR_LOOKS = 3
"""The scale of most people's squared errors, against the settings', and how many looks that is worth."""


class Example(NamedTuple):
    """The mean traits of some frames, and where the person is thought to have been looking in them."""

    traits: Array
    target: Array
    """(2,), as `traits.POINT` measures."""
    noise: float
    """The standard deviation of its residual that no other example shares."""
    stray_share: float = 0.0
    """How often one of its kind is wrong."""
    time_ms: float = np.nan
    """NaN for the calibration's own, against which drift is measured."""
    is_of_check: bool = False


@dataclass(frozen=True)
class Refinement:
    """The fitted regression."""

    beliefs: Array
    """(examples,): the probability that each one's target was really looked at."""
    slopes: Array
    """(traits, 2), with the point's own among them."""
    offset: Array
    """(2,)"""
    per_reach: Array
    """(traits,): the factors after which distances between traits are in reaches."""
    places: Array
    """(traits, examples): the examples' traits, times those factors."""
    squared_lengths: Array
    """(examples,), of the places."""
    local_weights: Array
    """(examples, 2)"""
    drift_times_ms: Array
    """(times,), in rising order."""
    drifts: Array
    """(times, 2)"""

    @classmethod
    def fit(cls, examples: Sequence[Example], screen_area: float, settings: RefinementSettings) -> Refinement:
        """Fit to examples on a screen whose area is `screen_area` times the square of the eyes' distance."""
        traits, targets, noises, stray_shares, times_ms, are_of_checks = map(np.array, zip(*examples, strict=True))
        residuals = targets - traits[:, layout.POINT]
        slope_variances = _slope_spreads(settings) ** 2
        per_reach = _per_reach(settings)
        places = (traits * per_reach).T
        squared_lengths = (places * places).sum(axis=0)
        local = settings.local_spread**2 * _nearness(places.T, places, squared_lengths)
        drift = settings.drift_spread**2 * _nearness_in_time(times_ms, settings.drift_time_ms)
        checks_before = _count_checks_before(times_ms, are_of_checks)
        drift += settings.jump_spread**2 * np.minimum.outer(checks_before, checks_before)
        covariance = (traits * slope_variances) @ traits.T + local + drift + settings.offset_spread**2

        beliefs, noise_variances = _doubt(covariance, residuals, noises, stray_shares, screen_area)
        weights = np.linalg.solve(covariance + np.diag(noise_variances), residuals)

        slopes = slope_variances[:, None] * traits.T @ weights
        slopes[layout.POINT] = np.eye(2)
        times_ms = np.nan_to_num(times_ms, nan=LONG_AGO_MS)
        in_time = times_ms.argsort()
        return cls(
            beliefs=beliefs,
            slopes=slopes,
            offset=settings.offset_spread**2 * weights.sum(axis=0),
            per_reach=per_reach,
            places=places,
            squared_lengths=squared_lengths,
            local_weights=settings.local_spread**2 * weights,
            drift_times_ms=times_ms[in_time],
            drifts=drift[in_time] @ weights,
        )

    def predict(self, traits: Array, times_ms: Array | None = None) -> Array:
        """The refined points (frames, 2) of frames with these traits. Without times, they follow every example."""
        local = _nearness(traits * self.per_reach, self.places, self.squared_lengths) @ self.local_weights
        if times_ms is None:
            drift = self.drifts[-1]
        else:
            drift = np.column_stack([np.interp(times_ms, self.drift_times_ms, axis) for axis in self.drifts.T])
        return traits @ self.slopes + local + drift + self.offset


def _slope_spreads(settings: RefinementSettings) -> Array:
    spreads = np.zeros(layout.TRAIT_COUNT)
    spreads[layout.HEAD] = settings.head_slope
    spreads[layout.POSITION] = settings.position_slope
    spreads[layout.EYE_PART] = settings.eye_part_slope
    spreads[layout.CUES] = settings.cue_slope
    spreads[layout.APPEARANCE] = settings.appearance_slope
    return spreads


def _per_reach(settings: RefinementSettings) -> Array:
    factors = np.zeros(layout.TRAIT_COUNT)
    factors[layout.HEAD] = 1 / settings.head_reach
    factors[layout.POSITION] = 1 / settings.position_reach
    factors[layout.APPEARANCE] = 1 / settings.appearance_reach
    return factors


def _nearness(rows: Array, columns: Array, squared_lengths: Array) -> Array:
    """exp(−distance) (m, n) between `rows` (m, traits) and `columns` (traits, n), whose squared lengths are given."""
    squared_distances = (rows * rows).sum(axis=1)[:, None] + squared_lengths - 2 * rows @ columns
    return np.exp(-np.sqrt(np.maximum(squared_distances, 0)))


def _nearness_in_time(times_ms: Array, reach_ms: float) -> Array:
    """(n, n). An example with no time has no drift."""
    return np.nan_to_num(np.exp(-np.abs(times_ms[:, None] - times_ms) / reach_ms))


def _count_checks_before(times_ms: Array, are_of_checks: Array) -> Array:
    """How many checks had begun by each example's time (n,). An example with no time comes before them all."""
    dot_times_ms = np.sort(times_ms[are_of_checks])
    starts_ms = dot_times_ms[np.diff(dot_times_ms, prepend=-np.inf) > WITHIN_CHECK_MS]
    return (starts_ms <= times_ms[:, None]).sum(axis=1)


def _doubt(
    covariance: Array, residuals: Array, noises: Array, stray_shares: Array, screen_area: float
) -> tuple[Array, Array]:
    """Each example's belief (n,), and the variance (n,) of the noise that it is fitted with."""
    is_look = stray_shares > 0
    beliefs = np.ones(len(noises))
    variances = noises**2
    for _ in range(BELIEF_ROUNDS if is_look.any() else 0):
        errors, uncertainties = _leave_each_out(covariance, variances, residuals)
        expected_variances = uncertainties + noises**2
        squared_errors = (errors * errors).sum(axis=1) / expected_variances
        scale = _usual_scale(squared_errors[is_look], beliefs[is_look])

        # Bayes' rule, between Student's t round the prediction and any place on the screen.
        surprise = 1 + squared_errors / scale / DEGREES_OF_FREEDOM
        density = surprise ** (-DEGREES_OF_FREEDOM / 2 - 1) / (2 * np.pi * scale * expected_variances)
        if_real = (1 - stray_shares) * density
        beliefs = if_real / (if_real + stray_shares / screen_area)

        # A real look in the tail of the distribution counts for less too.
        tail_weights = np.minimum((DEGREES_OF_FREEDOM + 2) / DEGREES_OF_FREEDOM / surprise, 1)
        weights = np.maximum(beliefs**CAUTION * tail_weights, MIN_WEIGHT)
        variances = noises**2 / np.where(is_look, weights, 1)
    return beliefs, variances


def _leave_each_out(covariance: Array, noise_variances: Array, residuals: Array) -> tuple[Array, Array]:
    """Each example's error (n, 2) under a fit to the others, and the variance (n,) of that fit there.

    One inverse gives them all (Rasmussen and Williams, Gaussian Processes for Machine Learning, Eq. 5.12).
    """
    precision = np.linalg.inv(covariance + np.diag(noise_variances))
    variances = 1 / precision.diagonal()
    errors = precision @ residuals * variances[:, None]
    return errors, np.maximum(variances - noise_variances, 0)


def _usual_scale(squared_errors: Array, beliefs: Array) -> float:
    """The factor from the settings' variances to this person's, by the median of the looks that are believed."""
    scales = np.append(squared_errors / MEDIAN_SQUARED_ERROR, PRIOR_SCALE)
    return float(np.quantile(scales, 0.5, weights=np.append(beliefs, PRIOR_LOOKS), method="inverted_cdf"))
