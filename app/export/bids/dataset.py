"""The files of a whole dataset: its description, its subjects, its stimuli and its runs."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from app.analysis.catalogue import edition_shown
from app.analysis.results import Results
from app.analysis.viewings import in_order_of_time
from app.export.bids.events import EventTables
from app.export.bids.files import TASK, json_file
from app.export.bids.participants import participant_files
from app.export.bids.runs import run_files
from app.export.bids.subjects import name_subjects
from app.export.exporter import Exporter, File
from app.export.options import ExportOptions
from app.storage.recording import STIMULI_FOLDER
from app.storage.release import app_version

README = """Gaze recorded with an ordinary webcam by Gaze Tracker.

Each run holds the unfiltered gaze of both eyes together, in screen pixels from the top left, resampled to the
camera's usual rate. Fixations and blinks are in its physioevents file, and stimuli and markers in its events file.
There, the row of a trial's onset has its number, condition and response, and the researcher's own columns.
participants.tsv says who each subject is, and gives any reasons to doubt their data.
"""


def make_files(results: Results, options: ExportOptions) -> Iterator[File]:
    """The description comes last, since without it no tool takes a folder for a dataset."""
    subjects = name_subjects(results.participants)
    yield from participant_files(results, subjects)

    pictures = _surviving_pictures(results)
    for name, path in sorted(pictures.items()):
        yield File(f"{STIMULI_FOLDER}/{name}", path.read_bytes())

    event_tables = EventTables(results, pictures)
    runs: Counter[str] = Counter()
    for analysed in in_order_of_time(results.analysed):
        subject = subjects[analysed.participant]
        runs[subject] += 1
        yield from run_files(f"{subject}/beh/{subject}_task-{TASK}_run-{runs[subject]}", analysed, event_tables)

    yield File("README", README.encode())
    yield _description_file()


def _surviving_pictures(results: Results) -> dict[str, Path]:
    """Where a copy of each image is, by the name of its file."""
    editions = {
        edition_shown(event, each.recording.folder)
        for each in results.analysed
        for event in each.recording.events
        if event.event == "stimulus"
    }
    pictures = {}
    for edition in sorted(editions, key=lambda each: each.name):
        picture = results.catalogue.picture_of(edition)
        if picture:
            pictures[edition.file] = picture
    return pictures


def _description_file() -> File:
    description = {
        "Name": "Webcam eye tracking",
        "BIDSVersion": "1.11.1",
        "DatasetType": "raw",
        "GeneratedBy": [{"Name": "Gaze Tracker", "Version": app_version()}],
    }
    return json_file("dataset_description", description)


EXPORTER = Exporter(make_files, needs_own_folder=True)
