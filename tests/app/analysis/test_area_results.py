import numpy as np
import pytest

from app.analysis.area_results import AreaResult, measure_area, size_warnings, summarize_areas
from app.analysis.areas import Area
from app.analysis.results import Results
from app.analysis.viewings import analyse
from app.export.tables import result_tables

PAGE = "Page.png", 960, 540, "a.png"
"""It is half the screen's size, so its pixels are the screen's halved."""
LEFT = 400, 400
LOWER_LEFT = 400, 700
RIGHT = 1400, 400


def rectangle(name, top_left, bottom_right):
    return Area("page", name, np.array([top_left, bottom_right], float))


def looks(*points_px):
    """Half a second at each point."""
    return [point_px for point_px in points_px for _ in range(25)]


def measures(result):
    return result.area, result.dwell_ms, result.fixation_count, result.time_to_first_fixation_ms, result.visits


def test_each_measure_matches_a_scripted_path(save_recording):
    folder = save_recording(looks(RIGHT, LEFT, LOWER_LEFT, RIGHT, LEFT), "Ann", shown={200: PAGE, 2300: None})
    areas = [
        rectangle("Left", (0, 0), (400, 540)),
        rectangle("Never", (800, 0), (960, 200)),
        rectangle("Dot", (699, 199), (701, 201)),
    ]
    results = Results(analyse([folder]), areas)
    (stimulus,) = results.viewings
    area_results = results.area_results(stimulus)

    # Each look lasts 500 ms, of which the saccade and its wobble take 60. The image cuts the first and the last.
    assert [measures(result) for result in area_results] == [
        ("Left", 440 + 440 + 240, 3, 360, 2),
        ("Never", 0, 0, None, 0),
        ("Dot", 300 + 440, 2, 0, 2),
    ]
    assert b"Ann,Page.png,Never,0,0,,0,2100,2100,yes" in result_tables(results)["area_results.csv"].encode()
    (warning,) = size_warnings(area_results)
    assert "“Dot”" in warning


def test_repeated_viewings_are_joined_end_to_end(save_recording):
    points_px = [*looks(RIGHT), *[None] * 5, *looks(RIGHT, LEFT)]
    folder = save_recording(points_px, shown={0: PAGE, 600: None, 800: PAGE})
    results = Results(analyse([folder]), [rectangle("Left", (0, 0), (400, 540))])
    (stimulus,) = results.viewings
    (result,) = results.area_results(stimulus)
    assert result.time_to_first_fixation_ms == 600 + (1160 - 800)
    assert result.shown_ms == 600 + 800
    assert result.tracked_ms == 500 + 800


@pytest.mark.parametrize(("width_deg", "resolved"), [(2.9, "no"), (3.1, "yes")])
def test_an_area_is_resolved_from_twice_the_worst_accuracy(save_recording, width_deg, resolved):
    results = Results(analyse([save_recording(looks(LEFT))]))
    (stimulus,) = results.viewings
    (viewing,) = results.viewings[stimulus]
    viewings = [viewing._replace(accuracy_deg=1.0), viewing._replace(accuracy_deg=1.5)]
    strip = rectangle("Strip", (0, 0), (width_deg, 20) * viewing.pixels_per_degree)
    assert measure_area(stimulus, strip, viewings).resolved == resolved


def test_means_are_over_everyone_and_the_median_over_those_who_looked():
    def result(dwell_ms, fixation_count, first_fixation_ms, visits):
        return AreaResult("Ann", "page", "Logo", dwell_ms, fixation_count, first_fixation_ms, visits, 900, 900, "yes")

    results = [result(0, 0, None, 0), result(100, 1, 0, 1), result(200, 3, 50, 1), result(500, 4, 700, 2)]
    (summary,) = summarize_areas(results)
    assert (summary.participants_who_looked, summary.participants) == (3, 4)
    assert (summary.mean_dwell_ms, summary.mean_fixation_count, summary.mean_visits) == (200, 2, 1)
    assert summary.median_time_to_first_fixation_ms == 50
