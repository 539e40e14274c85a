"""Reads the project's Markdown pages."""

from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parent.parent
README = ROOT / "README.md"
DOCS = ROOT / "docs"


def read_tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def code_blocks(page, language):
    """The text of each of a page's fenced blocks in one language."""
    return [token.content for token in read_tokens(page) if token.type == "fence" and token.info == language]
