"""A recording's events.csv: stimuli, trials, responses, markers and gaps."""

import math
import re
from pathlib import Path
from typing import NamedTuple

from app.storage.table_reader import read_columns
from models.errors import UserError

SIZE_COLUMNS = "width_px", "height_px", "image_width_px", "image_height_px"
NUMBER_COLUMNS = "time_ms", "x_px", "y_px", *SIZE_COLUMNS, "trial"
TEXT_COLUMNS = "event", "file", "label", "condition"
NOT_IN_FORMAT_1 = *SIZE_COLUMNS, "file", "label", "condition", "trial"
PICTURE_FILE = re.compile(r"\w+\.(png|jpg)")
"""A bare name, so that a log cannot point outside its recording."""


class LoggedEvent(NamedTuple):
    """A row of events.csv. docs/files.md says which columns each kind of event fills."""

    time_ms: float
    event: str
    x_px: float = math.nan
    y_px: float = math.nan
    width_px: float = math.nan
    height_px: float = math.nan
    image_width_px: float = math.nan
    image_height_px: float = math.nan
    file: str = ""
    label: str = ""
    condition: str = ""
    trial: float = math.nan
    """The number of the study's trial that it belongs to."""


def read_events(path: Path, cut_off: bool) -> list[LoggedEvent]:
    """The events in order of time. If the file was `cut_off`, an unfinished last line is left out."""
    columns = read_columns(path, NUMBER_COLUMNS, TEXT_COLUMNS, optional=NOT_IN_FORMAT_1, cut_off=cut_off)
    events = []
    for row, line in enumerate(columns.lines):
        event = LoggedEvent(
            event=columns.texts["event"][row].lower(),
            file=columns.texts["file"][row],
            label=columns.texts["label"][row],
            condition=columns.texts["condition"][row],
            **{name: float(values[row]) for name, values in columns.numbers.items()},
        )
        if math.isnan(event.time_ms) or (event.event == "stimulus" and not _describes_an_image(event)):
            raise UserError(f"Line {line} of {path} lacks its time, or its image's place, size or file.")
        if event.event == "scroll" and math.isnan(event.y_px):
            raise UserError(f"Line {line} of {path} lacks the place that its page was scrolled to.")
        if event.event in ("trial", "text") and not (event.label and _has_place_and_size(event)):
            raise UserError(f"Line {line} of {path} lacks its trial's label, place or size.")
        events.append(event)
    return sorted(events, key=lambda event: event.time_ms)


def _describes_an_image(event: LoggedEvent) -> bool:
    return _has_place_and_size(event) and bool(PICTURE_FILE.fullmatch(event.file))


def _has_place_and_size(event: LoggedEvent) -> bool:
    has_place = math.isfinite(event.x_px) and math.isfinite(event.y_px)
    sizes_px = event.width_px, event.height_px, event.image_width_px, event.image_height_px
    return has_place and all(size_px >= 1 for size_px in sizes_px)
