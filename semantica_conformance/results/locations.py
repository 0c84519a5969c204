"""Where in a file a statement is written."""

from typing import NamedTuple


class Location(NamedTuple):
    """Lines and columns count from 1, in characters of the decompressed text."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    """Of the character after the last."""
    text: str = ""
    """The source, from `line` on. Many or long lines are cut short."""
    text_column: int = 1
    """The column at which `text` begins."""
    heading: tuple[int, str] | None = None
    """The number and text of the line that names the subject, where that is an earlier one."""
    statement: int | None = None
    """Its index in the finding's witness. None where it only shows where the focus is."""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"
