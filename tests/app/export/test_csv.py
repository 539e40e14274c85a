import pymovements as pm
import pytest

from app.analysis.results import Results
from app.analysis.viewings import analyse
from app.export.csv import make_files
from app.export.options import ExportOptions


@pytest.mark.parametrize(("detector", "settings"), [("idt", {"dispersion_threshold": 2}), ("ivt", {})])
def test_pymovements_loads_the_fixed_rate_file_and_finds_its_fixations(export, detector, settings):
    experiment = pm.Experiment(1920, 1080, 52.7, 29.6, 52, "upper left", sampling_rate=50)
    path = export("csv") / "1 50 Hz.csv"
    gaze = pm.gaze.from_csv(path, experiment, time_column="time_ms", time_unit="ms", pixel_columns=["x_px", "y_px"])
    gaze.pix2deg()
    gaze.pos2vel("neighbors")
    gaze.detect(detector, **settings)
    assert gaze.events.frame["duration"].to_list() == pytest.approx([1300, 1300], abs=120)


def test_the_file_has_the_chosen_rate_and_the_raw_points_before_the_filtered(save_recording, tmp_path):
    (analysed,) = analyse([save_recording([(5, 6)] * 6, folder=tmp_path / "Ann")])
    analysed.recording.raw_points_px[:] = 7, 8
    (file,) = make_files(Results([analysed]), ExportOptions(rate_hz=10))
    assert file.path == "Ann 10 Hz.csv"
    assert file.content == b"time_ms,x_px,y_px,filtered_x_px,filtered_y_px\n0,7,8,5,6\n100,7,8,5,6\n"
