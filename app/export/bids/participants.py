"""participants.tsv and its sidecar: who each subject is, their flags, and the researcher's own columns."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from app.analysis.flags import MEANINGS, describe_flags
from app.analysis.results import Results
from app.export.bids.files import ABOUT_FORMULAS, MISSING, json_file, table_file
from app.export.bids.own_columns import OwnColumns
from app.export.exporter import File
from app.storage.table_reader import plain_names

COLUMNS = "participant_id", "name", "flags"
OTHER_BIDS_COLUMNS = "species", "strain", "strain_rrid", "hed"
"""BIDS gives these meanings that a researcher's column is unlikely to have."""
MAX_AGE_YEARS = 89
"""BIDS allows none higher, for privacy."""


def participant_files(results: Results, subjects: Mapping[str, str]) -> Iterator[File]:
    """The table, with a row for each of the `subjects`, which are by participant, and then its sidecar."""
    own_rows = {each.participant: each.columns for each in results.analysed}
    reserved = [*COLUMNS, *OTHER_BIDS_COLUMNS, *_find_misfits(own_rows.values())]
    own_columns = OwnColumns(own_rows.values(), reserved, of="participant")
    rows = [
        (subject, name, describe_flags(results.flags[name]), *own_columns.cells(own_rows[name]))
        for name, subject in subjects.items()
    ]
    yield table_file("participants", (*COLUMNS, *own_columns.names), sorted(rows))

    meanings = " ".join(f"{flag}: {meaning}." for flag, meaning in MEANINGS.items())
    sidecar = {
        "name": {"Description": f"The participant's name in Gaze Tracker's results. {ABOUT_FORMULAS}"},
        "flags": {"Description": f"Reasons to doubt their data, with semicolons between them. {meanings}"},
        **own_columns.describe(),
    }
    if "age" in sidecar:
        sidecar["age"]["Units"] = "year"
    yield json_file("participants", sidecar)


def _find_misfits(own_rows: Iterable[Mapping[str, str]]) -> set[str]:
    """Those of BIDS's columns under whose name the researcher has a value that BIDS does not allow."""
    is_allowed: dict[str, Callable[[str], bool]] = {
        "age": _is_age,
        "sex": _one_of("male", "female", "other"),
        "handedness": _one_of("left", "right", "ambidextrous"),
    }
    misfits = set()
    for row in own_rows:
        for name, cell in zip(plain_names(list(row)), row.values(), strict=True):
            if name in is_allowed and cell not in ("", MISSING) and not is_allowed[name](cell):
                misfits.add(name)
    return misfits


def _is_age(cell: str) -> bool:
    return bool(re.fullmatch(r"[0-9]+(\.[0-9]+)?", cell)) and float(cell) <= MAX_AGE_YEARS


def _one_of(*levels: str) -> Callable[[str], bool]:
    """A test of a cell. BIDS spells each level in five ways, such as male, Male, MALE, m and M."""
    spellings = set()
    for level in levels:
        initial = level[0]
        spellings |= {level, level.title(), level.upper(), initial, initial.upper()}
    return lambda cell: cell in spellings
