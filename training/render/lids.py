"""Eyelids, sculpted into the face's relief for each gaze direction.

Round an eye, `out` runs toward the temple, `up` toward the brow and `front` toward the camera,
in millimetres from the eyeball's pivot.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from models.geometry import Array
from training.render.raster import bump, ramp

REACH_OUT_MM, REACH_UP_MM = 25.0, 17.0
GLOBE_RADIUS_MM = 12.0


class LidShape(NamedTuple):
    inner_out: float
    inner_up: float
    outer_out: float
    outer_up: float
    upper_rest: float
    lower_rest: float
    upper_skew: float
    lower_skew: float
    upper_roundness: float
    lower_roundness: float
    upper_follow: float
    lower_follow: float
    front: float
    crease_height: float
    crease_slope: float
    crease_darkness: float
    fold_bulge: float
    roll_bulge: float
    bag_drop: float
    bag_depth: float
    upper_line: float
    upper_line_width: float
    lower_line: float
    waterline: float
    socket_darkness: float
    rim_darkness: float
    rim_mm: float
    brow_shadow: float


class LidPose(NamedTuple):
    """The margins' heights over the pivot, and how far the eye is turned outward."""

    upper: float
    lower: float
    turn: float


def sample_lids(rng: np.random.Generator) -> LidShape:
    uniform, normal = rng.uniform, rng.normal
    monolid, made_up = rng.random() < 0.3, rng.random() < 0.2
    inner_up = normal(-2.9, 0.9)
    return LidShape(
        inner_out=normal(-13.0 if monolid else -14.2, 1.1),
        inner_up=inner_up,
        outer_out=normal(12.2, 1.0),
        outer_up=inner_up + normal(1.9 if monolid else 0.9, 1.1),
        upper_rest=normal(2.7 if monolid else 3.4, 0.8),
        lower_rest=normal(-5.4, 0.7),
        upper_skew=uniform(0.75, 1.15),
        lower_skew=uniform(0.95, 1.5),
        upper_roundness=uniform(0.6, 1.1),
        lower_roundness=uniform(0.7, 1.3),
        upper_follow=uniform(0.6, 1.0),
        lower_follow=uniform(0.18, 0.6),
        front=uniform(13.6, 15.0),
        crease_height=uniform(-0.5, 1.2) if monolid else uniform(1.2, 6.0),
        crease_slope=normal(0, 0.9),
        crease_darkness=uniform(0.05, 0.6),
        fold_bulge=uniform(1.0, 3.2) if monolid else uniform(0.2, 2.6),
        roll_bulge=uniform(0, 1.2),
        bag_drop=uniform(4, 10),
        bag_depth=uniform(0, 1) ** 2,
        upper_line=uniform(0.8, 0.97) if made_up else uniform(0.5, 0.95),
        upper_line_width=uniform(1.5, 2.8) if made_up else uniform(1.0, 2.4),
        lower_line=uniform(0.3, 0.85) if made_up else uniform(0, 0.55),
        waterline=uniform(0, 0.45),
        socket_darkness=uniform(0, 0.55),
        rim_darkness=uniform(0, 0.65),
        rim_mm=uniform(2.5, 7),
        brow_shadow=uniform(0, 0.55),
    )


def pose_lids(shape: LidShape, pitch: float, turn: float, widen_mm: float, squint_mm: float, shut: float) -> LidPose:
    """Lids that follow an eye pitched up and turned out by these radians; `shut` 1 is a full blink."""
    travel = GLOBE_RADIUS_MM * np.sin(pitch)
    lower = shape.lower_rest + shape.lower_follow * travel + squint_mm
    upper = max(shape.upper_rest + shape.upper_follow * travel + widen_mm, lower)
    return LidPose(float(upper + shut * (lower - 0.3 - upper)), float(lower), float(turn))


@njit(cache=True, fastmath=True)
def margins(shape: LidShape, pose: LidPose, out: float) -> tuple[float, float, float]:
    """The upper and lower margins' heights at `out`, and the way along from the inner corner (0) to the outer (1)."""
    along = (out - shape.inner_out) / (shape.outer_out - shape.inner_out)
    base = shape.inner_up + (shape.outer_up - shape.inner_up) * along
    if not 0 < along < 1:
        beyond = (along if along <= 0 else 1 - along) * 14
        return base + beyond, base - beyond, along
    middle = (shape.inner_up + shape.outer_up) / 2
    # The cornea lifts the lid that slides over it, so the arch's peak travels with the eye.
    upper = np.sin(np.pi * along ** (shape.upper_skew * (1 + 0.35 * pose.turn))) ** shape.upper_roundness
    lower = np.sin(np.pi * along**shape.lower_skew) ** shape.lower_roundness
    closed = ramp(pose.upper - pose.lower, 4.0, 0.0)
    upper += closed * (lower - upper)
    return base + (pose.upper - middle) * upper, base + (pose.lower - middle) * lower, along


