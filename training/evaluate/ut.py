"""The network and the calibration together, on UT Multi-view's real eye patches."""

from itertools import product

import numpy as np

from calibration.mapping.mapper import GazeMapper
from calibration.screen import describe_screen
from models.geometry import Array, Image
from models.network import GazeNetwork
from models.normalize import DISTANCE_MM, EyeView
from models.observe import Observation
from training.datasets.views import Views, error_deg
from training.evaluate.variants import USUAL_LIDS_MM
from training.render.scene import head_rotation

SCREEN = describe_screen((1920, 1200), (473.8, 296.1))
HEADS_DEG = np.array([(4, -17), (4, 19), (-17, -16), (-17, 17), (-17, 1), (13, -1), (14, 16), (15, -16)])
"""The head's (pitch, yaw) as each camera sees it, estimated from the pictures."""
CALIBRATION_PLACES = np.array(list(product((0.1, 0.47, 0.9), (0.15, 0.45, 0.85))))
"""In shares of the screen. The dataset's nearest target stands for each."""
HALF_PUPIL_DISTANCE_MM = 31


def ut_errors_deg(person: Views, network: GazeNetwork) -> Array:
    """The mean error at each camera (8,), after calibrating on nine targets, at the other 151."""
    targets_px = person.targets_mm * SCREEN.size_px / SCREEN.size_mm
    calibrates = _choose_calibration_targets(targets_px)
    errors_deg = []
    for camera, head_deg in enumerate(HEADS_DEG):
        observed = _observe_fixed_head(person.patches[:, camera], np.radians(head_deg), network)
        mapper = GazeMapper.fit(observed.select(calibrates), targets_px[calibrates], SCREEN)
        points_px = mapper.predict(observed.select(~calibrates)).points_px
        errors_deg.append(error_deg(SCREEN.to_mm(points_px), SCREEN.to_mm(targets_px[~calibrates])).mean())
    return np.array(errors_deg)


def _choose_calibration_targets(targets_px: Array) -> Array:
    """A mask (targets,) of the nine."""
    places_px = CALIBRATION_PLACES * SCREEN.size_px
    nearest = np.linalg.norm(targets_px - places_px[:, None], axis=2).argmin(axis=1)
    return np.isin(np.arange(len(targets_px)), nearest)


def _observe_fixed_head(patches: Image, head: Array, network: GazeNetwork) -> Observation:
    """The frames (targets, 2, 36, 60) of a head that squarely faces the screen, and has the angles `head` in them.

    Positions are those that a camera on top of the screen would measure. There are no landmarks, so the network's gaze
    stands for the iris's, and the lids never move.
    """

    def in_every_frame(value: object) -> Array:
        return np.array([value] * len(patches))

    heads = in_every_frame([head, head])
    estimates = network.infer(patches, heads)
    eyes_mm = np.array([(side * HALF_PUPIL_DISTANCE_MM, SCREEN.height_mm / 2, DISTANCE_MM) for side in (1, -1)])
    pitch, yaw = head
    view = EyeView(eyes_mm[0], head_rotation(pitch, yaw, 0))
    return Observation(
        head_rotation=in_every_frame(np.eye(3)),
        misfit_mm=in_every_frame(0.0),
        origins_camera_mm=in_every_frame(eyes_mm),
        view_rotations=in_every_frame([view.rotation, view.rotation]),
        head=heads,
        iris_gaze=estimates.gaze,
        lids_mm=in_every_frame([USUAL_LIDS_MM, USUAL_LIDS_MM]),
        pixels_per_mm=in_every_frame(np.ones(2)),
        contrast=in_every_frame(np.ones(2)),
        patches=patches,
        network_gaze=estimates.gaze,
        reliability=estimates.reliability,
        expected_error_deg=estimates.expected_error_deg,
        opening_mm=estimates.opening_mm,
        features=estimates.features,
    )
