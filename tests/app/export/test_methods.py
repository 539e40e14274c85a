"""Every number in the methods paragraph, against an answer that is found another way.

Each of the `CHECKS` yields phrases that the paragraph must have, with numbers from what was planted in the recordings,
or from how the analysis behaves on constructed gaze. A number in the paragraph that is in none of the phrases fails.
To add a sentence, plant whatever brings it out in `RECORDINGS`, and write a check with `@check`.
"""

import re
import tomllib
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
import scipy.stats

from app.analysis import divergence
from app.analysis.areas import Area
from app.analysis.exclusion import apply_rules
from app.analysis.fixations import detect_fixations
from app.analysis.heatmap import Heatmap
from app.analysis.intervals import estimate_means
from app.analysis.results import Results
from app.analysis.rules import Rules
from app.analysis.viewings import analyse, analyse_recordings
from app.export.finding_tables import time_course_table
from app.export.methods.paragraph import describe_methods
from app.storage.event_log import LoggedEvent
from app.storage.look_log import LoggedLook
from app.storage.recording import read_info, read_recording
from app.storage.run_info import PlannedTrial, RunInfo
from app.study.stimulus import Stimulus
from app.study.trial import trial_event
from calibration.screen import Screen
from calibration.validation.result import TargetResult

STARTED = datetime(2027, 1, 25, 10, tzinfo=UTC)
NUMBER = re.compile(r"\d|\b(half|third|quarter|twice|three|four|five|six|seven|eight|nine|ten)\b", re.IGNORECASE)
DESK = Screen(width_px=1920, height_px=1080, width_mm=480, height_mm=270)
LAPTOP = Screen(width_px=1280, height_px=800, width_mm=320, height_mm=200)
PX_PER_MM = 4
"""On both screens."""
FIRST_SAMPLE_MS = 5000
"""On the clock of `start_recording`."""


# What is planted


class Showing(NamedTuple):
    """A trial. Its kind is a study's, or "script" for one that no study planned."""

    kind: str
    shown_ms: float
    planned_s: float | None = None
    response: str = ""
    cross_ms: float | None = None
    is_finished: bool = True


class Planted(NamedTuple):
    """A recording."""

    participant: str
    seconds: float = 20
    """Of samples, without any gap."""
    rate_hz: float = 25
    lost_share: float = 0
    gap_s: float = 0
    deleted_rows: int = 0
    distance_mm: float = 600
    accuracy_deg: float | None = 1.0
    method: str = "new targets"
    verdict: str = "good"
    age_min: float | None = 5
    after_deg: float | None = None
    running_deg: tuple[float, float] | None = None
    """For the first quarter of the recording, and for the rest."""
    jitter_deg: float = 0.2
    """At the validation's target, gaze goes this far to the left and to the right in turn."""
    simulated: bool = False
    camera: str = "Desk camera"
    frame_size: tuple[int, int] = (1280, 720)
    screen: Screen = DESK
    app_version: str = "0.1.7"
    showings: tuple[Showing, ...] = ()


