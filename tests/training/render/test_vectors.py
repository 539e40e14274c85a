import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from training.render.vectors import meet_sphere, reflect, refract

pytestmark = pytest.mark.slow  # Numba compiles the functions on their first use.

NORMAL = 0.0, 0.0, -1.0
incidences = st.floats(0, 1.5)


def ray_at(incidence):
    return np.sin(incidence), 0.0, np.cos(incidence)


@given(incidences, st.floats(1, 2))
def test_refraction_obeys_snells_law(incidence, index):
    expected = ray_at(np.arcsin(np.sin(incidence) / index))
    assert refract(ray_at(incidence), NORMAL, index) == pytest.approx(expected, abs=1e-9)


@given(incidences)
def test_a_reflected_ray_leaves_at_the_angle_at_which_it_came(incidence):
    assert reflect(ray_at(incidence), NORMAL) == pytest.approx(ray_at(np.pi - incidence), abs=1e-9)


def test_a_ray_meets_the_near_side_of_a_sphere_or_else_stops_beside_it():
    forward = 0.0, 0.0, 1.0
    assert meet_sphere((3.0, 0.0, -20.0), forward, 5.0) == pytest.approx((3, 0, -4))
    assert meet_sphere((7.0, 0.0, -20.0), forward, 5.0) == pytest.approx((7, 0, 0))
