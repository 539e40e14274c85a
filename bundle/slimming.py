"""Makes the Linux bundle's libraries smaller, once they are in their places. It needs only binutils.

A library cannot be left out while another links to it. So it gives way to a tiny one, whose functions have the same
names and only jump elsewhere.
"""

import subprocess
from collections.abc import Mapping
from fnmatch import fnmatch
from pathlib import Path

from layout import BuildError

OPENCVS_BLAS = "libopenblasp-*.so"
SCIPYS_BLAS = "scipy.libs/libscipy_openblas-*.so"
SCIPYS_PREFIX = "scipy_"

FFMPEG = "av.libs/libav*.so.*"
NEVER_CALLED = [
    "av.libs/libx265-*.so.*",  # This and the next encode H.265 and AV1. FFmpeg decodes both without them.
    "av.libs/libSvtAv1Enc-*.so.*",
    "av.libs/libvmaf-*.so.*",  # It scores an encoding's quality.
    "av.libs/libdrm-*.so.*",  # This and the next are for graphics cards, and for recording an X11 screen.
    "av.libs/libxcb-*.so.*",
]
"""What FFmpeg links to for work that the app never asks of it."""

WITH_SYMBOL_TABLES = [
    "mediapipe/tasks/c/libmediapipe.so",
    "pypdfium2_raw/libpdfium.so",
    "PySide6/Qt/lib/libicu*.so.*",
    "scipy/optimize/_highspy/*.so",
]
"""Libraries with much that only a debugger reads. Stripping would break any that a wheel's builder has patched."""


def slim(folder: Path) -> None:
    """Take every step below, in the folder that holds the bundle's libraries."""
    _share_scipys_blas(folder)
    _hollow_out_uncalled(folder)
    subprocess.run(["strip", "--strip-unneeded", *_find(folder, *WITH_SYMBOL_TABLES)], check=True)


def is_replaced(name: str) -> bool:
    """Whether `slim` leaves none of the code of the library that has this path in the bundle."""
    return any(fnmatch(name, pattern) for pattern in (OPENCVS_BLAS, *NEVER_CALLED))


def _share_scipys_blas(folder: Path) -> None:
    """Send OpenCV's calls to SciPy's OpenBLAS. A link would not do, since its functions have a prefix there."""
    [opencv] = _find(folder, "cv2/cv2.*.so")
    [opencvs_blas] = _find(folder, OPENCVS_BLAS)
    [scipys_blas] = _find(folder, SCIPYS_BLAS)
    called = _symbols(opencv, "--undefined-only") & _symbols(opencvs_blas, "--defined-only")
    write_forwarder(opencvs_blas, {name: SCIPYS_PREFIX + name for name in called}, scipys_blas)


def _hollow_out_uncalled(folder: Path) -> None:
    """A call that came after all would stop the program, and not give a wrong result."""
    linked_to = {name for part in _find(folder, FFMPEG) for name in _symbols(part, "--undefined-only")}
    for library in _find(folder, *NEVER_CALLED):
        functions = linked_to & _symbols(library, "--defined-only")
        write_forwarder(library, dict.fromkeys(functions, "abort"))


def write_forwarder(path: Path, jumps: Mapping[str, str], target: Path | None = None) -> None:
    """Write a library of functions that each jump to another, which is in `target` or else in the C library."""
    linking: list[str | Path] = []
    if target:
        missing = set(jumps.values()) - _symbols(target, "--defined-only")
        if missing:
            raise BuildError(f"{target.name} lacks functions that {path.name} needs: {', '.join(sorted(missing))}")
        linking = [target, "-rpath", "$ORIGIN" / target.parent.relative_to(path.parent)]

    functions = [f".globl {name}\n.type {name}, @function\n{name}: jmp {jumps[name]}@PLT\n" for name in sorted(jumps)]
    compiled = path.with_suffix(".o")
    subprocess.run(["as", "--noexecstack", "-o", compiled], input="".join(functions), text=True, check=True)
    subprocess.run(["ld", "-shared", "-soname", path.name, "-o", path, compiled, *linking], check=True)
    compiled.unlink()


def _find(folder: Path, *patterns: str) -> list[Path]:
    return [path for pattern in patterns for path in folder.glob(pattern)]


def _symbols(library: Path, kind: str) -> set[str]:
    """The names that a library defines or needs, by the option `kind` of nm."""
    command = ["nm", "--dynamic", "--just-symbols", "--without-symbol-versions", kind, str(library)]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
