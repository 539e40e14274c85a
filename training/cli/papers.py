"""The commands that repeat the two papers' experiments, as docs/are-net.md and docs/reconstruction.md describe."""

from pathlib import Path
from typing import Annotated

import typer

from training.cli.options import Count, Groups, PresetOption, Width
from training.network.recipe import DEFAULT, WIDTHS, Preset, Recipe

Runs = Annotated[Path, typer.Option(metavar="DIR", help="Keeps the networks, so that a second run resumes.")]


def are_net(
    dataset: Annotated[Path, typer.Argument(help="MPIIGaze, UT Multi-view, EyeDiap or a rendered set.")],
    out: Runs,
    test: Annotated[Path | None, typer.Option(metavar="DIR", help="Test on this dataset instead.")] = None,
    preset: PresetOption = Preset.PAPER,
    width: Width = None,
    steps: Count = 30000,
    groups: Groups = DEFAULT.groups,
) -> None:
    """The tables of Cheng, Lu and Zhang (2018), beside theirs, with each person left out in turn."""
    from training.are_net.protocols import compare
    from training.are_net.tables import print_comparison
    from training.datasets.read import read_people

    if test and test.resolve() == dataset.resolve():
        raise typer.BadParameter("It must be another dataset than the one trained on.", param_hint="--test")
    recipe = Recipe(preset=preset, width=width or WIDTHS[preset], steps=steps, groups=groups, plain=True)
    people = read_people(dataset)
    tested = read_people(test) if test else None
    print_comparison(compare(people, tested, recipe, out))


def ablation(
    dataset: Annotated[Path, typer.Argument(help="A rendered set.")],
    out: Runs,
    ut: Annotated[Path | None, typer.Option(metavar="DIR", help="Also test on UT Multi-view, calibrated.")] = None,
    width: Width = None,
    steps: Count = 1500,
    seeds: Count = 3,
    people: Annotated[int, typer.Option(min=1, help="Unseen rendered people to test on.")] = 200,
) -> None:
    """Single Eye, AR-Net and ARE-Net in the lean preset, with equal budgets."""
    from training.are_net.ablation import ablate
    from training.are_net.tables import print_ablation
    from training.datasets.read import read_people
    from training.datasets.ut import read_views

    recipe = Recipe(width=width or WIDTHS[Preset.LEAN], steps=steps, plain=True)
    trained_on = list(read_people(dataset).values())
    real = read_views(ut) if ut else []
    print_ablation(ablate(trained_on, real, recipe, seeds=seeds, unseen=people, out=out))


def reconstruction(
    folder: Annotated[Path, typer.Argument(help="UT Multi-view as published, or as sNN.npz files.")],
    cross: Annotated[bool, typer.Option("--cross", help="Table 2, across poses and people, for Table 1.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the mean errors as JSON.")] = False,
    plots: Annotated[Path | None, typer.Option(metavar="DIR", help="Write Figs. 4 and 5 there.")] = None,
) -> None:
    """The tables of Yu, Zhou and Wu (2016), beside theirs: the error in degrees."""
    from training.datasets.ut import read_views
    from training.reconstruction.experiment import run_table_1, run_table_2
    from training.reconstruction.figures import write_figures
    from training.reconstruction.tables import print_errors, print_json, print_query_times

    if cross and plots:
        raise typer.BadParameter("The figures belong to Table 1, so leave out --cross.", param_hint="--plots")
    people = read_views(folder)
    results = run_table_2(people) if cross else run_table_1(people)
    if plots:
        write_figures(results, plots)
    if as_json:
        print_json(results)
    else:
        print_errors(results)
        print_query_times(results)
