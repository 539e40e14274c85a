"""The batch for each training step. It is seeded by the step's number, so a run that resumes sees the same ones."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import Dataset

from training.augment.film import film_person
from training.datasets.pairs import FILMED, Pairs
from training.network.recipe import Recipe

FRAMES_PER_GROUP = 8
SPOILED_SHARE = 0.1
"""The share of rendered pairs in which one eye is made hard to read."""
MISMATCHED_SHARE = 0.2
"""The share of groups whose right eyes come from other frames, so that one eye's estimate never copies the other's."""
STEADYING_FROM = 19 / 24
"""From this share of the run, half the groups hold each of their frames twice, so that the loss punishes jitter."""


class Batch(NamedTuple):
    """Groups of `FRAMES_PER_GROUP` pairs of one person, one group after another. The fields are those of `Pairs`."""

    patches: Tensor
    head: Tensor
    gaze: Tensor
    opening_mm: Tensor

    def to(self, device: torch.device) -> Batch:
        """The batch on a device, as floats."""
        return Batch._make(field.to(device).float() for field in self)


@dataclass
class Batches(Dataset[Batch]):
    """A run's batches, by step. A plain recipe, like the paper, has neither repeated frames nor mismatched eyes."""

    datasets: list[list[Pairs]]
    """The people of each dataset. The datasets are drawn from equally, whatever their sizes."""
    recipe: Recipe
    rank: int = 0
    """This process's number, so that each of several gets batches of its own."""

    def __getitem__(self, step: int) -> Batch:
        rng = np.random.default_rng([self.recipe.seed, step, self.rank])
        is_steadying = step > self.recipe.steps * STEADYING_FROM and not self.recipe.plain
        repeating_groups = self.recipe.groups // 2 if is_steadying else 0
        groups = [self._draw_group(rng, may_repeat=group < repeating_groups) for group in range(self.recipe.groups)]
        pairs = np.concatenate(groups)
        return Batch._make(torch.from_numpy(np.ascontiguousarray(pairs[field])) for field in Batch._fields)

    def _draw_group(self, rng: np.random.Generator, may_repeat: bool) -> Pairs:
        people = self.datasets[rng.integers(len(self.datasets))]
        person = people[rng.integers(len(people))]
        pairs = person[rng.choice(len(person), FRAMES_PER_GROUP, replace=len(person) < FRAMES_PER_GROUP)]
        # Copies of a rendered frame are each filmed differently. Copies of a real one would be identical.
        repeats = may_repeat and pairs.dtype != FILMED
        if repeats:
            pairs = np.tile(pairs[: FRAMES_PER_GROUP // 2], 2)
        if rng.random() < MISMATCHED_SHARE and not self.recipe.plain:
            for field in Batch._fields:
                right_eyes = pairs[field][:, 1]
                pairs[field][:, 1] = np.roll(right_eyes, 1, axis=0)
        return film_person(pairs, rng, SPOILED_SHARE, steady_head=repeats)
