"""A paragraph for a paper's methods, with what Dunn et al. (2023) ask that eye-tracking studies report."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from app.analysis.fixations import MIN_FIXATION_MS, MIN_THRESHOLD_DEG, THRESHOLD_SIGMAS, WINDOW_MS
from app.analysis.heatmap import SMOOTHING_DEG
from app.analysis.quality import Quality
from app.analysis.results import Results
from app.storage.recording import RecordingInfo
from calibration.screen import Screen

VALIDATION_METHODS = {
    "new targets": "at targets not used for calibration",
    "targets left out": "by leaving out each calibration target in turn",
}


def describe_methods(results: Results) -> str:
    """The paragraph for these results: the equipment, the quality of the data, and how it was analysed."""
    infos = [each.recording.info for each in results.analysed]
    sentences = [
        *_describe_equipment(len(results.participants), infos, results.qualities),
        *_describe_quality(infos, results.qualities),
        *_describe_analysis(has_areas=bool(results.areas)),
    ]
    return " ".join(sentences)


def _describe_equipment(
    participant_count: int, infos: Sequence[RecordingInfo], qualities: Sequence[Quality]
) -> Iterator[str]:
    participants = "1 participant" if participant_count == 1 else f"{participant_count} participants"
    versions = _alternatives(info.app_version for info in infos)
    cameras = _alternatives(_describe_camera(info) for info in infos)
    rate = _mean_and_sd([quality.rate_hz for quality in qualities], " Hz", decimals=1)
    screens = _alternatives(_describe_screen(info.screen) for info in infos)
    distance = _mean_and_sd([info.validation.distance_mm for info in infos], " mm", decimals=0)

    if any(info.simulated for info in infos):
        yield "These data are from a simulated person."
    yield (
        f"The gaze of {participants} was recorded with Gaze Tracker {versions}, "
        f"an appearance-based webcam eye tracker that combines both eyes, using {cameras}."
    )
    yield f"The mean sampling rate was {rate}."
    yield f"The screen had {screens}, and was viewed from {distance}."
    if any(info.validation.estimated for info in infos):
        yield "The distance or the screen's size was estimated, so angles are approximate."


def _describe_quality(infos: Sequence[RecordingInfo], qualities: Sequence[Quality]) -> Iterator[str]:
    methods = _alternatives(VALIDATION_METHODS[info.validation.method] for info in infos)
    accuracy = _mean_and_sd([quality.accuracy_deg for quality in qualities], "°", decimals=2)
    accuracy_after = _mean_and_sd([quality.accuracy_after_deg for quality in qualities], "°", decimals=2)
    rms = _mean_and_sd([quality.precision_rms_deg for quality in qualities], "°", decimals=2)
    std = _mean_and_sd([quality.precision_std_deg for quality in qualities], "°", decimals=2)
    loss = _mean_and_sd([quality.loss_percent for quality in qualities], "%", decimals=1)

    yield f"After calibration, accuracy was measured {methods}, and was {accuracy}."
    if any(quality.accuracy_after_deg is not None for quality in qualities):
        yield f"After the recording it was {accuracy_after}."
    yield f"Precision of the unfiltered signal was {rms} as RMS sample to sample and {std} as standard deviation."
    yield f"Data loss, including blinks, was {loss}."


def _describe_analysis(has_areas: bool) -> Iterator[str]:
    yield (
        "Fixations were detected in the unfiltered signal with Olsson's (2007) filter, "
        f"using {WINDOW_MS:.0f} ms windows, "
        f"a threshold of {THRESHOLD_SIGMAS} standard deviations of each recording's noise "
        f"but at least {MIN_THRESHOLD_DEG:.0f}°, and a minimum duration of {MIN_FIXATION_MS:.0f} ms."
    )
    if has_areas:
        yield "Dwell time is the summed duration of the fixations within an area."
    yield f"Heatmaps were smoothed with a Gaussian (σ = {SMOOTHING_DEG:.0f}°), and weight each participant equally."


def _describe_camera(info: RecordingInfo) -> str:
    width_px, height_px = info.frame_size
    return f"{info.camera or 'recorded video'} at {width_px}×{height_px} px"


def _describe_screen(screen: Screen) -> str:
    return f"{screen.resolution} px ({screen.width_mm:.0f}×{screen.height_mm:.0f} mm)"


def _alternatives(phrases: Iterable[str]) -> str:
    """Each different phrase once, as in "A or B"."""
    return " or ".join(dict.fromkeys(phrases))


def _mean_and_sd(values: Sequence[float | None], unit: str, decimals: int) -> str:
    """Such as "1.20° (SD 0.30°)", over the values that are known. The SD is left out if they are all the same."""
    known = [value for value in values if value is not None]
    if not known:
        return "not measured"
    mean = f"{np.mean(known):.{decimals}f}{unit}"
    if len(set(known)) == 1:
        return mean
    return f"{mean} (SD {np.std(known, ddof=1):.{decimals}f}{unit})"
