"""A BIDS 1.11 dataset, with each recording as an eye-tracking `physio` run."""

import gzip
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from importlib.metadata import version

import numpy as np

from app.analysis.blinks import Blinks, find_blinks
from app.analysis.fixations import Fixations
from app.analysis.results import Results
from app.analysis.timeline import SCREEN_CHANGES
from app.analysis.viewings import AnalysedRecording
from app.export.resample import resample
from app.storage.gaps import durations_ms
from app.storage.names import unique
from app.storage.recording import STIMULI_FOLDER, Recording
from app.storage.table_writer import Cell, Dialect, encode_rows
from calibration.validation.quality import measure_targets

TASK = "viewing"
README = """Gaze recorded with an ordinary webcam by Gaze Tracker.

Each run holds the unfiltered gaze of both eyes together, in screen pixels from the top left, resampled to the
camera's usual rate. Fixations and blinks are in its physioevents file, and stimuli and markers in its events file.
"""


def bids_files(results: Results) -> Iterator[tuple[str, bytes]]:
    """Each file's path within the dataset, and its content."""
    taken, runs = set[str](), Counter[str]()
    names = dict.fromkeys(each.participant for each in results.analysed)
    subjects = {name: "sub-" + unique(_label(name), taken, "{}x{}") for name in names}
    made_by = [{"Name": "Gaze Tracker", "Version": version("arenet-gaze-tracker")}]
    yield (
        "dataset_description.json",
        _json(Name="Webcam eye tracking", BIDSVersion="1.11.1", DatasetType="raw", GeneratedBy=made_by),
    )
    yield "README", README.encode()
    yield "participants.tsv", _tsv([["participant_id"], *([subject] for subject in subjects.values())])
    pictures = {
        stimulus.file: stimulus.picture
        for stimulus in results.viewings
        if stimulus.picture and stimulus.picture.exists()
    }
    for file, picture in pictures.items():
        yield f"{STIMULI_FOLDER}/{file}", picture.read_bytes()
    for each in sorted(results.analysed, key=lambda each: each.recording.info.started.timestamp()):
        runs[subject := subjects[each.participant]] += 1
        stem = f"{subject}/beh/{subject}_task-{TASK}_run-{runs[subject]}"
        for suffix, content in (*_gaze_files(each), *_event_files(each.recording, set(pictures))):
            yield f"{stem}_{suffix}", content


def _gaze_files(analysed: AnalysedRecording) -> Iterator[tuple[str, bytes]]:
    recording, info = analysed.recording, analysed.recording.info
    rate_hz = max(round(1000 / max(durations_ms(recording.times_ms)[-1:].sum(), 1)), 1)
    rows = resample(recording, 1000 / rate_hz)[:, :3]
    qualities = measure_targets(info.validation.targets, info.screen, info.validation.distance_mm)
    errors_deg = np.array([quality.accuracy_deg for quality in qualities])
    errors = (
        {"AverageCalibrationError": errors_deg.mean(), "MaximalCalibrationError": errors_deg.max()}
        if len(errors_deg)
        else {}
    )
    yield "recording-eye1_physio.tsv.gz", gzip.compress(_tsv(rows.tolist()), 6, mtime=0)
    yield (
        "recording-eye1_physio.json",
        _json(
            TaskName=TASK,
            PhysioType="eyetrack",
            Columns=["timestamp", "x_coordinate", "y_coordinate"],
            SamplingFrequency=rate_hz,
            StartTime=rows[:1, 0].sum() / 1000,
            RecordedEye="cyclopean",
            SampleCoordinateSystem="gaze-on-screen",
            EyeTrackingMethod="appearance-based, from a webcam",
            ManufacturersModelName=info.camera or "video file",
            SoftwareVersions=f"Gaze Tracker {info.app_version}",
            timestamp={"Description": "Since the recording began", "Units": "ms"},
            x_coordinate={"Description": "From the screen's left edge", "Units": "pixel"},
            y_coordinate={"Description": "From the screen's top edge", "Units": "pixel"},
            **errors,
        ),
    )
    found: list[tuple[str, Fixations | Blinks]] = [("fixation", analysed.fixations), ("blink", find_blinks(recording))]
    spans = sorted(
        (start_ms, lasting_ms / 1000, kind)
        for kind, table in found
        for start_ms, lasting_ms in zip(table.start_ms.tolist(), table.duration_ms.tolist(), strict=True)
    )
    if spans:
        yield "recording-eye1_physioevents.tsv.gz", gzip.compress(_tsv(spans), 6, mtime=0)
        yield (
            "recording-eye1_physioevents.json",
            _json(
                TaskName=TASK,
                Description="Fixations by Olsson's filter, and blinks",
                Columns=["onset", "duration", "trial_type"],
                OnsetSource="timestamp",
            ),
        )


def _event_files(recording: Recording, pictures: set[str]) -> Iterator[tuple[str, bytes]]:
    info, ends_ms = recording.info, (recording.times_ms + durations_ms(recording.times_ms)).max()
    rows: list[list[Cell]] = [[0, ends_ms / 1000, "recording", *[None] * 6]]
    for event in reversed(recording.events):
        lasting_ms = max(ends_ms - event.time_ms, 0) if event.event in ("stimulus", "cross") else 0
        ends_ms = event.time_ms if event.event in SCREEN_CHANGES else ends_ms
        file = event.file if event.file in pictures else None
        rows.append([event.time_ms / 1000, lasting_ms / 1000, event.event, file, event.label or None, *event[2:6]])
    places = {"x_px": "A stimulus's left edge, or a drift correction", "y_px": "The same for its top edge"}
    places |= {"width_px": "A stimulus's width on the screen", "height_px": "Its height"}
    header = ["onset", "duration", "trial_type", "stim_file", "label", *places]
    yield "events.tsv", _tsv([header, rows[0], *rows[:0:-1]])
    yield (
        "events.json",
        _json(
            TaskName=TASK,
            StimulusPresentation={
                "ScreenDistance": info.validation.distance_mm / 1000,
                "ScreenOrigin": ["top", "left"],
                "ScreenResolution": [info.screen.width_px, info.screen.height_px],
                "ScreenSize": (info.screen.size_mm / 1000).tolist(),
            },
            label={"Description": "A stimulus's name, or a marker's text"},
            **{name: {"Description": text, "Units": "pixel"} for name, text in places.items()},
        ),
    )


def _label(name: str) -> str:
    return re.sub("[^A-Za-z0-9]", "", unicodedata.normalize("NFKD", name))[:40] or "x"


def _json(**fields: object) -> bytes:
    return json.dumps(fields, indent=1).encode()


def _tsv(rows: Iterable[Iterable[Cell]]) -> bytes:
    return encode_rows(rows, dialect=Dialect(separator="\t", missing="n/a"))
