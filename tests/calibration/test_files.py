"""A file that another program holds is refused here as Windows refuses it."""

import errno
import os

import pytest

from calibration import files
from calibration.files import write_atomic
from models.errors import explain

ACCESS_DENIED = 5
SHARING_VIOLATION = 32


@pytest.fixture
def hold(monkeypatch):
    """Has every rename refused for some seconds, which pass only in the pauses. It gives those pauses."""

    def start(seconds, winerror):
        pauses_s = []
        replace = os.replace

        def replace_unless_held(source, destination):
            if sum(pauses_s) < seconds:
                error = PermissionError(errno.EACCES, "Access is denied", str(source))
                error.winerror = winerror
                raise error
            replace(source, destination)

        monkeypatch.setattr(os, "replace", replace_unless_held)
        monkeypatch.setattr(files.time, "sleep", pauses_s.append)
        return pauses_s

    return start


@pytest.fixture
def path(tmp_path):
    folder = tmp_path / "study"
    folder.mkdir()
    (folder / "design.csv").write_bytes(b"old")
    return folder / "design.csv"


@pytest.mark.parametrize("winerror", [ACCESS_DENIED, SHARING_VIOLATION])
def test_a_write_waits_for_a_virus_scanner_to_let_go(hold, path, winerror):
    hold(2, winerror)
    write_atomic(path, b"new")
    assert path.read_bytes() == b"new"
    assert list(path.parent.iterdir()) == [path]


def test_a_file_that_stays_held_is_named_and_left_as_it_was(hold, path):
    hold(60, ACCESS_DENIED)
    with pytest.raises(PermissionError) as refusal:
        write_atomic(path, b"new")
    assert explain(refusal.value).startswith(f"Cannot use {path}: another program has it open")
    assert path.read_bytes() == b"old"
    assert list(path.parent.iterdir()) == [path]


def test_any_other_refusal_is_not_waited_for(hold, path):
    pauses_s = hold(60, winerror=None)
    with pytest.raises(PermissionError, match="Access is denied"):
        write_atomic(path, b"new")
    assert pauses_s == []
