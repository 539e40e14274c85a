import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from layout import BuildError
from traces import blank_out, check_for_traces, private_folders

FOLDER = b"/home/ann/python"


@given(st.lists(st.binary(max_size=20), min_size=2))
def test_blanking_a_folder_moves_nothing_else(pieces):
    content = FOLDER.join(pieces)
    blanked = blank_out(content, [FOLDER])
    assert FOLDER not in blanked
    assert len(blanked) == len(content)
    assert blanked.startswith(pieces[0]) and blanked.endswith(pieces[-1])


def test_the_home_folder_is_private(home):
    assert bytes(home) in private_folders()


def test_a_folder_is_found_even_inside_an_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "library.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("module.pyc", 9 * FOLDER)
    check_for_traces([tmp_path / "library.zip"], [], [b"/home/bob"])
    with pytest.raises(BuildError, match="module.pyc names /home/ann/python"):
        check_for_traces([tmp_path / "library.zip"], [], [FOLDER])
