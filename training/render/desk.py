"""A simulated person at a desk, filmed by a simulated webcam: whole frames with exact truth."""

from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from models.geometry import Array, Camera, Image
from training.render.light import Lighting, sample_lighting
from training.render.person import Person, sample_person
from training.render.scene import Scene, develop, head_rotation, render

UNSEEN_STREAM = 1
"""People from this stream of seeds are never trained on."""

SHIRT = 0.085, 0.05, 0.025
SHIRT_OUTLINE_MM = np.array([(0, 42), (25, 38), (45, 25), (60, 0), (100, 22), (185, 52), (215, 85), (240, 400)])
"""One half, from the base of the neck."""


@dataclass(frozen=True)
class Desk:
    """An upright screen in the camera's plane, and a person before it. Positions are in the camera's frame."""

    person: Person
    lighting: Lighting
    camera: Camera = Camera(640, 480, 620.0)
    screen_px: tuple[int, int] = (1920, 1080)
    screen_mm: tuple[float, float] = (527.0, 296.0)
    screen_centre_mm: Array = field(default_factory=lambda: np.array([0.0, 160.0, 0.0]))
    camera_tilt: float = 0.1
    """Radians by which the camera looks down from the screen's normal."""
    seat_mm: Array = field(default_factory=lambda: np.array([0.0, 45.0, 580.0]))
    noise: float = 1.5

    @classmethod
    def with_person(cls, index: int) -> "Desk":
        rng = np.random.default_rng([UNSEEN_STREAM, index])
        return cls(sample_person(rng), sample_lighting(rng))

    def scene(self, target_px: Array, shift_mm: Array | float = 0, turn: Array | float = 0, shut: float = 0) -> Scene:
        """The person looking at a point, with their head shifted and turned by (pitch, yaw, roll) from rest."""
        to_camera = head_rotation(self.camera_tilt, 0, 0).T
        across, down = (np.asarray(target_px) / self.screen_px - 0.5) * self.screen_mm
        target_mm = to_camera @ (self.screen_centre_mm + np.array([-across, down, 0]))
        rotation = to_camera @ head_rotation(*(np.array([-0.08, 0, 0]) + turn))
        return Scene(self.person, rotation, to_camera @ (self.seat_mm + shift_mm), target_mm, self.lighting, shut=shut)

    def film(self, scene: Scene, rng: np.random.Generator) -> Image:
        size = self.camera.width_px, self.camera.height_px
        sharp = Camera(2 * size[0], 2 * size[1], 2 * self.camera.focal_px)
        light = render(scene, sharp.matrix, self._wall)
        _dress(light, sharp, scene.to_camera(np.array([0, 100, 70])))
        light = cv2.GaussianBlur(cv2.resize(light, size, interpolation=cv2.INTER_AREA), (0, 0), 0.5)
        exposure = np.float32(0.5 / np.sqrt(np.median(self.person.albedo)))
        grain = rng.standard_normal((*light.shape[:2], 1), np.float32) * self.noise
        return (develop(light * exposure) + grain).round().clip(0, 255).astype(np.uint8)

    @cached_property
    def _wall(self) -> Array:
        wall = np.linspace((0.42, 0.36, 0.3), (0.24, 0.19, 0.15), 2 * self.camera.height_px, dtype=np.float32)
        return np.repeat(wall[:, None], 2 * self.camera.width_px, axis=1)


def _dress(light: Array, camera: Camera, neck_mm: Array) -> None:
    outline = np.vstack([SHIRT_OUTLINE_MM, SHIRT_OUTLINE_MM[::-1] * [-1, 1]])
    corners = (np.insert(outline, 2, 0, axis=1) + neck_mm) @ camera.matrix.T
    cv2.fillPoly(light, [(corners[:, :2] / corners[:, 2:]).astype(np.int32)], SHIRT)
