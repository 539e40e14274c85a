"""Lights the skin of a relief. For a cell with the unit normal n, and each lamp in the direction l,

    arriving = power × the share that the relief does not block
    diffuse  = ambient × openness + Σ arriving × max(n · l + WRAP, 0) / (1 + WRAP)
    shine    = Σ arriving × max(n · h, 0)^SHININESS
    colour   = albedo × diffuse + gloss × shine

where h lies halfway between l and the direction to the camera, as in the Blinn-Phong model.
"""

import cv2
import numpy as np

from models.geometry import Array
from training.render.compiler import compiled, inlined
from training.render.light import Lighting
from training.render.relief import CELL_MM
from training.render.smooth import clamp, ramp
from training.render.vectors import Vector, advance, dot, normalized

WRAP = 0.2
"""Lets light reach a little way round a curve, which softens the edge of its dark side."""
SHININESS = 24
MATTE_BELOW_ALBEDO = 1 / 8
"""Darker things, such as hair and eyeliner, shine less in proportion."""
HOLLOW_DARKNESS = 0.7
"""The share of the ambient light that is missing from the deepest hollows."""
SHADOW_PROBES_MM = 2.0, 4.5, 8.0, 13.0, 20.0
"""The distances toward a lamp at which the relief is checked for something in the way."""
SHADOW_DARKNESS = 0.92
"""The share of a lamp's light that is missing from a full shadow."""


def shade_skin(
    depth_mm: Array, albedo: Array, gloss: float, lighting: Lighting, to_camera: Vector
) -> tuple[Array, Array]:
    """The relief's colour (rows, columns, 3), and the share of all light (rows, columns) that reaches each cell.

    The lighting and the unit vector `to_camera` are in the head's frame.
    """
    # How much deeper each cell lies than its wide and its near surroundings.
    hollow_mm = depth_mm - cv2.blur(depth_mm, (25, 25)) * 0.6 - cv2.blur(depth_mm, (7, 7)) * 0.4
    return _shade_cells(depth_mm, hollow_mm, albedo, gloss, lighting, to_camera)


@compiled
def _shade_cells(
    depth_mm: Array, hollow_mm: Array, albedo: Array, gloss: float, lighting: Lighting, to_camera: Vector
) -> tuple[Array, Array]:
    colour = np.empty_like(albedo)
    light_share = np.empty_like(depth_mm)
    halfways = [normalized(advance(lamp.direction, to_camera, 1.0)) for lamp in lighting.lamps]
    for row, column in np.ndindex(depth_mm.shape):
        normal = _normal(depth_mm, row, column)
        openness = 1 - HOLLOW_DARKNESS * ramp(float(hollow_mm[row, column]), -1.0, 4.5)
        offered = lighting.ambient
        received = lighting.ambient * openness
        # Even ambient light is a little stronger on skin that faces forward or up.
        diffuse = received * (0.85 - 0.15 * normal[2] - 0.2 * normal[1])
        shine = 0.0
        for index, lamp in enumerate(lighting.lamps):
            arriving = lamp.power * _unblocked_share(depth_mm, row, column, lamp.direction)
            diffuse += arriving * max(dot(normal, lamp.direction) + WRAP, 0.0) / (1 + WRAP)
            shine += arriving * max(dot(normal, halfways[index]), 0.0) ** SHININESS
            offered += lamp.power
            received += arriving
        light_share[row, column] = received / offered
        for channel in range(3):
            tone = albedo[row, column, channel]
            colour[row, column, channel] = tone * diffuse + gloss * shine * min(tone / MATTE_BELOW_ALBEDO, 1.0)
    return colour, light_share


@inlined
def _normal(depth_mm: Array, row: int, column: int) -> Vector:
    """The unit vector out of the skin, from the depths of the four cells round this one."""
    rows, columns = depth_mm.shape
    across_mm = depth_mm[row, min(column + 1, columns - 1)] - depth_mm[row, max(column - 1, 0)]
    down_mm = depth_mm[min(row + 1, rows - 1), column] - depth_mm[max(row - 1, 0), column]
    return normalized((across_mm / (2 * CELL_MM), down_mm / (2 * CELL_MM), -1.0))


@inlined
def _unblocked_share(depth_mm: Array, row: int, column: int, to_lamp: Vector) -> float:
    """A soft shadow, from how narrowly the ray to the lamp clears the relief."""
    rows, columns = depth_mm.shape
    x, y, z = to_lamp
    clearance = 1.0  # The least gap between the ray and the skin, over the distance travelled.
    for distance_mm in SHADOW_PROBES_MM:
        probed_row = int(clamp(row + y * distance_mm / CELL_MM + 0.5, 0, rows - 1))
        probed_column = int(clamp(column + x * distance_mm / CELL_MM + 0.5, 0, columns - 1))
        deeper_mm = depth_mm[probed_row, probed_column] - depth_mm[row, column]
        clearance = min(clearance, deeper_mm / distance_mm - z)
    return 1 - SHADOW_DARKNESS * ramp(clearance, 0.35, -0.4)
