"""Commands that read recordings. Each imports what it needs when it runs, so that `--help` stays quick.

A command's docstring is its help.
"""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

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


def heatmap(recordings: Recordings, out: Out) -> None:
    """Make heatmaps of the screen and of each image, with every participant counting equally."""
    from app.analysis.summary import lacks_summary, summarize

    is_own_folder = [folder.resolve() for folder in recordings] == [out.resolve()]
    if is_own_folder and lacks_summary(out):
        summarize(out)
    else:
        _export("heatmaps", recordings, out, ExportOptions(), areas=None)
    print(f"Heatmaps: {out}")


def report(
    recordings: Recordings,
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="The file to write.")],
    areas: Areas = None,
) -> None:
    """Write one HTML file with heatmaps, scanpaths, areas, data quality and a methods paragraph."""
    from app.export.report import write_report

    results = _add_areas(_open_study(recordings), areas)
    changes = write_report(results, out)
    _tell([*results.notes(), *changes])
    print(f"Report: {out}")


def export(
    recordings: Recordings,
    format_name: Annotated[FormatName, typer.Option("--format")],
    out: Out,
    areas: Areas = None,
    rate: Annotated[float, typer.Option(metavar="HZ", min=1, max=1000, help="For the csv format.")] = DEFAULT_RATE_HZ,
) -> None:
    """Write tables of results, every sample by trial, heatmaps, gaze at a fixed rate, or a BIDS dataset."""
    _export(format_name, recordings, out, ExportOptions(rate_hz=rate), areas)
    print(f"Exported: {out}")


def _export(format_name: str, folders: list[Path], out: Path, options: ExportOptions, areas: Path | None) -> None:
    exporter = format_named(format_name).load()
    if areas and not exporter.needs_areas:
        raise UserError(f"The {format_name} format holds no areas. Leave out --areas, or use --format tables.")
    study = _open_study(folders)
    results = _add_areas(study, areas) if exporter.needs_areas else study.results
    changes = exporter.write(results, out, options)
    _tell([*results.notes(), *changes])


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
