"""A baseline: the findings that a project has accepted for now, so that only new ones fail."""

import json
import os
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from semantica_conformance.errors import ConformanceError
from semantica_conformance.files import local_path, read_text, replacing
from semantica_conformance.policy.identities import Identifier, Identity
from semantica_conformance.results.findings import Finding

FORMAT_VERSION = 1

_KIND = "semantica-conformance baseline"
_STANDARD_INPUT = "<stdin>"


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

    def sort(self, source: str, findings: Sequence[Finding], decided: Collection[str]) -> Sorted:
        """`decided` names the rules that ran in full: only they can show a finding to be gone."""
        key, identifier = self._located(source)
        identities = list(map(identifier.identity, findings))
        if self._updating:
            self._found[key] |= Counter(identities)
            self._decided[key].update(decided)
            return Sorted([], list(findings), 0)
        unused = self._accepted[key].copy()
        new = _unmatched(identities, unused)
        return Sorted(
            [finding for place, finding in enumerate(findings) if place in new],
            [finding for place, finding in enumerate(findings) if place not in new],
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
            lines += [
                _line(source, entry, count)
                for entry, count in sorted((kept | self._found[source]).items())
            ]
        # One finding a line, so that a change to the baseline can be reviewed and merged.
        listed = ",".join(f"\n    {line}" for line in lines)
        head = f'  "kind": "{_KIND}",\n  "format": {FORMAT_VERSION}'
        with replacing(self._path) as stream:
            stream.write(f'{{\n{head},\n  "findings": [{listed}\n  ]\n}}\n'.encode())

    def _located(self, source: str) -> tuple[str, Identifier]:
        """A file goes by its path from the baseline, and any other source by its name."""
        if source == _STANDARD_INPUT:
            return source, Identifier(Path())
        if not os.path.exists(source):  # noqa: PTH110 (never raises)
            return source, Identifier()
        path = Path(source)
        folder = path.parent.resolve()
        key = Path(os.path.relpath(folder / path.name, self._folder)).as_posix()
        height = Path(os.path.relpath(self._folder, folder)).parts.count("..")
        return key, Identifier(path.parent, height)


def _unmatched(identities: Sequence[Identity], unused: Counter[Identity]) -> set[int]:
    """The places of the findings for which `unused` has no entry. Each match uses one up."""
    inexact = []
    for place, identity in enumerate(identities):
        if unused[identity]:
            unused[identity] -= 1
        else:
            inexact.append(place)
    sharing: dict[Identity, list[Identity]] = defaultdict(list)
    for entry in +unused:
        for key in _by_neighbour(entry):
            sharing[key].append(entry)

    def matches_by_neighbour(identity: Identity) -> bool:
        # The rarest neighbour says most about which entry is meant.
        for entries in sorted((sharing[key] for key in _by_neighbour(identity)), key=len):
            while entries and not unused[entries[-1]]:
                entries.pop()
            if entries:
                unused[entries[-1]] -= 1
                return True
        return False

    return {place for place in inexact if not matches_by_neighbour(identities[place])}


def _by_neighbour(identity: Identity) -> list[Identity]:
    return [identity._replace(near=(neighbour,)) for neighbour in identity.near]


def _line(source: str, entry: Identity, count: int) -> str:
    stated = {key: value for key, value in entry._asdict().items() if value}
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
    if (version := document.get("format")) != FORMAT_VERSION:
        raise ConformanceError(
            f"the baseline {path} is in format {version!r}, and this version reads format "
            f"{FORMAT_VERSION}. Upgrade semantica-conformance"
        )
    if not isinstance(findings := document.get("findings"), list):
        raise ConformanceError(f"the baseline {path} has no list of findings")
    accepted: dict[str, Counter[Identity]] = defaultdict(Counter)
    for number, finding in enumerate(findings, 1):
        match isinstance(finding, dict) and {"graph": "", "detail": "", "near": []} | finding:
            case {
                "source": str(source),
                "rule": str(rule),
                "graph": str(graph),
                "focus": str(focus),
                "detail": str(detail),
                "near": list(near),
                "count": int(count),
            } if count > 0:
                entry = Identity(rule, graph, focus, detail, tuple(map(str, near)))
                # A line that a merge has doubled must not admit a second finding.
                accepted[source][entry] = max(count, accepted[source][entry])
            case _:
                raise ConformanceError(
                    f"finding {number} of the baseline {path} needs a source, a rule, a focus "
                    "and a count of 1 or more"
                )
    return accepted
