"""`validate`: from sources to verdicts."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from pyoxigraph import NamedNode, Triple

from semantica_conformance import progress
from semantica_conformance.arguments import checked
from semantica_conformance.checks import catalogue, listing
from semantica_conformance.checks.examined import Examined
from semantica_conformance.checks.instances import Instances
from semantica_conformance.checks.profiles import Survey
from semantica_conformance.checks.stored_times import changed_times
from semantica_conformance.checks.terminology import STANDARD_NAMES, import_doubts
from semantica_conformance.engines.base import Engine
from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.engines.endpoint.settings import Endpoint
from semantica_conformance.engines.gathering import Gathered, Inputs, Pending, Reader, gather
from semantica_conformance.engines.loading import writable
from semantica_conformance.engines.scope import Graphs, Scope, scopes
from semantica_conformance.errors import ConformanceError, IncompleteAnswer
from semantica_conformance.inputs.held import Readable
from semantica_conformance.inputs.reading import Document
from semantica_conformance.policy.configuration import Configuration, read_configuration
from semantica_conformance.policy.judging import Judge
from semantica_conformance.policy.settings import Settings, documents
from semantica_conformance.reasoning.imports import Imports, Library
from semantica_conformance.results.coverage import Coverage, LeftOut
from semantica_conformance.results.findings import (
    NotChecked,
    Rule,
    SourceResult,
    ValidationResult,
    Verdict,
)
from semantica_conformance.text import plural

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from semantica_conformance.checks.custom.running import UserChecks


@checked
def validate(
    *sources: Inputs,
    endpoint: str | Endpoint | None = None,
    graphs: Sequence[str] = (),
    union: bool = False,
    bundles: bool = False,
    merge: bool = False,
    exclude: Sequence[str] = (),
    profiles: Sequence[str] = catalogue.PROFILES,
    inclusive_ends: bool = False,
    ontologies: Inputs = (),
    shapes: Inputs = (),
    queries: Sequence[str | Path] = (),
    store: str | Path | None = None,
    engine: str = "auto",
    spark: "SparkSession | str | None" = None,
    input_format: str | None = None,
    contexts: Mapping[str, str | Path] | None = None,
    fail_on: str | None = None,
    ignore: Sequence[str] = (),
    severity: Mapping[str, str] | None = None,
    all_findings: bool = False,
    baseline: str | Path | None = None,
    update_baseline: bool = False,
    config: str | Path | None = None,
) -> ValidationResult:
    """Check files, folders, standard input ("-"), an endpoint, and what you hold in Python.

    That is bytes, open files, rdflib graphs, pyoxigraph stores, ProvDocuments, or lists of them.
    `shapes` and `ontologies` take these too.

    Each is judged alone, unless `merge`. A source that cannot be read gets the verdict `error`.
    Wrong arguments raise `ConformanceError`. The keywords are the options of the `validate`
    command, but no configuration is read unless `config` names it. `spark` is a master's URL, or a
    session, which is left running.
    """
    settings = Settings(
        graphs=graphs,
        union=union,
        bundles=bundles,
        merge=merge,
        exclude=exclude,
        profiles=profiles,
        inclusive_ends=inclusive_ends,
        ontologies=documents(ontologies),
        shapes=documents(shapes),
        queries=queries,
        input_format=input_format,
        contexts=contexts,
        fail_on=fail_on,
        ignore=ignore,
        severity=severity,
        baseline=baseline,
    )
    configuration = Configuration() if config is None else read_configuration(config)
    validator = Validator.configured(
        settings.over(configuration), configuration, update_baseline=update_baseline
    )
    validator = replace(validator, all_findings=all_findings)
    gathered = gather(
        sources,
        endpoint=endpoint,
        store=None if store is None else Path(store),
        reader=partial(Document, input_format=input_format, contexts=validator.settings.contexts),
        exclude=validator.settings.exclude,
        merge=merge,
        engine=engine,
        spark=spark,
    )
    with closing(gathered):
        result = validator.results(gathered, validator.library(gathered))
    if update_baseline and validator.judge.baseline:
        validator.judge.baseline.save()
    return result


@dataclass(frozen=True)
class Validator:
    settings: Settings
    ontologies: Mapping[Document, Sequence[Triple]]
    user_checks: "UserChecks | None"
    judge: Judge
    all_findings: bool = False

    @classmethod
    def configured(
        cls, settings: Settings, configuration: Configuration, *, update_baseline: bool = False
    ) -> "Validator":
        """The settings hold the configuration's already. It is passed for messages to name."""
        if not (settings.profiles or settings.shapes or settings.queries):
            raise ConformanceError("nothing to check for: give a profile, shapes or queries")
        reader = partial(Document, contexts=settings.contexts)
        user_checks = None
        if settings.shapes or settings.queries:
            from semantica_conformance.checks.custom.running import UserChecks

            user_checks = UserChecks.read(settings.shapes, settings.queries, reader)
        ontologies = read_ontologies(settings.ontologies, reader)
        judge = Judge.configured(
            settings, configuration, partial(_every_rule, user_checks), updating=update_baseline
        )
        return cls(settings, ontologies, user_checks, judge)

    @property
    def ontology(self) -> list[Triple]:
        return list(chain.from_iterable(self.ontologies.values()))

    def library(self, gathered: Gathered) -> Library:
        reader = partial(Document, contexts=self.settings.contexts)
        return Library(self.ontologies, gathered.sources, reader)

    def results(self, gathered: Gathered, library: Library) -> ValidationResult:
        results = (self._result(one, library) for one in gathered.everything())
        return ValidationResult(tuple(results), self.judge.policy, gathered.passed_over)

    def _result(self, pending: Pending, library: Library) -> SourceResult:
        try:
            result = self._judged(pending, library)
        except IncompleteAnswer as error:
            result = SourceResult(pending.name, Verdict.INCONCLUSIVE, reason=str(error))
        except ConformanceError as error:
            result = SourceResult(pending.name, Verdict.ERROR, reason=str(error))
        return replace(result, merged=tuple(part.name for part in pending.parts))

    def _judged(self, pending: Pending, library: Library) -> SourceResult:
        source = pending.open()
        progress.doing(f"Checking {source.name}")
        watched = _iris(self.settings.graphs)
        before = source.fingerprint(watched)
        graphs = source.graphs()
        imports = library.imports_of(source, graphs, pending)
        whole = self._with_imports(source, graphs, imports, pending)
        if imports.quads:
            graphs = whole.graphs()
        with whole.workers() as pool:
            found, coverage = self._examined(whole, graphs, imports, pool)
        if source.fingerprint(watched) != before:
            changed = "the data changed while it was being checked"
            found.findings = []
            found.not_checked = [NotChecked(rule, changed) for rule in found.rules]
        # sh:targetNode, or a query on a union, applies even to a source that holds nothing.
        is_empty = not (graphs.default or graphs.named or self.settings.graphs)
        unscoped = None if found.applied and not is_empty else self._why_unscoped(is_empty=is_empty)
        result = self.judge.result(source.name, found, source.prefixes, unscoped, whole)
        if result.everything_found:
            from semantica_conformance.checks.placing import placed

            imported = library.origins_beside(pending) if imports.followed else ()
            others = [*(origin for one in self.ontologies for origin in one.origins), *imported]
            result = placed(result, whole, pending.origins, self._axioms(imports), others)
        return replace(result, coverage=coverage)

    def _with_imports(
        self, source: Engine, graphs: Graphs, imports: Imports, pending: Pending
    ) -> Engine:
        """What is not ours is never written to. It is copied, unless axioms are all it lacks."""
        if not imports.quads:
            return source
        is_private = pending.document is not None or pending.loads_anew
        if not is_private and imports.is_schema and not self.user_checks:
            with source.workers() as pool:
                survey = Survey(source, graphs, scopes(graphs), (), self._axioms(imports), pool)
                if not imports.is_data_under(survey.axioms):
                    return source
        source = writable(source, in_place=is_private)
        source.add(imports.quads)
        source.bundles = {*source.bundles, *imports.bundles}
        return source

    def _axioms(self, imports: Imports) -> list[Triple]:
        schema = imports.quads if imports.is_schema else ()
        return [*self.ontology, *imports.axioms, *(quad.triple for quad in schema)]

    def _examined(
        self, source: Engine, graphs: Graphs, imports: Imports, pool: Executor
    ) -> tuple[Examined, Coverage]:
        settings, ontology = self.settings, self._axioms(imports)
        chosen = scopes(graphs, settings.graphs, union=settings.union)
        survey = Survey(source, graphs, chosen, settings.profiles, ontology, pool)

        def examine(data: Engine, some: Sequence[Scope]) -> Examined:
            found = survey.examine(data, some)
            if self.user_checks:
                found += self.user_checks.run(data, some, ontology, survey.most_listed)
            return found

        instances = Instances(
            survey,
            examine,
            self.judge.could_count,
            union=settings.union,
            bundles=settings.bundles,
            is_monotonic=not self.user_checks,
        )
        needs_all = self.all_findings or self.judge.baseline is not None
        if not needs_all and survey.size > listing.LARGE and not instances.sifts_findings:
            survey.most_listed = listing.MOST_LISTED
        found = instances.examined() + survey.remarks()
        found.findings = list(map(listing.noting_unlisted, found.findings))
        if catalogue.HISTORY in settings.profiles:
            found += self._histories(survey)
        found += import_doubts(imports, found.rules)
        coverage = survey.coverage()
        ties, changes = changed_times(survey, found.rules)
        found += ties
        left_out = [*changes, *coverage.left_out]
        if missing := imports.unresolved:
            left_out += [
                LeftOut(plural(len(missing), "import"), f"not at hand: {', '.join(missing)}")
            ]
        left_out += [LeftOut("other graphs", "--graph chose what to check")] * bool(settings.graphs)
        return found, replace(
            coverage,
            judged=coverage.statements
            if self.user_checks and not settings.profiles
            else coverage.judged,
            left_out=tuple(left_out),
            of_store=tuple(changes),
            graphs=instances.arrangement(),
            imports=tuple(sorted(imports.followed)),
        )

    def _histories(self, survey: Survey) -> Examined:
        from semantica_conformance.checks.history.examining import HistoryExamination

        settings = self.settings
        return HistoryExamination(
            survey,
            settings.graphs,
            union=settings.union,
            bundles=settings.bundles,
            inclusive=settings.inclusive_ends,
        ).examined()

    def _why_unscoped(self, *, is_empty: bool) -> str:
        if is_empty:
            return "it holds no statements"
        standards = " or ".join(STANDARD_NAMES.get(name, name) for name in self.settings.profiles)
        lacks = [f"uses no {standards} term"] if standards else []
        lacks += ["holds nothing that the shapes target"] if self.user_checks else []
        return f"nothing was checked, as it {' and '.join(lacks)}"


def read_ontologies(given: Sequence[Readable], reader: Reader) -> dict[Document, list[Triple]]:
    """An empty file is a failed download or export, and without its axioms faults go unseen."""
    ontologies = {one: list(one.triples()) for one in map(reader, dict.fromkeys(given))}
    for ontology, triples in ontologies.items():
        if not triples:
            raise ConformanceError(f"{ontology.name}: the ontology holds no statements")
    return ontologies


def _every_rule(user_checks: "UserChecks | None") -> list[Rule]:
    """The rules that a policy may name. Users' checks state theirs by running, here on nothing."""
    if user_checks is None:
        return list(catalogue.rules())
    own = user_checks.run(EmbeddedSource(as_written=True), ())
    return [*catalogue.rules(), *own.rules, *(entry.rule for entry in own.not_checked)]


def _iris(names: Sequence[str]) -> list[NamedNode]:
    try:
        return [NamedNode(name) for name in names]
    except ValueError as error:
        raise ConformanceError(f"a graph name must be an absolute IRI: {error}") from error
