"""What a verdict is about: the statements that were judged, and those that were not."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class LeftOut(NamedTuple):
    what: str
    why: str

    @staticmethod
    def times_changed_by(store: str, how: str) -> "LeftOut":
        return LeftOut(f"times as they were before {store} loaded them", f"it {how}")

    @property
    def is_about_the_store(self) -> bool:
        return bool(re.fullmatch(r"times as they were before \w+ loaded them", self.what))


@dataclass(frozen=True)
class Coverage:
    """With no prefix and no path in it, a graph's is the same anywhere, but for `of_store`."""

    statements: int = 0
    """Those in the chosen graphs, with those of their imports."""
    judged: int = 0
    """Those in a term that a check reads, or that the user's axioms lead to one."""
    vocabularies: Mapping[str, int] = field(default_factory=dict)
    """How many of the other statements each namespace has, the largest first."""
    left_out: tuple[LeftOut, ...] = ()
    graphs: Mapping[str, int] = field(default_factory=dict)
    """How many graphs were read in each way, such as "as bundles". Empty with no named graph."""
    imports: tuple[str, ...] = ()
    """The imports that were followed, apart from the built-in standards."""
    of_store: tuple[LeftOut, ...] = ()
    """The entries of `left_out` that are about the store which holds the data."""

    @staticmethod
    def total(parts: Iterable["Coverage"]) -> "Coverage":
        """Of the data alone."""
        parts = list(parts)
        vocabularies = sum((Counter(part.vocabularies) for part in parts), Counter[str]())
        return Coverage(
            sum(part.statements for part in parts),
            sum(part.judged for part in parts),
            largest_first(vocabularies),
            tuple(sorted({e for part in parts for e in part.left_out if e not in part.of_store})),
            dict(sorted(sum((Counter(part.graphs) for part in parts), Counter[str]()).items())),
            tuple(sorted({name for part in parts for name in part.imports})),
        )


def largest_first(counts: Mapping[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
