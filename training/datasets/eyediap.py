"""EyeDiap (Funes Mora, Monay and Odobez, ETRA 2014): videos, from which the app's own normalisation cuts patches.

Its labels are in metres, and most are in a world frame, which each session's calibration relates to the camera's.
"""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from natsort import natsorted

from models.geometry import Array, Camera, Image, image_size
from models.landmark_cues import CORNERS_TO_PIVOT_MM
from models.normalize import EyeView, cut_patch
from training.datasets.layout import Layout
from training.datasets.pairs import FILMED, Pairs

LAYOUT = Layout(
    name="EyeDiap",
    expected="folders such as Data/1_A_CS_M with rgb_vga.mov, rgb_vga_calibration.txt, head_pose.txt, "
    "eye_tracking.txt, and screen_coordinates.txt or ball_tracking.txt",
    source="the Idiap Research Institute (idiap.ch/dataset/eyediap)",
)
FRAMES_PER_SESSION = 100
"""As in Cheng et al. 2018, Section 5.1."""
MIN_SHARE_IN_VIDEO = 0.9
"""A video that has fewer of the chosen frames than this was cut short."""
MM_PER_METRE = 1000
TO_OUR_HEAD = np.diag([1.0, -1.0, -1.0])
"""Its head has y up and z out of the face."""


class _Calibration(NamedTuple):
    """One session's camera."""

    intrinsics: Array
    """(3, 3)"""
    to_world: Array
    """(3, 3), from the camera's frame."""
    position_mm: Array
    """(3,), in the world."""

    def to_camera_mm(self, points_world_m: Array) -> Array:
        return (points_world_m * MM_PER_METRE - self.position_mm) @ self.to_world


class _Labels(NamedTuple):
    """The truth about one frame, in the camera's frame."""

    head_rotation: Array
    pivots_mm: Array
    """(2, 3): the centres of the person's left and right eyeball."""
    target_mm: Array


def find_people(folder: Path) -> list[Path]:
    """A path for each person, such as Data/1, with which the names of their sessions start."""
    sessions = folder.glob("Data/*_[AB]_??_[SM]")
    return natsorted({session.with_name(session.name.split("_")[0]) for session in sessions})


def read_person(person: Path) -> Pairs:
    """Some random frames from each of a person's sessions."""
    sessions = sorted(person.parent.glob(f"{person.name}_?_??_?"))
    return np.concatenate([_read_session(session) for session in sessions])


def _read_session(session: Path) -> Pairs:
    calibration = _read_calibration(session / "rgb_vga_calibration.txt")
    labels = _read_labels(session, calibration)
    path = session / "rgb_vga.mov"
    pairs = []
    with LAYOUT.reading(path):
        video = cv2.VideoCapture(str(path))
        for frame in range(max(labels) + 1):
            if not video.grab():
                break
            if frame in labels:
                _, image = video.retrieve()
                pairs.append(_cut_pair(image, calibration.intrinsics, labels[frame]))
        if len(pairs) < MIN_SHARE_IN_VIDEO * len(labels):
            raise ValueError("it ends before its labels do")
    return np.array(pairs, FILMED)


def _read_calibration(path: Path) -> _Calibration:
    """Under headings in brackets, the file has the resolution, the intrinsics, a rotation and a translation."""
    with LAYOUT.reading(path):
        rows = [np.array(line.split(";"), float) for line in path.read_text().split() if not line.startswith("[")]
        return _Calibration(
            intrinsics=np.array(rows[1:4]),
            to_world=np.array(rows[4:7]),
            position_mm=np.hstack(rows[7:]) * MM_PER_METRE,
        )


def _read_labels(session: Path, calibration: _Calibration) -> dict[int, _Labels]:
    """The labels of `FRAMES_PER_SESSION` random frames in which everything was tracked, by frame number."""
    follows_ball = "_FT_" in session.name
    heads = _read_track(session / "head_pose.txt", 12)  # A rotation matrix, and then a position.
    eyes_m = _read_track(session / "eye_tracking.txt", 6)
    targets_m = _read_track(session / ("ball_tracking.txt" if follows_ball else "screen_coordinates.txt"), 3)
    tracked = sorted(heads.keys() & eyes_m.keys() & targets_m.keys())

    labels = {}
    for frame in np.random.default_rng(0).permutation(tracked)[:FRAMES_PER_SESSION].tolist():
        rotation = calibration.to_world.T @ heads[frame][:9].reshape(3, 3) @ TO_OUR_HEAD
        pivots_mm = calibration.to_camera_mm(eyes_m[frame].reshape(2, 3))
        toward_right_ear = -rotation[:, 0]
        left_first = (pivots_mm @ toward_right_ear).argsort()
        # The ball is in the world's frame, but the screen's targets are already in the camera's.
        target_mm = calibration.to_camera_mm(targets_m[frame]) if follows_ball else targets_m[frame] * MM_PER_METRE
        labels[frame] = _Labels(rotation, pivots_mm[left_first], target_mm)
    return labels


def _read_track(path: Path, columns: int) -> dict[int, Array]:
    """The last `columns` values of each tracked frame, by frame number. They end in a position, or zeros if lost."""
    with LAYOUT.reading(path):
        table = np.loadtxt(path, delimiter=";", skiprows=1, ndmin=2)
        if table.shape[1] <= columns:
            raise ValueError("it has too few columns")
    frames = table[:, 0]
    values = table[:, -columns:]
    is_tracked = values[:, -3:].any(axis=1) & np.isfinite(values).all(axis=1)
    return {int(frame): row for frame, row in zip(frames[is_tracked], values[is_tracked], strict=True)}


def _cut_pair(image: Image, intrinsics: Array, labels: _Labels) -> np.void:
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    width, height = image_size(image)
    camera = Camera(width, height, focal_px=intrinsics[0, 0])
    # Our camera's principal point is its centre, so the picture is taken to be a crop that is shifted to match.
    origin_px = camera.matrix[:2, 2] - intrinsics[:2, 2]
    head_forward = -labels.head_rotation[:, 2]

    pair = np.zeros(1, FILMED)[0]
    for eye, pivot_mm in enumerate(labels.pivots_mm):
        view = EyeView.facing(pivot_mm - labels.head_rotation @ CORNERS_TO_PIVOT_MM, labels.head_rotation)
        pair["patches"][eye] = cut_patch(grey, origin_px, camera, view)
        pair["gaze"][eye] = view.angles(labels.target_mm - pivot_mm)
        pair["head"][eye] = view.angles(head_forward)
        pair["opening_mm"][eye] = np.nan
    return pair
