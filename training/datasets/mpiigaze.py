"""MPIIGaze (Zhang, Sugano, Fritz and Bulling, CVPR 2015): normalised patches, in a file for each person and day."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.io import loadmat

from models.geometry import Array
from models.normalize import DISTANCE_MM, PATCH_HEIGHT, PATCH_WIDTH
from training.datasets.layout import Layout
from training.datasets.pairs import Pairs, filmed_pairs

SAMPLE_LISTS = "Evaluation Subset/sample list for eye image"
LAYOUT = Layout(
    name="MPIIGaze",
    expected=f"Data/Normalized/p00/day01.mat, Data/Original/p00/day01/annotation.txt and {SAMPLE_LISTS}/p00.txt",
    source="the Max Planck Institute for Informatics (mpi-inf.mpg.de, “Appearance-based Gaze Estimation in the Wild”)",
)
EYE_CENTRE_COLUMNS = [[38, 39, 40], [35, 36, 37]]
"""Where annotation.txt has the left eye's and the right eye's place in the camera's frame."""


def find_people(folder: Path) -> list[Path]:
    """Each person's folder of normalised patches."""
    return sorted(folder.glob("Data/Normalized/p[0-9][0-9]"))


def read_person(person: Path) -> Pairs:
    """The evaluation subset lists single eyes. Each is given its partner, as in Cheng et al. 2018, Section 5.1."""
    root = person.parents[2]
    sample_list = root / SAMPLE_LISTS / f"{person.name}.txt"
    with LAYOUT.reading(sample_list):
        images_by_day = defaultdict(list)
        # Each line is like "day01/0005.jpg left", and the side does not matter.
        for entry in sample_list.read_text().split()[::2]:
            day, image = entry.split("/")
            images_by_day[day].append(image)
        return np.concatenate([_read_day(root, person.name, day, images) for day, images in images_by_day.items()])


def _read_day(root: Path, person: str, day: str, images: list[str]) -> Pairs:
    distances_mm = _read_eye_distances_mm(root / "Data/Original" / person / day / "annotation.txt", images)
    path = root / "Data/Normalized" / person / f"{day}.mat"
    with LAYOUT.reading(path):
        stored = loadmat(path, simplify_cells=True)
        # A day with one frame loses its first axis, which `atleast_1d` and `reshape` put back.
        row_of = {name: row for row, name in enumerate(np.atleast_1d(stored["filenames"]))}
        rows = [row_of[image] for image in images]

        def both_eyes(field: str, shape: tuple[int, ...]) -> Array:
            eyes = [stored["data"][side][field].reshape(-1, *shape)[rows] for side in ("left", "right")]
            return np.stack(eyes, axis=1)

        patches = both_eyes("image", (PATCH_HEIGHT, PATCH_WIDTH))
        gazes = both_eyes("gaze", (3,))
        # The 2015 normalisation scaled the gaze's depth along with the eye's distance. Ours only rotates it.
        gazes[..., 2] *= distances_mm / DISTANCE_MM
        return filmed_pairs(patches, gazes, both_eyes("pose", (3,)))


def _read_eye_distances_mm(annotations: Path, images: list[str]) -> Array:
    """Each eye's distance (images, 2) from the camera. The file's first row is for 0001.jpg."""
    with LAYOUT.reading(annotations):
        rows = [int(Path(image).stem) - 1 for image in images]
        table = np.loadtxt(annotations, ndmin=2)[rows]
        return np.linalg.norm(table[:, EYE_CENTRE_COLUMNS], axis=2)
