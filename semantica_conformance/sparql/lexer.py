"""Cuts any SPARQL 1.1 text into tokens."""

import re
from collections.abc import Iterator

WITNESS = "#>"
"""Opens a comment that the parser reads: see `tree.Witness`."""

_TOKEN = re.compile(
    r"""(?:\s+|\#(?!>)[^\n\r]*)*+(
    [?$]\w+
    |(?:[^\W\d_][\w.-]*)?:(?:[\w:%-]|\\.|\.(?=[\w:%-]))*
    |<[^<>"{}|^`\\\x00-\x20]*>
    |\#>[^\n\r]*
    |"{3}(?:\\.|(?!"{3})[^\\])*"{3} |"(?:\\.|[^"\\\n\r])*"
    |'{3}(?:\\.|(?!'{3})[^\\])*'{3} |'(?:\\.|[^'\\\n\r])*'
    |(?:\d+\.?\d*|\.\d+)[eE][+-]?\d+ |\d*\.\d+ |\d+
    |@[a-zA-Z]+(?:-[a-zA-Z0-9]+)*
    |\w+ |&& |\|\| |\^\^ |[!<>]= |. |\Z)""",
    re.VERBOSE | re.DOTALL,
)


def words(text: str) -> list[str]:
    """The tokens, and then an empty one. Of comments, only witnesses are kept."""
    return _TOKEN.findall(text)


def spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each of `words` starts and ends."""
    return (token.span(1) for token in _TOKEN.finditer(text))
