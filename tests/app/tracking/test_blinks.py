from app.tracking.blinks import BlinkEdges


def marked(openings_mm):
    edges = BlinkEdges()
    return [number for number, mm in enumerate(openings_mm) if edges.update(number * 1000 / 30, mm, shut=mm < 4)]


def test_a_blink_lasts_from_the_lids_first_fall_until_it_is_back():
    assert marked([9] * 10 + [6, 2, 2, 5, 7, 8, 8.8, 9, 9]) == list(range(10, 16))


def test_a_glance_down_loses_one_frame():
    assert marked([9] * 10 + [6] * 20) == [10]


def test_a_blink_into_a_glance_down_ends():
    assert marked([9] * 10 + [2] + [6] * 20) == list(range(10, 18))
