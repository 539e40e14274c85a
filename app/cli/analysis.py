"""Commands that read recordings. Each imports what it needs when it runs, so that `--help` stays quick.

A command's docstring is its help.
"""

from __future__ import annotations

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.options import Out
from app.cli.terminal import counted, progress_bar
from app.export.formats import FORMATS, format_named
from app.export.options import DEFAULT_RATE_HZ, ExportOptions

if TYPE_CHECKING:
    from app.analysis.results import Results

# Typer takes an option's choices from an enum, and mypy cannot follow one that is made from a list.
FormatName = StrEnum("FormatName", {each.name: each.name for each in FORMATS})  # type: ignore[misc]
Recordings = Annotated[list[Path], typer.Argument(help="Recordings, or folders that hold them.")]
Areas = Annotated[Path | None, typer.Option(metavar="CSV", show_default="areas.csv beside the first recording")]


def heatmap(recordings: Recordings, out: Out) -> None:
    """Make heatmaps of the screen and of each image, with every participant counting equally."""
    from app.analysis.summary import lacks_summary, summarize
    from app.export.heatmaps import EXPORTER

    is_own_folder = [folder.resolve() for folder in recordings] == [out.resolve()]
    if is_own_folder and lacks_summary(out):
        summarize(out)
    else:
        EXPORTER.write(_read_results(recordings), out, ExportOptions())
    print(f"Heatmaps: {out}")


def report(
    recordings: Recordings,
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="The file to write.")],
    areas: Areas = None,
) -> None:
    """Write one HTML file with heatmaps, scanpaths, areas, data quality and a methods paragraph."""
    from app.export.report import write_report

    results = _add_areas(_read_results(recordings), areas)
    write_report(results, out)
    print(f"Report: {out}")


def export(
    recordings: Recordings,
    format_name: Annotated[FormatName, typer.Option("--format")],
    out: Out,
    areas: Areas = None,
    rate: Annotated[float, typer.Option(metavar="HZ", min=1, max=1000, help="For the csv format.")] = DEFAULT_RATE_HZ,
) -> None:
    """Write tables of results, heatmaps, gaze at a fixed rate, or a BIDS dataset."""
    exporter = format_named(format_name).load()
    results = _read_results(recordings)
    if exporter.needs_areas:
        results = _add_areas(results, areas)
    exporter.write(results, out, ExportOptions(rate_hz=rate))
    print(f"Exported: {out}")


def _read_results(folders: list[Path]) -> Results:
    from app.analysis.results import Results
    from app.analysis.viewings import analyse
    from app.storage.finding import find_recordings

    recordings = find_recordings(folders).recordings
    with progress_bar() as bar:
        return Results(analyse(counted(bar, recordings, "Reading", len(recordings))))


def _add_areas(results: Results, chosen_path: Path | None) -> Results:
    """The areas are those in the file that the user chose, or else in the one beside the first recording, if any."""
    from app.analysis.areas_file import areas_beside, read_areas

    usual_path = areas_beside(results.analysed[0].recording.folder)
    if chosen_path or usual_path.exists():
        results = results.with_areas(read_areas(chosen_path or usual_path))
    for warning in results.unshown_warnings():
        print(warning, file=sys.stderr)
    return results
