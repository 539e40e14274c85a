"""EyeDiap (Funes Mora, Monay and Odobez, ETRA 2014): videos, from which the app's own normalisation cuts patches."""

from pathlib import Path

import cv2
import numpy as np
from natsort import natsorted

from models.geometry import Array, Camera, Image
from models.landmark_cues import CORNERS_TO_PIVOT_MM
from models.normalize import EyeView, cut_patch
from training.datasets.pairs import FILMED, Layout, Pairs

LAYOUT = Layout(
    "EyeDiap",
    "folders such as Data/1_A_CS_M with rgb_vga.mov, rgb_vga_calibration.txt, head_pose.txt, eye_tracking.txt, and "
    "screen_coordinates.txt or ball_tracking.txt",
    "the Idiap Research Institute (idiap.ch/dataset/eyediap)",
)
FRAMES_PER_SESSION = 100
MM_PER_METRE = 1000
TO_OUR_HEAD = np.diag([1.0, -1.0, -1.0])
"""Its head has y up and z out of the face."""


def find_people(folder: Path) -> list[Path]:
    """Each is the start of the names of that person's sessions."""
    return natsorted({path.with_name(path.name.split("_")[0]) for path in folder.glob("Data/*_[AB]_??_[SM]")})


def read_person(person: Path) -> Pairs:
    return np.concatenate([_read_session(session) for session in sorted(person.parent.glob(f"{person.name}_?_??_?"))])


def _read_session(session: Path) -> Pairs:
    with LAYOUT.reading(path := session / "rgb_vga_calibration.txt"):
        rows = [np.array(line.split(";"), float) for line in path.read_text().split() if not line.startswith("[")]
        lens, to_world, place_mm = np.array(rows[1:4]), np.array(rows[4:7]), np.hstack(rows[7:]) * MM_PER_METRE
    on_screen = "_FT_" not in session.name
    heads = _read_track(session / "head_pose.txt", 12)
    eyes = _read_track(session / "eye_tracking.txt", 6)
    targets = _read_track(session / ("screen_coordinates.txt" if on_screen else "ball_tracking.txt"), 3)
    labelled = sorted(heads.keys() & eyes.keys() & targets.keys())
    chosen = set(np.random.default_rng(0).permutation(labelled)[:FRAMES_PER_SESSION].tolist())
    pairs = []
    with LAYOUT.reading(path := session / "rgb_vga.mov"):
        video = cv2.VideoCapture(str(path))
        for frame in range(max(chosen) + 1):
            if not video.grab():
                break
            if frame in chosen:
                rotation = to_world.T @ heads[frame][:9].reshape(3, 3) @ TO_OUR_HEAD
                pivots_mm = (eyes[frame].reshape(2, 3) * MM_PER_METRE - place_mm) @ to_world
                target_mm = targets[frame] * MM_PER_METRE
                # The screen's targets are already in the camera's frame, and the ball is in the world's.
                target_mm = target_mm if on_screen else (target_mm - place_mm) @ to_world
                pairs.append(_cut_pair(video.retrieve()[1], lens, rotation, pivots_mm, target_mm))
        if len(pairs) < 0.9 * len(chosen):
            raise ValueError("it ends before its labels do")
    return np.array(pairs, FILMED)


def _read_track(path: Path, columns: int) -> dict[int, Array]:
    """Each frame's last `columns` values. Frames that were not tracked have zeros there."""
    with LAYOUT.reading(path):
        table = np.loadtxt(path, delimiter=";", skiprows=1, ndmin=2)
        if table.shape[1] <= columns:
            raise ValueError("it has too few columns")
    return {int(row[0]): row[-columns:] for row in table if row[-3:].any() and np.isfinite(row[-columns:]).all()}


def _cut_pair(image: Image, lens: Array, rotation: Array, pivots_mm: Array, target_mm: Array) -> tuple[object, ...]:
    grey, camera = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), Camera(image.shape[1], image.shape[0], lens[0, 0])
    pivots_mm = pivots_mm[(-pivots_mm @ rotation[:, 0]).argsort()]
    views = [EyeView.facing(pivot - rotation @ CORNERS_TO_PIVOT_MM, rotation) for pivot in pivots_mm]
    return (
        [cut_patch(grey, camera.matrix[:2, 2] - lens[:2, 2], camera, view) for view in views],
        [view.angles(target_mm - pivot) for view, pivot in zip(views, pivots_mm, strict=True)],
        [view.angles(-rotation[:, 2]) for view in views],
        [np.nan] * 2,
    )
