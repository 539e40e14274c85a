"""Draws a scene as any pinhole camera sees it: the skin, and over it the eyeballs, the lashes and the glasses."""

from typing import NamedTuple

import cv2
import numpy as np

from models.geometry import Array, Image, to_direction
from training.render.eyeball import PosedEye, paint_eyeball
from training.render.glasses import wear_glasses
from training.render.lashes import lash_curves_mm
from training.render.person import SIDES
from training.render.raster import grid_triangles, rasterize
from training.render.relief import BACK_MM
from training.render.scene import Scene
from training.render.surface import SURFACE_POINT, prepare_surface

LASH_WIDTH_MM = 0.28
LASH_BLUR_MM = 0.3
SUBPIXEL_BITS = 4
"""OpenCV takes the points of a line as integers with this many binary places."""
GAMMA = 2.2
"""The exponent from a camera's pixel values to linear light."""


class _Viewpoint(NamedTuple):
    """The camera, in the head's frame."""

    position_mm: Array
    """(3,)"""
    to_pixel: Array
    """(3, 3), from a ray to homogeneous pixels."""

    def project(self, points_head_mm: Array) -> Array:
        """Each point's column, row and depth (..., 3)."""
        points = (points_head_mm - self.position_mm) @ self.to_pixel.T
        points[..., :2] /= points[..., 2:]
        return points

    @property
    def pixels_per_mm(self) -> float:
        """The picture's scale between the eyes."""
        origin, one_mm_lower = self.project(np.array([[0.0, 0.0, 0.0], [0.0, 1.0, 0.0]]))
        return float(np.linalg.norm(one_mm_lower[:2] - origin[:2]))


def render(scene: Scene, projection: Array, backdrop: Array, only_eye: int | None = None) -> Array:
    """The linear light (height, width, 3) of a scene before `backdrop`, which has the same shape.

    `projection` (3, 3) takes the camera's frame to homogeneous pixels. With `only_eye`, just the part of the face
    round that eye is drawn.
    """
    eyes = (0, 1) if only_eye is None else (only_eye,)
    lighting = scene.lighting.rotated(scene.head_rotation.T)
    view = _Viewpoint(-scene.head_position_mm @ scene.head_rotation, projection @ scene.head_rotation)
    camera_mm = tuple(view.position_mm)

    surface = prepare_surface(scene, eyes, lighting, view.position_mm)
    pixels, on_face = _rasterize_surface(surface, view, backdrop.shape[:2], cut_out_head=only_eye is None)
    for eye in eyes:
        paint_eyeball(pixels, _pose_eye(scene, eye), lighting, camera_mm)
    image = backdrop.copy()
    np.copyto(image, pixels["colour"], where=on_face[..., None])
    _draw_lashes(image, scene, eyes, view)
    if scene.person.glasses:
        image = wear_glasses(image, scene.person.glasses, view.to_pixel, camera_mm, lighting.lamps.screen.direction)
    return image


def develop(light: Array) -> Image:
    """Linear light, in which 1 is white, as gamma-encoded 8-bit pixels."""
    encoded = cv2.pow(np.maximum(light, 1e-5), 1 / GAMMA)
    return cv2.convertScaleAbs(encoded, alpha=255)


def _rasterize_surface(
    surface: Array, view: _Viewpoint, size: tuple[int, ...], cut_out_head: bool
) -> tuple[Array, Array]:
    """The `SURFACE_POINT` that each pixel shows, and a mask of the pixels that show any.

    With `cut_out_head`, the flat back of the relief is left out, so that the backdrop shows round the head.
    """
    vertices = surface.ravel()
    positions_mm = vertices["position_mm"]
    triangles = grid_triangles(*surface.shape)
    if cut_out_head:
        first_corner_depths_mm = positions_mm[triangles[:, 0], 2]
        triangles = triangles[first_corner_depths_mm < BACK_MM - 1]
    # Every field is interpolated alike, so the rasteriser takes them as plain channels.
    channels = vertices.view(np.float32).reshape(len(vertices), -1)
    height, width = size
    image, covered = rasterize(view.project(positions_mm), triangles, channels, height, width)
    return image.view(SURFACE_POINT).reshape(size), covered


def _pose_eye(scene: Scene, eye: int) -> PosedEye:
    person = scene.person
    kappa = np.array([person.eyeball.kappa_up, -SIDES[eye] * person.eyeball.kappa_out])
    return PosedEye(
        ball=person.eyeball,
        lids=person.lids[eye],
        pivot_x_mm=person.pivot_mm(eye)[0],
        optical_axis=tuple(to_direction(scene.eye_in_head(eye) + kappa)),
        pupil_radius_mm=scene.pupil_radius_mm,
    )


def _draw_lashes(image: Array, scene: Scene, eyes: tuple[int, ...], view: _Viewpoint) -> None:
    """Darken the image along each lash."""
    person = scene.person
    lines: Image = np.zeros(image.shape[:2], np.uint8)
    for eye in eyes:
        curves_mm = lash_curves_mm(person.lids[eye], scene.lid_pose(eye), person.lashes)
        curves_px = view.project(person.from_eye(eye, curves_mm))[..., :2]
        fixed_point = (curves_px * 2**SUBPIXEL_BITS).astype(np.int32)
        cv2.polylines(lines, list(fixed_point), isClosed=False, color=(255,), lineType=cv2.LINE_AA, shift=SUBPIXEL_BITS)
    pixels_per_mm = view.pixels_per_mm
    lines = cv2.GaussianBlur(lines, (0, 0), LASH_BLUR_MM * pixels_per_mm)
    # The lines are a pixel wide, so a thinner lash is drawn fainter instead.
    opacity = person.lash_opacity * min(LASH_WIDTH_MM * pixels_per_mm, 1)
    left, top, width, height = cv2.boundingRect(lines)
    round_eyes = np.s_[top : top + height, left : left + width]
    image[round_eyes] *= 1 - lines[round_eyes][..., None] * np.float32(opacity / 255)
