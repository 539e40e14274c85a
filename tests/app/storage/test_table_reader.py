import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.storage.table_reader import read_columns
from models.errors import UserError

COLUMNS = "frame", "x_px", "y_px"


@pytest.fixture
def read(tmp_path):
    def write_and_read(text):
        (tmp_path / "targets.csv").write_bytes(text.encode())
        return read_columns(tmp_path / "targets.csv", COLUMNS).stacked(*COLUMNS).tolist()

    return write_and_read


@pytest.mark.parametrize(
    "text",
    [
        "The targets frame by frame\nframe,x_px,y_px\n0,10,20\n1,30,40\n",
        "# frame x_px y_px\n0 10 20\n1 30 40\n",
        "```csv\nframe,x_px,y_px\n0,10,20\n1,30,40\n```\n",
        'frame,x_px,y_px,note\n0,10,20,"blinked,\nthen sneezed, twice"\n1,30,40,24" screen\n',
    ],
)
def test_what_surrounds_the_numbers_makes_no_difference(read, text):
    assert read(text) == [[0, 10, 20], [1, 30, 40]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Pilot\nframe;x_px;height\n0;10;20\n", "and it lacks y_px"),
        ("frame,x_px,y_px,X (px)\n0,10,20,30\n", "two columns named x_px"),
        ('frame,x_px,y_px,note\n0,10,20,"centre\n1,30,40\n', "Line 2 .* quotation mark"),
        ('frame;x_px;y_px;note\r0;1;2;left\r1;1;3;"\r2;1;4;"\r3;5;6;right\r', "Line 3 .* quotation mark"),
    ],
)
def test_a_table_that_cannot_be_read_whole_names_the_cause(read, text, message):
    with pytest.raises(UserError, match=message):
        read(text)


@pytest.mark.parametrize("odd_row", [0, 499, 500, 1200])
@pytest.mark.parametrize("odd_line", ['"{}",x\r\n', "# A note\r\n{},x\r\n", "{}, x\r\n"])
def test_a_long_table_reads_alike_wherever_its_plain_lines_end(tmp_path, odd_row, odd_line):
    lines = [(odd_line if row == odd_row else "{},x\r\n").format(row) for row in range(1300)]
    path = tmp_path / "table.csv"
    path.write_text("".join(["number,word\r\n", *lines]), newline="")
    columns = read_columns(path, ["number"], ["word"])
    assert columns.numbers["number"].tolist() == list(range(1300))
    assert set(columns.texts["word"]) == {"x"}
    assert columns.lines[-1] == len(path.read_text().splitlines())


CELLS = st.sampled_from(["", "", "1", "-2.5", "nan", "NA", "x", "'=1", "1e999", "1.200", "1_0", "1\0", "#1", "é"])


@given(
    st.lists(st.lists(CELLS, min_size=4, max_size=4)), st.sampled_from(",;\t"), st.sampled_from(["\n", "\r\n", "\r"])
)
def test_plain_lines_read_as_quoted_ones_do(tmp_path_factory, rows, separator, line_end):
    path = tmp_path_factory.getbasetemp() / "plain.csv"

    def read(first_cell):
        table = [["first", "a", "word", "b", "last"], *([first_cell, *row] for row in rows)]
        path.write_bytes("".join(separator.join(row) + line_end for row in table).encode())
        try:
            return read_columns(path, ["a", "b", "absent"], ["word", "last"], optional=["absent"])
        except UserError as error:
            return str(error)

    np.testing.assert_equal(read("7"), read('"7"'))


def test_empty_cells_in_plain_lines_are_missing_and_the_word_nan_stays_a_word(tmp_path):
    (tmp_path / "table.csv").write_text("first,a,b,word,last\n0,,,,1\n1,2,,nan,1\n")
    columns = read_columns(tmp_path / "table.csv", ["a", "b"], ["word"])
    np.testing.assert_equal(columns.stacked("a", "b"), [[np.nan, np.nan], [2, np.nan]])
    assert columns.texts["word"] == ["", "nan"]
