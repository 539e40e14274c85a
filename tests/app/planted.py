"""Simulated studies in which the truth is known: how much more one area is looked at in one condition, and from when.

Each picture has a Product on the left and a Price on the right. Every fixation falls on one of them or between them,
by chance. From `change_ms` on, the condition "sale" makes the Price likelier by `effect`.
"""

from datetime import timedelta
from typing import NamedTuple

import cv2
import numpy as np

from app.analysis.areas import Area
from app.analysis.results import Results
from app.analysis.viewings import analyse_recordings
from app.storage.event_log import LoggedEvent
from app.storage.recording import Recording
from app.storage.run_info import PlannedTrial, RunInfo
from app.storage.table_writer import Table
from app.study.stimulus import Stimulus

SIZE_PX = 1920, 1080
BOXES_PX = {"Product": [(160, 240), (760, 840)], "Price": [(1160, 240), (1760, 840)]}
ELSEWHERE_PX = [(860, 100), (1060, 980)]
CONDITIONS = "regular", "sale"
INTERVAL_MS = 1000 / 30
CROSS_MS = 500
SACCADE_MS = 40
NOISE_PX = 14
MARGIN_PX = 80
BLINKS_PER_S = 0.2
BLINK_SAMPLES = 5


class Plan(NamedTuple):
    people: int = 24
    pictures: int = 8
    """Each is shown in both conditions, unless the design is between people."""
    trial_ms: float = 4000
    effect: float = 0.3
    change_ms: float = 1500
    is_between: bool = False
    seed: int = 0

    @property
    def difference_percent(self):
        """How much more of a whole trial the eyes spend on the Price in a sale."""
        return 100 * self.effect * (self.trial_ms - self.change_ms) / self.trial_ms


class Study(NamedTuple):
    plan: Plan
    recordings: list[Recording]
    """In memory."""
    areas: list[Area]

    def results(self):
        return Results(analyse_recordings(self.recordings)).with_areas(self.areas)

    def save(self, folder):
        """As the files that the app writes."""
        for recording in self.recordings:
            own = folder / recording.folder.name
            (own / "stimuli").mkdir(parents=True)
            recording.info.save(own)
            (own / "events.csv").write_bytes(Table(LoggedEvent._fields, recording.events).encode())
            rows = zip(recording.times_ms, recording.states, *recording.points_px.T, strict=True)
            (own / "gaze.csv").write_bytes(Table(["time_ms", "state", "x_px", "y_px"], list(rows)).encode())
        for number in range(self.plan.pictures):
            cv2.imwrite(str(folder / self.recordings[0].folder.name / f"stimuli/{number}.png"), draw_picture(number))
        corners = [[area.stimulus, area.name, *corner] for area in self.areas for corner in area.shapes_px[0]]
        (folder / "areas.csv").write_bytes(Table(["stimulus", "area", "x_px", "y_px"], corners).encode())
        return folder


def simulate(plan, template):
    """`template` is any recording on a screen of `SIZE_PX`, whose description is borrowed."""
    rng = np.random.default_rng(plan.seed)
    recordings = [_record(plan, person, template, rng) for person in range(plan.people)]
    areas = [
        Area(_stimulus(number).name, name, [np.array(box_px, float)])
        for number in range(plan.pictures)
        for name, box_px in BOXES_PX.items()
    ]
    return Study(plan, recordings, areas)


def draw_picture(number):
    """A light page or a dark one, in turn."""
    is_dark = number % 2
    picture = np.full((*SIZE_PX[::-1], 3), 24 if is_dark else 250, np.uint8)
    ink = (235, 235, 235) if is_dark else (40, 40, 40)
    cv2.putText(picture, f"Shop, page {number + 1}", (160, 150), ink, cv2.FontFace("sans"), 70, 700)
    cv2.circle(picture, (460, 540), 230, (200 - 9 * number, 140, 60 + 9 * number), cv2.FILLED, cv2.LINE_AA)
    cv2.putText(picture, f"${19 + 5 * number}", (1260, 610), ink, cv2.FontFace("sans"), 200, 700)
    return picture


