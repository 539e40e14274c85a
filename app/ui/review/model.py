"""What the Review page is looking at. It has no widgets, and is slow to import."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from app.analysis import readable
from app.analysis.area_results import AreaResult, size_warnings
from app.analysis.areas import Area
from app.analysis.areas_file import change_areas, read_areas
from app.analysis.flags import describe_flagged, describe_flags
from app.analysis.opening import open_study, study_folder
from app.analysis.replay import Replay
from app.analysis.viewings import AnalysedRecording, flag_viewings, whole_screen
from app.storage.names import comparable, unique
from app.storage.recording import AREAS_FILE
from app.storage.table_writer import Table
from models.errors import UserError

PICTURE_LONGER_SIDE_PX = 1100


class ReviewModel:
    """The recordings in a folder, which of them are included, the stimulus that is shown, and its areas.

    Making one reads the recordings, which is slow. Each change to an area is saved at once. Both may raise
    `UserError` or `OSError`.
    """

    def __init__(self, folder: Path) -> None:
        study = open_study([folder])
        self._analysed = study.results.analysed
        self._new_areas_file = study_folder(folder) / AREAS_FILE
        self._areas_by_file: dict[Path, list[Area]] = {path: [] for path in study.areas_files}
        self.results = study.results
        """Of the recordings that are included."""
        self.replay: Replay | None = None
        """Of the stimulus that is shown, if any is."""

    def recording_labels(self) -> list[str]:
        """Who each recording is of, any reasons to doubt it, and when it was made."""
        return [_label(each) for each in self._analysed]

    def recording_colours(self) -> list[str | None]:
        """The colour of each recording's participant in the replay, or None if they are not in it."""
        colours = self.replay.colours if self.replay else {}
        return [colours.get(each.participant) for each in self._analysed]

    def include(self, recordings: Sequence[int]) -> None:
        """Take the results from these recordings alone, by index. No stimulus is shown until one is chosen."""
        self.results = self.results.with_recordings([self._analysed[index] for index in recordings])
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

    def flag_warning(self) -> str:
        """A sentence on those with flags whose gaze is in the replay. It is empty if there are none."""
        return describe_flagged(self.results.flags_on(self.replay.stimulus)) if self.replay else ""

    def shown_areas(self) -> list[Area]:
        """The areas of the stimulus that is shown."""
        return self.results.areas_on(self.replay.stimulus) if self.replay else []

    @property
    def newest_area(self) -> int:
        """The index among the `shown_areas` of the last that was drawn or typed."""
        assert self.replay, "Only a stimulus that is shown has areas."
        return len(self.results.placed_on(self.replay.stimulus)) - 1

    def area_table(self) -> Table:
        """Each participant's results in the `shown_areas`."""
        return readable.area_table(self._area_results())

    def size_warning(self) -> str | None:
        """A sentence on the `shown_areas` that are too narrow, if any is. It names the last, which is the newest."""
        warnings = size_warnings(self._area_results())
        if not warnings:
            return None
        *others, last = warnings
        return f"{last} Other areas that are too narrow: {len(others)}." if others else last

    def load_areas(self) -> None:
        """Read the study's areas, if it has any."""
        for path in self._areas_by_file:
            self._areas_by_file[path] = read_areas(path)
        self._use_areas()

    def add_area(self, corners_px: Sequence[tuple[float, float]]) -> None:
        """Add an area to the stimulus that is shown, in whole pixels and under a name such as "Area 3"."""
        assert self.replay, "Areas are drawn on the stimulus that is shown."
        stimulus = self.replay.stimulus
        others = self.shown_areas()
        name = unique(f"Area {len(others) + 1}", taken={area.name.casefold() for area in others})
        area = Area(stimulus.name, name, [np.round(corners_px)], image_copy=stimulus.file)
        self._change_areas(self._new_areas_file, remove=None, add=area)

    def rename_area(self, index: int, name: str) -> None:
        """Rename one of the `shown_areas`, which makes it the last in its file."""
        other_names = [comparable(area.name) for row, area in enumerate(self.shown_areas()) if row != index]
        if comparable(name) in other_names:
            raise UserError(f"The area “{name}” exists already.")
        path, area = self._as_written(index)
        self._change_areas(path, remove=area, add=replace(area, name=name))

    def remove_area(self, index: int) -> None:
        """Delete one of the `shown_areas`."""
        path, area = self._as_written(index)
        self._change_areas(path, remove=area, add=None)

    def _area_results(self) -> list[AreaResult]:
        return self.results.area_results(self.replay.stimulus) if self.replay else []

    def _as_written(self, index: int) -> tuple[Path, Area]:
        """The file that holds one of the `shown_areas`, and the area as it is there."""
        assert self.replay, "Only a stimulus that is shown has areas."
        placed = self.results.placed_on(self.replay.stimulus)
        if index >= len(placed):
            raise UserError("Each image that is shown side by side is an area by itself, under its file's name.")
        area = placed[index].as_written
        assert area.source, "Every area that is shown was read from a file."
        return area.source, area

    def _change_areas(self, path: Path, remove: Area | None, add: Area | None) -> None:
        changed = change_areas(path, remove, add)
        self._areas_by_file[path] = changed
        self._use_areas()

    def _use_areas(self) -> None:
        """The files are taken in the same order as the commands take them."""
        paths = sorted(self._areas_by_file)
        self.results = self.results.with_areas([area for path in paths for area in self._areas_by_file[path]])


def _label(analysed: AnalysedRecording) -> str:
    flags = describe_flags(flag_viewings([whole_screen(analysed)]))
    who = f"{analysed.participant} ({flags})" if flags else analysed.participant
    return f"{who}, {analysed.recording.info.started:%Y-%m-%d %H:%M}"
