"""The order in which one participant gets a study's trials, and the sides on which they get its images."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from app.storage.names import comparable
from app.study.design import Trial
from app.study.kinds import Kind

ROTATIONS = math.lcm(2, 3, 4)
"""After this many participants, every image has been in every cell equally often, however many there are."""


def shuffle(trials: Sequence[Trial], shuffles_blockless: bool, seed: int) -> list[Trial]:
    """The trials of each block change places among themselves. Text stays where it is."""
    groups = _keep_questions_with_stimuli(trials)
    places_by_block = defaultdict(list)
    for place, (leader, *_) in enumerate(groups):
        if leader.kind is not Kind.TEXT and (leader.block or shuffles_blockless):
            places_by_block[comparable(leader.block)].append(place)

    generator = random.Random(seed)
    shuffled = list(groups)
    for places in places_by_block.values():
        # Python promises the same numbers from `random` in every version, and not from its `shuffle`.
        drawn = sorted(places, key=lambda _: generator.random())
        for place, source in zip(places, drawn, strict=True):
            shuffled[place] = groups[source]
    return [trial for group in shuffled for trial in group]


def assign_cells(trials: Iterable[Trial], rotation: int) -> dict[str, list[int]]:
    """For each trial that is side by side, by its id, the cell that each of its images is shown in.

    The images move on by one cell from each such trial of a condition to the next, and with each `rotation`.
    """
    earlier: Counter[tuple[int, str]] = Counter()
    cells = {}
    for trial in trials:
        if trial.kind is Kind.SIDE_BY_SIDE:
            count = len(trial.files)
            shift = rotation + earlier[count, trial.condition]
            earlier[count, trial.condition] += 1
            cells[trial.id] = [(image + shift) % count for image in range(count)]
    return cells


def next_rotation(used: Iterable[int]) -> int:
    """The first of those that have been used least."""
    uses = Counter(used)
    return min(range(ROTATIONS), key=lambda rotation: uses[rotation])


def find_subjects(trials: Sequence[Trial]) -> dict[str, str]:
    """For each question that follows a stimulus, by its id, the name of that stimulus."""
    groups = _keep_questions_with_stimuli(trials)
    return {question.id: leader.name for leader, *questions in groups if _is_stimulus(leader) for question in questions}


def _keep_questions_with_stimuli(trials: Sequence[Trial]) -> list[list[Trial]]:
    """The trials in groups that are never parted. A question in no block stays after a text too."""
    groups: list[list[Trial]] = []
    for trial in trials:
        if groups and trial.kind is Kind.QUESTION and _belongs_with(trial, groups[-1][0]):
            groups[-1].append(trial)
        else:
            groups.append([trial])
    return groups


def _belongs_with(question: Trial, leader: Trial) -> bool:
    if not question.block:
        return True
    return _is_stimulus(leader) and comparable(question.block) == comparable(leader.block)


def _is_stimulus(trial: Trial) -> bool:
    return trial.kind not in (Kind.TEXT, Kind.QUESTION)
