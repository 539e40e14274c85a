"""Tells which dataset a folder holds, and reads it."""

from pathlib import Path

from models.errors import UserError
from training.datasets import eyediap, mpiigaze, shards, ut
from training.datasets.pairs import Pairs
from training.terminal.progress import progress

PUBLISHED = mpiigaze, ut, eyediap
"""Each module has a `LAYOUT`, `find_people(folder)` and `read_person(path)`. A new dataset is one more of them."""
MIN_PAIRS = 4
"""With fewer frames of a person, training could not tell their constant error from the rest."""


def read_people(folder: Path) -> dict[str, Pairs]:
    """Each person's pairs, by name. Raises `UserError` if the folder holds no dataset, or a damaged one."""
    rendered = shards.read_shards(folder)
    if rendered:
        return rendered
    for dataset in PUBLISHED:
        paths = dataset.find_people(folder)
        if not paths:
            continue
        people = {path.name: dataset.read_person(path) for path in progress(paths, dataset.LAYOUT.name)}
        for name, pairs in people.items():
            if len(pairs) < MIN_PAIRS:
                raise dataset.LAYOUT.fault(f"Person {name} in {folder} has fewer than {MIN_PAIRS} frames")
        return people
    layouts = ". ".join(str(dataset.LAYOUT) for dataset in (shards, *PUBLISHED))
    raise UserError(f"There is no dataset in {folder}. {layouts}.")
