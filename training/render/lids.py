"""The shape of a person's eyelids, and where their margins lie for a given gaze.

Round an eye, `out` runs toward the temple, `up` toward the brow and `front` toward the camera, in millimetres from the
eyeball's pivot. `along` runs from 0 at the inner corner to 1 at the outer. Each margin is an arch over the straight
line between the corners:

    margin = line + height × sin(π × along^skew)^roundness
"""

from typing import NamedTuple

import numpy as np

from training.render.compiler import compiled
from training.render.smooth import ramp

GLOBE_RADIUS_MM = 12.0
MONOLID_SHARE = 0.3
"""The share of people with a low crease or none, under a fuller fold."""
MAKE_UP_SHARE = 0.2
BLINK_OVERLAP_MM = 0.3
"""In a blink the upper margin passes the lower by this much, so that no sliver of eye is left."""
CLOSING_MM = 4.0
"""Below this opening the upper arch takes on the lower one's shape, so that they meet along their whole length."""
CORNER_SLOPE_MM = 14
"""Beyond the corners the margins cross, and part by this much for each unit of `along`."""


class LidShape(NamedTuple):
    """One eye's lids. A darkness is the share of light that it takes away."""

    # The corners.
    inner_out_mm: float
    inner_up_mm: float
    outer_out_mm: float
    outer_up_mm: float

    # The margins.
    upper_rest_mm: float
    """The margin's height over the pivot when the eye looks straight ahead."""
    lower_rest_mm: float
    upper_skew: float
    """Below 1 the arch peaks nearer to the nose, and above 1 nearer to the temple."""
    lower_skew: float
    upper_roundness: float
    """Below 1 the arch is fuller than a sine."""
    lower_roundness: float
    upper_follow: float
    """The share of the eye's movement up and down that the lid follows."""
    lower_follow: float

    # The relief.
    front_mm: float
    """How far the middle of the closed lids lies before the pivot."""
    crease_height_mm: float
    """Of the upper lid's crease, over its margin."""
    crease_slope_mm: float
    """How much higher the crease is at the outer corner than at the inner."""
    crease_darkness: float
    fold_bulge_mm: float
    """Of the skin above the crease."""
    roll_bulge_mm: float
    """Of the roll just under the lower margin."""
    bag_drop_mm: float
    """From the lower margin down to the groove under the eye."""
    bag_strength: float
    """From 0 for no groove to 1 for the deepest."""

    # The paint.
    upper_line_darkness: float
    """Of the line of lashes' roots and eyeliner along the margin."""
    upper_line_width_mm: float
    lower_line_darkness: float
    waterline_brightness: float
    """Of the bare edge of the lower lid, as the share of light that it adds."""
    socket_darkness: float
    """Of all the skin round the eye."""
    rim_darkness: float
    """Of the skin within `rim_mm` of the margins."""
    rim_mm: float
    brow_darkness: float
    """Of the shadow under the brow."""


class LidPose(NamedTuple):
    """Where one eye's lids are in one frame."""

    upper_mm: float
    """The margin's height over the pivot."""
    lower_mm: float
    turn: float
    """The radians by which the eye is turned toward the temple."""


class Margins(NamedTuple):
    """The lids' edges at one distance toward the temple."""

    upper_mm: float
    lower_mm: float
    along: float


