"""Judges a calibration, only ever at targets that its fit never saw."""

from typing import NamedTuple

from calibration.coverage import covers_screen
from calibration.following import measure_following
from calibration.mapping.groups import group_masks, group_targets
from calibration.mapping.mapper import GazeMapper, Prediction
from calibration.validation.causes import TARGETS_TOO_CLOSE, TOO_FEW_TARGETS, UPSIDE_DOWN, likely_cause
from calibration.validation.quality import GazeError, mean_of_known, mean_offset, measure_targets, median_error
from calibration.validation.result import FAIR_DEG, GOOD_DEG, Method, TargetResult, Validation, Verdict
from models.errors import UserError
from models.geometry import Array
from models.observe import Observation

MIN_SHARE_OF_FRAMES = 0.5
MIN_SHARE_OF_TARGETS = 0.75
"""With gaze in fewer frames or at fewer targets than these shares, the verdict is poor whatever the accuracy."""


class _Trial(NamedTuple):
    """Frames that a mapping was tried on, and what it made of them."""

    method: Method
    observed: Observation
    targets_px: Array
    points_px: Array
    has_gaze: Array
    is_consecutive: bool
    targets_shown: int = 0
    """It is more than `targets_px` hold if the face was never seen at some."""


def validate(
    mapper: GazeMapper,
    calibrated: Observation,
    observed: Observation,
    targets_px: Array,
    targets_shown: int,
) -> Validation:
    """Judge by consecutive frames at new targets. `calibrated` are the calibration's frames, to tell what changed.

    An earlier validation may have shown the same targets. Each is judged without what was learned at its place.
    """
    prediction = mapper.predict(observed)
    for members in group_masks(group_targets(targets_px)):
        unaware = mapper.without_looks_at(targets_px[members].mean(axis=0))
        prediction.points_px[members] = unaware.map_traits(prediction.traits[members])
    trial = _Trial(
        method="new targets",
        observed=observed,
        targets_px=targets_px,
        points_px=prediction.points_px,
        has_gaze=~prediction.blinking,
        is_consecutive=True,
        targets_shown=targets_shown,
    )
    return _judge(trial, mapper, calibrated)


def cross_validate(mapper: GazeMapper, observed: Observation, targets_px: Array, consecutive: bool) -> Validation:
    """Judge at each of the calibration's own targets, by a whole new fit to the others."""
    held_out = Prediction.without_gaze(len(targets_px))
    for members in group_masks(group_targets(targets_px)):
        others = observed.select(~members)
        try:
            refit = GazeMapper.fit(
                others, targets_px[~members], mapper.screen, mapper.settings, mapper.monocular_offsets
            )
        except UserError:  # Too few targets remain, so this one stays without gaze.
            continue
        held_out.fill(members, refit.predict(observed.select(members)))
    was_predicted = held_out.confidence != 0
    # A refit knows nothing of how narrow the eyes are at the missing target, so blinks are the full fit's to judge.
    has_gaze = was_predicted & ~mapper.predict(observed).blinking
    trial = _Trial("targets left out", observed, targets_px, held_out.points_px, has_gaze, consecutive)
    return _judge(trial, mapper, observed)


def _judge(trial: _Trial, mapper: GazeMapper, calibrated: Observation) -> Validation:
    screen = mapper.screen
    results = _results_by_target(trial)
    qualities = measure_targets(results, screen, mapper.distance_mm)
    with_precision = qualities if trial.is_consecutive else []
    accuracy = _measure_accuracy(trial.method, results, mapper)
    tracked = trial.has_gaze.mean()
    targets_shown = max(trial.targets_shown, len(results))
    is_own_targets = trial.method == "targets left out"

    verdict: Verdict = "poor"
    if accuracy is None or tracked < MIN_SHARE_OF_FRAMES or len(qualities) < MIN_SHARE_OF_TARGETS * targets_shown:
        cause = TOO_FEW_TARGETS
    elif is_own_targets and not covers_screen(trial.targets_px[trial.has_gaze], screen):
        cause = TARGETS_TOO_CLOSE
        accuracy = None  # Targets that lie close together predict each other well, however bad the rest is.
    elif is_own_targets and measure_following(trial.observed, trial.targets_px).is_upside_down:
        cause = UPSIDE_DOWN
    else:
        verdict = _verdict(accuracy.deg)
        errors_deg = [quality.accuracy_deg for quality in qualities]
        cause = "" if verdict == "good" else likely_cause(errors_deg, calibrated, trial.observed)

    return Validation(
        method=trial.method,
        accuracy_px=accuracy.px if accuracy else None,
        accuracy_deg=accuracy.deg if accuracy else None,
        precision_px=mean_of_known(quality.rms_step_px for quality in with_precision),
        precision_deg=mean_of_known(quality.rms_step_deg for quality in with_precision),
        tracked=tracked,
        distance_mm=mapper.distance_mm,
        estimated=screen.size_source == "guess" or screen.distance_mm is None,
        verdict=verdict,
        cause=cause,
        targets=results,
    )


def _measure_accuracy(method: Method, results: list[TargetResult], mapper: GazeMapper) -> GazeError | None:
    """New targets give the field's usual measure, and targets left out the median sample's error.

    Those frames were never screened for looks elsewhere, which would spoil a mean. And noise, which a target's mean
    gaze hides, is most of what a dim or distant camera costs. docs/accuracy.md compares the figure with the real error.
    """
    measure = mean_offset if method == "new targets" else median_error
    return measure(results, mapper.screen, mapper.distance_mm)


def _results_by_target(trial: _Trial) -> list[TargetResult]:
    results = []
    for members in group_masks(group_targets(trial.targets_px)):
        frames = members & trial.has_gaze
        # A moving target's frames are shifted to its mean place, so that its motion is not counted as error.
        centre_px = trial.targets_px[members].mean(axis=0)
        gaze_px = trial.points_px[frames] - trial.targets_px[frames] + centre_px
        results.append(TargetResult(target_px=centre_px.round(1).tolist(), gaze_px=gaze_px.round(1).tolist()))
    return results


def _verdict(accuracy_deg: float) -> Verdict:
    if accuracy_deg < GOOD_DEG:
        return "good"
    if accuracy_deg < FAIR_DEG:
        return "fair"
    return "poor"
