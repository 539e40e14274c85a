"""Soft lamps, and the shading of skin under them."""

from dataclasses import dataclass

import cv2
import numpy as np
from numba import njit

from models.geometry import Array, to_direction
from training.render.raster import ramp


@dataclass(frozen=True)
class Lighting:
    ambient: float
    lamps: Array
    """(n, 6): the direction to the lamp, its power, and its glint's size and brightness."""

    def turned(self, rotation: Array) -> "Lighting":
        return Lighting(self.ambient, np.hstack([self.lamps[:, :3] @ rotation.T, self.lamps[:, 3:]]))


def sample_lighting(rng: np.random.Generator) -> Lighting:
    """A ceiling lamp, a window to one side and the screen, in the camera's frame."""
    angles = np.radians(rng.uniform([[15, -60], [-10, 0], [-30, -20]], [[75, 60], [35, 0], [10, 20]]))
    angles[1, 1] = np.radians(rng.choice([-1, 1]) * rng.uniform(25, 95))
    ambient, *powers = rng.dirichlet([0.9, 0.8, 1.0, 0.6]) * 1.5
    sizes = np.exp(rng.uniform(np.log(0.006), np.log(0.09), 3))
    glints = np.minimum(np.array(powers) * rng.uniform(0, 0.02, 3) / sizes, 2.5)
    return Lighting(ambient + 0.04, np.column_stack([to_direction(angles), powers, sizes, glints]))


def shade_skin(
    depth: Array, albedo: Array, step_mm: float, lighting: Lighting, to_camera: Array, gloss: float
) -> tuple[Array, Array]:
    """The relief's colour (rows, columns, 3), and the share of light that reaches each cell."""
    hollow = depth - cv2.blur(depth, (25, 25)) * 0.6 - cv2.blur(depth, (7, 7)) * 0.4
    return _shade(depth, albedo, hollow, step_mm, lighting.ambient, lighting.lamps, to_camera, gloss)


@njit(cache=True, fastmath=True)
def _shade(
    depth: Array, albedo: Array, hollow: Array, step: float, ambient: float, lamps: Array, view: Array, gloss: float
) -> tuple[Array, Array]:
    rows, columns = depth.shape
    colour, reached = np.empty_like(albedo), np.empty_like(depth)
    halfway = lamps[:, :3] + view
    halfway /= np.sqrt((halfway * halfway).sum(axis=1)).reshape(-1, 1)
    for row in range(rows):
        for column in range(columns):
            dx = (depth[row, min(column + 1, columns - 1)] - depth[row, max(column - 1, 0)]) / (2 * step)
            dy = (depth[min(row + 1, rows - 1), column] - depth[max(row - 1, 0), column]) / (2 * step)
            scale = 1 / np.sqrt(dx * dx + dy * dy + 1)
            sky = 1 - 0.7 * ramp(hollow[row, column], -1.0, 4.5)
            diffuse, shine = ambient * sky * (0.85 + 0.15 * scale - 0.2 * dy * scale), 0.0
            arriving, offered = ambient * sky, ambient
            for k in range(len(lamps)):
                x, y, z, power = lamps[k, 0], lamps[k, 1], lamps[k, 2], lamps[k, 3]
                clearance = 1.0
                for distance in (2.0, 4.5, 8.0, 13.0, 20.0):
                    r = min(max(int(row + y * distance / step + 0.5), 0), rows - 1)
                    c = min(max(int(column + x * distance / step + 0.5), 0), columns - 1)
                    clearance = min(clearance, (depth[r, c] - depth[row, column]) / distance - z)
                lit = power * (0.08 + 0.92 * ramp(clearance, -0.4, 0.35))
                diffuse += lit * max((dx * x + dy * y - z) * scale + 0.2, 0.0) / 1.2
                shine += lit * max((dx * halfway[k, 0] + dy * halfway[k, 1] - halfway[k, 2]) * scale, 0.0) ** 24
                arriving, offered = arriving + lit, offered + power
            reached[row, column] = arriving / offered
            for channel in range(3):
                tone = albedo[row, column, channel]
                colour[row, column, channel] = tone * diffuse + gloss * shine * min(8 * tone, 1.0)
    return colour, reached
