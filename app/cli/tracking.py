"""Commands that run the tracker without a window."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli import signals
from app.cli.options import AnyFace, DeviceChoice, Mirrored, Model, Out, ProfileFile, Seconds, parse_screen
from app.cli.terminal import counted, progress_bar, warn
from app.live.awake import screen_kept_awake
from app.storage.paths import PROFILE_SUFFIX
from models.errors import UserError

if TYPE_CHECKING:
    from app.analysis.summary import RecordingSummary
    from app.sources.frame import Frame
    from calibration.validation.result import Validation

TARGETS_HELP = "Columns frame (or time_ms), x_px, y_px. Frames and times count from 0."
TRIALS_HELP = "Columns trial and start_ms, and if you wish end_ms and condition."


def calibrate(
    source: Annotated[Path, typer.Argument(help="A video or a folder of images.")],
    targets: Annotated[Path, typer.Option(metavar="CSV", help=TARGETS_HELP)],
    screen: Annotated[str, typer.Option(metavar="WxH", help="The screen in pixels, such as 1920x1080.")],
    profile: Annotated[Path, typer.Option(metavar="FILE", help="Where to save the profile.")],
    screen_mm: Annotated[str | None, typer.Option(metavar="WxH", help="The picture's size, such as 527x296.")] = None,
    distance_mm: Annotated[float | None, typer.Option(metavar="MM", help="From eyes to screen, if measured.")] = None,
    mirrored: Mirrored = False,
    model: Model = None,
    device: DeviceChoice = "auto",
) -> None:
    """Make a profile from footage of known targets."""
    from app.offline.calibrate import calibrate_footage
    from app.sources.feed import only_frames, open_feed
    from app.sources.kinds import open_footage
    from app.storage.targets import read_targets
    from calibration.profile_file import save_profile
    from models.network import load_network

    if profile.is_dir() or (profile.exists() and profile.suffix != PROFILE_SUFFIX):
        raise UserError(f"{profile} exists and is not a {PROFILE_SUFFIX} file, so it will not be replaced.")
    described = parse_screen(screen, screen_mm, distance_mm)
    listed = read_targets(targets, described)
    numbers = listed.keys() if isinstance(listed, dict) else set()
    opened = open_footage(source)
    unreadable: set[int] = set()
    notes: list[str] = []
    with closing(open_feed(opened, mirrored)) as feed, progress_bar() as bar:
        frames = _noting_unreadable(only_frames(signals.until_stopped(feed)), unreadable)
        frames = counted(bar, frames, "Calibrating", total=max(numbers) + 1 if numbers else opened.length)
        made = calibrate_footage(frames, listed, described, load_network(model, device), notes.append)
    signals.stop_if_asked()  # The user who cancels expects any older profile to stay.
    save_profile(made, profile)
    _print_validation(made.validation)
    for note in notes:
        print(note)
    if lost := len(unreadable.intersection(numbers)):
        print(f"{lost} of the {len(numbers)} frames with targets could not be read.")
    elif unreadable and not numbers:
        print(f"{len(unreadable)} frames could not be read.")
    if opened.damage:
        print(opened.damage)
    print(f"Profile: {profile}")


def process(
    source: Annotated[str, typer.Argument(help="A video, a folder of images, a camera's number, or a recording.")],
    out: Out,
    profile: ProfileFile = None,
    targets: Annotated[
        Path | None, typer.Option(metavar="CSV", help=f"Known looks, such as clicks. {TARGETS_HELP}")
    ] = None,
    participant: Annotated[str, typer.Option(metavar="NAME", help="Their name or code in the results.")] = "",
    trials: Annotated[Path | None, typer.Option(metavar="CSV", help=TRIALS_HELP)] = None,
    as_live: Annotated[bool, typer.Option("--as-live", help="Let each frame use only the looks before it.")] = False,
    keep_eye_data: Annotated[
        bool, typer.Option("--keep-eye-data", help="Keep pictures of the eyes, to process again.")
    ] = False,
    screen: Annotated[str | None, typer.Option(metavar="WxH", help="Refuse a profile made for another size.")] = None,
    seconds: Seconds = None,
    mirrored: Mirrored = False,
    any_face: AnyFace = False,
    model: Model = None,
) -> None:
    """Track gaze through a source and save a recording. A camera runs until Ctrl+C."""
    from app.offline.process import ProcessOptions, process_frames
    from app.sources.feed import only_frames, open_feed
    from app.sources.kinds import open_source
    from app.storage.names import single_spaced
    from app.storage.recorder import check_free
    from app.storage.recording import EYE_DATA_FOLDER, INFO_FILE
    from app.storage.targets import read_targets
    from app.storage.unfinished import marked_unfinished
    from app.study.trials_file import read_trials
    from calibration.profile_file import load_profile
    from models.network import load_network

    if profile is None:
        if not Path(source, INFO_FILE).is_file():
            raise UserError("Give a profile of the person in the source, with --profile FILE.")
        if targets or as_live:
            raise UserError("A recording brings its own known looks, so leave out --targets and --as-live.")
        if participant or trials:
            raise UserError("A recording keeps its participant and trials, so leave out --participant and --trials.")
        _process_again(Path(source), out, model)
        return
    if Path(source, EYE_DATA_FOLDER).is_dir():
        raise UserError("A recording brings its own profile, so leave out --profile.")
    loaded = load_profile(profile)
    listed = read_targets(targets, loaded.screen, covers_screen=False) if targets else None
    listed_trials = read_trials(trials) if trials else []
    options = ProcessOptions(any_face, listed, as_live, keep_eye_data, single_spaced(participant), listed_trials)
    if screen:
        loaded.check_screen(parse_screen(screen))
    opened = open_source(source)
    loaded.check_camera(opened.camera.name)
    network = load_network(model)
    is_live = opened.camera.is_live
    if is_live and targets:
        raise UserError("A camera's frames have not happened yet, so --targets needs a video or a folder of images.")
    if trials and opened.camera.clock != "video":
        raise UserError("Trials are timed by a video's own clock, so --trials needs a video.")
    with screen_kept_awake() if is_live else marked_unfinished(out, Path(source)):
        check_free(out)
        with closing(open_feed(opened, mirrored, seconds, on_lost=warn)) as feed, progress_bar() as bar:
            frames = counted(bar, only_frames(signals.until_stopped(feed)), "Tracking", opened.length)
            summary = process_frames(frames, opened.camera, loaded, network, out, options)
        _print_recording(summary)
        if opened.damage:
            print(opened.damage)
        if summary.was_stopped and not is_live:
            print("It was stopped before the end of the source. Run the same command again to replace it.")
            signals.stop_if_asked()


def demo_without_window(model: Path | None) -> None:
    """Calibrate and record the simulated person, and print how it went."""
    from app.live.demo import run_demo
    from models.network import load_network

    print("There is no display, so this is the demo without a window. The person is simulated.", flush=True)
    with progress_bar() as bar:
        task = bar.add_task("Calibrating and recording", total=None)

        def on_frame() -> None:
            signals.stop_if_asked()
            bar.advance(task)

        result = run_demo(load_network(model), on_frame)
    _print_validation(result.validation)
    _print_recording(result.recording)
    print(f"The person then shifted in their seat, and had a quick check. {result.after_shifting.describe()}")


def _process_again(recording: Path, out: Path, model: Path | None) -> None:
    from app.offline.reprocess import reprocess
    from app.storage.recorder import check_free
    from app.storage.unfinished import marked_unfinished
    from models.network import load_network

    network = load_network(model)
    with marked_unfinished(out, recording), progress_bar() as bar:

        def watch(files: list[Path]) -> Iterator[Path]:
            for file in bar.track(files, description="Mapping again"):
                signals.stop_if_asked()
                yield file

        check_free(out)
        summary = reprocess(recording, out, network, watch)
    _print_recording(summary)


def _noting_unreadable(frames: Iterable[Frame], numbers: set[int]) -> Iterator[Frame]:
    """The frames. The number of each that is unreadable is added to `numbers` as it passes."""
    for frame in frames:
        if frame.unreadable:
            numbers.add(frame.number)
        yield frame


def _print_validation(validation: Validation) -> None:
    print(f"Calibration: {validation.verdict}. {validation.cause}".strip())
    print(f"Accuracy at {validation.method}: {validation.describe_accuracy()}")
    print(f"Precision: {validation.describe_precision()}")


def _print_recording(summary: RecordingSummary) -> None:
    print(summary.describe())
    for sentence in (*summary.losses, *summary.notes):
        print(sentence)
