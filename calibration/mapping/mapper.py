"""One person's mapping from observations to the screen: geometry first, then reconstruction of what is left."""

from typing import NamedTuple

import numpy as np

from calibration.mapping.appearance import AppearanceCorrection
from calibration.mapping.fit import fit_geometry
from calibration.mapping.groups import Groups, group_medians, group_targets, split_by_head
from calibration.mapping.rays import USUAL_DOUBT_DEG, fuse
from calibration.screen import Screen
from models.errors import UserError
from models.geometry import Array
from models.observe import Observation

MIN_TARGETS = 3
SHUT_MM = 2.0
"""No eye this narrow can be read."""
BLINK_SHARE = 0.7
"""Of the narrowest opening with which this person looked at a target."""
MIN_FAMILIAR = 0.4
HIDDEN_RATIO, HIDDEN_SHARPNESS = 1.4, 12
PLAUSIBLE_DISTANCE_MM = 200, 3000
MAX_STRAYS = 2
STRAY_FACTOR, STRAY_DEG = 3.0, 4.0


class Prediction(NamedTuple):
    """Each field has a row for each frame."""

    points_px: Array
    blinking: np.ndarray
    confidence: Array
    """From 0 to 1. It falls as the eyes get harder to read and as the head leaves its calibrated poses."""
    in_range: np.ndarray
    """Whether the head is near a pose that was calibrated."""
    opening_mm: Array

    @classmethod
    def nothing(cls, frames: int) -> "Prediction":
        return cls(
            np.zeros((frames, 2)), np.ones(frames, bool), np.zeros(frames), np.zeros(frames, bool), np.zeros(frames)
        )

    def fill(self, frames: np.ndarray, part: "Prediction") -> None:
        for column, values in zip(self, part, strict=True):
            column[frames] = values


def opening_mm(observed: Observation) -> Array:
    """How far the eyes are open, by the network and by the landmarks, mostly of the eye that is easier to see."""
    by_landmarks = observed.lids_mm[..., 0] - observed.lids_mm[..., 1]
    return ((observed.opening_mm + by_landmarks) / 2 * observed.reliability).sum(axis=-1)


class GazeMapper:
    def __init__(
        self, observed: Observation, targets_px: Array, screen: Screen, monocular_offsets: Array | float = 0.0
    ) -> None:
        """Fit to frames of someone shown `targets_px` (frames, 2). `lone_shifts` come from `models.observe`."""
        readable = _readable(observed, group_targets(targets_px))
        observed, targets_mm = observed.select(readable), screen.to_mm(targets_px[readable])
        if not readable.any() or (groups := group_targets(targets_mm)).max() + 1 < MIN_TARGETS:
            raise UserError(f"There is nothing to fit: open eyes were seen at fewer than {MIN_TARGETS} targets.")
        target_groups, groups = groups, split_by_head(groups, observed)
        fit = fit_geometry(observed, targets_mm, groups, screen)
        self.screen, self.monocular_offsets = screen, monocular_offsets
        self._usual_doubts_deg = np.median(observed.expected_error_deg, axis=0)
        self._rays = fit.model.beside_still_eyes()
        points_mm, eye_parts_mm = self.cast(observed)
        self._correction = AppearanceCorrection(observed, groups, fit, eye_parts_mm, targets_mm - points_mm)
        self._blink_mm = BLINK_SHARE * _narrowest_look_mm(observed, groups, fit.weights)
        fitted_distance_mm = np.average(fit.model.eyes_mm(observed)[0, :, :, 2].mean(axis=1), weights=fit.weights)
        self.distance_mm = screen.distance_mm or float(np.clip(fitted_distance_mm, *PLAUSIBLE_DISTANCE_MM))
        strays = _stray_groups(fit.held_out_misses_mm, target_groups, self.distance_mm)
        self.outlier_targets_px = screen.to_px(
            np.array([targets_mm[target_groups == g].mean(axis=0) for g in strays]).reshape(-1, 2)
        )
        """Targets that disagree with all the others, and are worth showing again."""

    def predict(self, observed: Observation) -> Prediction:
        hidden = self._hidden(observed)
        reliability = observed.reliability * (1 - hidden)
        observed = observed._replace(
            reliability=reliability / reliability.sum(axis=1, keepdims=True),
            network_gaze=observed.network_gaze - hidden[:, ::-1, None] * self.monocular_offsets,
        )
        points_mm, eye_parts_mm = self.cast(observed)
        correction_mm, familiarity = self._correction.predict(observed, eye_parts_mm, hidden)
        expected_error_deg = (observed.expected_error_deg * observed.reliability).sum(axis=1)
        confidence = np.sqrt(familiarity) / (1 + (expected_error_deg / USUAL_DOUBT_DEG) ** 2)
        return Prediction(
            self.screen.to_px(points_mm + correction_mm),
            (opening := opening_mm(observed)) < self._blink_mm,
            confidence,
            familiarity > MIN_FAMILIAR,
            opening,
        )

    def _hidden(self, observed: Observation) -> Array:
        """From 0 to 1 for each eye, as it gets harder to read than the other, beyond what is usual for this person."""
        doubts = observed.expected_error_deg / self._usual_doubts_deg
        return 1 - 1 / (1 + (doubts / doubts[:, ::-1] / HIDDEN_RATIO) ** HIDDEN_SHARPNESS)

    def cast(self, observed: Observation) -> tuple[Array, Array]:
        """The geometry's points, and the part of them that is due to the eyes' turn in the head."""
        points_mm, with_still_eyes_mm = fuse(self._rays.eye_points_mm(observed), observed)
        return points_mm, points_mm - with_still_eyes_mm


def _readable(observed: Observation, groups: Groups) -> np.ndarray:
    """Frames whose eyes are open, and about as open as in the other frames of that target."""
    openings = opening_mm(observed)
    usual = np.array([np.quantile(openings[groups == group], 0.75) for group in range(groups.max() + 1)])
    return openings > np.maximum(SHUT_MM, BLINK_SHARE * usual[groups])


def _stray_groups(held_out_misses_mm: Array, groups: Groups, distance_mm: float) -> list[int]:
    misses = np.hypot(*group_medians(held_out_misses_mm, groups).T)
    limit = max(STRAY_FACTOR * np.median(misses), distance_mm * np.radians(STRAY_DEG))
    return [group for group in misses.argsort()[-MAX_STRAYS:] if misses[group] > limit]


def _narrowest_look_mm(observed: Observation, groups: Groups, weights: Array) -> float:
    openings, trusted = opening_mm(observed), weights > 0
    return min(float(np.median(openings[trusted & (groups == group)])) for group in set(groups[trusted]))
