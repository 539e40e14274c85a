"""Keeps the folders of the computer that builds the bundle out of it, since they often hold someone's name."""

import marshal
import subprocess
import sys
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from PyInstaller.archive.readers import CArchiveReader

from contents import Entry
from layout import ROOT, WORK, BuildError

PYTHON_ARCHIVE = "z"
"""PyInstaller's code for the archive of modules within a program."""


def private_folders() -> list[bytes]:
    """The checkout, the Python and the home folder, longest first. Those that everyone has are left out."""
    given = [ROOT, Path(sys.prefix), Path(sys.base_prefix), Path.home()]
    folders = {*given, *(folder.resolve() for folder in given)}
    private = [folder for folder in folders if len(folder.parts) > 2 and not folder.is_relative_to("/usr")]
    return sorted(map(bytes, private), key=len, reverse=True)


def blank_out(content: bytes, folders: Iterable[bytes]) -> bytes:
    """Overwrite each mention of these folders. The length stays, so that a compiled file still works."""
    for folder in folders:
        content = content.replace(folder, b"/".ljust(len(folder), b"_"))
    return content


def cleaned_copy(entry: Entry) -> Entry:
    """One of Python's files on Linux, without its debugging symbols or the folder that it was installed in."""
    copy = WORK / "cleaned" / entry.name
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_bytes(blank_out(Path(entry.source).read_bytes(), private_folders()))
    if entry.kind != "DATA":
        subprocess.run(["strip", "--strip-unneeded", copy], check=True)
    return entry._replace(source=str(copy))


def check_for_traces(files: Iterable[Path], programs: Iterable[Path], folders: Sequence[bytes]) -> None:
    """Raise `BuildError` if any of the files, or a module within one of the programs, names one of the folders."""
    found = [
        f"{name} names {folder.decode()}"
        for parts in (*map(_parts_of_file, files), *map(_parts_of_program, programs))
        for name, content in parts
        for folder in folders
        if folder in content
    ]
    if found:
        raise BuildError("The bundle holds paths of this computer.\n" + "\n".join(found))


def _parts_of_file(path: Path) -> Iterator[tuple[str, bytes]]:
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            yield from ((name, archive.read(name)) for name in archive.namelist())
    else:
        yield path.name, path.read_bytes()


def _parts_of_program(path: Path) -> Iterator[tuple[str, bytes]]:
    archive = CArchiveReader(str(path))
    for name, (*_, kind) in archive.toc.items():
        if kind == PYTHON_ARCHIVE:
            modules = archive.open_embedded_archive(name)
            yield from ((module, marshal.dumps(modules.extract(module))) for module in modules.toc)
        else:
            yield name, archive.extract(name)
