"""The kinds of trial, and the columns of a design that describe them. Importing this loads nothing slow."""

from enum import StrEnum


class Kind(StrEnum):
    """What a trial shows, as the `kind` column gives it."""

    TEXT = "text"
    IMAGE = "image"
    SIDE_BY_SIDE = "side by side"
    TALL_PAGE = "tall page"
    VIDEO = "video"
    QUESTION = "question"
    DESKTOP = "desktop"


class Keep(StrEnum):
    """What is kept of the screen during a task on the desktop."""

    NOTHING = "nothing"
    SCREENSHOTS = "screenshots"
    VIDEO = "video"


STIMULUS_COLUMNS = "stimulus", "stimulus_2", "stimulus_3", "stimulus_4"
COLUMNS = (
    "kind",
    "stimulus",
    "text",
    "seconds",
    "keys",
    "block",
    "condition",
    *STIMULUS_COLUMNS[1:],
    "pdf_page",
    "choices",
    "scale",
    "keep",
    "name",
)
SYNONYMS = {
    "stimulus_1": "stimulus",
    "image": "stimulus",
    "file": "stimulus",
    "duration": "seconds",
    "duration_s": "seconds",
    "key": "keys",
}
COLUMNS_OF_EVERY_KIND = "kind", "seconds", "block", "condition", "name"
OWN_COLUMNS = {
    Kind.TEXT: ("text", "keys"),
    Kind.IMAGE: ("stimulus", "pdf_page", "keys"),
    Kind.SIDE_BY_SIDE: (*STIMULUS_COLUMNS, "keys"),
    Kind.TALL_PAGE: ("stimulus", "pdf_page", "keys"),
    Kind.VIDEO: ("stimulus", "keys"),
    Kind.QUESTION: ("text", "choices", "scale"),
    Kind.DESKTOP: ("text", "keep"),
}
KINDS_WITH_FILES = frozenset(kind for kind, columns in OWN_COLUMNS.items() if "stimulus" in columns)
"""These come after a fixation cross."""

ANY_KEY = "any"
CLICK = "click"
NAMED_KEYS = ANY_KEY, CLICK, "space", "enter", "left", "right", "up", "down", "backspace"
"""The `keys` column takes these, and any single letter, digit or sign."""


def takes(kind: Kind, column: str) -> bool:
    """Whether a trial of this kind may fill a column. The researcher's own columns go with any."""
    return column not in COLUMNS or column in COLUMNS_OF_EVERY_KIND or column in OWN_COLUMNS[kind]
