"""Results as tables for people: with titles for the columns, and rounded as far as a webcam warrants."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from app.analysis.accuracy import describe_age
from app.analysis.area_results import AreaResult, AreaSummary
from app.analysis.quality import Quality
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
    _Column("shown_ms", "Shown, ms"),
    _Column("tracked_ms", "Tracked, ms"),
    _Column("resolved", "Large enough"),
    _Column("flags", "Flags", is_optional=True),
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
_SUMMARY_TITLES = (
    "Area",
    "Participants who looked",
    "Mean dwell, ms",
    "Mean fixations",
    "Mean visits",
    "Median first fixation, ms",
    "Not measured",
)


def area_table(results: Sequence[AreaResult]) -> Table:
    """A row for each participant and area of one stimulus."""
    return _table(_AREA_COLUMNS, results)


def quality_table(qualities: Sequence[Quality]) -> Table:
    """A row for each recording."""
    return _table(_QUALITY_COLUMNS, qualities)


def area_summary_table(summaries: Iterable[AreaSummary]) -> Table:
    """A row for each area of one stimulus."""
    return Table(_SUMMARY_TITLES, [_summary_row(summary) for summary in summaries])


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


def _summary_row(summary: AreaSummary) -> list[Cell]:
    return [
        f"{summary.area} ({summary.condition})" if summary.condition else summary.area,
        f"{summary.participants_who_looked} of {summary.participants}",
        format_cell(summary.mean_dwell_ms, decimals=0),
        format_cell(summary.mean_fixation_count, decimals=1),
        format_cell(summary.mean_visits, decimals=1),
        format_cell(summary.median_time_to_first_fixation_ms, decimals=0),
        summary.participants_left_out,
    ]
