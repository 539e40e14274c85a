"""From a face to where the head is and where each eye seems to look, before any calibration."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from models.face_crop import FaceCrop
from models.geometry import Array, Image, midpoint, to_angles
from models.head import HeadPose, estimate_head_pose, measure_misfit_mm
from models.landmark_cues import read_landmark_cues
from models.landmarks import EYE_CORNERS
from models.network import GazeNetwork
from models.normalize import EyeView, cut_patch

MAX_MONOCULAR_FRAMES = 30
MIRROR = np.array([-1, 1, 1])
"""What a mirror does to each coordinate of the camera's frame."""


class Observation(NamedTuple):
    """Everything that is measured in a frame without knowing the screen.

    The shapes are those of one frame. Several frames are stacked along a new first axis. An axis of eyes is the
    person's left and then their right, and angles are (pitch, yaw) in radians in that eye's own view.
    """

    head_rotation: Array
    """(3, 3), from the head's frame to the camera's."""
    misfit_mm: Array
    """(): how far the landmarks lie from those of the person's face in that pose."""
    origins_camera_mm: Array
    """(2, 3): where each eye is, midway between its corners."""
    view_rotations: Array
    """(2, 3, 3), from the camera's frame to each eye's view."""
    head: Array
    """(2, 2): where the head points."""
    iris_gaze: Array
    """(2, 2): where each eye points, by the iris landmarks alone."""
    lids_mm: Array
    """(2, 2): how far each eye's upper and lower lid lie above its corners, by the landmarks."""
    pixels_per_mm: Array
    """(2,): the frame's resolution at each eye."""
    contrast: Array
    """(2,): the standard deviation of the grey levels round each eye, before they were equalised."""
    patches: Image
    """(2, 36, 60): what the network was shown."""
    network_gaze: Array
    """(2, 2): where each eye points, by the network."""
    reliability: Array
    """(2,): the network's probability that this is the more accurate eye."""
    expected_error_deg: Array
    """(2,): the error that the network expects of itself, before calibration."""
    opening_mm: Array
    """(2,): the distance between the lids, by the network."""
    features: Array
    """(2, n): the network's description of each eye."""

    @property
    def rough_gaze(self) -> Array:
        """(2,): pitch and yaw from the line to the camera, by both eyes and with no calibration."""
        each_eyes_gaze = (self.network_gaze + self.iris_gaze) / 2
        return (each_eyes_gaze * self.reliability[..., None]).sum(axis=-2)

    def mirrored(self) -> Observation:
        """As a mirror would show it: the eyes change places, and all that points sideways turns."""
        return Observation(
            head_rotation=_mirror_rotations(self.head_rotation),
            misfit_mm=self.misfit_mm,
            origins_camera_mm=self.origins_camera_mm[..., ::-1, :] * MIRROR,
            view_rotations=_mirror_rotations(self.view_rotations[..., ::-1, :, :]),
            head=mirror_angles(self.head),
            iris_gaze=mirror_angles(self.iris_gaze),
            lids_mm=self.lids_mm[..., ::-1, :],
            pixels_per_mm=self.pixels_per_mm[..., ::-1],
            contrast=self.contrast[..., ::-1],
            patches=self.patches[..., ::-1, :, ::-1],
            network_gaze=mirror_angles(self.network_gaze),
            reliability=self.reliability[..., ::-1],
            expected_error_deg=self.expected_error_deg[..., ::-1],
            opening_mm=self.opening_mm[..., ::-1],
            features=self.features[..., ::-1, :],
        )

    def followed_by(self, later: Observation) -> Observation:
        """Two stacks as one."""
        return Observation._make(np.concatenate(fields) for fields in zip(self, later, strict=True))

    def select(self, frames: Array | slice | int) -> Observation:
        """Some frames of a stack, chosen by index or by mask. One index gives a single frame."""
        return Observation._make(field[frames] for field in self)


