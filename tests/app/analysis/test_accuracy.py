from datetime import timedelta

import pytest

from app.analysis.accuracy import accuracy_of, describe_age
from app.storage.recording import read_info


@pytest.fixture
def info(save_recording):
    return read_info(save_recording([]))


def validated(info, minutes_before, accuracy_deg, weights=None):
    measured = None if minutes_before is None else info.started - timedelta(minutes=minutes_before)
    changes = {"measured": measured, "accuracy_deg": accuracy_deg, "model_sha256": weights}
    return info.validation.model_copy(update=changes)


@pytest.mark.parametrize("minutes_before", [5, 59, None])
def test_a_validation_from_the_same_sitting_or_with_no_date_holds(info, minutes_before):
    info.validation = validated(info, minutes_before, accuracy_deg=1.5)
    accuracy = accuracy_of(info)
    assert (accuracy.taken, accuracy.current_deg, accuracy.earlier_deg) == ("before", 1.5, None)


@pytest.mark.parametrize(("minutes_before", "weights"), [(61, None), (30_000, None), (5, "other weights")])
def test_one_from_an_earlier_sitting_or_for_other_weights_does_not(info, minutes_before, weights):
    info.validation = validated(info, minutes_before, accuracy_deg=1.5, weights=weights)
    accuracy = accuracy_of(info)
    assert (accuracy.taken, accuracy.current_deg, accuracy.earlier_deg) == (None, None, 1.5)
    assert accuracy.age_h == pytest.approx(minutes_before / 60)


def test_a_validation_afterwards_takes_the_place_of_an_old_one(info):
    info.validation = validated(info, minutes_before=30_000, accuracy_deg=9.0)
    info.validation_after = validated(info, minutes_before=-3, accuracy_deg=2.0)
    accuracy = accuracy_of(info)
    assert (accuracy.taken, accuracy.current_deg, accuracy.worst_deg) == ("after", 2.0, 2.0)


@pytest.mark.parametrize(
    ("age_h", "words"), [(0.05, "3 min before"), (-0.5, "30 min after"), (26, "26 h before"), (504, "21 days before")]
)
def test_an_age_is_given_in_a_unit_that_suits_it(age_h, words):
    assert describe_age(age_h) == words
