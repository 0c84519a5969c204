"""Finds a dataset on disk, and says what exactly was found."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

from semantica_conformance.datasets.catalogue import catalogue
from semantica_conformance.datasets.lines import opened
from semantica_conformance.errors import ConformanceError
from semantica_conformance.text import plural

Record = TypeVar("Record")

CACHE_VARIABLE = "SEMANTICA_CONFORMANCE_DATA"
# Published counts are sometimes rounded, so a copy this close to one counts as whole.
_WHOLE = 0.95
_DEPTHS = ("", "*/", "*/*/", "*/*/*/")


class _Layout(NamedTuple):
    """Patterns are lower-case file names; `|` joins those that are read together."""

    choices: tuple[str, ...]
    companions: tuple[str, ...] = ()
    other_folders: tuple[str, ...] = ()


def _eraser(task: str) -> _Layout:
    return _Layout(
        ("train.jsonl|val.jsonl|test.jsonl",), ("docs/*", "docs.jsonl"), (f"eraser/{task}",)
    )


_LAYOUTS = {
    "wikidata12k": _Layout(
        ("train.txt|valid.txt|test.txt", "train.csv|valid.csv|test.csv"), ("*2id.*",)
    ),
    "multitq": _Layout(("full.txt", "full.csv"), ("../questions/*",)),
    "cronquestions": _Layout(
        ("full.txt", "full.csv", "facts*.txt"), ("wd_id2*_text.*", "../questions/*")
    ),
    "tkgl-icews": _Layout(("tkgl-icews_edgelist.csv", "tkgl-icews_edgelist.csv.gz")),
    "tkgl-wikidata": _Layout(("tkgl-wikidata_edgelist.csv", "tkgl-wikidata_edgelist.csv.gz")),
    "wikidata-revisions": _Layout(("*.jsonl|*.[ct]sv|*.xml|*.xml*.gz|*.xml*.bz2",)),
    "icews14": _Layout(("icews14.tsv", "icews14.csv", "icews_2014_*.txt"), (), ("icews",)),
    "icews": _Layout(("events.*.tab", "events.*.[ct]sv", "events.*.tab.zip")),
    "german-credit": _Layout(("german.data", "german.csv")),
    "ibm-hr": _Layout(("*attrition*.csv",)),
    "eraser-movies": _eraser("movies"),
    "eraser-multirc": _eraser("multirc"),
    "eraser-fever": _eraser("fever"),
    "eraser-boolq": _eraser("boolq"),
    "eraser-cose": _eraser("cose"),
    "eraser-esnli": _eraser("esnli"),
    "eraser-evidence-inference": _eraser("evidence_inference"),
    "fever": _Layout(
        ("paper_dev.jsonl", "shared_task_dev.jsonl", "paper_test.jsonl", "train.jsonl")
    ),
}
NAMES = tuple(_LAYOUTS)
# A track reads one split of these, so a copy is whole if each split that it has is.
_SPLIT_SIZES = {
    "eraser-movies": {"train": 1_600, "val": 200, "test": 199},
    "eraser-multirc": {"train": 24_029, "val": 3_214, "test": 4_848},
    "eraser-fever": {"val": 6_122, "test": 6_111},
}


@dataclass
class Copy:
    """A dataset on disk. `skipped` counts, by reason, the rows that the last read left out."""

    dataset: str
    files: tuple[Path, ...]
    stand_in: bool = False
    skipped: Counter[str] = field(default_factory=Counter, compare=False)

    @property
    def folder(self) -> Path:
        return self.files[0].parent

    @cached_property
    def name(self) -> str:
        """The name to report: the dataset's own only if this is the dataset, and all of it."""
        if self.stand_in:
            return f"{self.dataset}-standin"
        splits = _SPLIT_SIZES.get(self.dataset, {})
        whole = _has_lines(self.files, catalogue()[self.dataset].records) and all(
            _has_lines([path], splits.get(path.stem.lower())) for path in self.files
        )
        return self.dataset if whole else f"{self.dataset}-partial"

    @property
    def omissions(self) -> list[str]:
        """`skipped`, in words."""
        return [f"{plural(count, 'row')} skipped: {why}" for why, count in self.skipped.items()]

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of the only file, or of every file's SHA-256 in turn."""
        companions = _LAYOUTS[self.dataset].companions
        paths = [*self.files, *(path for pattern in companions for path in self.beside(pattern))]
        digests = [_sha256(path) for path in paths]
        whole = digests[0] if len(digests) == 1 else hashlib.sha256(b"".join(digests)).digest()
        return f"sha256:{whole.hex()}"

    def beside(self, pattern: str) -> list[Path]:
        """The files that match a pattern relative to the record files."""
        return _visible(self.folder.glob(pattern))

    def companion(self, pattern: str) -> Path:
        if found := self.beside(pattern):
            return found[0]
        raise ConformanceError(f"{self.dataset} also needs {self.folder / pattern}")

    def usable(self, rows: Iterable[Record | str]) -> Iterator[Record]:
        """The records among the rows. A reader gives a reason in place of a row that it skips."""
        self.skipped.clear()
        row = None
        for row in rows:
            if isinstance(row, str):
                self.skipped[row] += 1
            else:
                yield row
        if row is None:
            raise ConformanceError(f"{self.files[0]} holds no records")

    def expect(self, *datasets: str) -> None:
        if self.dataset not in datasets:
            raise ConformanceError(f"this reader takes {', '.join(datasets)}, not {self.dataset}")


