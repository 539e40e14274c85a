"""The `gaze-tracker` command."""

import io
import os
import sys
from typing import Annotated

import typer

from app.cli import analysis, tracking
from app.cli.display import has_display, window_problem
from app.cli.options import Model
from app.cli.terminal import silence_native_logs
from models.errors import UserError, explain

cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    *(tracking.calibrate, tracking.process, tracking.stream),
    *(analysis.heatmap, analysis.report, analysis.export, tracking.doctor),
):
    cli.command()(command)


@cli.callback(invoke_without_command=True)
def window(
    context: typer.Context,
    camera: Annotated[int | None, typer.Option(metavar="N", min=0, help="The camera's number, from doctor.")] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Track a simulated person instead of a camera.")] = False,
    model: Model = None,
) -> None:
    """Turn a webcam into an eye tracker. With no command, open the window."""
    if context.invoked_subcommand or not has_display():
        silence_native_logs()
    if context.invoked_subcommand:
        if model:
            raise UserError(f"Put --model after {context.invoked_subcommand}.")
        return
    if demo and camera is not None:
        raise UserError("Choose either --camera or --demo.")
    if has_display():
        if problem := window_problem():
            raise UserError(problem)
        from app.ui.launch import launch

        launch("demo" if demo else "first" if camera is None else camera, model)
    elif camera is None:
        tracking.demo_without_window(model)
    else:
        raise UserError("There is no display to show calibration targets on.")


def main() -> None:
    # The matrices are tiny, so more threads only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # On Windows, output that is piped has the system's code page, which lacks most names' letters.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        cli()
    except (UserError, OSError) as error:
        sys.exit(explain(error))
