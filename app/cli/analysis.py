"""Commands that read recordings. Each imports what it needs when it runs, so that `--help` stays quick.

A command's docstring is its help.
"""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from app.analysis.style import Overlay
from app.cli.options import Out
from app.cli.terminal import counted, progress_bar
from app.export.formats import FORMATS, format_named
from app.export.options import DEFAULT_RATE_HZ, ExportOptions
from models.errors import UserError

if TYPE_CHECKING:
    from app.analysis.opening import OpenedStudy
    from app.analysis.results import Results

# Typer takes an option's choices from an enum, and mypy cannot follow one that is made from a list.
FormatName = StrEnum("FormatName", {each.name: each.name for each in FORMATS})  # type: ignore[misc]
Recordings = Annotated[list[Path], typer.Argument(help="Recordings, or folders that hold them.")]
Areas = Annotated[Path | None, typer.Option(metavar="CSV", show_default="areas.csv beside the recordings")]
By = Annotated[str | None, typer.Option(metavar="COLUMN", show_default="condition", help="What to compare.")]
Participants = Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this person. It can be repeated.")]
MaxLoss = Annotated[
    float | None,
    typer.Option(metavar="PERCENT", min=0, max=100, help="Leave out trials that lack gaze for more of the time."),
]
MaxError = Annotated[
    float | None, typer.Option(metavar="DEGREES", min=0.1, max=90, help="Leave out recordings of worse accuracy.")
]


class _Selection(NamedTuple):
    """The options that say which results are wanted."""

    areas: Path | None = None
    by: str | None = None
    participants: list[str] | None = None
    max_loss: float | None = None
    max_error: float | None = None


def heatmap(recordings: Recordings, out: Out, max_loss: MaxLoss = None, max_error: MaxError = None) -> None:
    """Make heatmaps of the screen and of each image, with every participant counting equally."""
    from app.analysis.summary import lacks_summary, summarize

    is_own_folder = [folder.resolve() for folder in recordings] == [out.resolve()]
    if is_own_folder and lacks_summary(out):
        summarize(out)
    else:
        _export("heatmaps", recordings, out, ExportOptions(), _Selection(max_loss=max_loss, max_error=max_error))
    print(f"Heatmaps: {out}")


def report(
    recordings: Recordings,
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="The file to write.")],
    areas: Areas = None,
    title: Annotated[str, typer.Option(show_default="the study's folder")] = "",
    by: By = None,
    participant: Participants = None,
    max_loss: MaxLoss = None,
    max_error: MaxError = None,
) -> None:
    """Write one HTML file with the findings, charts, heatmaps, scanpaths, data quality and a methods paragraph."""
    from app.export.report.page import write_report

    study = _open_study(recordings)
    results = _select(_add_areas(study, areas), _Selection(areas, by, participant, max_loss, max_error))
    changes = write_report(results, out, title)
    _tell([*results.notes(), *changes])
    print(f"Report: {out}")


def export(
    recordings: Recordings,
    format_name: Annotated[FormatName, typer.Option("--format")],
    out: Out,
    areas: Areas = None,
    rate: Annotated[float, typer.Option(metavar="HZ", min=1, max=1000, help="For the csv format.")] = DEFAULT_RATE_HZ,
    show: Annotated[Overlay, typer.Option(case_sensitive=False, help="For the video format.")] = Overlay.HEATMAP,
    window: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", min=0, help="How far back a video's frame shows gaze. 0 is to the onset."),
    ] = None,
    by: By = None,
    participant: Participants = None,
    max_loss: MaxLoss = None,
    max_error: MaxError = None,
) -> None:
    """Write tables of results, every sample, heatmaps, replay videos, gaze at a fixed rate, or a BIDS dataset."""
    options = ExportOptions(rate_hz=rate, overlay=show, window_ms=window and 1000 * window)
    _export(format_name, recordings, out, options, _Selection(areas, by, participant, max_loss, max_error))
    print(f"Exported: {out}")


def _export(format_name: str, folders: list[Path], out: Path, options: ExportOptions, selection: _Selection) -> None:
    exporter = format_named(format_name).load()
    if selection.areas and not exporter.needs_areas:
        raise UserError(f"The {format_name} format holds no areas. Leave out --areas, or use --format tables.")
    study = _open_study(folders)
    results = _select(_add_areas(study, selection.areas) if exporter.needs_areas else study.results, selection)
    with progress_bar() as bar:
        task = bar.add_task("Writing", total=100)
        changes = exporter.write(results, out, options, lambda name, share: bar.update(task, completed=100 * share))
    _tell([*results.notes(), *changes])


def _select(results: Results, selection: _Selection) -> Results:
    """A limit that is given takes the place of the study's own."""
    limits = {"max_loss_percent": selection.max_loss, "max_error_deg": selection.max_error}
    given = {name: limit for name, limit in limits.items() if limit is not None}
    choices = results.choices._replace(rules=results.choices.rules.model_copy(update=given))
    if selection.by:
        choices = choices._replace(factor=results.factors.find(selection.by))
    results = results.with_choices(choices)
    return _keep_participants(results, selection.participants) if selection.participants else results


def _keep_participants(results: Results, typed_names: list[str]) -> Results:
    from app.analysis.flags import first_few
    from app.storage.names import comparable

    known = set(map(comparable, results.participants))
    for name in typed_names:
        if comparable(name) not in known:
            raise UserError(f"There is no participant “{name}” among {first_few(results.participants)}.")
    wanted = set(map(comparable, typed_names))
    return results.with_recordings([each for each in results.analysed if comparable(each.participant) in wanted])


def _open_study(folders: list[Path]) -> OpenedStudy:
    from app.analysis.opening import open_study

    with progress_bar() as bar:
        return open_study(folders, lambda recordings: counted(bar, recordings, "Reading", len(recordings)))


def _add_areas(study: OpenedStudy, chosen_path: Path | None) -> Results:
    """The areas are those in the file that the user chose, or else in the study's own."""
    from app.analysis.areas_file import read_areas

    paths = [chosen_path] if chosen_path else study.areas_files
    return study.results.with_areas([area for path in paths for area in read_areas(path)])


def _tell(notes: list[str]) -> None:
    for note in notes:
        print(note, file=sys.stderr)
