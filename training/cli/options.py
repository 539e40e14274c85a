"""Options that several of `gaze-train`'s commands share."""

from typing import Annotated

import typer

from training.network.recipe import Preset

Count = Annotated[int, typer.Option(min=1)]
PresetOption = Annotated[Preset, typer.Option(help="The shipped network, or the paper's.")]
Width = Annotated[
    int | None, typer.Option(min=4, help="Channels of the first convolution.", show_default="the preset's")
]
Groups = Annotated[int, typer.Option(min=1, help="Groups of eight frames of one person in each batch.")]
