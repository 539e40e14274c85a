import pytest

HEADER = "stimulus,area,x_px,y_px,image_copy\n"


def rectangle(stimulus, name, left=100, image_copy=""):
    return f"{stimulus},{name},{left},100,{image_copy}\n{stimulus},{name},{left + 200},300,{image_copy}\n"


def areas_by_stimulus(results):
    return {stimulus.name: [area.name for area in results.areas_on(stimulus)] for stimulus in results.viewings}


@pytest.mark.parametrize(
    ("typed", "is_on"), [("Café.v2.png", True), (" CAFE\N{COMBINING ACUTE ACCENT}.V2", True), ("Café", False)]
)
def test_a_stimulus_may_be_named_in_any_case_and_without_its_suffix(record, results_of, tmp_path, typed, is_on):
    record(tmp_path / "1", shown={0: ("Café.v2.png", 960, 540, "a.png")})
    (tmp_path / "areas.csv").write_text(HEADER + rectangle(typed, "Logo"), "utf-8")
    results = results_of(tmp_path)
    assert areas_by_stimulus(results) == {"Café.v2.png": ["Logo"] if is_on else []}
    assert any("none of these recordings showed" in note for note in results.notes()) != is_on


def test_each_studys_areas_go_to_its_own_picture_of_that_name(record, results_of, tmp_path):
    for study, file in (("pilot", "a.png"), ("main", "b.png")):
        record(tmp_path / study / "1", study, shown={0: ("home.png", 960, 540, file)})
        (tmp_path / study / "areas.csv").write_text(HEADER + rectangle("home.png", f"Logo of {study}"))
    results = results_of(tmp_path / "main", tmp_path / "pilot")
    assert areas_by_stimulus(results) == {"home.png": ["Logo of pilot"], "home.png (2)": ["Logo of main"]}


def test_an_area_that_two_studies_share_counts_once_unless_it_differs(record, results_of, tmp_path):
    for study, menu_left in (("a", 400), ("b", 500)):
        record(tmp_path / study / "1", study, shown={0: ("home.png", 960, 540, "a.png")})
        rows = rectangle("home.png", "Logo") + rectangle("home.png", "Menu", menu_left)
        (tmp_path / study / "areas.csv").write_text(HEADER + rows)
    results = results_of(tmp_path)
    assert areas_by_stimulus(results) == {"home.png": ["Logo", "Menu", "Menu (2)"]}
    (note,) = results.notes()
    assert "is given again with other corners" in note


def test_a_drawn_area_stays_with_its_picture_when_an_earlier_recording_is_deleted(record, results_of, tmp_path):
    record(tmp_path / "2", shown={0: ("home.png", 960, 540, "b.png")})
    on_deleted = rectangle("home.png", "Old logo", image_copy="a.png")
    (tmp_path / "areas.csv").write_text(HEADER + on_deleted + rectangle("home.png (2)", "Logo", image_copy="b.png"))
    results = results_of(tmp_path)
    assert areas_by_stimulus(results) == {"home.png": ["Logo"]}
    (note,) = results.notes()
    assert "drawn on a picture that none of these recordings showed" in note


@pytest.mark.parametrize(("left", "words"), [(1000, "lies outside"), (900, "lies mostly outside"), (800, None)])
def test_an_area_beyond_the_images_edge_is_pointed_out(record, results_of, tmp_path, left, words):
    record(tmp_path / "1", shown={0: ("home.png", 960, 540, "a.png")})
    (tmp_path / "areas.csv").write_text(HEADER + rectangle("home.png", "Logo", left))
    notes = results_of(tmp_path).notes()
    assert [words in note for note in notes] == ([True] if words else [])
