"""What the Review page is looking at. It has no widgets, and is slow to import."""

from collections.abc import Sequence
from pathlib import Path

from app.analysis.area_results import size_warnings
from app.analysis.areas import Area
from app.analysis.flags import describe_flagged, describe_flags
from app.analysis.measures import GAZE_SHARE
from app.analysis.opening import open_study, study_folder
from app.analysis.replay import Replay, make_replays, side_by_side
from app.analysis.rules import Rules
from app.analysis.viewings import AnalysedRecording, flag_viewings
from app.storage.recording import AREAS_FILE
from app.study.stimulus import Stimulus
from app.ui.review.area_edits import AreaEdits
from app.ui.review.history import History
from app.ui.review.stretch_edits import StretchEdits


class ReviewModel:
    """The recordings in a folder, which of them are included, how they are compared, and the stimulus that is shown.

    Making one reads the recordings, which is slow and may raise `UserError` or `OSError`.
    """

    def __init__(self, folder: Path) -> None:
        study = open_study([folder])
        self.folder = study_folder(folder)
        self.results = study.results
        """Of the recordings that are included."""
        self._listed = [each.recording.folder for each in self.results.analysed]
        self.history = History()
        self.areas = AreaEdits(self, study.areas_files, self.folder / AREAS_FILE)
        self.stretches = StretchEdits(self)
        self.replays: list[Replay] = []
        """Of the stimulus that is shown. It has several if each participant had their own screen."""
        self.replay: Replay | None = None
        """The one that is shown."""
        self.results.notes()  # Cutting the trials is slow too, so it is done now, off the window's thread.

    def work_ahead(self) -> None:
        """Do the slow work that the tabs of figures need the first time, while the user looks at the picture."""
        from app.ui.review import sheets

        results = self.results
        sheets.quality_sheet(results)
        sheets.means_sheet(results, None, GAZE_SHARE, "black")
        sheets.course_sheet(results, None, "black")

    # The recordings

    def recording_labels(self) -> list[str]:
        """Who each recording is of, any reasons to doubt it, and when it was made."""
        return [self._label(each) for each in self._recordings()]

    def recording_colours(self) -> list[str]:
        """The colour of each recording's participant."""
        return [self.results.everyone.colours[each.participant] for each in self._recordings()]

    def include(self, rows: Sequence[int]) -> None:
        """Take the results from these recordings alone."""
        recordings = self._recordings()
        self.results = self.results.with_recordings([recordings[row] for row in rows])

    def compare_by(self, factor: str) -> None:
        """Have the findings compare the levels of a factor."""
        self.results = self.results.with_choices(self.results.choices._replace(factor=factor))

    def hide(self, hidden: frozenset[tuple[str, str]]) -> None:
        """Filter out the trials at these factors' levels, and no others."""
        self.results = self.results.with_choices(self.results.choices._replace(hidden=hidden))

    def use_rules(self, rules: Rules) -> None:
        """Judge everyone by other rules, and save them with the study. Raises `OSError` if that fails."""
        self.results = self.results.with_choices(self.results.choices._replace(rules=rules))
        rules.save(self.folder)

    # The stimulus

    @property
    def stimulus(self) -> Stimulus | None:
        """The one that is shown, if any is."""
        return self.replay.stimulus if self.replay else None

    @property
    def has_key_frames(self) -> bool:
        """Whether its picture moves, and in the same way for everyone, so that an area can follow something in it."""
        return self.replay is not None and self.replay.backdrop.moves and len(self.replays) == 1

    def stimulus_names(self) -> list[str]:
        """The stimuli that the included recordings showed."""
        return [stimulus.name for stimulus in self.results.presented]

    def choose_stimulus(self, name: str) -> None:
        """Find the `replays` of the stimulus that has this name. There are none if no stimulus has it."""
        stimulus = next((each for each in self.results.viewings if each.name == name), None)
        self.replays = make_replays(self.results, stimulus) if stimulus else []

    def screen_labels(self) -> list[str]:
        """Whose each of the `replays` is, if there are several."""
        viewings = [replay.viewings[0] for replay in self.replays] if len(self.replays) > 1 else []
        return [f"{viewing.participant}, trial {viewing.trial.number}" for viewing in viewings]

    def choose_replay(self, index: int, is_side_by_side: bool) -> None:
        """Show one of the `replays`. A picture that is loaded already is not loaded again."""
        before = self.replay
        self.replay = self.replays[index] if self.replays else None
        if self.replay and is_side_by_side:
            self.replay = side_by_side(self.replay, self.results)
        if self.replay and before and before.backdrop.is_like(self.replay.backdrop):
            self.replay = self.replay._replace(backdrop=before.backdrop)

    def shown_areas(self) -> list[Area]:
        """The areas of the stimulus that is shown."""
        return self.results.areas_on(self.stimulus) if self.stimulus else []

    def flag_warning(self) -> str:
        """What must be said of those whose gaze is in the picture. It is empty if nothing need be."""
        if self.replay is None:
            return ""
        warning = describe_flagged(self.results.pictured_flags(self.replay.stimulus))
        if self.replay.viewings[0].excluded:
            return f"The rules leave all of this gaze out of the means. {warning}".strip()
        return warning

    def size_warning(self) -> str:
        """A sentence on the `shown_areas` that are too narrow, if any is. It names the last, which is the newest."""
        warnings = size_warnings(self.results.area_results(self.stimulus)) if self.stimulus else []
        if len(warnings) > 1:
            return f"{warnings[-1]} Other areas that are too narrow: {len(warnings) - 1}."
        return "".join(warnings)

    def _recordings(self) -> list[AnalysedRecording]:
        by_folder = {each.recording.folder: each for each in self.results.everyone.analysed}
        return [by_folder[folder] for folder in self._listed]

    def _label(self, analysed: AnalysedRecording) -> str:
        flags = describe_flags(flag_viewings([self.results.everyone.whole_of(analysed)]))
        who = f"{analysed.participant} ({flags})" if flags else analysed.participant
        return f"{who}, {analysed.recording.info.started:%Y-%m-%d %H:%M}"
