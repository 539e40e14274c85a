from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.storage.names import UniqueNames, safe_name, unique
from app.storage.paths import profile_name, profile_path

TYPED = st.text(st.characters(categories=["L", "N", "P", "S", "Cc"]), min_size=1, max_size=16)
AWKWARD = st.sampled_from([".", "..", "NUL", "com1.x", "100%25"])


@given(TYPED | AWKWARD)
def test_a_typed_name_is_one_file_that_windows_takes_too(name):
    safe = safe_name(name)
    assert not set(safe) & set('<>:"/\\|?*\0')
    assert not safe.startswith(".") and not safe.endswith(".")
    assert safe.split(".")[0].upper() not in ("NUL", "COM1")
    if name.strip():
        assert profile_name(profile_path(name, simulated=False)) == name.strip()


@pytest.mark.parametrize(
    ("typed", "stored"),
    [("Zoë 李", "Zoë 李"), ("<b>Ann</b> / 1", "%3Cb%3EAnn%3C%2Fb%3E %2F 1"), ("nul", "%6Eul"), (".a.", "%2Ea%2E")],
)
def test_names_are_stored_as_saved_profiles_have_them(typed, stored):
    assert safe_name(typed) == stored


NAMESAKES = st.sampled_from(["a", "A", "a (2)", "A (3)", "a (5)", "a (2) (2)", "ß", "SS", "ss (2)"])


@given(in_use=st.sets(NAMESAKES.map(str.casefold)), names=st.lists(NAMESAKES, max_size=20))
def test_a_name_that_is_taken_gets_the_lowest_free_number(in_use, names):
    expected = []
    for name in names:
        used = in_use | {each.casefold() for each in expected}
        candidates = (name if number == 1 else f"{name} ({number})" for number in count(1))
        expected.append(next(each for each in candidates if each.casefold() not in used))

    unique_names = UniqueNames(set(in_use))
    assert [unique_names.claim(name) for name in names] == expected
    taken = set(in_use)
    assert [unique(name, taken) for name in names] == expected


def test_no_number_is_tried_twice_however_many_share_a_name():
    class CountingSet(set):
        look_ups = 0

        def __contains__(self, name):
            self.look_ups += 1
            return super().__contains__(name)

    taken = CountingSet()
    unique_names = UniqueNames(taken)
    names = [unique_names.claim("face.png") for _ in range(5000)]
    assert names[-1] == "face.png (5000)"
    assert taken.look_ups <= 2 * len(names)
