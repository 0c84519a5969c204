"""Semi-naive forward chaining: each fact meets the rules once, and keeps its first reason.

Equal terms are replaced by one of them, so equality adds no facts.
"""

from collections import ChainMap, defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import islice, pairwise
from typing import Any

from pyoxigraph import Literal, NamedNode, Triple

from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.rdf.vocabulary import RDFS
from semantica_conformance.reasoning.rl.equality import Equality
from semantica_conformance.reasoning.rl.index import Binding, Index
from semantica_conformance.reasoning.rl.proofs import (
    RENAMED,
    SAME_VALUE,
    Contradiction,
    Proofs,
    Reason,
)
from semantica_conformance.reasoning.rl.rules import (
    AT_MOST_ONE,
    LIST,
    RULES,
    Rule,
    instances,
    substituted,
)
from semantica_conformance.reasoning.rl.terms import (
    DATATYPE_NUMBERS,
    FIRST,
    NUMBERS,
    REST,
    SAME,
    TYPE,
    VOCABULARY,
    Fact,
    Terms,
)
from semantica_conformance.reasoning.rl.values import FAMILIES, holds, is_supported

_GROWTH = 20
_MOST_CYCLES = 10
_COMPARED_ON = NUMBERS["comparedOn"]
_REFLEXIVE, _OF_TYPE = Rule("eq-ref"), Rule("dt-type2")
_NOT_OF_TYPE, _DIFFERENT = Rule("dt-not-type"), Rule("dt-diff")


