"""The screen that gaze is mapped to."""

import math
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field

from models.errors import UserError
from models.geometry import Array

GUESSED_DIAGONAL_MM = 540.0
MIN_SIDE_PX = 100
MAX_SIDE_PX = 32768
MIN_SIDE_MM = 60
MAX_SIDE_MM = 5000
MIN_DISTANCE_MM = 150
MAX_LOG_PIXEL_ASPECT = 0.35
"""No screen has pixels further from square than this."""

Size = tuple[float, float]
"""A width and a height."""
Pixels = Annotated[int, Field(ge=MIN_SIDE_PX, le=MAX_SIDE_PX)]
Millimetres = Annotated[float, Field(ge=MIN_SIDE_MM, le=MAX_SIDE_MM)]


class Screen(BaseModel, frozen=True):
    """A monitor's size in pixels and millimetres, as profiles and recordings store it."""

    name: str = ""
    width_px: Pixels
    height_px: Pixels
    width_mm: Millimetres
    height_mm: Millimetres
    size_source: Literal["user", "system", "guess"] = "user"
    """Where the millimetres came from, which decides how far the fit trusts them."""
    distance_mm: Millimetres | None = None
    """From the eyes, if someone measured it."""

    @property
    def size_px(self) -> Array:
        return np.array([self.width_px, self.height_px], float)

    @property
    def size_mm(self) -> Array:
        return np.array([self.width_mm, self.height_mm])

    @property
    def resolution(self) -> str:
        """The size in pixels as users read it, such as 1920×1080."""
        return f"{self.width_px}×{self.height_px}"

    def to_mm(self, points_px: Array) -> Array:
        """Pixels (..., 2) from the top left, as millimetres rightward and downward from the centre."""
        return (points_px / self.size_px - 0.5) * self.size_mm

    def to_px(self, points_mm: Array) -> Array:
        """The inverse of `to_mm`."""
        return (points_mm / self.size_mm + 0.5) * self.size_px

    def contains(self, points_px: Array) -> Array:
        """Whether each point (..., 2) is on the screen."""
        return ((points_px >= 0) & (points_px < self.size_px)).all(axis=-1)


def describe_screen(size_px: Size, size_mm: Size | None = None, distance_mm: float | None = None) -> Screen:
    """A screen from what a user typed. Raises `UserError` if the numbers cannot be right."""
    width_px, height_px = size_px
    if not all(side == int(side) and MIN_SIDE_PX <= side <= MAX_SIDE_PX for side in size_px):
        raise UserError(f"A screen's sides must be whole numbers of pixels from {MIN_SIDE_PX} to {MAX_SIDE_PX}.")
    width_mm, height_mm = size_mm or _guess_size_mm(size_px)
    if size_mm and not is_plausible(size_px, size_mm):
        raise UserError(
            f"A {width_px:g}×{height_px:g} screen cannot measure {width_mm:g}×{height_mm:g} mm: "
            "give its width and then its height, in millimetres."
        )
    if distance_mm is not None and not MIN_DISTANCE_MM <= distance_mm <= MAX_SIDE_MM:
        raise UserError(f"The viewing distance must be from {MIN_DISTANCE_MM} to {MAX_SIDE_MM} millimetres.")
    return Screen(
        width_px=int(width_px),
        height_px=int(height_px),
        width_mm=width_mm,
        height_mm=height_mm,
        size_source="user" if size_mm else "guess",
        distance_mm=distance_mm,
    )


def is_plausible(size_px: Size, size_mm: Size) -> bool:
    """Whether a screen of this size could exist: neither tiny nor huge, and with roughly square pixels."""
    if min(size_mm) < MIN_SIDE_MM or max(size_mm) > MAX_SIDE_MM:
        return False
    pixel_width_mm, pixel_height_mm = np.divide(size_mm, size_px)
    return abs(math.log(pixel_width_mm / pixel_height_mm)) < MAX_LOG_PIXEL_ASPECT


def _guess_size_mm(size_px: Size) -> Size:
    mm_per_px = GUESSED_DIAGONAL_MM / math.hypot(*size_px)
    width_mm, height_mm = (max(round(side_px * mm_per_px), MIN_SIDE_MM) for side_px in size_px)
    return width_mm, height_mm
