"""The files of one run: three tables, each with a JSON sidecar that describes it.

`physio` holds the gaze, `physioevents` the fixations and blinks, and `events` the stimuli, trials and markers.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from app.analysis.accuracy import accuracy_of, date_measured, is_median_of_samples
from app.analysis.blinks import Blinks, find_blinks
from app.analysis.fixations import Fixations
from app.analysis.viewings import AnalysedRecording, flag_viewings, whole_screen
from app.export.bids.events import EventTables
from app.export.bids.files import MISSING, TASK, compressed_table_file, json_file
from app.export.exporter import File
from app.export.resample import resample
from app.storage.gaps import NOMINAL_INTERVAL_MS
from app.storage.recording import Recording, RecordingInfo

MAX_RATE_HZ = 1000


class _EyeEvent(NamedTuple):
    """A row of a physioevents file. Its onset is in the unit of the gaze's timestamps, but its duration is not."""

    onset_ms: float
    duration_s: float
    trial_type: str


def run_files(run: str, analysed: AnalysedRecording, event_tables: EventTables) -> Iterator[File]:
    """One recording's files, whose paths begin with `run`."""
    yield from _gaze_files(f"{run}_recording-eye1_physio", analysed)
    yield from _eye_event_files(f"{run}_recording-eye1_physioevents", analysed)
    yield from event_tables.files(f"{run}_events", analysed)


def _gaze_files(stem: str, analysed: AnalysedRecording) -> Iterator[File]:
    """A recording with no samples has none, since BIDS allows no empty table."""
    recording = analysed.recording
    info = recording.info
    rate_hz = _usual_rate_hz(recording)
    gaze = resample(recording, rate_hz)
    if not len(gaze.times_ms):
        return
    yield compressed_table_file(stem, np.column_stack([gaze.times_ms, gaze.raw_points_px]).tolist())
    sidecar = {
        "TaskName": TASK,
        "PhysioType": "eyetrack",
        "Columns": ["timestamp", "x_coordinate", "y_coordinate"],
        "SamplingFrequency": rate_hz,
        "StartTime": gaze.times_ms[0] / 1000,
        "RecordedEye": "cyclopean",
        "SampleCoordinateSystem": "gaze-on-screen",
        "EyeTrackingMethod": "appearance-based, from a webcam",
        "ManufacturersModelName": info.camera or "video file",
        "SoftwareVersions": f"Gaze Tracker {info.app_version}",
        "timestamp": {"Description": "Since the recording began", "Units": "ms"},
        "x_coordinate": {"Description": "From the screen's left edge", "Units": "pixel"},
        "y_coordinate": {"Description": "From the screen's top edge", "Units": "pixel"},
        **_accuracy_fields(info),
        "Flags": flag_viewings([whole_screen(analysed)]),
    }
    yield json_file(stem, sidecar)


def _usual_rate_hz(recording: Recording) -> int:
    """The camera's usual rate as a whole number, from 1 to `MAX_RATE_HZ`."""
    intervals_ms = np.diff(recording.times_ms)
    usual_interval_ms = np.median(intervals_ms) if len(intervals_ms) else NOMINAL_INTERVAL_MS
    rate_hz = 1000 / max(usual_interval_ms, 1000 / MAX_RATE_HZ)
    return max(round(rate_hz), 1)


def _accuracy_fields(info: RecordingInfo) -> dict[str, object]:
    """BIDS's own fields, in degrees, are given only for an accuracy that is known and holds for this recording."""
    accuracy = accuracy_of(info)
    fields: dict[str, object] = {}
    if accuracy.current_deg is not None:
        fields["AverageCalibrationError"] = accuracy.current_deg
        offsets_deg = [target.accuracy_deg for target in accuracy.measure_targets()]
        if offsets_deg and not is_median_of_samples(accuracy.reported):  # A median can exceed every offset.
            fields["MaximalCalibrationError"] = max(offsets_deg)
    if accuracy.earlier_deg is not None:
        fields["EarlierAverageCalibrationError"] = accuracy.earlier_deg
    fields["CalibrationErrorMeasured"] = date_measured(accuracy.reported) or MISSING
    fields["CalibrationErrorAgeHours"] = MISSING if accuracy.age_h is None else round(accuracy.age_h, 3)
    return fields


def _eye_event_files(stem: str, analysed: AnalysedRecording) -> Iterator[File]:
    fixations = _eye_events(analysed.fixations, "fixation")
    blinks = _eye_events(find_blinks(analysed.recording), "blink")
    if not fixations and not blinks:
        return
    yield compressed_table_file(stem, sorted(fixations + blinks))
    sidecar = {
        "TaskName": TASK,
        "Description": "Fixations by a modified Olsson (2007) filter, and blinks",
        "Columns": ["onset", "duration", "trial_type"],
        "OnsetSource": "timestamp",
    }
    yield json_file(stem, sidecar)


def _eye_events(found: Fixations | Blinks, trial_type: str) -> list[_EyeEvent]:
    times_ms = zip(found.start_ms.tolist(), found.duration_ms.tolist(), strict=True)
    return [_EyeEvent(start_ms, duration_ms / 1000, trial_type) for start_ms, duration_ms in times_ms]
