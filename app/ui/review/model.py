"""What the Review page is looking at. It has no widgets, and is slow to import."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from app.analysis import readable
from app.analysis.area_results import AreaResult, size_warnings
from app.analysis.areas import Area
from app.analysis.areas_file import areas_beside, change_areas, read_areas
from app.analysis.replay import Replay
from app.analysis.results import Results
from app.analysis.summary import summarize_if_cut_off
from app.analysis.viewings import analyse
from app.storage.names import unique
from app.storage.finding import find_recordings
from app.storage.table_writer import Table

PICTURE_LONGER_SIDE_PX = 1100


class ReviewModel:
    """The recordings in a folder, which of them are included, the stimulus that is shown, and its areas.

    Making one reads the recordings, which is slow. Each change to an area is saved at once. Both may raise
    `UserError` or `OSError`.
    """

    def __init__(self, folder: Path) -> None:
        self._analysed = analyse(find_recordings([folder]).recordings)
        for each in self._analysed:
            summarize_if_cut_off(each.recording)
        self._areas_path = areas_beside(self._analysed[0].recording.folder)
        self.results = Results([])
        """Of the recordings that are included."""
        self.replay: Replay | None = None
        """Of the stimulus that is shown, if any is."""

    def recording_labels(self) -> list[str]:
        """Who each recording is of, and when it was made."""
        return [f"{each.participant}, {each.recording.info.started:%Y-%m-%d %H:%M}" for each in self._analysed]

    def recording_colours(self) -> list[str | None]:
        """The colour of each recording's participant in the replay, or None if they are not in it."""
        colours = self.replay.colours if self.replay else {}
        return [colours.get(each.participant) for each in self._analysed]

    def include(self, recordings: Sequence[int]) -> None:
        """Take the results from these recordings alone, by index. No stimulus is shown until one is chosen."""
        self.results = Results([self._analysed[index] for index in recordings], self.results.areas)
        self.replay = None

    def quality_table(self) -> Table:
        """The data quality of each recording that is included."""
        return readable.quality_table(self.results.qualities)

    def stimulus_names(self) -> list[str]:
        """The stimuli that the included recordings showed."""
        return [stimulus.name for stimulus in self.results.viewings]

    def choose_stimulus(self, name: str) -> None:
        """Show the one of the `stimulus_names` that has this name, or nothing if none has."""
        self.replay = None
        for stimulus, viewings in self.results.viewings.items():
            if stimulus.name == name:
                self.replay = Replay(stimulus, viewings, PICTURE_LONGER_SIDE_PX)

    def shown_areas(self) -> list[Area]:
        """The areas of the stimulus that is shown."""
        return self.results.areas_on(self.replay.stimulus) if self.replay else []

    def area_table(self) -> Table:
        """Each participant's results in the `shown_areas`."""
        return readable.area_table(self._area_results())

    def size_warning(self) -> str | None:
        """A sentence on the `shown_areas` that are too narrow, if any is. It names the last, which is the newest."""
        warnings = size_warnings(self._area_results())
        if not warnings:
            return None
        *others, last = warnings
        return f"{last} So are {len(others)} more." if others else last

    def load_areas(self) -> None:
        """Read the study's areas, if it has any."""
        if self._areas_path.exists():
            self.results = self.results.with_areas(read_areas(self._areas_path))

    def add_area(self, corners_px: Sequence[tuple[float, float]]) -> None:
        """Add an area to the stimulus that is shown, in whole pixels and under a name such as "Area 3"."""
        assert self.replay, "Areas are drawn on the stimulus that is shown."
        others = self.shown_areas()
        name = unique(f"Area {len(others) + 1}", taken={area.name.casefold() for area in others})
        self._change_areas(remove=None, add=Area(self.replay.stimulus.name, name, np.round(corners_px)))

    def rename_area(self, index: int, name: str) -> None:
        """Rename one of the `shown_areas`, which makes it the last of them."""
        area = self.shown_areas()[index]
        self._change_areas(remove=area, add=area._replace(name=name))

    def remove_area(self, index: int) -> None:
        """Delete one of the `shown_areas`."""
        self._change_areas(remove=self.shown_areas()[index], add=None)

    def _area_results(self) -> list[AreaResult]:
        return self.results.area_results(self.replay.stimulus) if self.replay else []

    def _change_areas(self, remove: Area | None, add: Area | None) -> None:
        self.results = self.results.with_areas(change_areas(self._areas_path, remove, add))
