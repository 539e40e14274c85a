"""Real people who move after calibrating, and click. A sitting is a case whose test frames also have a clicks.csv."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from calibration.learning.hindsight import fit_stretches
from calibration.learning.learner import Learner
from calibration.learning.look import KnownLook
from calibration.validation.quality import separation_deg
from models.geometry import Array
from models.landmarks import Landmarker
from models.network import GazeNetwork
from training.evaluate.cases import LAYOUT, Case, read_case, read_frames
from training.evaluate.frames import Frames
from training.evaluate.variants import Variant, as_scored, predict

WAYS = "nine points", "as live", "mapped again"
COLUMNS = *(f"{way}, {unit}" for unit in "%°" for way in WAYS), "running, °"


class ClickResult(NamedTuple):
    """Mean errors at the frames that had no click. Per cent is of the screen's diagonal."""

    nine_points_percent: float
    as_live_percent: float
    mapped_again_percent: float
    nine_points_deg: float
    as_live_deg: float
    mapped_again_deg: float
    running_deg: float
    """The mean of the accuracy that was on show."""


class ClickSitting(NamedTuple):
    """One person's calibration, clicks and test frames."""

    case: Case
    clicks: Frames

    def measure(self, variant: Variant, network: GazeNetwork) -> ClickResult:
        """Learn from the clicks one at a time, and then from all at once."""
        case = self.case
        person = variant.calibrate(case.calibration, case.screen, network)
        alone = predict(person, case.test)
        times_ms = case.test.times_ms

        learner = Learner(person)
        live_px = alone.points_px.copy()
        running_deg = np.full(len(times_ms), np.nan)
        examples = []
        for sample in self.clicks.calibration_samples():
            lesson = learner.learn([KnownLook.of("listed", [sample])])
            examples += [each.example for each in lesson.measured]
            is_later = times_ms > sample.time_ms
            live_px[is_later] = lesson.mapper.map_traits(alone.traits[is_later])
            running_deg[is_later] = lesson.accuracy.deg if lesson.accuracy else np.nan
        again_px = np.empty_like(live_px)
        for frames, mapper in fit_stretches(person.mapper, examples, times_ms):
            again_px[frames] = mapper.map_traits(alone.traits[frames], times_ms[frames])

        def mean_deg(points_px: Array) -> float:
            pairs = zip(points_px, case.test.targets_px, strict=True)
            return float(np.mean([separation_deg(*pair, case.screen, person.mapper.distance_mm) for pair in pairs]))

        live_px = as_scored(live_px, alone.blinking, case.screen)
        again_px = as_scored(again_px, alone.blinking, case.screen)
        return ClickResult(
            nine_points_percent=case.errors_percent(alone.points_px).mean(),
            as_live_percent=case.errors_percent(live_px).mean(),
            mapped_again_percent=case.errors_percent(again_px).mean(),
            nine_points_deg=mean_deg(alone.points_px),
            as_live_deg=mean_deg(live_px),
            mapped_again_deg=mean_deg(again_px),
            running_deg=float(np.nanmean(running_deg)),
        )


def read_sittings(folder: Path) -> Iterator[ClickSitting]:
    """Each sitting in the folder, with its faces found. Raises `UserError` if there is none, or one is damaged."""
    sittings = [clicks.parent for clicks in sorted(folder.glob("*/clicks.csv"))]
    if not sittings:
        raise LAYOUT.fault(f"The folder {folder} holds no case with a clicks.csv")
    with closing(Landmarker()) as landmarker:
        for sitting in sittings:
            with LAYOUT.reading(sitting):
                clicks = read_frames(sitting / "test", sitting / "clicks.csv", landmarker)
            yield ClickSitting(read_case(sitting, landmarker), clicks)
