import numpy as np
import pytest

from app.analysis.area_results import join_viewings, size_warnings
from app.analysis.areas import Area
from app.analysis.looks import Pool
from app.analysis.results import Results
from app.analysis.viewings import analyse
from app.export.tables import TABLES

PAGE = "Page.png", 960, 540, "a.png"
"""It is half the screen's size, so its pixels are the screen's halved."""
LEFT = 400, 400
LOWER_LEFT = 400, 700
RIGHT = 1400, 400


def rectangle(name, top_left, bottom_right):
    return Area("page", name, [np.array([top_left, bottom_right], float)])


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
    results = Results(analyse([folder])).with_areas(areas)
    (stimulus,) = results.viewings
    area_results = results.area_results(stimulus)

    # Each look lasts 500 ms, of which the saccade and its wobble take 60. The image cuts the first and the last.
    assert [measures(result) for result in area_results] == [
        ("Left", 440 + 440 + 240, 3, 360, 2),
        ("Never", 0, 0, None, 0),
        ("Dot", 300 + 440, 2, 1360, 2),
    ]
    assert b"Ann,Page.png,Never,0,0,,0,2100,2100,yes" in TABLES["area_results.csv"](results).encode()
    (warning,) = size_warnings(area_results)
    assert "“Dot”" in warning


def test_repeated_viewings_are_joined_end_to_end(save_recording):
    points_px = [*looks(RIGHT), *[None] * 5, *looks(RIGHT, LEFT)]
    folder = save_recording(points_px, shown={0: PAGE, 600: None, 800: PAGE})
    results = Results(analyse([folder])).with_areas([rectangle("Left", (0, 0), (400, 540))])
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
    (result,) = join_viewings(stimulus, viewings, {strip: Pool(viewings).measure(strip)})
    assert result.resolved == resolved


@pytest.fixture
def measure(record, results_of, tmp_path):
    """Gives one person's result in an area of the page, which by default holds `LEFT` and `LOWER_LEFT`."""

    def run(points, shown, corners_px=((0, 0), (400, 540)), **changes):
        folder = record(tmp_path / "Ann", "Ann", points, shown, **changes)
        results = results_of(folder).with_areas([rectangle("Left", *corners_px)])
        (stimulus,) = results.viewings
        (result,) = results.area_results(stimulus)
        return result

    return run


@pytest.mark.parametrize(
    ("points", "shown"),
    [
        pytest.param([None] * 100, {0: PAGE}, id="no gaze"),
        pytest.param(looks(RIGHT) + [None] * 75, {0: PAGE}, id="gaze for a quarter of the time"),
        pytest.param([RIGHT, None] * 50, {0: PAGE}, id="too broken for any fixation"),
        pytest.param(looks(RIGHT), {400: PAGE, 2400: None}, id="the camera stopped"),
    ],
)
def test_what_was_not_seen_is_missing_and_not_zero(measure, points, shown):
    assert measures(measure(points, shown)) == ("Left", None, None, None, None)


def test_a_first_look_after_long_loss_has_a_dwell_but_no_time(measure):
    result = measure([None] * 50 + looks(LEFT, LEFT, LEFT), {0: PAGE})
    assert measures(result) == ("Left", pytest.approx(1500, abs=20), 1, None, 1)
    assert result.flags == "heavy loss"


@pytest.mark.parametrize(
    "before",
    [
        pytest.param(looks(LEFT, LEFT), id="it spans the onset"),
        pytest.param([LEFT] * 36 + [None] * 7 + [LEFT] * 7, id="a blink at the onset breaks it"),
        pytest.param([LEFT] * 42 + [None] * 3 + [LEFT] * 5, id="a blink after the onset breaks it"),
        pytest.param([None] * 40 + [LEFT] * 10, id="it is first seen at the onset"),
    ],
)
def test_the_fixation_left_over_from_the_cross_is_not_the_first_look(measure, before):
    result = measure(before + looks(RIGHT, LEFT), {800: PAGE})
    assert result.time_to_first_fixation_ms == 1560 - 800
    assert result.dwell_ms - result.left_over_ms == 440


def test_someone_who_only_leaves_the_cross_has_not_looked_there(measure):
    result = measure(looks(LEFT, RIGHT, RIGHT), {300: PAGE})
    assert (result.dwell_ms, result.time_to_first_fixation_ms, result.left_over_ms) == (200, None, 200)


def test_the_space_between_two_rectangles_of_one_name_is_not_in_the_area(record, results_of, tmp_path):
    in_first = 300, 600
    between = 800, 700
    in_second = 1400, 900
    record(tmp_path / "Ann", "Ann", looks(in_first, between, in_second), {0: PAGE})
    rows = ["page,Ads,100,100", "page,Ads,200,400", "page,Ads,600,420", "page,Ads,800,500"]
    (tmp_path / "areas.csv").write_text("\n".join(["stimulus,area,x_px,y_px", *rows]))
    results = results_of(tmp_path)
    (stimulus,) = results.viewings
    (result,) = results.area_results(stimulus)
    assert (result.fixation_count, result.visits) == (2, 2)


def test_an_area_outside_the_image_is_neither_resolved_nor_measured(measure):
    result = measure(looks(LEFT), {0: PAGE}, corners_px=[(1000, 0), (1900, 540)])
    assert (result.resolved, result.dwell_ms) == ("no", None)


@pytest.mark.parametrize("validation", [{"accuracy_deg": None}, {"model_sha256": "other weights"}])
def test_an_area_is_not_called_resolved_if_the_accuracy_is_unknown(measure, validation):
    assert measure(looks(LEFT), {0: PAGE}, validation=validation).resolved is None
