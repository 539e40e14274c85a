import math

import pytest

from app.study.trials_file import read_trials
from models.errors import UserError


@pytest.fixture
def read(tmp_path):
    def read_text(text, encoding="utf-8"):
        (tmp_path / "trials.csv").write_text(text, encoding)
        return read_trials(tmp_path / "trials.csv")

    return read_text


def test_a_spreadsheets_table_gives_the_trials_in_order_of_time(read):
    late, early = reversed(read("My study\nTrial;Start_ms;End_ms;Condition\n\ncafé;2000,5;;b\n007;0;900;\n", "utf-16"))
    assert early[:4] == (0, 900, "007", "")
    assert (late.start_ms, late.name, late.condition) == (2000.5, "café", "b") and math.isnan(late.end_ms)


def test_time_ms_may_stand_for_start_ms(read):
    assert read("time_ms,trial\n40,a\n")[0].start_ms == 40


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("", "from 1 to"),
        (",0,5", "Line 2 .* name"),
        ("a,,5", "Line 2 .* start_ms"),
        ("a,-1,5", "Line 2 .* 0 or more"),
        ("a,5,5", "Line 2 .* no later"),
        ("a,0,10\nb,9,20", "lines 2 and 3 .* overlap"),
        ("a,0,\nb,0,", "lines 2 and 3 .* overlap"),
    ],
)
def test_a_bad_row_is_named(read, rows, message):
    with pytest.raises(UserError, match=message):
        read(f"trial,start_ms,end_ms\n{rows}\n")
