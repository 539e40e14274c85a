"""Spectacles, laid over a finished picture of the face.

They lie in one plane before the eyes, and each pixel's ray is followed to it. With `across` and `down` measured from a
lens's centre, the lens is the superellipse

    |across / half width|^squareness + |down / half height|^squareness < 1
"""

from typing import NamedTuple

import numpy as np

from models.geometry import Array
from training.render.compiler import compiled, inlined
from training.render.smooth import clamp, ramp
from training.render.vectors import Vector, advance, normalized, subtract, transform

DARK_RIM_SHARE = 0.75
GLARE_SHARE = 0.6
"""The share of glasses that mirror the screen."""
REACH_MM = 8
"""Nothing is drawn farther than this above, below or outside a lens."""
BRIDGE_HEIGHT = 0.45
"""Over the lenses' centres, as a share of their half height."""
TRANSMISSION = 0.93
GLARE_TRAVEL_MM = 30
"""Scales how far the screen's reflection moves across a lens as the head turns."""
GLARE_INSET_MM = 3
"""How far that reflection sits toward the nose."""

Rows = tuple[Vector, Vector, Vector]


class Glasses(NamedTuple):
    """One pair, in the head's frame. The sizes are those of one lens."""

    centre_x_mm: float
    """Of the left lens. The right one mirrors it."""
    centre_y_mm: float
    front_mm: float
    """How far the lenses lie before the eyeballs' pivots."""
    half_width_mm: float
    half_height_mm: float
    squareness: float
    """2 is an ellipse, and more is nearer to a rectangle."""
    rim_mm: float
    rim_brightness: float
    magnification: float
    haze: float
    """Light that is reflected evenly by the whole lens."""
    glare: float
    """The brightness of the screen's reflection."""
    glare_half_width_mm: float
    glare_half_height_mm: float


class _Spot(NamedTuple):
    """A point in the lenses' plane, measured from the centre of the nearer lens."""

    side: float
    """The sign of x at that lens."""
    across_mm: float
    down_mm: float


def sample_glasses(rng: np.random.Generator, pupil_distance_mm: float) -> Glasses:
    """A pair that fits eyes this far apart."""
    centre_x_mm = pupil_distance_mm / 2 + rng.uniform(0, 4)
    return Glasses(
        centre_x_mm=centre_x_mm,
        centre_y_mm=rng.uniform(-1, 7),
        front_mm=rng.uniform(23, 31),
        half_width_mm=centre_x_mm - rng.uniform(7, 10),
        half_height_mm=rng.uniform(14, 23),
        squareness=rng.uniform(2, 4.5),
        rim_mm=rng.uniform(0.8, 4.5),
        rim_brightness=rng.uniform(0.005, 0.05) if rng.random() < DARK_RIM_SHARE else rng.uniform(0.1, 0.7),
        magnification=rng.uniform(0.86, 1.05),
        haze=rng.uniform(0, 0.26) ** 2,
        glare=_sample_glare(rng),
        glare_half_width_mm=rng.uniform(1.5, 10),
        glare_half_height_mm=rng.uniform(1.5, 6),
    )


def _sample_glare(rng: np.random.Generator) -> float:
    brightness = rng.uniform(0, 0.75) ** 2
    return brightness if rng.random() < GLARE_SHARE else 0.0


def wear_glasses(image: Array, glasses: Glasses, to_pixel: Array, camera_mm: Vector, to_screen: Vector) -> Array:
    """A copy of `image` (height, width, 3) with the glasses on.

    `to_pixel` (3, 3) takes a ray from `camera_mm` to homogeneous pixels, and `to_screen` is the direction of the
    screen. All are in the head's frame.
    """
    to_ray = np.linalg.inv(to_pixel)
    return _draw(image, glasses, _as_rows(to_pixel), _as_rows(to_ray), camera_mm, to_screen)


def _as_rows(matrix: Array) -> Rows:
    first, second, third = matrix
    return tuple(first), tuple(second), tuple(third)


