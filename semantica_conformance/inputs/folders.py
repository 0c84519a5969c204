"""Lists what a folder holds, so that nothing in it is passed over unseen."""

import os
import re
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from semantica_conformance.errors import ConformanceError
from semantica_conformance.inputs.recognising import Unopened, is_document

# Their files are a tool's own, or stale copies of the user's.
_TOOL_FOLDERS = {
    *(".git", ".hg", ".svn", ".jj", ".dvc", ".ipynb_checkpoints", "__MACOSX"),
    *(".cache", ".tox", ".nox", ".venv", ".pixi", ".mypy_cache", ".pytest_cache", ".ruff_cache"),
}
# A slash above the folder being checked is spelt \0, which only a slash in the glob matches.
_WILDCARDS = {"**/": "(?:[^\0]*/)?", "**": "[^\0]*", "*": "[^/\0]*", "?": "[^/\0]", "/": "[/\0]"}
_NOT_A_SLASH = "^/\0"


class LeftOut(NamedTuple):
    path: Path
    reason: str
    """Follows the path in a sentence: "is an archive. Unpack it"."""


@dataclass
class Listing:
    documents: list[Path] = field(default_factory=list)
    skipped: list[LeftOut] = field(default_factory=list)
    """Files that are not RDF or PROV, tools' own folders, and second names for what is listed."""
    excluded: list[Path] = field(default_factory=list)
    """Files and whole folders that a glob matched."""
    unopened: list[LeftOut] = field(default_factory=list)
    """What could hold a fault, such as an archive. With any, the folder cannot pass."""


def list_folder(folder: Path, exclude: Sequence[str] = ()) -> Listing:
    """Everything in and below a folder, each file once. Links are followed."""
    listing = Listing()
    matchers = [matcher(glob, folder) for glob in exclude]
    seen: dict[str, Path] = {}
    waiting = deque([folder])
    while waiting:
        path = waiting.popleft()
        is_inner = path is not folder
        if is_inner and any(matches(path) for matches in matchers):
            listing.excluded.append(path)
        elif is_inner and path.name in _TOOL_FOLDERS:
            listing.skipped.append(LeftOut(path, "is a tool's own folder"))
        elif (first := seen.get(real := os.path.realpath(path))) is not None:
            listing.skipped.append(LeftOut(path, f"is another name for {first}"))
        else:
            try:
                if path.is_dir():
                    seen[real] = path
                    # Links wait until last, so that a file is listed under its own name.
                    for inner in sorted(path.iterdir(), reverse=True):
                        (waiting.append if os.path.islink(inner) else waiting.appendleft)(inner)  # noqa: PTH114 (never raises)
                elif is_document(path):
                    seen[real] = path
                    listing.documents.append(path)
                else:
                    listing.skipped.append(LeftOut(path, "is not RDF or PROV"))
            except Unopened as error:
                listing.unopened.append(LeftOut(path, str(error)))
            except OSError as error:
                listing.unopened.append(LeftOut(path, f"cannot be read: {error.strerror}"))
    listing.documents.sort()
    return listing


def all_documents_in(folder: Path) -> list[Path]:
    """For a caller that has no verdict for a folder that it could read only in part."""
    listing = list_folder(folder)
    for path, reason in listing.unopened:
        raise ConformanceError(f"{path} {reason}")
    return listing.documents


def matcher(glob: str, folder: Path) -> Callable[[Path], bool]:
    """A glob matches the end of a path, so it means the same from any working folder.

    Its `**` crosses no folder that is only implied, or `tmp/**` would take all that is in /tmp.
    """

    def translated(token: re.Match[str]) -> str:
        if members := token[2]:
            ranges = re.findall(r"(?s)(.)(?:-(.))?", members)
            listed = "".join("-".join(map(re.escape, sorted([a, b or a]))) for a, b in ranges)
            return f"[{_NOT_A_SLASH if token[1] else ''}{listed}]"
        return _WILDCARDS.get(token[0], re.escape(token[0]))

    glob = glob.removeprefix("./").rstrip("/")
    body = re.sub(r"(?s)\*\*/|\*\*|\[([!^]?)([^\]]+)\]|.", translated, glob)
    top = Path(os.path.abspath(folder)).as_posix().rstrip("/")  # noqa: PTH100 (keeps links)
    is_rooted = glob.startswith("/")
    pattern = re.compile(
        f"(?s)(?:{re.escape(top)})?{body}" if is_rooted else f"(?s)(?:.*[/\0])?{body}"
    )
    above = f"{top}/" if is_rooted else f"{top}/".replace("/", "\0")

    def matches(path: Path) -> bool:
        inner = path.relative_to(folder).as_posix()
        as_given = not path.is_absolute() and pattern.fullmatch(path.as_posix())
        return bool(as_given or pattern.fullmatch(above + inner))

    return matches
