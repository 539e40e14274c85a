"""The screen that gaze is mapped to."""

import math
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field

from models.geometry import Array

GUESSED_DIAGONAL_MM = 540.0
MIN_SIDE_PX, MAX_SIDE_PX = 100, 32768
MIN_SIDE_MM, MAX_SIDE_MM = 50, 5000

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

    @classmethod
    def of_unknown_size(cls, width_px: int, height_px: int, name: str = "") -> "Screen":
        scale = GUESSED_DIAGONAL_MM / max(math.hypot(width_px, height_px), 1)
        return cls(
            name=name,
            width_px=width_px,
            height_px=height_px,
            width_mm=round(width_px * scale),
            height_mm=round(height_px * scale),
            size_source="guess",
        )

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
