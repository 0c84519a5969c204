"""Facts, indexed for joins."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import TypeAlias

from semantica_conformance.reasoning.rl.terms import FIRST, NIL, REST, Fact

Binding: TypeAlias = dict[int, int]

_Pairs: TypeAlias = defaultdict[int, dict[int, None]]
_MOST_READINGS = 64
"""Of a list with several values in one cell, which has as many readings as paths."""


class Index:
    """Dicts stand in for sets throughout, so that the same input gives the same proofs."""

    def __init__(self) -> None:
        self._objects: dict[int, _Pairs] = defaultdict(lambda: defaultdict(dict))
        self._subjects: dict[int, _Pairs] = defaultdict(lambda: defaultdict(dict))
        self.uses: dict[int, dict[Fact, None]] = defaultdict(dict)
        """The facts that have a term as subject or object."""

    def __contains__(self, fact: Fact) -> bool:
        return fact in self.uses.get(fact[0], ())

    def __iter__(self) -> Iterator[Fact]:
        for predicate in self.predicates():
            yield from self.matching((-1, predicate, -2))

    def predicates(self) -> list[int]:
        return [predicate for predicate, pairs in self._objects.items() if pairs]

    def values(self, predicate: int) -> Collection[int]:
        return self._subjects[predicate]

    def add(self, fact: Fact) -> None:
        s, p, o = fact
        self._objects[p][s][o] = self._subjects[p][o][s] = None
        self.uses[s][fact] = self.uses[o][fact] = None

    def remove(self, fact: Fact) -> None:
        s, p, o = fact
        for pairs, key, value in ((self._objects[p], s, o), (self._subjects[p], o, s)):
            del pairs[key][value]
            if not pairs[key]:
                del pairs[key]
        for term in {s, o}:
            del self.uses[term][fact]
            if not self.uses[term]:
                del self.uses[term]

    def mentioning(self, term: int) -> list[Fact]:
        as_predicate = self.matching((-1, term, -2)) if term in self._objects else ()
        return list(dict.fromkeys([*self.uses.get(term, ()), *as_predicate]))

    def matching(self, atom: Fact) -> list[Fact]:
        s, p, o = atom
        if s >= 0 and o >= 0:
            return [atom] if atom in self else []
        if s >= 0:
            return [(s, p, value) for value in self._objects[p].get(s, ())]
        if o >= 0:
            return [(subject, p, o) for subject in self._subjects[p].get(o, ())]
        return [(x, p, y) for x, values in self._objects[p].items() for y in values]

    def estimate(self, atom: Fact) -> int:
        s, p, o = atom
        if s >= 0:
            values = self._objects[p].get(s, ())
            return len(values) if o < 0 else o in values
        if o >= 0:
            return len(self._subjects[p].get(o, ()))
        return len(self._objects[p])

    def joined(self, atoms: Sequence[Fact], binding: Binding) -> Iterator[Binding]:
        """Each way to extend the binding over the atoms, taking the rarest atom first."""
        waiting = [(atoms, binding)]
        while waiting:
            atoms, binding = waiting.pop()
            get = binding.get
            unmatched: list[Fact] = []
            rarest, fewest = 0, 0
            for s, p, o in atoms:
                atom = get(s, s), p, get(o, o)
                if not (count := self.estimate(atom)):
                    break
                if atom[0] < 0 or atom[2] < 0:
                    if not unmatched or count < fewest:
                        rarest, fewest = len(unmatched), count
                    unmatched.append(atom)
            else:
                if not unmatched:
                    yield binding
                    continue
                s, p, o = atom = unmatched.pop(rarest)
                if s >= 0:
                    wider = ({**binding, o: value} for value in self._objects[p][s])
                elif o >= 0:
                    wider = ({**binding, s: subject} for subject in self._subjects[p][o])
                else:
                    found = self.matching(atom)
                    wider = ({**binding, s: x, o: y} for x, _, y in found if s != o or x == y)
                if unmatched:
                    waiting += [(unmatched, each) for each in wider]
                else:
                    yield from wider

    def lists(self, head: int) -> Iterator[tuple[Fact, ...]]:
        """The cells of the RDF list that starts here, as rdf:first and rdf:rest in turn."""
        return filter(None, islice(self._walks(head), _MOST_READINGS))

    def _walks(self, head: int) -> Iterator[tuple[Fact, ...]]:
        waiting: list[tuple[int, dict[int, tuple[Fact, Fact]]]] = [(head, {})]
        while waiting:
            cell, passed = waiting.pop()
            firsts, rests = (self.matching((cell, p, -1)) for p in (FIRST, REST))
            if cell == NIL or cell in passed or not (firsts and rests):
                yield tuple(f for pair in passed.values() for f in pair) if cell == NIL else ()
                continue
            *forks, last = ((first, rest) for first in firsts for rest in rests)
            waiting += [(fork[1][2], passed | {cell: fork}) for fork in forks]
            passed[cell] = last
            waiting.append((last[1][2], passed))
