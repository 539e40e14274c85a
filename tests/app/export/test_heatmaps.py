import pytest

from app.analysis.results import Results
from app.analysis.viewings import analyse
from app.export.heatmaps import make_files
from app.export.options import ExportOptions
from models.errors import UserError


def on_two_screens(save_recording, shown):
    first, second = analyse([save_recording([(5, 5)] * 9, shown=shown) for _ in range(2)])
    info = second.recording.info
    info.screen = info.screen.model_copy(update={"width_px": 1600, "height_px": 900})
    return Results([first, second])


@pytest.mark.slow
def test_a_typed_name_becomes_a_file_name(export):
    assert sorted(path.suffix for path in (export("heatmaps") / "by-stimulus").iterdir()) == [".csv", ".png"]


def test_screens_of_different_sizes_get_only_the_heatmaps_of_their_images(save_recording):
    results = on_two_screens(save_recording, shown={0: ("page", 16, 9, "a.png")})
    paths = [file.path for file in make_files(results, ExportOptions())]
    assert paths == ["by-stimulus/page.csv", "by-stimulus/page.png"]


def test_screens_of_different_sizes_with_no_images_are_refused(save_recording):
    with pytest.raises(UserError, match="1920×1080 and 1600×900"):
        list(make_files(on_two_screens(save_recording, shown=None), ExportOptions()))
