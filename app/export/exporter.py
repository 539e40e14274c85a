"""What an export format provides, and the writing of its files, which is the same for every format."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from app.analysis.results import Results
from app.export.destination import Destination, File, Progress
from app.export.options import ExportOptions
from app.storage.finding import holds_recording
from models.errors import UserError


class Exporter(NamedTuple):
    """How one format is made, and what it needs. Each format's module has one, named `EXPORTER`."""

    make_files: Callable[[Results, ExportOptions], Iterable[File]]
    """It raises `UserError` if the recordings do not suit the format."""
    needs_areas: bool = False
    """Whether the areas file must be read into the results."""
    needs_own_folder: bool = False
    """Whether no other file may lie among the format's own, not even the notes on the results."""
    adds_to_earlier: bool = False
    """Whether each file is of one recording alone, so that those of an earlier export of the study stay true."""
    name: str = "export"
    """The list of formats fills it in."""

    def write(
        self, results: Results, folder: Path, options: ExportOptions, progress: Progress = lambda name, share: None
    ) -> list[str]:
        """Write the format's files into `folder`, which is made if need be. Gives what to tell of other files there.

        After `UserError`, `OSError` or an interrupt, the folder is as it was.
        """
        if holds_recording(folder):
            raise UserError(f"The folder {folder} holds a recording, which is never overwritten.")
        destination = Destination(folder, self.name, [each.recording.folder for each in results.analysed])
        if self.needs_own_folder and not destination.holds_only_this_format():
            raise UserError(
                f"The {self.name} format needs a new or empty folder, or one with only its own unchanged files, "
                f"and {folder} is not empty."
            )
        return destination.write(self._files(results, options), options, self.adds_to_earlier, progress)

    def _files(self, results: Results, options: ExportOptions) -> Iterator[File]:
        yield from self.make_files(results, options)
        notes = results.notes()
        if notes and not self.needs_own_folder:
            lines = "".join(f"{note}\n" for note in notes)
            yield File(f"notes on {self.name}.txt", lines.encode(errors="replace"))
