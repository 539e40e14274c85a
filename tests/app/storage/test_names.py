import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.storage.names import safe_name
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
