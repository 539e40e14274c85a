"""The label of each participant as a subject, which may have only ASCII letters and digits."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from app.export.receipts import digest
from app.storage.names import comparable, unique

MAX_LETTERS = 40
CODE_LENGTH = 6


def name_subjects(participants: Iterable[str]) -> dict[str, str]:
    """Each participant's subject, such as "sub-P01", whatever order they are given in.

    A label is the name's letters and digits. Where those are too few to tell who it is, a code for the name follows.
    """
    letters = {participant: _ascii_letters(participant) for participant in sorted(participants)}
    uses = Counter(each.casefold() for each in letters.values())
    taken: set[str] = set()
    subjects = {}
    for participant, label in letters.items():
        is_shared = uses[label.casefold()] > 1 and label != participant
        if is_shared or not label or len(label) < _count_letters(participant):
            label += "x" + digest(comparable(participant).encode(errors="replace"))[:CODE_LENGTH]
        subjects[participant] = "sub-" + unique(label, taken, pattern="{}x{}")
    return subjects


def _ascii_letters(name: str) -> str:
    accents_apart = unicodedata.normalize("NFKD", name)
    return re.sub("[^A-Za-z0-9]", "", accents_apart)[:MAX_LETTERS]


def _count_letters(name: str) -> int:
    """The letters and digits of any script."""
    return sum(character.isalnum() for character in unicodedata.normalize("NFKD", name))
