"""The `gaze-train` command."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import Progress

from models.errors import UserError, explain
from training.evaluate.cli import evaluate

cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None, no_args_is_help=True)

Out = Annotated[Path, typer.Option(metavar="FILE")]


@cli.callback()
def about() -> None:
    """Build and evaluate Gaze Tracker's models. The defaults made the shipped ones."""


@cli.command()
def render(
    folder: Path,
    people: Annotated[int, typer.Option(min=1)] = 12000,
    workers: Annotated[int, typer.Option(min=1)] = os.cpu_count() or 1,
) -> None:
    """Render the training set. Run it again to resume or to add people."""
    from training.patches import render_set

    with Progress() as bar:
        task = bar.add_task("Rendering", total=people)
        for done in render_set(folder, people, workers):
            bar.update(task, completed=done)


@cli.command()
def train(
    folder: Path,
    checkpoint: Annotated[Path, typer.Option(metavar="FILE", help="Resumed from if it exists.")],
    steps: Annotated[int, typer.Option(min=1)] = 12000,
    width: Annotated[int, typer.Option(min=4, help="Channels of the first convolution.")] = 24,
    seed: int = 0,
) -> None:
    """Train ARE-Net on a rendered set."""
    from training import train as training
    from training.patches import load_set

    if not (people := load_set(folder)):
        raise UserError(f"There is no training set in {folder}, so make one with gaze-train render.")
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    with Progress() as bar:
        task = bar.add_task("Training", total=steps)
        for step, error_deg in training.train(people, checkpoint, steps, width, seed):
            bar.update(task, completed=step, description=f"Training, {error_deg:4.1f}°")


@cli.command()
def export(checkpoint: Path, out: Out) -> None:
    """Write a checkpoint as one ONNX file, checked against torch."""
    from training import export as exporting
    from training.train import load_network

    network = load_network(checkpoint)
    out.parent.mkdir(parents=True, exist_ok=True)
    print(f"Wrote {out}. It differs from torch by at most {exporting.export(network, out):.1e}.")


@cli.command()
def face(out: Out, people: Annotated[int, typer.Option(min=1)] = 80) -> None:
    """Measure the generic face (assets/face.csv) on rendered heads."""
    from training.face import write_generic_face

    write_generic_face(out, people)


@cli.command()
def demo(out: Out) -> None:
    """Render the demo's frames (assets/demo.npz)."""
    from training.demo import write_demo

    write_demo(out)


cli.add_typer(evaluate, name="evaluate")


def main() -> None:
    # Spinning threads crawl when another program holds a core.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if not all(map(find_spec, ("torch", "numba", "anny", "onnx"))):
        sys.exit("gaze-train needs the train extra, which ./run train installs.")
    try:
        cli()
    except (UserError, OSError) as error:
        sys.exit(explain(error))
