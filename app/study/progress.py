"""How far a participant got, so that they can go on after a crash or a break."""

from typing import NamedTuple

from app.storage.recording import finished_trials, read_log
from app.study.roster import Roster


class Progress(NamedTuple):
    """A participant's unfinished way through the trials."""

    participant: str
    seed: int
    rotation: int
    finished: frozenset[str]
    """The ids of the trials that are not to be shown again."""
    next_number: int
    last_number: int


def find_progress(roster: Roster, participant: str) -> Progress | None:
    """None unless their latest recording of trials stopped short. Raises `UserError` if that is damaged."""
    runs = [each for each in roster.recordings_of(participant) if each.run]
    if not runs:
        return None
    logs = [read_log(each.folder) for each in runs if each.run == runs[-1].run]
    finished = frozenset(trial for log in logs for trial in finished_trials(log))
    run = logs[-1].info.run
    assert run, "The roster saw it."
    left = [trial.number for trial in run.trials if trial.id not in finished]
    if not left:
        return None
    return Progress(runs[-1].participant, run.seed, run.rotation, finished, left[0], left[-1])
