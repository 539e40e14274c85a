from app.tracking.blinks import BlinkDetector


def marked(openings_mm, narrowest_mm=6):
    detector = BlinkDetector(narrowest_mm)
    return [number for number, mm in enumerate(openings_mm) if detector.update(number * 1000 / 30, mm, shut=mm < 4)]


def test_a_blink_lasts_from_the_lids_first_fall_until_it_is_back():
    assert marked([9] * 10 + [6, 2, 2, 5, 7, 8, 8.8, 9, 9]) == list(range(10, 16))


def test_a_glance_down_loses_one_frame():
    assert marked([9] * 10 + [6] * 20) == [10]


def test_a_blink_into_a_glance_down_ends():
    assert marked([9] * 10 + [2] + [6] * 20) == list(range(10, 18))


def test_a_blink_that_a_poor_picture_makes_shallow_is_still_a_blink():
    assert marked([9] * 10 + [7, 6.6, 7.4, 8.2, 8.8, 9], narrowest_mm=8) == list(range(10, 14))


def test_eyes_that_stay_narrower_than_at_any_target_are_soon_tracked_again():
    assert marked([9] * 10 + [6.6] * 30, narrowest_mm=8) == list(range(10, 18))
