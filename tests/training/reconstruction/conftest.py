from itertools import product

import numpy as np
import pytest


@pytest.fixture(scope="session")
def grid_mm():
    """Sixteen columns of ten targets, as in UT Multi-view."""
    return np.array(list(product(np.arange(16) * 28.0, np.arange(10) * 29.0)))


@pytest.fixture(scope="session")
def appearances_at():
    """Makes appearances that lie on a curved sheet in ten dimensions, with noise in five more."""
    frequencies = np.random.default_rng(0).normal(0, 0.003, (2, 10))
    phases = np.arange(10)

    def make(gazes_mm, rng):
        sheet = np.sin(gazes_mm @ frequencies + phases)
        return np.hstack([sheet, rng.normal(0, 0.05, (len(sheet), 5))])

    return make
