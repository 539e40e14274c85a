"""The API's lines. Each is one XML tag with attributes, such as <SET ID="ENABLE_SEND_DATA" STATE="1" />."""

import html
import re
from collections.abc import Mapping
from typing import NamedTuple

_TAG = re.compile(r"\s*<(GET|SET)\s")
_ATTRIBUTE = re.compile(r'\s(\w{1,40})="(.*?)"(?=\s+\w{1,40}="|\s*/>\s*$)')
"""A value ends at the quotation mark that is followed by another attribute, or by the end of the tag."""


class ClientCommand(NamedTuple):
    """A line from a client."""

    tag: str
    """GET or SET."""
    attributes: dict[str, str]


def parse(line: str) -> ClientCommand | None:
    """A client's line, or None if it is no command. It is not read as XML, since PyGaze leaves markers unescaped."""
    tag = _TAG.match(line)
    if tag is None or not line.rstrip().endswith("/>"):
        return None
    return ClientCommand(tag[1], {name: _unescaped(value) for name, value in _ATTRIBUTE.findall(line)})


def encode(tag: str, fields: Mapping[str, object]) -> bytes:
    """A whole line for a client."""
    attributes = "".join(f'{name}="{_attribute_text(value)}" ' for name, value in fields.items())
    return f"<{tag} {attributes}/>\r\n".encode("ascii", "xmlcharrefreplace")


def number_up_to(text: str, limit: float) -> float:
    """The number in an attribute. Raises `ValueError` unless it is one from 0 to `limit`."""
    value = float(text)
    if not 0 <= value <= limit:
        raise ValueError("The number is out of range.")
    return value


def _unescaped(value: str) -> str:
    """Python would also replace entities that lack their semicolon, as in a marker "a&not b"."""
    return html.unescape(value) if ";" in value else value


def _attribute_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.5f}"
    # XML allows no control characters, and PyGaze misreads an empty value.
    printable = "".join(letter if letter.isprintable() else " " for letter in str(value))
    return html.escape(printable or " ")
