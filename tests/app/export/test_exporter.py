import pytest

from app.analysis.results import Results
from app.analysis.viewings import analyse
from app.export import bids, csv
from app.export.options import ExportOptions
from models.errors import UserError


@pytest.fixture(scope="module")
def recording(save_recording):
    return save_recording([(5, 5)] * 9)


def test_nothing_is_exported_into_a_recording(recording):
    with pytest.raises(UserError, match="holds a recording"):
        csv.EXPORTER.write(Results(analyse([recording])), recording, ExportOptions())


def test_a_format_may_refuse_a_folder(recording, tmp_path):
    (tmp_path / "notes.txt").touch()
    with pytest.raises(UserError, match="is not empty"):
        bids.EXPORTER.write(Results(analyse([recording])), tmp_path, ExportOptions())


def test_a_bad_recording_leaves_no_half_of_an_export(recording, save_recording, tmp_path):
    results = Results(analyse([recording, save_recording([(5, 5)])]))
    with pytest.raises(UserError, match="too few samples"):
        csv.EXPORTER.write(results, tmp_path / "out", ExportOptions())
    assert not (tmp_path / "out").exists()
