"""The commands that make the files in `assets/`, as docs/training.md describes."""

import os
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import Progress

from training.cli.options import Count, Groups, PresetOption, Width
from training.network.recipe import DEFAULT, WIDTHS, Recipe, Variant

Out = Annotated[Path, typer.Option(metavar="FILE")]
CORES = os.cpu_count() or 1


def render(
    folder: Path,
    people: Count = 12000,
    workers: Count = CORES,
    whole_frames: Annotated[
        bool, typer.Option("--whole-frames", help="Cut the eyes out with MediaPipe, which is ten times slower.")
    ] = False,
) -> None:
    """Render the training set. Run it again to resume or to add people."""
    from training.datasets.rendered import render_person
    from training.datasets.shards import write_set
    from training.datasets.whole_frames import film_whole_person

    with Progress() as bar:
        task = bar.add_task("Rendering", total=people)
        for done in write_set(folder, film_whole_person if whole_frames else render_person, people, workers):
            bar.update(task, completed=done)


def train(
    folders: Annotated[list[Path], typer.Argument(help="Datasets, rendered or published. Each is drawn from equally.")],
    checkpoint: Annotated[Path, typer.Option(metavar="FILE", help="Resumed from if it exists.")],
    preset: PresetOption = DEFAULT.preset,
    variant: Variant = DEFAULT.variant,
    width: Width = None,
    steps: Count = DEFAULT.steps,
    groups: Groups = DEFAULT.groups,
    seed: Annotated[int, typer.Option(min=0)] = DEFAULT.seed,
    fine_tune: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Start from this checkpoint or ONNX file, and keep its shape.")
    ] = None,
    fine_tune_rate: Annotated[
        float, typer.Option(min=0, max=1, help="When fine-tuning, this share of the usual rate.")
    ] = DEFAULT.fine_tuning_rate,
) -> None:
    """Train ARE-Net. The curves are written beside the checkpoint."""
    from training.datasets.read import read_people
    from training.fitting.checkpoint import load_arenet
    from training.fitting.train import train as run_training

    if fine_tune:
        shape = load_arenet(fine_tune).recipe
    else:
        shape = Recipe(preset=preset, variant=variant, width=width or WIDTHS[preset])
    run = {"steps": steps, "groups": groups, "seed": seed}
    recipe = shape.model_copy(update=run | {"fine_tuning": bool(fine_tune), "fine_tuning_rate": fine_tune_rate})
    datasets = [list(read_people(folder).values()) for folder in folders]

    is_first_process = os.environ.get("RANK", "0") == "0"  # torchrun numbers those that it starts.
    with Progress(disable=not is_first_process) as bar:
        task = bar.add_task("Training", total=steps)
        for point in run_training(datasets, checkpoint, recipe, start_from=fine_tune):
            bar.update(task, completed=point.step, description=f"Training, {point.error_deg:4.1f}°")


def export(checkpoint: Path, out: Out) -> None:
    """Write a checkpoint as one ONNX file, checked against torch."""
    from training.fitting.checkpoint import load_arenet
    from training.network import onnx_file

    network = load_arenet(checkpoint)
    out.parent.mkdir(parents=True, exist_ok=True)
    difference = onnx_file.export(network, out)
    print(f"Wrote {out}. It differs from torch by at most {difference:.1e}.")


def face(out: Out, people: Count = 80) -> None:
    """Measure the generic face (assets/face.csv) on rendered heads."""
    from training.assets.generic_face import write_generic_face

    write_generic_face(out, people)


def demo(out: Out) -> None:
    """Render the demo's frames (assets/demo.npz)."""
    from training.assets.demo import write_demo

    write_demo(out)


def face_mesh(
    original: Annotated[Path, typer.Argument(help="MediaPipe's face_landmark_with_attention.tflite.")], out: Out
) -> None:
    """Cut the lips out of MediaPipe's landmark model (assets/mediapipe/face_mesh.tflite)."""
    from training.assets.face_mesh import write_without_output

    write_without_output(original, out)
