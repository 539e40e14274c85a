"""What each export into a folder wrote there, by which a later one tells our files from the user's."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from app.export.options import ExportOptions
from app.storage.recording import EVENTS_FILE, INFO_FILE

RECEIPTS_FOLDER = ".gaze-tracker"


class Receipt(BaseModel):
    """One export."""

    format_name: str
    options: ExportOptions
    recordings: list[str]
    """The `fingerprint` of each recording that it was made from."""
    files: dict[str, str]
    """The `digest` of each file, by its path within the export's folder."""

    def encode(self) -> bytes:
        """The content of its file."""
        return self.model_dump_json(indent=1).encode()

    def unchanged_files(self, folder: Path) -> set[Path]:
        """Those of its files that are still in `folder`, exactly as they were written."""
        return {folder / name for name, written in self.files.items() if _is_unchanged(folder, name, written)}


def read_receipts(folder: Path) -> dict[Path, Receipt]:
    """The receipts in an export's folder, by their files. A damaged one vouches for nothing."""
    receipts = {}
    for path in sorted((folder / RECEIPTS_FOLDER).glob("*.json")):
        with suppress(ValidationError):
            receipts[path] = Receipt.model_validate_json(path.read_bytes())
    return receipts


def digest(content: bytes) -> str:
    """The SHA-256 of some content, in hexadecimal."""
    return hashlib.sha256(content).hexdigest()


def digest_file(path: Path) -> str:
    """The `digest` of a file's content."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fingerprint(recording: Path) -> str:
    """What tells the recording in a folder from every other, wherever it is moved, and gives away no name."""
    parts = []
    for name in (INFO_FILE, EVENTS_FILE):
        with suppress(OSError):
            parts.append((recording / name).read_bytes())
    return digest(b"".join(parts))


def fingerprints_beside(recordings: Iterable[Path]) -> set[str]:
    """The fingerprints of some recordings and of the rest of their studies."""
    studies = {recording.resolve().parent for recording in recordings}
    return {fingerprint(info.parent) for study in studies for info in study.glob(f"*/{INFO_FILE}")}


def _is_unchanged(folder: Path, name: str, written: str) -> bool:
    """A receipt comes with any folder that is copied, so it is never believed of a file outside that folder."""
    path = folder / name
    if not path.is_file() or path.is_symlink() or not path.resolve().is_relative_to(folder.resolve()):
        return False
    return digest_file(path) == written
