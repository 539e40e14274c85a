"""Rendered people that the weights never saw, at desks of many kinds, through the whole pipeline."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from calibration.layout import CALIBRATION_TARGETS
from calibration.screen import Screen, describe_screen
from models.face_crop import FaceCrop
from models.geometry import Array, Camera, Image, angle_between_deg
from models.landmarks import Landmarker
from models.network import GazeNetwork
from training.evaluate.variants import Frames, Variant
from training.render.desk import Desk
from training.render.scene import Scene

FIRST_PERSON = 200
"""The calibrator's settings were chosen on people below this."""
SCREENS_MM = (527.0, 296.0), (344.0, 194.0), (598.0, 336.0)
TEST_FRAMES = 18
STILL, MOVED = (5.0, 0.02), (100.0, np.radians(15))
"""The most that the head shifts, in millimetres, and turns, in radians."""
OBSTACLES = "glare", "shadow", "hand"
TESTS = "still", "moved", *OBSTACLES


class Sitting(NamedTuple):
    desk: Desk
    screen: Screen
    frames: dict[str, Frames]

    def measure(self, variant: Variant, network: GazeNetwork, head_step: bool = False) -> list[tuple[Array, Array]]:
        """Each frame's error and confidence, in each of `TESTS`."""
        frames = self.frames["calibration"]
        predict = variant.calibrate(
            frames.then(self.frames["head step"]) if head_step else frames, self.screen, network
        )
        predictions = {part: predict(self.frames[part]) for part in TESTS}
        return [(self.errors_deg(found.points_px, part), found.confidence) for part, found in predictions.items()]

    def errors_deg(self, points_px: Array, part: str) -> Array:
        eye_mm = (self.desk.seat_mm - self.desk.screen_centre_mm) * [-1, 1, 1]
        scale = np.divide(self.desk.screen_mm, self.screen.size_mm)
        seen, shown = (
            np.insert(self.screen.to_mm(p) * scale, 2, 0, axis=1) for p in (points_px, self.frames[part].targets_px)
        )
        return angle_between_deg(seen - eye_mm, shown - eye_mm)

    @property
    def traits(self) -> list[str]:
        person, lighting = self.desk.person, self.desk.lighting
        cheek = person.albedo[np.abs(person.relief.ys_mm - 30) < 5][:, np.abs(person.relief.xs_mm - 35) < 5]
        return [
            "darker skin" if cheek.mean() < 0.3 else "lighter skin",
            "low or no lid crease" if person.lids[0].crease_height_mm < 1.5 else "lid crease",
            "glasses" if person.glasses else "no glasses",
            "side light" if lighting.lamps.window.power > 0.5 else "even light",
        ]


def film_sitting(index: int, landmarker: Landmarker) -> Sitting:
    rng = np.random.default_rng(index)
    desk = _sample_desk(index, rng)

    def scenes(shares: Array, shift_mm: float, turn: float) -> list[Scene]:
        # People turn their head a little toward what they look at.
        follows = np.column_stack([(0.5 - shares[:, 1]) * 0.05, (shares[:, 0] - 0.5) * 0.08, np.zeros(len(shares))])
        shifts, turns = rng.uniform(-1, 1, (2, len(shares), 3))
        poses = zip(
            shares * desk.screen_px, shifts * [1, 0.5, 1] * shift_mm, follows + turns * [1, 1, 0.4] * turn, strict=True
        )
        return [desk.scene(*pose) for pose in poses]

    def sight(images: list[Image], shares: Array) -> Frames:
        return Frames([FaceCrop.cut(image, landmarker.find(image)) for image in images], shares * desk.screen_px)

    nine, tested = np.repeat(CALIBRATION_TARGETS, 3, axis=0), rng.uniform(0.03, 0.97, (TEST_FRAMES, 2))
    plans = {
        "calibration": (nine, STILL),
        "head step": (np.full((20, 2), 0.5), (60.0, np.radians(12))),
        "moved": (tested, MOVED),
        "still": (tested, STILL),
    }
    frames = {}
    for part, (shares, movement) in plans.items():
        staged = scenes(shares, *movement)
        images = [desk.film(scene, rng) for scene in staged]
        frames[part] = sight(images, shares)
    for obstacle in OBSTACLES:
        spoiled = [
            _obstruct(image, scene, desk.camera, obstacle, index % 2)
            for image, scene in zip(images, staged, strict=True)
        ]
        frames[obstacle] = sight(spoiled, tested)
    return Sitting(desk, describe_screen(desk.screen_px, desk.screen_mm if index % 2 else None), frames)


def _sample_desk(index: int, rng: np.random.Generator) -> Desk:
    """Most cameras sit above the screen; one in seven is below it, and one well to the side."""
    screen_mm, (width, height) = SCREENS_MM[index % 3], (1280, 720) if index % 4 == 0 else (640, 480)
    centre, tilt = np.array([0, screen_mm[1] / 2 + 12, 0]), rng.uniform(0, 0.2)
    seat = np.array([rng.normal(0, 30), rng.uniform(0, 90), rng.uniform(480, 680)])
    if index % 7 == 5:
        centre[1], seat[1], tilt = -centre[1], -230, -0.35
    elif index % 7 == 6:
        centre[0], seat[0] = -150, -110
    return replace(
        Desk.with_person(index),
        camera=Camera(width, height, width * rng.uniform(0.75, 1.15)),
        screen_mm=screen_mm,
        screen_centre_mm=centre,
        camera_tilt=tilt,
        seat_mm=seat,
        noise=rng.uniform(1, 3),
    )


def _obstruct(image: Image, scene: Scene, camera: Camera, obstacle: str, eye: int) -> Image:
    x, y, depth = camera.matrix @ scene.eye_centre_mm(eye)
    radius_px = camera.focal_px / depth * (7 if obstacle == "glare" else 24)
    disc = cv2.circle(np.zeros(image.shape[:2], np.float32), (int(x / depth), int(y / depth)), int(radius_px), (1,), -1)
    cover = cv2.GaussianBlur(disc, (0, 0), radius_px / 8)[..., None]
    skin = np.median(image[disc > 0], axis=0)
    behind = {"glare": np.minimum(image + 150.0, 255), "shadow": image * 0.3, "hand": skin}[obstacle]
    return (image * (1 - cover) + behind * cover).astype(np.uint8)
