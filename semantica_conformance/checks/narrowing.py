"""Fetches, a page at a time, only those rows of a search or a key that can show a fault."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from semantica_conformance.checks import screening
from semantica_conformance.checks.catalogue import Check
from semantica_conformance.checks.merging import Merger
from semantica_conformance.checks.ordering import Implication, implications_in
from semantica_conformance.checks.screening import Screen, Table
from semantica_conformance.checks.time.events import ASSUMED
from semantica_conformance.checks.unification import candidates
from semantica_conformance.engines.base import NotAtHand
from semantica_conformance.engines.sql import numbered
from semantica_conformance.engines.sql.numbered import Columns, Numbered, Numbers
from semantica_conformance.reasoning.asking import Answer, Asker
from semantica_conformance.sparql.tree import Select


@dataclass(frozen=True)
class Narrowing:
    asker: Asker
    source: Numbered

    def edges(self, check: Check) -> Columns:
        """Empty if there are none."""
        if (query := self.asker.rewriter.rewrite(check.query)) is None:
            return {}
        times = {each.right for each in _implied(check) if not each.then}
        if (found := self.source.columns(query, self.asker.scope, times)) is None:
            raise NotAtHand("the edges can be had only as rows")
        return {name: array for name, array in found.items() if len(array)}

    def suspects(
        self, search: str, edges: dict[Check, Columns], merger: Merger | None
    ) -> Iterator[dict[Check, Answer]]:
        """Traced answers that can be searched apart. The edges are taken out of their dict."""
        checks = list(edges)
        merges = self._merges(checks, merger) if merger else []
        tables = [*((_implied(check), edges.pop(check)) for check in checks), *merges]
        screen = Screen(self.source, tables)
        if search == "timestamps":
            for first, last, _ in ASSUMED:
                screen.assume(first, last)
        pages = list(screen.overruns() if search == "timestamps" else screen.cycles())
        del screen
        # The merged statements are searched with every page, so there can be only one.
        for nodes in [numbered.distinct(*pages)] if merger and pages else pages:
            yield {check: self._about(check.query, nodes, _ways(check)) for check in checks}

    def conflicts(self, key: Check) -> list[Numbers] | None:
        """If the key has very many candidates and merges none, pages of their subjects."""
        query = self.asker.rewriter.rewrite(candidates(key))
        found = query and self.source.columns(query, self.asker.scope)
        if not found or len(found["focus"]) <= screening.NODES_A_PAGE:
            return None
        if numbered.has_blank_nodes(found["term"]):
            return None
        return list(numbered.pages(numbered.distinct(found["focus"]), screening.NODES_A_PAGE))

    def candidates(self, key: Check, page: Numbers) -> Answer:
        return self._about(candidates(key), page, [["focus"]])

    def _about(self, query: Select, nodes: Numbers, ways: Sequence[Sequence[str]]) -> Answer:
        traced = self.asker.rewriter.rewrite(query, traced=True)
        assert traced
        return Answer.to(traced, self.source.about(traced, self.asker.scope, nodes, ways))

    def _merges(self, checks: Sequence[Check], merger: Merger) -> list[Table]:
        """What the merged statements imply, and that merged nodes have the same points."""
        unifier, each_graph = merger.unifier, self.asker.scope.each
        pairs = [
            {"one": term, "other": unifier.find(graph, term)}
            | ({"graph": graph} if graph and each_graph else {})
            for graph, term in unifier.merged
        ]
        names = {name for c in checks for each in _implied(c) for name in (each.at, each.then)}
        same = [Implication("one", name, "=", "other", name, "") for name in names]
        answers: Mapping[Check, Answer] = (
            {check: merger.scratch.ask(check.query) for check in checks} if merger.scratch else {}
        )
        return [
            (same, self.source.columns_of(pairs)),
            *((_implied(c), self.source.columns_of(each.rows)) for c, each in answers.items()),
        ]


def _implied(check: Check) -> Sequence[Implication]:
    return implications_in(check.header["implies"])


def _ways(check: Check) -> list[list[str]]:
    return [[each.left, each.right] if each.then else [each.left] for each in _implied(check)]
