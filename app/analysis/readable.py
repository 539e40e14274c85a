"""Results as tables for people: with titles for the columns, and rounded as far as a webcam warrants."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from app.analysis.area_results import AreaResult, AreaSummary
from app.analysis.quality import Quality
from app.storage.table_writer import Cell, Table, format_cell


class _Column(NamedTuple):
    field: str
    title: str
    decimals: int = 0


_AREA_COLUMNS = (
    _Column("participant", "Participant"),
    _Column("area", "Area"),
    _Column("dwell_ms", "Dwell, ms"),
    _Column("fixation_count", "Fixations"),
    _Column("time_to_first_fixation_ms", "First fixation, ms"),
    _Column("visits", "Visits"),
    _Column("shown_ms", "Shown, ms"),
    _Column("tracked_ms", "Tracked, ms"),
    _Column("resolved", "Large enough"),
)
_QUALITY_COLUMNS = (
    _Column("participant", "Participant"),
    _Column("recording", "Recording"),
    _Column("seconds", "Length, s", decimals=1),
    _Column("accuracy_deg", "Accuracy, °", decimals=2),
    _Column("accuracy_after_deg", "Accuracy after, °", decimals=2),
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
)


def area_table(results: Iterable[AreaResult]) -> Table:
    """A row for each participant and area of one stimulus."""
    return _table(_AREA_COLUMNS, results)


def quality_table(qualities: Iterable[Quality]) -> Table:
    """A row for each recording."""
    return _table(_QUALITY_COLUMNS, qualities)


def area_summary_table(summaries: Iterable[AreaSummary]) -> Table:
    """A row for each area of one stimulus."""
    return Table(_SUMMARY_TITLES, [_summary_row(summary) for summary in summaries])


def _table(columns: Sequence[_Column], records: Iterable[AreaResult | Quality]) -> Table:
    titles = [column.title for column in columns]
    rows = [[_cell(record, column) for column in columns] for record in records]
    return Table(titles, rows)


def _cell(record: AreaResult | Quality, column: _Column) -> Cell:
    value = getattr(record, column.field)
    return format_cell(value, column.decimals) if isinstance(value, float) else value


def _summary_row(summary: AreaSummary) -> list[Cell]:
    first_fixation_ms = summary.median_time_to_first_fixation_ms
    return [
        summary.area,
        f"{summary.participants_who_looked} of {summary.participants}",
        round(summary.mean_dwell_ms),
        round(summary.mean_fixation_count, 1),
        round(summary.mean_visits, 1),
        None if first_fixation_ms is None else round(first_fixation_ms),
    ]
