"""Traces what the reasoner found back to the statements that it was given."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from pyoxigraph import Triple

from semantica_conformance.reasoning.rl.equality import Equality
from semantica_conformance.reasoning.rl.rules import Rule
from semantica_conformance.reasoning.rl.terms import VOCABULARY, Fact

Reason: TypeAlias = Triple | tuple[Rule, tuple[Fact, ...]]
"""The statement itself, or a rule with the facts that its body matched."""

RENAMED = Rule("eq-rep")
SAME_VALUE = Rule("dt-eq")


class Contradiction(NamedTuple):
    rule: Rule
    facts: tuple[Fact, ...]
    same: tuple[tuple[int, int], ...] = ()
    """Equalities that it rests on, besides those among the facts."""


class Explanation(NamedTuple):
    statements: tuple[Triple, ...]
    rules: tuple[str, ...]


class Proofs:
    def __init__(self, reasons: Mapping[Fact, Reason], equality: Equality) -> None:
        self.reasons = reasons
        self.equality = equality
        self._spelled: dict[Fact, Fact] = {}

    def spelled(self, fact: Fact) -> Fact:
        """The fact in the names that its statements used, rather than their classes' roots.

        A proof then needs only the equalities between those names.
        """
        known, is_shared = self._spelled, self.equality.is_shared
        waiting = [fact]
        while waiting:
            top = waiting[-1]
            reason = self.reasons[top]
            shared = set() if top in known else set(filter(is_shared, top))
            if not shared or isinstance(reason, Triple):
                known.setdefault(waiting.pop(), top)
                continue
            rule, premises = reason
            if rule is not RENAMED:
                premises = tuple(p for p in premises + rule.because if not shared.isdisjoint(p))
            if missing := [premise for premise in premises if premise not in known]:
                waiting += missing
            elif rule is RENAMED:
                known[top] = known[premises[0]]
            else:
                names = self._names(premises)
                s, p, o = (next(iter(names.get(term, [term]))) for term in top)
                known[top] = s, p, o
        return known[fact]

    def explain(self, facts: Sequence[Fact], same: Iterable[tuple[int, int]] = ()) -> Explanation:
        """The statements from which the facts follow, and the pairs are equal."""
        statements: dict[Triple, None] = {}
        rules: dict[str, None] = {}
        seen: set[Fact] = set()
        groups, pairs = [facts], list(same)
        while groups or pairs:
            for one, other in pairs:
                causes = [cause for cause in self.equality.causes(one, other) if cause not in seen]
                groups += [[cause] for cause in causes]
                if any(self.reasons[cause] != (SAME_VALUE, ()) for cause in causes):
                    rules[RENAMED.name] = None
            group = groups.pop(0) if groups else ()
            pairs = [
                (first, name) for first, *others in self._names(group).values() for name in others
            ]
            for fact in group:
                fact = self.origin(fact)
                if fact not in seen:
                    seen.add(fact)
                    reason = self.reasons[fact]
                    if isinstance(reason, Triple):
                        statements[reason] = None
                    elif reason[0] is not SAME_VALUE or min(fact[::2]) >= len(VOCABULARY):
                        rules[reason[0].name] = None
                        groups.append(reason[1] + reason[0].because)
        return Explanation(tuple(statements), tuple(filter(None, reversed(rules))))

    def origin(self, fact: Fact) -> Fact:
        """The fact before its terms were replaced by their equals."""
        while isinstance(reason := self.reasons[fact], tuple) and reason[0] is RENAMED:
            fact = reason[1][0]
        return fact

    def _names(self, facts: Iterable[Fact]) -> dict[int, dict[int, None]]:
        """What the facts call each term that has several names."""
        names: dict[int, dict[int, None]] = defaultdict(dict)
        for fact in facts:
            if any(map(self.equality.is_shared, fact)):
                for term, name in zip(fact, self.spelled(fact), strict=True):
                    if term < len(VOCABULARY):  # the rule itself may call it so
                        names[term][term] = None
                    names[term][name] = None
        return names
