"""The sentences on how the gaze was analysed: fixations, areas and heatmaps."""

from collections.abc import Iterator

from app.analysis import fixations
from app.analysis.heatmap import FULL_WEIGHT_FROM_MS, FULL_WEIGHT_FROM_SHARE, SMOOTHING_DEG
from app.analysis.repeats import find_repeats
from app.analysis.results import Results
from app.storage.release import app_version


def describe_version(results: Results) -> Iterator[str]:
    """The version that analyses the gaze, unless it also recorded all of it."""
    analysing_version = app_version()
    if any(each.recording.info.app_version != analysing_version for each in results.analysed):
        yield f"The data were analysed with Gaze Tracker {analysing_version}."


def describe_fixations(results: Results) -> Iterator[str]:
    """What the detector takes from Olsson's filter, and then each way in which it differs."""
    yield (
        "Fixations were detected in the unfiltered signal with a modified Olsson (2007) filter, "
        "which splits the signal wherever the distance between the mean gaze in two adjacent windows, "
        f"here of {fixations.WINDOW_MS:g} ms to the nearest sample, peaks above a threshold."
    )
    yield "It was modified as follows."
    yield (
        f"The threshold was {fixations.THRESHOLD_SIGMAS:g} standard deviations of each recording's noise, "
        f"estimated from the median step between samples, but at least {fixations.MIN_THRESHOLD_DEG:g}°."
    )
    yield (
        f"The signal was also split at any step of over {fixations.LEAP_THRESHOLDS:g} times the threshold, "
        "and at lost gaze and gaps, which were not interpolated."
    )
    yield "Neither close peaks nor close fixations were merged."
    yield (
        "Each segment's ends were trimmed of samples that came first after a split, "
        "lay the threshold or further from its median, "
        f"followed a step of over {fixations.MOVING_THRESHOLDS:g} times the threshold, "
        f"or came within {fixations.WOBBLE_MS:g} ms after a splitting step of over {fixations.LARGE_SACCADE_DEG:g}°."
    )
    yield f"What remained was a fixation if it lasted at least {fixations.MIN_FIXATION_MS:g} ms."
    if any(find_repeats(each.recording).any() for each in results.analysed):
        yield "A video frame that repeated the one before only added its time to that one's."


def describe_areas(results: Results) -> Iterator[str]:
    """The measures of areas of interest, if there are any."""
    if results.areas or any(map(results.areas_on, results.viewings)):
        yield "Dwell time is the summed duration of the fixations within an area."
        yield "Time to first fixation leaves out a fixation that only continued from before the onset."
        yield "Both were treated as missing in a trial with no fixation."
    if any(area.moves for area in results.areas):
        yield "Moving areas were interpolated linearly between key frames, and their dwell time is that of the samples."


def describe_heatmaps(results: Results) -> Iterator[str]:
    """What a heatmap counts, and how much each participant weighs in it. That is the same for any results."""
    yield (
        f"Heatmaps show the time of the filtered samples, smoothed with a Gaussian (σ = {SMOOTHING_DEG:g}°), "
        "and weight each participant equally, "
        f"but less if their gaze was on the stimulus for under {FULL_WEIGHT_FROM_SHARE:.0%} of the time "
        f"or under {FULL_WEIGHT_FROM_MS:g} ms."
    )
