"""The `blinks` format: every blink of the study in one table."""

from collections.abc import Iterator

from app.analysis.blinks import find_blinks
from app.analysis.results import Results
from app.export.exporter import Exporter, File
from app.export.options import ExportOptions
from app.storage.table_writer import Table


def make_files(results: Results, options: ExportOptions) -> Iterator[File]:
    """One file, with a row for each blink."""
    rows = []
    for analysed in results.analysed:
        blinks = find_blinks(analysed.recording)
        for start_ms, duration_ms in zip(blinks.start_ms, blinks.duration_ms, strict=True):
            rows.append((analysed.participant, start_ms, duration_ms))
    yield File("blinks.csv", Table(["participant", "start_ms", "duration_ms"], rows).encode())


EXPORTER = Exporter(make_files)
