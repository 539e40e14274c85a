"""Turns what users type into names for files and folders."""

import unicodedata
from functools import cache
from urllib.parse import unquote

from pathvalidate import is_valid_filename

MAX_NAME_BYTES = 200
"""It leaves room for a date and a suffix within the usual limit of 255."""
TIME_IN_NAMES = "%Y-%m-%d %H.%M.%S"
NUMBERED = "{} ({})"
"""The usual pattern for a name and the number that sets it apart."""


def safe_name(text: str) -> str:
    """A file name that every system takes. `original_name` turns it back, unless it had to be cut."""
    text = text.strip().encode(errors="replace").decode()
    name = "".join(_safe_character(character) for character in text)
    if name.endswith("."):  # Windows would drop it.
        name = name[:-1] + _escaped(".")
    name = name.encode()[:MAX_NAME_BYTES].decode(errors="ignore")
    is_hidden = name.startswith(".")
    stem = name.partition(".")[0].strip()
    is_device = bool(stem) and not is_valid_filename(stem)  # On Windows, such as NUL.
    return _escaped(name[0]) + name[1:] if is_hidden or is_device else name


def original_name(name: str) -> str:
    """What was typed, from its `safe_name`."""
    return unquote(name)


def single_spaced(text: str) -> str:
    """Text on one line, with one space between its words and none round it."""
    return " ".join(text.split())


def comparable(name: str) -> str:
    """A name without what may differ each time it is typed: letter case, spaces, and how accents are encoded."""
    return single_spaced(unicodedata.normalize("NFC", name)).casefold()


class UniqueNames:
    """Gives out names that differ in more than letter case, by numbering those that are taken.

    It remembers how far each name's numbers have got, so thousands of one name take no longer than as many others.
    """

    def __init__(self, taken: set[str], pattern: str = NUMBERED) -> None:
        """`taken` has the casefolded names that are in use, and gains each that is given out."""
        self._taken = taken
        self._pattern = pattern
        self._last_numbers: dict[str, int] = {}

    def claim(self, name: str) -> str:
        """`name` if it is free, and otherwise with the lowest number from 2 that makes it so."""
        free = name
        number = self._last_numbers.get(name.casefold(), 1)
        while free.casefold() in self._taken:
            number += 1
            free = self._pattern.format(name, number)
        self._last_numbers[name.casefold()] = number
        self._taken.add(free.casefold())
        return free


def unique(name: str, taken: set[str], pattern: str = NUMBERED) -> str:
    """`name`, numbered by `pattern` if `taken` has it in any letter case. The result is added to `taken`.

    Each call counts up from 2, so where one name may come hundreds of times, keep a `UniqueNames` instead.
    """
    return UniqueNames(taken, pattern).claim(name)


@cache
def _safe_character(character: str) -> str:
    is_allowed = character != "%" and is_valid_filename(f"a{character}a")
    return character if is_allowed else _escaped(character)


def _escaped(character: str) -> str:
    """As in a URL. The standard `quote` would leave letters and dots as they are."""
    return "".join(f"%{byte:02X}" for byte in character.encode())
