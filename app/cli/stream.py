"""The command that sends live gaze to other programs. Its docstring is its help."""

from contextlib import closing, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli import signals
from app.cli.options import AnyFace, DeviceChoice, Mirrored, Model, ProfileFile, Seconds, parse_screen
from app.cli.terminal import warn
from app.live.awake import screen_kept_awake
from app.live.commands import UseProfile
from app.sources.names import DEMO
from app.sources.stopped import Stopped
from app.storage.paths import profile_name
from models.errors import UserError

if TYPE_CHECKING:
    from models.network import GazeNetwork

USUAL_SCREEN = "1920x1080"


def stream(
    source: Annotated[str | None, typer.Argument(help="A video, a folder of images, or a camera's number.")] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Stream a simulated person instead.")] = False,
    profile: ProfileFile = None,
    lsl: Annotated[bool, typer.Option("--lsl", help="Lab Streaming Layer, on this machine only.")] = False,
    lsl_network: Annotated[bool, typer.Option("--lsl-network", help="The same, open to the network.")] = False,
    open_gaze: Annotated[
        int | None, typer.Option(metavar="PORT", min=0, max=65535, help="The Open Gaze API. Clients expect 4242.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The study that scripts record into.")] = None,
    screen: Annotated[str | None, typer.Option(metavar="WxH", help="The pixels, if there is no profile.")] = None,
    screen_mm: Annotated[str | None, typer.Option(metavar="WxH", help="The picture's size, such as 527x296.")] = None,
    seconds: Seconds = None,
    mirrored: Mirrored = False,
    any_face: AnyFace = False,
    model: Model = None,
    device: DeviceChoice = "auto",
) -> None:
    """Send live gaze to other programs until Ctrl+C. A file plays at its own speed."""
    if demo == (source is not None):
        raise UserError("Give either a source, such as the camera 0, or --demo.")
    if not (lsl or lsl_network or open_gaze is not None):
        raise UserError("Choose --lsl, --open-gaze PORT or both.")
    is_calibrated = demo or profile is not None
    if open_gaze is None and (out or not is_calibrated):
        raise UserError("Only an Open Gaze client can calibrate or record, so give --open-gaze PORT or only a profile.")
    if is_calibrated and (screen or screen_mm):
        raise UserError("A profile and the demo bring their own screen, so leave out --screen and --screen-mm.")
    if screen_mm and not screen:
        raise UserError("Give --screen with --screen-mm.")
    from app.live.serve import Outlets, serve
    from app.sources.feed import open_feed
    from app.sources.kinds import open_camera, open_source
    from models.network import load_network

    if out:  # A bad folder is found before any participant has spent time.
        out.mkdir(parents=True, exist_ok=True)
    outlets = Outlets(lsl or lsl_network, lsl_network, open_gaze, study_folder=out)
    network = load_network(model, device)
    start = _first_profile(profile, network) if is_calibrated else parse_screen(screen or USUAL_SCREEN, screen_mm)
    opened = open_camera(DEMO) if source is None else open_source(source)
    with (
        screen_kept_awake() if opened.camera.is_live else nullcontext(),
        closing(open_feed(opened, mirrored, seconds, real_time=True, on_lost=warn)) as feed,
        suppress(Stopped),
    ):
        serve(opened, signals.until_stopped(feed), start, network, outlets, any_face, partial(print, flush=True))


def _first_profile(path: Path | None, network: GazeNetwork) -> UseProfile:
    """The profile in a file or, with no file, a new one of the demo's person."""
    from app.offline.demo import calibrate_demo
    from calibration.profile_file import load_profile

    if path is None:
        return UseProfile("of the simulated person", calibrate_demo(network))
    return UseProfile(profile_name(path), load_profile(path))