def cache_folder() -> Path:
    """Where downloads go when no folder is named."""
    if chosen := os.environ.get(CACHE_VARIABLE):
        return Path(chosen).expanduser()
    from platformdirs import user_cache_path

    return user_cache_path("semantica-conformance") / "datasets"


def find(name: str, data_dir: Path | str | None = None) -> Copy | None:
    """The copy of a dataset under `data_dir`, or in the cache if no folder is given."""
    require_known(name)
    root = cache_folder() if data_dir is None else Path(data_dir)
    if data_dir is not None and not root.is_dir():
        raise ConformanceError(f"the data folder {root} does not exist")
    for place in (name, *_LAYOUTS[name].other_folders, f"{name}-standin"):
        for folder in _folders(root, place):
            if files := _record_files(folder, _LAYOUTS[name]):
                return Copy(name, files, stand_in=place.endswith("-standin"))
    return None


def require_known(name: str) -> None:
    if name not in _LAYOUTS:
        raise ConformanceError(f"no dataset is named '{name}'; choose from {', '.join(NAMES)}")


def _folders(root: Path, place: str) -> list[Path]:
    """The folders at that place, however their names are capitalised or hyphenated."""
    folders = [root]
    for step in place.split("/"):
        folders = [
            child
            for folder in folders
            for child in sorted(folder.glob("*"))
            if _letters(child.name) == _letters(step) and child.is_dir()
        ]
    return folders


def _letters(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()


def _record_files(folder: Path, layout: _Layout) -> tuple[Path, ...]:
    """Archives unpack into folders of their own, so look a few levels down."""
    for depth in _DEPTHS:
        paths = _visible(folder.glob(f"{depth}*"))
        for choice in layout.choices:
            files = [
                path
                for pattern in choice.split("|")
                for path in paths
                if fnmatchcase(path.name.lower(), pattern)
            ]
            if files:
                return tuple(path for path in files if path.parent == files[0].parent)
    return ()


def _visible(paths: Iterable[Path]) -> list[Path]:
    return sorted(path for path in paths if not path.name.startswith(".") and path.is_file())


def _sha256(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").digest()
    except OSError as error:
        raise ConformanceError(f"cannot read {path}: {error.strerror}") from error


def _has_lines(files: Iterable[Path], published: int | None) -> bool:
    if not published:
        return True
    wanted = int(published * _WHOLE)
    for path in files:
        with opened(path) as stream:
            while block := stream.read(1 << 20):
                wanted -= block.count(b"\n") or block.count(b"\r")
                if wanted <= 0:
                    return True
    return False
