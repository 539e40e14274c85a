"""One HTML file that holds a study's results and needs nothing else. report.html is its template."""

import base64
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from app.analysis.area_results import size_warnings, summarize_areas
from app.analysis.areas import Area
from app.analysis.flags import describe_flagged
from app.analysis.heatmap import Heatmap
from app.analysis.pictures import backdrop, encode_jpeg
from app.analysis.readable import area_summary_table, area_table, quality_table
from app.analysis.replay import COLOURS, MAX_SCANPATH_FIXATIONS, Scanpath, assign_colours, trace_scanpaths
from app.analysis.results import Results
from app.analysis.viewings import by_participant
from app.export.accuracy_chart import PLOT_SIZE, chart_accuracy
from app.export.methods.paragraph import describe_methods
from app.export.report_file import check_replaceable, save_report
from app.export.tables import result_tables
from app.storage.table_writer import Table, format_cell
from app.study.stimulus import Stimulus
from models.errors import UserError

PICTURE_LONGER_SIDE_PX = 960
MAX_STIMULI = 2000


class _Section(NamedTuple):
    """What the report shows of one stimulus."""

    stimulus: Stimulus
    participants: int
    heatmap: str
    """A data URL of the stimulus under its heatmap."""
    backdrop: str
    """A data URL of the stimulus alone."""
    scanpaths: list[Scanpath]
    """Of each participant's first viewing, for as many participants as there are colours."""
    colours: dict[str, str]
    """The scanpaths' colours, by participant."""
    areas: list[Area]
    warnings: list[str]
    summary: Table
    by_participant: Table


def write_report(results: Results, path: Path) -> list[str]:
    """Write the report to `path`, as `save_report` does."""
    check_replaceable(path)
    if len(results.viewings) > MAX_STIMULI:
        raise UserError(f"A report holds at most {MAX_STIMULI:,} stimuli, so choose fewer recordings.")
    page = _load_template().render(
        participants=len(results.participants),
        warnings=results.notes(),
        downloads={name: _data_url("text/csv", table.encode()) for name, table in result_tables(results).items()},
        sections=[_make_section(results, stimulus) for stimulus in results.viewings],
        max_scanpath_fixations=MAX_SCANPATH_FIXATIONS,
        lacks_dates=any(quality.accuracy_measured is None for quality in results.qualities),
        quality=quality_table(results.qualities),
        charts=[chart for chart in map(chart_accuracy, results.analysed) if chart],
        plot_size=PLOT_SIZE,
        methods=describe_methods(results),
    )
    return save_report(path, page.encode(errors="replace"))


def _load_template() -> Template:
    environment = Environment(
        loader=PackageLoader(__package__, ""),
        autoescape=True,  # Names that users typed must stay text.
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    environment.filters["format_cell"] = format_cell
    return environment.get_template("report.html")


def _make_section(results: Results, stimulus: Stimulus) -> _Section:
    viewings = results.viewings[stimulus]
    first_viewings = [own_viewings[0] for own_viewings in by_participant(viewings).values()]
    traced = first_viewings[: len(COLOURS)]
    picture = backdrop(stimulus, PICTURE_LONGER_SIDE_PX)
    heatmap = Heatmap.of(viewings, stimulus.size_px).over(picture)
    area_results = results.area_results(stimulus)
    warnings = [describe_flagged(results.flags_on(stimulus)), *size_warnings(area_results)]
    return _Section(
        stimulus=stimulus,
        participants=len(first_viewings),
        heatmap=_data_url("image/jpeg", encode_jpeg(heatmap)),
        backdrop=_data_url("image/jpeg", encode_jpeg(picture)),
        scanpaths=trace_scanpaths(stimulus, traced),
        colours=assign_colours(traced),
        areas=results.areas_on(stimulus),
        warnings=[warning for warning in warnings if warning],
        summary=area_summary_table(summarize_areas(area_results)),
        by_participant=area_table(area_results),
    )


def _data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"
