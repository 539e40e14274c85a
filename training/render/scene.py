"""A person in a pose, looking at a point, as any pinhole camera sees them."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from models.geometry import Array, Image, to_angles, to_direction
from training.render.eyeball import paint_eyeball
from training.render.glasses import wear_glasses
from training.render.lids import LidPose, lash_curves, lid_front, pose_lids, sculpt
from training.render.light import Lighting, shade_skin
from training.render.person import BACK_MM, SIDES, STEP_MM, Person
from training.render.raster import grid_triangles, rasterize

EYE_WINDOW_MM = (36.0, 27.0)
LASH_WIDTH_MM = 0.28


@dataclass(frozen=True)
class Scene:
    """Positions and lamps are in the camera's frame."""

    person: Person
    head_rotation: Array
    head_position_mm: Array
    target_mm: Array
    lighting: Lighting
    pupil_radius_mm: float = 2.0
    widen_mm: float = 0.0
    squint_mm: float = 0.0
    shut: float = 0.0

    def to_camera(self, points_head_mm: Array) -> Array:
        return points_head_mm @ self.head_rotation.T + self.head_position_mm

    def gaze(self, eye: int) -> Array:
        """The eye's visual axis in the camera's frame, not normalised."""
        return self.target_mm - self.to_camera(self.person.pivot_mm(eye))

    def eye_in_head(self, eye: int) -> Array:
        return to_angles(self.gaze(eye) @ self.head_rotation)

    def lid_pose(self, eye: int) -> LidPose:
        pitch, yaw = self.eye_in_head(eye)
        return pose_lids(self.person.lids[eye], pitch, -SIDES[eye] * yaw, self.widen_mm, self.squint_mm, self.shut)

    def eye_centre_mm(self, eye: int) -> Array:
        """Midway between the eye's corners, in the camera's frame."""
        lids = self.person.lids[eye]
        corners = [(lids.inner_out, lids.inner_up), (lids.outer_out, lids.outer_up)]
        centre = np.mean([(out, up, lid_front(lids, out, up)) for out, up in corners], axis=0)
        return self.to_camera(self.person.from_eye(eye, centre))


def head_rotation(pitch: float, yaw: float, roll: float) -> Array:
    """The rotation of a head that faces along `to_direction((pitch, yaw))`, in radians."""
    return Rotation.from_euler("YXZ", [yaw, -pitch, roll]).as_matrix()


def render(scene: Scene, projection: Array, backdrop: Array, only_eye: int | None = None) -> Array:
    """Linear BGR light over `backdrop`. With `only_eye`, just the part of the face round that eye is drawn."""
    person, eyes = scene.person, (0, 1) if only_eye is None else (only_eye,)
    lighting = scene.lighting.turned(scene.head_rotation.T)
    camera = -scene.head_position_mm @ scene.head_rotation
    to_pixel = projection @ scene.head_rotation
    poses = {eye: scene.lid_pose(eye) for eye in eyes}

    def project(points_head_mm: Array) -> Array:
        points = (points_head_mm - camera) @ to_pixel.T
        points[..., :2] /= points[..., 2:]
        return points

    surface = _surface(person, poses, lighting, camera)
    vertices = surface.reshape(-1, surface.shape[2])
    triangles = grid_triangles(*surface.shape[:2])
    if only_eye is None:
        triangles = triangles[vertices[triangles[:, 0], 5] < BACK_MM - 1]
    fragments, hit = rasterize(project(vertices[:, 3:6]), triangles, vertices, *backdrop.shape[:2])
    lashes: Image = np.zeros(backdrop.shape[:2], np.uint8)
    for eye in eyes:
        ball, lids, pivot = person.eyeball, person.lids[eye], person.pivot_mm(eye)
        axis = to_direction(scene.eye_in_head(eye) + np.array([ball.kappa_up, -SIDES[eye] * ball.kappa_out]))
        paint_eyeball(
            fragments,
            ball,
            lids,
            pivot[0],
            tuple(axis),
            scene.pupil_radius_mm,
            tuple(camera),
            lighting.ambient,
            lighting.lamps,
        )
        curves = project(person.from_eye(eye, lash_curves(lids, poses[eye], person.lashes)))
        cv2.polylines(lashes, list((curves[..., :2] * 16).astype(np.int32)), False, (255,), 1, cv2.LINE_AA, shift=4)
    pixels_per_mm = float(np.linalg.norm(np.diff(project(np.array([[0.0, 0, 0], [0, 1, 0]]))[:, :2], axis=0)))
    lashes = cv2.GaussianBlur(lashes, (0, 0), 0.3 * pixels_per_mm)
    shadow = 1 - lashes * np.float32(person.lash_opacity * min(LASH_WIDTH_MM * pixels_per_mm, 1) / 255)
    image = np.where(hit[..., None] > 0, fragments[..., :3], backdrop) * shadow[..., None]
    if person.glasses:
        image = wear_glasses(image, person.glasses, np.linalg.inv(to_pixel), camera, lighting.lamps[-1, :3].copy())
    return image


def develop(light: Array) -> Image:
    """Linear light to 8-bit pixels."""
    return cv2.convertScaleAbs(cv2.pow(np.maximum(light, 1e-5), 1 / 2.2), alpha=255)


def _surface(person: Person, poses: dict[int, LidPose], lighting: Lighting, camera: Array) -> Array:
    """The lit relief (rows, columns, 9), with the channels that `paint_eyeball` reads."""
    rows = columns = slice(None)
    if len(poses) == 1:
        centre_x, (half_width, half_height) = person.pivot_mm(*poses)[0], EYE_WINDOW_MM
        rows = slice(*np.searchsorted(person.ys_mm, [-half_height, half_height]))
        columns = slice(*np.searchsorted(person.xs_mm, [centre_x - half_width, centre_x + half_width]))
    xs, ys = person.xs_mm[columns], person.ys_mm[rows]
    depth, albedo = person.depth_mm[rows, columns].copy(), person.albedo[rows, columns].copy()
    surface = np.full((*depth.shape, 9), -5, np.float32)
    for eye, pose in poses.items():
        outs = SIDES[eye] * xs - person.pupil_distance_mm / 2
        sculpt(person.lids[eye], pose, outs, -ys, depth, albedo, surface[..., 6:8])
    to_camera = camera / np.linalg.norm(camera)
    surface[..., :3], surface[..., 8] = shade_skin(depth, albedo, STEP_MM, lighting, to_camera, person.gloss)
    surface[..., 3], surface[..., 4], surface[..., 5] = xs, ys[:, None], depth
    return surface
