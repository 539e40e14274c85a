"""Results as tables for people: with titles for the columns, and rounded as far as a webcam warrants."""

import math
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from app.analysis.accuracy import describe_age
from app.analysis.area_results import AreaResult
from app.analysis.exclusion import LeftOut
from app.analysis.factors import NO_LEVEL
from app.analysis.findings import Findings
from app.analysis.intervals import Estimates
from app.analysis.measures import MEASURES
from app.analysis.quality import Quality
from app.analysis.rules import Rules
from app.analysis.statements import STATED, describe_p
from app.storage.table_writer import Cell, Table, format_cell


class _Column(NamedTuple):
    field: str
    title: str
    decimals: int = 0
    describe: Callable[[Any], str] | None = None
    """It puts a value that is known into words."""
    is_optional: bool = False
    """Whether it is left out of a table in which it would be empty."""


def _describe_date(iso_8601: str) -> str:
    return f"{datetime.fromisoformat(iso_8601):%Y-%m-%d %H:%M}"


_AREA_COLUMNS = (
    _Column("participant", "Participant"),
    _Column("area", "Area"),
    _Column("condition", "Condition", is_optional=True),
    _Column("dwell_ms", "Dwell, ms"),
    _Column("fixation_count", "Fixations"),
    _Column("time_to_first_fixation_ms", "First fixation, ms"),
    _Column("visits", "Visits"),
    _Column("clicks", "Clicks", is_optional=True),
    _Column("shown_ms", "Shown, ms"),
    _Column("tracked_ms", "Tracked, ms"),
    _Column("resolved", "Large enough"),
    _Column("flags", "Flags", is_optional=True),
    _Column("excluded", "Left out", is_optional=True),
)
_QUALITY_COLUMNS = (
    _Column("participant", "Participant"),
    _Column("recording", "Recording"),
    _Column("flags", "Flags", is_optional=True),
    _Column("seconds", "Length, s", decimals=1),
    _Column("accuracy_deg", "Accuracy, °", decimals=2),
    _Column("earlier_accuracy_deg", "Old accuracy, °", decimals=2, is_optional=True),
    _Column("accuracy_measured", "Measured", describe=_describe_date),
    _Column("accuracy_age_h", "Age", describe=describe_age),
    _Column("running_accuracy_deg", "Running accuracy, °", decimals=2, is_optional=True),
    _Column("accuracy_after_deg", "Accuracy after, °", decimals=2),
    _Column("accuracy_after_measured", "Measured after", describe=_describe_date, is_optional=True),
    _Column("precision_rms_deg", "RMS, °", decimals=2),
    _Column("precision_std_deg", "STD, °", decimals=2),
    _Column("loss_percent", "Loss, %", decimals=1),
    _Column("gaps_s", "Gaps, s", decimals=1),
    _Column("rate_hz", "Rate, Hz", decimals=1),
    _Column("effective_rate_hz", "With gaze, Hz", decimals=1),
    _Column("fixations", "Fixations"),
    _Column("blinks", "Blinks"),
)
MAX_LISTED_TRIALS = 20


def area_table(results: Sequence[AreaResult]) -> Table:
    """A row for each participant and area of one stimulus."""
    return _table(_AREA_COLUMNS, results)


def quality_table(qualities: Sequence[Quality]) -> Table:
    """A row for each recording."""
    return _table(_QUALITY_COLUMNS, qualities)


def means_table(findings: Findings, areas: Sequence[str], factor: str) -> Table:
    """A row for each of some areas and each level of a factor, with the intervals in brackets."""
    has_levels = any(findings.levels)
    rows: list[list[Cell]] = []
    for area in areas:
        for level, estimates in findings.means[area].items():
            leading = [area, level or NO_LEVEL] if has_levels else [area]
            rows.append([*leading, int(estimates.participants[STATED]), *_describe_estimates(estimates)])
    titles = ["Area", factor.capitalize()] if has_levels else ["Area"]
    return _with_measures(Table([*titles, "People"], rows), findings)


def differences_table(findings: Findings, areas: Sequence[str]) -> Table:
    """A row for each pair of levels in each of some areas."""
    wanted = set(areas)
    rows: list[list[Cell]] = []
    for pair, difference in findings.differences.items():
        if pair.area in wanted:
            p_value = difference.corrected_p_values[STATED]
            chance = "" if math.isnan(p_value) else describe_p(p_value)
            rows.append(
                [pair.area, f"{pair.second} − {pair.first}", chance, *_describe_estimates(difference.estimates)]
            )
    return _with_measures(Table(["Area", "Difference", "Test of share"], rows), findings)


def left_out_table(entries: Sequence[LeftOut]) -> Table:
    """A row for each participant and reason."""
    rows: list[list[Cell]] = []
    for entry in entries:
        is_all = len(entry.trials) == entry.of_trials
        numbers = ", ".join(map(str, entry.trials[:MAX_LISTED_TRIALS]))
        if len(entry.trials) > MAX_LISTED_TRIALS:
            numbers += ", …"
        amount = "Every trial" if is_all else f"{len(entry.trials)} of {entry.of_trials} trials"
        rows.append([entry.participant, amount, entry.reason[0].upper() + entry.reason[1:], "" if is_all else numbers])
    return Table(["Participant", "Left out", "Why", "Trial numbers"], rows)


def describe_rules(rules: Rules) -> str:
    """The rules in a sentence."""
    return (
        f"The rules leave out a trial with no gaze for over {rules.max_loss_percent:g}% of its time, "
        f"a participant with over {rules.max_lost_trials_percent:g}% such trials, "
        f"and a recording whose accuracy is worse than {rules.max_error_deg:g}°."
    )


def _with_measures(table: Table, findings: Findings) -> Table:
    """Add the titles of the measures. The last is the clicks, which are left out if there were none."""
    header = [*table.header, *(measure.heading for measure in MEASURES)]
    if any(estimates.mean[-1] > 0 for by_level in findings.means.values() for estimates in by_level.values()):
        return Table(header, table.rows)
    return Table(header[:-1], [row[:-1] for row in table.rows])


def _describe_estimates(estimates: Estimates) -> list[str]:
    """Each of the `MEASURES`, such as "412 [380, 444]"."""
    cells = []
    for measure, *figures in zip(MEASURES, estimates.mean, estimates.low, estimates.high, strict=True):
        mean, low, high = ("" if math.isnan(figure) else f"{figure:z.{measure.decimals}f}" for figure in figures)
        cell = f"{mean}\N{NO-BREAK SPACE}[{low}, {high}]" if low != high else mean
        cells.append(cell.replace("-", "\N{MINUS SIGN}"))
    return cells


def _table(columns: Sequence[_Column], records: Sequence[AreaResult | Quality]) -> Table:
    shown = [column for column in columns if not column.is_optional or _is_filled(column, records)]
    titles = [column.title for column in shown]
    rows = [[_cell(record, column) for column in shown] for record in records]
    return Table(titles, rows)


def _is_filled(column: _Column, records: Iterable[AreaResult | Quality]) -> bool:
    return any(_cell(record, column) for record in records)


def _cell(record: AreaResult | Quality, column: _Column) -> Cell:
    value = getattr(record, column.field)
    if value is not None and column.describe:
        return column.describe(value)
    return format_cell(value, column.decimals) if isinstance(value, float) else value
