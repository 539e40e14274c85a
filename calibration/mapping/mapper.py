"""One person's mapping from observations to the screen: geometry, a correction by appearance, and a refinement."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from calibration.mapping.appearance import AppearanceCorrection, pose_familiarity
from calibration.mapping.embedding import describe_appearance
from calibration.mapping.exemplars import Exemplars
from calibration.mapping.eyelids import eye_opening_mm, find_open_eyes, narrowest_opening_mm
from calibration.mapping.fit import GeometryFit, fit_geometry
from calibration.mapping.groups import (
    Groups,
    count_groups,
    equal_shares,
    group_medians,
    group_targets,
    split_by_head_pose,
)
from calibration.mapping.priors import SCREEN_SCALE_SPREADS, USUAL_EXPECTED_ERROR_DEG
from calibration.mapping.rays import RayModel, fuse_eyes
from calibration.mapping.refinement import Example, Refinement
from calibration.mapping.settings import DEFAULT_SETTINGS, MapperSettings
from calibration.mapping.traits import POINT, POSE, TRAIT_COUNT, TraitReader
from calibration.screen import Screen
from models.errors import UserError
from models.geometry import Array
from models.observe import Observation

MIN_TARGETS = 3
MIN_DISTANCE_MM = 200
MAX_DISTANCE_MM = 3000
WIDEST_LENS_SHARE = 0.6
"""Through a webcam's widest lens, a face is this share as far away as its size suggests."""

MAX_OUTLIER_TARGETS = 2
OUTLIER_FACTOR = 3.0
"""A target is an outlier if its error is this many times the median target's, and over `MIN_OUTLIER_DEG`."""
MIN_OUTLIER_DEG = 4.0
BELIEVED = 0.5
"""A known look is taken to have been real if its belief is above this."""
SAME_PLACE = 0.002
"""Two targets that are within this many radians are one dot, shown twice."""

Change = Literal["none", "face", "picture", "posture"]
"""What is no longer as it was in the calibration, so that the accuracy which was measured then does not hold."""


class Prediction(NamedTuple):
    """What the mapper makes of some frames. Each field has a row for each frame."""

    points_px: Array
    blinking: Array
    confidence: Array
    """From 0 to 1. It falls as the eyes get harder to read, the face is covered, or the head leaves its poses."""
    change: Array
    """Each is a `Change`."""
    opening_mm: Array
    traits: Array
    """From which `GazeMapper.map_traits` gives the point again, under any later fit."""

    @classmethod
    def without_gaze(cls, frames: int) -> Prediction:
        """Frames that all count as blinks until they are filled in."""
        return cls(
            points_px=np.zeros((frames, 2)),
            blinking=np.ones(frames, bool),
            confidence=np.zeros(frames),
            change=np.full(frames, "none", object),
            opening_mm=np.zeros(frames),
            traits=np.zeros((frames, TRAIT_COUNT)),
        )

    def select(self, frame: int) -> Prediction:
        """One frame's own values."""
        return Prediction._make(field[frame] for field in self)

    def fill(self, frames: Array, part: Prediction) -> None:
        """Copy `part` into the rows that the index or mask `frames` selects."""
        for column, values in zip(self, part, strict=True):
            column[frames] = values


