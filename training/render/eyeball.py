"""The eyeball, ray-traced: a white globe with a smaller sphere for the cornea, which refracts rays onto a flat iris.

A pixel between the lids gets

    colour = albedo × diffuse light × shade of the lids + glints

Vectors have the head's axes. `out` is a distance from the pivot toward the temple, as in `lids.py`.
"""

from typing import Any, NamedTuple

import numpy as np

from models.geometry import Array
from training.render.compiler import compiled
from training.render.lids import GLOBE_RADIUS_MM, LidShape
from training.render.light import Lighting
from training.render.smooth import ramp
from training.render.vectors import (
    Vector,
    advance,
    distance_from_axis,
    dot,
    meet_sphere,
    normalized,
    reflect,
    refract,
    scaled,
    subtract,
)

CORNEA_RADIUS_MM = 7.8
CORNEA_REFRACTIVE_INDEX = 1.376
CHAMBER_DEPTH_MM = 3.4
"""From the cornea's apex back to the iris."""

BROWN_SHARE = 0.7
BROWN_TINT = np.array([0.45, 0.7, 1.3])
SCLERA_TINT = 0.92, 0.96, 1.0
CARUNCLE_TINT = 0.4, 0.45, 0.8
"""The caruncle is the pink flesh in the eye's inner corner."""
MIN_ALBEDO = 0.008

IRIS_FIBRES = 17
PUPIL_TONE = 0.06
"""The pupil's brightness, where the iris has about 1."""
PUPIL_BLUR_MM = 0.2
WRAP = 0.25
"""Lets light reach a little way round the globe, as in `shading.py`."""
SCLERA_GLOSS = 0.15
"""The brightness of a glint on the white of the eye, where one on the cornea has 1."""


class Eyeball(NamedTuple):
    """What both of a person's eyes look like. A darkness is the share of light that it takes away."""

    apex_mm: float
    """From the pivot to the front of the cornea."""
    iris_radius_mm: float
    limbus_blur_mm: float
    """Half the width of the limbus, where the iris fades into the white."""
    iris_colour: Vector
    sclera_albedo: float
    lid_shadow_darkness: float
    lid_shadow_mm: float
    """How far the upper lid's shadow reaches down."""
    corner_darkness: float
    kappa_out: float
    """The radians by which the optical axis, through the pupil, points farther toward the temple than the gaze."""
    kappa_up: float


class PosedEye(NamedTuple):
    """One eye in one frame."""

    ball: Eyeball
    lids: LidShape
    pivot_x_mm: float
    """The pivot's other coordinates are zero."""
    optical_axis: Vector
    pupil_radius_mm: float


class _Hit(NamedTuple):
    """What a ray finds on the eyeball."""

    normal: Vector
    on_iris: float
    """From 0 on the white to 1 inside the limbus."""
    iris_tone: float
    """The factor on the iris's colour."""


def sample_eyeball(rng: np.random.Generator, skin_tone: float) -> Eyeball:
    """One person's eyeballs. Their whites are lighter beside lighter skin."""
    iris_colour = _sample_iris_colour(rng)
    return Eyeball(
        apex_mm=rng.normal(13.2, 0.4),
        iris_radius_mm=rng.normal(6.0, 0.3),
        limbus_blur_mm=rng.uniform(0.2, 0.6),
        iris_colour=tuple(iris_colour),
        sclera_albedo=(0.15 + 0.8 * skin_tone) * rng.uniform(0.3, 1.25),
        lid_shadow_darkness=rng.uniform(0.4, 0.92),
        lid_shadow_mm=rng.uniform(1.5, 6.0),
        corner_darkness=rng.uniform(0.25, 0.85),
        kappa_out=np.radians(rng.normal(3.0, 0.7)),
        kappa_up=np.radians(rng.normal(-1.0, 0.7)),
    )


def _sample_iris_colour(rng: np.random.Generator) -> Array:
    """A dark brown, or a lighter blue, green or grey."""
    if rng.random() < BROWN_SHARE:
        return BROWN_TINT * rng.uniform(0.006, 0.035)
    tint = rng.uniform([0.6, 0.9, 0.6], [1.3, 1.1, 1.1])
    return tint * rng.uniform(0.03, 0.15)


@compiled
def paint_eyeball(pixels: Array, eye: PosedEye, lighting: Lighting, camera_mm: Vector) -> None:
    """Colour those of `pixels` (height, width) that lie between this eye's lids. Each is a `surface.SURFACE_POINT`."""
    for pixel in pixels.flat:
        between_lids = pixel.under_upper_mm > 0 and pixel.over_lower_mm > 0
        if between_lids and pixel.position_mm[0] * eye.pivot_x_mm >= 0:
            _paint_pixel(pixel, eye, lighting, camera_mm)


