"""Everything fitted to one person, derived afresh from a calibration's evidence."""

from collections.abc import Sequence

import numpy as np

from calibration.mapping.mapper import Calibrator
from calibration.profile import Look
from calibration.screen import Screen
from calibration.validation.judge import cross_validate, validate
from calibration.validation.result import Validation
from models.errors import UserError
from models.geometry import Array
from models.head import fit_face
from models.likeness import Likeness
from models.network import GazeNetwork
from models.observe import Observation, lone_shifts, observe
from models.sighting import Sighting


class Mapper:
    def __init__(self, looks: Sequence[Look], screen: Screen, network: GazeNetwork) -> None:
        if not looks:
            raise UserError("No face was found in any frame that has a target.")
        if len({look.sighting.frame_size for look in looks}) > 1:
            raise UserError("The frames changed size during the calibration.")
        self._network, self.frame_size = network, looks[0].sighting.frame_size
        self.likeness = Likeness([look.sighting for look in looks])
        self.face_mm = fit_face([look.sighting for look in looks])
        self._observed, self._targets_px = self._observe(looks)
        self.calibrator = Calibrator(self._observed, self._targets_px, screen, lone_shifts(self._observed, network))

    def validate(self, looks: Sequence[Look], targets_shown: int, drift_px: Array) -> Validation:
        if not looks:
            raise UserError("Your open eyes were not seen at any target.")
        return validate(self.calibrator, self._observed, *self._observe(looks), targets_shown, drift_px)

    def cross_validate(self, consecutive: bool) -> Validation:
        return cross_validate(self.calibrator, self._observed, self._targets_px, consecutive)

    def is_blinking(self, sighting: Sighting) -> bool:
        observed = Observation.stack([observe(sighting, self.face_mm, self._network)])
        return bool(self.calibrator.predict(observed).blinking[0])

    def _observe(self, looks: Sequence[Look]) -> tuple[Observation, Array]:
        observed = Observation.stack([observe(look.sighting, self.face_mm, self._network) for look in looks])
        return observed, np.array([look.target_px for look in looks], float)
