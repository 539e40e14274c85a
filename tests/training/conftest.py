"""`gaze-train` itself, and small datasets in each publisher's layout."""

import re
import zipfile
from itertools import product

import cv2
import numpy as np
import pytest
from scipy.io import savemat
from scipy.spatial.transform import Rotation
from typer.testing import CliRunner

from models.geometry import to_direction, unit
from models.normalize import DISTANCE_MM, equalize
from training.cli import cli
from training.datasets.pairs import FILMED
from training.datasets.rendered import render_person
from training.render.scene import head_rotation

EYE_DISTANCES_MM = 450.0, 460.0
"""In the MPIIGaze files. They are far from 600, so that the 2015 normalisation's scaling matters."""


@pytest.fixture(scope="session")
def gaze_train():
    """Runs a command that must succeed, and gives its output. It runs in this process, which has imported torch."""

    def run(*arguments):
        result = CliRunner().invoke(cli, [str(argument) for argument in arguments], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


@pytest.fixture(scope="session")
def cells():
    """Finds the first row with this name among printed tables, and gives its other cells as `kind`."""

    def read(output, name, kind=float):
        row = re.search(rf"^\| {re.escape(name)} \|(.*)\|$", output, re.MULTILINE)
        assert row, f"There is no row {name} in\n{output}"
        return [kind(cell.strip()) for cell in row[1].split("|")]

    return read


@pytest.fixture(scope="session")
def people():
    return [render_person(index) for index in range(3)]


@pytest.fixture(scope="session")
def rendered_set(people, tmp_path_factory):
    folder = tmp_path_factory.mktemp("set")
    np.save(folder / "000000.npy", np.stack(people))
    return folder


@pytest.fixture(scope="session")
def noise_pairs():
    """Makes filmed pairs of random pixels and angles. They need no renderer, and no two are alike."""

    def make(count, seed=0):
        rng = np.random.default_rng(seed)
        pairs = np.zeros(count, FILMED)
        for frame, eye in product(range(count), (0, 1)):
            pairs["patches"][frame, eye] = equalize(rng.integers(0, 256, (36, 60), np.uint8))
        pairs["gaze"] = rng.normal(0, 0.2, (count, 2, 2))
        lower_yaw_from_left_eye = [[0, -0.05], [0, 0.05]]
        pairs["head"] = rng.normal(0, 0.2, (count, 1, 2)) + lower_yaw_from_left_eye
        pairs["opening_mm"] = np.nan
        return pairs

    return make


@pytest.fixture(scope="session")
def assert_same_pairs():
    """Checks pairs that were read back. Equalising a patch again changes it slightly."""

    def check(found, expected):
        assert np.abs(found["patches"].astype(int) - expected["patches"]).mean() < 2
        assert found["gaze"] == pytest.approx(expected["gaze"], abs=1e-5)
        assert found["head"] == pytest.approx(expected["head"], abs=1e-5)

    return check


def rotation_vectors(head):
    return Rotation.from_matrix([head_rotation(pitch, yaw, 0) for pitch, yaw in head]).as_rotvec()


def write_mpiigaze_day(root, person, day, pairs):
    """Gives the names of the day's images."""
    images = [f"{number + 1:04d}.jpg" for number in range(len(pairs))]
    data = {}
    for eye, side in enumerate(("left", "right")):
        scaled_as_in_2015 = to_direction(pairs["gaze"][:, eye]) * [1, 1, DISTANCE_MM / EYE_DISTANCES_MM[eye]]
        data[side] = {
            "image": pairs["patches"][:, eye],
            "gaze": unit(scaled_as_in_2015),
            "pose": rotation_vectors(pairs["head"][:, eye]),
        }
    normalized = root / "Data/Normalized" / person
    normalized.mkdir(parents=True, exist_ok=True)
    savemat(normalized / f"{day}.mat", {"data": data, "filenames": np.array(images, object)[:, None]})

    annotations = np.zeros((len(pairs), 41))
    annotations[:, [40, 37]] = EYE_DISTANCES_MM
    original = root / "Data/Original" / person / day
    original.mkdir(parents=True)
    np.savetxt(original / "annotation.txt", annotations)
    return images


@pytest.fixture
def write_mpiigaze(tmp_path):
    """Writes eight pairs of each person: a day of seven, of which the first is not listed, and a day of one."""

    def write(people):
        root = tmp_path / "MPIIGaze"
        sample_lists = root / "Evaluation Subset/sample list for eye image"
        sample_lists.mkdir(parents=True)
        for number, pairs in enumerate(people):
            person = f"p{number:02d}"
            lines = []
            for day, part in (("day01", pairs[:7]), ("day02", pairs[7:8])):
                for place, image in enumerate(write_mpiigaze_day(root, person, day, part)):
                    side = "right" if place % 2 else "left"
                    lines.append(f"{day}/{image} {side}\n")
            (sample_lists / f"{person}.txt").write_text("".join(lines[1:]))
        return root

    return write


@pytest.fixture
def mpiigaze(write_mpiigaze, noise_pairs):
    """A folder with two people."""
    return write_mpiigaze([noise_pairs(8, seed=1), noise_pairs(8, seed=2)])


def write_ut_eye(stem, pairs, eye):
    gazes = to_direction(pairs["gaze"][:, eye])
    rotations = rotation_vectors(pairs["head"][:, eye])
    positions = np.zeros((len(pairs), 3))
    stem.parent.mkdir(exist_ok=True)
    np.savetxt(stem.with_suffix(".csv"), np.hstack([gazes, rotations, positions]), delimiter=",")
    with zipfile.ZipFile(stem.with_suffix(".zip"), "w") as archive:
        for pose in reversed(range(len(pairs))):  # The reader must go by the names, and not by this order.
            _, bitmap = cv2.imencode(".bmp", pairs["patches"][pose, eye])
            archive.writestr(f"{pose:08d}.bmp", bitmap)


@pytest.fixture
def write_ut(noise_pairs, tmp_path):
    """Writes one person with eight poses at each target. Gives the folder, and the pairs (targets, poses)."""

    def write(targets=2, sides=("left", "right"), parts=("test", "synth")):
        person = tmp_path / "UT/s00"
        (person / "raw").mkdir(parents=True)
        rows = [f"{number},{20 + 28 * (number % 16)},{15 + 29 * (number // 16)}\n" for number in range(targets)]
        (person / "raw/gazedata.csv").write_text("id,x,y\n" + "".join(rows))
        pairs = noise_pairs(targets * 8).reshape(targets, 8)
        for part, target, eye in product(parts, range(targets), (0, 1)):
            write_ut_eye(person / part / f"{target:03d}_{sides[eye]}", pairs[target], eye)
        return person.parent, pairs

    return write
