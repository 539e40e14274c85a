import pytest

from training.datasets.rendered import render_person

pytestmark = pytest.mark.slow


def test_rendering_is_seeded_by_the_person_and_the_stream(people):
    assert render_person(1).tobytes() == people[1].tobytes()
    assert people[1].tobytes() != people[2].tobytes()
    assert render_person(1, stream=2).tobytes() != people[1].tobytes()
