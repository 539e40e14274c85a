import csv

import pytest

from app.storage.table_reader import read_columns
from app.storage.table_writer import Table

NUMBERS = ["-1", "+0.50", "-.5", "-1e-3", "+2E6"]
FORMULAS = ["=1", "-1+2", "-1-1", "-A1", "+left", "@1", "@SUM(A1)", "-1+cmd|x"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "events.csv"


def write_labels(path, labels):
    path.write_bytes(Table(["label"], [[label] for label in labels]).encode())


def read_labels(path):
    return read_columns(path, numbers=[], texts=["label"]).texts["label"]


def test_a_formula_gets_an_apostrophe_and_a_plain_number_does_not(path):
    write_labels(path, NUMBERS + FORMULAS)
    cells = [row["label"] for row in csv.DictReader(path.read_text().splitlines())]
    assert cells == NUMBERS + [f"'{formula}" for formula in FORMULAS]


def test_text_reads_back_as_it_was_written(path):
    labels = [*NUMBERS, *FORMULAS, "'-1", "'tis", "# 4"]
    write_labels(path, labels)
    assert read_labels(path) == labels


def test_a_number_that_an_earlier_release_escaped_reads_back_bare(path):
    path.write_text("label\n'-1\n")
    assert read_labels(path) == ["-1"]
