"""The picture of each kind of trial that has one. Each function raises `UnusableFile` with the cause."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

from app.study import panels
from app.study.design import Trial
from app.study.files import PDF_SUFFIX
from app.study.images import load_image
from app.study.kinds import Kind
from app.study.pdf import load_page
from app.study.screen_parts import BACKDROP
from models.image_file import DecodedImage, UnusableFile

if TYPE_CHECKING:
    from app.study.video import VideoFrame

MAX_PAGE_HEIGHT_PX = 32_000
MAX_PAGE_PIXELS = 60_000_000
"""Qt draws no more than these. A larger page is kept at a lower resolution."""
MIN_PAGE_SHARPNESS = 0.5
"""A page is refused if that would leave less than this share of the width that could have been shown."""

Size = tuple[int, int]


def load_still(path: Path, pdf_page: int | None, box_px: Size) -> DecodedImage:
    """An image or a PDF's page, no larger than the box."""
    if path.suffix.lower() == PDF_SUFFIX:
        return load_page(path, pdf_page, box_px)
    return load_image(path, box_px)


def load_tall_page(path: Path, pdf_page: int | None, screen_width_px: int) -> DecodedImage:
    """An image or a PDF's page, no wider than the screen."""
    max_height_px = min(MAX_PAGE_HEIGHT_PX, MAX_PAGE_PIXELS // screen_width_px)
    page = load_still(path, pdf_page, (screen_width_px, max_height_px))
    own_width_px, _ = page.size_px
    if page.picture.width < MIN_PAGE_SHARPNESS * min(own_width_px, screen_width_px):
        raise UnusableFile(path, "is too tall to be shown sharply, so split it over several trials")
    return page


def compose(paths: Sequence[Path], box_px: Size) -> tuple[DecodedImage, tuple[tuple[int, int, int, int], ...]]:
    """Images side by side, as large as fits in the box, and where each lies in the stimulus's own pixels."""
    scale = min(box_px[0] / panels.SIZE_PX[0], box_px[1] / panels.SIZE_PX[1])
    canvas = Image.new("RGB", (round(panels.SIZE_PX[0] * scale), round(panels.SIZE_PX[1] * scale)), BACKDROP)
    boxes_px = []
    for path, cell in zip(paths, panels.lay_out(len(paths)), strict=True):
        image = load_still(path, None, box_px)
        boxes_px.append(cell.box_for(image.size_px))
        left, top, right, bottom = (round(edge_px * scale) for edge_px in boxes_px[-1])
        size = max(right - left, 1), max(bottom - top, 1)
        canvas.paste(image.picture.resize(size, Image.Resampling.LANCZOS), (left, top))
    return DecodedImage(canvas, panels.SIZE_PX), tuple(boxes_px)


def of_frame(frame: VideoFrame, box_px: Size) -> DecodedImage:
    """A frame of a video, no larger than the box."""
    from av.video.reformatter import VideoReformatter

    pixels = frame.to_bgra(frame.size_px, VideoReformatter())
    picture = Image.frombuffer("RGB", frame.size_px, pixels.tobytes(), "raw", "BGRX", 0, 1)
    picture.thumbnail(box_px)
    return DecodedImage(picture, frame.size_px, is_jpeg=True)


def make_thumbnail(trial: Trial, box_px: Size) -> Image.Image:
    """A small picture of a trial that has files: the top of a tall page, and the first frame of a video."""
    width_px, height_px = box_px
    match trial.kind:
        case Kind.SIDE_BY_SIDE:
            composed, _ = compose(trial.files, box_px)
            return composed.picture
        case Kind.TALL_PAGE:
            page = load_still(trial.files[0], trial.pdf_page, (width_px, MAX_PAGE_HEIGHT_PX)).picture
            return page.crop((0, 0, page.width, min(page.height, height_px)))
        case Kind.VIDEO:
            from app.study.video import read_frames  # FFmpeg is loaded only for a study that needs it.

            with closing(read_frames(trial.files[0])) as frames:
                return of_frame(next(frames), box_px).picture
    return load_still(trial.files[0], trial.pdf_page, box_px).picture
