"""Spectacles: rims, their shadow, magnification and reflections, laid over a rendered face."""

from typing import NamedTuple

import numpy as np
from numba import njit

from models.geometry import Array
from training.render.raster import ramp


class Glasses(NamedTuple):
    centre_x: float
    centre_y: float
    front: float
    half_width: float
    half_height: float
    squareness: float
    rim_mm: float
    rim_tone: float
    magnification: float
    haze: float
    glare: float
    glare_half_width: float
    glare_half_height: float


def sample_glasses(rng: np.random.Generator, pupil_distance_mm: float) -> Glasses:
    centre_x = pupil_distance_mm / 2 + rng.uniform(0, 4)
    return Glasses(
        centre_x=centre_x,
        centre_y=rng.uniform(-1, 7),
        front=rng.uniform(23, 31),
        half_width=centre_x - rng.uniform(7, 10),
        half_height=rng.uniform(14, 23),
        squareness=rng.uniform(2, 4.5),
        rim_mm=rng.uniform(0.8, 4.5),
        rim_tone=rng.uniform(0.005, 0.05) if rng.random() < 0.75 else rng.uniform(0.1, 0.7),
        magnification=rng.uniform(0.86, 1.05),
        haze=rng.uniform(0, 0.26) ** 2,
        glare=rng.uniform(0, 0.75) ** 2 * (rng.random() < 0.6),
        glare_half_width=rng.uniform(1.5, 10),
        glare_half_height=rng.uniform(1.5, 6),
    )


@njit(cache=True, fastmath=True)
def wear_glasses(image: Array, glasses: Glasses, to_head: Array, camera: Array, lamp: Array) -> Array:
    """`to_head` (3, 3) takes a pixel to its ray in the head's frame, where `camera` and `lamp` are too."""
    worn, to_pixel = image.copy(), np.linalg.inv(to_head)
    height, width = image.shape[:2]
    toward = camera / np.linalg.norm(camera) + lamp
    for row in range(height):
        for column in range(width):
            reach = (-glasses.front - camera[2]) / (to_head[2, 0] * column + to_head[2, 1] * row + to_head[2, 2])
            x = camera[0] + reach * (to_head[0, 0] * column + to_head[0, 1] * row + to_head[0, 2])
            y = camera[1] + reach * (to_head[1, 0] * column + to_head[1, 1] * row + to_head[1, 2])
            across, down = x - np.sign(x) * glasses.centre_x, y - glasses.centre_y
            if across * np.sign(x) > glasses.half_width + 8 or abs(down) > glasses.half_height + 8:
                continue
            power = glasses.squareness
            radius = (abs(across / glasses.half_width) ** power + abs(down / glasses.half_height) ** power) ** (
                1 / power
            )
            outside_mm = (radius - 1) * glasses.half_height
            bridge = abs(down + 0.45 * glasses.half_height) < glasses.rim_mm / 2 + 0.3 and across * x < 0
            if outside_mm < 0:
                shift = 1 / glasses.magnification - 1
                px, py, pz = x + shift * across - camera[0], y + shift * down - camera[1], -glasses.front - camera[2]
                w = to_pixel[2, 0] * px + to_pixel[2, 1] * py + to_pixel[2, 2] * pz
                c = min(max((to_pixel[0, 0] * px + to_pixel[0, 1] * py + to_pixel[0, 2] * pz) / w, 0.0), width - 1.01)
                r = min(max((to_pixel[1, 0] * px + to_pixel[1, 1] * py + to_pixel[1, 2] * pz) / w, 0.0), height - 1.01)
                left, top, u, v = int(c), int(r), c - int(c), r - int(r)
                glare = ramp(abs(across - 30 * toward[0] + 3 * np.sign(x)) / glasses.glare_half_width, 1.25, 0.75)
                glare *= ramp(abs(down - 30 * toward[1]) / glasses.glare_half_height, 1.25, 0.75)
                shadow = 0.93 - 0.07 * glasses.rim_mm * ramp(outside_mm, -7.0, 0.0) * ramp(down, 0.0, -8.0)
                for k in range(3):
                    upper = image[top, left, k] * (1 - u) + image[top, left + 1, k] * u
                    lower = image[top + 1, left, k] * (1 - u) + image[top + 1, left + 1, k] * u
                    worn[row, column, k] = shadow * (upper + v * (lower - upper)) + glasses.haze + glasses.glare * glare
            elif outside_mm < glasses.rim_mm or bridge:
                worn[row, column] = glasses.rim_tone
    return worn
