from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.study.design import Trial
from app.study.kinds import Kind
from app.study.order import ROTATIONS, assign_cells, find_subjects, next_rotation, shuffle

BLANK = Trial(*[None] * len(Trial._fields))._replace(condition="")


def trials_of(rows):
    return [BLANK._replace(id=str(n), name=str(n), kind=kind, block=block) for n, (kind, block) in enumerate(rows)]


@given(
    st.lists(st.tuples(st.sampled_from([Kind.TEXT, Kind.IMAGE, Kind.VIDEO]), st.sampled_from(["", "A", "B"]))),
    st.booleans(),
    st.integers(0, 10**9),
)
def test_a_trial_moves_only_to_a_place_of_its_block_and_text_never_moves(rows, shuffles_blockless, seed):
    trials = trials_of(rows)
    order = shuffle(trials, shuffles_blockless, seed)
    assert Counter(order) == Counter(trials) and order == shuffle(trials, shuffles_blockless, seed)
    for designed, shown in zip(trials, order, strict=True):
        is_fixed = designed.kind is Kind.TEXT or not (designed.block or shuffles_blockless)
        assert shown is designed if is_fixed else shown.block == designed.block


def test_every_order_is_about_as_likely():
    trials = trials_of([(Kind.IMAGE, "A")] * 3)
    counts = Counter(tuple(shuffle(trials, False, seed)) for seed in range(1200))
    assert list(counts.values()) == pytest.approx([200] * 6, abs=45)


@pytest.mark.parametrize("questions_block", ["", "A"])
def test_a_question_stays_after_its_stimulus(questions_block):
    trials = trials_of([(Kind.IMAGE, "A"), (Kind.QUESTION, questions_block)] * 4)
    orders = {tuple(int(trial.id) for trial in shuffle(trials, True, seed)) for seed in range(20)}
    assert len(orders) > 5
    assert all([number + 1 for number in order[::2]] == list(order[1::2]) for order in orders)
    assert find_subjects(trials) == {"1": "0", "3": "2", "5": "4", "7": "6"}


def test_questions_in_a_block_of_their_own_are_shuffled():
    trials = trials_of([(Kind.TEXT, ""), *[(Kind.QUESTION, "Q")] * 3])
    assert len({tuple(shuffle(trials, False, seed)) for seed in range(60)}) == 6


@pytest.mark.parametrize("count", [2, 3, 4])
def test_sides_are_balanced_over_participants_and_within_each_condition(count):
    trials = trials_of([(Kind.SIDE_BY_SIDE, "")] * 2 * count)
    trials = [each._replace(files=(Path(),) * count, condition="AB"[n % 2]) for n, each in enumerate(trials)]
    rotations = []
    for _ in range(ROTATIONS):
        rotations.append(next_rotation(rotations))
    cells = [assign_cells(trials, rotation) for rotation in rotations]
    assert sorted(each["0"][0] for each in cells[:count]) == list(range(count))
    assert set(Counter(each["0"][0] for each in cells).values()) == {ROTATIONS // count}
    assert sorted(cells[0][trial.id][0] for trial in trials if trial.condition == "A") == list(range(count))
