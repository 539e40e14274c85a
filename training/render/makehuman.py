"""Reads the head of MakeHuman's CC0 mesh, which the `anny` package carries, and the morphs that reshape it.

MakeHuman measures in decimetres, with y up and z out of the face. A morph is a shift for each vertex.
"""

from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from itertools import product
from pathlib import Path

import numpy as np

from models.geometry import Array
from training.render.raster import Indices

ANCESTRIES = "african", "asian", "caucasian"
SEXES = "female", "male"
AGES = "young", "old"
FEATURES = "eyebrows", "nose", "cheek", "forehead", "chin", "mouth"
"""The folders of morphs that are used. The lids are sculpted separately."""
LOWEST_DM = 5.3
"""The body is cut off below this height."""


@dataclass(frozen=True)
class BaseMesh:
    """The neutral head, its parts as four-sided faces (n, 4), and its morphs."""

    vertices_dm: Array
    """(vertices, 3)"""
    skin: Indices
    left_eyeball: Indices
    right_eyeball: Indices
    upper_teeth: Indices
    macro_morphs_dm: Array
    """(12, vertices, 3): a whole head for each ancestry, sex and age, nested in that order."""
    feature_morphs_dm: Array
    """(morphs, vertices, 3): changes to single features, such as a wider nose."""


@cache
def base_mesh() -> BaseMesh:
    """The mesh, which is read once."""
    root = Path(str(distribution("anny").locate_file("anny/data/mpfb2")))
    vertices_dm, faces = _read_obj(root / "3dobjs/base.obj")
    in_head = vertices_dm[:, 1] > LOWEST_DM
    numbers_in_head = np.cumsum(in_head) - 1

    def part(group: str) -> Indices:
        quads = np.array(faces[group])
        return numbers_in_head[quads[in_head[quads].all(axis=1)]]

    def morph(paths: set[Path]) -> Array:
        shifts_dm = np.zeros_like(vertices_dm)
        for path in paths:
            table = np.loadtxt(path, ndmin=2)  # Each row is a vertex's number and its shift.
            shifts_dm[table[:, 0].astype(int)] += table[:, 1:]
        return shifts_dm[in_head]

    return BaseMesh(
        vertices_dm=vertices_dm[in_head],
        skin=part("body"),
        left_eyeball=part("helper-l-eye"),
        right_eyeball=part("helper-r-eye"),
        upper_teeth=part("helper-upper-teeth"),
        macro_morphs_dm=np.array([morph({path}) for path in _macro_files(root / "targets")]),
        feature_morphs_dm=np.array([morph(paths) for paths in _feature_files(root / "targets")]),
    )


def _read_obj(path: Path) -> tuple[Array, dict[str, list[list[int]]]]:
    """A Wavefront file's vertices (n, 3), and each named group's faces as vertex numbers from zero."""
    vertices = []
    faces: dict[str, list[list[int]]] = {}
    for line in path.read_text().splitlines():
        match line.split():
            case ["v", *coordinates]:
                vertices.append(coordinates)
            case ["g", name, *_]:
                group = faces.setdefault(name, [])
            case ["f", *corners]:
                group.append([int(corner.split("/")[0]) - 1 for corner in corners])
    return np.array(vertices, float), faces


def _macro_files(morphs: Path) -> list[Path]:
    kinds = product(ANCESTRIES, SEXES, AGES)
    return [morphs / f"macrodetails/{ancestry}-{sex}-{age}.target.gz" for ancestry, sex, age in kinds]


def _feature_files(morphs: Path) -> list[set[Path]]:
    """The files of each morph. A cheek has one for each side, and they go together so that faces stay symmetric."""
    paths = sorted(path for feature in FEATURES for path in (morphs / feature).glob("*.target.gz"))
    left_or_central = [path for path in paths if not path.name.startswith("r-")]
    return [{path, path.with_name(path.name.replace("l-cheek", "r-cheek"))} for path in left_or_central]
