"""A rendered set on disk. Each shard is a `.npy` file of pairs (people, frames), named after its first person."""

import io
from collections.abc import Callable, Iterator
from multiprocessing import get_context
from pathlib import Path

import cv2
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


def write_set(folder: Path, make_person: Callable[[int], Pairs], people: int, workers: int) -> Iterator[int]:
    """Fill `folder` with shards, keeping those already there. Yields the number of people done so far."""
    folder.mkdir(parents=True, exist_ok=True)
    with get_context("spawn").Pool(workers, initializer=cv2.setNumThreads, initargs=(1,)) as pool:
        for start in range(0, people, PEOPLE_PER_SHARD):
            end = min(start + PEOPLE_PER_SHARD, people)
            shard = shard_path(folder, start)
            if count_people(shard) < end - start:
                write_shard(shard, pool.map(make_person, range(start, end), chunksize=5))
            yield end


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
