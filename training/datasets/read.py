"""Tells which dataset a folder holds, and reads it."""

from pathlib import Path

import numpy as np

from models.errors import UserError
from training.datasets import eyediap, mpiigaze, ut
from training.datasets.pairs import Layout, Pairs
from training.terminal.progress import progress

PUBLISHED = mpiigaze, ut, eyediap
RENDERED = Layout("A rendered set", "files such as 000000.npy", "gaze-train render")
MIN_PAIRS = 4


def read_people(folder: Path) -> dict[str, Pairs]:
    """Each person's pairs. Rendered ones are mapped from disk."""
    if shards := sorted(folder.glob("[0-9]*.npy")):
        return {f"{shard.stem}+{row}": person for shard in shards for row, person in enumerate(_read_shard(shard))}
    for dataset in PUBLISHED:
        if found := dataset.find_people(folder):
            people = {path.name: dataset.read_person(path) for path in progress(found, dataset.LAYOUT.name)}
            if few := [name for name, pairs in people.items() if len(pairs) < MIN_PAIRS]:
                raise dataset.LAYOUT.fault(f"Person {few[0]} in {folder} has fewer than {MIN_PAIRS} frames")
            return people
    layouts = ". ".join(map(str, (RENDERED, *(dataset.LAYOUT for dataset in PUBLISHED))))
    raise UserError(f"There is no dataset in {folder}. {layouts}.")


def _read_shard(path: Path) -> Pairs:
    with RENDERED.reading(path):
        people = np.asarray(np.load(path, mmap_mode="r"))
        if people.ndim != 2 or "patches" not in (people.dtype.names or ()):
            raise ValueError("it holds no pairs of eyes")
    return people
