import numpy as np
import pytest
from scipy import stats

from app.analysis.intervals import correct_for_many_tests, estimate_differences, estimate_means, estimate_shares


def with_holes(seed, people=14):
    rng = np.random.default_rng(seed)
    return np.where(rng.random((people, 3)) < 0.15, np.nan, rng.normal(seed % 3, 1 + seed % 2, (people, 3)))


@pytest.mark.parametrize("seed", range(4))
def test_means_and_differences_agree_with_scipy(seed):
    first, second = with_holes(seed), with_holes(seed + 11)
    nobody = np.full_like(first, np.nan)
    paired, paired_p = estimate_differences(first, second)
    apart, apart_p = estimate_differences(np.vstack([first, nobody]), np.vstack([nobody, second]))
    for ours, theirs in (
        (estimate_means(first), stats.ttest_1samp(first, 0, nan_policy="omit")),
        (paired, paired_test := stats.ttest_rel(second, first, nan_policy="omit")),
        (apart, apart_test := stats.ttest_ind(second, first, equal_var=False, nan_policy="omit")),
    ):
        np.testing.assert_allclose([ours.low, ours.high], theirs.confidence_interval())
    np.testing.assert_allclose([paired_p, apart_p], [paired_test.pvalue, apart_test.pvalue])


@pytest.mark.parametrize("looked", [0, 3, 12])
def test_the_share_who_looked_has_wilsons_interval(looked):
    ours = estimate_shares((np.arange(12) < looked)[:, None].astype(float))
    theirs = stats.binomtest(looked, 12).proportion_ci(method="wilson")
    assert (ours.low[0], ours.high[0]) == pytest.approx(theirs, abs=1e-9)


@pytest.mark.filterwarnings("error")
def test_one_participant_has_a_mean_and_no_interval_and_nobody_has_neither():
    values = np.array([[0.5, np.nan]])
    for estimates in (estimate_means(values), estimate_shares(values), estimate_differences(0 * values, values)[0]):
        np.testing.assert_equal(estimates[:3], [[0.5, np.nan], [np.nan] * 2, [np.nan] * 2])


def test_holms_correction_steps_down_and_passes_over_what_was_not_tested():
    corrected = correct_for_many_tests(np.array([0.04, np.nan, 0.01, 0.03, 0.6]))
    np.testing.assert_allclose(corrected, [0.09, np.nan, 0.04, 0.09, 0.6])
