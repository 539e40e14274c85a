"""What each person of the training set does: either one sitting at a screen, or unrelated poses in two lights."""

from typing import NamedTuple

import numpy as np

from models.geometry import Array, angle_between_deg, to_angles, to_direction
from training.render.light import Lighting, sample_lighting
from training.render.person import Person
from training.render.scene import Scene, head_rotation
from training.render.variety import pull_lids

FRAMES_PER_PERSON = 8
SITTING_SHARE = 0.7
"""The share of people who sit at a screen. They teach the network what a calibration leaves for it to do."""
FRAMES_PER_LIGHTING = 4
"""For the others."""

MAX_HEAD_TURN_DEG = 42
MAX_SITTING_TURN_DEG = 32
SCREEN_REACH_DEG = np.array([11, 18])
"""The pitch and the yaw from the centre of a usual screen to its edges."""
EYE_RANGE_DEG = np.array([33, 42])
"""The most that the eyes pitch and yaw from their usual place in the head."""
SCREEN_SHARE = 0.6
"""These unrelated frames look somewhere round the camera. The rest look anywhere from the head."""
MAX_TURN_TO_SCREEN_DEG = 40
"""The eyes do not turn farther than this to look at the screen."""

BLINK_SHARE = 0.04
SMILE_SHARE = 0.3
MAX_SMILE_MM = 3.0
"""How far the broadest smile lifts the lower lids."""
SQUINT_SHARE = 0.4
"""The share of smiles that show in the lower lids alone."""


class _Setting(NamedTuple):
    """What stays the same for some frames."""

    lighting: Lighting
    distance_mm: float
    pupil_radius_mm: float
    widen_mm: float
    """How alert the person is."""


def sample_scenes(person: Person, rng: np.random.Generator) -> list[Scene]:
    """All the frames of one person."""
    if rng.random() < SITTING_SHARE:
        return sample_sitting(person, rng)
    scenes = []
    for frame in range(FRAMES_PER_PERSON):
        if frame % FRAMES_PER_LIGHTING == 0:
            setting = _sample_setting(rng)
        rotation = _sample_rotation(rng, mean_deg=np.array([-5, 0]), spread_deg=15)
        scenes.append(_stage(person, setting, rotation, _sample_any_gaze(rng, rotation), rng))
    return scenes


def sample_sitting(person: Person, rng: np.random.Generator) -> list[Scene]:
    """The head sways round one pose, and the eyes roam over one screen."""
    setting = _sample_setting(rng)
    head_deg = rng.normal([-2, 0], 11).clip(-MAX_SITTING_TURN_DEG, MAX_SITTING_TURN_DEG)
    sway_deg = rng.exponential(3)
    screen_centre_deg = rng.normal([-8, 0], 5) + 0.3 * head_deg
    reach_deg = SCREEN_REACH_DEG * rng.uniform(0.7, 1.6)
    scenes = []
    for _ in range(FRAMES_PER_PERSON):
        gaze = to_direction(np.radians(screen_centre_deg + rng.uniform(-reach_deg, reach_deg)))
        scenes.append(_stage(person, setting, _sample_rotation(rng, head_deg, sway_deg), gaze, rng))
    return scenes


def _sample_setting(rng: np.random.Generator) -> _Setting:
    return _Setting(
        lighting=sample_lighting(rng),
        distance_mm=rng.uniform(380, 850),
        pupil_radius_mm=rng.uniform(1.1, 3),
        widen_mm=rng.normal(0, 0.45),
    )


def _sample_rotation(rng: np.random.Generator, mean_deg: Array, spread_deg: float) -> Array:
    pitch, yaw = np.radians(rng.normal(mean_deg, spread_deg).clip(-MAX_HEAD_TURN_DEG, MAX_HEAD_TURN_DEG))
    return head_rotation(pitch, yaw, roll=rng.normal(0, 0.06))


def _sample_any_gaze(rng: np.random.Generator, rotation: Array) -> Array:
    """A unit vector in the camera's frame, for a head with this rotation. On average it points a little downward."""
    share_of_range = rng.beta(1.8, 1.8, 2) * 2 - 1
    in_head_deg = [-5, 0] + share_of_range * EYE_RANGE_DEG
    anywhere = rotation @ to_direction(np.radians(in_head_deg))
    at_screen = to_direction(np.radians(rng.normal([-8, 0], [11, 15])))
    head_forward = -rotation[:, 2]
    can_see_screen = angle_between_deg(at_screen, head_forward) < MAX_TURN_TO_SCREEN_DEG
    return at_screen if rng.random() < SCREEN_SHARE and can_see_screen else anywhere


def _stage(person: Person, setting: _Setting, rotation: Array, gaze: Array, rng: np.random.Generator) -> Scene:
    """One frame with this pose and gaze, in which the person may smile or blink."""
    position_mm = np.array([0, 0, setting.distance_mm])
    eye_pitch, _ = to_angles(gaze @ rotation)
    lift_mm = rng.uniform(0, MAX_SMILE_MM) if rng.random() < SMILE_SHARE else 0.0
    smile_mm = 0.0 if rng.random() < SQUINT_SHARE else lift_mm
    return Scene(
        person=pull_lids(person, smile_mm, float(eye_pitch), rng),
        head_rotation=rotation,
        head_position_mm=position_mm,
        target_mm=position_mm + gaze * setting.distance_mm * rng.uniform(0.95, 1.3),
        lighting=setting.lighting,
        pupil_radius_mm=setting.pupil_radius_mm * rng.uniform(0.9, 1.1),
        widen_mm=rng.normal(setting.widen_mm, 0.3) - rng.uniform(0, 0.4) * smile_mm,
        squint_mm=rng.exponential(0.2) - 0.1 + lift_mm,
        shut=min(rng.uniform(0.2, 1.4), 1) if rng.random() < BLINK_SHARE else 0,
    )