@compiled
def _draw(image: Array, glasses: Glasses, to_pixel: Rows, to_ray: Rows, camera_mm: Vector, to_screen: Vector) -> Array:
    worn = image.copy()
    halfway = advance(normalized(camera_mm), to_screen, 1.0)
    for row, column in np.ndindex(image.shape[:2]):
        ray = transform(to_ray, (float(column), float(row), 1.0))
        x_mm, y_mm, z_mm = advance(camera_mm, ray, (-glasses.front_mm - camera_mm[2]) / ray[2])
        side = np.sign(x_mm)
        spot = _Spot(side, x_mm - side * glasses.centre_x_mm, y_mm - glasses.centre_y_mm)
        if _is_out_of_reach(glasses, spot):
            continue
        outside_mm = _outside_lens_mm(glasses, spot)
        if outside_mm < 0:
            # The lens shows what lies nearer to its centre, or farther from it.
            spread = 1 / glasses.magnification - 1
            seen_mm = x_mm + spread * spot.across_mm, y_mm + spread * spot.down_mm, z_mm
            x, y, depth = transform(to_pixel, subtract(seen_mm, camera_mm))
            passed = TRANSMISSION - _rim_shadow(glasses, spot, outside_mm)
            reflected = glasses.haze + _glare(glasses, spot, halfway)
            for channel in range(3):
                worn[row, column, channel] = passed * _interpolate(image, x / depth, y / depth, channel) + reflected
        elif outside_mm < glasses.rim_mm or _is_on_bridge(glasses, spot):
            worn[row, column] = glasses.rim_brightness
    return worn


@compiled
def _is_out_of_reach(glasses: Glasses, spot: _Spot) -> bool:
    beside = spot.across_mm * spot.side > glasses.half_width_mm + REACH_MM
    above_or_below = abs(spot.down_mm) > glasses.half_height_mm + REACH_MM
    return beside or above_or_below


@compiled
def _outside_lens_mm(glasses: Glasses, spot: _Spot) -> float:
    """Roughly the distance from the lens's edge, which is negative inside it."""
    across = abs(spot.across_mm / glasses.half_width_mm)
    down = abs(spot.down_mm / glasses.half_height_mm)
    radius = (across**glasses.squareness + down**glasses.squareness) ** (1 / glasses.squareness)
    return (radius - 1) * glasses.half_height_mm


@compiled
def _is_on_bridge(glasses: Glasses, spot: _Spot) -> bool:
    toward_nose = spot.across_mm * spot.side < 0
    from_bridge_mm = abs(spot.down_mm + BRIDGE_HEIGHT * glasses.half_height_mm)
    return toward_nose and from_bridge_mm < glasses.rim_mm / 2 + 0.3


@compiled
def _rim_shadow(glasses: Glasses, spot: _Spot, outside_mm: float) -> float:
    """The share of light that the top of the rim keeps from the face below it. A thicker rim keeps more."""
    near_edge = ramp(outside_mm, -7.0, 0.0)
    in_upper_half = ramp(spot.down_mm, 0.0, -8.0)
    return 0.07 * glasses.rim_mm * near_edge * in_upper_half


@compiled
def _glare(glasses: Glasses, spot: _Spot, halfway: Vector) -> float:
    """The screen's reflection, as a soft rectangle. `halfway` is the sum of the directions to screen and camera."""
    across_mm = spot.across_mm - GLARE_TRAVEL_MM * halfway[0] + GLARE_INSET_MM * spot.side
    down_mm = spot.down_mm - GLARE_TRAVEL_MM * halfway[1]
    within_width = ramp(abs(across_mm) / glasses.glare_half_width_mm, 1.25, 0.75)
    within_height = ramp(abs(down_mm) / glasses.glare_half_height_mm, 1.25, 0.75)
    return glasses.glare * within_width * within_height


@inlined
def _interpolate(image: Array, x_px: float, y_px: float, channel: int) -> float:
    """The bilinear mean of the four pixels round a point, which is first moved just inside the image."""
    height, width = image.shape[:2]
    x_px = clamp(x_px, 0.0, width - 1.01)
    y_px = clamp(y_px, 0.0, height - 1.01)
    left = int(x_px)
    top = int(y_px)
    of_right = x_px - left
    upper = image[top, left, channel] * (1 - of_right) + image[top, left + 1, channel] * of_right
    lower = image[top + 1, left, channel] * (1 - of_right) + image[top + 1, left + 1, channel] * of_right
    return upper + (y_px - top) * (lower - upper)
