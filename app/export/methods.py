"""A paragraph for a paper's methods, with what Dunn et al. (2023) ask that eye-tracking studies report."""

from collections.abc import Iterable

import numpy as np

from app.analysis import fixations
from app.analysis.heatmap import SMOOTHING_DEG
from app.analysis.results import Results


def describe_methods(results: Results) -> str:
    infos, qualities = [each.recording.info for each in results.analysed], results.qualities
    people = len({each.participant for each in results.analysed})
    screens = _listed(f"{i.screen.resolution} px ({i.screen.width_mm:.0f}×{i.screen.height_mm:.0f} mm)" for i in infos)
    cameras = _listed("{} at {}×{} px".format(i.camera or "recorded video", *i.frame_size) for i in infos)
    ways = {
        "new targets": "at targets not used for calibration",
        "targets left out": "by leaving out each calibration target in turn",
    }

    def spread(name: str, unit: str, decimals: int = 2) -> str:
        return _spread([getattr(quality, name) for quality in qualities], unit, decimals)

    distance = _spread([info.validation.distance_mm for info in infos], " mm", 0)
    after = any(quality.accuracy_after_deg is not None for quality in qualities)
    sentences = [
        "These data are from a simulated person." * any(info.simulated for info in infos),
        f"The gaze of {people} participant{'s' * (people != 1)} was recorded with Gaze Tracker",
        f"{_listed(info.app_version for info in infos)},",
        "an appearance-based webcam eye tracker that combines both eyes,",
        f"using {cameras}. The mean sampling rate was {spread('rate_hz', ' Hz', 1)}.",
        f"The screen had {screens}, and was viewed from {distance}.",
        "The distance or the screen's size was estimated, so angles are approximate."
        * any(i.validation.estimated for i in infos),
        "After calibration, accuracy was measured",
        f"{_listed(ways[info.validation.method] for info in infos)},",
        f"and was {spread('accuracy_deg', '°')}.",
        f"After the recording it was {spread('accuracy_after_deg', '°')}." * after,
        f"Precision of the unfiltered signal was {spread('precision_rms_deg', '°')} as RMS sample to sample",
        f"and {spread('precision_std_deg', '°')} as standard deviation.",
        f"Data loss, including blinks, was {spread('loss_percent', '%', 1)}.",
        "Fixations were detected in the unfiltered signal with Olsson's (2007) filter, using",
        f"{fixations.WINDOW_MS:.0f} ms windows, a threshold of {fixations.THRESHOLD_SIGMAS} standard deviations",
        "of each recording's noise but at least",
        f"{fixations.MIN_THRESHOLD_DEG:.0f}°, and a minimum duration of {fixations.MIN_FIXATION_MS:.0f} ms.",
        "Dwell time is the summed duration of the fixations within an area." * bool(results.areas),
        f"Heatmaps were smoothed with a Gaussian (σ = {SMOOTHING_DEG:.0f}°), and weight each participant equally.",
    ]
    return " ".join(filter(None, sentences))


def _listed(items: Iterable[str]) -> str:
    return " or ".join(dict.fromkeys(items))


def _spread(values: list[float | None], unit: str, decimals: int) -> str:
    if not (known := [value for value in values if value is not None]):
        return "not measured"
    mean = f"{np.mean(known):.{decimals}f}{unit}"
    return f"{mean} (SD {np.std(known, ddof=1):.{decimals}f}{unit})" if len(set(known)) > 1 else mean
