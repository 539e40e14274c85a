"""Which of a folder's files are stimuli, and which are not."""

from pathlib import Path

from natsort import natsorted

from app.study.files import display_name
from models.errors import UserError
from models.images import FRAME_SUFFIXES, list_images

SUFFIXES = FRAME_SUFFIXES | {".jpe", ".jfif", ".gif", ".avif"}
UNREADABLE_SUFFIXES = {".heic", ".heif", ".svg", ".psd"}
"""These are meant as images too, so they are refused by name and not passed over."""
MAX_IMAGES = 2000
SYSTEM_FILES = {".ds_store", ".localized", ".directory", "__macosx", "desktop.ini", "thumbs.db"}
"""Systems put these in folders unasked and hide them. So does macOS with files whose names start with "._"."""


def list_stimuli(folder: Path) -> list[Path]:
    """The files to show, in natural order. Raises `UserError` if there are none or too many."""
    if not folder.is_dir():
        raise UserError(f"There is no folder of images at {folder}.")
    paths = list_images(folder, SUFFIXES | UNREADABLE_SUFFIXES)
    if not 0 < len(paths) <= MAX_IMAGES:
        raise UserError(f"The folder {folder} must hold 1 to {MAX_IMAGES:,} images, and has {len(paths):,}.")
    return paths


def list_left_out(folder: Path) -> list[str]:
    """The names of all that the user keeps in a folder and that will not be shown. A subfolder's ends in a slash."""
    stimuli = set(list_images(folder, SUFFIXES | UNREADABLE_SUFFIXES))
    others = [path for path in folder.iterdir() if path not in stimuli and not _is_system_file(path)]
    return natsorted(f"{display_name(path)}/" if path.is_dir() else display_name(path) for path in others)


def _is_system_file(path: Path) -> bool:
    return path.name.lower() in SYSTEM_FILES or path.name.startswith("._")