@dataclass(frozen=True)
class GazeMapper:
    """Maps observations of one person to points on one screen. `fit` makes one."""

    screen: Screen
    settings: MapperSettings
    rays: RayModel
    """The fitted geometry, paired with its copy whose eyes stay still."""
    frame_shares: Array
    """Each calibration frame's share of its target. It is 0 for a blink."""
    appearance: AppearanceCorrection
    trait_reader: TraitReader
    calibration_examples: list[Example]
    looks: Sequence[Example]
    """The known looks that it has learned since."""
    refinement: Refinement
    """Fitted to both."""
    known_poses: Array
    """(n, 5): the head's traits in all the examples that are believed."""
    monocular_offsets: Array
    """(2, 2): how each eye's gaze shifts when the other cannot be seen."""
    usual_expected_errors_deg: Array
    """(2,): what the network expected of each eye during the calibration."""
    usual_contrasts: Array
    """(2,): of each eye during the calibration."""
    usual_misfit_mm: float
    """Of the landmarks during the calibration."""
    narrowest_opening_mm: float
    """Of the eyes, at the target where it was least."""
    distance_mm: float
    """From the eyes to the screen: as measured, or else as estimated."""
    outlier_targets_px: Array
    """(n, 2): targets that disagree with all the others, and are worth showing again."""

    @classmethod
    def fit(
        cls,
        observed: Observation,
        targets_px: Array,
        screen: Screen,
        settings: MapperSettings = DEFAULT_SETTINGS,
        monocular_offsets: Array | None = None,
    ) -> GazeMapper:
        """Fit to frames of someone who was shown `targets_px` (frames, 2). Too few raise `UserError`."""
        is_open = find_open_eyes(observed, group_targets(targets_px), settings.blink_share)
        observed = observed.select(is_open)
        targets_mm = screen.to_mm(targets_px[is_open])
        target_groups = _group_enough_targets(targets_mm)
        groups = split_by_head_pose(target_groups, observed)

        geometry = fit_geometry(observed, targets_mm, groups, screen, settings)
        rays = geometry.model.paired_with_still_eyes()
        points_mm, eye_parts_mm = _cast_rays(rays, observed)
        distance_mm = screen.distance_mm or _estimate_distance_mm(geometry, observed, screen)

        exemplars = Exemplars.choose(groups, geometry.weights, settings.exemplars_per_group)
        appearance = AppearanceCorrection(observed, exemplars, geometry, eye_parts_mm, targets_mm - points_mm, settings)
        feature_weight = settings.refinement.feature_weight
        reader = TraitReader.fit(observed, eye_parts_mm, geometry.weights, distance_mm, feature_weight)
        traits = _read_traits(observed, np.zeros_like(points_mm), rays, appearance, reader, settings)
        examples = _examples_of(exemplars, traits, targets_mm / distance_mm, settings)

        frame_shares = np.zeros(len(is_open))
        frame_shares[is_open] = equal_shares(groups)
        return cls(
            screen=screen,
            settings=settings,
            rays=rays,
            frame_shares=frame_shares,
            appearance=appearance,
            trait_reader=reader,
            calibration_examples=examples,
            looks=(),
            refinement=_refine(examples, screen, distance_mm, settings),
            known_poses=exemplars.average(traits)[:, POSE],
            monocular_offsets=np.zeros((2, 2)) if monocular_offsets is None else monocular_offsets,
            usual_expected_errors_deg=np.median(observed.expected_error_deg, axis=0),
            usual_contrasts=np.median(observed.contrast, axis=0),
            usual_misfit_mm=float(np.median(observed.misfit_mm)),
            narrowest_opening_mm=narrowest_opening_mm(observed, groups, geometry.weights),
            distance_mm=distance_mm,
            outlier_targets_px=screen.to_px(_outlier_targets_mm(geometry, targets_mm, target_groups, distance_mm)),
        )

    def with_looks(self, looks: Sequence[Example]) -> GazeMapper:
        """This mapper, refined by its calibration and these known looks, in place of any that it had."""
        examples = [*self.calibration_examples, *looks]
        refinement = _refine(examples, self.screen, self.distance_mm, self.settings)
        poses = np.array([example.traits[POSE] for example in examples])
        return replace(self, looks=looks, refinement=refinement, known_poses=poses[refinement.beliefs > BELIEVED])

    def without_looks_at(self, target_px: Array) -> GazeMapper:
        """This mapper as if it had learned no look at this very place, so that the place is new to it."""
        target = self.screen.to_mm(target_px) / self.distance_mm
        others = [look for look in self.looks if np.linalg.norm(look.target - target) > SAME_PLACE]
        return self if len(others) == len(self.looks) else self.with_looks(others)

    def map_traits(self, traits: Array, times_ms: Array | None = None) -> Array:
        """The points (frames, 2) in pixels of frames with these traits. Without times, they follow every known look."""
        points = self.refinement.predict(traits, times_ms) if self.settings.refines else traits[:, POINT]
        return self.screen.to_px(points * self.distance_mm)

    def predict(self, observed: Observation) -> Prediction:
        """Map a stack of frames to the screen."""
        hidden = self._hiddenness(observed)
        observed = self._without_hidden_eyes(observed, hidden)
        traits = _read_traits(observed, hidden, self.rays, self.appearance, self.trait_reader, self.settings)
        familiarity = pose_familiarity(traits[:, POSE], self.known_poses, self.settings.fade_head_deg)

        opening_mm = eye_opening_mm(observed)
        expected_error_deg = (observed.expected_error_deg * observed.reliability).sum(axis=1)
        readability = 1 / (1 + (expected_error_deg / USUAL_EXPECTED_ERROR_DEG) ** 2)
        coveredness = self._coveredness(observed)
        return Prediction(
            points_px=self.map_traits(traits),
            blinking=opening_mm < self.settings.blink_share * self.narrowest_opening_mm,
            confidence=readability * np.sqrt(familiarity) / (1 + coveredness**2),
            change=self._change(observed, coveredness, familiarity),
            opening_mm=opening_mm,
            traits=traits,
        )

    def _coveredness(self, observed: Observation) -> Array:
        """From 0 upward for each frame, and over 1 where a mask or a hand is bending the landmarks."""
        excess_mm = observed.misfit_mm - self.settings.misfit_allowance * self.usual_misfit_mm
        return np.maximum(excess_mm, 0) / self.settings.covered_misfit_mm

    def _change(self, observed: Observation, coveredness: Array, familiarity: Array) -> Array:
        """Each frame's `Change`. A covered face comes last and so wins, since it can cause the other two."""
        growth = observed.expected_error_deg / self.usual_expected_errors_deg
        change = np.full(len(growth), "none", object)
        is_harder = growth > self.settings.harder_to_read_ratio
        is_dimmer = observed.contrast < self.settings.dimmer_ratio * self.usual_contrasts
        change[(is_harder | is_dimmer).all(axis=1)] = "picture"
        change[familiarity <= self.settings.min_familiarity] = "posture"
        change[coveredness > 1] = "face"
        return change

    def _hiddenness(self, observed: Observation) -> Array:
        """From 0 to 1 for each eye (frames, 2), as it gets harder to read than the other, beyond what is usual."""
        growth = observed.expected_error_deg / self.usual_expected_errors_deg
        over_other_eye = growth / growth[:, ::-1]
        return 1 - 1 / (1 + (over_other_eye / self.settings.hidden_ratio) ** self.settings.hidden_sharpness)

    def _without_hidden_eyes(self, observed: Observation, hidden: Array) -> Observation:
        """Take away a hidden eye's weight, and the shift that its loss causes in the other eye's gaze."""
        reliability = observed.reliability * (1 - hidden)
        other_is_hidden = hidden[:, ::-1, None]
        return observed._replace(
            reliability=reliability / reliability.sum(axis=1, keepdims=True),
            network_gaze=observed.network_gaze - other_is_hidden * self.monocular_offsets,
        )


