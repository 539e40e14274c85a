"""What each of Review's tabs of figures shows. They have no widgets, and are made off the window's thread."""

from typing import NamedTuple

from app.analysis import readable
from app.analysis.measures import Measure
from app.analysis.results import Results
from app.analysis.statements import state_divergences, state_means
from app.export.charts.bars import chart_means
from app.export.charts.course import chart_course
from app.export.charts.parts import Chart, Palette
from app.storage.table_writer import Table
from app.study.stimulus import Stimulus

MAX_CHARTED_AREAS = 60
NO_AREAS = "There are no areas here yet. Draw one on the picture, from the Areas tab on the right."
NOBODY_COUNTS = "The rules leave out every trial that has these areas."


class Sheet(NamedTuple):
    """The content of one tab."""

    statements: list[str]
    charts: list[Chart]
    tables: list[Table]


def means_sheet(results: Results, stimulus: Stimulus | None, measure: Measure, ink: str) -> Sheet:
    """A chart of one measure, and tables of all. With no `stimulus`, it is of all together."""
    findings = results.findings(stimulus)
    if not findings.levels:
        return Sheet([NOBODY_COUNTS if findings.areas else NO_AREAS], [], [])
    chart = chart_means(findings, findings.areas[:MAX_CHARTED_AREAS], measure, Palette.of(results, ink))
    means = readable.means_table(findings, findings.areas, results.choices.factor)
    return Sheet(state_means(findings), [chart], [means, readable.differences_table(findings, findings.areas)])


def course_sheet(results: Results, stimulus: Stimulus | None, ink: str) -> Sheet:
    """A chart for each area. With no `stimulus`, it is of all together."""
    findings = results.findings(stimulus)
    if not findings.levels:
        return Sheet([NOBODY_COUNTS if findings.areas else NO_AREAS], [], [])
    palette = Palette.of(results, ink)
    charts = [
        chart_course(area, findings.time_courses[area], findings.divergences, palette)
        for area in findings.areas[:MAX_CHARTED_AREAS]
    ]
    return Sheet(state_divergences(findings), charts, [])


def people_sheet(results: Results, stimulus: Stimulus | None) -> Sheet:
    """Each participant's own results on a stimulus."""
    area_results = results.area_results(stimulus) if stimulus else []
    return Sheet([], [], [readable.area_table(area_results)]) if area_results else Sheet([NO_AREAS], [], [])


def quality_sheet(results: Results) -> Sheet:
    """Each recording's quality, and what the rules leave out."""
    tables = [readable.quality_table(results.qualities), readable.left_out_table(results.left_out)]
    return Sheet([readable.describe_rules(results.choices.rules)], [], tables)
