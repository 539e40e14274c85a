import signal

import numpy as np
import pytest

from app.offline.pipeline import BATCH_FRAMES, Pipeline
from app.sources.demo import DemoCamera
from app.sources.frame import CameraInfo
from app.sources.stopped import Stopped
from app.tracking.gate import FrameGate
from calibration.fitted import restore

VIDEO = CameraInfo(clock="video")


@pytest.fixture(scope="module")
def calibration(demo_profile, network):
    return restore(demo_profile, network)


@pytest.fixture(scope="module")
def frames():
    """With a copy across the edge of a batch, a damaged frame and an empty room among them."""
    camera = DemoCamera(paced=False)
    rng = np.random.default_rng(0)
    frames = [camera.read() for _ in range(3 * BATCH_FRAMES + 5)]
    frames = [each._replace(image=each.image | rng.integers(0, 8, each.image.shape, np.uint8)) for each in frames]
    frames[BATCH_FRAMES] = frames[BATCH_FRAMES]._replace(image=frames[BATCH_FRAMES - 1].image)
    frames[20] = frames[20].as_unreadable()
    frames[25] = frames[25]._replace(image=np.full_like(frames[25].image, 90))
    return frames


def test_threads_and_batches_give_what_one_frame_at_a_time_gives(tracker, calibration, frames):
    tracker.use(calibration.copy().person)
    expected = [result.sample for result in map(FrameGate(tracker, VIDEO).track, frames)]
    tracker.use(calibration.copy().person)
    found = [result.sample for result in Pipeline(tracker, VIDEO, False, None).track(iter(frames))]

    assert {"tracked", "unreadable", "no_face"} <= {sample.state for sample in expected}
    assert expected[BATCH_FRAMES].repeated
    for sample, alone in zip(found, expected, strict=True):
        assert (sample.frame, sample.state, sample.repeated) == (alone.frame, alone.state, alone.repeated)
        assert sample.point_px == pytest.approx(alone.point_px, abs=0.05)


def test_a_stop_loses_no_frame_that_was_read_before_it(tracker, calibration, frames):
    def stopped_midway():
        yield from frames[: BATCH_FRAMES + 3]
        raise Stopped(signal.SIGINT)

    tracker.use(calibration.copy().person)
    results = []
    with pytest.raises(Stopped):
        results.extend(Pipeline(tracker, VIDEO, False, None).track(stopped_midway()))
    assert [result.frame.number for result in results] == list(range(BATCH_FRAMES + 3))