class _FromLandmarks(NamedTuple):
    """The fields of an `Observation` that need no network."""

    head_rotation: Array
    misfit_mm: float | Array
    origins_camera_mm: Array
    view_rotations: Array
    head: Array
    iris_gaze: Array
    lids_mm: Array
    pixels_per_mm: Array
    contrast: Array
    patches: Image


def observe(faces: Sequence[FaceCrop], shape_mm: Array, network: GazeNetwork) -> Observation:
    """Measure a stack of frames of a person whose landmarks lie at `shape_mm` (478, 3) in the head's frame."""
    each_frame = [_measure_landmarks(face, shape_mm) for face in faces]
    measured = _FromLandmarks._make(np.array(field) for field in zip(*each_frame, strict=True))
    estimates = network.infer(measured.patches, measured.head)
    return Observation(
        **measured._asdict(),
        network_gaze=estimates.gaze,
        reliability=estimates.reliability,
        expected_error_deg=estimates.expected_error_deg,
        opening_mm=estimates.opening_mm,
        features=estimates.features,
    )


def _measure_landmarks(face: FaceCrop, shape_mm: Array) -> _FromLandmarks:
    camera = face.camera
    pose = estimate_head_pose(face.landmarks_px, shape_mm, camera)
    origins_mm = _locate_eyes(face, shape_mm, pose)

    views = [EyeView.facing(origin_mm, pose.rotation) for origin_mm in origins_mm]
    view_rotations = np.array([view.rotation for view in views])
    patches = np.array([cut_patch(face.crops[eye], face.crop_origins_px[eye], camera, views[eye]) for eye in (0, 1)])
    head_forward = -pose.rotation[:, 2]
    cues = read_landmark_cues(face, pose, origins_mm, view_rotations)
    return _FromLandmarks(
        head_rotation=pose.rotation,
        misfit_mm=measure_misfit_mm(face.landmarks_px, shape_mm, pose, camera),
        origins_camera_mm=origins_mm,
        view_rotations=view_rotations,
        head=to_angles(view_rotations @ head_forward),
        iris_gaze=cues.iris_gaze,
        lids_mm=cues.lids_mm,
        pixels_per_mm=camera.focal_px / origins_mm[:, 2],
        contrast=np.array([cv2.meanStdDev(crop)[1].item() for crop in face.crops]),
        patches=patches,
    )


def measure_monocular_offsets(observed: Observation, network: GazeNetwork) -> Array:
    """How each eye's gaze (2, 2) shifts when the other eye cannot be seen.

    The network's joint stream mixes the two eyes, so losing one moves its estimate of the other. The shift is
    measured by replacing the other eye's patch with noise in some frames of the stack `observed`.
    """
    stride = len(observed.head) // MAX_MONOCULAR_FRAMES + 1
    frames = observed.select(np.s_[::stride])
    offsets = []
    for eye, other_eye in ((0, 1), (1, 0)):
        patches = frames.patches.copy()
        patches[:, other_eye] = np.random.default_rng(0).integers(0, 256, patches[:, other_eye].shape)
        shifts = network.infer(patches, frames.head).gaze - frames.network_gaze
        offsets.append(np.median(shifts[:, eye], axis=0))
    return np.array(offsets)


def mirror_angles(each_eyes_angles: Array) -> Array:
    """Both eyes' pitch and yaw (..., 2, 2) as a mirror would show them."""
    return each_eyes_angles[..., ::-1, :] * (1, -1)


def _mirror_rotations(rotations: Array) -> Array:
    return MIRROR[:, None] * rotations * MIRROR


def _locate_eyes(face: FaceCrop, shape_mm: Array, pose: HeadPose) -> Array:
    """Each eye's place (2, 3) in the camera's frame. The pose gives only its depth, since the landmarks are surer."""
    eyes_head_mm = midpoint(shape_mm[EYE_CORNERS])
    depths_mm = pose.to_camera(eyes_head_mm)[:, 2]
    return face.camera.back_project(face.eye_centres_px, depths_mm)
