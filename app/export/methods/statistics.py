"""The sentences on what was left out, and on how the rest was averaged and compared."""

from collections.abc import Iterator

from app.analysis.divergence import REDRAWS, SHUFFLES
from app.analysis.intervals import CONFIDENCE
from app.analysis.results import Results
from app.export.methods.phrases import alternatives


def describe_exclusions(results: Results) -> Iterator[str]:
    """The rules, and how much they left out. The figures before these are of all the data."""
    rules = results.choices.rules
    yield (
        f"Means and pooled pictures leave out trials with no gaze for over {rules.max_loss_percent:g}% of the time, "
        f"participants with over {rules.max_lost_trials_percent:g}% such trials, "
        f"and recordings with an accuracy worse than {rules.max_error_deg:g}° at any measurement of that sitting."
    )
    people = len(results.wholly_left_out)
    trials = sum(len(each.trials) for each in results.left_out if not each.is_wholly_out)
    if people or trials:
        yield (
            f"This left out {people} of the {len(results.participants)} participants, "
            f"and {trials} of the others' trials."
        )
    else:
        yield "This left nothing out."


def describe_statistics(results: Results) -> Iterator[str]:
    """The intervals and the tests, as far as these results have any."""
    findings = results.findings()
    if not findings.levels:
        return
    yield "An area's share of gaze is the share of the time with gaze for which the filtered samples lay within it."
    yield (
        "Measures were averaged over each participant's trials and then over participants, "
        f"with {CONFIDENCE:.0%} t intervals, or Wilson intervals for the share who looked."
    )
    bins = alternatives(f"{bin_ms} ms" for bin_ms in sorted({each.bin_ms for each in findings.time_courses.values()}))
    yield f"Time courses over all stimuli have bins of {bins}."
    if findings.differences:
        tests = alternatives("paired" if each.is_paired else "Welch's" for each in findings.differences.values())
        yield f"Means were compared by {tests} t-tests, with Holm's correction within each measure."
        yield (
            f"Time courses were compared by a cluster-based permutation test (Maris and Oostenveld 2007) "
            f"with up to {SHUFFLES} permutations, and Holm's correction."
        )
    if findings.divergences:
        yield (
            "The onset of a difference is that of the best-fitting step, "
            f"and its interval is from {REDRAWS} bootstrap samples of participants, widened by a bin on each side."
        )
