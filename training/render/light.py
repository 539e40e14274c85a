"""The light in a room: some from everywhere, and three soft lamps."""

from typing import NamedTuple

import numpy as np

from models.geometry import Array, to_direction
from training.render.vectors import Vector

TOTAL_POWER = 1.5
"""Shared at random between the ambient light and the lamps."""
MIN_AMBIENT = 0.04
MAX_GLINT_BRIGHTNESS = 2.5


class Lamp(NamedTuple):
    """A source of light that is far enough away to have one direction."""

    direction: Vector
    """A unit vector toward the lamp."""
    power: float
    glint_size: float
    """Of its reflection in the eye: one less the cosine of the angle from the lamp's centre to its edge."""
    glint_brightness: float


class Lamps(NamedTuple):
    """The lamps that every room has."""

    ceiling: Lamp
    window: Lamp
    screen: Lamp


class Lighting(NamedTuple):
    """All the light that falls on a face."""

    ambient: float
    lamps: Lamps

    def rotated(self, rotation: Array) -> Lighting:
        """The same light in another frame, to which `rotation` (3, 3) leads."""
        directions = np.array([lamp.direction for lamp in self.lamps]) @ rotation.T
        lamps = (lamp._replace(direction=tuple(to)) for lamp, to in zip(self.lamps, directions, strict=True))
        return Lighting(self.ambient, Lamps._make(lamps))


def sample_lighting(rng: np.random.Generator) -> Lighting:
    """A ceiling lamp, a window to one side and the screen, in the camera's frame."""
    # Each is a pitch and a yaw. The window's yaw is drawn last, since it has two ranges: left and right.
    ceiling_deg = rng.uniform([15, -60], [75, 60])
    window_deg = rng.uniform([-10, 0], [35, 0])
    screen_deg = rng.uniform([-30, -20], [10, 20])
    window_deg[1] = rng.choice([-1, 1]) * rng.uniform(25, 95)
    directions = to_direction(np.radians([ceiling_deg, window_deg, screen_deg]))

    ambient, *powers = rng.dirichlet([0.9, 0.8, 1.0, 0.6]) * TOTAL_POWER
    glint_sizes = np.exp(rng.uniform(np.log(0.006), np.log(0.09), len(powers)))
    lamps = []
    for direction, power, glint_size in zip(directions, powers, glint_sizes, strict=True):
        # The smaller a lamp is, the more its power is concentrated.
        glint_brightness = min(power * rng.uniform(0, 0.02) / glint_size, MAX_GLINT_BRIGHTNESS)
        lamps.append(Lamp(tuple(direction), power, glint_size, glint_brightness))
    return Lighting(ambient + MIN_AMBIENT, Lamps._make(lamps))
