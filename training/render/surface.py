"""The skin of a face in one frame, sculpted and lit, before any camera sees it."""

import numpy as np

from models.geometry import Array
from training.render.light import Lighting
from training.render.person import SIDES, Person
from training.render.scene import Scene
from training.render.sculpt import sculpt_lids
from training.render.shading import shade_skin

SURFACE_POINT = np.dtype(
    [
        ("colour", np.float32, 3),
        ("position_mm", np.float32, 3),  # In the head's frame.
        ("under_upper_mm", np.float32),  # The distance below the upper lid's margin.
        ("over_lower_mm", np.float32),  # The distance above the lower one's. The eyeball shows where both are positive.
        ("light_share", np.float32),  # The share of all light that reaches the point.
    ]
)
"""What is known of each cell of the relief and, once those are rasterised, of each pixel."""

FAR_FROM_LIDS_MM = -5
EYE_WINDOW_MM = 36.0, 27.0
"""The half width and half height of the skin that is prepared for a picture of one eye."""


def prepare_surface(scene: Scene, eyes: tuple[int, ...], lighting: Lighting, camera_mm: Array) -> Array:
    """A `SURFACE_POINT` for each cell (rows, columns) round one eye, or of the whole face if `eyes` holds both.

    The lighting and the camera's position are in the head's frame.
    """
    person = scene.person
    rows, columns = _window(person, eyes)
    xs_mm = person.relief.xs_mm[columns]
    ys_mm = person.relief.ys_mm[rows]
    depth_mm = person.relief.depth_mm[rows, columns].copy()
    albedo = person.albedo[rows, columns].copy()

    surface = np.empty(depth_mm.shape, SURFACE_POINT)
    surface["under_upper_mm"] = FAR_FROM_LIDS_MM
    surface["over_lower_mm"] = FAR_FROM_LIDS_MM
    for eye in eyes:
        outs_mm = SIDES[eye] * xs_mm - person.pupil_distance_mm / 2
        sculpt_lids(person.lids[eye], scene.lid_pose(eye), outs_mm, -ys_mm, depth_mm, albedo, surface)

    to_camera = tuple(camera_mm / np.linalg.norm(camera_mm))
    surface["colour"], surface["light_share"] = shade_skin(depth_mm, albedo, person.gloss, lighting, to_camera)
    positions_mm = surface["position_mm"]
    positions_mm[..., 0] = xs_mm
    positions_mm[..., 1] = ys_mm[:, None]
    positions_mm[..., 2] = depth_mm
    return surface


def _window(person: Person, eyes: tuple[int, ...]) -> tuple[slice, slice]:
    """The rows and columns of the relief that are needed."""
    if len(eyes) > 1:
        return np.s_[:, :]
    half_width_mm, half_height_mm = EYE_WINDOW_MM
    centre_x_mm = person.pivot_mm(eyes[0])[0]
    top, bottom = np.searchsorted(person.relief.ys_mm, [-half_height_mm, half_height_mm])
    left, right = np.searchsorted(person.relief.xs_mm, [centre_x_mm - half_width_mm, centre_x_mm + half_width_mm])
    return np.s_[top:bottom, left:right]
