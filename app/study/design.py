"""What the rows of a study's table of trials mean. docs/designing.md describes them for users."""

import math
import re
import textwrap
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from app.storage.cell_numbers import parse_number
from app.storage.names import UniqueNames, comparable, single_spaced
from app.storage.sheet import Row, Sheet
from app.study.files import PDF_SUFFIX, VIDEO_SUFFIXES, StimulusFiles, display_name
from app.study.images import is_tall
from app.study.kinds import ANY_KEY, COLUMNS, KINDS_WITH_FILES, NAMED_KEYS, STIMULUS_COLUMNS, Keep, Kind, takes
from app.study.settings import MAX_SECONDS, Settings

MIN_SECONDS = 0.01
MAX_TEXT_LENGTH = 3000
MAX_CHOICES = 11
MAX_PDF_PAGE = 100_000
NAME_LENGTH = 60
"""A trial that is named after its text takes this much of it."""
CHOICE_SEPARATOR = "|"
KEY_SYNONYMS = {"return": "enter", "spacebar": "space", "mouse": "click"}


class Trial(NamedTuple):
    """A row of the design that makes sense."""

    row: int
    """Its place in the table, from 0."""
    id: str
    """Its name, numbered if an earlier trial has that name."""
    name: str
    """Empty for a task on the desktop that has neither a name nor a text."""
    kind: Kind
    files: tuple[Path, ...]
    pdf_page: int | None
    text: str
    choices: tuple[str, ...]
    """A question's answers or, with a `scale`, the labels that are spread along it."""
    scale: int | None
    seconds: float | None
    keys: tuple[str, ...]
    """Those that end it. With neither these nor seconds, it ends as its kind does: a video when it has played."""
    block: str
    keep: Keep
    condition: str
    columns: Mapping[str, str]
    """The researcher's own."""


class Design(NamedTuple):
    """A table of trials, as it was understood."""

    trials: list[Trial]
    faults: dict[int, str]
    """A sentence for each of the other rows, by its place from 0."""


class BadRow(Exception):
    """Its message ends a sentence that begins with the trial's number."""


def understand(table: Sheet, settings: Settings, files: StimulusFiles) -> Design:
    """Make a trial of each row, or say why that cannot be done. No stimulus is decoded."""
    own_columns = [column for column in table.columns if column not in COLUMNS]
    has_condition_column = any("condition" in row for row in table.rows)
    design = Design(trials=[], faults={})
    ids = UniqueNames(set())
    for index, row in enumerate(table.rows):
        try:
            trial = _make_trial(index, row, settings, files)
        except BadRow as fault:
            design.faults[index] = describe_fault(index, str(fault))
            continue
        columns = {column: row.get(column, "") for column in own_columns}
        condition = row.get("condition", "") if has_condition_column else ", ".join(filter(None, columns.values()))
        own_id = ids.claim(trial.name or trial.kind)
        design.trials.append(trial._replace(id=own_id, columns=columns, condition=single_spaced(condition)))
    return design


def describe_fault(row: int, fault: str) -> str:
    """A sentence about a row, from the words that end it."""
    return f"Trial {row + 1} {fault}."


def kind_of_file(path: Path) -> Kind:
    """How a file is shown unless the design says otherwise."""
    if path.suffix.lower() in VIDEO_SUFFIXES:
        return Kind.VIDEO
    return Kind.TALL_PAGE if is_tall(path) else Kind.IMAGE


def _make_trial(index: int, row: Row, settings: Settings, files: StimulusFiles) -> Trial:
    paths = tuple(_find_file(row[column], files) for column in STIMULUS_COLUMNS if column in row)
    kind = _one_of(Kind, row, "kind") or _guess_kind(row, paths)
    _check_cells(kind, row, paths)
    pdf_page = _whole_number(row, "pdf_page", 1, MAX_PDF_PAGE)
    scale = _whole_number(row, "scale", 2, MAX_CHOICES)
    seconds, keys = _ending(kind, row, settings)
    return Trial(
        row=index,
        id="",
        name=single_spaced(row.get("name", "")) or _usual_name(paths, pdf_page, row.get("text", "")),
        kind=kind,
        files=paths,
        pdf_page=pdf_page,
        text=row.get("text", ""),
        choices=_choices(row, scale) if kind is Kind.QUESTION else (),
        scale=scale,
        seconds=seconds,
        keys=keys,
        block=single_spaced(row.get("block", "")),
        keep=_one_of(Keep, row, "keep") or Keep.NOTHING,
        condition="",
        columns={},
    )


def _find_file(name: str, files: StimulusFiles) -> Path:
    path = files.find(name)
    if path is None:
        raise BadRow(f"needs “{name}”, which is not in the folder {files.folder}")
    return path


