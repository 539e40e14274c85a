"""Makes a participant's run of a study: its order, its sides, and where it begins."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from app.storage.names import safe_name
from app.storage.run_info import Panel, PlannedTrial, RunInfo, VideoFile
from app.study.design import Trial
from app.study.files import display_name
from app.study.order import assign_cells, find_subjects, next_rotation, shuffle
from app.study.people import People
from app.study.progress import Progress
from app.study.roster import Roster
from app.study.run import Material, Run, Turn
from app.study.study import Study
from calibration.screen import Screen
from models.errors import UserError

SEEDS = 10**9
"""Few enough that no spreadsheet rounds one."""


def schedule(study: Study, materials: Mapping[str, Material], screen: Screen, progress: Progress | None = None) -> Run:
    """A new run or, with `progress`, the rest of one. `materials` are those of the trials, by their ids."""
    if progress:
        info = RunInfo(seed=progress.seed, rotation=progress.rotation)
    else:
        info = RunInfo(seed=secrets.randbelow(SEEDS), rotation=_choose_rotation(study))
    trials = study.design.trials
    order = shuffle(trials, study.settings.shuffled, info.seed)
    turns = _make_turns(trials, order, materials, info.rotation, study.files.name_of)
    left = [turn for turn in turns if not (progress and turn.trial.id in progress.finished)]
    if not left:
        raise UserError("This participant has had every trial that the study now has.")
    return Run(left, info.model_copy(update={"trials": tuple(turn.planned for turn in left)}), screen)


def schedule_preview(trials: Sequence[Trial], materials: Mapping[str, Material], screen: Screen) -> Run:
    """These trials as the table has them, with nothing shuffled."""
    return Run(_make_turns(trials, trials, materials, rotation=0), RunInfo(seed=0, rotation=0), screen)


def schedule_alone(trial: Trial, material: Material, screen: Screen) -> Run:
    """The run of a plain recording. Its own seed keeps it from being taken for the rest of another run."""
    (turn,) = _make_turns([trial], [trial], {trial.id: material}, rotation=0)
    return Run([turn], RunInfo(seed=secrets.randbelow(SEEDS), rotation=0, trials=(turn.planned,)), screen)


def _choose_rotation(study: Study) -> int:
    """Whoever is excluded does not count, so the next participant takes their place."""
    people = People(study.folder)
    recordings = [each for each in Roster(study.folder).recordings if not people.exclusion_of(each.participant)]
    rotation_by_seed = {each.run.seed: each.run.rotation for each in recordings if each.run}
    return next_rotation(rotation_by_seed.values())


def _name_of_copy(path: Path) -> str:
    """What a file from anywhere is called in a recording's own `stimuli`."""
    return safe_name(display_name(path))


def _make_turns(
    trials: Sequence[Trial],
    order: Sequence[Trial],
    materials: Mapping[str, Material],
    rotation: int,
    name_in_stimuli: Callable[[Path], str] = _name_of_copy,
) -> list[Turn]:
    cells = assign_cells(trials, rotation)
    subjects = find_subjects(trials)
    turns = []
    for number, trial in enumerate(order, start=1):
        material = materials[trial.id]
        images = zip(trial.files, material.boxes_px, cells.get(trial.id, ()), strict=False)
        video = None
        if material.clip:
            path = trial.files[0]
            video = VideoFile(name=name_in_stimuli(path), size_bytes=path.stat().st_size)
        planned = PlannedTrial(
            number=number,
            id=trial.id,
            kind=trial.kind,
            seconds=trial.seconds,
            block=trial.block,
            about=subjects.get(trial.id, ""),
            columns=dict(trial.columns),
            panels=tuple(Panel(name=display_name(path), box_px=box_px, shown_in=cell) for path, box_px, cell in images),
            video=video,
        )
        turns.append(Turn(trial, material, planned))
    return turns
