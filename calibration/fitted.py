"""A calibration that is ready to track with, and how a saved profile becomes one."""

from dataclasses import replace
from typing import NamedTuple

from calibration.learning.learner import Learner
from calibration.person import PersonModel
from calibration.profile import Profile
from models.network import GazeNetwork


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

    def copy(self) -> Calibration:
        """One for another sitting, in far less time than `restore` takes."""
        return Calibration.of(self.profile, self.person.copy())


def restore(profile: Profile, network: GazeNetwork) -> Calibration:
    """Fit to a profile's evidence. Its validation is dated, and is made again if it was for other weights."""
    person = PersonModel(profile.samples, profile.screen, network)
    validation = profile.validation
    if validation.model_sha256 != network.sha256:
        validation = person.cross_validate(consecutive=validation.precision_deg is not None)
    person.adapt_network(profile.looks)
    dated = validation.model_copy(update={"measured": profile.created})
    return Calibration.of(replace(profile, validation=dated), person)
