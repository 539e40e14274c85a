import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.storage.table_reader import read_columns
from models.errors import UserError


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "gaze.csv"

    def write_and_read(cells, separator):
        rows = [f'0{separator}"{cell}"\n' for cell in cells]
        path.write_text(f"frame{separator}x_px\n" + "".join(rows), "utf-8")
        return read_columns(path, ["frame", "x_px"]).numbers["x_px"].tolist()

    return write_and_read


@given(
    thousandths=st.lists(st.integers(-(10**10), 10**10), max_size=5),
    marks=st.sampled_from([",.", ".,", "\N{NO-BREAK SPACE},", "\N{NARROW NO-BREAK SPACE},", "’."]),
    decimals=st.integers(0, 3),
    separator=st.sampled_from(",;\t"),
)
def test_numbers_as_any_country_writes_them_come_out_right(read, thousandths, marks, decimals, separator):
    numbers = [round(number / 1000, decimals) for number in thousandths]
    english = ["0.5", *(f"{number:,.{decimals}f}" for number in numbers)]
    cells = [cell.translate(str.maketrans(",.", marks)) for cell in english]
    assert read(cells, separator) == [0.5, *numbers]


def test_a_point_marks_thousands_beside_decimal_commas_in_excels_unicode_text(read):
    assert read(["115,5", "1.200"], "\t") == [115.5, 1200]


@pytest.mark.parametrize(("cells", "separator"), [(["1,200"], "\t"), (["1.200"], ";"), (["1,200", "2,5", "2.5"], ";")])
def test_a_mark_that_no_other_cell_explains_is_refused(read, cells, separator):
    with pytest.raises(UserError, match="Line 2 .* thousands or decimals"):
        read(cells, separator)


@pytest.mark.parametrize("cell", ["1,20,5", "1.200.5", "12 34", "1,200.5,0"])
def test_marks_in_the_wrong_places_are_refused(read, cell):
    with pytest.raises(UserError, match="Line 2 .* where a number should be"):
        read([cell], ";")
