"""A study's findings in sentences. Only what survives the correction for many tests is called a difference."""

import math
from collections.abc import Iterator

from app.analysis.findings import Findings
from app.analysis.intervals import SIGNIFICANCE
from app.analysis.measures import GAZE_SHARE, LOOKED, MEASURES

MAX_STATEMENTS = 5
STATED = MEASURES.index(GAZE_SHARE)
SMALLEST_P = 0.001


def state_means(findings: Findings) -> list[str]:
    """The differences in the share of gaze, the largest first, or else where people looked most."""
    tested = {
        pair: difference
        for pair, difference in findings.differences.items()
        if not math.isnan(difference.corrected_p_values[STATED])
    }
    if not tested:
        return list(_state_most_looked_at(findings))[:MAX_STATEMENTS]
    found = [pair for pair, difference in tested.items() if difference.corrected_p_values[STATED] < SIGNIFICANCE]
    if not found:
        return [
            "No area's share of the gaze differed by more than chance would give. A small difference may still exist."
        ]

    statements = []
    for pair in sorted(found, key=lambda pair: -abs(tested[pair].estimates.mean[STATED])):
        mean, low, high, _ = (values[STATED] for values in tested[pair].estimates)
        lower, higher = (pair.first, pair.second) if mean > 0 else (pair.second, pair.first)
        least, most = sorted([abs(low), abs(high)])
        statements.append(
            f"“{pair.area}” had a larger share of the gaze in “{higher}” than in “{lower}”, by {abs(mean):.1f} points "
            f"(95% interval {least:.1f} to {most:.1f}, {describe_p(tested[pair].corrected_p_values[STATED])})."
        )
    return _first_few(statements)


def state_divergences(findings: Findings) -> list[str]:
    """When the time courses part, the earliest first."""
    statements = []
    for pair, each in sorted(findings.divergences.items(), key=lambda item: item[1].onset_ms):
        lower, higher = (pair.first, pair.second) if each.is_second_higher else (pair.second, pair.first)
        statements.append(
            f"“{pair.area}” drew more gaze in “{higher}” than in “{lower}” from {each.onset_ms / 1000:.1f} s "
            f"(95% interval {each.onset_low_ms / 1000:.1f} to {each.onset_high_ms / 1000:.1f}) "
            f"until about {each.end_ms / 1000:.1f} s ({describe_p(each.p_value)})."
        )
    return _first_few(statements)


def describe_p(p_value: float) -> str:
    """Such as "p = 0.012"."""
    text = f"p < {SMALLEST_P}" if p_value < SMALLEST_P else f"p = {p_value:.3f}"
    return text.replace(" ", "\N{NO-BREAK SPACE}")


def _state_most_looked_at(findings: Findings) -> Iterator[str]:
    for level in findings.levels:
        known = {
            area: by_level[level]
            for area, by_level in findings.means.items()
            if level in by_level and by_level[level].mean[STATED] > 0
        }
        if known:
            area, estimates = max(known.items(), key=lambda item: item[1].mean[STATED])
            mean, low, high, _ = (values[STATED] for values in estimates)
            where = f" in “{level}”" if level else ""
            interval = "" if math.isnan(low) else f" (95% interval {low:.0f} to {high:.0f})"
            yield (
                f"“{area}” had the largest share of the gaze{where}: {mean:.0f}%{interval}. "
                f"It was looked at in {estimates.mean[MEASURES.index(LOOKED)]:.0f}% of viewings."
            )


def _first_few(statements: list[str]) -> list[str]:
    others = len(statements) - MAX_STATEMENTS
    return [*statements[:MAX_STATEMENTS], f"The tables have {others} more."] if others > 0 else statements
