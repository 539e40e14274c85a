"""A calibration that is ready to track with, and how a saved profile becomes one."""

from dataclasses import replace
from typing import NamedTuple

from calibration.learning.learner import Learner
from calibration.person import PersonModel
from calibration.profile import Profile
from calibration.validation.result import Validation
from models.network import GazeNetwork

WEIGHTS_OF_0_2_0 = "94aa2cef905b8956c1e84571c0419cd3d06726bf4ef7cbfa03bd7cb3dc834637"
"""Profiles up to that version do not name their weights. Most had these, but some had older ones or the user's own."""
LEFT_OUT_ALLOWANCE = 2.5
"""With the same weights, the error at targets left out can be this many times that at new targets."""


class Calibration(NamedTuple):
    """A profile, and what has been fitted to it."""

    profile: Profile
    person: PersonModel
    learner: Learner
    """For the sitting that is now under way."""

    @classmethod
    def of(cls, profile: Profile, person: PersonModel) -> Calibration:
        """Teach `person`, who was fitted to the profile's targets, the profile's known looks as well."""
        learner = Learner(person, profile.looks)
        person.mapper = learner.mapper
        return cls(profile, person, learner)


def restore(profile: Profile, network: GazeNetwork) -> Calibration:
    """Fit to a profile's evidence. Its validation is dated, and is made again if it was for other weights."""
    person = PersonModel(profile.samples, profile.screen, network)
    validation = _validation_that_holds(profile.validation, person, network)
    dated = validation.model_copy(update={"measured": profile.created})
    return Calibration.of(replace(profile, validation=dated), person)


def _validation_that_holds(saved: Validation, person: PersonModel, network: GazeNetwork) -> Validation:
    if saved.model_sha256 == network.sha256:
        return saved
    again = person.cross_validate(consecutive=saved.precision_deg is not None)
    may_hold = saved.model_sha256 is None and network.sha256 == WEIGHTS_OF_0_2_0
    is_better_test = saved.method == "new targets"
    return saved if may_hold and is_better_test and _is_borne_out(saved, by=again) else again


def _is_borne_out(saved: Validation, by: Validation) -> bool:
    if saved.verdict == "poor" or saved.accuracy_deg is None:
        return True
    return by.accuracy_deg is not None and by.accuracy_deg <= LEFT_OUT_ALLOWANCE * saved.accuracy_deg
