"""Judges a calibration, only ever at targets that its fit never saw."""

from contextlib import suppress

import numpy as np

from calibration.calibrator import STRAY_FACTOR, Calibrator, Prediction
from calibration.groups import group_targets
from calibration.screen import Screen
from calibration.verdict import FAIR_DEG, GOOD_DEG, Method, TargetResult, Validation
from models.errors import UserError
from models.geometry import Array, angle_between_deg
from models.observe import Observation

LEAST_TRACKED = 0.5
FEW_PIXELS_PER_MM = 1.0
HEAD_MOVED_MM, HEAD_TURNED_DEG = 35.0, 8.0
HARD_TO_READ_DEG = 7.0


def validate(
    calibrator: Calibrator, fitted: Observation, observed: Observation, targets_px: Array, shown: int
) -> Validation:
    """At `shown` new targets, from consecutive frames. `fitted` are the calibration's frames, to tell what changed."""
    return _judge("new targets", calibrator, calibrator.predict(observed), targets_px, fitted, observed, True, shown)


def cross_validate(calibrator: Calibrator, observed: Observation, targets_px: Array, consecutive: bool) -> Validation:
    """At each of the calibration's own targets, by a whole new fit to the others."""
    groups = group_targets(targets_px)
    merged = Prediction.nothing(len(groups))
    for held in (groups == group for group in range(groups.max() + 1)):
        with suppress(UserError):  # Too few targets remain: this one stays untracked.
            others = Calibrator(observed.select(~held), targets_px[~held], calibrator.screen)
            merged.fill(held, others.predict(observed.select(held)))
    # The others' fit knows nothing of how narrow the eyes are at this target, so blinks are the full fit's to judge.
    merged.blinking[:] = (merged.confidence == 0) | calibrator.predict(observed).blinking
    return _judge("targets left out", calibrator, merged, targets_px, observed, observed, consecutive)


def separation_deg(first_px: Array, second_px: Array, screen: Screen, distance_mm: float) -> Array:
    """The angle between points (n, 2) for an eye straight in front of the screen's centre."""
    first, second = (np.insert(screen.to_mm(points), 2, distance_mm, axis=-1) for points in (first_px, second_px))
    return angle_between_deg(first, second)


def _judge(
    method: Method,
    calibrator: Calibrator,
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
    looked = [(result.target_px, np.array(result.gaze_px)) for result in results if result.gaze_px]
    offsets = np.array([(target, gaze.mean(axis=0)) for target, gaze in looked]).reshape(-1, 2, 2)
    steps = np.array([pair for _, gaze in looked if consecutive for pair in zip(gaze, gaze[1:], strict=False)])

    def sizes(pairs: Array) -> Array:
        first, second = pairs[:, 0], pairs[:, 1]
        return np.array([np.hypot(*(first - second).T), separation_deg(first, second, screen, calibrator.distance_mm)])

    errors = sizes(offsets)
    accuracy = errors.mean(axis=1).tolist() if looked else [None, None]
    precision = np.sqrt((sizes(steps) ** 2).mean(axis=1)).tolist() if len(steps) else [None, None]
    lost = seen.mean() < LEAST_TRACKED or len(looked) < 0.75 * max(shown, len(results))
    error_deg = np.inf if lost else errors[1].mean()
    return Validation(
        method=method,
        accuracy_px=accuracy[0],
        accuracy_deg=accuracy[1],
        precision_px=precision[0],
        precision_deg=precision[1],
        tracked=seen.mean(),
        distance_mm=calibrator.distance_mm,
        estimated=screen.size_source == "guess" or screen.distance_mm is None,
        verdict="good" if error_deg < GOOD_DEG else "fair" if error_deg < FAIR_DEG else "poor",
        cause="" if error_deg < GOOD_DEG else _likely_cause(lost, errors[1], fitted, observed),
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
    if np.median(observed.doubt_deg.min(axis=1)) > HARD_TO_READ_DEG:
        return "Your eyes are hard to read. Light your face from the front, and tilt glasses to lose reflections."
    return "Your gaze did not match the targets closely. Keep your head still and look at the very centre of each."
