"""`gaze-tracker process` with several sources: where each one's files are, and how each went."""

import os
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from textwrap import indent

from rich.markup import escape
from rich.progress import TaskID

from app.cli.process_job import Job
from app.cli.terminal import progress_bar, warn
from app.cli.workers import Advanced, Ended, run_jobs
from app.sources.stopped import Stopped
from app.storage.names import comparable
from app.storage.paths import PROFILE_SUFFIX
from models.errors import UserError

TABLE_SUFFIX = ".csv"


def process_many(sources: Sequence[str], options: Job, at_once: int) -> None:
    """Record each source into a folder of its own in `options.out`. Raises `UserError` at the end if any failed."""
    jobs = []
    failed = []
    for name, source in name_sources(map(Path, sources)).items():
        try:
            jobs.append(_job_for(name, source, options))
        except UserError as error:
            _tell(str(source), str(error), is_saved=False)
            failed.append(str(source))
    # With the largest first, the cores finish at about the same time.
    jobs.sort(key=lambda job: Path(job.source).stat().st_size, reverse=True)
    try:
        failed += [ended.job.source for ended in _run(jobs, at_once) if not ended.is_saved]
    except Stopped:
        print("It was stopped. The same command makes the recordings that are not finished, and leaves the others.")
        raise
    if failed:
        raise UserError(f"{len(failed)} of the {len(sources)} sources were not processed: {', '.join(failed)}")
    print(f"All {len(sources)} recordings are in {options.out}")


def name_sources(sources: Iterable[Path]) -> dict[str, Path]:
    """Each source by its name without the ending. Where that is not enough, the folders that differ come first.

    So P01/task.mp4 and P02/task.mp4 are P01-task and P02-task. Raises `UserError` if two still have one name.
    """
    given = list(sources)
    bare = [path if path.is_dir() else path.with_suffix("") for path in map(Path, map(os.path.abspath, given))]
    names = [path.name for path in bare]
    if len(set(map(comparable, names))) < len(names):
        shared_parts = len(os.path.commonprefix([path.parent.parts for path in bare]))
        names = ["-".join(path.parts[max(shared_parts, 1) :]) for path in bare]

    taken: dict[str, Path] = {}
    for name, source in zip(names, given, strict=True):
        if earlier := taken.get(comparable(name)):
            raise UserError(f"{earlier} and {source} would both be saved as {name}. Rename one, or leave it out.")
        taken[comparable(name)] = source
    return dict(zip(names, given, strict=True))


def _job_for(name: str, source: Path, options: Job) -> Job:
    if not source.exists():  # A camera cannot wait its turn.
        raise UserError(f"There is no video or folder at {source}.")
    return options._replace(
        source=str(source),
        out=options.out / name,
        profile=_own_file(options.profile, name + PROFILE_SUFFIX),
        targets=_own_file(options.targets, name + TABLE_SUFFIX),
        trials=_own_file(options.trials, name + TABLE_SUFFIX),
    )


def _own_file(given: Path | None, file_name: str) -> Path | None:
    """The file that an option gives or, if it gives a folder, the one of this name there, in any letter case."""
    if given is None or not given.is_dir():
        return given
    if (given / file_name).exists():
        return given / file_name
    for path in given.iterdir():
        if comparable(path.name) == comparable(file_name):
            return path
    raise UserError(f"There is no {file_name} in {given}.")


def _run(jobs: Sequence[Job], at_once: int) -> list[Ended]:
    """Do the jobs, with a bar for each that is under way, and tell of each as it ends."""
    outcomes = []
    tasks: dict[Job, TaskID] = {}
    with progress_bar() as bar, closing(run_jobs(jobs, at_once)) as all_news:
        overall = bar.add_task("Sources", total=len(jobs))
        for news in all_news:
            if news.job not in tasks:
                tasks[news.job] = bar.add_task(escape(news.job.out.name))
            if isinstance(news, Advanced):
                bar.update(tasks[news.job], completed=news.done, total=news.total)
            else:
                bar.remove_task(tasks[news.job])
                bar.advance(overall)
                _tell(news.job.source, news.report, news.is_saved)
                outcomes.append(news)
    return outcomes


def _tell(source: str, report: str, is_saved: bool) -> None:
    text = f"{source}\n{indent(report, '  ')}"
    if is_saved:
        print(text, flush=True)
    else:
        warn(text)
