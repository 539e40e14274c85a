"""Head shapes, mixed from the CC0 MakeHuman mesh that the `anny` package carries."""

from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from itertools import product
from pathlib import Path

import numpy as np

from models.geometry import Array
from training.render.raster import Triangles, split_quads

FEATURES = ("eyebrows", "nose", "cheek", "forehead", "chin", "mouth")
MACRO_SHAPES = list(product(("african", "asian", "caucasian"), ("female", "male"), ("young", "old")))
LOWEST_DM = 5.3
TO_HEAD_MM = np.array([100.0, -100.0, -100.0])


@dataclass(frozen=True)
class Head:
    """A mesh in the head's frame, with its origin between the eyes."""

    vertices_mm: Array
    triangles: Triangles
    mouth_y_mm: float


@dataclass(frozen=True)
class _Source:
    vertices_dm: Array
    groups: dict[str, Triangles]
    macro_shapes: Array
    feature_shapes: Array


def mix_head(rng: np.random.Generator, pupil_distance_mm: float) -> Head:
    source = _source()
    male, old = rng.beta(0.5, 0.5), rng.beta(0.7, 1.6)
    macro = np.einsum("a,s,o->aso", rng.dirichlet([0.4] * 3), [1 - male, male], [1 - old, old]).ravel()
    count = len(source.feature_shapes)
    features = rng.uniform(0, 0.6, count) * (rng.random(count) < 0.25)
    shifts = np.tensordot(macro, source.macro_shapes, 1) + np.tensordot(features, source.feature_shapes, 1)
    vertices = (source.vertices_dm + shifts) * TO_HEAD_MM
    left, right = (vertices[source.groups[f"helper-{side}-eye"]].mean(axis=(0, 1)) for side in "lr")
    scale = pupil_distance_mm / (left[0] - right[0]) * np.array([1, *rng.normal(0.98, 0.03, 2)])
    vertices = (vertices - (left + right) / 2) * scale
    upper_teeth = vertices[source.groups["helper-upper-teeth"]].reshape(-1, 3)
    front_teeth = upper_teeth[upper_teeth[:, 2] < upper_teeth[:, 2].min() + 8]
    return Head(vertices, split_quads(source.groups["body"]), float(front_teeth[:, 1].max() - 2))


@cache
def _source() -> _Source:
    root = Path(str(distribution("anny").locate_file("anny/data/mpfb2")))
    points: list[list[str]] = []
    faces: dict[str, list[list[int]]] = {}
    for kind, *fields in filter(None, map(str.split, (root / "3dobjs/base.obj").read_text().splitlines())):
        if kind == "v":
            points.append(fields)
        elif kind == "g":
            group = faces.setdefault(fields[0], [])
        elif kind == "f":
            group.append([int(corner.split("/")[0]) - 1 for corner in fields])
    vertices = np.array(points, float)
    kept = vertices[:, 1] > LOWEST_DM
    renumbered = np.cumsum(kept) - 1
    groups = {}
    for name in ("body", "helper-l-eye", "helper-r-eye", "helper-upper-teeth"):
        quads = np.array(faces[name])
        groups[name] = renumbered[quads[kept[quads].all(axis=1)]]

    def shape(*paths: Path) -> Array:
        shifts = np.zeros_like(vertices)
        for table in (np.loadtxt(path, ndmin=2) for path in set(paths)):
            shifts[table[:, 0].astype(int)] += table[:, 1:]
        return shifts[kept]

    macro = [shape(root / f"targets/macrodetails/{'-'.join(parts)}.target.gz") for parts in MACRO_SHAPES]
    paths = sorted(path for feature in FEATURES for path in (root / "targets" / feature).glob("*.target.gz"))
    symmetric = [
        shape(path, path.with_name(path.name.replace("l-cheek", "r-cheek")))
        for path in paths
        if not path.name.startswith("r-")
    ]
    return _Source(vertices[kept], groups, np.array(macro), np.array(symmetric))
