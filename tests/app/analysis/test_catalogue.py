import pytest

LOGO = "stimulus,area,x_px,y_px\nhome.png,Logo,100,100\nhome.png,Logo,300,300\n"
"""It holds the gaze of `record`, on an image of 960×540."""


@pytest.fixture
def show(record, picture, tmp_path):
    """Records someone before one image. Its copy is named `file`, and `seed` chooses what it looks like."""

    def run(participant, name, file, seed, size_px=(960, 540)):
        copies = {file: picture(seed, suffix=file[-4:])}
        return record(tmp_path / participant, participant, shown={0: (name, *size_px, file)}, pictures=copies)

    return run


@pytest.mark.parametrize(
    ("name", "file", "size_px"),
    [
        pytest.param("home.png", "b.png", (960, 540), id="saved again"),
        pytest.param("home.png", "b.png", (3840, 2160), id="at another size"),
        pytest.param("Home.jpg", "b.jpg", (960, 540), id="in another format"),
        pytest.param("start.png", "a.png", (960, 540), id="renamed"),
    ],
)
def test_an_image_that_looks_the_same_is_the_same_stimulus(show, results_of, tmp_path, name, file, size_px):
    show("Ann", "home.png", "a.png", seed=1)
    show("Bo", name, file, seed=1, size_px=size_px)
    (tmp_path / "areas.csv").write_text(LOGO)
    results = results_of(tmp_path)
    (stimulus,) = results.viewings
    assert [(row.participant, row.dwell_ms) for row in results.area_results(stimulus)] == [("Ann", 1000), ("Bo", 1000)]
    (note,) = results.notes()
    assert "they count as one" in note


def test_another_picture_under_the_same_name_is_kept_apart_and_that_is_said(show, results_of, tmp_path):
    show("Ann", "home.png", "a.png", seed=1)
    show("Bo", "home.png", "b.png", seed=2)
    results = results_of(tmp_path)
    assert [stimulus.name for stimulus in results.viewings] == ["home.png", "home.png (2)"]
    (note,) = results.notes()
    assert "From Bo on, “home.png” does not match" in note


def test_one_picture_that_a_person_saw_under_two_names_is_two_stimuli(record, results_of, tmp_path):
    record(tmp_path / "Ann", shown={0: ("before.png", 16, 9, "a.png"), 500: ("after.png", 16, 9, "a.png")})
    assert [stimulus.name for stimulus in results_of(tmp_path).viewings] == ["after.png", "before.png"]


def test_a_stimulus_keeps_its_name_and_areas_whoever_is_left_out(show, results_of, tmp_path):
    show("Ann", "home.png", "a.png", seed=1)
    bo = show("Bo", "home.png", "b.png", seed=2)
    (tmp_path / "areas.csv").write_text(LOGO)
    everyone = results_of(tmp_path)
    for results in (results_of(bo), everyone.with_recordings(everyone.analysed[1:])):
        (stimulus,) = results.viewings
        assert stimulus.name == "home.png (2)"
        assert results.areas_on(stimulus) == []
