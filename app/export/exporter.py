"""What an export format provides, and the writing of its files, which is the same for every format."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from app.analysis.results import Results
from app.export.options import ExportOptions
from app.storage.recording import INFO_FILE
from calibration.files import write_atomic
from models.errors import UserError


class File(NamedTuple):
    """One file of an export."""

    path: str
    """Within the export's folder, with `/` between its parts."""
    content: bytes


class Exporter(NamedTuple):
    """How one format is made, and what it needs. Each format's module has one, named `EXPORTER`."""

    make_files: Callable[[Results, ExportOptions], Iterable[File]]
    """It raises `UserError` if the recordings do not suit the format."""
    needs_areas: bool = False
    """Whether the areas file must be read into the results."""
    check_folder: Callable[[Path], None] | None = None
    """It raises `UserError` if the format cannot be written into that folder, which may not exist yet."""

    def write(self, results: Results, folder: Path, options: ExportOptions) -> None:
        """Write the format's files into `folder`, which is made if need be. Raises `UserError` or `OSError`."""
        if (folder / INFO_FILE).exists():
            raise UserError(f"The folder {folder} holds a recording, which is never overwritten.")
        if self.check_folder:
            self.check_folder(folder)
        # All are made before any is written, so that a bad recording leaves no half of a dataset.
        files = list(self.make_files(results, options))
        for file in files:
            path = folder / file.path
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomic(path, file.content)
