"""Whether the accuracy that a calibration reports is borne out on other frames, in good light and in poor."""

from typing import NamedTuple

import numpy as np

from calibration.person import PersonModel
from calibration.validation.quality import separation_deg
from models.geometry import Image
from models.network import GazeNetwork
from training.evaluate.cases import Alteration, Case

COLUMNS = "reported", "real", "dimmed: reported", "dimmed: real"


class Comparison(NamedTuple):
    """In degrees. A real error is the median over the test frames that have gaze, and an unknown report is NaN."""

    reported: float
    real: float
    dimmed_reported: float
    dimmed_real: float


def dimming(light_share: float = 0.3, noise_levels: float = 3.0) -> Alteration:
    """Darkens each frame and adds a sensor's noise, as a dim room would."""
    rng = np.random.default_rng(0)

    def dim(image: Image) -> Image:
        noise = rng.normal(0, noise_levels, (*image.shape[:2], 1))
        return (light_share * image + noise).clip(0, 255).astype(np.uint8)

    return dim


def compare_reports(clear: Case, dimmed: Case, network: GazeNetwork) -> Comparison:
    """Calibrate on one case in both lights. Both real errors take the clear one's distance, since nobody moved."""
    clear_person = PersonModel(clear.calibration.calibration_samples(), clear.screen, network)
    dimmed_person = PersonModel(dimmed.calibration.calibration_samples(), dimmed.screen, network)
    clear_person.adapt_network()
    dimmed_person.adapt_network()
    distance_mm = clear_person.mapper.distance_mm
    return Comparison(
        reported=_reported_deg(clear_person),
        real=_real_deg(clear_person, clear, distance_mm),
        dimmed_reported=_reported_deg(dimmed_person),
        dimmed_real=_real_deg(dimmed_person, dimmed, distance_mm),
    )


def _reported_deg(person: PersonModel) -> float:
    accuracy_deg = person.cross_validate(consecutive=False).accuracy_deg
    return np.nan if accuracy_deg is None else accuracy_deg


def _real_deg(person: PersonModel, case: Case, distance_mm: float) -> float:
    samples = case.test.calibration_samples()
    prediction = person.predict([sample.face for sample in samples])
    errors_deg = [
        separation_deg(point_px, sample.target_px, case.screen, distance_mm)
        for point_px, sample in zip(prediction.points_px, samples, strict=True)
    ]
    return float(np.median(np.array(errors_deg)[~prediction.blinking]))
