"""Data quality of each recording, in ETDQualitizer's terms."""

from typing import Literal, NamedTuple

import numpy as np

from app.analysis.accuracy import accuracy_of, date_measured, running_accuracy_deg
from app.analysis.blinks import find_blinks
from app.analysis.flags import describe_flags
from app.analysis.repeats import find_repeats
from app.analysis.viewings import AnalysedRecording, flag_viewings, whole_screen
from calibration.validation.quality import mean_of_known


class Quality(NamedTuple):
    """How good one recording is, as a row of quality.csv. What could not be measured is None."""

    participant: str
    recording: str
    """The name of its folder."""
    seconds: float
    accuracy_deg: float | None
    """At the validation that `accuracy_from` names, as are the two measures of precision."""
    accuracy_after_deg: float | None
    precision_rms_deg: float | None
    precision_std_deg: float | None
    loss_percent: float | None
    """The samples that have no gaze, or are gone from gaze.csv."""
    gaps_s: float
    """The time that has no samples at all."""
    rate_hz: float | None
    effective_rate_hz: float | None
    """The rate of the samples that have gaze, and are not copies of the one before."""
    fixations: int
    blinks: int
    accuracy_from: Literal["before", "after"] | None
    """The first validation that holds for this recording, if any does."""
    earlier_accuracy_deg: float | None
    """Where none holds, that of the profile at an earlier sitting or with other weights."""
    accuracy_measured: str | None
    """When the one of those two accuracies that is given was measured, in ISO 8601."""
    accuracy_age_h: float | None
    """How long that was before the recording began."""
    accuracy_after_measured: str | None
    flags: str
    running_accuracy_deg: float | None
    """Its mean over the recording, from the known looks."""


def measure_quality(analysed: AnalysedRecording) -> Quality:
    """Take a recording's accuracy and precision from its validations, and its loss and rate from its samples."""
    recording = analysed.recording
    info = recording.info
    accuracy = accuracy_of(info)
    targets = accuracy.measure_targets()
    had_consecutive_frames = accuracy.reported.precision_deg is not None
    targets_with_precision = targets if had_consecutive_frames else []

    whole = whole_screen(analysed)
    samples = whole.samples
    spanned_s = float(np.ptp(samples.start_ms) + samples.duration_ms[-1]) / 1000 if len(samples) else 0.0
    seconds = whole.length_ms / 1000 if recording.missing_samples else spanned_s
    sampled_s = samples.duration_ms.sum() / 1000
    recorded = len(samples) + recording.missing_samples
    with_gaze = int(samples.has_gaze.sum())
    measured = with_gaze - int(find_repeats(recording).sum())
    has_rate = seconds > 0 and info.clock != "nominal"  # The times of stills are made up.

    return Quality(
        participant=analysed.participant,
        recording=recording.folder.resolve().name,
        seconds=seconds,
        accuracy_deg=accuracy.current_deg,
        accuracy_after_deg=info.validation_after.accuracy_deg if info.validation_after else None,
        precision_rms_deg=mean_of_known(target.rms_step_deg for target in targets_with_precision),
        precision_std_deg=mean_of_known(target.std_deg for target in targets_with_precision),
        loss_percent=100 * (recorded - with_gaze) / recorded if recorded else None,
        gaps_s=max(seconds - sampled_s, 0.0),
        rate_hz=recorded / seconds if has_rate else None,
        effective_rate_hz=measured / seconds if has_rate else None,
        fixations=len(analysed.fixations),
        blinks=len(find_blinks(recording)),
        accuracy_from=accuracy.taken,
        earlier_accuracy_deg=accuracy.earlier_deg,
        accuracy_measured=date_measured(accuracy.reported),
        accuracy_age_h=accuracy.age_h,
        accuracy_after_measured=date_measured(info.validation_after),
        flags=describe_flags(flag_viewings([whole])),
        running_accuracy_deg=running_accuracy_deg(recording),
    )