RECORDINGS = [
    Planted(
        "Ann",
        seconds=40,
        lost_share=0.1,
        after_deg=1.5,
        running_deg=(1.0, 2.0),
        showings=(
            Showing("text", 900, response="space"),
            Showing("image", 3004, planned_s=3, cross_ms=1001),
            Showing("image", 517, planned_s=0.5, cross_ms=983),
            Showing("question", 1300, response="yes"),
            Showing("image", 1200, planned_s=3, response="f", cross_ms=1000),
            Showing("desktop", 21_300, response="done"),
            Showing("video", 2040, cross_ms=1017),
            Showing("image", 150, planned_s=3, cross_ms=400, is_finished=False),
        ),
    ),
    Planted("Ann", seconds=4, rate_hz=50, lost_share=0.4, distance_mm=710, accuracy_deg=1.9, age_min=20, jitter_deg=1),
    Planted(
        "Bo",
        seconds=30,
        rate_hz=20,
        lost_share=0.3,
        distance_mm=550,
        accuracy_deg=4.5,
        verdict="poor",
        after_deg=2.7,
        jitter_deg=0.5,
        showings=(
            Showing("image", 2987, planned_s=3, cross_ms=1002),
            Showing("image", 3050, planned_s=3, cross_ms=1003),
            Showing("image", 2600, response="j", cross_ms=1004),
            Showing("side by side", 4001, planned_s=4, cross_ms=1005),
            Showing("tall page", 8200, response="click", cross_ms=1033),
        ),
    ),
    Planted("Cy", lost_share=0.6, accuracy_deg=0.8, age_min=21 * 24 * 60, simulated=True),
    Planted("Di", gap_s=10, accuracy_deg=3.0, method="targets left out", running_deg=(3.2, 2.4)),
    Planted(
        "Ed",
        deleted_rows=50,
        accuracy_deg=None,
        verdict="poor",
        age_min=None,
        camera="Laptop camera",
        frame_size=(640, 480),
        screen=LAPTOP,
        app_version="0.1.9",
        showings=(Showing("script", 700), Showing("script", 1500)),
    ),
]


