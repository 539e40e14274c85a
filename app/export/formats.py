"""The list of export formats, from which `gaze-tracker export --format` and the Review page's menu are both built.

A format's module is named here and imported only when it is used, so that `--help` and the window open quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from app.export.options import DEFAULT_RATE_HZ

if TYPE_CHECKING:
    from app.export.exporter import Exporter


class Format(NamedTuple):
    """An export format as users choose it."""

    name: str
    """What follows `--format`. It also ends the name of the folder that the Review page makes."""
    menu_text: str
    module: str
    """The module that holds its `EXPORTER`."""

    def load(self) -> Exporter:
        """Import the code that writes this format."""
        return import_module(self.module).EXPORTER._replace(name=self.name)


FORMATS = [
    Format("tables", "Tables of results…", "app.export.tables"),
    Format("samples", "Every sample, by trial…", "app.export.samples"),
    Format("heatmaps", "Heatmaps…", "app.export.heatmaps"),
    Format("video", "A replay video of each stimulus…", "app.export.video"),
    Format("csv", f"Gaze at {DEFAULT_RATE_HZ} Hz…", "app.export.csv"),
    Format("bids", "A BIDS dataset…", "app.export.bids.dataset"),
]


def format_named(name: str) -> Format:
    """The one of the `FORMATS` that has this name."""
    return {each.name: each for each in FORMATS}[name]
