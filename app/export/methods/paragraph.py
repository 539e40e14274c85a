"""A paragraph for a paper's methods, with what Dunn et al. (2023) ask that eye-tracking studies report."""

from collections.abc import Iterator, Sequence

from app.analysis.fixations import MIN_FIXATION_MS, MIN_THRESHOLD_DEG, THRESHOLD_SIGMAS, WINDOW_MS
from app.analysis.flags import HEAVY_LOSS, MIN_TRACKED_SHARE, Flag
from app.analysis.heatmap import FULL_WEIGHT_FROM_MS, FULL_WEIGHT_FROM_SHARE, SMOOTHING_DEG
from app.analysis.quality import Quality
from app.analysis.results import Results
from app.export.methods.accuracy import describe_accuracy
from app.export.methods.phrases import alternatives, mean_and_sd
from app.storage.recording import RecordingInfo
from calibration.screen import Screen

FINDINGS = {
    Flag.POOR_CALIBRATION: "the calibration was poor, and their data were kept",
    Flag.HEAVY_LOSS: f"there was no gaze for {HEAVY_LOSS:.0%} to {1 - MIN_TRACKED_SHARE:.0%} of the time",
    Flag.TOO_LITTLE_GAZE: f"there was no gaze for over {1 - MIN_TRACKED_SHARE:.0%} of the time",
    Flag.SAMPLES_MISSING: "some recorded samples were missing from the files",
    Flag.ENDED_EARLY: "a recording ended early",
}


def describe_methods(results: Results) -> str:
    """The paragraph for these results: the equipment, the quality of the data, and how it was analysed."""
    infos = [each.recording.info for each in results.analysed]
    sentences = [
        *_describe_simulated(results),
        *_describe_equipment(len(results.participants), infos, results.qualities),
        *describe_accuracy([each.recording for each in results.analysed]),
        *_describe_precision_and_loss(results.qualities),
        *_describe_flagged(results),
        *_describe_analysis(has_areas=bool(results.areas) or any(map(results.areas_on, results.viewings))),
    ]
    return " ".join(sentences)


def _describe_simulated(results: Results) -> Iterator[str]:
    simulated = sum(Flag.SIMULATED in flags for flags in results.flags.values())
    if simulated == len(results.flags):
        yield "These data are from a simulated person."
    elif simulated:
        yield f"The data of {simulated} of the {len(results.flags)} participants are from a simulated person."


def _describe_equipment(
    participant_count: int, infos: Sequence[RecordingInfo], qualities: Sequence[Quality]
) -> Iterator[str]:
    participants = _count_participants(participant_count)
    versions = alternatives(info.app_version for info in infos)
    cameras = alternatives(_describe_camera(info) for info in infos)
    rate = mean_and_sd([quality.rate_hz for quality in qualities], " Hz", decimals=1)
    screens = alternatives(_describe_screen(info.screen) for info in infos)
    distance = mean_and_sd([info.validation.distance_mm for info in infos], " mm", decimals=0)

    yield (
        f"The gaze of {participants} was recorded with Gaze Tracker {versions}, "
        f"an appearance-based webcam eye tracker that combines both eyes, using {cameras}."
    )
    yield f"The mean sampling rate was {rate}."
    yield f"The screen had {screens}, and was viewed from {distance}."
    if any(info.validation.estimated for info in infos):
        yield "The distance or the screen's size was estimated, so angles are approximate."


def _describe_precision_and_loss(qualities: Sequence[Quality]) -> Iterator[str]:
    rms = mean_and_sd([quality.precision_rms_deg for quality in qualities], "°", decimals=2)
    std = mean_and_sd([quality.precision_std_deg for quality in qualities], "°", decimals=2)
    loss = mean_and_sd([quality.loss_percent for quality in qualities], "%", decimals=1)

    if any(quality.precision_rms_deg is not None for quality in qualities):
        yield f"Precision of the unfiltered signal was {rms} as RMS sample to sample and {std} as standard deviation."
    else:
        yield "Precision was not measured."
    yield f"Data loss, including blinks, was {loss}."


def _describe_flagged(results: Results) -> Iterator[str]:
    for flag, finding in FINDINGS.items():
        flagged = sum(flag in flags for flags in results.flags.values())
        if flagged:
            yield f"For {flagged} of {_count_participants(len(results.flags))}, {finding}."


def _describe_analysis(has_areas: bool) -> Iterator[str]:
    yield (
        "Fixations were detected in the unfiltered signal with Olsson's (2007) filter, "
        f"using {WINDOW_MS:.0f} ms windows, "
        f"a threshold of {THRESHOLD_SIGMAS} standard deviations of each recording's noise "
        f"but at least {MIN_THRESHOLD_DEG:.0f}°, and a minimum duration of {MIN_FIXATION_MS:.0f} ms."
    )
    if has_areas:
        yield "Dwell time is the summed duration of the fixations within an area."
        yield "Time to first fixation leaves out a fixation that only continued from before the onset."
        yield (
            "A participant's results on a stimulus were treated as missing "
            f"if there was gaze for under {MIN_TRACKED_SHARE:.0%} of the time."
        )
    yield (
        f"Heatmaps were smoothed with a Gaussian (σ = {SMOOTHING_DEG:.0f}°), and weight each participant equally, "
        f"but less if their gaze was on the stimulus for under {FULL_WEIGHT_FROM_SHARE:.0%} of the time "
        f"or under {FULL_WEIGHT_FROM_MS:.0f} ms."
    )


def _count_participants(count: int) -> str:
    return "1 participant" if count == 1 else f"{count} participants"


def _describe_camera(info: RecordingInfo) -> str:
    width_px, height_px = info.frame_size
    return f"{info.camera or 'recorded video'} at {width_px}×{height_px} px"


def _describe_screen(screen: Screen) -> str:
    return f"{screen.resolution} px ({screen.width_mm:.0f}×{screen.height_mm:.0f} mm)"
