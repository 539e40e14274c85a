"""The `gaze-train` command. A new command is a function in one of this folder's files, and a line here.

A command's docstring is its help. Each command imports what it needs only when it runs, so that `--help` is quick, and
so that `main` can say what to install when torch is missing.
"""

import os
import sys
from importlib.util import find_spec

import typer

from models.errors import UserError, explain
from training.cli import build, evaluate, papers

TRAIN_EXTRA = "torch", "numba", "anny", "onnx", "sklearn"

cli = typer.Typer(
    help="Build and evaluate Gaze Tracker's models.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
cli.command()(build.render)
cli.command()(build.train)
cli.command()(build.export)
cli.command()(build.face)
cli.command()(build.demo)
cli.command()(build.face_mesh)

evaluations = typer.Typer(help="Measure accuracy.", no_args_is_help=True, rich_markup_mode=None)
evaluations.command()(evaluate.cases)
evaluations.command()(evaluate.clicks)
evaluations.command()(evaluate.reported)
evaluations.command()(evaluate.simulated)
evaluations.command()(evaluate.mpiigaze)
evaluations.command()(evaluate.ut)
evaluations.command()(papers.are_net)
evaluations.command()(papers.ablation)
evaluations.command()(papers.reconstruction)
cli.add_typer(evaluations, name="evaluate")


def main() -> None:
    """Run the command line. A fault that the user can put right ends it with one sentence, and no traceback."""
    # Spinning threads crawl when another program holds a core.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if not all(find_spec(package) for package in TRAIN_EXTRA):
        sys.exit("gaze-train needs the train extra, which ./run train installs.")
    try:
        cli()
    except (UserError, OSError) as error:
        sys.exit(explain(error))
