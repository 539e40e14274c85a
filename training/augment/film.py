"""What webcams, landmarks and head poses do to a clean rendered pair."""

from typing import NamedTuple

import cv2
import numpy as np

from models.geometry import Array, Image, to_angles, to_direction
from models.normalize import PATCH_HEIGHT, PATCH_WIDTH, equalize
from training.datasets.pairs import FILMED, Pairs
from training.datasets.rendered import HEIGHT, WIDTH

FRAMES_PER_GROUP = 4
VISIBLE_OPENING_MM = 2.5
SPOILED_SHARE = 0.1
MISMATCHED_SHARE = 0.2
"""Groups whose right eyes come from other frames, so that one eye's estimate is never a copy of the other's."""

_ROWS, _COLUMNS = np.mgrid[-0.6 : 0.6 : PATCH_HEIGHT * 1j, -1 : 1 : PATCH_WIDTH * 1j].astype(np.float32)


class Batch(NamedTuple):
    """Groups of `FRAMES_PER_GROUP` pairs of one person, one group after another."""

    patches: Image
    head: Array
    gaze: Array
    opening_mm: Array


class _Webcam(NamedTuple):
    resolution: float
    blur_px: float
    noise: float
    sharpening: float
    jpeg_quality: int
    contrast: float


def draw_batch(sets: list[list[Pairs]], groups: int, repeating: int, plain: bool, rng: np.random.Generator) -> Batch:
    """The first `repeating` groups each show one frame four times, filmed and cropped differently.

    A `plain` batch, as in the paper, has neither those nor eyes from different frames.
    """
    drawn = []
    for number in range(groups):
        people = sets[rng.integers(len(sets))]
        person = people[rng.integers(len(people))]
        pairs = person[rng.choice(len(person), FRAMES_PER_GROUP, replace=False)]
        repeats = number < repeating and not plain and pairs.dtype != FILMED
        if repeats:
            pairs = pairs[[0] * FRAMES_PER_GROUP]
        if rng.random() < MISMATCHED_SHARE and not plain:
            for field in Batch._fields:
                pairs[field][:, 1] = np.roll(pairs[field][:, 1], 1, axis=0)
        drawn.append(_film_group(pairs, repeats, SPOILED_SHARE, rng))
    together = np.concatenate(drawn)
    return Batch(*(np.ascontiguousarray(together[field]) for field in Batch._fields))


def filmed(people: list[Pairs], spoiled_share: float = 0) -> Pairs:
    """These people's open eyes as the network would get them, the same at every call."""
    pairs = np.concatenate(
        [_film_group(pairs, False, spoiled_share, np.random.default_rng(seed)) for seed, pairs in enumerate(people)]
    )
    return pairs[~(pairs["opening_mm"].min(axis=1) <= VISIBLE_OPENING_MM)]


def centre_crop(patch: Image) -> Image:
    return _jitter(patch, np.zeros(2), 1, 0).astype(np.uint8)


def _film_group(pairs: Pairs, repeats: bool, spoiled_share: float, rng: np.random.Generator) -> Pairs:
    """Errors that stay with a person and their camera are drawn once. Pairs from a real camera have their own."""
    if pairs.dtype == FILMED:
        return pairs
    count, result = len(pairs), np.empty(len(pairs), FILMED)
    webcam = _Webcam(
        resolution=min(rng.uniform(0.33, 1.15), 1),
        blur_px=rng.uniform(0.3, 0.9) + rng.exponential(0.18),
        noise=rng.uniform(0.3, 1.5) + rng.exponential(1.0),
        sharpening=max(rng.uniform(-0.8, 1.2), 0),
        jpeg_quality=int(rng.integers(55, 150)),
        contrast=rng.uniform(0.7, 1.9),
    )
    shifts = rng.normal(0, 1.5, (2, 2)) + rng.normal(0, rng.uniform(0.7, 2.2), (count, 2, 2))
    scales = np.exp(rng.normal(0.03, 0.08) + rng.normal(0, 0.03, count))
    rolls = rng.normal(0, 0.04, count)
    for frame, pair in enumerate(pairs):
        spoiled = (rng.random() < spoiled_share) & (np.arange(2) == rng.integers(2))
        for eye in (0, 1):
            patch = _relight(_jitter(pair["patches"][eye], shifts[frame, eye], scales[frame], rolls[frame]), rng)
            result["patches"][frame, eye] = equalize(_film(_spoil(patch, rng) if spoiled[eye] else patch, webcam, rng))
    wobble_deg = np.array([2.5, 2]) + rng.exponential(2)
    head_error = np.radians(rng.normal(0, [5, 2.5]) + rng.normal(0, wobble_deg, (1 if repeats else count, 1, 2)))
    result["head"] = _roll(pairs["head"], rolls) * rng.normal(0.97, 0.07, 2) + head_error
    result["gaze"], result["opening_mm"] = _roll(pairs["gaze"], rolls), pairs["opening_mm"]
    return result


