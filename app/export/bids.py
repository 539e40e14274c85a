"""The `bids` format: a BIDS 1.11 dataset, with each participant as a subject and each recording as a run.

A run has three tables, each with a JSON sidecar that describes it: `physio` holds the gaze, `physioevents` the
fixations and blinks, and `events` the stimuli and markers.
"""

import gzip
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import numpy as np

from app.analysis.blinks import Blinks, find_blinks
from app.analysis.fixations import Fixations
from app.analysis.results import Results
from app.analysis.timeline import TimedEvent, time_events
from app.analysis.viewings import AnalysedRecording, in_order_of_time, whole_screen
from app.export.exporter import Exporter, File
from app.export.options import ExportOptions
from app.export.resample import resample
from app.storage.gaps import NOMINAL_INTERVAL_MS
from app.storage.names import unique
from app.storage.recording import STIMULI_FOLDER, Recording, RecordingInfo
from app.storage.table_writer import Cell, Dialect, Table, encode_rows
from calibration.validation.quality import measure_targets
from models.errors import UserError

TASK = "viewing"
README = """Gaze recorded with an ordinary webcam by Gaze Tracker.

Each run holds the unfiltered gaze of both eyes together, in screen pixels from the top left, resampled to the
camera's usual rate. Fixations and blinks are in its physioevents file, and stimuli and markers in its events file.
"""
TSV = Dialect(separator="\t", missing="n/a")
GZIP_LEVEL = 6
MAX_LABEL_LENGTH = 40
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


def check_folder(folder: Path) -> None:
    """Raise `UserError` unless the folder is new, or holds only hidden files."""
    if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise UserError(f"A BIDS dataset needs a new or empty folder, and {folder} is not empty.")


def make_files(results: Results, options: ExportOptions) -> Iterator[File]:
    """The files that describe the dataset, then its stimuli, then each run."""
    subjects = _name_subjects(results.participants)
    yield from _dataset_files(subjects.values())

    pictures = _surviving_pictures(results)
    for name, path in pictures.items():
        yield File(f"{STIMULI_FOLDER}/{name}", path.read_bytes())

    runs: Counter[str] = Counter()
    for analysed in in_order_of_time(results.analysed):
        subject = subjects[analysed.participant]
        runs[subject] += 1
        run = f"{subject}/beh/{subject}_task-{TASK}_run-{runs[subject]}"
        yield from _gaze_files(f"{run}_recording-eye1_physio", analysed.recording)
        yield from _eye_event_files(f"{run}_recording-eye1_physioevents", analysed)
        yield from _event_files(f"{run}_events", analysed, pictures)


def _name_subjects(participants: Iterable[str]) -> dict[str, str]:
    """A subject's label may have only ASCII letters and digits, so names that then look alike are numbered."""
    taken: set[str] = set()
    subjects = {}
    for participant in participants:
        accents_apart = unicodedata.normalize("NFKD", participant)
        label = re.sub("[^A-Za-z0-9]", "", accents_apart)[:MAX_LABEL_LENGTH] or "x"
        subjects[participant] = "sub-" + unique(label, taken, pattern="{}x{}")
    return subjects


def _surviving_pictures(results: Results) -> dict[str, Path]:
    """Where a copy of each image is, by the name of its file."""
    return {
        stimulus.file: stimulus.picture
        for stimulus in results.viewings
        if stimulus.picture and stimulus.picture.exists()
    }


def _dataset_files(subjects: Iterable[str]) -> Iterator[File]:
    description = {
        "Name": "Webcam eye tracking",
        "BIDSVersion": "1.11.1",
        "DatasetType": "raw",
        "GeneratedBy": [{"Name": "Gaze Tracker", "Version": version("arenet-gaze-tracker")}],
    }
    yield _json_file("dataset_description", description)
    yield File("README", README.encode())
    yield File("participants.tsv", Table(["participant_id"], [[subject] for subject in subjects]).encode(TSV))