def plant(planted, folder, start_recording):
    count = round(planted.seconds * planted.rate_hz)
    lost = round(count * planted.lost_share)
    points = [None] * lost + [(400, 400)] * (count - lost)
    recorder = start_recording(points, planted.participant, folder=folder, interval_ms=1000 / planted.rate_hz)
    for event in events_of(planted):
        recorder.log(event)
    recorder.finish()

    gaze = pd.read_csv(folder / "gaze.csv", dtype={"time_ms": float})
    gaze.loc[count // 2 :, "time_ms"] += 1000 * planted.gap_s
    gaze[: count - planted.deleted_rows].to_csv(folder / "gaze.csv", index=False)
    if planted.running_deg:
        times_ms = 0, 1000 * (planted.seconds + planted.gap_s - 1 / planted.rate_hz) / 4
        looks = {"time_ms": times_ms, "kind": "cross", "accuracy_deg": planted.running_deg}
        pd.DataFrame(looks, columns=LoggedLook._fields).to_csv(folder / "known_looks.csv", index=False)
    describe_planted(planted, read_info(folder)).save(folder)


def events_of(planted):
    """Every cross is interrupted once, as by a check, and every task on the desktop has a screenshot."""
    time_ms = FIRST_SAMPLE_MS
    for number, showing in enumerate(planted.showings, start=1):
        if showing.cross_ms:
            yield LoggedEvent(time_ms, "cross", trial=number)
            yield LoggedEvent(time_ms + 50, "stimulus_end")
            yield LoggedEvent(time_ms + 100, "cross", trial=number)
            time_ms += 100 + showing.cross_ms

        onset = Stimulus(showing.kind, 16, 9, "a.png").onset(time_ms, planted.screen)._replace(trial=number)
        if showing.kind == "script":
            yield trial_event(time_ms, "search", "", planted.screen)
        elif showing.kind == "desktop":
            yield onset._replace(event="trial", file="")
            yield Stimulus("1 Ann, screenshot 1", 16, 9, "b.jpg").onset(time_ms + 400, planted.screen)
        elif showing.kind in ("text", "question"):
            yield onset._replace(event="text", file="")
        else:
            yield onset

        time_ms += showing.shown_ms
        if showing.is_finished and showing.kind != "script":
            yield LoggedEvent(time_ms, "trial_done", label=showing.response, trial=number)
        yield LoggedEvent(time_ms, "trial_end" if showing.kind in ("script", "desktop") else "stimulus_end")


def describe_planted(planted, info):
    """The content of its recording.json."""
    x_px, y_px = planted.screen.size_px / 2
    jitter_px = PX_PER_MM * planted.distance_mm * np.tan(np.radians(planted.jitter_deg))
    target = TargetResult(target_px=(x_px, y_px), gaze_px=[(x_px - jitter_px, y_px), (x_px + jitter_px, y_px)] * 5)
    measured = None if planted.age_min is None else STARTED - timedelta(minutes=planted.age_min)
    validation = with_planted(info.validation, planted, ["method", "accuracy_deg", "verdict", "distance_mm"])
    validation = validation.model_copy(update={"targets": [target], "measured": measured})

    info = with_planted(info, planted, ["simulated", "camera", "frame_size", "screen", "app_version"])
    info.started = STARTED
    info.validation = validation
    info.mapped_again = planted.running_deg is not None
    if planted.after_deg:
        info.validation_after = validation.model_copy(update={"accuracy_deg": planted.after_deg})
    trials = [
        PlannedTrial(number=number, id=str(number), kind=showing.kind, seconds=showing.planned_s)
        for number, showing in enumerate(planted.showings, start=1)
        if showing.kind != "script"
    ]
    info.run = RunInfo(seed=0, rotation=0, trials=trials) if trials else None
    return info


def with_planted(model, planted, fields):
    return model.model_copy(update={field: getattr(planted, field) for field in fields})


class Truth(NamedTuple):
    """What a check finds its answers from."""

    recordings: pd.DataFrame
    """A row for each of `RECORDINGS`, with its `length_s` too."""
    showings: pd.DataFrame
    results_of_gaze: Callable
    """Gives the results of one recording at 1,000 Hz for each array of points (n, 2), all from 600 mm at `DESK`."""


@pytest.fixture(scope="module")
def truth(start_recording, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    plant(Planted("", seconds=1), folder, start_recording)
    plain = read_recording(folder)

    def results_of_gaze(*gazes_px):
        recordings = [
            plain._replace(
                folder=folder / str(number),
                info=plain.info.model_copy(update={"frames": len(points_px)}),
                times_ms=np.arange(len(points_px), dtype=float),
                points_px=points_px,
                raw_points_px=points_px,
                states=np.where(np.isnan(points_px[:, 0]), "no_face", "tracked"),
            )
            for number, points_px in enumerate(gazes_px)
        ]
        return Results(analyse_recordings(recordings))

    recordings = pd.DataFrame(RECORDINGS).eval("length_s = seconds + gap_s")
    showings = pd.DataFrame([showing for planted in RECORDINGS for showing in planted.showings])
    return Truth(recordings, showings, results_of_gaze)


@pytest.fixture(scope="module")
def paragraph(start_recording, results_of, tmp_path_factory):
    study = tmp_path_factory.mktemp("study")
    for number, planted in enumerate(RECORDINGS):
        plant(planted, study / str(number), start_recording)
    (study / "0/stretches.csv").write_text("name,start_ms,end_ms\nReading,0,777\n")
    (study / "areas.csv").write_text("stimulus,area,x_px,y_px\nimage,Left,0,0\nimage,Left,8,9\n")
    return describe_methods(results_of(study))


CHECKS = []


def check(find_phrases):
    CHECKS.append(find_phrases)
    return find_phrases


# Checks against what was planted


def over_participants(recordings, expression, unit, decimals):
    """The mean and SD of an expression of the planted columns, each participant's weighted by length."""
    weighted = recordings.assign(weighted=recordings.eval(expression) * recordings.length_s)
    sums = weighted.groupby("participant")[["weighted", "length_s"]].sum()
    means = sums.weighted / sums.length_s
    sd = f" (SD {means.std():.{decimals}f}{unit})" if len(means) > 1 else ""
    return f"{means.mean():.{decimals}f}{unit}{sd}"


def out_of(some, truth):
    return f"{len(some)} of the {len(truth.recordings)} recordings"


@check
def equipment(truth):
    yield "The data of 1 of the 5 participants are from a simulated person"
    yield "The gaze of 5 participants was recorded with Gaze Tracker 0.1.7 or 0.1.9,"
    yield "using Desk camera at 1280×720 px or Laptop camera at 640×480 px."
    yield "means over participants. There were 6 recordings"
    yield "The screen had 1920×1080 px (480×270 mm) or 1280×800 px (320×200 mm),"
    yield f"viewed from {over_participants(truth.recordings, 'distance_mm', ' mm', 0)} at calibration"
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())["project"]
    yield f"analysed with Gaze Tracker {project['version']}."


@check
def rate_and_loss(truth):
    recordings = truth.recordings.eval("samples = seconds * rate_hz")
    recordings = recordings.eval("with_gaze = samples * (1 - lost_share) - deleted_rows")
    rate = over_participants(recordings, "samples / length_s", " Hz", 1)
    effective_rate = over_participants(recordings, "with_gaze / length_s", " Hz", 1)
    yield f"The sampling rate was {rate}, or {effective_rate} counting only"
    yield f"including blinks, was {over_participants(recordings, '100 * (1 - with_gaze / samples)', '%', 1)}."
    gaps = over_participants(recordings, "100 * (gap_s + deleted_rows / rate_hz) / length_s", "%", 1)
    yield f"no samples for {gaps} of the time"


@check
def exposure(truth):
    yield (
        "Single images were shown for 517 ms (1 trial) or for 3004 ms (2987 to 3050 ms, 3 trials) "
        "or until the participant ended them, after 1900 ms (1200 to 2600 ms, 2 trials)."
    )
    yield "Images side by side were shown for 4001 ms (1 trial)."
    yield "Scrolling pages were shown until the participant ended them, after 8200 ms (1 trial)."
    yield "Videos were shown for 2040 ms (1 trial)."
    yield "Tasks on the desktop ran until the participant ended them, after 21.3 s (1 trial)."
    yield "such as a script's, ran for 1100 ms (700 to 1500 ms, 2 trials)."
    yield "These times leave out 1 unfinished trial."
    crosses_ms = truth.showings.query("is_finished").cross_ms.dropna()
    yield (
        f"Before some of these trials, a fixation cross was shown for {crosses_ms.median():.0f} ms "
        f"({crosses_ms.min():.0f} to {crosses_ms.max():.0f} ms, {len(crosses_ms)} trials)."
    )


@check
def accuracy(truth):
    def sentence(some, column):
        return f"accuracy in {out_of(some, truth)} was {over_participants(some, column, '°', 2)}"

    recent = truth.recordings.query("age_min <= 60")
    at_new_targets = recent.query("method == 'new targets'")
    left_out = recent.query("method == 'targets left out'")
    yield f"After calibration, {sentence(at_new_targets, 'accuracy_deg')}, as the mean offset of gaze at targets not"
    yield f"After calibration, {sentence(left_out, 'accuracy_deg')}, as the median error of single samples"
    yield "accuracy in 1 of the 6 recordings could not be measured."
    yield "measured on 2027-01-25, between 5 min before and 20 min before the recording began."
    yield "When it was measured is not known for 1 of those recordings."
    yield f"After the recording, {sentence(truth.recordings.dropna(subset='after_deg'), 'after_deg')}"
    yield "Accuracy during 1 of the 6 recordings is unknown."
    yield "At an earlier sitting or with another neural network, accuracy was 0.80°"
    yield "measured on 2027-01-04, 21 days before the recording began."


@check
def running_accuracy(truth):
    learning = truth.recordings.dropna(subset="running_deg")
    learning = learning.assign(mean_deg=[0.25 * first + 0.75 * rest for first, rest in learning.running_deg])
    yield f"The calibration was updated in {out_of(learning, truth)}"
    yield f"was {over_participants(learning, 'mean_deg', '°', 2)} on average over time"
    yield f"recomputed afterwards in {out_of(learning, truth)}"


@check
def precision(truth):
    recent = truth.recordings.query("not age_min > 60")
    rms = over_participants(recent, "2 * jitter_deg", "°", 2)
    std = over_participants(recent, "jitter_deg", "°", 2)
    yield f"in {out_of(recent, truth)} was {rms} as RMS sample to sample and {std} as standard deviation"


@check
def flags(truth):
    """Bo lost three tenths of the gaze, Di a third of the time, and Cy six tenths."""

    def has_flag(lost_ms, *wanted):
        (found,) = truth.results_of_gaze(looking(1000 - lost_ms, of_ms=1000)).flags.values()
        return bool(set(wanted) & set(found))

    heavy_percent = edge(lambda lost_ms: has_flag(lost_ms, "heavy loss", "too little gaze"), 0, 1000) / 10
    too_much_percent = edge(lambda lost_ms: has_flag(lost_ms, "too little gaze"), 0, 1000) / 10
    yield "For 2 of 5 participants, the calibration was poor"
    yield f"For 2 of 5 participants, there was no gaze for {heavy_percent:.0f}% to {too_much_percent:.0f}% of the time"
    yield f"For 1 of 5 participants, there was no gaze for over {too_much_percent:.0f}% of the time"
    yield "For 1 of 5 participants, some recorded samples were missing"
    yield "For 1 of 5 participants, a recording ended early"


# Checks against behaviour


def edge(holds, low, high):
    """The value between `low` and `high` at which something comes to hold, by bisection."""
    assert not holds(low)
    assert holds(high)
    for _ in range(16):
        middle = (low + high) / 2
        if holds(middle):
            high = middle
        else:
            low = middle
    return high


def still(place_deg, duration_ms=500):
    """Gaze at 1,000 Hz that stays at one place along a line."""
    return np.full(int(duration_ms), float(place_deg))


def detect(*stretches_deg):
    """The fixations in stretches of gaze at 1,000 Hz along a line, so that an index is also a time in ms."""
    across_deg = np.concatenate(stretches_deg)
    return detect_fixations(np.arange(len(across_deg), dtype=float), np.column_stack([across_deg, 0 * across_deg]))


def smallest_threshold_deg():
    """The smallest step that splits gaze that has no noise."""
    return edge(lambda step_deg: len(detect(still(0), still(step_deg))) > 1, 0, 4)


@check
def detectors_window(truth):
    """In a steady glide, the means of two adjacent windows are as far apart as the gaze moves in one window."""

    def splits(speed_deg_s):
        glide_deg = np.linspace(0, speed_deg_s, 1000, endpoint=False)
        return len(detect(still(0), glide_deg, still(speed_deg_s))) > 1

    window_ms = 1000 * smallest_threshold_deg() / edge(splits, 1, 50)
    yield "a modified Olsson (2007) filter"
    yield f"here of {window_ms:.0f} ms to the nearest sample"


@check
def detectors_threshold(truth):
    """A long stretch of noise sets the threshold, and a clean step after lost gaze then finds it."""
    noise_sd_deg = 2
    noise_deg = np.random.default_rng(0).normal(0, noise_sd_deg, (20_000, 2))

    def splits(step_deg):
        clean_deg = np.repeat([(np.nan, np.nan), (0, 0), (step_deg, 0)], 20, axis=0)
        points_deg = np.vstack([noise_deg, clean_deg])
        found = detect_fixations(20.0 * np.arange(len(points_deg)), points_deg)
        return (found.first > len(noise_deg)).sum() > 1

    yield f"The threshold was {edge(splits, 0, 20) / noise_sd_deg:.1f} standard deviations"
    yield f"but at least {smallest_threshold_deg():.3g}°."


@check
def detectors_other_splits(truth):
    """One stray sample hardly moves a window's mean, so only its step can split the gaze."""
    step_deg = edge(lambda stray_deg: len(detect(still(0), [stray_deg], still(0))) > 1, 0, 4)
    yield f"any step of over {step_deg / smallest_threshold_deg():.3g} times the threshold"
    assert len(detect(still(0), [np.nan], still(0))) == 2
    either_side_of_a_gap_ms = np.append(np.arange(500.0), np.arange(1500.0, 2000.0))
    assert len(detect_fixations(either_side_of_a_gap_ms, np.zeros((1000, 2)))) == 2
    yield "at lost gaze and gaps, which were not interpolated"


@check
def detectors_trimming(truth):
    threshold_deg = smallest_threshold_deg()
    assert detect(still(0), still(3)).first.tolist() == [0, 501]
    yield "samples that came first after a split"

    drift_deg = np.linspace(0, 2, 1000)
    (after_last,) = detect(still(0, 2000), drift_deg).after_last
    assert drift_deg[after_last - 2000] == pytest.approx(threshold_deg, abs=0.01)
    yield "lay the threshold or further from its median"

    moving_deg = edge(lambda step_deg: detect(still(0), [-step_deg / 2, step_deg / 2]).after_last[0] < 502, 0, 1.9)
    yield f"followed a step of over {moving_deg / threshold_deg:.3g} times the threshold"

    def last_trimmed_ms(step_deg):
        return detect(still(0), still(step_deg)).first[1] - 501

    large_deg = edge(lambda step_deg: last_trimmed_ms(step_deg) > 0, 3, 20)
    yield f"within {last_trimmed_ms(20)} ms after a splitting step of over {large_deg:.3g}°"
    yield f"lasted at least {edge(lambda look_ms: len(detect(still(0, look_ms))) > 0, 2, 500):.0f} ms"


def looking(look_ms, of_ms, at_px=(970, 550)):
    """Points at 1,000 Hz that are at one place, and then lost."""
    points_px = np.full((round(of_ms), 2), np.nan)
    points_px[: round(look_ms)] = at_px
    return points_px


@check
def rules(truth):
    def is_kept(look_ms=1000, error_deg=1.0, lost_trials=0):
        """Whether the last of 100 trials counts, after some that were lost."""
        (shown,) = truth.results_of_gaze(looking(look_ms, of_ms=1000)).trials
        kept = shown._replace(viewing=shown.viewing._replace(current_accuracy_deg=error_deg, excluded=""))
        lost = kept._replace(viewing=kept.viewing._replace(length_ms=1e6))
        trials = [lost] * round(lost_trials) + [kept] * (100 - round(lost_trials))
        return not apply_rules(trials, Rules())[-1].viewing.excluded

    yield f"no gaze for over {100 - edge(is_kept, 0, 1000) / 10:.0f}% of the time, participants"
    yield f"with over {int(edge(lambda lost: not is_kept(lost_trials=lost), 0, 99))}% such trials"
    yield f"worse than {edge(lambda error_deg: not is_kept(error_deg=error_deg), 0, 10):.3g}° at any"


@check
def left_out(truth):
    """Each recording's loss comes at its start, where its trials are."""
    trials = []
    for planted in RECORDINGS:
        lost_until_ms = 1000 * planted.seconds * planted.lost_share
        is_inaccurate = max(planted.accuracy_deg or 0, planted.after_deg or 0) > 4
        start_ms = 0
        for showing in planted.showings or [Showing("screen", 1000 * (planted.seconds + planted.gap_s))]:
            start_ms += 100 + showing.cross_ms if showing.cross_ms else 0
            is_lost = lost_until_ms - start_ms > showing.shown_ms / 2
            if showing.kind not in ("text", "question"):
                trials.append({"participant": planted.participant, "is_out": is_inaccurate or is_lost})
            start_ms += showing.shown_ms
    is_out = pd.DataFrame(trials).groupby("participant").is_out
    people = is_out.all()
    yield f"left out {people.sum()} of the {len(people)} participants, and {is_out.sum()[~people].sum()} of the others'"


@check
def intervals(truth):
    values = np.random.default_rng(0).normal(size=(9, 1))
    mean, _, high, _ = (each[0] for each in estimate_means(values))
    confidence = 2 * scipy.stats.t.cdf((high - mean) / scipy.stats.sem(values[:, 0]), df=8) - 1
    yield f"with {confidence:.0%} t intervals"

    results = truth.results_of_gaze(looking(3000, of_ms=3000))  # As long as the longest image.
    (stimulus,) = results.viewings
    rows = time_course_table(results.with_areas([Area(stimulus.name, "All", [np.array([[0, 0], DESK.size_px])])])).rows
    yield f"bins of {3000 // len(rows)} ms."


@check
def heatmaps(truth):
    def density_across(*gazes_px):
        (viewings,) = truth.results_of_gaze(*gazes_px).viewings.values()
        return Heatmap.of(viewings, DESK.size_px).density.sum(axis=0)

    density = density_across(looking(1000, of_ms=1000))
    across_mm = np.linspace(0, DESK.width_mm, len(density), endpoint=False)
    sd_mm = np.sqrt(np.cov(across_mm, aweights=density, ddof=0))
    yield f"a Gaussian (σ = {np.degrees(np.arctan(sd_mm / 600)):.2g}°)"

    def weighs_fully(look_ms, of_ms):
        on_the_left = looking(look_ms, of_ms, at_px=(400, 500))
        on_the_right = looking(3000, of_ms=3000, at_px=(1500, 500))
        left, right = np.split(density_across(on_the_left, on_the_right), 2)
        return left.sum() == pytest.approx(right.sum())

    full_percent = edge(lambda look_ms: weighs_fully(look_ms, of_ms=4000), 10, 4000) / 40
    full_ms = edge(lambda look_ms: weighs_fully(look_ms, of_ms=look_ms), 10, 2000)
    yield f"on the stimulus for under {full_percent:.0f}% of the time or under {round(full_ms, -1):.0f} ms."


# The checks against the paragraph


@pytest.mark.parametrize("find_phrases", CHECKS)
def test_the_figures_agree_with_answers_found_another_way(paragraph, truth, find_phrases):
    phrases = list(find_phrases(truth))
    assert phrases
    for phrase in phrases:
        assert phrase in paragraph


def test_the_paragraph_has_no_number_without_a_check(paragraph, truth):
    unchecked = paragraph
    for find_phrases in CHECKS:
        for phrase in find_phrases(truth):
            unchecked = unchecked.replace(phrase, "…", 1)
    assert [sentence for sentence in unchecked.split(". ") if NUMBER.search(sentence)] == []


# Wordings that the planted study does not bring out


@pytest.mark.parametrize(("is_between", "test"), [(False, "paired"), (True, "Welch's")])
def test_a_comparison_names_its_tests_and_how_often_it_drew(plant_study, monkeypatch, is_between, test):
    drawn = {}

    def count_rows(real, values, *others):
        drawn[real.__name__] = max(drawn.get(real.__name__, 0), len(values))
        return real(values, *others)

    for real in (divergence._running_masses, divergence._fit_steps):
        monkeypatch.setattr(divergence, real.__name__, partial(count_rows, real))
    paragraph = describe_methods(plant_study(pictures=4, is_between=is_between).results())
    assert f"compared by {test} t-tests" in paragraph
    assert f"up to {drawn['_running_masses']} permutations" in paragraph
    assert f"from {drawn['_fit_steps']} bootstrap samples" in paragraph


@pytest.fixture
def methods_of_planted(start_recording, results_of, tmp_path):
    def describe(*recordings):
        for number, planted in enumerate(recordings):
            plant(planted, tmp_path / str(number), start_recording)
        return describe_methods(results_of(tmp_path))

    return describe


def test_one_plain_recording_has_no_sd_no_exposure_and_no_areas(save_recording):
    paragraph = describe_methods(Results(analyse([save_recording([(5, 5)] * 5 + [None] * 5)])))
    assert "The gaze of 1 participant was" in paragraph
    assert "The sampling rate was 50.0 Hz, or 25.0 Hz counting" in paragraph
    assert "including blinks, was 50.0%. " in paragraph
    for absent in ("SD", "Exposure", "Dwell time", "no samples", "analysed with"):
        assert absent not in paragraph


def test_many_planned_times_are_taken_together(methods_of_planted):
    showings = [Showing("image", 100 * tenths, planned_s=tenths / 10, cross_ms=1000) for tenths in (1, 2, 3, 4, 9)]
    assert (
        "Single images were shown for 300 ms (100 to 900 ms, 5 trials). "
        "Before each of these trials, a fixation cross was shown for 1000 ms (5 trials)."
    ) in methods_of_planted(Planted("Ann", showings=showings))


def test_instructions_and_questions_alone_have_no_exposure(methods_of_planted):
    showings = Showing("text", 900, response="space"), Showing("question", 800, response="yes")
    assert "Exposure" not in methods_of_planted(Planted("Ann", showings=showings))


def test_validations_on_several_days_have_their_first_and_last(methods_of_planted):
    paragraph = methods_of_planted(Planted("Ann", age_min=3 * 60), Planted("Bo", age_min=5 * 24 * 60))
    assert "measured from 2027-01-20 to 2027-01-25, between 3 h before and 5 days before" in paragraph


@pytest.fixture
def methods(record, results_of, tmp_path):
    """Gives the paragraph for a recording with each of some validations."""

    def describe(*validations, **changes):
        for number, validation in enumerate(validations):
            record(tmp_path / str(number), str(number), validation=validation, started=STARTED, **changes)
        return describe_methods(results_of(tmp_path))

    return describe


def test_a_recording_with_no_samples_has_no_rate_and_no_loss(methods):
    paragraph = methods({}, points=[])
    assert "The sampling rate was not measured." in paragraph
    assert "including blinks, was not measured." in paragraph
    assert "accuracy was 1.00°" in paragraph


def test_a_videos_repeated_frames_are_not_new_samples(methods):
    points = [(400 + frame // 2, 400) for frame in range(50)]
    paragraph = methods({}, points=points, clock="video")
    assert "The sampling rate was 50.0 Hz, or 25.0 Hz counting" in paragraph
    assert "A video frame that repeated" in paragraph


def test_the_accuracy_has_its_measure_date_and_age(methods):
    assert (
        "After calibration, accuracy was 1.00°, as the mean offset of gaze at targets not used for calibration. "
        "It was measured on 2027-01-25, 5 min before the recording began. Precision"
    ) in methods({})


def test_different_measures_and_unknown_figures_are_not_averaged_together(methods):
    left_out = {"method": "targets left out", "accuracy_deg": 3.0}
    from_0_2_0 = {"method": "targets left out", "accuracy_deg": 2.0, "measured": None, "model_sha256": None}
    paragraph = methods(left_out, from_0_2_0, {"accuracy_deg": None})
    assert "in 1 of the 3 recordings was 3.00°, as the median error of single samples with each" in paragraph
    assert "in 1 of the 3 recordings was 2.00°, as the mean offset of gaze with each" in paragraph
    assert "in 1 of the 3 recordings could not be measured." in paragraph
    assert "When it was measured is not known for 1 of those recordings." in paragraph


@pytest.mark.parametrize(
    ("validation", "when"),
    [
        ({"measured": datetime(2027, 1, 4, 10, tzinfo=UTC)}, "on 2027-01-04, 21 days before"),
        ({"model_sha256": "other weights"}, "on 2027-01-25, 5 min before"),
    ],
)
def test_an_old_accuracy_is_not_given_as_the_recordings(methods, validation, when):
    paragraph = methods(validation)
    assert "Accuracy during the recording is unknown." in paragraph
    assert "with another neural network, accuracy was 1.00°" in paragraph
    assert f"It was measured {when}" in paragraph
    assert "After calibration" not in paragraph


def test_the_dates_of_footage_are_said_to_be_those_of_processing(methods):
    assert "times of processing and not of filming" in methods({}, clock="video")
