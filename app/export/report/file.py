"""Saves a report without losing anything that the user wrote.

A report ends with a seal, which is a digest of all before it and so shows whether it has been edited.
"""

from pathlib import Path

from app.export.destination import describe_kept
from app.export.receipts import digest
from app.storage.paths import dated_copy
from calibration.files import write_atomic
from models.errors import UserError

SIGNS_OF_A_REPORT = b"<title>Gaze report", b"Content-Security-Policy"
SIGNS_WITHIN_BYTES = 1000
SEAL_START = b"\n<!-- Written by Gaze Tracker, with the SHA-256 "


def check_replaceable(path: Path) -> None:
    """Raise `UserError` if anything but a report is at `path`."""
    if path.exists() and not _is_report(path):
        raise UserError(f"{path} exists and is not a Gaze Tracker report, so it will not be replaced.")


def save_report(path: Path, page: bytes) -> list[str]:
    """Save a page. An earlier report that may have been edited is kept beside it, and a sentence says so."""
    changes = []
    if path.exists():
        earlier = path.read_bytes()
        earlier_page, _, _ = earlier.rpartition(SEAL_START)
        if earlier and earlier != _sealed(earlier_page):
            kept = dated_copy(path)
            write_atomic(kept, earlier)
            changes.append(describe_kept(path, kept))
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomic(path, _sealed(page))
    return changes


def _is_report(path: Path) -> bool:
    """An empty file counts too, since it has nothing to lose."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(SIGNS_WITHIN_BYTES)
    return not start or all(sign in start for sign in SIGNS_OF_A_REPORT)


def _sealed(page: bytes) -> bytes:
    return page + SEAL_START + digest(page).encode() + b" -->\n"
