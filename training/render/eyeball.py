"""The eyeball, ray-traced: sclera, a refracting cornea, iris, pupil and glints."""

from typing import NamedTuple

import numpy as np
from numba import njit

from models.geometry import Array
from training.render.lids import GLOBE_RADIUS_MM, LidShape
from training.render.raster import ramp

CORNEA_RADIUS_MM = 7.8
CORNEA_INDEX = 1.376
CHAMBER_DEPTH_MM = 3.4

Vector = tuple[float, float, float]


class Eyeball(NamedTuple):
    apex_mm: float
    iris_radius_mm: float
    limbus_blur_mm: float
    iris_colour: Vector
    sclera: float
    lid_shadow: float
    lid_shadow_mm: float
    corner_shadow: float
    kappa_out: float
    kappa_up: float


def sample_eyeball(rng: np.random.Generator, skin_tone: float) -> Eyeball:
    if rng.random() < 0.7:
        blue, green, red = np.array([0.45, 0.7, 1.3]) * rng.uniform(0.006, 0.035)
    else:
        blue, green, red = rng.uniform([0.6, 0.9, 0.6], [1.3, 1.1, 1.1]) * rng.uniform(0.03, 0.15)
    return Eyeball(
        apex_mm=rng.normal(13.2, 0.4),
        iris_radius_mm=rng.normal(6.0, 0.3),
        limbus_blur_mm=rng.uniform(0.2, 0.6),
        iris_colour=(blue, green, red),
        sclera=(0.15 + 0.8 * skin_tone) * rng.uniform(0.3, 1.25),
        lid_shadow=rng.uniform(0.4, 0.92),
        lid_shadow_mm=rng.uniform(1.5, 6.0),
        corner_shadow=rng.uniform(0.25, 0.85),
        kappa_out=np.radians(rng.normal(3.0, 0.7)),
        kappa_up=np.radians(rng.normal(-1.0, 0.7)),
    )


@njit(cache=True, fastmath=True, inline="always")
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@njit(cache=True, fastmath=True, inline="always")
def _add(a: Vector, b: Vector, times: float) -> Vector:
    return a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]


@njit(cache=True, fastmath=True, inline="always")
def _unit(a: Vector) -> Vector:
    return _add((0.0, 0.0, 0.0), a, 1 / np.sqrt(_dot(a, a)))


@njit(cache=True, fastmath=True, inline="always")
def _meet_sphere(start: Vector, ray: Vector, radius: float) -> Vector:
    """Where a ray first meets a sphere at the origin, or passes closest to it."""
    along = _dot(start, ray)
    return _add(start, ray, -along - np.sqrt(max(along * along - _dot(start, start) + radius * radius, 0.0)))


@njit(cache=True, fastmath=True)
def paint_eyeball(
    fragments: Array,
    eye: Eyeball,
    lids: LidShape,
    pivot_x: float,
    axis: Vector,
    pupil_radius_mm: float,
    camera: Vector,
    ambient: float,
    lamps: Array,
) -> None:
    """Colour the fragments that lie between this eye's lids. Vectors are in the head's frame.

    `fragments` (rows, columns, 9) hold colour, position, the gaps to both lids and how open the sky is.
    """
    cornea = _add((0.0, 0.0, 0.0), axis, eye.apex_mm - CORNEA_RADIUS_MM)
    for row in range(fragments.shape[0]):
        for column in range(fragments.shape[1]):
            under_upper, over_lower = fragments[row, column, 6], fragments[row, column, 7]
            if min(under_upper, over_lower) <= 0 or fragments[row, column, 3] * pivot_x < 0:
                continue
            pixel = fragments[row, column]
            seen = float(pixel[3]), float(pixel[4]), float(pixel[5])
            ray, start = _unit(_add(seen, camera, -1.0)), (seen[0] - pivot_x, seen[1], seen[2])
            normal = _unit(_meet_sphere(start, ray, GLOBE_RADIUS_MM))
            surface = _meet_sphere(_add(start, cornea, -1.0), ray, CORNEA_RADIUS_MM)
            off_axis = np.sqrt(max(_dot(surface, surface) - _dot(surface, axis) ** 2, 0.0))
            limbus = eye.iris_radius_mm
            on_iris = ramp(off_axis, limbus + eye.limbus_blur_mm, limbus - eye.limbus_blur_mm)
            on_iris *= _dot(surface, axis) > 0
            iris_tone = 0.0
            if on_iris > 0:
                normal = _unit(surface)
                facing = -_dot(ray, normal)
                bend = facing / CORNEA_INDEX - np.sqrt(1 - (1 - facing * facing) / CORNEA_INDEX**2)
                inside = _add(_add((0.0, 0.0, 0.0), ray, 1 / CORNEA_INDEX), normal, bend)
                travel = (CORNEA_RADIUS_MM - CHAMBER_DEPTH_MM - _dot(surface, axis)) / min(_dot(inside, axis), -0.1)
                spot = _add(surface, inside, travel)
                radius = np.sqrt(max(_dot(spot, spot) - _dot(spot, axis) ** 2, 0.0))
                fibres = 1 + 0.15 * np.sin(17 * np.arctan2(spot[1], spot[0]))
                iris_tone = 0.06 + fibres * ramp(radius, pupil_radius_mm - 0.2, pupil_radius_mm + 0.2)
                iris_tone *= 1 - 0.5 * ramp(off_axis, limbus - 1.4, limbus - 0.3)
            light, glint = ambient, 0.0
            mirrored = _add(ray, normal, -2 * _dot(ray, normal))
            for lamp in lamps:
                toward = lamp[0], lamp[1], lamp[2]
                light += lamp[3] * max(_dot(normal, toward) + 0.25, 0.0) / 1.25
                glint += lamp[5] * ramp(1 - _dot(mirrored, toward), 1.5 * lamp[4], 0.5 * lamp[4])
            out = start[0] * np.sign(pivot_x)
            shade = (0.25 + 0.75 * pixel[8]) * (1 - eye.lid_shadow * ramp(under_upper, eye.lid_shadow_mm, 0.0))
            shade *= 1 - 0.3 * ramp(over_lower, 0.9, 0.0)
            shade *= 1 - eye.corner_shadow * max(ramp(out, 5.0, lids.outer_out), 0.6 * ramp(out, -6.0, lids.inner_out))
            caruncle = ramp(out - lids.inner_out, 4.5, 2.5)
            glint *= (0.15 + 0.85 * on_iris) * (1 - caruncle) * ramp(under_upper, 0.3, 1.5)
            for channel, (white, pink) in enumerate(((0.92, 0.4), (0.96, 0.45), (1.0, 0.8))):
                albedo = eye.sclera * (white + caruncle * (pink - white))
                albedo += on_iris * (1 - caruncle) * (eye.iris_colour[channel] * iris_tone - albedo)
                pixel[channel] = (albedo + 0.008) * light * shade + glint
