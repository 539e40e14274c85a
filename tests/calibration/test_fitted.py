from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest

from calibration.fitted import restore
from calibration.person import PersonModel
from calibration.profile import Profile

LAST_YEAR = datetime(2026, 3, 4, 9, 30, tzinfo=UTC)


class NoisyNetwork:
    """Other weights, which read gaze far worse."""

    sha256 = "other"
    device = "processor"

    def __init__(self, network):
        self._network = network
        self._rng = np.random.default_rng(0)

    def infer(self, patches, head):
        estimates = self._network.infer(patches, head)
        gaze = estimates.gaze + self._rng.normal(0, 0.3, estimates.gaze.shape)
        return estimates._replace(gaze=gaze, features=self._rng.normal(0, 1, estimates.features.shape))

    def adapted_to(self, eyes):
        return self


@pytest.fixture(scope="module")
def profile(samples, screen, network):
    validation = PersonModel(samples["calibration"], screen, network).validate(samples["test"], 0)
    return Profile(screen, "", validation, samples["calibration"], created=LAST_YEAR)


def test_a_saved_accuracy_stands_for_its_own_weights_and_gives_its_date(profile, network):
    validation = restore(profile, network).profile.validation
    assert validation.accuracy_deg == profile.validation.accuracy_deg
    assert "measured on 2026-03-04" in validation.describe()


def test_other_weights_get_their_own_accuracy(profile, network):
    validation = restore(profile, NoisyNetwork(network)).profile.validation
    assert validation.model_sha256 == "other"
    assert validation.accuracy_deg > 1.5 * profile.validation.accuracy_deg


def test_the_accuracy_in_a_profile_that_does_not_name_its_weights_is_measured_again(profile, network):
    too_good = profile.validation.model_copy(update={"model_sha256": None, "accuracy_deg": 0.1})
    validation = restore(replace(profile, validation=too_good), network).profile.validation
    assert validation.method == "targets left out"
    assert validation.accuracy_deg > 0.25
