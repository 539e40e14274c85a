"""What the looks along a moving target add to nine still ones, in a real video.

    python benchmarks/gliding.py VIDEO TARGETS.csv 2560x1440 613x366

The nine are the moments at which the target comes nearest to each calibration target. As many looks as a calibration's
glides give are then spread along its path. Both fits are tested on frames that are not near in time to any of these.
"""

import sys
from contextlib import closing
from pathlib import Path

import numpy as np

from app.cli.options import parse_screen
from app.sources.kinds import open_footage
from app.storage.targets import read_targets, target_at
from app.tracking.tracker import Tracker
from calibration.layout import CALIBRATION_TARGETS
from calibration.learning.glide import LOOKS_PER_GLIDE
from calibration.learning.learner import Learner
from calibration.learning.look import KnownLook
from calibration.mapping.mapper import Prediction
from calibration.person import PersonModel
from calibration.sample import CalibrationSample
from models.network import load_network

AROUND = np.arange(-4, 5)
"""The frames of one target or look, from its middle."""
MIN_FRAMES_AWAY = 12


def main(video: str, targets: str, pixels: str, millimetres: str) -> None:
    screen = parse_screen(pixels, millimetres)
    network = load_network()
    listed = read_targets(Path(targets), screen)
    samples = []
    with closing(Tracker(network)) as tracker:
        for frame in open_footage(Path(video)):
            face = tracker.find_face(frame)
            target_px = target_at(listed, frame)
            if face and target_px is not None:
                samples.append(CalibrationSample(frame.time_ms, target_px, face))
    path_px = np.array([sample.target_px for sample in samples])

    def around(row: int) -> list[CalibrationSample]:
        return [samples[each] for each in np.clip(row + AROUND, 0, len(samples) - 1)]

    nine = [np.linalg.norm(path_px - target * screen.size_px, axis=1).argmin() for target in CALIBRATION_TARGETS]
    look_count = LOOKS_PER_GLIDE * (len(nine) - 1)
    along = np.linspace(0, len(samples) - 1, look_count + 2)[1:-1].astype(int).tolist()
    still_samples = [sample for row in nine for sample in around(row)]

    def track(looks: list[KnownLook]) -> Prediction:
        person = PersonModel(still_samples, screen, network)
        person.adapt_network(looks)
        person.mapper = Learner(person, looks).mapper
        return person.predict([sample.face for sample in samples])

    still = track([])
    gliding = track([KnownLook.of("glide", around(row)) for row in along])
    frames_away = np.abs(np.arange(len(samples))[:, None] - (nine + along)).min(axis=1)
    is_tested = (frames_away >= MIN_FRAMES_AWAY) & ~still.blinking
    print(f"Errors at {is_tested.sum()} frames, as a percentage of the screen's diagonal:")
    for name, prediction in (("Nine still targets", still), ("With the looks along the path", gliding)):
        errors_px = np.linalg.norm(prediction.points_px - path_px, axis=1)[is_tested]
        errors_percent = 100 * errors_px / np.linalg.norm(screen.size_px)
        print(f"{name}: mean {errors_percent.mean():.2f}, median {np.median(errors_percent):.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