def _gaze_files(stem: str, recording: Recording) -> Iterator[File]:
    info = recording.info
    rate_hz = _usual_rate_hz(recording)
    gaze = resample(recording, rate_hz)
    yield _compressed_table_file(stem, np.column_stack([gaze.times_ms, gaze.raw_points_px]).tolist())
    sidecar = {
        "TaskName": TASK,
        "PhysioType": "eyetrack",
        "Columns": ["timestamp", "x_coordinate", "y_coordinate"],
        "SamplingFrequency": rate_hz,
        "StartTime": gaze.times_ms[0] / 1000 if len(gaze.times_ms) else 0.0,
        "RecordedEye": "cyclopean",
        "SampleCoordinateSystem": "gaze-on-screen",
        "EyeTrackingMethod": "appearance-based, from a webcam",
        "ManufacturersModelName": info.camera or "video file",
        "SoftwareVersions": f"Gaze Tracker {info.app_version}",
        "timestamp": {"Description": "Since the recording began", "Units": "ms"},
        "x_coordinate": {"Description": "From the screen's left edge", "Units": "pixel"},
        "y_coordinate": {"Description": "From the screen's top edge", "Units": "pixel"},
        **_calibration_errors(info),
    }
    yield _json_file(stem, sidecar)


def _usual_rate_hz(recording: Recording) -> int:
    """The camera's usual rate as a whole number, from 1 to `MAX_RATE_HZ`."""
    intervals_ms = np.diff(recording.times_ms)
    usual_interval_ms = np.median(intervals_ms) if len(intervals_ms) else NOMINAL_INTERVAL_MS
    rate_hz = 1000 / max(usual_interval_ms, 1000 / MAX_RATE_HZ)
    return max(round(rate_hz), 1)


def _calibration_errors(info: RecordingInfo) -> dict[str, float]:
    """The sidecar's fields for accuracy, in degrees. There are none if the validation saw no gaze."""
    targets = measure_targets(info.validation.targets, info.screen, info.validation.distance_mm)
    if not targets:
        return {}
    errors_deg = np.array([target.accuracy_deg for target in targets])
    return {"AverageCalibrationError": errors_deg.mean(), "MaximalCalibrationError": errors_deg.max()}


def _eye_event_files(stem: str, analysed: AnalysedRecording) -> Iterator[File]:
    fixations = _eye_events(analysed.fixations, "fixation")
    blinks = _eye_events(find_blinks(analysed.recording), "blink")
    if not fixations and not blinks:
        return
    yield _compressed_table_file(stem, sorted(fixations + blinks))
    sidecar = {
        "TaskName": TASK,
        "Description": "Fixations by Olsson's filter, and blinks",
        "Columns": ["onset", "duration", "trial_type"],
        "OnsetSource": "timestamp",
    }
    yield _json_file(stem, sidecar)


def _eye_events(found: Fixations | Blinks, trial_type: str) -> list[_EyeEvent]:
    times_ms = zip(found.start_ms.tolist(), found.duration_ms.tolist(), strict=True)
    return [_EyeEvent(start_ms, duration_ms / 1000, trial_type) for start_ms, duration_ms in times_ms]


def _event_files(stem: str, analysed: AnalysedRecording, pictures: Collection[str]) -> Iterator[File]:
    info = analysed.recording.info
    length_ms = whole_screen(analysed).length_ms
    rows = [_Event(onset=0, duration=length_ms / 1000, trial_type="recording")]
    rows += [_event_row(timed, pictures) for timed in time_events(analysed.recording.events, length_ms)]
    yield File(f"{stem}.tsv", Table(_Event._fields, rows).encode(TSV))
    sidecar = {
        "TaskName": TASK,
        "StimulusPresentation": {
            "ScreenDistance": info.validation.distance_mm / 1000,
            "ScreenOrigin": ["top", "left"],
            "ScreenResolution": [info.screen.width_px, info.screen.height_px],
            "ScreenSize": (info.screen.size_mm / 1000).tolist(),
        },
        "label": {"Description": "A stimulus's name, or a marker's text"},
        "x_px": {"Description": "A stimulus's left edge, or a drift correction", "Units": "pixel"},
        "y_px": {"Description": "The same for its top edge", "Units": "pixel"},
        "width_px": {"Description": "A stimulus's width on the screen", "Units": "pixel"},
        "height_px": {"Description": "Its height", "Units": "pixel"},
    }
    yield _json_file(stem, sidecar)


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
    )


def _json_file(stem: str, content: object) -> File:
    return File(f"{stem}.json", json.dumps(content, indent=1).encode())


def _compressed_table_file(stem: str, rows: Iterable[Iterable[Cell]]) -> File:
    """It has no header, since its sidecar names the columns, and no date, so that exporting again gives the same."""
    return File(f"{stem}.tsv.gz", gzip.compress(encode_rows(rows, dialect=TSV), GZIP_LEVEL, mtime=0))


EXPORTER = Exporter(make_files, check_folder=check_folder)
