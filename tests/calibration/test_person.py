"""Adapting the network to one person."""

import cv2
import numpy as np
import pytest

from app.sources.kinds import open_footage
from calibration.person import PersonModel
from training.evaluate.cases import read_cases
from training.evaluate.variants import Variant, predict


def test_the_gaze_toward_a_point_is_near_the_networks_and_turns_with_that_point(adapted_person, samples):
    observed = adapted_person.observe([samples["test"][0].face])
    rays = adapted_person.mapper.rays
    left_eyes_point_mm = rays.eye_points_mm(observed)[0, :, 0]
    gaze = rays.gaze_toward(observed, left_eyes_point_mm)[0, 0, 0]
    found = rays.gaze_toward(observed, left_eyes_point_mm + [52, 0])[0, 0, 0]
    assert np.degrees(found - gaze) == pytest.approx([0, 5.5], abs=1)
    assert np.degrees(gaze) == pytest.approx(np.degrees(observed.network_gaze[0, 0]), abs=5)


def test_adapting_does_not_flatter_the_accuracy_at_targets_left_out(adapted_person, samples, screen, network):
    unadapted = PersonModel(samples["calibration"], screen, network).cross_validate(consecutive=False)
    adapted = adapted_person.cross_validate(consecutive=False)
    assert (adapted.accuracy_deg, adapted.model_sha256) == (unadapted.accuracy_deg, network.sha256)


def test_a_target_that_was_not_looked_at_costs_under_a_degree(adapted_person, samples, screen, network):
    spoiled = list(samples["calibration"])
    spoiled[-3:] = [each._replace(face=other.face) for each, other in zip(spoiled[-3:], spoiled[:3], strict=True)]
    person = PersonModel(spoiled, screen, network)
    person.adapt_network()
    clean_deg = adapted_person.validate(samples["test"], 0).accuracy_deg
    assert person.validate(samples["test"], 0).accuracy_deg < clean_deg + 1


def test_real_people_are_tracked_better_for_it(real_data, network, tmp_path):
    for name in ("dim-2", "laptop-glasses-dim", "laptop-plain"):
        (tmp_path / name).symlink_to(real_data / "cases" / name)

    def error_px(case, adapts_network):
        person = Variant(adapts_network=adapts_network).calibrate(case.calibration, case.screen, network)
        return np.linalg.norm(predict(person, case.test).points_px - case.test.targets_px, axis=1).mean()

    assert np.mean([error_px(case, True) / error_px(case, False) for case in read_cases(tmp_path)]) < 0.97


def test_mirrored_footage_is_adapted_to_as_well_as_plain(adapted_person, footage, tracker, samples, screen):
    def mirrored(name):
        frames = (frame._replace(image=cv2.flip(frame.image, 1)) for frame in open_footage(footage / name))
        faces = map(tracker.find_face, frames)
        return [sample._replace(face=face) for sample, face in zip(samples[name], faces, strict=True)]

    person = PersonModel(mirrored("calibration"), screen, tracker.network)
    person.adapt_network()
    assert person.following.is_mirrored
    plain_deg = adapted_person.validate(samples["test"], 0).accuracy_deg
    assert person.validate(mirrored("test"), 0).accuracy_deg < plain_deg + 0.4
