"""What `gaze-tracker process` does with one source."""

from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, closing
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from app.cli import signals
from app.cli.options import parse_screen
from app.cli.terminal import warn
from app.live.awake import screen_kept_awake
from models.devices import Device
from models.errors import UserError

if TYPE_CHECKING:
    from app.analysis.summary import RecordingSummary
    from app.offline.process import ProcessOptions
    from app.sources.frame import CameraInfo
    from calibration.fitted import Calibration
    from calibration.profile import Profile

STOPPED_EARLY = "It was stopped before the end of the source. Run the same command again to replace it."


class Job(NamedTuple):
    """One source, the folder for its recording, and the command's options."""

    source: str
    out: Path
    profile: Path | None
    targets: Path | None
    trials: Path | None
    participant: str
    as_live: bool
    keeps_eye_data: bool
    screen: str | None
    seconds: float | None
    mirrored: bool
    any_face: bool
    model: Path | None
    device: Device


class Watch(Protocol):
    """Passes on a job's frames or files. It shows how far they have got."""

    def __call__[Item](self, items: Iterable[Item], label: str, total: int | None) -> Generator[Item]: ...


class Processor:
    """Does jobs one after another. It keeps the last one's calibration, which takes seconds to fit, for the next."""

    def __init__(self, watch: Watch) -> None:
        from calibration.fitted import restore
        from calibration.profile_file import load_profile
        from models.network import load_network

        self._watch = watch
        self._load_network = lru_cache(maxsize=1)(load_network)
        self._load_profile = lru_cache(maxsize=1)(load_profile)
        self._restore: Callable[..., Calibration] = lru_cache(maxsize=1)(restore)

    def run(self, job: Job, say: Callable[[str], None]) -> None:
        """Save the recording, and `say` how it went. Raises `UserError` or `OSError` if it cannot be made."""
        if job.profile is None:
            self._map_again(job, say)
        else:
            self._track(job, job.profile, say)

    def _track(self, job: Job, profile_path: Path, say: Callable[[str], None]) -> None:
        from app.offline.process import process_frames
        from app.sources.feed import only_frames, open_feed
        from app.sources.kinds import open_source
        from app.storage.recorder import check_free
        from app.storage.recording import EYE_DATA_FOLDER
        from app.storage.unfinished import marked_unfinished

        if Path(job.source, EYE_DATA_FOLDER).is_dir():
            raise UserError("A recording brings its own profile, so leave out --profile.")
        profile = self._load_profile(profile_path)
        options = _read_options(job, profile)
        if job.screen:
            profile.check_screen(parse_screen(job.screen))
        source = open_source(job.source)
        camera = source.camera
        profile.check_camera(camera.name)
        network = self._load_network(job.model, job.device)
        _check_suits_source(job, camera)

        with screen_kept_awake() if camera.is_live else marked_unfinished(job.out, Path(job.source)):
            check_free(job.out)
            calibration = self._restore(profile, network).copy()
            with (
                closing(open_feed(source, job.mirrored, job.seconds, on_lost=warn)) as feed,
                closing(self._watch(only_frames(signals.until_stopped(feed)), "Tracking", source.length)) as frames,
            ):
                summary = process_frames(frames, camera, calibration, network, job.out, options)
            say(describe_recording(summary))
            if source.damage:
                say(source.damage)
            if summary.was_stopped and not camera.is_live:
                say(STOPPED_EARLY)
                signals.stop_if_asked()

    def _map_again(self, job: Job, say: Callable[[str], None]) -> None:
        from app.offline.reprocess import reprocess
        from app.storage.recorder import check_free
        from app.storage.recording import INFO_FILE
        from app.storage.unfinished import marked_unfinished

        recording = Path(job.source)
        if not (recording / INFO_FILE).is_file():
            raise UserError("Give a profile of the person in the source, with --profile FILE.")
        if job.targets or job.as_live:
            raise UserError("A recording brings its own known looks, so leave out --targets and --as-live.")
        if job.participant or job.trials:
            raise UserError("A recording keeps its participant and trials, so leave out --participant and --trials.")
        network = self._load_network(job.model, job.device)

        with marked_unfinished(job.out, recording), ExitStack() as watching:

            def watch(files: list[Path]) -> Iterable[Path]:
                watched = self._watch(signals.until_stopped(files), "Mapping again", len(files))
                return watching.enter_context(closing(watched))

            check_free(job.out)
            summary = reprocess(recording, job.out, network, watch)
        say(describe_recording(summary))


def describe_recording(summary: RecordingSummary) -> str:
    """A line for each thing that the user should know of it."""
    return "\n".join([summary.describe(), *summary.losses, *summary.notes])


def _read_options(job: Job, profile: Profile) -> ProcessOptions:
    from app.offline.process import ProcessOptions
    from app.storage.names import single_spaced
    from app.storage.targets import read_targets
    from app.study.trials_file import read_trials

    return ProcessOptions(
        any_face=job.any_face,
        targets=read_targets(job.targets, profile.screen, covers_screen=False) if job.targets else None,
        as_live=job.as_live,
        keeps_eye_data=job.keeps_eye_data,
        participant=single_spaced(job.participant),
        trials=read_trials(job.trials) if job.trials else [],
    )


def _check_suits_source(job: Job, camera: CameraInfo) -> None:
    if job.targets and camera.is_live:
        raise UserError("A camera's frames have not happened yet, so --targets needs a video or a folder of images.")
    if job.trials and camera.clock != "video":
        raise UserError("Trials are timed by a video's own clock, so --trials needs a video.")
