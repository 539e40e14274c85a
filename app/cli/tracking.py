"""Calibrating without a window: from footage, or in the demo."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli import signals
from app.cli.options import TARGETS_HELP, DeviceChoice, Mirrored, Model, parse_screen
from app.cli.process_job import describe_recording
from app.cli.terminal import counted, progress_bar
from app.storage.paths import PROFILE_SUFFIX
from models.errors import UserError

if TYPE_CHECKING:
    from app.sources.frame import Frame
    from calibration.validation.result import Validation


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
    print(describe_recording(result.recording))
    print(f"The person then shifted in their seat, and had a quick check. {result.after_shifting.describe()}")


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
