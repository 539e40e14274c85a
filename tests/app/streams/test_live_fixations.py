import numpy as np
import pytest

from app.analysis.fixations import detect_fixations
from app.streams.live_fixations import LiveFixations
from app.tracking.sample import GazeSample
from calibration.validation.quality import to_degrees

INTERVAL_MS = 1000 / 30


def follow(points_px, screen):
    """The final form of each fixation that a live stream reports."""
    live = LiveFixations()
    by_number = {}
    for frame, point_px in enumerate(points_px):
        live.add(GazeSample(frame * INTERVAL_MS, frame, "tracked", point_px, point_px))
        if fixation := live.latest(screen, screen.distance_mm):
            by_number[fixation.number] = fixation
    return list(by_number.values())


@pytest.mark.parametrize("seed", range(3))
def test_a_stream_has_the_fixations_that_its_recording_will_have(screen, seed):
    rng = np.random.default_rng(seed)
    places_px = [(300, 300), (900, 400), (1100, 450), (1600, 900), (400, 800), (960, 540)]
    points_px = np.repeat(places_px, rng.integers(8, 40, len(places_px)), axis=0)
    points_px = points_px + rng.normal(0, 10, points_px.shape)
    times_ms = np.arange(len(points_px)) * INTERVAL_MS
    recorded = detect_fixations(times_ms, to_degrees(points_px, screen, screen.distance_mm))
    assert len(recorded) == len(places_px)
    starts_ms = [fixation.start_ms for fixation in follow(points_px, screen)]
    assert starts_ms == pytest.approx(times_ms[recorded.first], abs=INTERVAL_MS + 1)


def test_a_fixation_that_outlasts_the_memory_stays_one(screen):
    [fixation] = follow(np.random.default_rng(0).normal((900, 500), 5, (300, 2)), screen)
    assert fixation.last_ms - fixation.start_ms == pytest.approx(299 * INTERVAL_MS)
