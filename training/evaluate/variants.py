"""The calibration with one part taken out at a time, to show what each part is worth."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from calibration.mapping import appearance
from calibration.mapping.mapper import GazeMapper, Prediction
from calibration.screen import Screen
from models.face_crop import FaceCrop
from models.geometry import Array
from models.head import fit_face_shape, generic_face
from models.network import GazeNetwork
from models.observe import Observation, measure_monocular_offsets, observe


class Frames(NamedTuple):
    """A sighting is None where no face was found."""

    sightings: Sequence[FaceCrop | None]
    targets_px: Array

    @property
    def found(self) -> list[int]:
        return [index for index, sighting in enumerate(self.sightings) if sighting]

    def then(self, other: "Frames") -> "Frames":
        return Frames([*self.sightings, *other.sightings], np.vstack([self.targets_px, other.targets_px]))


@dataclass(frozen=True)
class Variant:
    alter: Callable[[Observation], Observation] = lambda observed: observed
    settings: dict[str, object] = field(default_factory=dict)
    """Constants of `calibration.mapping.appearance` to replace."""
    own_face: bool = True
    reconstructs: bool = True

    def calibrate(self, frames: Frames, screen: Screen, network: GazeNetwork) -> Callable[[Frames], Prediction]:
        """A predictor. Frames with no gaze get the screen's centre, so that dropping frames gains nothing."""
        face_mm = fit_face_shape(list(filter(None, frames.sightings))) if self.own_face else generic_face()

        def see(some: Frames) -> Observation:
            return self.alter(
                Observation.stack([observe(each, face_mm, network) for each in filter(None, some.sightings)])
            )

        changed = patch.dict(vars(appearance), self.settings)
        fitted = see(frames)
        shifts = 0.0 if self.alter is _without_network else measure_monocular_offsets(fitted, network)
        with changed:
            calibrator = GazeMapper(fitted, frames.targets_px[frames.found], screen, shifts)

        def predict(tested: Frames) -> Prediction:
            whole = Prediction.nothing(len(tested.sightings))
            if tested.found:
                observed = see(tested)
                with changed:
                    found = calibrator.predict(observed)
                if not self.reconstructs:
                    found = found._replace(points_px=screen.to_px(calibrator.cast(observed)[0]))
                whole.fill(np.array(tested.found), found)
            whole.points_px[whole.blinking] = screen.size_px / 2
            return whole._replace(points_px=whole.points_px.clip(0, screen.size_px))

        return predict


def _equal_eyes(observed: Observation) -> Observation:
    return observed._replace(reliability=np.full_like(observed.reliability, 0.5))


def _without_network(observed: Observation) -> Observation:
    return _equal_eyes(observed)._replace(network_gaze=observed.iris_gaze, features=0 * observed.features)


def _without_landmark_cues(observed: Observation) -> Observation:
    return observed._replace(iris_gaze=observed.network_gaze, lids_mm=np.full_like(observed.lids_mm, [6, 0]))


WHOLE = "The whole tracker"


@cache
def variants(ablate: bool) -> dict[str, Variant]:
    ablations = {
        "Without the network's gaze and features": Variant(_without_network),
        "Without the iris and lid landmarks": Variant(_without_landmark_cues),
        "Without E-Net's weights": Variant(_equal_eyes),
        "With the generic face": Variant(own_face=False),
        "Without reconstruction": Variant(reconstructs=False),
        "Without the learned metric": Variant(settings={"METRIC_SHRINKAGE": 1e9}),
        "Without the local regulariser": Variant(
            settings={"RECONSTRUCTION": replace(appearance.RECONSTRUCTION, balance=0)}
        ),
    }
    return {WHOLE: Variant()} | (ablations if ablate else {})