def _stimulus(number):
    return Stimulus(f"page {number + 1}.png", *SIZE_PX, f"{number}.png")


def _record(plan, person, template, rng):
    conditions = [CONDITIONS[person % 2]] if plan.is_between else CONDITIONS
    trials = [(number, condition) for number in range(plan.pictures) for condition in conditions]
    usual_chance = rng.uniform(0.15, 0.4)
    own_effect = plan.effect + rng.normal(0, 0.05)
    events = []
    planned = []
    knots = []
    for index, row in enumerate(rng.permutation(len(trials)), start=1):
        number, condition = trials[row]
        onset_ms = index * CROSS_MS + (index - 1) * plan.trial_ms
        onset = _stimulus(number).onset(onset_ms, template.info.screen)._replace(condition=condition, trial=index)
        ending = LoggedEvent(onset_ms + plan.trial_ms, "trial_done", trial=index)
        events += [LoggedEvent(onset_ms - CROSS_MS, "cross", trial=index), onset, ending]
        planned.append(PlannedTrial(number=index, id=str(row), kind="image", seconds=plan.trial_ms / 1000))
        later_chance = usual_chance + own_effect * (condition == "sale")
        knots += _fixations(onset_ms - CROSS_MS, onset_ms, None, rng)
        knots += _fixations(onset_ms, onset_ms + plan.change_ms, usual_chance, rng)
        knots += _fixations(onset_ms + plan.change_ms, onset_ms + plan.trial_ms, later_chance, rng)
    events.append(LoggedEvent(events[-1].time_ms, "stimulus_end"))

    times_ms = np.arange(rng.uniform(0, INTERVAL_MS), events[-1].time_ms + 100, INTERVAL_MS).round(1)
    knot_times_ms, *knots_px = np.array(knots).T
    points_px = np.column_stack([np.interp(times_ms, knot_times_ms, axis_px) for axis_px in knots_px])
    points_px += rng.normal(0, NOISE_PX, points_px.shape)
    starts_blink = rng.random(len(times_ms)) < BLINKS_PER_S * INTERVAL_MS / 1000
    is_blink = np.convolve(starts_blink, np.ones(BLINK_SAMPLES))[: len(times_ms)] > 0
    points_px[is_blink] = np.nan

    name = f"P{person + 1:02d}"
    started = template.info.started + timedelta(seconds=person)
    run = RunInfo(seed=person, rotation=0, trials=planned)
    changes = {"participant": name, "started": started, "frames": len(times_ms), "run": run, "simulated": True}
    states = np.where(is_blink, "blink", "tracked").astype(object)
    info = template.info.model_copy(update=changes)
    return Recording(template.folder.with_name(name), info, times_ms, points_px, points_px, states, events)


def _fixations(start_ms, end_ms, price_chance, rng):
    """The time and place at which each begins and ends, with a saccade round each edge. No chance means the cross."""
    count = max(round((end_ms - start_ms) / 350), 1) if price_chance is not None else 1
    edges_ms = start_ms + (end_ms - start_ms) * np.append(0, rng.dirichlet(np.full(count, 12)).cumsum())
    knots = []
    for first_ms, last_ms in zip(edges_ms[:-1], edges_ms[1:], strict=True):
        if price_chance is None:
            point_px = np.array(SIZE_PX) / 2
        else:
            draw = rng.random()
            box_px = BOXES_PX["Price"] if draw < price_chance else ELSEWHERE_PX if draw > 0.9 else BOXES_PX["Product"]
            point_px = rng.uniform(np.add(box_px[0], MARGIN_PX), np.subtract(box_px[1], MARGIN_PX))
        knots += [(first_ms + SACCADE_MS / 2, *point_px), (last_ms - SACCADE_MS / 2, *point_px)]
    return knots
