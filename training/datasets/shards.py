"""A rendered set on disk. Each shard is a `.npy` file of pairs (people, frames), named after its first person."""

import io
from pathlib import Path

import numpy as np

from calibration.files import write_atomic
from training.datasets.layout import Layout
from training.datasets.pairs import Pairs

LAYOUT = Layout("A rendered set", "files such as 000000.npy", "gaze-train render")
PEOPLE_PER_SHARD = 250


def shard_path(folder: Path, first_person: int) -> Path:
    """Where the shard that starts with this person belongs."""
    return folder / f"{first_person:06d}.npy"


def count_people(shard: Path) -> int:
    """How many people a shard holds, which is 0 if it has not been written."""
    return len(np.load(shard, mmap_mode="r")) if shard.exists() else 0


def write_shard(shard: Path, people: list[Pairs]) -> None:
    """Write a shard whole or not at all, so that a render can be stopped at any moment."""
    content = io.BytesIO()
    np.save(content, np.stack(people))
    write_atomic(shard, content.getvalue())


def read_shards(folder: Path) -> dict[str, Pairs]:
    """Each person in the folder's shards, if it has any. They are mapped from disk, and not read into memory."""
    people = {}
    for shard in sorted(folder.glob("[0-9]*.npy")):
        for row, person in enumerate(_read_shard(shard)):
            people[f"{shard.stem}+{row}"] = person
    return people


def _read_shard(shard: Path) -> Pairs:
    with LAYOUT.reading(shard):
        people = np.asarray(np.load(shard, mmap_mode="r"))
        fields = people.dtype.names or ()
        if people.ndim != 2 or "patches" not in fields:
            raise ValueError("it holds no pairs of eyes")
    return people
