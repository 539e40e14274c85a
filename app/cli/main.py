"""The `gaze-tracker` command, which with no subcommand opens the window."""

import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from app.cli import analysis, signals, tracking
from app.cli.display import has_display, window_problem
from app.cli.doctor import doctor
from app.cli.failing import exit_with
from app.cli.options import Model
from app.cli.process import process
from app.cli.stream import stream
from app.cli.terminal import silence_native_logs
from app.live.commands import OpenCamera
from app.sources.names import DEMO, FIRST_WEBCAM
from models.errors import UserError

SUBCOMMANDS = (
    tracking.calibrate,
    process,
    stream,
    analysis.heatmap,
    analysis.report,
    analysis.export,
    doctor,
)
STOPPED_AT_ONCE = "heatmap", "report", "export"
"""These run no MediaPipe, so a signal may interrupt them anywhere."""

cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for subcommand in SUBCOMMANDS:
    cli.command()(subcommand)


@cli.callback(invoke_without_command=True)
def window(
    context: typer.Context,
    camera: Annotated[int | None, typer.Option(metavar="N", min=0, help="The camera's number, from doctor.")] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Track a simulated person instead of a camera.")] = False,
    model: Model = None,
) -> None:
    """Turn a webcam into an eye tracker. With no command, open the window."""
    if context.invoked_subcommand not in STOPPED_AT_ONCE:
        signals.defer()
    if context.invoked_subcommand:
        silence_native_logs()
        if model:
            raise UserError(f"Put --model after {context.invoked_subcommand}.")
    elif demo and camera is not None:
        raise UserError("Choose either --camera or --demo.")
    elif has_display():
        _open_window(camera, demo, model)
    elif camera is None:
        silence_native_logs()
        tracking.demo_without_window(model)
    else:
        raise UserError("There is no display to show calibration targets on.")


def _open_window(camera: int | None, demo: bool, model: Path | None) -> None:
    problem = window_problem()
    if problem:
        raise UserError(problem)
    from app.ui.launch import launch

    if camera is None:
        first_camera = OpenCamera(DEMO if demo else FIRST_WEBCAM)
    else:
        first_camera = OpenCamera(str(camera), is_required=True)
    # Logs are silenced no sooner, since if Qt cannot start, its own message is all there is.
    launch(first_camera, model, on_qt_started=silence_native_logs, is_asked_to_stop=signals.is_asked_to_stop)


def main() -> None:
    """Run the command line. An error that the user can put right ends it with one sentence."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The matrices are tiny, so more threads only spin.
    # On Windows, output that is piped has the system's code page, which lacks most names' letters.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    signals.listen()
    try:
        cli()
    except Exception as error:
        exit_with(error)
