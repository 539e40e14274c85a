"""Simulated studies whose truth is known. benchmarks/findings.py says how often each of these holds."""

import numpy as np
import pytest

from app.analysis.findings import Pair
from app.analysis.measures import GAZE_SHARE, LOOKED, MEASURES
from app.analysis.statements import state_divergences, state_means

PRICE = Pair("Price", "regular", "sale")
SHARE = MEASURES.index(GAZE_SHARE)


@pytest.mark.parametrize(("is_between", "change_ms"), [(False, 1500), (False, 2730), (True, 820)])
def test_a_planted_difference_and_its_moment_come_back_within_their_intervals(plant_study, is_between, change_ms):
    study = plant_study(is_between=is_between, change_ms=change_ms)
    findings = study.results().findings()

    difference = findings.differences[PRICE]
    assert difference.is_paired != is_between
    assert 0 < difference.estimates.low[SHARE] < study.plan.difference_percent < difference.estimates.high[SHARE]
    assert difference.corrected_p_values[SHARE] < 0.001
    divergence = findings.divergences[PRICE]
    assert divergence.is_second_higher
    assert divergence.onset_low_ms <= change_ms <= divergence.onset_high_ms < divergence.onset_low_ms + 1000


@pytest.mark.parametrize("is_between", [False, True])
def test_a_study_with_no_difference_gives_none(plant_study, is_between):
    findings = plant_study(effect=0, is_between=is_between).results().findings()
    estimates = findings.differences[PRICE].estimates
    assert estimates.low[SHARE] < 0 < estimates.high[SHARE]
    assert state_divergences(findings) == []
    (statement,) = state_means(findings)
    assert statement.startswith("No area's share of the gaze differed")


def test_each_participant_counts_once_however_many_trials_they_had(record, results_of, tmp_path):
    page = "page.png", 1920, 1080, "a.png"
    record(tmp_path / "1", "Ann", [(400, 400)] * 150, {0: page, 1000: page, 2000: page})
    record(tmp_path / "2", "Bo", [(1400, 400)] * 50, {0: page})
    (tmp_path / "areas.csv").write_text("stimulus,area,x_px,y_px\npage,Left,0,0\npage,Left,900,900\n")
    estimates = results_of(tmp_path).findings().means["Left"][""]
    assert estimates.participants[SHARE] == 2
    assert estimates.mean[[SHARE, MEASURES.index(LOOKED)]] == pytest.approx([50, 50])


def test_someone_who_only_leaves_the_cross_has_not_looked_there(record, results_of, tmp_path):
    record(tmp_path / "1", "Ann", [(400, 400)] * 25 + [(1400, 400)] * 50, {300: ("page.png", 1920, 1080, "a.png")})
    (tmp_path / "areas.csv").write_text("stimulus,area,x_px,y_px\npage,Left,0,0\npage,Left,900,900\n")
    assert results_of(tmp_path).findings().means["Left"][""].mean[MEASURES.index(LOOKED)] == 0


def test_groups_are_compared_and_filtered_by_a_participants_column_in_any_letter_case(
    plant_study, results_of, tmp_path
):
    folder = plant_study(people=6, pictures=1, is_between=True).save(tmp_path)
    (folder / "study.json").write_text('{"version": 1}')
    cells = "Old", "young", "old ", "Young", "OLD", ""
    (folder / "participants.csv").write_text("participant,Age\n" + "".join(f"P0{n + 1},{cells[n]}\n" for n in range(6)))
    results = results_of(folder)
    factor = results.factors.find("age")
    by_age = results.with_choices(results.choices._replace(factor=factor))

    counts = {level: each.participants[SHARE] for level, each in by_age.findings().means["Price"].items()}
    assert counts == {"": 1, "Old": 3, "young": 2}
    assert [pair[1:] for pair in by_age.findings().differences] == [("Old", "young")] * 2
    regular = results.findings().means["Price"]["regular"]  # These are the same three people.
    np.testing.assert_equal(by_age.findings().means["Price"]["Old"], regular)

    filtered = results.with_choices(results.choices._replace(hidden=frozenset({(factor, "Old")})))
    assert filtered.findings().levels == ["sale"]
    assert f"A filter hides the trials whose {factor} is Old." in filtered.notes()


def test_too_many_conditions_to_show_are_pooled(plant_study):
    study = plant_study(people=2, pictures=7)
    for recording in study.recordings:
        recording.events[:] = [event._replace(condition=str(event.trial)) for event in recording.events]
    results = study.results()
    assert results.findings().levels == [""]
    assert len(results.findings(results.presented[0]).levels) > 1


def test_the_interval_of_a_difference_of_percentages_ends_at_100(plant_study):
    findings = plant_study(people=2, pictures=1).results().findings()
    percentages = [column for column, measure in enumerate(MEASURES) if measure.unit == "%"]
    ends = [
        [each.estimates.low[percentages], each.estimates.high[percentages]] for each in findings.differences.values()
    ]
    assert np.nanmax(np.abs(ends)) == 100
