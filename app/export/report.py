"""One HTML file that holds a study's results and needs nothing else."""

import base64
from collections import defaultdict
from pathlib import Path
from statistics import fmean, median

import cv2
from jinja2 import Environment, PackageLoader, StrictUndefined

from app.analysis.quality import Quality
from app.analysis.replay import COLOURS, Replay
from app.analysis.results import AreaResult, Results, for_reading, size_warnings
from app.analysis.viewings import by_participant
from app.export.methods import describe_methods
from app.storage.table_writer import Table, format_cell
from app.study.stimulus import Stimulus
from calibration.files import write_atomic
from models.errors import UserError
from models.geometry import Image

PICTURE_PX = 960
MAX_STIMULI = 2000
SUMMARY = (
    "Area",
    "Participants who looked",
    "Mean dwell, ms",
    "Mean fixations",
    "Mean visits",
    "Median first fixation, ms",
)


def write_report(results: Results, path: Path) -> None:
    if path.is_dir() or (path.exists() and path.suffix.lower() not in (".html", ".htm")):
        raise UserError(f"{path} exists and is not an HTML file, so it will not be replaced.")
    if len(results.viewings) > MAX_STIMULI:
        raise UserError(f"A report holds at most {MAX_STIMULI:,} stimuli, so choose fewer recordings.")
    pages = Environment(
        loader=PackageLoader(__package__, ""), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    pages.filters["show"] = format_cell
    text = pages.get_template("report.html").render(
        participants=len({each.participant for each in results.analysed}),
        simulated=any(each.recording.info.simulated for each in results.analysed),
        methods=describe_methods(results),
        quality=for_reading(results.qualities, Quality._fields),
        unshown=results.unshown,
        downloads={name: _data("text/csv", table.encode()) for name, table in results.tables().items()},
        sections=[_section(results, stimulus) for stimulus in results.viewings],
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomic(path, text.encode(errors="replace"))


def _section(results: Results, stimulus: Stimulus) -> dict[str, object]:
    viewings, rows = results.viewings[stimulus], results.area_results(stimulus)
    people = by_participant(viewings)
    firsts = Replay(stimulus, [own[0] for own in people.values()][: len(COLOURS)], PICTURE_PX)
    return {
        "stimulus": stimulus,
        "people": len(people),
        "heatmap": _jpeg(Replay(stimulus, viewings, PICTURE_PX).heatmap()),
        "backdrop": _jpeg(firsts.backdrop),
        "scanpaths": firsts.scanpaths(),
        "colours": firsts.colours,
        "areas": results.areas_on(stimulus),
        "warnings": size_warnings(rows),
        "summary": _summary(rows),
        "rows": for_reading(rows, AreaResult._fields),
    }


def _summary(rows: list[AreaResult]) -> Table:
    by_area = defaultdict(list)
    for row in rows:
        by_area[row.area].append(row)
    lines = []
    for area, own in by_area.items():
        firsts = [row.time_to_first_fixation_ms for row in own if row.time_to_first_fixation_ms is not None]
        dwell_ms, count, visits = (
            fmean(getattr(r, name) for r in own) for name in ("dwell_ms", "fixation_count", "visits")
        )
        looked = f"{len(firsts)} of {len(own)}"
        lines.append(
            (
                area,
                looked,
                round(dwell_ms),
                round(count, 1),
                round(visits, 1),
                round(median(firsts)) if firsts else None,
            )
        )
    return Table(SUMMARY, lines)


def _jpeg(picture: Image) -> str:
    return _data("image/jpeg", cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes())


def _data(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
