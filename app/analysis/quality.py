"""Data quality of each recording, in ETDQualitizer's terms."""

from typing import NamedTuple

import numpy as np

from app.analysis.blinks import find_blinks
from app.analysis.viewings import AnalysedRecording, whole_screen
from calibration.validation.quality import mean_of_known, measure_targets


class Quality(NamedTuple):
    """How good one recording is, as a row of quality.csv. What could not be measured is None."""

    participant: str
    recording: str
    """The name of its folder."""
    seconds: float
    accuracy_deg: float | None
    """At the validation before the recording, averaged over its targets. So are the two measures of precision."""
    accuracy_after_deg: float | None
    precision_rms_deg: float | None
    precision_std_deg: float | None
    loss_percent: float | None
    """The samples that have no gaze."""
    gaps_s: float
    """The time that has no samples at all."""
    rate_hz: float | None
    effective_rate_hz: float | None
    """The rate of the samples that have gaze."""
    fixations: int
    blinks: int


def measure_quality(analysed: AnalysedRecording) -> Quality:
    """Measure a recording's accuracy and precision from its validations, and its loss and rate from its samples."""
    recording = analysed.recording
    info = recording.info
    targets = measure_targets(info.validation.targets, info.screen, info.validation.distance_mm)
    had_consecutive_frames = info.validation.precision_deg is not None
    targets_with_precision = targets if had_consecutive_frames else []

    samples = whole_screen(analysed).samples
    seconds = float(np.ptp(samples.start_ms) + samples.duration_ms[-1]) / 1000 if len(samples) else 0.0
    sampled_s = samples.duration_ms.sum() / 1000
    has_rate = seconds > 0 and info.clock != "nominal"  # The times of stills are made up.

    return Quality(
        participant=analysed.participant,
        recording=recording.folder.resolve().name,
        seconds=seconds,
        accuracy_deg=mean_of_known(target.accuracy_deg for target in targets),
        accuracy_after_deg=info.validation_after.accuracy_deg if info.validation_after else None,
        precision_rms_deg=mean_of_known(target.rms_step_deg for target in targets_with_precision),
        precision_std_deg=mean_of_known(target.std_deg for target in targets_with_precision),
        loss_percent=100 * float(np.mean(~samples.has_gaze)) if len(samples) else None,
        gaps_s=max(seconds - sampled_s, 0),
        rate_hz=len(samples) / seconds if has_rate else None,
        effective_rate_hz=samples.has_gaze.sum() / seconds if has_rate else None,
        fixations=len(analysed.fixations),
        blinks=len(find_blinks(recording)),
    )
