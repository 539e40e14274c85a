"""Turns a study's files into what the screen will show, before any participant sits down."""

import hashlib
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from app.study import pictures
from app.study.design import Design, Trial, describe_fault
from app.study.files import display_name
from app.study.kinds import KINDS_WITH_FILES, Kind
from app.study.run import Material
from app.study.sound import check_output
from app.study.stimulus import HASH_LENGTH, Stimulus, bare_screen
from calibration.screen import Screen
from models.errors import UserError, explain
from models.image_file import DecodedImage, UnusableFile

MAX_NAMED_FAULTS = 10
IMAGE_THREADS = 2
"""This many images are read at once. One of the largest size takes over a gigabyte."""


class UnreadyTrials(UserError):
    """Some trials cannot be shown. `faults` has a sentence for each, by its row."""

    def __init__(self, faults: dict[int, str]) -> None:
        sentences = [faults[row] for row in sorted(faults)[:MAX_NAMED_FAULTS]]
        if len(faults) > MAX_NAMED_FAULTS:
            sentences.append(f"There are {len(faults):,} such trials in all.")
        super().__init__(" ".join(["Not every trial can be shown.", *sentences]))
        self.faults = faults


class MaterialStore:
    """Keeps each stimulus as it will be shown, in a temporary folder, until its file changes."""

    def __init__(self) -> None:
        self._folder: TemporaryDirectory[str] | None = None
        self._folder_lock = threading.Lock()
        self._prepared: dict[tuple, Material] = {}

    def prepare(
        self, design: Design, screen: Screen, on_progress: Callable[[int], None] = lambda done: None
    ) -> dict[str, Material]:
        """What each trial shows, by its id. Raises `UserError`, naming those that cannot be shown.

        `on_progress` hears often how many are done, and may raise to stop this.
        """
        materials = {}
        faults = dict(design.faults)
        with ThreadPoolExecutor(IMAGE_THREADS) as threads:
            trials = threads.map(partial(self._get_ahead, screen), design.trials, buffersize=IMAGE_THREADS)
            for done, trial in enumerate(trials):
                on_progress(done)
                try:
                    materials[trial.id] = self.prepare_trial(trial, screen, partial(on_progress, done))
                except UnusableFile as error:
                    fault = f"shows “{display_name(error.path)}”, which {error.reason}"
                    faults[trial.row] = describe_fault(trial.row, fault)
                except OSError as error:
                    faults[trial.row] = f"{describe_fault(trial.row, 'cannot be made ready')} {explain(error)}"
        if faults:
            raise UnreadyTrials(faults)
        if any(material.clip and material.clip.sound for material in materials.values()):
            check_output()
        return materials

    def prepare_trial(self, trial: Trial, screen: Screen, on_frame: Callable[[], None] = lambda: None) -> Material:
        """What one trial shows. Raises `UnusableFile` with the cause. `on_frame` may raise to stop a video's check."""
        if trial.kind not in KINDS_WITH_FILES:
            whole = bare_screen(screen)
            return Material(replace(whole, name=trial.name or whole.name))
        versions = tuple((path, path.stat().st_mtime_ns, path.stat().st_size) for path in trial.files if path.exists())
        key = versions, trial.kind, trial.pdf_page, screen.resolution
        if key not in self._prepared:
            self._prepared[key] = _prepare(trial, screen, self._folder_for(screen), on_frame)
        material = self._prepared[key]
        return material._replace(stimulus=replace(material.stimulus, name=trial.name))

    def close(self) -> None:
        """Delete the copies."""
        if self._folder:
            self._folder.cleanup()

    def _get_ahead(self, screen: Screen, trial: Trial) -> Trial:
        """Make a plain image ready before its turn comes, and give its trial back. A fault is met again in its turn."""
        if trial.kind is Kind.IMAGE:
            with suppress(UnusableFile, OSError):
                self.prepare_trial(trial, screen)
        return trial

    def _folder_for(self, screen: Screen) -> Path:
        with self._folder_lock:
            if self._folder is None:
                self._folder = TemporaryDirectory(prefix="gaze-tracker-")
        copies = Path(self._folder.name) / screen.resolution
        copies.mkdir(exist_ok=True)
        return copies


def _prepare(trial: Trial, screen: Screen, copies: Path, on_frame: Callable[[], None]) -> Material:
    """Write the picture that will be shown, or that stands for a video, into the folder `copies`."""
    screen_px = screen.width_px, screen.height_px
    digest = _digest(trial)

    def keep(decoded: DecodedImage) -> Stimulus:
        name = digest + (".jpg" if decoded.is_jpeg else ".png")
        decoded.picture.save(copies / name, quality=95, subsampling=0, compress_level=3)
        return Stimulus(trial.name, *decoded.size_px, name, copies / name)

    match trial.kind:
        case Kind.SIDE_BY_SIDE:
            composed, boxes_px = pictures.compose(trial.files, screen_px)
            return Material(keep(composed), boxes_px=boxes_px)
        case Kind.TALL_PAGE:
            return Material(keep(pictures.load_tall_page(trial.files[0], trial.pdf_page, screen.width_px)))
        case Kind.VIDEO:
            from app.study.video import inspect  # FFmpeg is loaded only for a study that needs it.

            clip, poster = inspect(trial.files[0], copies / f"{digest}.sound", on_frame)
            return Material(keep(pictures.of_frame(poster, screen_px)), clip)
    return Material(keep(pictures.load_still(trial.files[0], trial.pdf_page, screen_px)))


def _digest(trial: Trial) -> str:
    """A plain image is known by the hash of its file, and anything else by that and how it is shown."""
    digests = _hash_files(trial.files)
    if trial.kind is Kind.IMAGE and trial.pdf_page is None:
        return digests[0][:HASH_LENGTH]
    return hashlib.sha256(f"{trial.kind} {trial.pdf_page} {' '.join(digests)}".encode()).hexdigest()[:HASH_LENGTH]


def _hash_files(paths: Sequence[Path]) -> list[str]:
    digests = []
    for path in paths:
        if not path.is_file():
            raise UnusableFile(path, "is missing, or is not a file")
        with path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return digests