def sample_lids(rng: np.random.Generator) -> LidShape:
    """One person's lids."""
    monolid = rng.random() < MONOLID_SHARE
    made_up = rng.random() < MAKE_UP_SHARE
    inner_up_mm = rng.normal(-2.9, 0.9)
    return LidShape(
        inner_out_mm=rng.normal(-13.0 if monolid else -14.2, 1.1),
        inner_up_mm=inner_up_mm,
        outer_out_mm=rng.normal(12.2, 1.0),
        outer_up_mm=inner_up_mm + rng.normal(1.9 if monolid else 0.9, 1.1),
        upper_rest_mm=rng.normal(2.7 if monolid else 3.4, 0.8),
        lower_rest_mm=rng.normal(-5.4, 0.7),
        upper_skew=rng.uniform(0.75, 1.15),
        lower_skew=rng.uniform(0.95, 1.5),
        upper_roundness=rng.uniform(0.6, 1.1),
        lower_roundness=rng.uniform(0.7, 1.3),
        upper_follow=rng.uniform(0.6, 1.0),
        lower_follow=rng.uniform(0.18, 0.6),
        front_mm=rng.uniform(13.6, 15.0),
        crease_height_mm=rng.uniform(-0.5, 1.2) if monolid else rng.uniform(1.2, 6.0),
        crease_slope_mm=rng.normal(0, 0.9),
        crease_darkness=rng.uniform(0.05, 0.6),
        fold_bulge_mm=rng.uniform(1.0, 3.2) if monolid else rng.uniform(0.2, 2.6),
        roll_bulge_mm=rng.uniform(0, 1.2),
        bag_drop_mm=rng.uniform(4, 10),
        bag_strength=rng.uniform(0, 1) ** 2,
        upper_line_darkness=rng.uniform(0.8, 0.97) if made_up else rng.uniform(0.5, 0.95),
        upper_line_width_mm=rng.uniform(1.5, 2.8) if made_up else rng.uniform(1.0, 2.4),
        lower_line_darkness=rng.uniform(0.3, 0.85) if made_up else rng.uniform(0, 0.55),
        waterline_brightness=rng.uniform(0, 0.45),
        socket_darkness=rng.uniform(0, 0.55),
        rim_darkness=rng.uniform(0, 0.65),
        rim_mm=rng.uniform(2.5, 7),
        brow_darkness=rng.uniform(0, 0.55),
    )


def pose_lids(shape: LidShape, pitch: float, turn: float, widen_mm: float, squint_mm: float, shut: float) -> LidPose:
    """Lids that follow an eye which is pitched up and turned out by these radians.

    `widen_mm` lifts the upper lid and `squint_mm` the lower. `shut` runs from 0 to 1 for a full blink.
    """
    iris_rise_mm = GLOBE_RADIUS_MM * np.sin(pitch)
    lower_mm = shape.lower_rest_mm + shape.lower_follow * iris_rise_mm + squint_mm
    open_mm = max(shape.upper_rest_mm + shape.upper_follow * iris_rise_mm + widen_mm, lower_mm)
    closed_mm = lower_mm - BLINK_OVERLAP_MM
    upper_mm = open_mm + shut * (closed_mm - open_mm)
    return LidPose(float(upper_mm), float(lower_mm), float(turn))


@compiled
def margins_at(shape: LidShape, pose: LidPose, out_mm: float) -> Margins:
    """Both margins' heights. Beyond the corners the upper lies below the lower, so that no eye shows there."""
    along = (out_mm - shape.inner_out_mm) / (shape.outer_out_mm - shape.inner_out_mm)
    line_mm = shape.inner_up_mm + (shape.outer_up_mm - shape.inner_up_mm) * along
    if not 0 < along < 1:
        overlap_mm = max(-along, along - 1) * CORNER_SLOPE_MM
        return Margins(line_mm - overlap_mm, line_mm + overlap_mm, along)

    # The cornea lifts the lid that slides over it, so the arch's peak travels with the eye.
    upper_skew = shape.upper_skew * (1 + 0.35 * pose.turn)
    upper_arch = np.sin(np.pi * along**upper_skew) ** shape.upper_roundness
    lower_arch = np.sin(np.pi * along**shape.lower_skew) ** shape.lower_roundness
    closed = ramp(pose.upper_mm - pose.lower_mm, CLOSING_MM, 0.0)
    upper_arch += closed * (lower_arch - upper_arch)

    middle_of_line_mm = (shape.inner_up_mm + shape.outer_up_mm) / 2
    upper_mm = line_mm + (pose.upper_mm - middle_of_line_mm) * upper_arch
    lower_mm = line_mm + (pose.lower_mm - middle_of_line_mm) * lower_arch
    return Margins(upper_mm, lower_mm, along)


@compiled
def lid_front_mm(shape: LidShape, out_mm: float, up_mm: float) -> float:
    """The smooth dome that closed lids would make. It falls away faster and farther by the temple than by the nose."""
    if out_mm < 0:
        sideways_fall_mm = 0.03 * out_mm * out_mm
        max_fall_mm = 9.0
    else:
        sideways_fall_mm = 0.058 * min(out_mm, 13.0) ** 2 + 0.7 * max(out_mm - 13.0, 0.0)
        max_fall_mm = 30.0
    vertical_fall_mm = 0.036 * min(abs(up_mm), 10.0) ** 2
    over_globe = ramp(sideways_fall_mm, 16.0, 2.0)
    return shape.front_mm - min(sideways_fall_mm, max_fall_mm) - vertical_fall_mm * over_globe
