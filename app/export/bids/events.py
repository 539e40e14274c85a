"""A run's events.tsv and its sidecar: stimuli, trials and markers. The row of a trial's onset describes that trial."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from app.analysis.results import Results
from app.analysis.timeline import ONSET_EVENTS, TimedEvent, time_events
from app.analysis.viewings import AnalysedRecording, Trial
from app.export.bids.files import ABOUT_FORMULAS, TASK, json_file, table_file
from app.export.bids.own_columns import OwnColumns
from app.export.exporter import File
from app.storage.recording import RecordingInfo
from app.study.kinds import Kind

OTHER_BIDS_COLUMNS = "channel", "hed"
"""BIDS gives these meanings that a researcher's column is unlikely to have."""
DESCRIPTIONS = {
    "label": {"Description": f"A stimulus's or a trial's name, a response, or a marker's text. {ABOUT_FORMULAS}"},
    "x_px": {
        "Description": "The left edge of a stimulus or a scrolled page, a click, or a drift correction",
        "Units": "pixel",
    },
    "y_px": {"Description": "The same, down the screen", "Units": "pixel"},
    "width_px": {"Description": "A stimulus's width on the screen", "Units": "pixel"},
    "height_px": {"Description": "Its height", "Units": "pixel"},
    "condition": {"Description": "A trial's condition"},
    "trial": {
        "Description": "A trial's number in this participant's order. Only the row of its onset has one.",
        "Format": "integer",
    },
    "kind": {"Description": f"What a study's trial showed: {', '.join(Kind)}"},
    "block": {"Description": "The block of the study's design that a trial belongs to"},
    "response": {"Description": f"The key, click or answer that ended a trial. {ABOUT_FORMULAS}"},
    "response_time": {"Description": "From a trial's onset to its response", "Units": "s"},
    "finished": {
        "Description": "Whether a study's trial ran to its end",
        "Levels": {"yes": "It ran to its end", "no": "It was broken off, and a later run may have it again"},
    },
}


class _Row(NamedTuple):
    """A row of the table, up to the researcher's own columns. Its onset, duration and response time are in seconds."""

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
    trial: int | None = None
    kind: str | None = None
    block: str | None = None
    response: str | None = None
    response_time: float | None = None
    finished: str | None = None


class EventTables:
    """Makes the events files of a dataset's runs, all with the same columns."""

    def __init__(self, results: Results, pictures: Collection[str]) -> None:
        """`pictures` are the files in the dataset's stimuli."""
        self._everyone = results.everyone
        self._pictures = pictures
        runs = [each.recording.info.run for each in results.analysed]
        own_rows = [planned.columns for run in runs if run for planned in run.trials]
        self._own_columns = OwnColumns(own_rows, reserved=(*_Row._fields, *OTHER_BIDS_COLUMNS), of="trial")

    def files(self, stem: str, analysed: AnalysedRecording) -> Iterator[File]:
        """One recording's table and its sidecar."""
        length_ms = self._everyone.whole_of(analysed).length_ms
        whole = _Row(onset=0, duration=length_ms / 1000, trial_type="recording")
        rows = [[*whole, *self._own_columns.cells({})]]

        events = time_events(analysed.recording.events, length_ms)
        for timed, trial in zip(events, self._trials_begun(events, analysed), strict=True):
            row = _event_row(timed, self._pictures)
            if trial:
                row = _add_trial(row, trial)
            rows.append([*row, *self._own_columns.cells(trial.columns if trial else {})])

        yield table_file(stem, [*_Row._fields, *self._own_columns.names], rows)
        sidecar = {
            "TaskName": TASK,
            "StimulusPresentation": _describe_screen(analysed.recording.info),
            **DESCRIPTIONS,
            **self._own_columns.describe(),
        }
        yield json_file(stem, sidecar)

    def _trials_begun(self, events: Sequence[TimedEvent], analysed: AnalysedRecording) -> Iterator[Trial | None]:
        """The trial that each of a recording's events begins, if any. Two may begin at one time.

        These are the recording's own trials, since the results drop one that was broken off and later shown again.
        """
        trials_by_start_ms: dict[float, deque[Trial]] = defaultdict(deque)
        for shown in self._everyone.trials_of(analysed):
            trials_by_start_ms[shown.viewing.trial.start_ms].append(shown.viewing.trial)
        for timed in events:
            trials = trials_by_start_ms.get(timed.event.time_ms)
            is_onset = timed.event.event in ONSET_EVENTS and timed.duration_ms > 0
            yield trials.popleft() if trials and is_onset else None


def _event_row(timed: TimedEvent, pictures: Collection[str]) -> _Row:
    event = timed.event
    return _Row(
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


def _add_trial(row: _Row, trial: Trial) -> _Row:
    """A trial that no study planned, such as a script's, has only its number."""
    if trial.planned is None:
        return row._replace(trial=trial.number)
    return row._replace(
        trial=trial.number,
        kind=trial.planned.kind,
        block=trial.planned.block,
        response=trial.response,
        response_time=trial.reaction_ms / 1000,
        finished="yes" if trial.is_finished else "no",
    )


def _describe_screen(info: RecordingInfo) -> dict[str, object]:
    """Its distance and size are in metres."""
    return {
        "ScreenDistance": info.validation.distance_mm / 1000,
        "ScreenOrigin": ["top", "left"],
        "ScreenResolution": [info.screen.width_px, info.screen.height_px],
        "ScreenSize": (info.screen.size_mm / 1000).tolist(),
    }
