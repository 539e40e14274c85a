"""Data quality of each recording, in ETDQualitizer's terms."""

from typing import NamedTuple

import numpy as np

from app.analysis.fixations import find_blinks
from app.analysis.viewings import Analysed
from app.storage.gaps import durations_ms
from calibration.validation.quality import mean_of_known, measure_targets


class Quality(NamedTuple):
    participant: str
    recording: str
    seconds: float
    accuracy_deg: float | None
    accuracy_after_deg: float | None
    precision_rms_deg: float | None
    precision_std_deg: float | None
    loss_percent: float | None
    """Of the samples."""
    gaps_s: float
    """Time with no samples at all."""
    rate_hz: float | None
    effective_rate_hz: float | None
    """Of samples with gaze."""
    fixations: int
    blinks: int


def measure_quality(analysed: Analysed) -> Quality:
    participant, recording, fixations = analysed
    info, times_ms, before = recording.info, recording.times_ms, recording.info.validation
    targets = measure_targets(before.targets, info.screen, before.distance_mm)
    accuracy = mean_of_known(target.accuracy_deg for target in targets)
    rms = mean_of_known(target.rms_step_deg for target in targets)
    std = mean_of_known(target.std_deg for target in targets)
    lasting_ms, valid = durations_ms(times_ms), np.isfinite(recording.points_px[:, 0])
    seconds = float(np.ptp(times_ms) + lasting_ms[-1]) / 1000 if len(times_ms) else 0.0
    consecutive, timed = before.precision_deg is not None, seconds > 0 and info.clock != "nominal"
    return Quality(
        participant,
        recording.folder.resolve().name,
        seconds,
        accuracy,
        info.validation_after.accuracy_deg if info.validation_after else None,
        rms if consecutive else None,
        std if consecutive else None,
        100 * float(np.mean(~valid)) if len(valid) else None,
        max(seconds - lasting_ms.sum() / 1000, 0),
        len(valid) / seconds if timed else None,
        valid.sum() / seconds if timed else None,
        len(fixations),
        len(find_blinks(recording)),
    )
