"""The `heatmaps` format: a table and a picture of the whole screen, and of each image or trial."""

from collections.abc import Iterator

from app.analysis.heatmap import Heatmap
from app.analysis.pictures import backdrop, encode_png
from app.analysis.results import Results
from app.analysis.viewings import whole_screen
from app.export.exporter import Exporter, File
from app.export.options import ExportOptions
from app.storage.names import safe_name, unique
from app.storage.recording import HEATMAP_PICTURE_FILE, HEATMAP_TABLE_FILE
from app.study.stimulus import Stimulus, bare_screen
from calibration.screen import Screen
from models.errors import UserError

IMAGES_FOLDER = "by-stimulus"
MAX_IMAGE_SIDE_PX = 1920
"""A larger image is scaled down under its heatmap."""


def make_files(results: Results, options: ExportOptions) -> Iterator[File]:
    """Screens of different resolutions have no heatmap in common, so they get only those of the images."""
    screens = [each.recording.info.screen for each in results.analysed]
    resolutions = list(dict.fromkeys(screen.resolution for screen in screens))
    bare_screens = set(map(bare_screen, screens))
    images = [stimulus for stimulus in results.viewings if stimulus not in bare_screens]
    if len(resolutions) == 1:
        yield from _screen_files(results, screens[0])
    elif not images:
        raise UserError(f"These recordings were made on screens of different sizes ({' and '.join(resolutions)}).")
    yield from _image_files(results, images)


def _screen_files(results: Results, screen: Screen) -> Iterator[File]:
    heatmap = Heatmap.of([whole_screen(each) for each in results.analysed], screen.size_px)
    yield File(HEATMAP_TABLE_FILE, heatmap.encode_csv())
    yield File(HEATMAP_PICTURE_FILE, heatmap.encode_png())


def _image_files(results: Results, images: list[Stimulus]) -> Iterator[File]:
    taken: set[str] = set()
    for image in images:
        name = unique(safe_name(image.name), taken)
        heatmap = Heatmap.of(results.viewings[image], image.size_px)
        longer_side_px = min(max(image.width_px, image.height_px), MAX_IMAGE_SIDE_PX)
        picture = heatmap.over(backdrop(image, longer_side_px))
        yield File(f"{IMAGES_FOLDER}/{name}.csv", heatmap.encode_csv())
        yield File(f"{IMAGES_FOLDER}/{name}.png", encode_png(picture))


EXPORTER = Exporter(make_files)
