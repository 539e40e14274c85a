"""A study's findings as tidy tables, with a row for each figure. docs/results.md describes their columns."""

from collections.abc import Callable, Iterator, Sequence

from app.analysis.findings import Findings
from app.analysis.measures import MEASURES
from app.analysis.results import Results
from app.storage.names import unique
from app.storage.table_writer import Cell, Table

ALL_STIMULI = "(all)"
"""In the `stimulus` column, it marks the rows that pool the areas of one name."""
INTERVAL_COLUMNS = "ci_low", "ci_high"

Rows = Iterator[list[Cell]]


def summary_table(results: Results) -> Table:
    """area_summary.csv: each measure's mean over participants."""

    def rows(findings: Findings) -> Rows:
        for area, by_level in findings.means.items():
            for level, (means, lows, highs, counts) in by_level.items():
                for measure, *figures in zip(MEASURES, counts.tolist(), means, lows, highs, strict=True):
                    yield [area, level, measure.name, *figures]

    return _by_stimulus(results, ["measure", "participants", "mean", *INTERVAL_COLUMNS], rows)


def time_course_table(results: Results) -> Table:
    """area_time_course.csv: the share of the gaze that was in each area, in each bin of time."""

    def rows(findings: Findings) -> Rows:
        for area, (bin_ms, by_level) in findings.time_courses.items():
            for level, estimates in by_level.items():
                bins = zip(*(values.tolist() for values in estimates), strict=True)
                for number, (mean, low, high, count) in enumerate(bins):
                    if count:
                        yield [area, level, number * bin_ms, (number + 1) * bin_ms, count, mean, low, high]

    return _by_stimulus(results, ["time_ms", "end_ms", "participants", "proportion", *INTERVAL_COLUMNS], rows)


def difference_table(results: Results) -> Table:
    """area_differences.csv: each measure in one level minus that in another."""

    def rows(findings: Findings) -> Rows:
        for pair, difference in findings.differences.items():
            means, lows, highs, counts = difference.estimates
            test = "paired t" if difference.is_paired else "Welch t"
            columns = counts.tolist(), means, lows, highs, difference.p_values, difference.corrected_p_values
            for measure, *figures in zip(MEASURES, *columns, strict=True):
                yield [pair.area, pair.second, pair.first, measure.name, test, *figures]

    columns = ["minus", "measure", "test", "participants", "difference", *INTERVAL_COLUMNS, "p", "p_holm"]
    table = _by_stimulus(results, columns, rows)
    return table._replace(decimals=[6 if name in ("p", "p_holm") else None for name in table.header])


def divergence_table(results: Results) -> Table:
    """area_divergences.csv: where the time courses of two levels part, over all stimuli."""
    rows: list[list[Cell]] = []
    for pair, divergence in results.findings().divergences.items():
        lower, higher = (pair.first, pair.second) if divergence.is_second_higher else (pair.second, pair.first)
        times_ms = divergence.onset_ms, divergence.onset_low_ms, divergence.onset_high_ms, divergence.end_ms
        rows.append([ALL_STIMULI, pair.area, higher, lower, *times_ms, divergence.p_value])
    header = _header(results, ["higher_than", "onset_ms", *INTERVAL_COLUMNS, "end_ms", "p_holm"])
    return Table(header, rows, decimals=[6 if name == "p_holm" else None for name in header])


def _by_stimulus(results: Results, columns: Sequence[str], make_rows: Callable[[Findings], Rows]) -> Table:
    """The rows of each stimulus and then, if several have areas, those of all together."""
    scopes = [
        (stimulus.name, results.findings(stimulus)) for stimulus in results.viewings if results.looks_at(stimulus)
    ]
    if len(scopes) > 1:
        scopes.append((ALL_STIMULI, results.findings()))
    return Table(_header(results, columns), [[name, *row] for name, findings in scopes for row in make_rows(findings)])


def _header(results: Results, columns: Sequence[str]) -> list[str]:
    """The third column is named after what is compared."""
    factor = unique(results.choices.factor, {"stimulus", "area", *columns}, "{}_{}")
    return ["stimulus", "area", factor, *columns]
