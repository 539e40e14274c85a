"""The folder that an export goes into, which may hold earlier exports and files of the user's own.

| A file that is there                                       | Becomes of it                |
| ---------------------------------------------------------- | ---------------------------- |
| This format's, unchanged since it was written              | It is replaced or removed    |
| Another study's in another format, or one of version 0.2.0 | It goes to a dated subfolder |
| Any other, if the export needs its name                    | It gets a dated name         |
"""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from app.export.draft import Draft, drafting
from app.export.options import ExportOptions
from app.export.receipts import (
    RECEIPTS_FOLDER,
    Receipt,
    digest,
    digest_file,
    fingerprint,
    fingerprints_beside,
    read_receipts,
)
from app.export.unreceipted import find_unreceipted
from app.storage.paths import dated_copy, dated_path
from models.errors import UserError

Writer = Callable[[BinaryIO, Callable[[float], None]], None]
"""It writes into an open file, and tells a function what share of that is done."""
Progress = Callable[[str, float], None]
"""It hears which file is being written, and what share of it is done. It may raise, to give the export up."""


class File(NamedTuple):
    """One file of an export."""

    path: str
    """Within the export's folder, with `/` between its parts."""
    content: bytes | Writer
    """A file that may be too large to hold has a writer."""


class Destination:
    """A folder, which need not exist yet, as an export of some recordings in one format finds it.

    Each earlier export is known by the path of its receipt.
    """

    def __init__(self, folder: Path, format_name: str, recordings: Sequence[Path]) -> None:
        self._folder = folder
        self._format_name = format_name
        self._recordings = recordings
        self._receipts = read_receipts(folder)
        self._unchanged = {path: receipt.unchanged_files(folder) for path, receipt in self._receipts.items()}
        self._in_this_format = {path for path, each in self._receipts.items() if each.format_name == format_name}

    def holds_only_this_format(self) -> bool:
        """Whether every file that is not hidden is an unchanged one of an earlier export in this format."""
        own = self._files_of(self._in_this_format)
        for parent, subfolders, names in os.walk(self._folder):
            subfolders[:] = [name for name in subfolders if not name.startswith(".")]
            if any(Path(parent, name) not in own for name in names if not name.startswith(".")):
                return False
        return True

    def write(
        self, files: Iterable[File], options: ExportOptions, adds_to_earlier: bool, progress: Progress
    ) -> list[str]:
        """Write all of the files or none. Gives a sentence for each change to others that the user would not expect.

        They take the place of earlier exports in this format, unless they add to those of the same study.
        """
        with drafting(self._folder, self._folder / RECEIPTS_FOLDER / f"{self._format_name} draft") as draft:
            receipt = self._write_draft(draft, files, options, progress)
            # The receipt comes first and those that it replaces go last, so that after a kill every file is known.
            receipt_path = self._publish_receipt(draft, receipt)
            of_other_studies = self._exports_of_other_studies(receipt)
            replaced = self._in_this_format
            if adds_to_earlier:
                replaced = replaced & (of_other_studies | self._exports_repeated(receipt))

            new_files = {self._folder / name for name in receipt.files}
            identical = receipt.unchanged_files(self._folder)
            discarded = self._files_of(replaced) | (self._files_of(self._receipts) & new_files) | identical
            for path in sorted(discarded):
                draft.discard(path)
            changes = [
                *self._describe_removed((self._files_of(of_other_studies) & discarded) - new_files),
                *self._move_to_subfolder(draft, (self._files_of(of_other_studies) - discarded) | self._unreceipted()),
                *self._free_names(draft, new_files),
            ]

            for name in receipt.files:
                draft.publish(name)
            for path in (replaced | of_other_studies) - {receipt_path}:
                draft.discard(path)
        return changes

    def _write_draft(self, draft: Draft, files: Iterable[File], options: ExportOptions, progress: Progress) -> Receipt:
        digests = {}
        for name, content in files:
            progress(name, 0.0)
            with draft.writing(name) as file:
                if isinstance(content, bytes):
                    file.write(content)
                else:
                    content(file, partial(progress, name))
            digests[name] = digest_file(draft.path_of(name))
        fingerprints = sorted(map(fingerprint, self._recordings))
        return Receipt(format_name=self._format_name, options=options, recordings=fingerprints, files=digests)

    def _publish_receipt(self, draft: Draft, receipt: Receipt) -> Path:
        """It is named after its content, so that the same export always gives the same folder."""
        content = receipt.encode()
        name = f"{RECEIPTS_FOLDER}/{digest(content)}.json"
        if self._folder / name not in self._receipts:
            with draft.writing(name) as file:
                file.write(content)
            draft.publish(name)
        return self._folder / name

    def _exports_of_other_studies(self, new: Receipt) -> set[Path]:
        if not self._receipts:
            return set()
        study = fingerprints_beside(self._recordings) | set(new.recordings)
        return {path for path, earlier in self._receipts.items() if not study.issuperset(earlier.recordings)}

    def _exports_repeated(self, new: Receipt) -> set[Path]:
        """Those whose recordings are all exported again in the same way, though perhaps under other names."""
        again = set(new.recordings)
        alike = {path: earlier for path, earlier in self._receipts.items() if earlier.options == new.options}
        return {path for path, earlier in alike.items() if again.issuperset(earlier.recordings)}

    def _files_of(self, exports: Iterable[Path]) -> set[Path]:
        return {file for export in exports for file in self._unchanged[export]}

    def _unreceipted(self) -> set[Path]:
        """Once this format has left a receipt, whatever else looks like its files is the user's."""
        return set() if self._in_this_format else find_unreceipted(self._folder, self._format_name)

    def _describe_removed(self, paths: Collection[Path]) -> Iterator[str]:
        if paths:
            yield (
                f"Removed {len(paths)} of the files in {self._folder}, "
                "which an earlier export made from recordings that are not in this study."
            )

    def _move_to_subfolder(self, draft: Draft, paths: Collection[Path]) -> Iterator[str]:
        if paths:
            subfolder = dated_path(self._folder, prefix="until ")
            for path in sorted(paths):
                draft.move(path, subfolder / path.relative_to(self._folder))
            yield f"The files of an earlier export, which may be of another study, are now in {subfolder}."

    def _free_names(self, draft: Draft, needed: Iterable[Path]) -> Iterator[str]:
        for path in sorted(needed):
            if path.is_dir():
                raise UserError(f"The export needs the name {path}, which a folder has.")
            if os.path.lexists(path):
                kept = dated_copy(path)
                draft.move(path, kept)
                yield describe_kept(path, kept)


def describe_kept(path: Path, kept: Path) -> str:
    """The sentence that tells the user where a file of theirs has gone, which had a name that we need."""
    return f"The earlier {path.name} may hold your own work, so it is kept as “{kept.name}”."
