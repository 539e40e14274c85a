"""One identity: the face as a relief with painted skin and hair, and the shape of its eyes."""

from dataclasses import dataclass

import cv2
import numpy as np

from models.geometry import Array
from training.render.eyeball import Eyeball, sample_eyeball
from training.render.glasses import Glasses, sample_glasses
from training.render.head import mix_head
from training.render.lids import LidShape, sample_lids
from training.render.raster import rasterize

STEP_MM = 0.6
HALF_WIDTH_MM = 105.0
BACK_MM = 95.0
WHOLE_HEAD_MM = (-135.0, 165.0)
EYE_BAND_MM = (-36.0, 36.0)
SIDES = (1.0, -1.0)
"""The sign of x at the person's left eye and at their right."""


@dataclass(frozen=True)
class Person:
    xs_mm: Array
    ys_mm: Array
    depth_mm: Array
    albedo: Array
    gloss: float
    pupil_distance_mm: float
    lids: tuple[LidShape, LidShape]
    eyeball: Eyeball
    lashes: Array
    lash_opacity: float
    glasses: Glasses | None

    def pivot_mm(self, eye: int) -> Array:
        return np.array([SIDES[eye] * self.pupil_distance_mm / 2, 0, 0])

    def from_eye(self, eye: int, out_up_front: Array) -> Array:
        """Points round an eye (see `lids`) to the head's frame."""
        return self.pivot_mm(eye) + out_up_front * [SIDES[eye], -1, -1]


def sample_person(rng: np.random.Generator, extent_mm: tuple[float, float] = WHOLE_HEAD_MM) -> Person:
    """`extent_mm` is the band of the face to build, from top to bottom."""
    pupil_distance = rng.normal(63, 3)
    head = mix_head(rng, pupil_distance)
    xs, ys = np.arange(-HALF_WIDTH_MM, HALF_WIDTH_MM + 0.1, STEP_MM), np.arange(*extent_mm, STEP_MM)
    cells = (head.vertices_mm - [xs[0], ys[0], 0]) / STEP_MM
    relief, hit = rasterize(cells, head.triangles, head.vertices_mm[:, 2:].copy(), len(ys), len(xs))
    depth: Array = relief[..., 0]
    x, y = np.meshgrid(xs, ys)
    from_pupil = np.abs(x) - pupil_distance / 2
    lid_depth = np.median(depth[(np.abs(from_pupil) < 4) & (np.abs(np.abs(y) - 9) < 1)])
    depth -= lid_depth + rng.uniform(11.0, 16.5)
    socket = np.hypot(from_pupil / 16, y / 8) < 1
    depth[socket] = np.minimum(depth[socket], 0.35 * from_pupil[socket] - 7)
    depth = cv2.GaussianBlur(np.where(hit > 0, np.minimum(depth, BACK_MM), BACK_MM).astype(np.float32), (0, 0), 2.4)
    depth = depth + _noise(rng, depth.shape, 3) * np.float32(rng.uniform(0, 0.05))

    tone = 0.07 + 0.5 * rng.beta(1.6, 1.2)
    lids = sample_lids(rng)
    other = lids._replace(
        upper_rest=lids.upper_rest + rng.normal(0, 0.3), crease_height=lids.crease_height + rng.normal(0, 0.4)
    )
    return Person(
        xs_mm=xs,
        ys_mm=ys,
        depth_mm=depth,
        albedo=_paint(rng, x, y, depth, tone, pupil_distance, head.mouth_y_mm),
        gloss=rng.uniform(0.01, 0.16),
        pupil_distance_mm=pupil_distance,
        lids=(lids, other),
        eyeball=sample_eyeball(rng, tone),
        lashes=_sample_lashes(rng),
        lash_opacity=rng.uniform(0.3, 1.0),
        glasses=sample_glasses(rng, pupil_distance) if rng.random() < 0.35 else None,
    )


def _noise(rng: np.random.Generator, shape: tuple[int, ...], cells: int) -> Array:
    coarse = rng.standard_normal((shape[0] // cells + 2, shape[1] // cells + 2), np.float32)
    return cv2.resize(coarse, shape[1::-1], interpolation=cv2.INTER_CUBIC)


def _sample_lashes(rng: np.random.Generator) -> Array:
    length, curl = rng.uniform(2.5, 7), rng.uniform(-0.7, 0.25)
    upper = rng.uniform([0.12, 0.6 * length, curl - 0.2, 1], [1, length, curl + 0.2, 1], (rng.integers(50, 130), 4))
    lower = rng.uniform([0.3, 0.2 * length, 0, -1], [1, 0.4 * length, 0, -1], (rng.integers(0, 25), 4))
    return np.vstack([upper, lower])


def _paint(
    rng: np.random.Generator, x: Array, y: Array, depth: Array, tone: float, pupil_distance: float, mouth_y: float
) -> Array:
    """The albedo (rows, columns, BGR) of skin, lips, brows and hair."""

    def step(values: Array, width: float) -> Array:
        return np.clip(values / width + 0.5, 0, 1)

    mottle: Array = np.sum([_noise(rng, x.shape, cells) * rng.uniform(0.005, 0.045) for cells in (2, 6, 20)], axis=0)
    albedo = (tone * (1 + mottle))[..., None] * np.array([0.4 + 0.5 * tone, 0.62 + 0.3 * tone, 1.2])
    mouth = np.hypot(x / 25, (y - mouth_y - 1) / 9)
    albedo *= 1 - step(1 - mouth, 0.3)[..., None] * [0.3, 0.42, 0.15]
    albedo *= 1 - (0.7 * step(1.2 - np.abs(y - mouth_y), 1) * (np.abs(x) < 24))[..., None]

    grain = _noise(rng, x.shape, 1)
    along = (np.abs(x) - pupil_distance / 2 - rng.uniform(1, 5)) / rng.uniform(21, 27)
    brow_y = -rng.uniform(13, 23) + rng.uniform(2, 8) * (along - 0.15) ** 2 + rng.normal(0, 1.5) * along
    brow = step(rng.uniform(2, 5.5) * (1 - 0.35 * along) - np.abs(y - brow_y) + 0.6 * grain, 3)
    brow *= step(1 - np.abs(along), 0.25) * rng.uniform(0.45, 0.97)
    hairline = rng.uniform(-68, -52) + 0.004 * x**2
    if rng.random() < 0.15:
        strands = _noise(rng, (1, x.shape[1]), 3) * 4 + _noise(rng, (1, x.shape[1]), 25) * 6
        hairline = rng.uniform(-30, -10) + strands
    hair = np.maximum(step(hairline - y + grain, 4), step(depth - 50, 10) * step(5 - y, 10))
    hair_colour = np.array([0.6, 0.8, 1.1]) * min(0.01 + 0.25 * rng.random() ** 4, 0.5 * tone)
    cover = np.maximum(brow, hair)[..., None]
    return (albedo + cover * (hair_colour * (1 + 0.2 * grain[..., None]) - albedo)).clip(0.003).astype(np.float32)
