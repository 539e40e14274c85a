"""The command that tracks sources into recordings. Its docstring is its help."""

import os
from collections.abc import Generator, Iterable
from pathlib import Path
from typing import Annotated

import typer

from app.cli.options import TARGETS_HELP, AnyFace, DeviceChoice, Mirrored, Model, Out, Seconds
from app.cli.process_job import Job, Processor
from app.cli.terminal import counted, progress_bar

SOURCES_HELP = "Videos, folders of images or recordings, or one camera's number."
PROFILE_HELP = "A profile of the person in the source, or a folder of them."
TRIALS_HELP = "Columns trial and start_ms, and if you wish end_ms and condition."


def process(
    sources: Annotated[list[str], typer.Argument(help=SOURCES_HELP)],
    out: Out,
    profile: Annotated[Path | None, typer.Option(metavar="FILE", help=PROFILE_HELP)] = None,
    targets: Annotated[
        Path | None, typer.Option(metavar="CSV", help=f"Known looks, such as clicks. {TARGETS_HELP}")
    ] = None,
    participant: Annotated[str, typer.Option(metavar="NAME", help="Their name or code in the results.")] = "",
    trials: Annotated[Path | None, typer.Option(metavar="CSV", help=TRIALS_HELP)] = None,
    as_live: Annotated[bool, typer.Option("--as-live", help="Let each frame use only the looks before it.")] = False,
    keep_eye_data: Annotated[
        bool, typer.Option("--keep-eye-data", help="Keep pictures of the eyes, to process again.")
    ] = False,
    screen: Annotated[str | None, typer.Option(metavar="WxH", help="Refuse a profile made for another size.")] = None,
    seconds: Seconds = None,
    mirrored: Mirrored = False,
    any_face: AnyFace = False,
    model: Model = None,
    device: DeviceChoice = "auto",
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, show_default="one a core", help="How many sources at once.")
    ] = None,
) -> None:
    """Track gaze through sources and save recordings. A camera runs until Ctrl+C.

    Several sources each get a folder of their own name inside --out. --profile, --targets and --trials may then be
    folders, with a file of that name for each: P01.gazeprofile or P01.csv for P01.mp4.
    """
    job = Job(
        source=sources[0],
        out=out,
        profile=profile,
        targets=targets,
        trials=trials,
        participant=participant,
        as_live=as_live,
        keeps_eye_data=keep_eye_data,
        screen=screen,
        seconds=seconds,
        mirrored=mirrored,
        any_face=any_face,
        model=model,
        device=device,
    )
    if len(sources) == 1 and not any(path and path.is_dir() for path in (profile, targets, trials)):
        Processor(_with_progress_bar).run(job, say=print)
        return
    from app.cli.process_many import process_many

    process_many(sources, job, at_once=jobs or os.process_cpu_count() or 1)


def _with_progress_bar[Item](items: Iterable[Item], label: str, total: int | None) -> Generator[Item]:
    with progress_bar() as bar:
        yield from counted(bar, items, label, total)
