"""Semantica's two ways of keeping revisions.

The specification's `load`, `create_revision` and `get_all_revisions` do not exist (see `PROBES`).
"""

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import cached_property, partial
from itertools import count, pairwise
from pathlib import Path
from typing import Any

from semantica_conformance.subjects import Api, require
from semantica_conformance.tracks.revisions_2_2.protocol import Fault, Revision

Fact = dict[str, Any]

_AUTHOR = "conformance@example.org"
_NUMBERS = count()
_FAULTS = {"gap_after_restart": "gap", "overlapping_same_edge": "overlap"}


class Snapshots:
    """`kg.TemporalVersionManager`: `create_snapshot` to load, `apply_revision` to revise.

    A revision cannot change a fact's value, so the value travels as the revision's `reason`.
    """

    def __init__(self) -> None:
        from semantica.kg.temporal_query import TemporalVersionManager

        self._manager = TemporalVersionManager()

    def load_revisions(self, revisions: Sequence[Revision]) -> None:
        self._add(self._newest().get("relationships", []), revisions)

    def revise(self, entity: str, value: str) -> None:
        now, newest = datetime.now(UTC), self._newest()
        facts = newest.get("relationships", [])
        live = [
            fact["id"]
            for fact in facts
            if fact["source"] == entity and _end(fact.get("superseded_at")) is None
        ]
        if not live:
            self._add(facts, [Revision(entity, value, now, None, now, None)])
            return
        revision = {"fact_ids": live, "new_valid_from": now.isoformat(), "reason": value}
        self._manager.apply_revision(newest, revision | {"author": _AUTHOR})

    def _newest(self) -> dict[str, Any]:
        versions = self._manager.list_versions()
        return self._manager.get_version(versions[-1]["label"]) if versions else {}

    def _add(self, facts: list[Fact], revisions: Sequence[Revision]) -> None:
        graph = {"entities": [], "relationships": [*facts, *map(_fact, revisions)]}
        self._manager.create_snapshot(graph, f"loaded-{next(_NUMBERS)}", _AUTHOR, "Revisions")

    def revisions(self, entity: str) -> list[Revision]:
        return sorted(self._histories[entity], key=lambda revision: revision.recorded_at)

    @cached_property
    def _histories(self) -> dict[str, list[Revision]]:
        """Every fact of every stored snapshot, superseded if any snapshot says so."""
        facts: dict[str, Fact] = {}
        for version in self._manager.list_versions():
            for fact in self._manager.get_version(version["label"])["relationships"]:
                if _end(facts.get(fact["id"], {}).get("superseded_at")) is None:
                    facts[fact["id"]] = fact
        histories = defaultdict(list)
        for fact in facts.values():
            histories[fact["source"]].append(_revision(fact))
        return histories


def _fact(revision: Revision) -> Fact:
    times = {
        name: time.isoformat()
        for name, time in revision._asdict().items()
        if isinstance(time, datetime)
    }
    ends = {"source": revision.entity, "target": "state", "type": "HAS"}
    return {"id": f"fact-{next(_NUMBERS)}", "value": revision.value, **ends, **times}


def _revision(fact: Fact) -> Revision:
    events = fact.get("provenance", ())
    reasons = [event["reason"] for event in events if event["role"] == "replacement"]
    return Revision(
        fact["source"],
        reasons[-1] if reasons else fact["value"],
        datetime.fromisoformat(fact["valid_from"]),
        _end(fact.get("valid_until")),
        datetime.fromisoformat(fact["recorded_at"]),
        _end(fact.get("superseded_at")),
    )


def _end(text: str | None) -> datetime | None:
    return None if text is None or text == "OPEN" else datetime.fromisoformat(text)