def _guess_kind(row: Row, paths: tuple[Path, ...]) -> Kind:
    if len(paths) > 1:
        return Kind.SIDE_BY_SIDE
    if paths:
        return kind_of_file(paths[0])
    if "choices" in row or "scale" in row:
        return Kind.QUESTION
    if "keep" in row:
        return Kind.DESKTOP
    if "text" in row:
        return Kind.TEXT
    raise BadRow("has no stimulus and no text")


def _check_cells(kind: Kind, row: Row, paths: tuple[Path, ...]) -> None:
    """A cell that would have no effect is refused, since its author expects one."""
    for column in row:
        if not takes(kind, column):
            raise BadRow(f"has a cell in the column {column}, which the kind “{kind}” does not use")
    if kind in KINDS_WITH_FILES and not paths:
        raise BadRow("needs a stimulus")
    if kind is Kind.SIDE_BY_SIDE and len(paths) < 2:
        raise BadRow("needs two to four images, in stimulus, stimulus_2 and so on")
    if kind in (Kind.TEXT, Kind.QUESTION) and "text" not in row:
        raise BadRow("needs a text")
    if len(row.get("text", "")) > MAX_TEXT_LENGTH:
        raise BadRow(f"has a text of over {MAX_TEXT_LENGTH:,} characters, so split it over several trials")
    if "pdf_page" in row and paths[0].suffix.lower() != PDF_SUFFIX:
        raise BadRow("has a pdf_page, but its stimulus is not a PDF")


def _usual_name(paths: tuple[Path, ...], pdf_page: int | None, text: str) -> str:
    if pdf_page:
        return f"{display_name(paths[0])}, page {pdf_page}"
    if paths:
        return " + ".join(map(display_name, paths))
    return "".join(textwrap.wrap(single_spaced(text), NAME_LENGTH)[:1])


def _ending(kind: Kind, row: Row, settings: Settings) -> tuple[float | None, tuple[str, ...]]:
    """The seconds and the keys that end a trial."""
    seconds = _number(row, "seconds", MIN_SECONDS, MAX_SECONDS)
    keys = _keys(row)
    if seconds or keys:
        return seconds, keys
    if kind in (Kind.IMAGE, Kind.SIDE_BY_SIDE) and settings.image_seconds:
        return settings.image_seconds, ()
    ends_by_itself = kind in (Kind.VIDEO, Kind.QUESTION, Kind.DESKTOP)
    return None, () if ends_by_itself else (ANY_KEY,)


def _keys(row: Row) -> tuple[str, ...]:
    typed = re.findall(r"[^\s,;|]+", row.get("keys", "").lower())
    keys = tuple(KEY_SYNONYMS.get(key, key) for key in typed)
    for key in keys:
        if len(key) > 1 and key not in NAMED_KEYS:
            raise BadRow(f"has the key “{key}”, which is not one letter or digit, nor one of {', '.join(NAMED_KEYS)}")
    return keys


def _choices(row: Row, scale: int | None) -> tuple[str, ...]:
    typed = re.split(rf"[{CHOICE_SEPARATOR}\n]", row.get("choices", ""))
    choices = tuple(filter(None, map(single_spaced, typed)))
    if scale and choices and (len(choices) < 2 or (scale - 1) % (len(choices) - 1)):
        raise BadRow(f"has choices that do not spread evenly along its scale of {scale}, so label just the two ends")
    if not scale and not 2 <= len(choices) <= MAX_CHOICES:
        raise BadRow(f"needs a scale, or 2 to {MAX_CHOICES} choices with {CHOICE_SEPARATOR} between them")
    if not scale and len(set(choices)) < len(choices):
        raise BadRow("has the same choice twice")
    return choices


def _number(row: Row, column: str, lowest: float, highest: float) -> float | None:
    """None if the cell is empty. Typed by hand, a point is a decimal mark, and a comma may be either."""
    cell = row.get(column, "")
    try:
        number = parse_number(cell, None if "," in cell else ".")
    except ValueError as error:
        raise BadRow(f"has, in the column {column}, {error}") from None
    if math.isnan(number):
        return None
    if not lowest <= number <= highest:
        raise BadRow(f"has {cell} in the column {column}, which must be empty or from {lowest:,} to {highest:,}")
    return number


def _whole_number(row: Row, column: str, lowest: int, highest: int) -> int | None:
    number = _number(row, column, lowest, highest)
    if number is None:
        return None
    if not number.is_integer():
        raise BadRow(f"needs a whole number in the column {column}")
    return int(number)


def _one_of[Word: StrEnum](words: type[Word], row: Row, column: str) -> Word | None:
    if column not in row:
        return None
    try:
        return words(comparable(re.sub("[-_]", " ", row[column])))
    except ValueError:
        raise BadRow(f"has “{row[column]}” in the column {column}, which takes {', '.join(words)}") from None