@njit(cache=True, fastmath=True)
def lid_front(shape: LidShape, out: float, up: float) -> float:
    """The smooth surface that closed lids would have."""
    across = 0.03 * out * out if out < 0 else 0.058 * min(out, 13.0) ** 2 + 0.7 * max(out - 13.0, 0.0)
    vertical = 0.036 * min(abs(up), 10.0) ** 2
    return shape.front - min(across, 9.0 if out < 0 else 30.0) - vertical * ramp(across, 16.0, 2.0)


@njit(cache=True, fastmath=True)
def sculpt(shape: LidShape, pose: LidPose, outs: Array, ups: Array, depth: Array, albedo: Array, gap: Array) -> None:
    """Carve one eye into `depth` and `albedo`; `gap` gets the distances below the upper margin and above the lower."""
    crease_pose = LidPose(max(0.65 * shape.upper_rest + 0.35 * pose.upper, pose.upper - 1), shape.lower_rest, 0.0)
    for column, out in enumerate(outs):
        if abs(out) > REACH_OUT_MM:
            continue
        upper, lower, along = margins(shape, pose, out)
        crease = margins(shape, crease_pose, 0.8 * out)[0] + shape.crease_height + shape.crease_slope * (along - 0.5)
        crease = max(crease, upper - 0.3)
        within = ramp(along, -0.12, 0.08) * ramp(along, 1.2, 0.95)
        for row, up in enumerate(ups):
            blend = ramp(np.hypot(out / REACH_OUT_MM, up / REACH_UP_MM), 1.0, 0.55)
            if blend == 0:
                continue
            above, below = up - upper, lower - up
            gap[row, column, 0], gap[row, column, 1] = -above, -below
            bag = bump(below, shape.bag_drop * (0.55 + 0.6 * min(max(along, 0.0), 1.0)), 2.2) * shape.bag_depth
            relief = (
                shape.fold_bulge * ramp(up - crease, -0.3, 2.2)
                + shape.roll_bulge * bump(below, 2.2, 3.0)
                - 0.9 * ramp(max(above, below), 1.3, 0.0)
                - 0.7 * bag
            )
            depth[row, column] += blend * (-lid_front(shape, out, up) - within * relief - depth[row, column])
            lashes = ramp(above, shape.upper_line_width, 0.4 * shape.upper_line_width) * ramp(above, -1.0, -0.3)
            tone = (
                (1 - shape.upper_line * lashes * ramp(along, -0.05, 0.3) * ramp(along, 1.12, 0.98))
                * (1 - shape.lower_line * bump(below, 1.3, 1.2) * ramp(along, 0.0, 0.5) * within)
                * (1 + shape.waterline * bump(below, 0.2, 0.9) * within)
                * (1 - shape.crease_darkness * bump(up, crease, 1.1) * within)
                * (1 - shape.rim_darkness * ramp(max(above, below), shape.rim_mm, 0.0))
                * (1 - 0.15 * bag * within)
                * (1 - shape.socket_darkness * blend * (1 - 0.5 * bump(along, 0.5, 0.6)))
                * (1 - shape.brow_shadow * blend * ramp(up, -7.0, 4.0))
            )
            for channel in range(3):
                albedo[row, column, channel] *= tone


@njit(cache=True, fastmath=True)
def lash_curves(shape: LidShape, pose: LidPose, lashes: Array) -> Array:
    """Three (out, up, front) points for each lash (place along the lid, length, curl, 1 if upper else -1)."""
    curves = np.empty((len(lashes), 3, 3))
    for index in range(len(lashes)):
        along, length, curl, side = lashes[index]
        out = shape.inner_out + along * (shape.outer_out - shape.inner_out)
        upper, lower, _ = margins(shape, pose, out)
        up = upper + 0.3 if side > 0 else lower - 0.9
        front = lid_front(shape, out, up)
        rise = curl + 0.11 * (pose.upper - shape.upper_rest) if side > 0 else -0.6
        for step in range(3):
            curves[index, step, 0], curves[index, step, 1], curves[index, step, 2] = out, up, front
            out += 0.5 * length * (along - 0.35 + 0.3 * np.sin(40 * length))
            up += 0.5 * length * np.sin(rise)
            front += 0.5 * length * np.cos(rise)
            rise += 0.5 * side
    return curves