class Provenance:
    """`ProvenanceManager`: `track_entity` to write, `revision_history` to read.

    The history shows no value but the author, so the value travels as that. It gives one record
    time for each version, which is therefore taken as the end of the version before.
    """

    def __init__(self, *, sqlite: bool = False) -> None:
        from semantica.provenance import ProvenanceManager

        self._scratch = tempfile.TemporaryDirectory()
        path = str(Path(self._scratch.name, "provenance.db")) if sqlite else None
        self.manager = ProvenanceManager(storage_path=path)

    def load_revisions(self, revisions: Sequence[Revision]) -> None:
        for revision in revisions:
            self.manager.track_entity(
                revision.entity,
                "workload",
                agent_id=revision.value,
                valid_from=revision.valid_from.isoformat(),
                valid_until=revision.valid_until and revision.valid_until.isoformat(),
            )

    def revise(self, entity: str, value: str) -> None:
        self.manager.track_entity(entity, "workload", agent_id=value)

    def revisions(self, entity: str) -> Iterator[Revision]:
        history: list[Fact] = self.manager.revision_history(entity)
        for version, following in pairwise([*history, {}]):
            yield Revision(
                entity,
                version["author"],
                datetime.fromisoformat(version["valid_from"]),
                _end(version["valid_until"]),
                datetime.fromisoformat(version["recorded_at"]),
                _end(following.get("recorded_at")),
            )


class Validator:
    """`TemporalGraphQuery.validate_temporal_consistency`, at its finest unit of time."""

    def check_consistency(self, revisions: Sequence[Revision]) -> Iterator[Fault]:
        from semantica.kg import TemporalGraphQuery

        facts = {fact["id"]: fact for fact in map(_fact, revisions)}
        entities = [{"id": name} for name in {"state", *(each.entity for each in revisions)}]
        report = TemporalGraphQuery(temporal_granularity="second").validate_temporal_consistency(
            {"entities": entities, "relationships": list(facts.values())}
        )
        for issue in (*report.errors, *report.warnings):
            kind = _FAULTS.get(issue["issue_type"], issue["issue_type"])
            yield Fault(facts[issue["fact_id"]]["source"], kind)


def _has_method(module: str, name: str) -> None:
    from importlib import import_module

    require(import_module(f"semantica.{module}").TemporalVersionManager, name)


def _two_revisions() -> dict[str, list[Fact]]:
    first, second = datetime(2020, 1, 1, tzinfo=UTC), datetime(2021, 1, 1, tzinfo=UTC)
    revisions = [
        Revision("a", "old", first, second, first, None),
        Revision("a", "new", second, None, second, None),
    ]
    return {"entities": [{"id": "a"}, {"id": "state"}], "relationships": [*map(_fact, revisions)]}


def _query_at_time() -> str:
    from semantica.kg import TemporalGraphQuery

    graph = TemporalGraphQuery().reconstruct_at_time(_two_revisions(), "2021-01-01T00:00:00Z")
    values = [fact["value"] for fact in graph["relationships"]]
    return f"where 'old' ends and 'new' begins it finds {values}"


def _change_management() -> str:
    from semantica.change_management import TemporalVersionManager

    manager = TemporalVersionManager()
    manager.record_mutation("UPDATE_NODE", "a", {"value": "new"})
    (mutation,) = manager.get_node_history("a")
    return "its history holds " + ", ".join(mutation)


APIS = (
    Api(Snapshots, "create_snapshot", kinds=("history",)),
    # Each revision copies every fact into a new snapshot, so hundreds of writes take minutes.
    Api(Snapshots, "apply_revision", kinds=("concurrent",)),
    Api(Provenance, "ProvenanceManager in memory", kinds=("history", "concurrent", "reads")),
    # One transaction for each write makes 50,000 revisions take minutes.
    Api(partial(Provenance, sqlite=True), "ProvenanceManager on SQLite", kinds=("concurrent",)),
    Api(Validator, "validate_temporal_consistency", kinds=("consistency",)),
)
PROBES = {
    **{
        f"{module}.TemporalVersionManager.{name}()": partial(_has_method, module, name)
        for module in ("kg.temporal_query", "change_management")
        for name in ("load", "create_revision", "get_all_revisions")
    },
    "change_management.TemporalVersionManager": _change_management,
    "TemporalGraphQuery": _query_at_time,
}
