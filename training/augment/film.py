"""Turns clean `RENDERED` pairs into `FILMED` ones, like those that the app cuts from a webcam's frames.

Some errors stay with a person and their camera, and calibration can remove them. Others change with every frame. So
one person's frames are filmed together, and most errors have a part of each kind.
"""

import numpy as np

from models.geometry import Array
from models.normalize import equalize
from training.augment.blemishes import blemish, sample_uneven_light, spoil
from training.augment.crop import crop, roll_angles
from training.augment.landmarks import crop_offsets_px
from training.augment.reflection import Reflection
from training.augment.webcam import Webcam
from training.datasets.pairs import FILMED, VISIBLE_OPENING_MM, Pairs

HEAD_BIAS_DEG = 5, 2.5
"""The spread of a person's constant error in the head's pitch and yaw."""
MIN_HEAD_NOISE_DEG = np.array([1, 0.8])
"""The least spread of each frame's own error in them."""
REFLECTION_SHARE = 0.12
"""The share of people who have the screen mirrored over both eyes."""
STEADY_LIGHT_SHARE = 0.5
FLICKER = 0.3
"""For that share of people the light stays as it is, and differs between frames only this much as for the others."""


def filmed(people: list[Pairs], spoiled_share: float = 0) -> Pairs:
    """All these people's frames with open eyes, as the network would get them. Every call gives the same."""
    each = [film_person(pairs, np.random.default_rng(seed), spoiled_share) for seed, pairs in enumerate(people)]
    pairs = np.concatenate(each)
    is_shut = pairs["opening_mm"].min(axis=1) <= VISIBLE_OPENING_MM  # An unknown opening counts as open.
    return pairs[~is_shut]


def film_person(pairs: Pairs, rng: np.random.Generator, spoiled_share: float, steady_head: bool = False) -> Pairs:
    """Film one person's frames with one random webcam. Pairs from a real camera are returned as they are.

    In `spoiled_share` of the frames one eye is made hard to read. With `steady_head`, every frame gets the same error
    in its head pose.
    """
    if pairs.dtype == FILMED:
        return pairs
    count = len(pairs)
    webcam = Webcam.sample(rng)
    reflection = Reflection.sample(rng) if rng.random() < REFLECTION_SHARE else None
    shifts_px = _sample_shifts_px(rng, pairs)
    scales = _sample_scales(rng, count)
    rolls = rng.normal(0, 0.04, count)
    light_gains = _sample_light_gains(rng, count)

    result = np.empty(count, FILMED)
    for frame, pair in enumerate(pairs):
        is_spoiled = rng.random() < spoiled_share
        unlucky_eye = rng.integers(2)
        for eye in (0, 1):
            patch = crop(pair["patches"][eye], shifts_px[frame, eye], scales[frame], rolls[frame])
            patch = blemish(patch * light_gains[frame, eye], rng)
            if reflection:
                patch = reflection.lay_over(patch, eye, pair["head"][eye], rng)
            if is_spoiled and eye == unlucky_eye:
                patch = spoil(patch, rng)
            result["patches"][frame, eye] = equalize(webcam.capture(patch, rng))
    result["gaze"] = roll_angles(pairs["gaze"], rolls)
    result["head"] = _misjudge_head(roll_angles(pairs["head"], rolls), rng, steady_head)
    result["opening_mm"] = pairs["opening_mm"]
    return result


def _sample_light_gains(rng: np.random.Generator, frames: int) -> Array:
    """The factor on each pixel (frames, 2 eyes, 36, 60)."""
    unevenness = np.array([[sample_uneven_light(rng) for _ in range(2)] for _ in range(frames)])
    if rng.random() < STEADY_LIGHT_SHARE:
        unevenness[1:] = unevenness[0] + FLICKER * unevenness[1:]
    return 1 + unevenness


def _sample_shifts_px(rng: np.random.Generator, pairs: Pairs) -> Array:
    """How far each eye (frames, 2 eyes, 2) is off its crop's centre. Real landmarks may follow less or more."""
    usual_px = -crop_offsets_px(pairs["gaze"], pairs["head"]) * rng.uniform(0.4, 1.4)
    constant_px = rng.normal(0, 1.3, (2, 2))
    jitter_px = rng.uniform(0.2, 0.9)
    return usual_px + constant_px + rng.normal(0, jitter_px, usual_px.shape)


def _sample_scales(rng: np.random.Generator, frames: int) -> Array:
    """How much each frame's crops (frames,) are enlarged."""
    constant = rng.normal(0.03, 0.08)
    return np.exp(constant + rng.normal(0, 0.015, frames))


def _misjudge_head(head: Array, rng: np.random.Generator, steady: bool) -> Array:
    """The head's angles (frames, 2 eyes, 2) with errors of gain, bias and noise. Both eyes' views share them."""
    noise_spread_deg = MIN_HEAD_NOISE_DEG + rng.exponential(0.8)
    bias_deg = rng.normal(0, HEAD_BIAS_DEG)
    draws = 1 if steady else len(head)
    noise_deg = rng.normal(0, noise_spread_deg, (draws, 1, 2))
    gains = rng.normal(0.97, 0.07, 2)
    return head * gains + np.radians(bias_deg + noise_deg)
