"""Gathers what the report says. page.html is its template."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from app.analysis import canvas, readable
from app.analysis.area_results import size_warnings
from app.analysis.colours import colour_areas
from app.analysis.findings import Findings
from app.analysis.flags import describe_flagged
from app.analysis.heatmap import colour_scale
from app.analysis.measures import DWELL, GAZE_SHARE, LOOKED
from app.analysis.pictures import PICTURE_THREADS, encode_png
from app.analysis.results import Results
from app.analysis.scanpaths import MAX_SCANPATH_FIXATIONS
from app.analysis.statements import state_divergences, state_means
from app.analysis.trials import stimulus_trials
from app.export.charts.accuracy import PLOT_SIZE, chart_accuracy
from app.export.charts.bars import chart_means
from app.export.charts.course import chart_course
from app.export.charts.parts import Chart, Palette
from app.export.methods.paragraph import describe_methods
from app.export.report.figures import Pictures, data_url, encode_backdrops, make_pictures
from app.export.report.file import check_replaceable, save_report
from app.export.tables import TABLES
from app.export.templates import fill_in
from app.storage.table_writer import Table
from app.study.stimulus import Stimulus
from models.errors import UserError

MAX_STIMULI = 2000
CHARTED_MEASURES = GAZE_SHARE, DWELL, LOOKED
MAX_COURSE_CHARTS = 24
MAX_PICTURES_AHEAD = 20
"""An interrupt waits for no more than these."""


class _Numbers(NamedTuple):
    """The findings in some areas."""

    bar_charts: list[Chart]
    course_charts: list[Chart]
    means: Table
    differences: Table


class _Section(NamedTuple):
    """What the report shows of one stimulus."""

    stimulus: Stimulus
    pictures: Pictures
    area_colours: dict[str, str]
    warnings: list[str]
    numbers: _Numbers | None
    by_participant: Table


def write_report(results: Results, path: Path, title: str = "") -> list[str]:
    """Write the report to `path`, as `save_report` does. With no `title`, it is named after the study's folder."""
    check_replaceable(path)
    stimuli = results.presented
    if len(stimuli) > MAX_STIMULI:
        raise UserError(f"A report holds at most {MAX_STIMULI:,} stimuli, so choose fewer recordings.")
    with ThreadPoolExecutor(PICTURE_THREADS) as encoding:
        backdrops = encoding.map(partial(encode_backdrops, results), stimuli, buffersize=MAX_PICTURES_AHEAD)
        downloads = {name: data_url("text/csv", make(results).encode()) for name, make in TABLES.items()}
        sections = [_make_section(results, *each) for each in zip(stimuli, backdrops, strict=True)]
    overall = results.findings()
    shared_areas = [area for area in overall.areas if overall.count_stimuli(area) > 1]
    days = sorted(each.recording.info.started.date() for each in results.analysed)
    page = fill_in(
        "report/page.html",
        title=title.strip() or _name_study(results),
        today=date.today(),
        first_day=days[0],
        last_day=days[-1],
        tiles=_make_tiles(results),
        statements=[*state_means(overall), *state_divergences(overall)],
        notes=results.notes(),
        overall=_make_numbers(results, overall, shared_areas),
        sections=sections,
        colours=results.everyone.colours,
        colour_scale=data_url("image/png", encode_png(colour_scale())),
        canvas=canvas,
        max_scanpath_fixations=MAX_SCANPATH_FIXATIONS,
        rules=readable.describe_rules(results.choices.rules),
        left_out=readable.left_out_table(results.left_out),
        lacks_dates=any(quality.accuracy_measured is None for quality in results.qualities),
        quality=readable.quality_table(results.qualities),
        accuracy_charts=[chart for chart in map(chart_accuracy, results.analysed) if chart],
        plot_size=PLOT_SIZE,
        methods=describe_methods(results),
        downloads=downloads,
    )
    return save_report(path, page.encode(errors="replace"))


def _name_study(results: Results) -> str:
    """The last folder that all the recordings' paths have in common."""
    folders = [each.recording.folder.resolve().parent for each in results.analysed]
    shared = [folder for folder in (folders[0], *folders[0].parents) if _holds_all(folder, folders)]
    return (shared[0].name if shared else "") or "Gaze report"


def _holds_all(above: Path, folders: Sequence[Path]) -> bool:
    return all(folder.is_relative_to(above) for folder in folders)


def _make_tiles(results: Results) -> dict[str, str]:
    """A few figures, by their titles."""
    wholly_out = results.wholly_left_out
    trials = stimulus_trials(results.trials)
    counted = [viewing for viewing in trials if not viewing.excluded]
    accuracies_deg = [viewing.current_accuracy_deg for viewing in counted if viewing.current_accuracy_deg is not None]
    return {
        "Participants counted": _some_of(len(results.participants) - len(wholly_out), len(results.participants)),
        "Trials counted": _some_of(len(counted), len(trials)),
        "Stimuli": f"{len(results.presented):,}",
        "Their mean accuracy": f"{fmean(accuracies_deg):.1f}°" if accuracies_deg else "unknown",
    }


def _some_of(count: int, total: int) -> str:
    return f"{count:,}" if count == total else f"{count:,} of {total:,}"


def _make_section(results: Results, stimulus: Stimulus, backdrops: list[str]) -> _Section:
    area_results = results.area_results(stimulus)
    warnings = [describe_flagged(results.pictured_flags(stimulus)), *size_warnings(area_results)]
    findings = results.findings(stimulus)
    return _Section(
        stimulus=stimulus,
        pictures=make_pictures(results, stimulus, backdrops),
        area_colours=colour_areas(area.name for area in results.areas_on(stimulus)),
        warnings=[warning for warning in warnings if warning],
        numbers=_make_numbers(results, findings, findings.areas),
        by_participant=readable.area_table(area_results),
    )


def _make_numbers(results: Results, findings: Findings, areas: Sequence[str]) -> _Numbers | None:
    """Time courses are tested only over all stimuli, so a stimulus has marks only in areas that are its alone."""
    if not (areas and findings.levels):
        return None
    palette = Palette.of(results, ink="currentColor")
    overall = results.findings()
    divergences = {
        pair: divergence
        for pair, divergence in overall.divergences.items()
        if findings is overall or overall.count_stimuli(pair.area) == 1
    }
    bars = [chart_means(findings, areas, measure, palette) for measure in CHARTED_MEASURES]
    courses = [
        chart_course(area, findings.time_courses[area], divergences, palette) for area in areas[:MAX_COURSE_CHARTS]
    ]
    return _Numbers(
        bar_charts=bars,
        course_charts=courses,
        means=readable.means_table(findings, areas, results.choices.factor),
        differences=readable.differences_table(findings, areas),
    )
