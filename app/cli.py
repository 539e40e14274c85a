"""The `gaze-tracker` command. Each subcommand imports what it needs, so that the others start at once."""

from __future__ import annotations

import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.display import has_display, window_problem
from app.places import PROFILE_SUFFIX
from app.terminal import counted, progress_bar, silence_native_logs
from models.errors import UserError, explain

if TYPE_CHECKING:
    from app.events import RecordingSaved
    from calibration.screen import Screen
    from calibration.verdict import Validation

cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

Mirrored = Annotated[bool, typer.Option("--mirrored", help="The source is flipped left to right, like a selfie.")]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")]


@cli.callback(invoke_without_command=True)
def window(
    context: typer.Context,
    camera: Annotated[int | None, typer.Option(metavar="N", min=0, help="The camera's number, from doctor.")] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Track a simulated person instead of a camera.")] = False,
) -> None:
    """Turn a webcam into an eye tracker. With no command, open the window."""
    if context.invoked_subcommand or not has_display():
        silence_native_logs()
    if context.invoked_subcommand:
        return
    if demo and camera is not None:
        raise UserError("Choose either --camera or --demo.")
    if has_display():
        if problem := window_problem():
            raise UserError(problem)
        from app.ui.launch import launch

        launch("demo" if demo else "first" if camera is None else camera)
    elif camera is None:
        _demo_without_window()
    else:
        raise UserError("There is no display to show calibration targets on.")


@cli.command()
def calibrate(
    source: Annotated[Path, typer.Argument(help="A video or a folder of images.")],
    targets: Annotated[Path, typer.Option(metavar="CSV", help="Columns frame, x_px, y_px; frames count from 0.")],
    screen: Annotated[str, typer.Option(metavar="WxH", help="The screen in pixels, such as 1920x1080.")],
    profile: Annotated[Path, typer.Option(metavar="FILE", help="Where to save the profile.")],
    screen_mm: Annotated[str | None, typer.Option(metavar="WxH", help="The picture's size, such as 527x296.")] = None,
    distance_mm: Annotated[float | None, typer.Option(metavar="MM", help="From eyes to screen, if measured.")] = None,
    mirrored: Mirrored = False,
) -> None:
    """Make a profile from footage of known targets."""
    from app import offline
    from app.sources.files import open_footage
    from app.targets import read_targets

    if profile.is_dir() or (profile.exists() and profile.suffix != PROFILE_SUFFIX):
        raise UserError(f"{profile} exists and is not a {PROFILE_SUFFIX} file, so it will not be replaced.")
    chosen = _screen(screen, screen_mm, distance_mm)
    targets_px = read_targets(targets, chosen)
    frames = open_footage(source, mirrored).frames
    with progress_bar() as bar:
        made = offline.calibrate(counted(bar, frames, "Calibrating", max(targets_px) + 1), targets_px, chosen)
    made.save(profile)
    _print_validation(made.validation)
    print(f"Profile: {profile}")


@cli.command()
def process(
    source: Annotated[str, typer.Argument(help="A video, a folder of images, or a camera's number.")],
    profile: Annotated[Path, typer.Option(metavar="FILE", help="A profile of the person in the source.")],
    out: Out,
    screen: Annotated[str | None, typer.Option(metavar="WxH", help="Refuse a profile made for another size.")] = None,
    seconds: Annotated[float | None, typer.Option(metavar="S", min=0, help="Stop after this long.")] = None,
    mirrored: Mirrored = False,
) -> None:
    """Track gaze through a source and save a recording. A camera runs until Ctrl+C."""
    from app import offline
    from app.recording.recorder import check_free
    from app.sources.files import Footage, open_footage, unmirror
    from app.sources.webcam import Webcam
    from calibration.profile import Profile

    check_free(out)
    loaded, camera_name = Profile.load(profile), ""
    if screen:
        loaded.check_screen(_screen(screen))
    if source.isdecimal() and not Path(source).exists():
        camera = Webcam(int(source))
        camera_name = camera.name
        loaded.check_camera(camera_name)
        frames = offline.live_frames(camera)
        footage = Footage(map(unmirror, frames) if mirrored else frames, None)
    else:
        footage = open_footage(Path(source), mirrored)
    with progress_bar() as bar:
        saved = offline.process(
            counted(bar, footage.frames, "Tracking", footage.length), loaded, out, camera_name, seconds
        )
    _print_recording(saved)


@cli.command()
def heatmap(recordings: Annotated[list[Path], typer.Argument(help="Recording folders.")], out: Out) -> None:
    """Make one heatmap of recordings, each counting equally."""
    from app.recording.format import INFO_FILE, read_recording
    from app.recording.heatmap import HEATMAP_FILES, Heatmap

    if (out / INFO_FILE).exists() and all((out / name).exists() for name in HEATMAP_FILES):
        raise UserError(f"The folder {out} holds a recording with its own heatmap, which is never overwritten.")
    with progress_bar() as bar:
        made = Heatmap.of(map(read_recording, counted(bar, recordings, "Reading", len(recordings))))
    made.save(out)
    print(f"Heatmap of {made.dwell_ms.sum() / 1000:.1f} s on screen: {out}")


@cli.command()
def doctor() -> None:
    """Check the models, the camera and the display. Fails only if tracking itself does."""
    from app.doctor import examine

    broken = False
    for name, works, finding in examine():
        print(f"{'ok' if works else 'NO':4}{name:12}{finding}")
        broken |= name == "Tracking" and not works
    raise typer.Exit(broken)


def _demo_without_window() -> None:
    from app.demo import run_demo

    print("There is no display, so this is the demo without a window. The person is simulated.", flush=True)
    with progress_bar() as bar:
        task = bar.add_task("Calibrating and recording", total=None)
        profile, saved = run_demo(lambda: bar.advance(task))
    _print_validation(profile.validation)
    _print_recording(saved)


def _screen(pixels: str, millimetres: str | None = None, distance_mm: float | None = None) -> Screen:
    from calibration.screen import describe_screen

    return describe_screen(
        _size(pixels, "--screen"), _size(millimetres, "--screen-mm") if millimetres else None, distance_mm
    )


def _size(text: str, option: str) -> tuple[float, float]:
    number = r"\s*(\d+(?:[.,]\d+)?)\s*"
    if not (match := re.fullmatch(f"{number}[xX×*]{number}", text)):
        raise UserError(f"{option} must be a width and a height joined by x, not “{text}”.")
    return float(match[1].replace(",", ".")), float(match[2].replace(",", "."))


def _print_validation(validation: Validation) -> None:
    print(f"Calibration: {validation.verdict}. {validation.cause}".strip())
    print(f"Accuracy at {validation.method}: {validation.describe('accuracy')}")
    print(f"Precision: {validation.describe('precision')}")


def _print_recording(saved: RecordingSaved) -> None:
    print(f"Gaze in {saved.tracked:.0%} of the frames, over {saved.seconds:.1f} s. Recording: {saved.folder}")


def main() -> None:
    # The matrices are tiny, so more threads only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        cli()
    except (UserError, OSError) as error:
        sys.exit(explain(error))