@compiled
def _paint_pixel(pixel: Any, eye: PosedEye, lighting: Lighting, camera_mm: Vector) -> None:
    x_mm, y_mm, z_mm = pixel.position_mm
    ray = normalized(subtract((x_mm, y_mm, z_mm), camera_mm))
    hit = _trace(eye, (x_mm - eye.pivot_x_mm, y_mm, z_mm), ray)

    out_mm = (x_mm - eye.pivot_x_mm) * np.sign(eye.pivot_x_mm)
    on_caruncle = ramp(out_mm - eye.lids.inner_out_mm, 4.5, 2.5)
    light = _diffuse_light(lighting, hit.normal) * _shade(pixel, eye, out_mm)
    gloss = (SCLERA_GLOSS + (1 - SCLERA_GLOSS) * hit.on_iris) * (1 - on_caruncle)
    clear_of_lashes = ramp(pixel.under_upper_mm, 0.3, 1.5)
    glint = _glints(lighting, reflect(ray, hit.normal)) * gloss * clear_of_lashes

    for channel in range(3):
        tint = SCLERA_TINT[channel] + on_caruncle * (CARUNCLE_TINT[channel] - SCLERA_TINT[channel])
        white = eye.ball.sclera_albedo * tint
        iris = eye.ball.iris_colour[channel] * hit.iris_tone
        albedo = white + hit.on_iris * (1 - on_caruncle) * (iris - white)
        pixel.colour[channel] = (albedo + MIN_ALBEDO) * light + glint


@compiled
def _trace(eye: PosedEye, start_mm: Vector, ray: Vector) -> _Hit:
    """Follow a ray from `start_mm`, which is measured from the pivot, to the cornea or else to the globe."""
    axis = eye.optical_axis
    cornea_centre_mm = scaled(axis, eye.ball.apex_mm - CORNEA_RADIUS_MM)
    on_cornea_mm = meet_sphere(subtract(start_mm, cornea_centre_mm), ray, CORNEA_RADIUS_MM)
    past_limbus_mm = distance_from_axis(on_cornea_mm, axis) - eye.ball.iris_radius_mm
    on_iris = ramp(past_limbus_mm, eye.ball.limbus_blur_mm, -eye.ball.limbus_blur_mm)
    if on_iris == 0 or dot(on_cornea_mm, axis) <= 0:
        return _Hit(normalized(meet_sphere(start_mm, ray, GLOBE_RADIUS_MM)), 0.0, 0.0)

    normal = normalized(on_cornea_mm)
    refracted = refract(ray, normal, CORNEA_REFRACTIVE_INDEX)
    over_iris_mm = dot(on_cornea_mm, axis) - (CORNEA_RADIUS_MM - CHAMBER_DEPTH_MM)
    approach = max(-dot(refracted, axis), 0.1)  # A grazing ray must still arrive.
    on_iris_mm = advance(on_cornea_mm, refracted, over_iris_mm / approach)
    dark_outer_ring = 1 - 0.5 * ramp(past_limbus_mm, -1.4, -0.3)
    return _Hit(normal, on_iris, _iris_pattern(eye, on_iris_mm) * dark_outer_ring)


@compiled
def _iris_pattern(eye: PosedEye, point_mm: Vector) -> float:
    """A dark pupil among radial fibres, at a point of the iris's plane that is measured from the cornea's centre."""
    past_pupil_mm = distance_from_axis(point_mm, eye.optical_axis) - eye.pupil_radius_mm
    bearing = np.arctan2(point_mm[1], point_mm[0])
    fibres = 1 + 0.15 * np.sin(IRIS_FIBRES * bearing)
    return PUPIL_TONE + fibres * ramp(past_pupil_mm, -PUPIL_BLUR_MM, PUPIL_BLUR_MM)


@compiled
def _diffuse_light(lighting: Lighting, normal: Vector) -> float:
    light = lighting.ambient
    for lamp in lighting.lamps:
        light += lamp.power * max(dot(normal, lamp.direction) + WRAP, 0.0) / (1 + WRAP)
    return light


@compiled
def _glints(lighting: Lighting, reflected_ray: Vector) -> float:
    """The brightness of whichever lamps the reflected ray runs into. Each is a disc with a soft edge."""
    brightness = 0.0
    for lamp in lighting.lamps:
        off_centre = 1 - dot(reflected_ray, lamp.direction)
        brightness += lamp.glint_brightness * ramp(off_centre, 1.5 * lamp.glint_size, 0.5 * lamp.glint_size)
    return brightness


@compiled
def _shade(pixel: Any, eye: PosedEye, out_mm: float) -> float:
    """The share of light that is left after the shadows of the face, both lids and both corners."""
    face = 0.25 + 0.75 * pixel.light_share
    upper_lid = 1 - eye.ball.lid_shadow_darkness * ramp(pixel.under_upper_mm, eye.ball.lid_shadow_mm, 0.0)
    lower_lid = 1 - 0.3 * ramp(pixel.over_lower_mm, 0.9, 0.0)
    in_outer_corner = ramp(out_mm, 5.0, eye.lids.outer_out_mm)
    in_inner_corner = ramp(out_mm, -6.0, eye.lids.inner_out_mm)
    corners = 1 - eye.ball.corner_darkness * max(in_outer_corner, 0.6 * in_inner_corner)
    return face * upper_lid * lower_lid * corners
