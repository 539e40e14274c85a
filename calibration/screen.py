"""The screen that gaze is mapped to."""

import math
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field

from models.errors import UserError
from models.geometry import Array

GUESSED_DIAGONAL_MM = 540.0
MIN_SIDE_PX, MAX_SIDE_PX = 100, 32768
MIN_SIDE_MM, MAX_SIDE_MM = 60, 5000
MIN_DISTANCE_MM = 150
MAX_STRETCH = 0.35

Size = tuple[float, float]
Pixels = Annotated[int, Field(ge=MIN_SIDE_PX, le=MAX_SIDE_PX)]
Millimetres = Annotated[float, Field(ge=MIN_SIDE_MM, le=MAX_SIDE_MM)]


class Screen(BaseModel, frozen=True):
    name: str = ""
    width_px: Pixels
    height_px: Pixels
    width_mm: Millimetres
    height_mm: Millimetres
    size_source: Literal["user", "system", "guess"] = "user"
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
        return f"{self.width_px}×{self.height_px}"

    def to_mm(self, points_px: Array) -> Array:
        """From the screen's centre, rightward and downward."""
        return (points_px / self.size_px - 0.5) * self.size_mm

    def to_px(self, points_mm: Array) -> Array:
        return (points_mm / self.size_mm + 0.5) * self.size_px

    def contains(self, points_px: Array) -> np.ndarray:
        return ((points_px >= 0) & (points_px < self.size_px)).all(axis=-1)


def guess_size_mm(width_px: float, height_px: float) -> tuple[float, float]:
    scale = GUESSED_DIAGONAL_MM / math.hypot(width_px, height_px)
    return max(round(width_px * scale), MIN_SIDE_MM), max(round(height_px * scale), MIN_SIDE_MM)


def is_plausible(size_px: Size, size_mm: Size) -> bool:
    """Whether a screen of this size has about square pixels."""
    in_range = min(size_mm) >= MIN_SIDE_MM and max(size_mm) <= MAX_SIDE_MM
    return in_range and abs(math.log(size_mm[0] * size_px[1] / (size_mm[1] * size_px[0]))) < MAX_STRETCH


def describe_screen(size_px: Size, size_mm: Size | None = None, distance_mm: float | None = None) -> Screen:
    """A screen from what a user typed."""
    if not all(side == int(side) and MIN_SIDE_PX <= side <= MAX_SIDE_PX for side in size_px):
        raise UserError(f"A screen's sides must be whole numbers of pixels from {MIN_SIDE_PX} to {MAX_SIDE_PX}.")
    if size_mm and not is_plausible(size_px, size_mm):
        raise UserError(
            f"A {size_px[0]:g}×{size_px[1]:g} screen cannot measure {size_mm[0]:g}×{size_mm[1]:g} mm: "
            "give its width and then its height, in millimetres."
        )
    if distance_mm is not None and not MIN_DISTANCE_MM <= distance_mm <= MAX_SIDE_MM:
        raise UserError(f"The viewing distance must be from {MIN_DISTANCE_MM} to {MAX_SIDE_MM} millimetres.")
    width_mm, height_mm = size_mm or guess_size_mm(*size_px)
    return Screen(
        width_px=int(size_px[0]),
        height_px=int(size_px[1]),
        width_mm=width_mm,
        height_mm=height_mm,
        size_source="user" if size_mm else "guess",
        distance_mm=distance_mm,
    )
