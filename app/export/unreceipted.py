"""Recognises what version 0.2.0 exported. It left no receipts, so its files are known by their names and headers."""

from pathlib import Path

HEATMAP_HEADER = b"x_px,y_px,dwell_ms,density"
HEADERS = {
    "tables": {
        "area_results.csv": b"participant,stimulus,area,dwell_ms,",
        "quality.csv": b"participant,recording,seconds,",
        "stimulus_fixations.csv": b"participant,stimulus,viewing,",
    },
    "heatmaps": {"heatmap.csv": HEATMAP_HEADER, "by-stimulus/*.csv": HEATMAP_HEADER},
    "csv": {"* Hz.csv": b"time_ms,x_px,y_px,filtered_x_px,"},
}
"""For each format, the patterns of its tables' paths, and how each table begins."""


def find_unreceipted(folder: Path, format_name: str) -> set[Path]:
    """The files in `folder` that look like an export in this format. Nothing shows whether they were edited since."""
    found = set()
    for pattern, header in HEADERS.get(format_name, {}).items():
        tables = [path for path in folder.glob(pattern) if _begins_with(path, header)]
        found.update(tables)
        if header == HEATMAP_HEADER:
            pictures = [table.with_suffix(".png") for table in tables]
            found.update(picture for picture in pictures if picture.is_file())
    return found


def _begins_with(path: Path, header: bytes) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(header)) == header
