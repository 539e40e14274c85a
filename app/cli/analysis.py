"""Commands that read recordings. None loads MediaPipe or Qt."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.options import Out
from app.cli.terminal import counted, progress_bar
from app.export.formats import USUAL_RATE_HZ, Format

if TYPE_CHECKING:
    from app.analysis.results import Results

Recordings = Annotated[list[Path], typer.Argument(help="Recordings, or folders that hold them.")]
Areas = Annotated[Path | None, typer.Option(metavar="CSV", show_default="areas.csv beside the first recording")]


def heatmap(recordings: Recordings, out: Out) -> None:
    """Make heatmaps of the screen and of each image, with every participant counting equally."""
    from app.analysis.summary import summarize
    from app.export.files import export as write
    from app.storage.recording import SUMMARY_FILES

    its_own = [folder.resolve() for folder in recordings] == [out.resolve()]
    if its_own and (out / "gaze.csv").exists() and not all((out / name).exists() for name in SUMMARY_FILES):
        summarize(out)
    else:
        write(_read(recordings), Format.HEATMAPS, out)
    print(f"Heatmaps: {out}")


def report(
    recordings: Recordings,
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="The file to write.")],
    areas: Areas = None,
) -> None:
    """Write one HTML file with heatmaps, scanpaths, areas, data quality and a methods paragraph."""
    from app.export.report import write_report

    write_report(_with_areas(_read(recordings), areas), out)
    print(f"Report: {out}")


def export(
    recordings: Recordings,
    kind: Annotated[Format, typer.Option("--format")],
    out: Out,
    areas: Areas = None,
    rate: Annotated[float, typer.Option(metavar="HZ", min=1, max=1000, help="For the csv format.")] = USUAL_RATE_HZ,
) -> None:
    """Write tables of results, heatmaps, gaze at a fixed rate, or a BIDS dataset."""
    from app.export.files import export as write

    results = _read(recordings)
    write(_with_areas(results, areas) if kind == Format.TABLES else results, kind, out, rate)
    print(f"Exported: {out}")


def _read(folders: list[Path]) -> Results:
    from app.analysis.results import Results
    from app.analysis.viewings import analyse
    from app.storage.recording import find_recordings

    found = find_recordings(folders)
    with progress_bar() as bar:
        return Results(analyse(counted(bar, found, "Reading", len(found))))


def _with_areas(results: Results, path: Path | None) -> Results:
    from app.analysis.areas_file import areas_beside, read_areas

    usual = areas_beside(results.analysed[0].recording.folder)
    if path or usual.exists():
        results.areas = read_areas(path or usual)
    for name in results.unshown:
        print(f"The areas file names “{name}”, which none of these recordings showed.", file=sys.stderr)
    return results
