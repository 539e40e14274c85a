"""The commands that measure the tracker's accuracy, as docs/accuracy.md describes."""

from pathlib import Path
from typing import Annotated

import typer

from models.network import SHIPPED_WEIGHTS, load_network
from training.cli.options import Count
from training.terminal.progress import progress
from training.terminal.tables import print_table

Model = Annotated[Path, typer.Option(metavar="FILE", show_default="the shipped weights")]
Ablate = Annotated[bool, typer.Option("--ablate", help="Also take out each part in turn.")]


def cases(folder: Path, model: Model = SHIPPED_WEIGHTS, ablate: Ablate = False) -> None:
    """Real webcam frames: the mean error as a percentage of the screen's diagonal."""
    from training.evaluate.cases import read_cases
    from training.evaluate.tables import print_cases
    from training.evaluate.variants import variants

    network = load_network(model)
    found = list(progress(read_cases(folder), "Finding faces"))
    scores = {name: [case.score(variant, network) for case in found] for name, variant in variants(ablate).items()}
    print_cases([case.name for case in found], scores)


def clicks(folder: Path, model: Model = SHIPPED_WEIGHTS, ablate: Ablate = False) -> None:
    """Real people who move and click: the error with nine points alone, and with learning."""
    from scipy.stats import gmean

    from training.evaluate.clicks import COLUMNS, read_sittings
    from training.evaluate.variants import WHOLE, variants

    network = load_network(model)
    sittings = list(progress(read_sittings(folder), "Finding faces"))
    results = {
        name: [each.measure(variant, network) for each in sittings] for name, variant in variants(ablate).items()
    }
    print_table("Error", COLUMNS, {each.case.name: row for each, row in zip(sittings, results[WHOLE], strict=True)})
    print_table("Geometric mean", COLUMNS, {name: gmean(rows) for name, rows in results.items()})


def reported(folder: Path, model: Model = SHIPPED_WEIGHTS) -> None:
    """Real webcam frames, as they are and dimmed: each calibration's reported accuracy beside its real error."""
    from training.evaluate.cases import read_cases
    from training.evaluate.reported import COLUMNS, compare_reports, dimming

    network = load_network(model)
    pairs = progress(zip(read_cases(folder), read_cases(folder, dimming()), strict=True), "Calibrating")
    rows = {clear.name: compare_reports(clear, dimmed, network) for clear, dimmed in pairs}
    print_table("Error, °", COLUMNS, rows)


def simulated(people: Count = 21, model: Model = SHIPPED_WEIGHTS, ablate: Ablate = False) -> None:
    """Unseen rendered people through the whole pipeline: the mean error in degrees."""
    from training.evaluate.simulated import measure_people
    from training.evaluate.tables import print_simulated
    from training.evaluate.variants import variants

    results = measure_people(people, variants(ablate), load_network(model))
    print_simulated(list(progress(results, "Filming", people)))


def mpiigaze(file: Path, model: Model = SHIPPED_WEIGHTS) -> None:
    """One person's single eyes from MPIIGaze: the network's mean error in degrees."""
    from training.evaluate.mpiigaze import mpiigaze_errors_deg

    errors_deg = mpiigaze_errors_deg(file, load_network(model))
    print_table("Error, °", errors_deg.keys(), {file.stem: errors_deg.values()})


def ut(folder: Path, model: Model = SHIPPED_WEIGHTS) -> None:
    """UT Multi-view, network and calibrator, nine targets: the mean error in degrees."""
    from training.datasets.ut import read_views
    from training.evaluate.tables import print_cameras
    from training.evaluate.ut import ut_errors_deg

    network = load_network(model)
    print_cameras({person.name: ut_errors_deg(person, network) for person in read_views(folder)})
