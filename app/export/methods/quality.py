"""The sentences on the quality of the data, other than its accuracy: rate, precision, loss and flags."""

from collections.abc import Iterator

from app.analysis.flags import HEAVY_LOSS, MIN_TRACKED_SHARE, Flag
from app.analysis.results import Results
from app.export.methods.phrases import count_of, in_some_recordings, mean_and_sd
from app.storage.gaps import MIN_GAP_MS

FINDINGS = {
    Flag.POOR_CALIBRATION: "the calibration was poor",
    Flag.HEAVY_LOSS: f"there was no gaze for {HEAVY_LOSS:.0%} to {1 - MIN_TRACKED_SHARE:.0%} of the time",
    Flag.TOO_LITTLE_GAZE: f"there was no gaze for over {1 - MIN_TRACKED_SHARE:.0%} of the time",
    Flag.SAMPLES_MISSING: "some recorded samples were missing from the files",
    Flag.ENDED_EARLY: "a recording ended early",
}


def describe_simulated(results: Results) -> Iterator[str]:
    """A warning, if any of the data are not a real person's."""
    simulated = sum(Flag.SIMULATED in flags for flags in results.flags.values())
    if simulated == len(results.flags):
        yield "These data are from a simulated person."
    elif simulated:
        yield f"The data of {simulated} of the {len(results.flags)} participants are from a simulated person."


def describe_rate(results: Results) -> Iterator[str]:
    """The effective rate is given too, since a video's repeated frames count towards the plain one."""
    timed = [each for each in results.qualities if each.rate_hz is not None]
    if not timed:
        yield "The sampling rate was not measured."
        return
    rate = mean_and_sd([(each, each.rate_hz) for each in timed], " Hz", decimals=1)
    effective_rate = mean_and_sd([(each, each.effective_rate_hz) for each in timed], " Hz", decimals=1)
    which = in_some_recordings(len(timed), len(results.qualities))
    yield f"The sampling rate{which} was {rate}, or {effective_rate} counting only new samples with gaze."


def describe_precision(results: Results) -> Iterator[str]:
    """It is measured at a validation, and not during the recording."""
    measured = [each for each in results.qualities if each.precision_rms_deg is not None]
    if not measured:
        yield "Precision was not measured."
        return
    rms = mean_and_sd([(each, each.precision_rms_deg) for each in measured], "°", decimals=2)
    std = mean_and_sd([(each, each.precision_std_deg) for each in measured], "°", decimals=2)
    which = in_some_recordings(len(measured), len(results.qualities))
    yield (
        f"Precision of the unfiltered signal at the validation targets{which} "
        f"was {rms} as RMS sample to sample and {std} as standard deviation."
    )


def describe_loss(results: Results) -> Iterator[str]:
    """Data loss is a share of the samples, so time that has no samples at all needs a sentence of its own."""
    qualities = results.qualities
    loss = mean_and_sd([(each, each.loss_percent) for each in qualities], "%", decimals=1)
    yield f"Data loss, as the share of samples with no gaze, including blinks, was {loss}."
    if any(1000 * each.gaps_s >= MIN_GAP_MS for each in qualities):
        gaps_percent = [(each, 100 * each.gaps_s / each.seconds) for each in qualities if each.seconds]
        yield f"There were no samples for {mean_and_sd(gaps_percent, '%', decimals=1)} of the time."


def describe_flagged(results: Results) -> Iterator[str]:
    """How many participants have each flag that no other sentence tells of."""
    for flag, finding in FINDINGS.items():
        flagged = sum(flag in flags for flags in results.flags.values())
        if flagged:
            yield f"For {flagged} of {count_of(len(results.flags), 'participant')}, {finding}."
