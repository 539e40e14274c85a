"""`gaze-train evaluate`. Results are printed as Markdown tables."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from rich.progress import track

from models.errors import UserError
from models.geometry import Array
from models.network import SHIPPED_WEIGHTS, GazeNetwork

evaluate = typer.Typer(help="Measure accuracy.", no_args_is_help=True, rich_markup_mode=None)

Model = Annotated[Path, typer.Option(metavar="FILE", show_default="the shipped weights")]
Ablate = Annotated[bool, typer.Option("--ablate", help="Also take out each part in turn.")]
THIRDS = "lowest third", "middle third", "highest third"


@evaluate.command()
def cases(folder: Path, model: Model = SHIPPED_WEIGHTS, ablate: Ablate = False) -> None:
    """Real webcam frames: the mean error as a percentage of the screen's diagonal."""
    from training.evaluate.cases import read_cases
    from training.evaluate.variants import WHOLE, variants

    network, loaded = GazeNetwork(model), list(track(read_cases(folder), "Finding faces", transient=True))
    results = {name: [case.errors(variant, network) for case in loaded] for name, variant in variants(ablate).items()}
    means = {name: np.array([errors.mean() for errors, _ in found]) for name, found in results.items()}
    rows = {name: [*values, np.exp(np.log(values).mean())] for name, values in means.items()}
    _print_table("Error, %", [*(case.name for case in loaded), "geometric mean"], rows)
    _print_confidence("Error, %", results[WHOLE])


@evaluate.command()
def simulated(
    people: Annotated[int, typer.Option(min=1)] = 21, model: Model = SHIPPED_WEIGHTS, ablate: Ablate = False
) -> None:
    """Unseen rendered people through the whole pipeline: the mean error in degrees."""
    from models.landmarks import Landmarker
    from training.evaluate.simulated import FIRST_PERSON, TESTS, film_sitting
    from training.evaluate.variants import WHOLE, variants

    network, confidences = GazeNetwork(model), []
    by_variant, by_trait = defaultdict(list), defaultdict(list)
    with closing(Landmarker()) as landmarker:
        for index in track(range(FIRST_PERSON, FIRST_PERSON + people), "Filming", transient=True):
            sitting = film_sitting(index, landmarker)
            results = {name: sitting.measure(variant, network) for name, variant in variants(ablate).items()}
            results["With the head step"] = sitting.measure(variants(ablate)[WHOLE], network, head_step=True)
            for name, parts in results.items():
                by_variant[name].append([errors.mean() for errors, _ in parts])
            for trait in sitting.traits:
                by_trait[trait].append(by_variant[WHOLE][-1])
            confidences.append(np.hstack(results[WHOLE]))
    _print_table("Error, °", TESTS, {name: np.mean(rows, axis=0) for name, rows in by_variant.items()})
    _print_table(
        "Error, °", TESTS, {f"{name} ({len(rows)})": np.mean(rows, axis=0) for name, rows in sorted(by_trait.items())}
    )
    _print_confidence("Error, °", confidences)


@evaluate.command()
def mpiigaze(file: Path, model: Model = SHIPPED_WEIGHTS) -> None:
    """One person's single eyes from MPIIGaze: the network's mean error in degrees."""
    from training.evaluate.eyes import mpiigaze_errors_deg

    errors = mpiigaze_errors_deg(file, GazeNetwork(model))
    _print_table("Error, °", errors, {file.stem: errors.values()})


@evaluate.command()
def ut(folder: Path, model: Model = SHIPPED_WEIGHTS) -> None:
    """UT Multi-view, network and calibrator, nine targets: the mean error in degrees."""
    from training.evaluate.eyes import ut_errors_deg

    network = GazeNetwork(model)
    rows = {path.stem: ut_errors_deg(path, network) for path in sorted(folder.glob("s*.npz"))}
    if not rows:
        raise UserError(f"The folder {folder} holds no files such as s00.npz.")
    rows["mean"] = np.mean(list(rows.values()), axis=0)
    columns = [*(f"camera {camera}" for camera in range(len(rows["mean"]))), "mean"]
    _print_table("Error, °", columns, {name: [*row, row.mean()] for name, row in rows.items()})


def _print_confidence(title: str, people: Iterable[Iterable[Array]]) -> None:
    """From each person's errors and confidences, ranked within that person."""
    thirds = [
        [part.mean() for part in np.array_split(errors[confidence.argsort()], 3)] for errors, confidence in people
    ]
    _print_table(title, THIRDS, {"By confidence": np.mean(thirds, axis=0)})


def _print_table(title: str, columns: Iterable[str], rows: Mapping[str, Iterable[float]]) -> None:
    header = [title, *columns]
    body = [[name, *(f"{value:.2f}" for value in values)] for name, values in rows.items()]
    print("\n".join(f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *body)), end="\n\n")