def _group_enough_targets(targets_mm: Array) -> Groups:
    if len(targets_mm):
        groups = group_targets(targets_mm)
        if count_groups(groups) >= MIN_TARGETS:
            return groups
    raise UserError(f"The calibration failed: open eyes were seen at fewer than {MIN_TARGETS} targets.")


def _cast_rays(rays: RayModel, observed: Observation) -> tuple[Array, Array]:
    """The geometry's points (frames, 2), and the part of them that is due to the eyes' turn in the head."""
    points_mm, with_still_eyes_mm = fuse_eyes(rays.eye_points_mm(observed), observed.reliability)
    return points_mm, points_mm - with_still_eyes_mm


def _read_traits(
    observed: Observation,
    hidden: Array,
    rays: RayModel,
    appearance: AppearanceCorrection,
    reader: TraitReader,
    settings: MapperSettings,
) -> Array:
    """The traits of frames in which each eye is `hidden` (frames, 2) from 0 to 1."""
    points_mm, eye_parts_mm = _cast_rays(rays, observed)
    appearances = describe_appearance(observed)
    either_hidden = hidden.max(axis=1)
    if settings.corrects_appearance:
        # Only the reconstruction can read one eye alone, so it takes over as the other is hidden.
        share = settings.refinement.reconstruction_share if settings.refines else 1.0
        shares = share + (1 - share) * either_hidden[:, None]
        points_mm = points_mm + shares * appearance.predict(observed, appearances, eye_parts_mm, hidden)
    return reader.read(observed, appearances, points_mm, eye_parts_mm, either_hidden)


def _examples_of(exemplars: Exemplars, traits: Array, targets: Array, settings: MapperSettings) -> list[Example]:
    """A calibration's exemplars as the refinement takes them. Those of one target share its weight."""
    shares_of_a_target = exemplars.weights * len(set(exemplars.groups))
    noises = settings.refinement.target_noise / np.sqrt(shares_of_a_target)
    return list(map(Example, exemplars.average(traits), exemplars.average(targets), noises, strict=True))


def _refine(examples: Sequence[Example], screen: Screen, distance_mm: float, settings: MapperSettings) -> Refinement:
    return Refinement.fit(examples, float(screen.size_mm.prod()) / distance_mm**2, settings.refinement)


def _estimate_distance_mm(geometry: GeometryFit, observed: Observation, screen: Screen) -> float:
    """The fitted distance, kept within what the size of the face allows.

    Eyes that are hard to read seem to turn less, which the fit explains by a farther screen. Taken at its word, that
    would shrink every error in degrees just when the tracking is worst.
    """
    (eyes_mm,) = geometry.model.eye_positions_mm(observed)
    fitted_mm = np.average(eyes_mm[:, :, 2].mean(axis=1), weights=geometry.weights)
    by_face_size_mm = np.median(np.linalg.norm(observed.origins_camera_mm, axis=-1))
    # Lengths are in the screen's stated millimetres, which may be out by this factor.
    screen_allowance = np.exp(SCREEN_SCALE_SPREADS[screen.size_source])
    nearest_mm = WIDEST_LENS_SHARE * by_face_size_mm / screen_allowance
    farthest_mm = by_face_size_mm * screen_allowance
    plausible_mm = np.clip(fitted_mm, nearest_mm, farthest_mm)
    return float(np.clip(plausible_mm, MIN_DISTANCE_MM, MAX_DISTANCE_MM))


def _outlier_targets_mm(geometry: GeometryFit, targets_mm: Array, groups: Groups, distance_mm: float) -> Array:
    """The places (n, 2) of the few targets that a fit to the others misses by far."""
    errors_mm = np.linalg.norm(group_medians(geometry.held_out_residuals_mm, groups), axis=1)
    limit_mm = max(OUTLIER_FACTOR * np.median(errors_mm), distance_mm * np.radians(MIN_OUTLIER_DEG))
    worst_groups = errors_mm.argsort()[-MAX_OUTLIER_TARGETS:]
    places_mm = [targets_mm[groups == group].mean(axis=0) for group in worst_groups if errors_mm[group] > limit_mm]
    return np.reshape(places_mm, (-1, 2))
