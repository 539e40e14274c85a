import numpy as np
import pytest

from training.render.raster import grid_triangles, rasterize

pytestmark = pytest.mark.slow  # Numba compiles the loops on their first use.


def square(depth):
    """The corners of columns and rows 2 to 6."""
    return np.array([(2, 2, depth), (6, 2, depth), (2, 6, depth), (6, 6, depth)], float)


def test_a_square_covers_its_own_pixels_and_its_values_are_interpolated():
    points = square(depth=1)
    image, covered = rasterize(points, grid_triangles(2, 2), points[:, :2].copy(), 10, 10)
    inside = np.zeros((10, 10), bool)
    inside[2:7, 2:7] = True
    assert np.array_equal(covered, inside)
    rows, columns = np.nonzero(inside)
    assert image[rows, columns] == pytest.approx(np.column_stack([columns, rows]))


@pytest.mark.parametrize("depths", [(1, 2), (2, 1)])
def test_the_nearer_surface_hides_the_farther_whichever_is_drawn_first(depths):
    points = np.vstack([square(depth) for depth in depths])
    triangles = np.vstack([grid_triangles(2, 2), grid_triangles(2, 2) + 4])
    image, covered = rasterize(points, triangles, points[:, 2:].copy(), 10, 10)
    assert image[covered] == pytest.approx(1)
