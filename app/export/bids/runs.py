"""The files of one run: three tables, each with a JSON sidecar that describes it.

`physio` holds the gaze, `physioevents` the fixations and blinks, and `events` the stimuli, trials and markers.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from app.analysis.accuracy import accuracy_of, date_measured, is_median_of_samples
from app.analysis.blinks import Blinks, find_blinks
from app.analysis.fixations import Fixations
from app.analysis.timeline import TimedEvent, time_events
from app.analysis.viewings import AnalysedRecording, flag_viewings, whole_screen
from app.export.bids.files import ABOUT_FORMULAS, MISSING, compressed_table_file, json_file, table_file
from app.export.exporter import File
from app.export.resample import resample
from app.storage.gaps import NOMINAL_INTERVAL_MS
from app.storage.recording import Recording, RecordingInfo

TASK = "viewing"
MAX_RATE_HZ = 1000


class _EyeEvent(NamedTuple):
    """A row of a physioevents file. Its onset is in the unit of the gaze's timestamps, but its duration is not."""

    onset_ms: float
    duration_s: float
    trial_type: str


class _Event(NamedTuple):
    """A row of an events file, under the names of its columns. Its onset and duration are in seconds."""

    onset: float
    duration: float
    trial_type: str
    stim_file: str | None = None
    label: str | None = None
    x_px: float | None = None
    y_px: float | None = None
    width_px: float | None = None
    height_px: float | None = None
    condition: str | None = None


def run_files(run: str, analysed: AnalysedRecording, pictures: Collection[str]) -> Iterator[File]:
    """One recording's files, whose paths begin with `run`. `pictures` are the files in the dataset's stimuli."""
    yield from _gaze_files(f"{run}_recording-eye1_physio", analysed)
    yield from _eye_event_files(f"{run}_recording-eye1_physioevents", analysed)
    yield from _event_files(f"{run}_events", analysed, pictures)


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
        "Description": "Fixations by Olsson's filter, and blinks",
        "Columns": ["onset", "duration", "trial_type"],
        "OnsetSource": "timestamp",
    }
    yield json_file(stem, sidecar)


def _eye_events(found: Fixations | Blinks, trial_type: str) -> list[_EyeEvent]:
    times_ms = zip(found.start_ms.tolist(), found.duration_ms.tolist(), strict=True)
    return [_EyeEvent(start_ms, duration_ms / 1000, trial_type) for start_ms, duration_ms in times_ms]


def _event_files(stem: str, analysed: AnalysedRecording, pictures: Collection[str]) -> Iterator[File]:
    info = analysed.recording.info
    length_ms = whole_screen(analysed).length_ms
    rows = [_Event(onset=0, duration=length_ms / 1000, trial_type="recording")]
    rows += [_event_row(timed, pictures) for timed in time_events(analysed.recording.events, length_ms)]
    yield table_file(stem, _Event._fields, rows)
    sidecar = {
        "TaskName": TASK,
        "StimulusPresentation": {
            "ScreenDistance": info.validation.distance_mm / 1000,
            "ScreenOrigin": ["top", "left"],
            "ScreenResolution": [info.screen.width_px, info.screen.height_px],
            "ScreenSize": (info.screen.size_mm / 1000).tolist(),
        },
        "label": {"Description": f"A stimulus's or a trial's name, a response, or a marker's text. {ABOUT_FORMULAS}"},
        "x_px": {
            "Description": "The left edge of a stimulus or a scrolled page, a click, or a drift correction",
            "Units": "pixel",
        },
        "y_px": {"Description": "The same, down the screen", "Units": "pixel"},
        "width_px": {"Description": "A stimulus's width on the screen", "Units": "pixel"},
        "height_px": {"Description": "Its height", "Units": "pixel"},
        "condition": {"Description": "A trial's condition"},
    }
    yield json_file(stem, sidecar)


def _event_row(timed: TimedEvent, pictures: Collection[str]) -> _Event:
    event = timed.event
    return _Event(
        onset=event.time_ms / 1000,
        duration=timed.duration_ms / 1000,
        trial_type=event.event,
        stim_file=event.file if event.file in pictures else None,
        label=event.label,
        x_px=event.x_px,
        y_px=event.y_px,
        width_px=event.width_px,
        height_px=event.height_px,
        condition=event.condition,
    )
