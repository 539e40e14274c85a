import sys
from pathlib import Path

import PySide6.QtSvg
import pytest

from contents import Entry
from layout import BuildError
from libraries import check_links, keep_needed, linked_names, prefer_pythons_own, share_copies


def library(name, kind="BINARY"):
    return Entry(name, name, kind)


def test_a_library_stays_only_if_something_that_stays_links_to_it():
    links = {
        "av/core.so": ["libavcodec.so.1", "libglib-2.0.so.0"],
        "av.libs/libavcodec.so.1": ["libx264.so.1"],
        "libgtk-3.so.0": ["libcairo.so.2"],
        "libglib-2.0.so.0": ["libpcre2-8.so.0"],
    }
    needed = [
        library("av/core.so", "EXTENSION"),
        library("av.libs/libavcodec.so.1"),
        library("av.libs/libx264.so.1"),
        Entry("libx264.so.1", "av.libs/libx264.so.1", "SYMLINK"),
        library("libpython3.14.so.1.0"),
        library("mediapipe/tasks/c/libmediapipe.so"),
    ]
    unneeded = map(library, ["libgtk-3.so.0", "libcairo.so.2", "libglib-2.0.so.0", "libpcre2-8.so.0"])
    assert keep_needed([*needed, *unneeded], lambda source: links.get(source, [])) == needed


def test_windows_names_match_in_any_letter_case():
    links = {"lsl/lsl.dll": ["MSVCP140.dll", "ucrtbase.dll"]}
    needed = [library("lsl/lsl.dll"), library("msvcp140.dll")]
    assert keep_needed([*needed, library("ucrtbase.dll")], lambda source: links.get(source, [])) == needed


def test_a_library_that_is_nowhere_stops_the_build():
    links = {"pyexpat.so": ["libnowhere.so.1", "kernel32.dll" if sys.platform == "win32" else "libc.so.6"]}
    module = library("pyexpat.so", "EXTENSION")
    check_links([module, library("libnowhere.so.1")], lambda source: links.get(source, []))
    with pytest.raises(BuildError, match="lacks: libnowhere.so.1$"):
        check_links([module], links.get)


def test_only_the_links_of_the_library_itself_are_read():
    names = " ".join(linked_names(PySide6.QtSvg.__file__))
    assert "Qt6Svg" in names
    assert "icu" not in names  # Qt6Core links to that.


@pytest.mark.parametrize(("their_major", "kind"), [(63, "SYMLINK"), (64, "BINARY")])
def test_a_copy_is_shared_only_within_one_major_version(tmp_path, their_major, kind):
    def installed(name, folder, file_name):
        path = tmp_path / folder / file_name
        path.parent.mkdir()
        path.touch()
        return Entry(name + file_name, str(path), "BINARY")

    opencvs = installed("", "opencv_python_headless.libs", "libavcodec-e863e0e1.so.63.1.102")
    pyavs = installed("av.libs/", "av.libs", f"libavcodec-11f17f06.so.{their_major}.24.100")
    first, second = share_copies([opencvs, pyavs])
    assert (first.name, first.kind, second) == (opencvs.name, kind, pyavs)
    assert Path(first.source) == Path(pyavs.name if kind == "SYMLINK" else opencvs.source)


def test_a_library_that_python_brings_is_taken_over_the_systems(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "base_prefix", str(tmp_path))
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "libexpat.so.1").touch()
    assert prefer_pythons_own(library("libexpat.so.1")).source == str(tmp_path / "lib" / "libexpat.so.1")
    assert prefer_pythons_own(library("libffi.so.8")) == library("libffi.so.8")
