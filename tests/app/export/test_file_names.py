from hypothesis import given
from hypothesis import strategies as st
from pathvalidate import is_valid_filename

from app.export.file_names import name_files
from app.study.stimulus import Stimulus


def names_for(*names):
    return list(name_files([Stimulus(name, 1, 1, file=str(number)) for number, name in enumerate(names)]).values())


def test_a_name_loses_its_suffix_unless_that_tells_it_from_another():
    shown = "home.png", "home.png (2)", "a.png", "A.JPG", "clip.mp4", "Buy a ticket.", "Why/how?", "v1.2"
    assert names_for(*shown) == ["home", "home (2)", "a png", "A JPG", "clip", "Buy a ticket", "Why how", "v1.2"]


@given(st.lists(st.text(max_size=300) | st.sampled_from(["NUL", "..", "a.png", "A.png", "../x"]), max_size=6))
def test_any_names_give_valid_files_that_differ(names):
    files = [f"{name}.png" for name in names_for(*names)]
    assert all(is_valid_filename(file) and not file.startswith(".") for file in files)
    assert len({file.casefold() for file in files}) == len(names)