def _roll(angles: Array, rolls: Array) -> Array:
    """The angles (frames, 2, 2) after their pictures are turned clockwise by `rolls` (frames,)."""
    x, y, z = np.moveaxis(to_direction(angles), -1, 0)
    cosine, sine = np.cos(rolls)[:, None], np.sin(rolls)[:, None]
    return to_angles(np.stack([cosine * x - sine * y, sine * x + cosine * y, z], axis=-1)).astype(np.float32)


def _jitter(patch: Image, shift_px: Array, scale: float, roll: float) -> Array:
    warp: Array = cv2.getRotationMatrix2D(((WIDTH - 1) / 2, (HEIGHT - 1) / 2), -np.degrees(roll), scale)
    warp[:, 2] += shift_px - ((WIDTH - PATCH_WIDTH) / 2, (HEIGHT - PATCH_HEIGHT) / 2)
    return cv2.warpAffine(patch, warp, (PATCH_WIDTH, PATCH_HEIGHT), borderMode=cv2.BORDER_REPLICATE).astype(np.float32)


def _relight(patch: Array, rng: np.random.Generator) -> Array:
    """Uneven light at two scales, and now and then a stray hair or a speck of glare."""
    for cells, strength in (((2, 3), 0.16), ((6, 10), 0.06)):
        field = 1 + rng.standard_normal(cells, np.float32) * (strength * rng.random())
        patch *= cv2.resize(field, (PATCH_WIDTH, PATCH_HEIGHT), interpolation=cv2.INTER_CUBIC)
    if rng.random() < 0.15:
        start, end = (tuple(map(int, point)) for point in rng.integers((PATCH_WIDTH, PATCH_HEIGHT), size=(2, 2)))
        patch *= cv2.line(np.ones_like(patch), start, end, (rng.uniform(0.4, 1.3),), int(rng.integers(1, 3)))
    if rng.random() < 0.2:
        x, y, radius = map(int, rng.integers((15, 8, 1), (45, 26, 3)))
        patch += cv2.circle(np.zeros_like(patch), (x, y), radius, (rng.uniform(20, 130),), -1)
    return patch


def _spoil(patch: Array, rng: np.random.Generator) -> Array:
    """Glare, a deep shadow, or something in the way."""
    x, y, width, height, kind = map(float, rng.uniform([-0.7, -0.4, 0.15, 0.12, 0], [0.7, 0.4, 1.3, 0.9, 3]))
    cover = np.clip(3 - 3 * np.hypot((_COLUMNS - x) / width, (_ROWS - y) / height), 0, 1)
    if kind < 1:
        return patch + cover * rng.uniform(50, 220)
    if kind < 2:
        return patch * rng.uniform(0.08, 0.3)
    return patch + cover * (rng.uniform(20, 190) - patch)


def _film(patch: Array, webcam: _Webcam, rng: np.random.Generator) -> Image:
    patch = cv2.GaussianBlur(patch, (0, 0), webcam.blur_px * 0.6 / webcam.resolution)
    size = np.round(np.array([PATCH_WIDTH, PATCH_HEIGHT]) * webcam.resolution * rng.uniform(0.92, 1.08)).astype(int)
    small: Array = (cv2.resize(patch, tuple(size)) - 110) * webcam.contrast + 120
    small += rng.standard_normal(small.shape, np.float32) * webcam.noise
    if webcam.sharpening:
        small += webcam.sharpening * (small - cv2.blur(small, (3, 3)))
    pixels: Image = small.clip(0, 255).astype(np.uint8)
    if webcam.jpeg_quality < 100:
        encoded = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, webcam.jpeg_quality])[1]
        pixels = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE))
    return cv2.resize(pixels, (PATCH_WIDTH, PATCH_HEIGHT))
