"""`validate`: from sources to verdicts."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from pyoxigraph import NamedNode, Triple

from semantica_conformance import progress
from semantica_conformance.checks import catalogue
from semantica_conformance.checks.profiles import apply_profiles
from semantica_conformance.checks.scope import scopes
from semantica_conformance.checks.workers import workers
from semantica_conformance.engines.base import Source
from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.engines.endpoint.settings import Endpoint
from semantica_conformance.engines.gathering import Input, Pending, gather
from semantica_conformance.errors import ConformanceError, IncompleteAnswer
from semantica_conformance.inputs.reading import Document
from semantica_conformance.policy.configuration import Configuration, read_configuration
from semantica_conformance.policy.judging import Judge
from semantica_conformance.results.findings import (
    Finding,
    NotChecked,
    Rule,
    SourceResult,
    ValidationResult,
    Verdict,
)

if TYPE_CHECKING:
    from semantica_conformance.checks.custom.running import UserChecks

Item = TypeVar("Item")

_VOCABULARY_NAMES = {"prov": "PROV", "time": "OWL-Time"}


def validate(
    *sources: Input,
    endpoint: str | Endpoint | None = None,
    graphs: Sequence[str] = (),
    union: bool = False,
    profiles: Sequence[str] = catalogue.PROFILES,
    ontologies: Sequence[str | Path] = (),
    shapes: Sequence[str | Path] = (),
    queries: Sequence[str | Path] = (),
    store: str | Path | None = None,
    input_format: str | None = None,
    contexts: Mapping[str, str | Path] | None = None,
    fail_on: str | None = None,
    ignore: Sequence[str] = (),
    severity: Mapping[str, str] | None = None,
    baseline: str | Path | None = None,
    update_baseline: bool = False,
    config: str | Path | None = None,
) -> ValidationResult:
    """Check files, folders, standard input ("-"), rdflib graphs and an endpoint, each on its own.

    A source that cannot be read gets the verdict `error`. Wrong arguments raise
    `ConformanceError`. The keywords are the options of the `validate` command, but no
    configuration is read unless `config` names it.
    """
    validator = Validator.configured(
        graphs=graphs,
        union=union,
        profiles=profiles,
        ontologies=ontologies,
        shapes=shapes,
        queries=queries,
        fail_on=fail_on,
        ignore=ignore,
        severity=severity,
        baseline=baseline,
        update_baseline=update_baseline,
        config=config,
        contexts=contexts,
    )
    reader = partial(Document, input_format=input_format, contexts=validator.contexts)
    folder = None if store is None else Path(store)
    pending = gather(sources, endpoint=endpoint, store=folder, reader=reader)
    results = validator.results(pending)
    if update_baseline and validator.judge.baseline:
        validator.judge.baseline.save()
    return ValidationResult(results, validator.judge.policy)


@dataclass(frozen=True)
class Validator:
    graphs: tuple[str, ...]
    union: bool
    profiles: tuple[str, ...]
    ontology: tuple[Triple, ...]
    user_checks: "UserChecks | None"
    judge: Judge
    contexts: Mapping[str, str | Path]

    @classmethod
    def configured(
        cls,
        *,
        graphs: Sequence[str],
        union: bool,
        profiles: Sequence[str],
        ontologies: Sequence[str | Path],
        shapes: Sequence[str | Path],
        queries: Sequence[str | Path],
        fail_on: str | None,
        ignore: Sequence[str] = (),
        severity: Mapping[str, str] | None = None,
        baseline: str | Path | None = None,
        update_baseline: bool = False,
        config: str | Path | None = None,
        contexts: Mapping[str, str | Path] | None = None,
    ) -> "Validator":
        configuration = Configuration() if config is None else read_configuration(config)
        profiles = several(profiles)
        shapes = (*configuration.shapes, *several(shapes))
        queries = (*configuration.queries, *several(queries))
        ontologies = (*configuration.ontologies, *several(ontologies))
        contexts = {**configuration.contexts, **(contexts or {})}
        if unknown := set(profiles) - set(catalogue.PROFILES):
            raise ConformanceError(f"unknown profile '{unknown.pop()}': use prov or time")
        if not (profiles or shapes or queries):
            raise ConformanceError("nothing to check for: give a profile, shapes or queries")
        reader = partial(Document, contexts=contexts)
        user_checks = None
        if shapes or queries:
            from semantica_conformance.checks.custom.running import UserChecks

            user_checks = UserChecks.read(shapes, queries, reader)
        ontology = tuple(axiom for path in ontologies for axiom in _axioms(reader(path)))
        judge = Judge.configured(
            configuration,
            partial(_every_rule, user_checks),
            ignore=several(ignore),
            severity=severity or {},
            baseline=baseline,
            update_baseline=update_baseline,
            fail_on=fail_on,
        )
        return cls(
            several(graphs),
            union,
            tuple(name for name in catalogue.PROFILES if name in profiles),
            ontology,
            user_checks,
            judge,
            contexts,
        )

    def results(self, pending: Sequence[Pending]) -> tuple[SourceResult, ...]:
        return tuple(map(self.result, pending))

    def result(self, pending: Pending) -> SourceResult:
        try:
            source = pending.open()
            with workers(source) as pool:
                return self._examined(source, pool)
        except IncompleteAnswer as error:
            return SourceResult(pending.name, Verdict.INCONCLUSIVE, reason=str(error))
        except ConformanceError as error:
            return SourceResult(pending.name, Verdict.ERROR, reason=str(error))

    def _examined(self, source: Source, pool: Executor) -> SourceResult:
        progress.doing(f"Checking {source.name}")
        watched = _iris(self.graphs)
        before = source.fingerprint(watched)
        graphs = source.graphs()
        chosen = scopes(graphs, self.graphs, union=self.union)
        findings: list[Finding] = []
        not_checked: list[NotChecked] = []
        rules: list[Rule] = []
        applied = False
        if self.profiles:
            outcome = apply_profiles(source, graphs, chosen, self.profiles, self.ontology, pool)
            findings += outcome.findings
            not_checked += outcome.not_checked
            rules += catalogue.rules(*self.profiles)
            applied = outcome.applied
        if self.user_checks:
            own = self.user_checks.run(source, chosen, self.ontology)
            findings += own.findings
            not_checked += own.not_checked
            rules += own.rules
            applied |= own.applied
        if source.fingerprint(watched) != before:
            changed = "the data changed while it was being checked"
            findings, not_checked = [], [NotChecked(rule, changed) for rule in rules]
        # sh:targetNode, or a query on a union, applies even to a source that holds nothing.
        is_empty = not (graphs.default or graphs.named or self.graphs)
        unscoped = None if applied and not is_empty else self._why_unscoped(is_empty=is_empty)
        return self.judge.result(
            source.name, findings, not_checked, rules, source.prefixes, unscoped
        )

    def _why_unscoped(self, *, is_empty: bool) -> str:
        if is_empty:
            return "it holds no statements"
        lacks = [f"uses no {' or '.join(_VOCABULARY_NAMES[p] for p in self.profiles)} term"]
        lacks = lacks if self.profiles else []
        lacks += ["holds nothing that the shapes target"] if self.user_checks else []
        return f"nothing was checked, as it {' and '.join(lacks)}"


def _axioms(ontology: Document) -> list[Triple]:
    """An empty file is a failed download or export, and without its axioms faults go unseen."""
    if not (triples := list(ontology.triples())):
        raise ConformanceError(f"{ontology.name}: the ontology holds no statements")
    return triples


def _every_rule(user_checks: "UserChecks | None") -> list[Rule]:
    """The rules that a policy may name. Users' checks state theirs by running, here on nothing."""
    if user_checks is None:
        return list(catalogue.rules())
    own = user_checks.run(EmbeddedSource(as_written=True), ())
    return [*catalogue.rules(), *own.rules, *(entry.rule for entry in own.not_checked)]


def several(given: Sequence[Item]) -> tuple[Item, ...]:
    """One path or name where a list is expected would otherwise be read letter by letter."""
    return (given,) if isinstance(given, str | os.PathLike) else tuple(given)  # type: ignore[return-value]


def _iris(names: Sequence[str]) -> list[NamedNode]:
    try:
        return [NamedNode(name) for name in names]
    except ValueError as error:
        raise ConformanceError(f"a graph name must be an absolute IRI: {error}") from error
