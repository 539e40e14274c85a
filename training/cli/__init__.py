"""The `gaze-train` command."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import Progress

from models.errors import UserError, explain
from training.cli.evaluate import evaluate
from training.cli.options import Groups, PresetOption, Steps, Width
from training.network.recipe import DEFAULT, WIDTHS, Recipe, Variant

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
    from training.datasets.rendered import render_set

    with Progress() as bar:
        task = bar.add_task("Rendering", total=people)
        for done in render_set(folder, people, workers):
            bar.update(task, completed=done)


@cli.command()
def train(
    folders: Annotated[list[Path], typer.Argument(help="Datasets, rendered or published. Each is drawn from equally.")],
    checkpoint: Annotated[Path, typer.Option(metavar="FILE", help="Resumed from if it exists.")],
    preset: PresetOption = DEFAULT.preset,
    variant: Variant = DEFAULT.variant,
    width: Width = None,
    steps: Steps = DEFAULT.steps,
    groups: Groups = DEFAULT.groups,
    seed: Annotated[int, typer.Option(min=0)] = DEFAULT.seed,
    fine_tune: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Start from this checkpoint or ONNX file, and keep its shape.")
    ] = None,
) -> None:
    """Train ARE-Net. The curves are written beside the checkpoint."""
    from training.datasets.read import read_people
    from training.fitting import train as training
    from training.fitting.checkpoint import load_arenet

    shape = Recipe(preset=preset, variant=variant, width=width or WIDTHS[preset])
    if fine_tune:
        shape = load_arenet(fine_tune).recipe
    recipe = shape.model_copy(update={"steps": steps, "groups": groups, "seed": seed, "fine_tuning": bool(fine_tune)})
    sets = [list(read_people(folder).values()) for folder in folders]
    with Progress(disable=os.environ.get("RANK", "0") != "0") as bar:
        task = bar.add_task("Training", total=steps)
        for step, _, error_deg in training.train(sets, checkpoint, recipe, fine_tune):
            bar.update(task, completed=step, description=f"Training, {error_deg:4.1f}°")


@cli.command()
def export(checkpoint: Path, out: Out) -> None:
    """Write a checkpoint as one ONNX file, checked against torch."""
    from training.fitting.checkpoint import load_arenet
    from training.network import onnx_file as exporting

    network = load_arenet(checkpoint)
    out.parent.mkdir(parents=True, exist_ok=True)
    print(f"Wrote {out}. It differs from torch by at most {exporting.export(network, out):.1e}.")


@cli.command()
def face(out: Out, people: Annotated[int, typer.Option(min=1)] = 80) -> None:
    """Measure the generic face (assets/face.csv) on rendered heads."""
    from training.assets.generic_face import write_generic_face

    write_generic_face(out, people)


@cli.command()
def demo(out: Out) -> None:
    """Render the demo's frames (assets/demo.npz)."""
    from training.assets.demo import write_demo

    write_demo(out)


cli.add_typer(evaluate, name="evaluate")


def main() -> None:
    # Spinning threads crawl when another program holds a core.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if not all(map(find_spec, ("torch", "numba", "anny", "onnx", "sklearn"))):
        sys.exit("gaze-train needs the train extra, which ./run train installs.")
    try:
        cli()
    except (UserError, OSError) as error:
        sys.exit(explain(error))
