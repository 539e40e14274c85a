import json
from importlib.metadata import Distribution
from pathlib import Path

import pytest

from contents import Entry, own_data
from layout import BuildError
from licences import TEXTS, TEXTS_THAT_WHEELS_LACK, describe_wheel, find_components, read_libraries, write_licences
from origins import Origins
from wheels import required_wheels


def install(site, name, files):
    """A wheel as pip leaves it, and its files as PyInstaller would list them."""
    info = f"{name}-1.0.dist-info"
    files = {f"{info}/METADATA": f"Name: {name}\nVersion: 1.0\nLicense: MIT\n", **files}
    for path, text in files.items():
        (site / path).parent.mkdir(parents=True, exist_ok=True)
        (site / path).write_text(text)
    (site / info / "RECORD").write_text("".join(f"{path},,\n" for path in files))
    entries = [Entry(path, str(site / path), "BINARY" if ".so" in path else "DATA") for path in files]
    return entries, Origins({name: Distribution.at(site / info)})


def test_the_index_names_a_wheel_and_the_library_inside_it_and_each_text_is_there(tmp_path):
    entries, origins = install(tmp_path, "film", {"film/LICENSE": "Ours", "film.libs/libx264-3d1f6fe9.so.165": ""})
    write_licences(find_components(entries, origins), tmp_path / "Licences")
    index = (tmp_path / "Licences" / "Index.txt").read_text(encoding="utf-8")
    assert "film 1.0\n    Licence: MIT\n    film/LICENSE\n" in index
    assert "x264\n    Licence: GPL-2.0-or-later\n" in index
    assert "x265" not in index
    assert (tmp_path / "Licences" / "film" / "LICENSE").read_text() == "Ours"
    assert "GNU GENERAL PUBLIC LICENSE" in (tmp_path / "Licences" / "texts" / "GPL-2.0.txt").read_text()


@pytest.mark.parametrize(
    ("name", "files", "complaint"),
    [
        ("film", {"film/code.py": ""}, "film holds no licence"),
        ("film", {"film/LICENSE": "Ours", "film.libs/libnovel-3d1f6fe9.so.1": ""}, "libnovel"),
        ("pillow", {"PIL/LICENSE": "Only ours", "pillow.libs/libtiff-e1eff39f.so.6": ""}, "names libtiff"),
    ],
)
def test_something_without_a_licence_stops_the_build(tmp_path, name, files, complaint):
    with pytest.raises(BuildError, match=complaint):
        find_components(*install(tmp_path, name, files))


def test_a_file_from_nowhere_stops_the_build_but_ours_and_pythons_do_not(tmp_path):
    known = [*own_data(), Entry("json", json.__file__, "PYMODULE")]
    assert len(find_components(known, Origins({}))) == 3
    with pytest.raises(BuildError, match="stray"):
        find_components([*known, Entry("stray", str(tmp_path / "stray.py"), "PYMODULE")], Origins({}))


def test_every_installed_dependency_has_a_licence_text():
    for name, wheel in required_wheels().items():
        assert all(map(Path.is_file, describe_wheel(name, wheel).texts.values()))


def test_exactly_the_texts_that_are_kept_are_used():
    used = {name for library in read_libraries() for name in library.texts}
    used.update(*TEXTS_THAT_WHEELS_LACK.values())
    assert used == {path.name for path in TEXTS.glob("*.txt")}
