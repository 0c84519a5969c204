"""A baseline: the findings that a project has accepted for now, so that only new ones fail."""

import json
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import NamedNode, Triple

from semantica_conformance.engines.base import Engine
from semantica_conformance.errors import ConformanceError
from semantica_conformance.files import local_path, read_text, replacing
from semantica_conformance.policy.identities import Identifier, Identity
from semantica_conformance.rdf.vocabulary import RDF
from semantica_conformance.results.findings import Finding

FORMAT_VERSION = 2

_KIND = "semantica-conformance baseline"
_STANDARD_INPUT = "<stdin>"
_DEFAULTS: dict[str, object] = {"graph": "", "detail": "", "statements": None, "near": []}
_UNTOLD = (
    "Several cycles meet here, and a baseline of format 1 does not say which it accepts. If none "
    "is new, run with --update-baseline."
)


class Sorted(NamedTuple):
    new: list[Finding]
    accepted: list[Finding]
    fixed: int
    """How many of the source's accepted findings no longer occur."""


class Baseline:
    def __init__(self, path: Path, *, updating: bool = False) -> None:
        """When `updating`, every finding is accepted, and `save` records them."""
        path = local_path(path)
        if not updating and not path.exists():
            raise ConformanceError(
                f"the baseline {path} does not exist. Add --update-baseline to write it"
            )
        self._path = path
        self._updating = updating
        self._folder = path.parent.resolve()
        self._accepted = _read(path) if path.exists() else defaultdict(Counter)
        self._found: dict[str, Counter[Identity]] = defaultdict(Counter)
        self._decided: dict[str, set[str]] = defaultdict(set)

    def sort(
        self,
        source: str,
        findings: Sequence[Finding],
        decided: Collection[str],
        engine: Engine,
    ) -> Sorted:
        """`decided` names the rules that ran in full: only they can show a finding to be gone."""
        key, identifier = self._located(source, engine)
        identities = identifier.identities(findings)
        if self._updating:
            self._found[key] |= Counter(identities)
            self._decided[key].update(decided)
            return Sorted([], list(findings), 0)
        unused = self._accepted[key].copy()
        unmatched = _unmatched(dict(enumerate(identities)), unused, _by_statement, _is_within)
        untold = set()
        if any(entry.statements is None for entry in unused):
            as_released = {
                place: identity._replace(
                    statements=None, near=identifier.neighbours(findings[place])
                )
                for place, identity in unmatched.items()
            }
            unmatched = _unmatched(as_released, unused, _by_neighbour, lambda *_: True)
            matched = as_released.keys() - unmatched.keys()
            untold = {place for place in matched if _has_other_cycles(findings[place])}
        return Sorted(
            [
                replace(finding, notes=(*finding.notes, _UNTOLD)) if place in untold else finding
                for place, finding in enumerate(findings)
                if place in unmatched or place in untold
            ],
            [
                f
                for place, f in enumerate(findings)
                if place not in unmatched and place not in untold
            ],
            sum(count for entry, count in unused.items() if entry.rule in decided),
        )

    def save(self) -> None:
        """What this run did not decide is kept, unless its file is gone."""
        lines = []
        for source in sorted({*self._accepted, *self._found}):
            is_file = not source.startswith(("<", "http://", "https://"))
            if source not in self._found and is_file and not (self._folder / source).exists():
                continue
            before, decided = self._accepted[source], self._decided[source]
            kept = Counter({entry: n for entry, n in before.items() if entry.rule not in decided})
            entries = (kept | self._found[source]).items()
            lines += sorted(_line(source, entry, count) for entry, count in entries)
        # One finding a line, so that a change to the baseline can be reviewed and merged.
        listed = ",".join(f"\n    {line}" for line in lines)
        head = f'  "kind": "{_KIND}",\n  "format": {FORMAT_VERSION}'
        with replacing(self._path) as stream:
            stream.write(f'{{\n{head},\n  "findings": [{listed}\n  ]\n}}\n'.encode())

    def _located(self, source: str, engine: Engine) -> tuple[str, Identifier]:
        """A file goes by its path from the baseline, and any other source by its name."""
        if source == _STANDARD_INPUT:
            return source, Identifier(engine, Path())
        if not os.path.exists(source):  # noqa: PTH110 (never raises)
            return source, Identifier(engine)
        path = Path(source)
        folder = path.parent.resolve()
        key = Path(os.path.relpath(folder / path.name, self._folder)).as_posix()
        height = Path(os.path.relpath(self._folder, folder)).parts.count("..")
        return key, Identifier(engine, path.parent, height)


