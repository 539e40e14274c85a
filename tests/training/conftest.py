"""Small datasets of rendered people, in each publisher's layout."""

import zipfile
from itertools import product

import cv2
import numpy as np
import pytest
from scipy.io import savemat
from scipy.spatial.transform import Rotation

from models.geometry import to_direction
from training.augment.film import filmed
from training.datasets.rendered import render_person
from training.render.scene import head_rotation


@pytest.fixture(scope="session")
def people():
    return [render_person(index) for index in range(3)]


@pytest.fixture(scope="session")
def rendered_set(people, tmp_path_factory):
    np.save((folder := tmp_path_factory.mktemp("set")) / "000000.npy", np.stack(people))
    return folder


@pytest.fixture(scope="session")
def gaze_train(command):
    def run(*arguments):
        done = command(*arguments, program="gaze-train")
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def rotation_vectors(head):
    return Rotation.from_matrix([head_rotation(pitch, yaw, 0) for pitch, yaw in head]).as_rotvec()


@pytest.fixture
def mpiigaze(people, tmp_path):
    """Two people. Each has a day of seven frames, of which the first is not listed, and a day of one."""
    root, truth, distance_mm = tmp_path / "MPIIGaze", {}, np.array([450.0, 460.0])
    (samples := root / "Evaluation Subset/sample list for eye image").mkdir(parents=True)
    for name, person in zip(("p00", "p01"), people, strict=False):
        pairs, listed = filmed([person])[:8], []
        (root / "Data/Normalized" / name).mkdir(parents=True)
        for day, part in (("day01", pairs[:7]), ("day02", pairs[7:])):
            files, data = [f"{number + 1:04d}.jpg" for number in range(len(part))], {}
            for eye, side in enumerate(("left", "right")):
                scaled = to_direction(part["gaze"][:, eye]) * [1, 1, 600 / distance_mm[eye]]
                gaze = scaled / np.linalg.norm(scaled, axis=1, keepdims=True)
                data[side] = {"image": part["patches"][:, eye], "gaze": gaze}
                data[side]["pose"] = rotation_vectors(part["head"][:, eye])
            stored = {"data": data, "filenames": np.array(files, object)[:, None]}
            savemat(root / "Data/Normalized" / name / f"{day}.mat", stored)
            annotations = np.zeros((len(part), 41))
            annotations[:, [40, 37]] = distance_mm
            (original := root / "Data/Original" / name / day).mkdir(parents=True)
            np.savetxt(original / "annotation.txt", annotations)
            listed += [f"{day}/{file} {('left', 'right')[number % 2]}\n" for number, file in enumerate(files)]
        (samples / f"{name}.txt").write_text("".join(listed[1:]))
        truth[name] = pairs[1:]
    return root, truth


@pytest.fixture
def write_ut(people, tmp_path):
    def write(targets=2, sides=("left", "right"), parts=("test", "synth")):
        pairs = filmed(people)[:8]
        pairs["head"] = np.random.default_rng(0).normal(0, 0.2, (8, 1, 2)) + [[0, -0.05], [0, 0.05]]
        (raw := tmp_path / "UT/s00/raw").mkdir(parents=True)
        rows = [f"{number},{20 + 28 * (number % 16)},{15 + 29 * (number // 16)}\n" for number in range(targets)]
        (raw / "gazedata.csv").write_text("id,x,y\n" + "".join(rows))
        for part, target, eye in product(parts, range(targets), (0, 1)):
            stem = raw.parent / part / f"{target:03d}_{sides[eye]}"
            stem.parent.mkdir(exist_ok=True)
            labels = to_direction(pairs["gaze"][:, eye]), rotation_vectors(pairs["head"][:, eye]), np.zeros((8, 3))
            np.savetxt(stem.with_suffix(".csv"), np.hstack(labels), delimiter=",")
            with zipfile.ZipFile(stem.with_suffix(".zip"), "w") as archive:
                for pose in reversed(range(8)):
                    archive.writestr(f"{pose:08d}.bmp", cv2.imencode(".bmp", pairs["patches"][pose, eye])[1])
        return tmp_path / "UT", pairs

    return write
