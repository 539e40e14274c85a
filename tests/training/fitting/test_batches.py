import numpy as np
import torch

from training.datasets.pairs import RENDERED
from training.fitting.batches import FRAMES_PER_GROUP, Batches
from training.network.recipe import Recipe


def numbered_people(count):
    """Blank people whose openings say who and which frame they are: 100 × person + frame."""
    people = np.zeros((count, 12), RENDERED)
    people["opening_mm"] = (100 * np.arange(count)[:, None] + np.arange(12))[..., None]
    return list(people)


def draw_numbers(step, **recipe):
    """The numbers (groups, frames, 2 eyes) in one batch of a run of 24 steps."""
    batch = Batches([numbered_people(5)], Recipe(steps=24, groups=16, **recipe))[step]
    return batch.opening_mm.reshape(-1, FRAMES_PER_GROUP, 2).int().numpy()


def count_frames(numbers):
    return [len(set(group[:, 0])) for group in numbers]


def test_a_group_holds_different_frames_of_one_person_and_some_mismatch_their_eyes():
    numbers = draw_numbers(step=1)
    assert all(len(np.unique(group // 100)) == 1 for group in numbers)
    assert count_frames(numbers) == [8] * 16
    is_mismatched = (numbers[..., 0] != numbers[..., 1]).all(axis=1)
    assert 0 < is_mismatched.sum() < 8


def test_late_in_a_run_half_the_groups_hold_each_frame_twice():
    assert count_frames(draw_numbers(step=20)) == [4] * 8 + [8] * 8


def test_a_plain_recipe_neither_repeats_frames_nor_mismatches_eyes():
    numbers = draw_numbers(step=20, plain=True)
    assert count_frames(numbers) == [8] * 16
    assert np.array_equal(numbers[..., 0], numbers[..., 1])


def test_a_batch_depends_on_the_seed_the_step_and_the_process_alone():
    def draw(seed=0, step=1, rank=0):
        return Batches([numbered_people(5)], Recipe(groups=2, seed=seed), rank)[step].head

    assert torch.equal(draw(), draw())
    for other in (draw(seed=1), draw(step=2), draw(rank=1)):
        assert not torch.equal(draw(), other)
