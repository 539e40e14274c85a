"""The pages of a PDF as pictures."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from models.image_file import DecodedImage, UnusableFile

if TYPE_CHECKING:
    from pypdfium2 import PdfDocument

PIXELS_PER_POINT = 150 / 72
"""Results and areas on a page are in its pixels at 150 dpi, whatever the screen."""
_PDFIUM = threading.Lock()
"""The library may be used by only one thread at a time, even for different files."""


def count_pages(path: Path) -> int:
    """Raises `UnusableFile` if the file cannot be opened."""
    with _opened(path) as document:
        return len(document)


def load_page(path: Path, number: int | None, box_px: tuple[int, int]) -> DecodedImage:
    """The page of this number, from 1, as large as fits in the box. With None, it must be the only one."""
    with _opened(path) as document:
        count = len(document)
        if number is None and count > 1:
            raise UnusableFile(path, f"has {count} pages, so say which in the column pdf_page")
        if (number or 1) > count:
            raise UnusableFile(path, f"ends at page {count}")
        page = document[(number or 1) - 1]
        width_pt, height_pt = page.get_size()
        with closing(page.render(scale=min(box_px[0] / width_pt, box_px[1] / height_pt))) as bitmap:
            picture = bitmap.to_pil().convert("RGB")
    size_px = max(round(width_pt * PIXELS_PER_POINT), 1), max(round(height_pt * PIXELS_PER_POINT), 1)
    return DecodedImage(picture, size_px)


@contextmanager
def _opened(path: Path) -> Iterator[PdfDocument]:
    import pypdfium2  # It is slow to import, and most studies have no PDF.

    with _PDFIUM:
        try:
            with closing(pypdfium2.PdfDocument(path)) as document:
                yield document
        except pypdfium2.PdfiumError as error:
            raise UnusableFile(path, "is damaged, needs a password, or is not a PDF") from error
