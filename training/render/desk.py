"""A simulated person at a desk, filmed by a simulated webcam: whole frames with exact truth."""

from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from models.geometry import Array, Camera, Image
from training.render.draw import develop, render
from training.render.light import Lighting, sample_lighting
from training.render.person import Person, sample_person
from training.render.scene import Scene, head_rotation

UNSEEN_STREAM = 1
"""A person's seed is (stream, index). People from this stream are never trained on."""

RESTING_POSE = np.array([-0.08, 0, 0])
"""The head's pitch, yaw and roll in radians: bowed a little toward the screen."""
SUPERSAMPLING = 2
"""Frames are drawn this much larger and averaged down, so that edges do not alias."""
LENS_BLUR_PX = 0.5

WALL_TOP_COLOUR = 0.42, 0.36, 0.3
WALL_BOTTOM_COLOUR = 0.24, 0.19, 0.15
SHIRT_COLOUR = 0.085, 0.05, 0.025
NECK_MM = np.array([0, 100, 70])
"""The base of the neck, in the head's frame."""
SHIRT_OUTLINE_MM = np.array([(0, 42), (25, 38), (45, 25), (60, 0), (100, 22), (185, 52), (215, 85), (240, 400)])
"""One half of the collar, shoulder and arm, across and down from the base of the neck."""


@dataclass(frozen=True)
class Desk:
    """A webcam, an upright screen in the same plane, and a person before them.

    Positions are from the camera, along the axes that its frame would have if it were not tilted.
    """

    person: Person
    lighting: Lighting
    camera: Camera = Camera(640, 480, 620.0)
    screen_px: tuple[int, int] = (1920, 1080)
    screen_mm: tuple[float, float] = (527.0, 296.0)
    screen_centre_mm: Array = field(default_factory=lambda: np.array([0.0, 160.0, 0.0]))
    camera_tilt: float = 0.1
    """The radians by which the camera looks down from the screen's normal."""
    seat_mm: Array = field(default_factory=lambda: np.array([0.0, 45.0, 580.0]))
    """Where the point between the eyes rests."""
    noise: float = 1.5
    """The standard deviation of the sensor's noise, in grey levels."""

    @classmethod
    def with_person(cls, index: int) -> Desk:
        """The usual desk, with a person whom the weights never saw. An index always gives the same face and light."""
        rng = np.random.default_rng([UNSEEN_STREAM, index])
        return cls(sample_person(rng), sample_lighting(rng))

    def scene(self, target_px: Array, shift_mm: Array | float = 0, turn: Array | float = 0, shut: float = 0) -> Scene:
        """The person looking at a point of the screen.

        Their head is moved from rest by `shift_mm` (3,), and turned by a pitch, yaw and roll (3,) in radians.
        `shut` runs from 0 for open eyes to 1 for a full blink.
        """
        to_camera = head_rotation(self.camera_tilt, 0, 0).T
        right_mm, down_mm = (np.asarray(target_px) / self.screen_px - 0.5) * self.screen_mm
        # The camera faces the person, so its x runs to their left.
        target_mm = self.screen_centre_mm + np.array([-right_mm, down_mm, 0])
        pitch, yaw, roll = RESTING_POSE + turn
        return Scene(
            person=self.person,
            head_rotation=to_camera @ head_rotation(pitch, yaw, roll),
            head_position_mm=to_camera @ (self.seat_mm + shift_mm),
            target_mm=to_camera @ target_mm,
            lighting=self.lighting,
            shut=shut,
        )

    def film(self, scene: Scene, rng: np.random.Generator) -> Image:
        """The webcam's BGR frame of a scene. Only the sensor's noise is random."""
        width, height = self.camera.width_px, self.camera.height_px
        light = render(scene, self._sharp_camera.matrix, self._wall)
        _draw_shirt(light, self._sharp_camera, scene.to_camera(NECK_MM))
        light = cv2.resize(light, (width, height), interpolation=cv2.INTER_AREA)
        light = cv2.GaussianBlur(light, (0, 0), LENS_BLUR_PX)

        # Like a webcam's automatic exposure, this makes up for part of a face's darkness.
        exposure = np.float32(0.5 / np.sqrt(np.median(self.person.albedo)))
        grain = rng.standard_normal((height, width, 1), np.float32) * self.noise
        return (develop(light * exposure) + grain).round().clip(0, 255).astype(np.uint8)

    @cached_property
    def _sharp_camera(self) -> Camera:
        camera = self.camera
        return Camera(
            SUPERSAMPLING * camera.width_px, SUPERSAMPLING * camera.height_px, SUPERSAMPLING * camera.focal_px
        )

    @cached_property
    def _wall(self) -> Array:
        column = np.linspace(WALL_TOP_COLOUR, WALL_BOTTOM_COLOUR, self._sharp_camera.height_px, dtype=np.float32)
        return np.repeat(column[:, None], self._sharp_camera.width_px, axis=1)


def _draw_shirt(light: Array, camera: Camera, neck_mm: Array) -> None:
    """A flat shape that faces the camera, and hides the cut edge of the relief."""
    mirrored_mm = SHIRT_OUTLINE_MM[::-1] * [-1, 1]
    outline_mm = np.vstack([SHIRT_OUTLINE_MM, mirrored_mm])
    corners_mm = np.insert(outline_mm, 2, 0, axis=1) + neck_mm
    homogeneous = corners_mm @ camera.matrix.T
    corners_px = homogeneous[:, :2] / homogeneous[:, 2:]
    cv2.fillPoly(light, [corners_px.astype(np.int32)], SHIRT_COLOUR)
