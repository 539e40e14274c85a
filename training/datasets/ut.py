"""UT Multi-view (Sugano, Matsushita and Sato, CVPR 2014).

Each target and eye has a zip of patches, one for each head pose, and a table with a row for each patch. The poses in
`test` are those of eight real cameras, and those in `synth` are synthesised.
"""

import zipfile
from pathlib import Path

import cv2
import numpy as np
from natsort import natsorted

from models.geometry import Array, Image
from models.normalize import PATCH_HEIGHT, PATCH_WIDTH
from training.datasets.layout import Layout
from training.datasets.pairs import Pairs, filmed_pairs
from training.datasets.views import Views

LAYOUT = Layout(
    name="UT Multi-view",
    expected="s00/raw/gazedata.csv, and 000_left.zip, 000_left.csv, 000_right.zip and so on in s00/test and s00/synth",
    source="the Sato laboratory of the University of Tokyo (ut-vision.org)",
)
TARGETS = 160
CAMERAS = 8
SYNTHESISED_PER_TARGET = 8
"""Of 144, which would fill 5 GB."""

Sides = tuple[str, str]
"""The words in the files' names for the person's own left eye and right eye."""


def find_people(folder: Path) -> list[Path]:
    """Each person's folder."""
    return sorted(path for path in folder.glob("s[0-9][0-9]") if path.is_dir())


def read_person(person: Path) -> Pairs:
    """The recorded views, and as many synthesised ones."""
    sides = _find_sides(person)
    targets = range(len(_read_targets_mm(person)))
    rng = np.random.default_rng(0)
    recorded = [_read_target(person / "test", target, sides) for target in targets]
    synthesised = [_read_target(person / "synth", target, sides, rng) for target in targets]
    return np.concatenate(recorded + synthesised)


def read_views(folder: Path) -> list[Views]:
    """Each person's recorded views: as published, or from files such as s00.npz that hold `image` and `target_mm`."""
    paths = find_people(folder) or sorted(folder.glob("s[0-9][0-9].npz"))
    if not paths:
        raise LAYOUT.fault(f"The folder {folder} holds neither folders such as s00 nor files such as s00.npz")
    return [_read_checked_views(path) for path in paths]


def _read_checked_views(path: Path) -> Views:
    with LAYOUT.reading(path):
        views = _read_published_views(path) if path.is_dir() else _read_packed_views(path)
        has_all_patches = views.patches.shape == (TARGETS, CAMERAS, 2, PATCH_HEIGHT, PATCH_WIDTH)
        if not has_all_patches or views.targets_mm.shape != (TARGETS, 2):
            raise ValueError(f"it needs {TARGETS} targets, each with both eyes from {CAMERAS} cameras")
    return views


def _read_published_views(person: Path) -> Views:
    targets_mm = _read_targets_mm(person)
    sides = _find_sides(person)
    patches = [_read_target(person / "test", target, sides)["patches"] for target in range(len(targets_mm))]
    return Views(person.stem, np.array(patches), targets_mm)


def _read_packed_views(path: Path) -> Views:
    with np.load(path) as stored:
        return Views(path.stem, stored["image"], stored["target_mm"].astype(float))


def _read_targets_mm(person: Path) -> Array:
    path = person / "raw/gazedata.csv"
    with LAYOUT.reading(path):
        return np.loadtxt(path, delimiter=",", skiprows=1, usecols=(1, 2), ndmin=2)


def _find_sides(person: Path) -> Sides:
    """Told from the head poses: a camera sees the head at a lower yaw from the left eye than from the right."""
    as_named = _read_target(person / "test", 0, ("left", "right"))
    yaw_in_left_file, yaw_in_right_file = as_named["head"][..., 1].mean(axis=0)
    return ("left", "right") if yaw_in_left_file < yaw_in_right_file else ("right", "left")


def _read_target(folder: Path, target: int, sides: Sides, rng: np.random.Generator | None = None) -> Pairs:
    """A pair for every pose or, with `rng`, for a few that it picks."""
    stems = [folder / f"{target:03d}_{side}" for side in sides]
    tables = [_read_labels(stem.with_suffix(".csv")) for stem in stems]
    pose_count = len(tables[0])
    poses = rng.permutation(pose_count)[:SYNTHESISED_PER_TARGET] if rng else np.arange(pose_count)
    archives = [stem.with_suffix(".zip") for stem in stems]
    patches = [_read_patches(archive, len(table), poses) for archive, table in zip(archives, tables, strict=True)]
    with LAYOUT.reading(archives[-1]):
        gazes, head_rotation_vectors = np.split(np.stack(tables, axis=1)[poses], 2, axis=-1)
        return filmed_pairs(np.stack(patches, axis=1), gazes, head_rotation_vectors)


def _read_labels(path: Path) -> Array:
    """For each pose (poses, 6), the gaze's vector and then the head's rotation vector."""
    with LAYOUT.reading(path):
        return np.loadtxt(path, delimiter=",", usecols=range(6), ndmin=2)


def _read_patches(path: Path, label_count: int, poses: Array) -> list[Image]:
    with LAYOUT.reading(path), zipfile.ZipFile(path) as archive:
        names = natsorted(member.filename for member in archive.infolist() if not member.is_dir())
        if len(names) != label_count:
            raise ValueError(f"{len(names)} images for {label_count} rows of labels")
        encoded = [np.frombuffer(archive.read(names[pose]), np.uint8) for pose in poses]
        return [np.asarray(cv2.imdecode(image, cv2.IMREAD_GRAYSCALE)) for image in encoded]
