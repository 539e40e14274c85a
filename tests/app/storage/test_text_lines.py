import os
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.storage.table_reader import read_columns
from app.storage.text_lines import BLOCK_BYTES, read_lines
from models.errors import UserError

WESTERN_NAMES = [
    *("Menü für Gäste", "Überschrift", "Größe", "ÄÖÜäöüß", "En-tête", "Bœuf à l’orange", "Été", "Où", "«Titre»"),
    *("Señal", "¿Qué?", "Año", "Søk", "Blåbær", "Ærø", "Åsa", "Määrä", "Þjóð", "Ação", "Città", "5 €", "m²", "é"),
]
RUSSIAN_NAMES = ["Главное меню", "Поиск по сайту", "Цена товара", "Кнопка оплаты", "Логотип компании"]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "areas.csv"


def write_names(path, names, encoding):
    rows = [f"{100 + number};{name}" for number, name in enumerate(names)]
    path.write_bytes("\r\n".join(["x_px;area", *rows]).encode(encoding))


def read_names(path, cut_off=False):
    return read_columns(path, ["x_px"], ["area"], cut_off=cut_off).texts["area"]


@given(st.lists(st.sampled_from(WESTERN_NAMES), min_size=1, max_size=8))
def test_western_names_in_a_short_table_from_excel_come_out_right(path, names):
    write_names(path, names, "cp1252")
    assert read_names(path) == names


@given(
    names=st.lists(st.text(st.characters(categories=["L", "Nd"]), min_size=1), min_size=1, max_size=4),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]),
)
def test_any_name_in_unicode_comes_out_right(path, names, encoding):
    write_names(path, names, encoding)
    assert read_names(path) == names


@pytest.mark.parametrize(("code_page", "name"), [("cp1250", "Tlačítko"), ("cp932", "ロゴ"), ("cp1253", "Μενού")])
def test_this_computers_own_code_page_comes_before_the_western_one(path, monkeypatch, code_page, name):
    monkeypatch.setattr("locale.getencoding", lambda: code_page)
    write_names(path, [name], code_page)
    assert read_names(path) == [name]


def test_another_script_is_read_where_its_language_can_be_told(path):
    write_names(path, RUSSIAN_NAMES, "cp1251")
    assert read_names(path) == RUSSIAN_NAMES


@pytest.mark.parametrize(("encoding", "name"), [("cp1251", "Меню"), ("cp1250", "Nagłówek"), ("mac_roman", "Gäste")])
def test_too_little_of_another_code_page_is_refused_and_not_garbled(path, encoding, name):
    write_names(path, [name], encoding)
    with pytest.raises(UserError, match="save the file as CSV UTF-8"):
        read_names(path)


@pytest.mark.parametrize(("encoding", "note"), [("cp1251", "Меню"), ("cp932", "ロゴ"), ("mac_roman", "Gäste")])
def test_letters_that_cannot_be_told_do_no_harm_in_a_column_that_is_not_needed(path, encoding, note):
    write_names(path, [note], encoding)
    assert read_columns(path, ["x_px"]).numbers["x_px"].tolist() == [100]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("before", [BLOCK_BYTES - 1, BLOCK_BYTES + 9])
def test_an_accent_far_into_a_file_comes_out_right(path, encoding, before):
    text = ("a" * 99 + "\n") * (before // 100) + "a" * (before % 100) + "é\n"
    path.write_bytes(text.encode(encoding))
    assert "".join(read_lines(path, cut_off=False)) == text


@pytest.mark.parametrize("zeros", [b"", b"\0" * 50])
def test_utf8_that_was_cut_off_within_a_letter_stays_utf8(path, zeros):
    path.write_bytes("x_px,area\n1,Café\n2,Café".encode()[:-1] + zeros)
    assert read_names(path, cut_off=True) == ["Café"]


@pytest.mark.parametrize(("start", "line"), [(b"", 1), (b"x_px,area\n", 2), (b"x_px,area\n1,Caf\xe9\n", 3)])
def test_a_line_of_two_gibibytes_is_refused_with_little_memory(tmp_path, start, line):
    path = tmp_path / "areas.csv"
    path.write_bytes(start)
    os.truncate(path, 2 << 30)
    tracemalloc.start()
    try:
        with pytest.raises(UserError, match=f"Line {line} .* longer than the limit"):
            read_names(path)
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        path.unlink()
    assert peak_bytes < 50 << 20