class Reasoner:
    def __init__(self, *, eager: bool = True, limit: int | None = None) -> None:
        """Unless `eager`, a rule about statements sleeps until `wake`.

        `limit` bounds the facts derived, beyond `_GROWTH` for each one stated.
        """
        self.terms = Terms()
        self.index = Index()
        self.equality = Equality()
        self.reasons: dict[Fact, Reason] = {}
        self.proofs = Proofs(self.reasons, self.equality)
        self.rules: dict[Hashable, Rule] = {}
        self.contradictions: dict[Hashable, Contradiction] = {}
        self.undecided: set[NamedNode] = set()
        """The unsupported datatypes whose values a rule would have had to compare."""
        self.preferred: set[int] = set()
        """Terms that stand for their equals."""
        self.idle: set[int] = set()
        """Restrictions whose subclasses are not worth finding, which takes quadratic time."""
        self._eager = eager
        self._limit = limit
        self._room = float("inf") if limit is None else limit
        self._awake: dict[Rule, None] = {}
        self._triggers: dict[Hashable, list[tuple[Rule, Fact, list[Fact]]]] = defaultdict(list)
        self._agenda: deque[Fact] = deque()
        self._replays: deque[tuple[Rule, Fact, list[Fact], Fact]] = deque()
        self._made: list[Rule] = list(RULES)
        self._list_axioms: dict[Hashable, tuple[Rule, Binding, tuple[Fact, ...]]] = {}
        self._lists_changed = False
        self._direct: set[Fact] = set()
        """Facts that `Rule.ignores` no longer covers, as renaming gave them a second reason."""
        self._wanted: set[int] = set()
        """The datatypes, and owl:sameAs, that some rule reads: only those are stated of terms."""
        self._synonyms: tuple[Fact, ...] = ()
        """Equalities within the rules' own vocabulary."""
        self._journal: list[Fact] | None = None

    def add(self, triples: Iterable[Triple]) -> None:
        """State the triples, and derive all that follows."""
        terms, reasons = self.terms, self.reasons
        for triple in triples:
            self._room += 1 + _GROWTH
            fact = terms.fact(triple)
            if fact not in reasons:
                self._derive(fact, triple)
                if value := terms.values.get(fact[2]):
                    first = terms.first_spelling[value]
                    if first != fact[2]:
                        self._derive((fact[2], SAME, first), (SAME_VALUE, ()))
        self._saturate()

    def wake(self, rules: Iterable[Rule]) -> None:
        for rule in rules:
            self._wake(rule)
        self._saturate()

    def facts_since(self, count: int) -> list[Fact]:
        """Those stated or derived after the first `count`, in order."""
        return list(islice(reversed(self.reasons), len(self.reasons) - count))[::-1]

    def close_cycles(self, transitivity: Rule) -> None:
        """Apply the rule only around some cycles. Finding one is linear, and a closure is not."""
        link = transitivity.head[0][1]
        before: dict[int, list[int]] = defaultdict(list)
        for s, _, o in self.index.matching((-1, link, -2)):
            before[o].append(s)
        for _ in range(_MOST_CYCLES):
            try:
                TopologicalSorter(before).prepare()
                break
            except CycleError as error:
                start, *nodes = error.args[1]
            for node, after in pairwise(nodes):
                steps = (start, link, node), (node, link, after)
                self._derive((start, link, after), (transitivity, steps))
            for node in nodes:
                del before[node]
        self._saturate()

    @contextmanager
    def supposing(self) -> Iterator[Proofs]:
        """Forget afterwards what is added within, so that many graphs can share one ontology.

        The proofs outlast the block. `contradictions` holds only the new ones within it.
        """
        logs: list[dict[Any, Any]] = [self.rules, self._list_axioms]
        sizes = [len(log) for log in logs]
        known, awake = len(self.reasons), len(self._awake)
        kept = self.equality, self.proofs, self.contradictions
        sets = set(self._direct), set(self._wanted), self._synonyms, self._room
        self.equality, self.contradictions = self.equality.copy(), {}
        self.proofs = proofs = Proofs(self.reasons, self.equality)
        journal: list[Fact] = []
        self._journal = journal
        yield proofs
        self._journal = None
        for fact in reversed(journal):
            (self.index.remove if fact in self.index else self.index.add)(fact)
        while len(self._awake) > awake:
            for atom in self._awake.popitem()[0].body:
                self._triggers[_trigger(atom)].pop()
        for log, size in zip(logs, sizes, strict=True):
            while len(log) > size:
                log.popitem()
        own = dict(self.reasons.popitem() for _ in range(len(self.reasons) - known))
        proofs.reasons = ChainMap(own, self.reasons)
        self.equality, self.proofs, self.contradictions = kept
        self._direct, self._wanted, self._synonyms, self._room = sets

    def _saturate(self) -> None:
        agenda, replays = self._agenda, self._replays
        while True:
            if self._made:
                made, self._made = self._made, []
                for rule in made:
                    self._learn(rule)
            elif agenda and (agenda[0][1] == SAME or not replays):
                self._admit(agenda.popleft())
            elif replays:
                rule, atom, others, fact = replays.popleft()
                if fact in self.index:
                    self._fire(rule, atom, others, fact)
            elif self._lists_changed:
                self._read_lists()
            else:
                return
            if len(self.reasons) > self._room:
                raise IncompleteAnswer(
                    f"OWL 2 RL derives more than the limit of {self._limit:,} statements and "
                    f"{_GROWTH} for each one given. The usual cause is a long chain of a "
                    "transitive property"
                )

    def _derive(self, fact: Fact, reason: Reason) -> None:
        if fact not in self.reasons:
            self.reasons[fact] = reason
            # Equalities go first: the sooner terms merge, the fewer facts are renamed.
            (self._agenda.appendleft if fact[1] == SAME else self._agenda.append)(fact)

    def _admit(self, fact: Fact) -> None:
        s, p, o = fact
        merged, index = self.equality.parents, self.index
        if s in merged or p in merged or o in merged:
            return self._rename(fact)
        if p == SAME and s != o:
            return self._merge(fact)
        if p == _COMPARED_ON and s in self.idle:
            return
        if self._wanted:
            self._introduce(term for term in fact if term not in index.uses)
        if self._journal is not None and fact not in index:
            self._journal.append(fact)
        index.add(fact)
        if p == TYPE and o in DATATYPE_NUMBERS:
            self._check_datatype(fact)
        elif p in (FIRST, REST):
            self._lists_changed = True
        for key in (p, (p, o)):
            for rule, atom, others in self._triggers.get(key, ()):
                self._fire(rule, atom, others, fact)

    def _fire(self, rule: Rule, atom: Fact, others: list[Fact], fact: Fact) -> None:
        s, _, o = atom
        if (s >= 0 and s != fact[0]) or (s == o and fact[0] != fact[2]):
            return
        if rule.ignores and fact not in self._direct:
            reason = self.reasons[fact]
            if isinstance(reason, tuple) and reason[0].name in rule.ignores:
                return
        reasons = self.reasons
        start, first = {s: fact[0], o: fact[2]}, None
        for binding in self.index.joined(others, start) if others else (start,):
            if not rule.head:
                self._match_without_head(rule, binding)
            get = binding.get
            for x, p, y in rule.head:
                new = get(x, x), p, get(y, y)
                if new not in reasons:
                    matched = substituted(rule.body, binding) if others else (fact,)
                    self._derive(new, (rule, matched))
                if p == SAME:
                    # Of n values that must be one, n pairs are enough, and so is one clash.
                    first = first or new
                    is_past = new[0] != first[0] and new[2] != first[2] and rule.name in AT_MOST_ONE
                    if is_past or self._differ(new[0], new[2]):
                        return

    def _match_without_head(self, rule: Rule, binding: Binding) -> None:
        matched = substituted(rule.body, binding)
        if rule.then is None:
            if not rule.distinct or matched[0] != matched[1]:
                found = Contradiction(rule, matched)
                self.contradictions.setdefault((rule, matched[0][0]), found)
        elif LIST in binding:
            self._list_axioms[rule, matched] = rule.then, binding, matched
            self._lists_changed = True
        else:
            self._made += instances(rule.then, binding, matched, (), self.terms.made_up)

    def _read_lists(self) -> None:
        self._lists_changed = False
        for template, binding, axiom in self._list_axioms.values():
            if all(fact in self.index for fact in axiom):
                for cells in self.index.lists(binding[LIST]):
                    items = [first[2] for first in cells[::2]]
                    made_up = self.terms.made_up
                    self._made += instances(template, binding, axiom + cells, items, made_up)

    def _learn(self, rule: Rule) -> None:
        if self._synonyms:
            names = {t: self.equality.find(t) for atom in rule.body for t in atom if t >= 0}
            if (body := substituted(rule.body, names)) != rule.body:
                rule = replace(rule, body=body, because=rule.because + self._synonyms)
        if self.rules.setdefault((rule.name, rule.body, rule.head, rule.then), rule) is rule and (
            self._eager or rule.then
        ):
            self._wake(rule)

    def _wake(self, rule: Rule) -> None:
        if rule in self._awake:
            return
        self._awake[rule] = None
        if not rule.body:
            for fact in rule.head:
                self._derive(fact, (rule, ()))
            return
        ways = [(rule, a, [*rule.body[:n], *rule.body[n + 1 :]]) for n, a in enumerate(rule.body)]
        for way in ways:
            self._triggers[_trigger(way[1])].append(way)
            self._want(way[1])
        rarest = min(ways, key=lambda way: self.index.estimate(way[1]))
        self._replays += [(*rarest, fact) for fact in self.index.matching(rarest[1])]

    def _rename(self, fact: Fact) -> None:
        s, p, o = fact
        find = self.equality.find
        renamed = find(s), find(p), find(o)
        reason = self.reasons.get(renamed)
        if reason is None:
            self._derive(renamed, (RENAMED, (fact,)))
        elif isinstance(reason, tuple) and reason[0] is not RENAMED and renamed not in self._direct:
            # It may have been ignored as a shortcut along the very fact that it now replaces.
            self._direct.add(renamed)
            self._agenda.append(renamed)

    def _merge(self, fact: Fact) -> None:
        ends, values = fact[::2], self.terms.values
        one, _, other = self.proofs.spelled(fact)
        if self._differ(*ends):
            same = tuple(p for p in zip((one, other), ends, strict=True) if p[0] not in values)
            self.contradictions[fact] = Contradiction(_DIFFERENT, (fact,), same)
            return
        if all(type(self.terms.terms[end]) is Literal for end in ends):
            self._note_unsupported(ends)
        loser, root = sorted(ends, key=self._standing)
        self.equality.unite(one, other, fact, root)
        for stale in self.index.mentioning(loser):
            self.index.remove(stale)
            if self._journal is not None:
                self._journal.append(stale)
            self._rename(stale)
        if root in values and loser not in values:
            self._type_literal(root, DATATYPE_NUMBERS)
        if loser < len(VOCABULARY):
            self._synonyms += (fact,)
            self._made += self.rules.values()

    def _differ(self, one: int, other: int) -> bool:
        values = self.terms.values
        return one in values and other in values and values[one] != values[other]

    def _standing(self, term: int) -> tuple[int, bool, bool, int]:
        """Rules name the vocabulary, and values must stay in sight. Else rename the fewest."""
        weight = len(self.index.uses.get(term, ())) + len(self.equality.members(term))
        rank = max(len(VOCABULARY) - term, 0)
        return rank, term in self.terms.values, term in self.preferred, weight

    def _want(self, atom: Fact) -> None:
        _, p, o = atom
        if p == SAME:
            wanted = {SAME}
        elif p == TYPE and (o < 0 or o in DATATYPE_NUMBERS):
            wanted = set(DATATYPE_NUMBERS) if o < 0 else {o}
        else:
            return
        if not wanted <= self._wanted:
            self._wanted |= wanted
            self._introduce([*self.index.uses, *self.index.predicates()])

    def _introduce(self, terms: Iterable[int]) -> None:
        for term in terms:
            if SAME in self._wanted and self.terms.terms[term] is not None:
                self._derive((term, SAME, term), (_REFLEXIVE, ()))
            if term in self.terms.values:
                self._type_literal(term, self._wanted)

    def _type_literal(self, literal: int, datatypes: Iterable[int]) -> None:
        value = self.terms.values[literal]
        for datatype in datatypes:
            if datatype != SAME and holds(DATATYPE_NUMBERS[datatype], value):
                self._derive((literal, TYPE, datatype), (_OF_TYPE, ()))

    def _check_datatype(self, fact: Fact) -> None:
        subject, _, datatype = fact
        term, value = self.terms.terms[subject], self.terms.values.get(subject)
        if datatype == NUMBERS["Literal"]:
            return
        facts: tuple[Fact, ...] = (fact,)
        if value:
            if holds(DATATYPE_NUMBERS[datatype], value):
                return
        elif not (type(term) is Literal and is_supported(term)):
            self._note_unsupported([subject])
            # Whatever its value is, it is not in two families.
            family = FAMILIES[DATATYPE_NUMBERS[datatype]]
            for other in self.index.matching((subject, TYPE, -1)):
                if FAMILIES.get(DATATYPE_NUMBERS.get(other[2], RDFS.Literal), family) != family:
                    facts = fact, other
            if len(facts) == 1:
                return
        name = self.proofs.spelled(fact)[0]
        same = () if name in self.terms.values or len(facts) > 1 else ((name, subject),)
        self.contradictions.setdefault(subject, Contradiction(_NOT_OF_TYPE, facts, same))

    def _note_unsupported(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            term = self.terms.terms[number]
            if type(term) is Literal and not is_supported(term):
                self.undecided.add(term.datatype)


def _trigger(atom: Fact) -> Hashable:
    return atom[1] if atom[2] < 0 else atom[1:]
