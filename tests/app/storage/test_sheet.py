import csv

import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from app.storage.sheet import Sheet, read_sheet, write_sheet
from models.errors import UserError

KNOWN = "stimulus", "text", "seconds"
TABLE = [["Stimulus", "Text", "Duration (s)", "Émotion"], ["é.png", "", 1.5, "gai"], ["", 'Say "a, b"\nthen; c', 2, ""]]
ROWS = [{"stimulus": "é.png", "seconds": "1.5", "Émotion": "gai"}, {"text": 'Say "a, b"\nthen; c', "seconds": "2"}]
ROUND_TABLE = [["Stimulus, second try"], [], *TABLE[:2], ["", "", "", ""], ["# a note"], TABLE[0], TABLE[2]]


def read(path):
    return read_sheet(path, KNOWN, {"duration_s": "seconds"})


@pytest.mark.parametrize("table", [TABLE, ROUND_TABLE])
@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8"), (";", "cp1252"), ("\t", "utf-16")])
def test_a_csv_file_reads_alike_however_it_was_saved(tmp_path, table, separator, encoding):
    with open(tmp_path / "table.csv", "w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(table)
    assert read(tmp_path / "table.csv") == Sheet([*KNOWN, "Émotion"], ROWS)


@pytest.mark.parametrize("table", [TABLE, ROUND_TABLE])
def test_a_workbook_reads_as_its_csv_file_would(tmp_path, table):
    workbook = openpyxl.Workbook()
    for row in table:
        workbook.active.append(row)
    workbook.active["Z5000"].number_format = "0.0"
    workbook.save(tmp_path / "table.xlsx")
    assert read(tmp_path / "table.xlsx") == Sheet([*KNOWN, "Émotion"], ROWS)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", "a,b\n1,2\n", "names its columns"),
        ("t.csv", "text,TEXT\na,b\n", "two columns that mean text"),
        ("t.csv", "text,seconds\nHello, you,2\n", "Row 2 .* “2” in a column with no name"),
        ("t.csv", 'text,seconds\n"Hello,2\nBye,3\n', "Row 2 .* quotation mark"),
        ("t.csv", "text\n" + "a\n" * 10_001, "limit of 10,000"),
        ("t.xlsx", "text\na\n", "not an Excel workbook"),
    ],
    ids=range(6),
)
def test_a_table_that_is_ambiguous_or_too_large_is_refused_with_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(UserError, match=cause):
        read(tmp_path / name)


@given(st.lists(st.text("aé =+-@#'\",;|\t\n1`日", min_size=1).map(str.strip).filter(bool), min_size=1, max_size=4))
@example(["```"])
def test_any_text_comes_back_and_none_is_left_for_a_spreadsheet_to_run(tmp_path_factory, texts):
    texts = [text.replace("\t", " ") for text in texts]
    path = tmp_path_factory.mktemp("sheet") / "table.csv"
    sheet = Sheet(list(KNOWN), [{"stimulus": text, "text": text} for text in texts])
    write_sheet(path, sheet, as_read=sheet)
    assert read(path) == sheet
    with open(path, encoding="utf-8-sig", newline="") as file:
        assert not any(cell.startswith(("=", "@", "+a", "-a")) for row in csv.reader(file) for cell in row)


def test_a_typed_file_is_kept_when_it_is_first_rewritten(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("# Ask Kim about these\ntext\nHello\n")
    for seconds in "12":
        as_read = read(path)
        write_sheet(path, as_read.with_cells([0], "seconds", seconds), as_read)
    (copy,) = tmp_path.glob("table until *.csv")
    assert "Ask Kim" in copy.read_text() and read(path).rows == [{"text": "Hello", "seconds": "2"}]
