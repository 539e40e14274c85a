"""Paints a relief with skin, lips, brows and hair. An albedo is the share of light that a surface gives back."""

import numpy as np

from models.geometry import Array
from training.render.relief import Relief
from training.render.smooth import smooth_noise, soft_mask

MOTTLE_SIZES_CELLS = 2, 6, 20
LIP_RADII_MM = 25, 9
LIP_ABSORPTION = 0.3, 0.42, 0.15
"""The blue, green and red that lips take out of the skin's colour."""
FRINGE_SHARE = 0.15
"""The share of people whose hair comes down to their brows."""
HAIR_TINT = np.array([0.6, 0.8, 1.1])
SIDE_HAIR_DEPTH_MM = 50
"""Above eye level, the head is hair from this depth backward."""
MIN_ALBEDO = 0.003


def sample_skin_tone(rng: np.random.Generator) -> float:
    """The skin's overall albedo, from 0.07 for the darkest to 0.57 for the lightest."""
    return 0.07 + 0.5 * rng.beta(1.6, 1.2)


def paint_face(
    rng: np.random.Generator, relief: Relief, skin_tone: float, pupil_distance_mm: float, mouth_y_mm: float
) -> Array:
    """The albedo (rows, columns, 3) of each of the relief's cells."""
    x_mm, y_mm = np.meshgrid(relief.xs_mm, relief.ys_mm)
    albedo = _mottled_skin(rng, x_mm.shape, skin_tone)
    _paint_mouth(albedo, x_mm, y_mm - mouth_y_mm)

    grain = smooth_noise(rng, x_mm.shape, 1)  # Stands for single hairs.
    brows = _brow_cover(rng, np.abs(x_mm) - pupil_distance_mm / 2, y_mm, grain)
    scalp = _scalp_cover(rng, x_mm, y_mm, relief.depth_mm, grain)
    cover = np.maximum(brows, scalp)[..., None]
    hair = _sample_hair_colour(rng, skin_tone) * (1 + 0.2 * grain[..., None])
    return (albedo + cover * (hair - albedo)).clip(MIN_ALBEDO).astype(np.float32)


def _mottled_skin(rng: np.random.Generator, shape: tuple[int, ...], tone: float) -> Array:
    """Bare skin, blotched at several scales. Darker skin has less blue and green for its red."""
    blotches = [smooth_noise(rng, shape, cells) * rng.uniform(0.005, 0.045) for cells in MOTTLE_SIZES_CELLS]
    brightness: Array = tone * (1 + np.sum(blotches, axis=0))
    tint = np.array([0.4 + 0.5 * tone, 0.62 + 0.3 * tone, 1.2])
    return brightness[..., None] * tint


def _paint_mouth(albedo: Array, x_mm: Array, below_mouth_mm: Array) -> None:
    """An ellipse for the lips, and a dark line where they meet."""
    half_width_mm, half_height_mm = LIP_RADII_MM
    radius = np.hypot(x_mm / half_width_mm, (below_mouth_mm - 1) / half_height_mm)
    lips = soft_mask(1 - radius, 0.3)
    albedo *= 1 - lips[..., None] * LIP_ABSORPTION

    between_corners = np.abs(x_mm) < half_width_mm - 1
    line = soft_mask(1.2 - np.abs(below_mouth_mm), 1) * between_corners
    albedo *= 1 - 0.7 * line[..., None]


def _brow_cover(rng: np.random.Generator, out_mm: Array, y_mm: Array, grain: Array) -> Array:
    """How far each cell is hidden by a brow: a tilted arch that thins toward the temple.

    `out_mm` is each cell's distance toward the temple from the nearer eye's pivot.
    """
    middle_mm = rng.uniform(1, 5)
    half_length_mm = rng.uniform(21, 27)
    height_mm = rng.uniform(13, 23)
    arch_mm = rng.uniform(2, 8)
    tilt_mm = rng.normal(0, 1.5)
    half_thickness_mm = rng.uniform(2, 5.5)
    density = rng.uniform(0.45, 0.97)

    along = (out_mm - middle_mm) / half_length_mm  # From −1 by the nose to 1 by the temple.
    centre_y_mm = -height_mm + arch_mm * (along - 0.15) ** 2 + tilt_mm * along
    inside_mm = half_thickness_mm * (1 - 0.35 * along) - np.abs(y_mm - centre_y_mm) + 0.6 * grain
    fade_at_ends = soft_mask(1 - np.abs(along), 0.25)
    return soft_mask(inside_mm, 3) * (fade_at_ends * density)


def _scalp_cover(rng: np.random.Generator, x_mm: Array, y_mm: Array, depth_mm: Array, grain: Array) -> Array:
    """How far each cell is hidden by hair: above a hairline or a ragged fringe, and at the sides of the head."""
    hairline_y_mm = rng.uniform(-68, -52) + 0.004 * x_mm**2
    if rng.random() < FRINGE_SHARE:
        one_row = 1, x_mm.shape[1]
        strands_mm = smooth_noise(rng, one_row, 3) * 4
        locks_mm = smooth_noise(rng, one_row, 25) * 6
        hairline_y_mm = rng.uniform(-30, -10) + (strands_mm + locks_mm)
    on_top = soft_mask(hairline_y_mm - y_mm + grain, 4)
    at_sides = soft_mask(depth_mm - SIDE_HAIR_DEPTH_MM, 10) * soft_mask(5 - y_mm, 10)
    return np.maximum(on_top, at_sides)


def _sample_hair_colour(rng: np.random.Generator, skin_tone: float) -> Array:
    """Mostly dark, and never more than half as light as the skin."""
    lightness = 0.01 + 0.25 * rng.random() ** 4
    return HAIR_TINT * min(lightness, 0.5 * skin_tone)
