"""The `heatmaps` format: a table and a picture of the whole screen, and of each image or trial."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from app.analysis.backdrops import Backdrop
from app.analysis.heatmap import Heatmap
from app.analysis.pictures import PICTURE_THREADS, encode_png, picture_size_px, whole_of
from app.analysis.replay import make_replays
from app.analysis.results import Results
from app.export.exporter import Exporter, File
from app.export.file_names import name_files
from app.export.options import ExportOptions
from app.storage.recording import HEATMAP_PICTURE_FILE, HEATMAP_TABLE_FILE
from app.study.stimulus import Stimulus, bare_screen
from calibration.screen import Screen
from models.errors import UserError
from models.geometry import Image

IMAGES_FOLDER = "by-stimulus"
MAX_IMAGE_WIDTH_PX = 1920
"""A wider image is scaled down under its heatmap."""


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
    wholly_out = results.wholly_left_out
    counted = [each for each in results.analysed if each.participant not in wholly_out] or results.analysed
    heatmap = Heatmap.of(map(results.everyone.whole_of, counted), screen.size_px)
    yield File(HEATMAP_TABLE_FILE, heatmap.encode_csv())
    yield File(HEATMAP_PICTURE_FILE, heatmap.encode_png())


def _image_files(results: Results, images: list[Stimulus]) -> Iterator[File]:
    """Most of the time goes on the pictures, so those are made on other threads."""
    names = name_files(images)
    heatmaps = (Heatmap.of(results.pictured(image), image.size_px) for image in names)

    def encode(image: Stimulus, heatmap: Heatmap) -> tuple[Stimulus, Heatmap, bytes]:
        return image, heatmap, encode_png(heatmap.over(_picture_under(results, image)))

    with ThreadPoolExecutor(PICTURE_THREADS) as encoding:
        for image, heatmap, png in encoding.map(encode, names, heatmaps, buffersize=2 * PICTURE_THREADS):
            yield File(f"{IMAGES_FOLDER}/{names[image]}.csv", heatmap.encode_csv())
            yield File(f"{IMAGES_FOLDER}/{names[image]}.png", png)


def _picture_under(results: Results, image: Stimulus) -> Image:
    """One frame stands for a video. Where each had their own screen there is no picture in common, and it is grey."""
    is_stretch = image in results.stretches
    with closing(make_replays(results, image)[0].backdrop if is_stretch else Backdrop(image)) as backdrop:
        return backdrop.picture(0, whole_of(image), picture_size_px(image, MAX_IMAGE_WIDTH_PX))


EXPORTER = Exporter(make_files)
