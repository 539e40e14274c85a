"""Corrects the geometry's point by how the eyes look, from the calibration's own frames.

The geometry's point has a head's part, which is where it would be with the eyes at rest in the head, and an eyes'
part, which is the rest. The head's part stays with the geometry, which knows it better. For the eyes' part, a frame's
appearance is rebuilt as a weighted sum of exemplars (`reconstruction.py`), and the same weights w give

    correction = fade × (w · residuals + handover × (w · eye parts − the frame's own eye part))

The first term carries over what the geometry missed at those exemplars. The second replaces a share of the geometry's
own reading of the eyes with the reconstructed one. The fade falls from 1 as the head or the eyes leave the calibrated
range, where the exemplars have nothing to say.
"""

import math
from collections import defaultdict

import numpy as np

from calibration.mapping.embedding import AppearanceEmbedding
from calibration.mapping.exemplars import Exemplars, weighted_spread
from calibration.mapping.fit import GeometryFit
from calibration.mapping.groups import Groups
from calibration.mapping.reconstruction import Neighbourhood
from calibration.mapping.settings import MapperSettings
from models.geometry import Array, midpoint
from models.observe import Observation

MAX_REMEMBERED_NEIGHBOURHOODS = 64
"""A calibration on many targets has more than this, but a frame's is mostly one that was just used."""


class AppearanceCorrection:
    """The correction for one person."""

    def __init__(
        self,
        observed: Observation,
        exemplars: Exemplars,
        fit: GeometryFit,
        eye_parts_mm: Array,
        residuals_mm: Array,
        settings: MapperSettings,
    ) -> None:
        """Fit to a calibration, given the geometry's eye parts and the targets less its points, each (frames, 2)."""
        self._settings = settings
        self._exemplars = exemplars
        self._ridges = settings.ridge / exemplars.weights
        self._head_poses = exemplars.average(_head_poses(observed))
        self._residuals_mm = exemplars.average(residuals_mm)
        self._eye_parts_mm = exemplars.average(eye_parts_mm)
        self._min_eye_part_mm = self._eye_parts_mm.min(axis=0)
        self._max_eye_part_mm = self._eye_parts_mm.max(axis=0)

        true_eye_parts_mm = self._eye_parts_mm + self._residuals_mm
        centred_mm = true_eye_parts_mm - np.average(true_eye_parts_mm, axis=0, weights=exemplars.weights)
        self._gazes = centred_mm / weighted_spread(true_eye_parts_mm, exemplars.weights)
        self._embedding = AppearanceEmbedding.fit(observed, fit.weights, exemplars, self._gazes, settings)
        self._neighbourhoods: dict[frozenset[int], tuple[Array, Neighbourhood]] = {}
        self._handover = self._fit_handover(exemplars.average(fit.held_out_residuals_mm))

    def predict(self, observed: Observation, appearances: Array, eye_parts_mm: Array, hidden: Array) -> Array:
        """Shifts in mm (frames, 2), given the geometry's `eye_parts_mm`, and each eye `hidden` from 0 to 1."""
        weights = self._reconstruct(self._embedding.embed(appearances, hidden))
        carried_over_mm = weights @ self._residuals_mm
        replaced_mm = self._handover * (weights @ self._eye_parts_mm - eye_parts_mm)

        familiarity = pose_familiarity(_head_poses(observed), self._head_poses, self._settings.fade_head_deg)
        beyond_range_mm = eye_parts_mm - eye_parts_mm.clip(self._min_eye_part_mm, self._max_eye_part_mm)
        fade = familiarity / (1 + (beyond_range_mm**2).sum(axis=1) / self._settings.fade_gaze_mm**2)
        return fade[:, None] * (carried_over_mm + replaced_mm)

    def _reconstruct(self, points: Array, without_groups: Groups | None = None) -> Array:
        """The weights (points, exemplars) that rebuild each embedded appearance. All but its neighbours' are zero.

        Points that have the same neighbours are solved together, which is many times quicker.
        """
        rows_by_groups = defaultdict(list)
        for row, point in enumerate(points):
            groups = self._nearest_groups(point, None if without_groups is None else without_groups[row])
            rows_by_groups[groups].append(row)

        weights = np.zeros((len(points), len(self._gazes)))
        for groups, rows in rows_by_groups.items():
            members, neighbourhood = self._neighbourhood(groups)
            weights[np.array(rows)[:, None], members] = neighbourhood.weights(points[rows])
        return weights

    def _nearest_groups(self, point: Array, without_group: int | None) -> frozenset[int]:
        """Neighbours come in whole groups, since the exemplars of one target alone span no gaze at all."""
        differences = self._embedding.exemplar_points - point
        by_distance = np.vecdot(differences, differences).argsort()
        nearest_first = dict.fromkeys(self._exemplars.groups[by_distance].tolist())
        nearest_first.pop(without_group, None)
        return frozenset(list(nearest_first)[: self._settings.neighbour_groups])

    def _neighbourhood(self, groups: frozenset[int]) -> tuple[Array, Neighbourhood]:
        """The indices of these groups' exemplars, and the neighbourhood that they make."""
        if remembered := self._neighbourhoods.get(groups):
            return remembered
        if len(self._neighbourhoods) >= MAX_REMEMBERED_NEIGHBOURHOODS:
            self._neighbourhoods.clear()
        members = np.flatnonzero(np.isin(self._exemplars.groups, list(groups)))
        neighbourhood = Neighbourhood(
            appearances=self._embedding.exemplar_points[members],
            gazes=self._gazes[members],
            ridges=self._ridges[members],
            settings=self._settings.reconstruction,
        )
        self._neighbourhoods[groups] = members, neighbourhood
        return members, neighbourhood

    def _fit_handover(self, held_out_residuals_mm: Array) -> Array:
        """For each axis, the share (2,) that best predicts groups that are left out, shrunk toward its prior.

        With an exemplar's own group left out, its error is linear in the share: error + share × slope.
        """
        exemplars = self._exemplars
        group_count = len(set(exemplars.groups))
        if group_count < 2:
            return np.zeros(2)
        weights = self._reconstruct(self._embedding.exemplar_points, without_groups=exemplars.groups)
        errors_mm = weights @ self._residuals_mm - held_out_residuals_mm
        slopes_mm = weights @ self._eye_parts_mm - self._eye_parts_mm

        prior_mean = self._settings.handover_mean
        noise_mm2 = exemplars.weights @ (errors_mm + prior_mean * slopes_mm) ** 2 / group_count
        prior_weight = noise_mm2 / self._settings.handover_spread**2 + 1e-9
        numerator = prior_weight * prior_mean - exemplars.weights @ (errors_mm * slopes_mm)
        denominator = prior_weight + exemplars.weights @ slopes_mm**2
        return np.clip(numerator / denominator, 0, 1)


def pose_familiarity(poses: Array, known_poses: Array, half_deg: float) -> Array:
    """For each of `poses` (frames, n): 1 if it is among `known_poses`, and a half at `half_deg` from the nearest."""
    differences = poses[:, None] - known_poses
    to_nearest_squared = np.vecdot(differences, differences).min(axis=1)
    return 1 / (1 + to_nearest_squared / math.radians(half_deg) ** 2)


def _head_poses(observed: Observation) -> Array:
    """(frames, 3): pitch and yaw as the camera sees them, which a sideways shift changes too, and the log distance."""
    left_eye_depth_mm = observed.origins_camera_mm[:, 0, 2:]
    return np.concatenate([midpoint(observed.head), np.log(left_eye_depth_mm)], axis=1)
