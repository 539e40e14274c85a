"""Makes a study's trials ready off the window's thread, and names whatever would stop them being shown."""

import threading
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from app.study.kinds import Keep, Kind
from app.study.plan import Plan
from app.study.run import Material, Run
from app.ui.jobs import Jobs
from app.ui.permissions import check_screenshots
from app.ui.screen.clicks import find_click_listener
from app.ui.study.current import CurrentStudy
from models.errors import UserError

if TYPE_CHECKING:
    from app.study.design import Design
    from app.study.prepare import MaterialStore
    from app.study.progress import Progress
    from app.study.study import Study
    from calibration.screen import Screen


class Launcher(QObject):
    """Its methods return at once, or raise `UserError`. What goes wrong later is told through `jobs.failed`."""

    progressed = Signal(int, int)
    """How many trials are ready, and of how many."""
    faults_found = Signal(object)
    """A sentence for each trial that cannot be shown, by its row."""

    def __init__(self, current: CurrentStudy, jobs: Jobs) -> None:
        super().__init__(current)
        self._current = current
        self._jobs = jobs
        self._store: MaterialStore | None = None
        self._is_closing = threading.Event()

    def plan(self, participant: str, screen: Screen, progress: Progress | None, then: Callable[[Plan], None]) -> None:
        """Give `then` the plan of a participant's recording: a new run or, with `progress`, the rest of one.

        The caller has just read the study again.
        """
        from app.study.schedule import schedule  # Too slow to import as the window opens.

        study = self._require_trials()
        study.log_changes()
        settings = study.settings
        keeps = {trial.keep for trial in study.design.trials if trial.kind is Kind.DESKTOP}
        learns_from_clicks = settings.learns_from_clicks and bool(keeps)
        if keeps - {Keep.NOTHING}:
            check_screenshots()
        if learns_from_clicks or Keep.VIDEO in keeps:
            find_click_listener()

        def make_plan(materials: Mapping[str, Material]) -> Plan:
            return Plan(
                study.folder,
                over="trials",
                participant=participant,
                run=schedule(study, materials, screen, progress),
                checks_between=settings.checks_between,
                learns_from_clicks=learns_from_clicks,
                keeps_eye_data=settings.keeps_eye_data,
            )

        self._prepare(study.design, screen, lambda materials: then(make_plan(materials)))

    def preview(self, first_row: int, screen: Screen, then: Callable[[Run], None]) -> None:
        """Give `then` a run of the trials from a row on."""
        from app.study.design import Design
        from app.study.schedule import schedule_preview

        self._current.reload()
        whole = self._require_trials().design
        design = Design(
            trials=[trial for trial in whole.trials if trial.row >= first_row],
            faults={row: fault for row, fault in whole.faults.items() if row >= first_row},
        )
        self._prepare(design, screen, lambda materials: then(schedule_preview(design.trials, materials, screen)))

    def close(self) -> None:
        """Give up whatever is being made ready, and delete what has been."""
        self._is_closing.set()
        self._jobs.close()
        if self._store:
            self._store.close()

    def _require_trials(self) -> Study:
        study = self._current.require()
        if not study.table.rows:
            raise UserError("This study has no trials yet. Add a folder of images, or any other kind.")
        return study

    def _prepare(self, design: Design, screen: Screen, then: Callable[[Mapping[str, Material]], None]) -> None:
        from app.study.prepare import MaterialStore, UnreadyTrials

        store = self._store = self._store or MaterialStore()
        design = design._replace(faults=design.faults | _find_unreadable_texts(design))
        told = -1

        def report(done: int) -> None:
            nonlocal told
            if self._is_closing.is_set():
                raise UserError("The window has closed.")
            if done != told:
                told = done
                self.progressed.emit(done, len(design.trials))

        def prepare() -> Mapping[str, Material]:
            try:
                return store.prepare(design, screen, report)
            except UnreadyTrials as error:
                self.faults_found.emit(error.faults)
                raise

        self._jobs.run(prepare, then=lambda materials: None if self._is_closing.is_set() else then(materials))


def _find_unreadable_texts(design: Design) -> dict[int, str]:
    from app.study.design import describe_fault
    from app.ui.screen.views.text import find_missing_letter

    letters = {trial.row: find_missing_letter("".join([trial.text, *trial.choices])) for trial in design.trials}
    return {
        row: describe_fault(row, f"has the letter “{letter}” (U+{ord(letter):04X}), so install a font that has it")
        for row, letter in letters.items()
        if letter
    }
