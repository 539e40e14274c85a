"""New rows for a study's table, from files that lie anywhere. Each file is copied into the study."""

from collections.abc import Sequence
from pathlib import Path

from app.storage.run_info import MAX_PANELS
from app.storage.sheet import Row
from app.study.design import kind_of_file
from app.study.files import PDF_SUFFIX, StimulusFiles
from app.study.kinds import STIMULUS_COLUMNS, Kind
from app.study.pdf import count_pages
from app.study.study import read_design
from models.errors import UserError


def rows_for_files(paths: Sequence[Path], files: StimulusFiles) -> list[Row]:
    """A trial for each image and video, and for each page of a PDF."""
    rows: list[Row] = []
    for path in paths:
        row = {"kind": kind_of_file(path).value, "stimulus": _copy_in(path, files)}
        if path.suffix.lower() == PDF_SUFFIX:
            rows += [row | {"pdf_page": str(page)} for page in range(1, count_pages(path) + 1)]
        else:
            rows.append(row)
    return rows


def rows_for_side_by_side(paths: Sequence[Path], files: StimulusFiles) -> list[Row]:
    """One trial that shows these images together."""
    if not 2 <= len(paths) <= MAX_PANELS:
        raise UserError(f"Choose two to four images to show side by side, and not {len(paths)}.")
    names = [_copy_in(path, files) for path in paths]
    return [{"kind": Kind.SIDE_BY_SIDE.value, **dict(zip(STIMULUS_COLUMNS, names, strict=False))}]


def rows_from_table(path: Path, files: StimulusFiles) -> list[Row]:
    """The trials in a spreadsheet. Its stimuli are sought from its own folder, and in `stimuli` there."""
    beside_table = StimulusFiles(path.parent)

    def copied(name: str) -> str:
        source = path.parent / name.replace("\\", "/")
        found = source if source.is_file() else beside_table.find(name)
        return _copy_in(found, files) if found else name

    return [
        {column: copied(cell) if column in STIMULUS_COLUMNS else cell for column, cell in row.items()}
        for row in read_design(path).rows
    ]


def _copy_in(path: Path, files: StimulusFiles) -> str:
    """The copy's name. A link that leads nowhere keeps its own, so that its row says what is missing."""
    return files.name_of(files.add(path)) if path.exists() else path.name
