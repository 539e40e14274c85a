"""The lines of a text file, in whichever encoding a program or a spreadsheet saved it."""

import codecs
import io
import locale
import math
import re
from collections.abc import Generator
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes
from charset_normalizer.utils import iana_name

from models.errors import UserError

MAX_LINE_LENGTH = 1 << 20
BATCH_LETTERS = 1 << 14
BLOCK_BYTES = 1 << 20
MAX_LETTER_BYTES = 4
LINE_ENDS = "\n", "\r"
UTF8 = "utf-8-sig"
WIDE_UNICODE = ["utf_32", "utf_16", "utf_16_le", "utf_16_be"]
WESTERN = "cp1252"
OTHER_SCRIPTS = ["cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gbk", "cp949", "cp950"]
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


def read_lines(path: Path, cut_off: bool) -> Generator[str]:
    """Each line with its ending, read only as it is needed. Raises `UserError` at one that is too long.

    Letters whose encoding cannot be told become U+FFFD. If the file was `cut_off` while it was being written, an
    unfinished last line is left out.
    """
    with path.open(encoding=_find_encoding(path, cut_off), errors="replace", newline="") as file:
        line = 0
        while start := file.read(BATCH_LETTERS):
            batch = io.StringIO(start + file.readline(MAX_LINE_LENGTH + 1), newline="").readlines()
            line += len(batch)
            if len(batch[-1]) > MAX_LINE_LENGTH:  # The others are all within `start`.
                raise UserError(f"Line {line} of {path} is longer than the limit of {MAX_LINE_LENGTH:,} characters.")
            yield from batch[:-1] if cut_off and not batch[-1].endswith(LINE_ENDS) else batch


def _find_encoding(path: Path, cut_off: bool) -> str:
    """Excel's usual encodings go before the library's ranking, which on a short table takes "Señal" for Polish."""
    sample = _telling_block(path)
    if _is_utf8(sample, may_end_early=cut_off or len(sample) > BLOCK_BYTES):
        return UTF8
    this_computers = iana_name(locale.getencoding(), strict=False)
    usual = [*WIDE_UNICODE, this_computers, WESTERN]
    matches = from_bytes(sample, cp_isolation=usual + OTHER_SCRIPTS, threshold=math.inf)
    believable = [
        encoding
        for match in matches
        for encoding in match.could_be_from_charset
        if _is_believable(match, encoding, this_computers)
    ]
    return next((encoding for encoding in usual + believable if encoding in believable), UTF8)


def _is_believable(match: CharsetMatch, encoding: str, this_computers: str) -> bool:
    """Whether the bytes, decoded in this way, give text that a person could have typed."""
    text = str(match)
    if encoding in WIDE_UNICODE:
        return "\0" not in text and any(end in text for end in LINE_ENDS)
    if encoding == WESTERN:
        return not _NOT_WESTERN.search(text)
    return encoding == this_computers or match.coherence >= MIN_COHERENCE


def _telling_block(path: Path) -> bytes:
    """The first block that is not plain ASCII. A zero byte also ends the search, as does a line too long to read."""
    with path.open("rb") as file:
        while block := file.read(BLOCK_BYTES):
            has_line_end = b"\n" in block or b"\r" in block
            if not block.isascii() or b"\0" in block or not has_line_end:
                return block + file.read(MAX_LETTER_BYTES)  # The block may end on the first accent.
    return b""


def _is_utf8(sample: bytes, may_end_early: bool) -> bool:
    """Whether it is valid UTF-8, or marked as such.

    A sample that `may_end_early` may stop within a letter, and then have the zeros that a power cut leaves.
    """
    if b"\0" in sample[:2]:  # English in UTF-16 with no mark would pass.
        return False
    try:
        codecs.getincrementaldecoder("utf-8")().decode(sample.rstrip(b"\0"), final=not may_end_early)
    except UnicodeDecodeError:
        return sample.startswith(codecs.BOM_UTF8)
    return True
