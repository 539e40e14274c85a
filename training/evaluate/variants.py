"""The calibration with one part taken out at a time, to show what each part is worth."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration.learning.glide import Glide, looks_along
from calibration.learning.look import KnownLook
from calibration.mapping.mapper import Prediction
from calibration.mapping.settings import DEFAULT_SETTINGS, MapperSettings
from calibration.person import PersonModel
from calibration.screen import Screen
from models.face_crop import FaceCrop
from models.geometry import Array
from models.network import GazeNetwork
from models.observe import Observation
from training.evaluate.frames import Frames

WHOLE = "The whole tracker"
USUAL_LIDS_MM = 6, 0
"""The heights of the upper and the lower lid that stand in where there are no landmarks."""


class _AblatedPerson(PersonModel):
    """The product's model, kept from seeing part of each observation."""

    def __init__(self, variant: Variant, frames: Frames, screen: Screen, network: GazeNetwork) -> None:
        self._conceal = variant.conceal
        super().__init__(frames.calibration_samples(), screen, network, variant.settings)

    def _observe_as_filmed(self, faces: Sequence[FaceCrop]) -> Observation:
        return self._conceal(super()._observe_as_filmed(faces))


@dataclass(frozen=True)
class Variant:
    """One way to calibrate. The default is the product's."""

    settings: MapperSettings = DEFAULT_SETTINGS
    conceal: Callable[[Observation], Observation] = lambda observation: observation
    """Takes some of what was measured out of a frame."""
    adapts_network: bool = True

    def calibrate(self, frames: Frames, screen: Screen, network: GazeNetwork) -> PersonModel:
        """Fit to a calibration's frames."""
        person, _ = self.calibrate_with_glides(frames, [], screen, network)
        return person

    def calibrate_with_glides(
        self, frames: Frames, glides: Sequence[Glide], screen: Screen, network: GazeNetwork
    ) -> tuple[PersonModel, list[KnownLook]]:
        """Fit to a calibration's frames, and give the looks along its glides, which a `Learner` has yet to learn."""
        person = _AblatedPerson(self, frames, screen, network)
        looks = looks_along(glides, person)
        if self.adapts_network:
            person.adapt_network(looks)
        return person, looks


def predict(person: PersonModel, tested: Frames) -> Prediction:
    """Frames with no gaze get the screen's centre, so that dropping frames gains nothing."""
    prediction = Prediction.without_gaze(len(tested.faces))
    has_face = np.array([face is not None for face in tested.faces])
    if has_face.any():
        prediction.fill(has_face, person.predict([face for face in tested.faces if face]))
    return prediction._replace(points_px=as_scored(prediction.points_px, prediction.blinking, person.mapper.screen))


def as_scored(points_px: Array, lacks_gaze: Array, screen: Screen) -> Array:
    """Points (frames, 2) kept on the screen, and at its centre where there is no gaze."""
    return np.where(lacks_gaze[:, None], screen.size_px / 2, points_px.clip(0, screen.size_px))


def variants(ablate: bool) -> dict[str, Variant]:
    """The whole tracker and, if asked, each ablation, under the names that the tables give them."""
    if not ablate:
        return {WHOLE: Variant()}
    unregularised = replace(DEFAULT_SETTINGS.reconstruction, balance=0)
    return {
        WHOLE: Variant(),
        "Without the network's gaze and features": Variant(
            MapperSettings(fits_monocular_offsets=False), _without_network, adapts_network=False
        ),
        "Without adapting the network": Variant(adapts_network=False),
        "Without the iris and lid landmarks": Variant(conceal=_without_landmark_cues),
        "Without E-Net's weights": Variant(conceal=_with_equal_eyes),
        "With the generic face": Variant(MapperSettings(fits_face_shape=False)),
        "Without the refinement": Variant(MapperSettings(refines=False)),
        "Without either correction": Variant(MapperSettings(corrects_appearance=False, refines=False)),
        "Without reconstruction": Variant(MapperSettings(corrects_appearance=False)),
        "Without the learned metric": Variant(MapperSettings(metric_shrinkage=1e9)),
        "Without the local regulariser": Variant(MapperSettings(reconstruction=unregularised)),
    }


def _with_equal_eyes(observation: Observation) -> Observation:
    return observation._replace(reliability=np.full_like(observation.reliability, 0.5))


def _without_network(observation: Observation) -> Observation:
    no_features = np.zeros_like(observation.features)
    return _with_equal_eyes(observation)._replace(network_gaze=observation.iris_gaze, features=no_features)


def _without_landmark_cues(observation: Observation) -> Observation:
    still_lids_mm = np.full_like(observation.lids_mm, USUAL_LIDS_MM)
    return observation._replace(iris_gaze=observation.network_gaze, lids_mm=still_lids_mm)