def _unmatched(
    identities: Mapping[int, Identity],
    unused: Counter[Identity],
    keys: Callable[[Identity], list[Identity]],
    fits: Callable[[Identity, Identity], bool],
) -> dict[int, Identity]:
    """The findings for which `unused` has no entry. Each match uses one up.

    Failing an equal entry, one will do that shares a key with the finding, and fits it.
    """
    inexact = {}
    for place, identity in identities.items():
        if unused[identity]:
            unused[identity] -= 1
        else:
            inexact[place] = identity
    sharing: dict[Identity, list[Identity]] = defaultdict(list)
    for entry in +unused if inexact else ():
        for key in keys(entry):
            sharing[key].append(entry)

    def matches(identity: Identity) -> bool:
        # The rarest key says most about which entry is meant. Every statement must be in it.
        candidates = sorted((sharing[key] for key in keys(identity)), key=len)
        for entries in candidates[: 1 if identity.statements else None]:
            while entries and not unused[entries[-1]]:
                entries.pop()
            for entry in reversed(entries):
                if unused[entry] and fits(identity, entry):
                    unused[entry] -= 1
                    return True
        return False

    return {place: identity for place, identity in inexact.items() if not matches(identity)}


def _by_statement(identity: Identity) -> list[Identity]:
    return [identity._replace(statements=(each,)) for each in set(identity.statements or ())]


def _is_within(identity: Identity, entry: Identity) -> bool:
    """A fault that is mended in part is not new."""
    return Counter(identity.statements) <= Counter(entry.statements)


def _by_neighbour(identity: Identity) -> list[Identity]:
    return [identity._replace(near=(neighbour,)) for neighbour in identity.near]


def _has_other_cycles(finding: Finding) -> bool:
    """Whether the extent names, or links, nodes that the witness does not."""

    def links(triples: Sequence[Triple]) -> set[frozenset[NamedNode]]:
        ends = ((each.subject, each.object) for each in triples if each.predicate != RDF.type)
        return {frozenset(end for end in pair if isinstance(end, NamedNode)) for pair in ends}

    shown = links(finding.witness)
    named = frozenset[NamedNode]().union(*shown)
    others = links(finding.extent.statements) - shown if finding.extent else ()
    return any(len(link) > 1 or not link <= named for link in others)


def _line(source: str, entry: Identity, count: int) -> str:
    stated = {key: value for key, value in entry._asdict().items() if value}
    if entry.statements is not None:
        stated["statements"] = " ".join(entry.statements)
    return json.dumps({"source": source, **stated, "count": count})


def _read(path: Path) -> dict[str, Counter[Identity]]:
    try:
        document = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise ConformanceError(
            f"the baseline {path} is not valid JSON: {error}. "
            "Mend it, or remove it and write it again with --update-baseline"
        ) from error
    if not isinstance(document, dict) or document.get("kind") != _KIND:
        raise ConformanceError(f"{path} is not a baseline. Write a new one with --update-baseline")
    if (version := document.get("format")) not in range(1, FORMAT_VERSION + 1):
        raise ConformanceError(
            f"the baseline {path} is in format {version!r}, and this version reads up to "
            f"format {FORMAT_VERSION}. Upgrade semantica-conformance"
        )
    if not isinstance(findings := document.get("findings"), list):
        raise ConformanceError(f"the baseline {path} has no list of findings")
    accepted: dict[str, Counter[Identity]] = defaultdict(Counter)
    for number, finding in enumerate(findings, 1):
        match isinstance(finding, dict) and _DEFAULTS | finding:
            case {
                "source": str(source),
                "rule": str(rule),
                "graph": str(graph),
                "focus": str(focus),
                "detail": str(detail),
                "statements": str() | None as digests,
                "near": list(near),
                "count": int(count),
            } if count > 0:
                statements = None if digests is None else tuple(sorted(digests.split()))
                entry = Identity(rule, graph, focus, detail, statements, tuple(map(str, near)))
                # A line that a merge has doubled must not admit a second finding.
                accepted[source][entry] = max(count, accepted[source][entry])
            case _:
                raise ConformanceError(
                    f"finding {number} of the baseline {path} needs a source, a rule, a focus "
                    "and a count of 1 or more"
                )
    return accepted
