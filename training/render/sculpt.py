"""Carves and paints one eye's lids into the face's relief, afresh for each frame. `lids.py` gives the coordinates."""

from typing import NamedTuple

import numpy as np

from models.geometry import Array
from training.render.compiler import compiled
from training.render.lids import LidPose, LidShape, lid_front_mm, margins_at
from training.render.smooth import bump, clamp, ramp

REACH_OUT_MM = 25.0
REACH_UP_MM = 17.0
"""The half width and half height of the ellipse in which the lids replace the face."""
FULL_BLEND_RADIUS = 0.55
"""Within this share of the ellipse, nothing of the face's own depth is left."""
CREASE_FOLLOW = 0.35
"""The share of the upper lid's movement that its crease follows."""
MARGIN_DIP_MM = 0.9
"""How far the skin sinks as it turns in to meet the eyeball."""
BAG_DEPTH_MM = 0.7
BAG_DARKNESS = 0.15


class _Cell(NamedTuple):
    """Where one cell of the relief lies among the lids' features."""

    up_mm: float
    along: float
    over_upper_mm: float
    """Its height over the upper margin, which is negative below it."""
    under_lower_mm: float
    over_crease_mm: float
    in_bag: float
    """From 0 to 1 in the deepest groove under the eye."""
    between_corners: float
    """1 between the corners, fading to 0 just beyond them."""
    blend: float
    """1 near the eye, fading to 0 where the face takes over."""


@compiled
def sculpt_lids(
    shape: LidShape, pose: LidPose, outs_mm: Array, ups_mm: Array, depth_mm: Array, albedo: Array, surface: Array
) -> None:
    """Change `depth_mm` (rows, columns) and `albedo` (rows, columns, 3) round one eye.

    `outs_mm` (columns,) and `ups_mm` (rows,) place the cells. Each cell's distances from the margins are noted in
    `surface` (rows, columns), whose points are `surface.SURFACE_POINT`s.
    """
    for column, out_mm in enumerate(outs_mm):
        if abs(out_mm) > REACH_OUT_MM:
            continue
        upper_mm, lower_mm, along = margins_at(shape, pose, out_mm)
        crease_mm = _crease_mm(shape, pose, out_mm, along, upper_mm)
        bag_drop_mm = shape.bag_drop_mm * (0.55 + 0.6 * clamp(along, 0.0, 1.0))  # It sags toward the temple.
        between_corners = ramp(along, -0.12, 0.08) * ramp(along, 1.2, 0.95)
        for row, up_mm in enumerate(ups_mm):
            blend = ramp(np.hypot(out_mm / REACH_OUT_MM, up_mm / REACH_UP_MM), 1.0, FULL_BLEND_RADIUS)
            if blend == 0:
                continue
            cell = _Cell(
                up_mm=up_mm,
                along=along,
                over_upper_mm=up_mm - upper_mm,
                under_lower_mm=lower_mm - up_mm,
                over_crease_mm=up_mm - crease_mm,
                in_bag=bump(lower_mm - up_mm, bag_drop_mm, 2.2) * shape.bag_strength,
                between_corners=between_corners,
                blend=blend,
            )
            surface[row, column]["under_upper_mm"] = -cell.over_upper_mm
            surface[row, column]["over_lower_mm"] = -cell.under_lower_mm

            lid_depth_mm = -lid_front_mm(shape, out_mm, up_mm) - _bulge_mm(shape, cell)
            depth_mm[row, column] += blend * (lid_depth_mm - depth_mm[row, column])
            brightness = _brightness(shape, cell)
            for channel in range(3):
                albedo[row, column, channel] *= brightness


@compiled
def _crease_mm(shape: LidShape, pose: LidPose, out_mm: float, along: float, upper_margin_mm: float) -> float:
    """The crease's height: a wider copy of the upper margin, which moves less than the lid and stays above it."""
    lagging_mm = (1 - CREASE_FOLLOW) * shape.upper_rest_mm + CREASE_FOLLOW * pose.upper_mm
    crease_pose = LidPose(max(lagging_mm, pose.upper_mm - 1), shape.lower_rest_mm, 0.0)
    arch_mm = margins_at(shape, crease_pose, 0.8 * out_mm).upper_mm
    crease_mm = arch_mm + shape.crease_height_mm + shape.crease_slope_mm * (along - 0.5)
    return max(crease_mm, upper_margin_mm - 0.3)


@compiled
def _bulge_mm(shape: LidShape, cell: _Cell) -> float:
    """How far the skin stands out from the lids' smooth dome."""
    from_margins_mm = max(cell.over_upper_mm, cell.under_lower_mm)
    fold_mm = shape.fold_bulge_mm * ramp(cell.over_crease_mm, -0.3, 2.2)
    roll_mm = shape.roll_bulge_mm * bump(cell.under_lower_mm, 2.2, 3.0)
    dip_mm = MARGIN_DIP_MM * ramp(from_margins_mm, 1.3, 0.0)
    bag_mm = BAG_DEPTH_MM * cell.in_bag
    return cell.between_corners * (fold_mm + roll_mm - dip_mm - bag_mm)


@compiled
def _brightness(shape: LidShape, cell: _Cell) -> float:
    """The factor on the skin's albedo. Each mark is a mask from 0 to 1, times that mark's darkness."""
    width_mm = shape.upper_line_width_mm
    upper_line = ramp(cell.over_upper_mm, width_mm, 0.4 * width_mm) * ramp(cell.over_upper_mm, -1.0, -0.3)
    upper_line *= ramp(cell.along, -0.05, 0.3) * ramp(cell.along, 1.12, 0.98)
    lower_line = bump(cell.under_lower_mm, 1.3, 1.2) * ramp(cell.along, 0.0, 0.5) * cell.between_corners
    waterline = bump(cell.under_lower_mm, 0.2, 0.9) * cell.between_corners
    crease = bump(cell.over_crease_mm, 0.0, 1.1) * cell.between_corners
    rim = ramp(max(cell.over_upper_mm, cell.under_lower_mm), shape.rim_mm, 0.0)
    bag = cell.in_bag * cell.between_corners
    socket = cell.blend * (1 - 0.5 * bump(cell.along, 0.5, 0.6))  # Darkest by the corners.
    under_brow = cell.blend * ramp(cell.up_mm, -7.0, 4.0)
    return (
        (1 - shape.upper_line_darkness * upper_line)
        * (1 - shape.lower_line_darkness * lower_line)
        * (1 + shape.waterline_brightness * waterline)
        * (1 - shape.crease_darkness * crease)
        * (1 - shape.rim_darkness * rim)
        * (1 - BAG_DARKNESS * bag)
        * (1 - shape.socket_darkness * socket)
        * (1 - shape.brow_darkness * under_brow)
    )
