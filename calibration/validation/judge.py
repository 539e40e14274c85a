"""Judges a calibration, only ever at targets that its fit never saw."""

from contextlib import suppress

import numpy as np

from calibration.mapping.groups import group_targets
from calibration.mapping.mapper import STRAY_FACTOR, GazeMapper, Prediction
from calibration.validation.quality import average, measure_targets
from calibration.validation.result import FAIR_DEG, GOOD_DEG, Method, TargetResult, Validation
from models.errors import UserError
from models.geometry import Array
from models.observe import Observation

MIN_TRACKED = 0.5
FEW_PIXELS_PER_MM = 1.0
HEAD_MOVED_MM, HEAD_TURNED_DEG = 35.0, 8.0
HARD_TO_READ_DEG = 7.0


def validate(
    calibrator: GazeMapper, fitted: Observation, observed: Observation, targets_px: Array, shown: int, drift_px: Array
) -> Validation:
    """At `shown` new targets, from consecutive frames. `fitted` are the calibration's frames, to tell what changed."""
    prediction = calibrator.predict(observed)
    prediction.points_px[:] += drift_px
    return _judge("new targets", calibrator, prediction, targets_px, fitted, observed, True, shown)


def cross_validate(calibrator: GazeMapper, observed: Observation, targets_px: Array, consecutive: bool) -> Validation:
    """At each of the calibration's own targets, by a whole new fit to the others."""
    groups = group_targets(targets_px)
    merged = Prediction.nothing(len(groups))
    for held in (groups == group for group in range(groups.max() + 1)):
        with suppress(UserError):  # Too few targets remain: this one stays untracked.
            others = GazeMapper(
                observed.select(~held), targets_px[~held], calibrator.screen, calibrator.monocular_offsets
            )
            merged.fill(held, others.predict(observed.select(held)))
    # The others' fit knows nothing of how narrow the eyes are at this target, so blinks are the full fit's to judge.
    merged.blinking[:] = (merged.confidence == 0) | calibrator.predict(observed).blinking
    return _judge("targets left out", calibrator, merged, targets_px, observed, observed, consecutive)


def _judge(
    method: Method,
    calibrator: GazeMapper,
    prediction: Prediction,
    targets_px: Array,
    fitted: Observation,
    observed: Observation,
    consecutive: bool,
    shown: int = 0,
) -> Validation:
    screen, groups, seen = calibrator.screen, group_targets(targets_px), ~prediction.blinking
    results = []
    for group in range(groups.max() + 1):
        # A moving target's frames are shifted to its mean place, so that its motion is not counted as error.
        centre, frames = targets_px[groups == group].mean(axis=0), (groups == group) & seen
        gaze = prediction.points_px[frames] - targets_px[frames] + centre
        results.append(TargetResult(target_px=centre.round(1).tolist(), gaze_px=gaze.round(1).tolist()))
    errors_px, errors_deg, steps_px, steps_deg, _ = measure_targets(results, screen, calibrator.distance_mm).T
    lost = seen.mean() < MIN_TRACKED or len(errors_deg) < 0.75 * max(shown, len(results))
    error_deg = np.inf if lost else errors_deg.mean()
    return Validation(
        method=method,
        accuracy_px=average(errors_px),
        accuracy_deg=average(errors_deg),
        precision_px=average(steps_px) if consecutive else None,
        precision_deg=average(steps_deg) if consecutive else None,
        tracked=seen.mean(),
        distance_mm=calibrator.distance_mm,
        estimated=screen.size_source == "guess" or screen.distance_mm is None,
        verdict="good" if error_deg < GOOD_DEG else "fair" if error_deg < FAIR_DEG else "poor",
        cause="" if error_deg < GOOD_DEG else _likely_cause(lost, errors_deg, fitted, observed),
        targets=results,
    )


def _likely_cause(lost: bool, errors_deg: Array, fitted: Observation, observed: Observation) -> str:
    if lost:
        return "Too few targets were seen with open eyes. Look at each target until it moves on."
    moved_mm = np.linalg.norm(fitted.origins_camera_mm.mean(axis=(0, 1)) - observed.origins_camera_mm.mean(axis=(0, 1)))
    turned_deg = np.degrees(np.linalg.norm(fitted.head.mean(axis=(0, 1)) - observed.head.mean(axis=(0, 1))))
    if moved_mm > HEAD_MOVED_MM or turned_deg > HEAD_TURNED_DEG:
        return "Your head moved after the calibration. Sit in a position that you can keep."
    if errors_deg.max() > STRAY_FACTOR * np.median(errors_deg):
        return "One target is far off, so you may have looked away. Look at the very centre of each."
    if np.median(observed.pixels_per_mm) < FEW_PIXELS_PER_MM:
        return "Your eyes are only a few pixels wide in the picture. Sit closer to the camera."
    if np.median(observed.expected_error_deg.min(axis=1)) > HARD_TO_READ_DEG:
        return "Your eyes are hard to read. Light your face from the front, and tilt glasses to lose reflections."
    return "Your gaze did not match the targets closely. Keep your head still and look at the very centre of each."
