"""A calibration that is ready to track with, and how a saved profile becomes one."""

from dataclasses import replace
from typing import NamedTuple

from calibration.person import PersonModel
from calibration.profile import Profile
from calibration.validation.result import Validation
from models.network import GazeNetwork

LEFT_OUT_ALLOWANCE = 2.5
"""With the same weights, the error at targets left out can be this many times that at new targets."""


class Calibration(NamedTuple):
    """A profile, and what has been fitted to it."""

    profile: Profile
    person: PersonModel


def restore(profile: Profile, network: GazeNetwork) -> Calibration:
    """Fit to a profile's evidence. Its validation is dated, and is made again if it was for other weights."""
    person = PersonModel(profile.samples, profile.screen, network)
    validation = _validation_that_holds(profile.validation, person, network)
    dated = validation.model_copy(update={"measured": profile.created})
    return Calibration(replace(profile, validation=dated), person)


def _validation_that_holds(saved: Validation, person: PersonModel, network: GazeNetwork) -> Validation:
    if saved.model_sha256 == network.sha256:
        return saved
    again = person.cross_validate(consecutive=saved.precision_deg is not None)
    # A profile that does not name its weights may well have had these, and new targets are the better test.
    may_hold = saved.model_sha256 is None and saved.method == "new targets"
    return saved if may_hold and _is_borne_out(saved, by=again) else again


def _is_borne_out(saved: Validation, by: Validation) -> bool:
    if saved.verdict == "poor" or saved.accuracy_deg is None:
        return True
    return by.accuracy_deg is not None and by.accuracy_deg <= LEFT_OUT_ALLOWANCE * saved.accuracy_deg
