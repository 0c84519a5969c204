"""Works out which rules can matter, and so which statements the axioms touch."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeAlias

from semantica_conformance.reasoning.rl.reasoner import Reasoner
from semantica_conformance.reasoning.rl.rules import Rule
from semantica_conformance.reasoning.rl.terms import DATATYPE_NUMBERS, NUMBERS, SAME, TYPE, Fact

Key: TypeAlias = tuple[int, int]
"""A property with `ANY`, or rdf:type with a class."""
Skipped: TypeAlias = frozenset[str]
"""The rules whose conclusions a reader can do without."""

ANY = -1
EVERY_TYPE: Key = (TYPE, ANY)
_OF_ANY_TERM = {EVERY_TYPE, (SAME, ANY), *((TYPE, datatype) for datatype in DATATYPE_NUMBERS)}
_CHECKED_BY_THE_REASONER = _OF_ANY_TERM - {EVERY_TYPE, (TYPE, NUMBERS["Literal"])}
_COPYING = {"prp-spo1", "prp-eqp1", "prp-eqp2", "prp-inv1", "prp-inv2", "prp-symp"}
_NO_CYCLE = {"prp-irp", "prp-asyp"}
_ENDS_ONLY = {"prp-dom", "prp-rng", "cls-svf2"}
"""A path has the same ends as its first and last steps, so these need no transitive closure."""
PATHS: Skipped = frozenset(["prp-trp"])


class Plan(NamedTuple):
    rules: list[Rule]
    reads: set[Key]
    reads_everything: bool
    """Whether a rule reads owl:sameAs, which holds between each term and itself."""
    orders: list[Rule]
    """For each transitive property that may have no cycle, the rule that makes its paths."""


def key_of(atom: Fact, find: Callable[[int], int]) -> Key:
    predicate = find(atom[1])
    return (TYPE, find(atom[2])) if predicate == TYPE and atom[2] >= 0 else (predicate, ANY)


def plan(
    reasoner: Reasoner,
    stated: Iterable[Key],
    rules: Iterable[Rule],
    aims: Iterable[tuple[Rule, Skipped]],
    needed: Iterable[Key],
) -> Plan:
    """Of `rules`, those that can fire and lead to a contradiction, an equality or an axiom.

    `aims` are rules, and `needed` keys, that matter to the caller as well.
    """
    find = reasoner.equality.find
    present = {*stated, *((p, ANY) for p in reasoner.index.predicates())}
    present.update((TYPE, kind) for kind in reasoner.index.values(TYPE))
    live = dict.fromkeys(_live(rules, present, find))
    writers: dict[Key, list[Rule]] = defaultdict(list)
    for rule in live:
        for key in {key_of(atom, find) for atom in rule.head}:
            writers[key].append(rule)

    def writing(key: Key) -> Iterator[Rule]:
        keys = [key, EVERY_TYPE] if key[0] == TYPE else [key]
        if key == EVERY_TYPE:
            keys = [other for other in writers if other[0] == TYPE]
        return (rule for each in keys for rule in writers.get(each, ()))

    paths = {r.head[0][1]: r for r in live if r.name in PATHS and len(r.body) == 2}
    orders: dict[Rule, None] = {}
    chosen: dict[tuple[Rule, Skipped], None] = {}
    demands: set[tuple[Key, Skipped]] = set()
    waiting = [(rule, Skipped()) for rule in live if not rule.head]
    waiting += (aim for aim in aims if aim[0] in live)

    def demand(key: Key, skipped: Skipped) -> None:
        if (key, skipped) not in demands:
            demands.add((key, skipped))
            waiting.extend((rule, skipped) for rule in writing(key) if rule.name not in skipped)

    for key in (*_CHECKED_BY_THE_REASONER, *needed):
        demand(key, Skipped())
    while waiting:
        rule, skipped = aim = waiting.pop()
        if aim not in chosen:
            chosen[aim] = None
            if rule.name in _NO_CYCLE and (path := paths.get(rule.body[0][1])):
                orders[path], skipped = None, PATHS
            elif rule.name not in _COPYING:
                skipped = PATHS if rule.name in _ENDS_ONLY else rule.ignores
            for atom in rule.body:
                demand(key_of(atom, find), skipped)
    wanted = {rule for rule, _ in chosen}
    is_reflexive = any(atom[1] == SAME for rule in wanted for atom in rule.body)
    return Plan(
        [r for r in live if r in wanted], {key for key, _ in demands}, is_reflexive, [*orders]
    )


def _live(rules: Iterable[Rule], present: set[Key], find: Callable[[int], int]) -> list[Rule]:
    """The rules for whose every atom some fact is stated or may be derived, in their order."""
    lacking = {
        rule: {key_of(atom, find) for atom in rule.body} - present - _OF_ANY_TERM for rule in rules
    }
    readers: dict[Key, list[Rule]] = defaultdict(list)
    for rule, keys in lacking.items():
        for key in keys:
            readers[key].append(rule)
    ready = [rule for rule, keys in lacking.items() if not keys]
    while ready:
        written = [key_of(atom, find) for atom in ready.pop().head]
        if EVERY_TYPE in written:
            written += [key for key in readers if key[0] == TYPE]
        for key in written:
            for rule in readers.pop(key, ()):
                lacking[rule].remove(key)
                ready += [rule] * (not lacking[rule])
    return [rule for rule, keys in lacking.items() if not keys]
