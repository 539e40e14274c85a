import pytest
from PySide6.QtCore import QPointF

from app.ui.review.sketch import Sketch

TRIANGLE = [(0, 0), (90, 0), (90, 90)]


def clicked(tool, points):
    sketch = Sketch(tool)
    for x, y in points:
        sketch.press(QPointF(x, y))
        sketch.release(QPointF(x, y))
    return sketch


@pytest.mark.parametrize("last_click", [(2, 2), (91, 91)], ids=["near its first corner", "near its last"])
def test_a_polygon_is_closed_by_a_click_at_either_end(last_click):
    assert not clicked("polygon", TRIANGLE).is_finished
    sketch = clicked("polygon", [*TRIANGLE, last_click])
    assert sketch.is_finished
    assert [corner.toTuple() for corner in sketch.corners] == TRIANGLE


def test_two_corners_do_not_close_a_polygon():
    assert not clicked("polygon", [(0, 0), (90, 0), (0, 0)]).is_finished


def test_a_click_without_a_drag_makes_no_rectangle():
    sketch = clicked("rectangle", [(5, 5)])
    assert not sketch.is_finished
    assert sketch.corners == []
