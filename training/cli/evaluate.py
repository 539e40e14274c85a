"""`gaze-train evaluate`. Results are printed as Markdown tables."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from models.geometry import Array
from models.network import SHIPPED_WEIGHTS, load_network
from training.cli.options import Groups, PresetOption, Steps, Width
from training.cli.reconstruction import reconstruction
from training.network.recipe import DEFAULT, WIDTHS, Preset, Recipe
from training.terminal.progress import progress
from training.terminal.tables import print_table

evaluate = typer.Typer(help="Measure accuracy.", no_args_is_help=True, rich_markup_mode=None)

Model = Annotated[Path, typer.Option(metavar="FILE", show_default="the shipped weights")]
Ablate = Annotated[bool, typer.Option("--ablate", help="Also take out each part in turn.")]
Runs = Annotated[Path, typer.Option(metavar="DIR", help="Keeps the networks, so that a second run resumes.")]
THIRDS = "lowest third", "middle third", "highest third"


@evaluate.command()
def cases(folder: Path, model: Model = SHIPPED_WEIGHTS, ablate: Ablate = False) -> None:
    """Real webcam frames: the mean error as a percentage of the screen's diagonal."""
    from training.evaluate.cases import read_cases
    from training.evaluate.variants import WHOLE, variants

    network, loaded = load_network(model), list(progress(read_cases(folder), "Finding faces"))
    results = {name: [case.errors(variant, network) for case in loaded] for name, variant in variants(ablate).items()}
    means = {name: np.array([errors.mean() for errors, _ in found]) for name, found in results.items()}
    rows = {name: [*values, np.exp(np.log(values).mean())] for name, values in means.items()}
    print_table("Error, %", [*(case.name for case in loaded), "geometric mean"], rows)
    _print_confidence("Error, %", results[WHOLE])


@evaluate.command()
def simulated(
    people: Annotated[int, typer.Option(min=1)] = 21, model: Model = SHIPPED_WEIGHTS, ablate: Ablate = False
) -> None:
    """Unseen rendered people through the whole pipeline: the mean error in degrees."""
    from models.landmarks import Landmarker
    from training.evaluate.simulated import FIRST_PERSON, TESTS, film_sitting
    from training.evaluate.variants import WHOLE, variants

    network, confidences = load_network(model), []
    by_variant, by_trait = defaultdict(list), defaultdict(list)
    with closing(Landmarker()) as landmarker:
        for index in progress(range(FIRST_PERSON, FIRST_PERSON + people), "Filming"):
            sitting = film_sitting(index, landmarker)
            results = {name: sitting.measure(variant, network) for name, variant in variants(ablate).items()}
            results["With the head step"] = sitting.measure(variants(ablate)[WHOLE], network, head_step=True)
            for name, parts in results.items():
                by_variant[name].append([errors.mean() for errors, _ in parts])
            for trait in sitting.traits:
                by_trait[trait].append(by_variant[WHOLE][-1])
            confidences.append(np.hstack(results[WHOLE]))
    print_table("Error, °", TESTS, {name: np.mean(rows, axis=0) for name, rows in by_variant.items()})
    print_table(
        "Error, °", TESTS, {f"{name} ({len(rows)})": np.mean(rows, axis=0) for name, rows in sorted(by_trait.items())}
    )
    _print_confidence("Error, °", confidences)


@evaluate.command()
def mpiigaze(file: Path, model: Model = SHIPPED_WEIGHTS) -> None:
    """One person's single eyes from MPIIGaze: the network's mean error in degrees."""
    from training.evaluate.eyes import mpiigaze_errors_deg

    errors = mpiigaze_errors_deg(file, load_network(model))
    print_table("Error, °", errors, {file.stem: errors.values()})


@evaluate.command()
def ut(folder: Path, model: Model = SHIPPED_WEIGHTS) -> None:
    """UT Multi-view, network and calibrator, nine targets: the mean error in degrees."""
    from training.datasets.ut import read_views
    from training.evaluate.eyes import ut_errors_deg

    network = load_network(model)
    rows = {person.name: ut_errors_deg(person, network) for person in read_views(folder)}
    rows["mean"] = np.mean(list(rows.values()), axis=0)
    columns = [*(f"camera {camera}" for camera in range(len(rows["mean"]))), "mean"]
    print_table("Error, °", columns, {name: [*row, row.mean()] for name, row in rows.items()})


@evaluate.command("are-net")
def are_net(
    dataset: Annotated[Path, typer.Argument(help="MPIIGaze, UT Multi-view, EyeDiap or a rendered set.")],
    out: Runs,
    test: Annotated[Path | None, typer.Option(metavar="DIR", help="Test on this dataset instead.")] = None,
    preset: PresetOption = Preset.PAPER,
    width: Width = None,
    steps: Steps = 30000,
    groups: Groups = DEFAULT.groups,
) -> None:
    """The tables of Cheng, Lu and Zhang (2018), beside theirs, with each person left out in turn."""
    from training.are_net.protocols import compare
    from training.datasets.read import read_people

    if test and test.resolve() == dataset.resolve():
        raise typer.BadParameter("It must be another dataset than the one trained on.", param_hint="--test")
    recipe = Recipe(preset=preset, width=width or WIDTHS[preset], steps=steps, groups=groups, plain=True)
    compare(read_people(dataset), read_people(test) if test else None, recipe, out)


@evaluate.command()
def ablation(
    dataset: Annotated[Path, typer.Argument(help="A rendered set.")],
    out: Runs,
    ut: Annotated[Path | None, typer.Option(metavar="DIR", help="Also test on UT Multi-view, calibrated.")] = None,
    width: Width = None,
    steps: Steps = 1500,
    seeds: Annotated[int, typer.Option(min=1)] = 3,
    people: Annotated[int, typer.Option(min=1, help="Unseen rendered people to test on.")] = 200,
) -> None:
    """Single Eye, AR-Net and ARE-Net in the lean preset, with equal budgets."""
    from training.are_net.ablation import ablate
    from training.datasets.read import read_people
    from training.datasets.ut import read_views

    recipe = Recipe(width=width or WIDTHS[Preset.LEAN], steps=steps, plain=True)
    ablate(list(read_people(dataset).values()), read_views(ut) if ut else [], recipe, seeds, people, out)


evaluate.command()(reconstruction)


def _print_confidence(title: str, people: Iterable[Iterable[Array]]) -> None:
    """From each person's errors and confidences, ranked within that person."""
    thirds = [
        [part.mean() for part in np.array_split(errors[confidence.argsort()], 3)] for errors, confidence in people
    ]
    print_table(title, THIRDS, {"By confidence": np.mean(thirds, axis=0)})
