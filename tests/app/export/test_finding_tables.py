"""The tables of findings, against the same figures worked out from samples.csv alone with pandas and SciPy."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from app.export.formats import format_named
from app.export.options import ExportOptions
from app.storage.event_log import LoggedEvent

TRIAL = ["participant", "condition", "stimulus", "trial"]
TRIAL_MS = 4000


@pytest.fixture(scope="module")
def tables(plant_study, results_of, tmp_path_factory):
    study = plant_study(people=10, pictures=3)
    study.recordings[0].points_px[:] = np.nan
    study.recordings[1].points_px[20:120] = np.nan
    folder = tmp_path_factory.mktemp("planted")
    results = results_of(study.save(folder / "study"))
    for name in ("tables", "samples"):
        format_named(name).load().write(results, folder / "out", ExportOptions())
    return {path.stem: pd.read_csv(path) for path in (folder / "out").glob("*.csv")}


@pytest.fixture(scope="module")
def samples(tables):
    """Those that count, by the documented rules and not by the `excluded` column."""
    samples = tables["samples"].assign(gaze_ms=lambda rows: rows.duration_ms * rows.x_px.notna())
    is_kept = samples.groupby(TRIAL).gaze_ms.transform("sum") >= TRIAL_MS / 2
    assert (is_kept == samples.excluded.isna()).all()
    assert not is_kept.all()
    return samples[is_kept].assign(is_inside=lambda rows: rows.x_px.between(1160, 1760) & rows.y_px.between(240, 840))


def measure_trial(samples):
    fixations = samples.groupby("fixation").agg(
        start_ms=("time_ms", "min"),
        duration_ms=("duration_ms", "sum"),
        area=("fixation_area", "first"),
        left_over=("left_over", "first"),
    )
    is_inside = fixations.area == "Price"
    dwell_ms = fixations.duration_ms[is_inside].sum()
    chosen = fixations[is_inside & (fixations.left_over == "no")]
    measures = {
        "gaze_percent": 100 * samples.gaze_ms[samples.is_inside].sum() / samples.gaze_ms.sum(),
        "looked_percent": 100.0 * (len(chosen) > 0),
        "dwell_ms": dwell_ms,
        "dwell_percent": 100 * dwell_ms / samples.duration_ms.sum(),
        "time_to_first_fixation_ms": chosen.start_ms.min(),
        "fixation_count": is_inside.sum(),
        "visits": (is_inside & ~is_inside.shift(fill_value=False)).sum(),
    }
    return pd.Series(measures)


@pytest.fixture(scope="module")
def by_trial(samples):
    return samples.groupby(TRIAL).apply(measure_trial)


def price_rows(table, stimulus):
    return table[(table.stimulus == stimulus) & (table.area == "Price")]


def test_each_trials_measures_agree(tables, by_trial):
    ours = tables["area_trials"].query("area == 'Price' and excluded.isna()").set_index(TRIAL).sort_index()
    pd.testing.assert_frame_equal(ours[by_trial.columns], by_trial, check_dtype=False, atol=0.06)


@pytest.mark.parametrize("stimulus", ["(all)", "page 2.png"])
def test_the_means_and_their_intervals_agree(tables, by_trial, stimulus):
    trials = by_trial if stimulus == "(all)" else by_trial.xs(stimulus, level="stimulus")
    by_person = trials.groupby(["condition", "participant"]).mean()
    rows = price_rows(tables["area_summary"], stimulus).query("measure != 'clicks'")
    assert len(rows) == 14
    for row in rows.itertuples():
        values = by_person.loc[row.condition, row.measure].dropna()
        assert (row.participants, row.mean) == pytest.approx((len(values), values.mean()), abs=0.06)
        if row.measure != "looked_percent":
            low, high = stats.ttest_1samp(values, 0).confidence_interval()
            assert (row.ci_low, row.ci_high) == pytest.approx((max(low, 0), high), abs=0.1)


def test_the_differences_agree(tables, by_trial):
    by_person = by_trial.groupby(["condition", "participant"]).mean()
    rows = price_rows(tables["area_differences"], "(all)").set_index("measure")
    for measure in ("gaze_percent", "dwell_ms", "visits"):
        test = stats.ttest_rel(by_person.loc["sale", measure], by_person.loc["regular", measure])
        row = rows.loc[measure]
        assert (row.condition, row.minus, row.test) == ("sale", "regular", "paired t")
        assert (row.ci_low, row.ci_high) == pytest.approx(test.confidence_interval(), abs=0.1)
        assert row.p == pytest.approx(test.pvalue, abs=1e-4)


def test_the_time_course_agrees(tables, samples):
    binned = samples.assign(time_ms=samples.time_ms // 100 * 100, inside_ms=samples.gaze_ms * samples.is_inside)
    sums = binned.groupby(["condition", "time_ms", "participant"])[["inside_ms", "gaze_ms"]].sum()
    expected = (
        (sums.inside_ms / sums.gaze_ms)
        .groupby(["condition", "time_ms"])
        .agg(["mean", "sem", "count"])[lambda rows: rows["count"] > 0]
    )
    ours = price_rows(tables["area_time_course"], "(all)")
    assert len(ours) == 2 * TRIAL_MS / 100
    reach = expected["sem"] * stats.t.ppf(0.975, expected["count"] - 1)
    np.testing.assert_allclose(ours.proportion, expected["mean"], atol=0.002)
    np.testing.assert_allclose(ours.ci_high, (expected["mean"] + reach).clip(upper=1), atol=0.003)


def test_the_moment_of_change_is_in_its_table(tables):
    (row,) = price_rows(tables["area_divergences"], "(all)").itertuples()
    assert (row.condition, row.higher_than) == ("sale", "regular")
    assert row.ci_low <= 1500 <= row.ci_high


def test_a_click_counts_in_the_area_and_the_trial_that_it_ended(plant_study, results_of, tmp_path):
    study = plant_study(people=1, pictures=1)
    events = study.recordings[0].events
    ending = next(event for event in events if event.event == "trial_done")
    events[events.index(ending)] = LoggedEvent(ending.time_ms, "trial_done", 1500, 500, label="click", trial=1)
    format_named("tables").load().write(results_of(study.save(tmp_path / "study")), tmp_path / "out", ExportOptions())

    clicks = pd.read_csv(tmp_path / "out/area_trials.csv").set_index(["trial", "area"]).clicks
    assert clicks[clicks > 0].to_dict() == {(1, "Price"): 1}
    assert pd.read_csv(tmp_path / "out/trials.csv").loc[0, ["click_x_px", "click_y_px"]].tolist() == [1500, 500]
