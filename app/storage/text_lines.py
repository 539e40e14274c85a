"""The lines of a text file, in whichever encoding a program or a spreadsheet saved it."""

import codecs
import locale
import math
import re
from collections.abc import Generator
from pathlib import Path

from charset_normalizer import from_bytes

from models.errors import UserError

MAX_LINE_LENGTH = 1 << 20
BLOCK_BYTES = 1 << 20
MAX_LETTER_BYTES = 4
LINE_ENDS = "\n", "\r"
WESTERN = "cp1252"
OTHER_SCRIPTS = ["cp1251", "cp1253", "cp1255", "cp1256", "cp932", "cp936", "cp949", "cp950"]
"""The Windows code pages for Cyrillic, Greek, Hebrew, Arabic, Japanese, Chinese and Korean."""
MIN_COHERENCE = 0.3
"""How closely the letters' frequencies must follow a language's, from 0 to 1, before a guess is believed."""
_NOT_WESTERN = re.compile(
    r"""
    (?![ÄÖÜÆØÅäöüßæøåéèêë]{4}) [¡-ÿ]{4}  # A word in another script.
    | [A-Za-z] [¹³¿§] [a-zó]             # A letter of Polish, or of an old Mac, that has become a sign.
    | [a-z] [ŠŽŸ] | \w [ŠŽŸ] [a-z]       # An old Mac's ä, é or ü.
    | ƒ                                  # Japanese katakana.
    """,
    re.VERBOSE,
)
"""What text in other code pages looks like when it is read as Windows-1252."""


def read_lines(path: Path, cut_off: bool) -> Generator[str, None, None]:
    """Each line with its ending, read only as it is needed. Raises `UserError` at one that is too long.

    If the file was `cut_off` while it was being written, an unfinished last line is left out.
    """
    with path.open(encoding=_find_encoding(path, cut_off), errors="replace", newline="") as file:
        number = 0
        while line := file.readline(MAX_LINE_LENGTH + 1):
            number += 1
            if len(line) > MAX_LINE_LENGTH:
                raise UserError(f"Line {number} of {path} is longer than the limit of {MAX_LINE_LENGTH:,} characters.")
            if not cut_off or line.endswith(LINE_ENDS):
                yield line


def _find_encoding(path: Path, cut_off: bool) -> str:
    """Raises `UserError` if the bytes do not tell."""
    sample = _telling_block(path)
    if _is_utf8(sample, may_end_early=cut_off or len(sample) > BLOCK_BYTES):
        return "utf-8-sig"
    encoding = _usual_encoding(sample) or _encoding_of_another_script(sample)
    if encoding is None:
        raise UserError(f"The encoding of the letters in {path} cannot be told, so save it as CSV UTF-8.")
    return encoding


def _telling_block(path: Path) -> bytes:
    """The first block that is not plain ASCII. The search also ends at a line that is too long to be read."""
    with path.open("rb") as file:
        while block := file.read(BLOCK_BYTES):
            has_line_end = b"\n" in block or b"\r" in block
            if not block.isascii() or not has_line_end:
                return block + file.read(MAX_LETTER_BYTES)  # The block may end on the first accent.
    return b""


def _is_utf8(sample: bytes, may_end_early: bool) -> bool:
    """Whether it is valid UTF-8, or marked as such.

    A sample that `may_end_early` may stop within a letter, and then have the zeros that a power cut leaves.
    """
    try:
        codecs.getincrementaldecoder("utf-8")().decode(sample.rstrip(b"\0"), final=not may_end_early)
    except UnicodeDecodeError:
        return sample.startswith(codecs.BOM_UTF8)
    return True


def _usual_encoding(sample: bytes) -> str | None:
    """The first that fits of those that Excel saves in: Unicode with its mark, this computer's own, and the West's.

    The order decides and not the library's ranking, which on a short table takes "Señal" for Polish.
    """
    usual = ["utf_32", "utf_16", locale.getencoding(), WESTERN]
    for encoding in usual:
        match = from_bytes(sample, cp_isolation=[encoding], threshold=math.inf).best()
        if match and not (match.encoding == WESTERN and _NOT_WESTERN.search(str(match))):
            return match.encoding
    return None


def _encoding_of_another_script(sample: bytes) -> str | None:
    """The library's guess, if there is enough text for it to recognise a language."""
    match = from_bytes(sample, cp_isolation=OTHER_SCRIPTS).best()
    return match.encoding if match and match.coherence >= MIN_COHERENCE else None
