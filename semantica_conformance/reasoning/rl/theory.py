"""What OWL 2 RL adds to a graph, beyond what the rewriting of checks already finds.

Only the rules that can matter are applied, to only the statements that they read.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, product
from typing import TypeGuard, cast

from pyoxigraph import BlankNode, NamedNode, Triple

from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import PROV, RDF, TIME
from semantica_conformance.reasoning.axioms import ROLE_DOMAIN, standard_axioms, standard_terms
from semantica_conformance.reasoning.entailment import Entailment, Step
from semantica_conformance.reasoning.rewriting import Census
from semantica_conformance.reasoning.rl.inconsistencies import Inconsistency, inconsistencies
from semantica_conformance.reasoning.rl.ontology import idle_restrictions, term_of, without_standard
from semantica_conformance.reasoning.rl.proofs import RENAMED, Explanation, Proofs
from semantica_conformance.reasoning.rl.reasoner import Reasoner
from semantica_conformance.reasoning.rl.relevance import ANY, PATHS, Key, Skipped, key_of, plan
from semantica_conformance.reasoning.rl.rules import Rule
from semantica_conformance.reasoning.rl.terms import DATATYPE_NUMBERS, TYPE, Fact, Terms

MOST_DERIVED = 1_000_000

# The checks follow paths along these themselves, or learn nothing from a path.
_FOLLOWED = (
    *(PROV[name] for name in ("wasDerivedFrom", "wasRevisionOf", "wasQuotedFrom", "hadMember")),
    *(PROV[name] for name in ("hadPrimarySource", "specializationOf", "alternateOf")),
    *(PROV.wasInfluencedBy, TIME.before, TIME.intervalBefore, TIME.intervalDuring),
    *(TIME.intervalEquals, TIME.intervalStarts, TIME.intervalFinishes),
)


@dataclass
class Consequences:
    """Of one graph, with the axioms."""

    inconsistencies: list[Inconsistency]
    names: dict[Term, Term]
    """The one name for each name of a thing that has several."""
    added: dict[Triple, Fact | Triple]
    """What the checks must see too, under those names, each with its origin."""
    _proofs: Proofs
    _terms: Terms
    _built_in: frozenset[Triple] = field(repr=False)

    def renamed(self, triple: Triple) -> Triple:
        """Classes and properties keep their names, which the rewriting of checks goes by."""
        subject, predicate, value = triple.subject, triple.predicate, triple.object
        new_subject = self.names.get(subject)
        new_value = None if predicate == RDF.type else self.names.get(value)
        if new_subject is None and new_value is None:
            return triple
        return Triple(cast(NamedNode, new_subject or subject), predicate, new_value or value)

    def explain(self, shown: Iterable[tuple[Triple, Triple | Fact]]) -> Explanation:
        """The user's statements behind some that the checks saw, each given with its origin."""
        proofs, stated, facts = self._proofs, [], []
        names: dict[int, dict[int, None]] = defaultdict(dict)
        for seen, origin in shown:
            if isinstance(origin, Triple):
                stated.append(origin)
                numbers = self._terms.fact(origin)
            else:
                facts.append(origin)
                numbers = proofs.spelled(origin)
            for number in (*numbers, self._terms.number(term_of(seen))):
                if number not in self._terms.values:
                    names[proofs.equality.find(number)][number] = None
        same = [(first, other) for first, *others in names.values() for other in others]
        statements, rules = proofs.explain(facts, same)
        own = (triple for triple in statements if triple not in self._built_in)
        return Explanation(tuple(dict.fromkeys([*stated, *own])), rules)


class Theory:
    def __init__(
        self, axioms: Sequence[Triple], entailment: Entailment, checked: Census, used: Census
    ) -> None:
        """The checks read the `checked` terms under `entailment`, in data that has the `used`."""
        self._reasoner = reasoner = Reasoner(eager=False, limit=MOST_DERIVED)
        self._entailment, self._checked, self._used = entailment, checked, used
        self._axioms = without_standard(axioms)
        self._built_in = frozenset(standard_axioms())
        self._vocabulary = {
            reasoner.terms.number(term)
            for census in (checked, used)
            for term in (*census.properties, *census.classes)
        }
        self._rewritten: dict[Rule, bool] = {}
        self._reads: set[Key] = set()
        self._reads_everything = False
        reasoner.preferred = {reasoner.terms.number(a.subject) for a in standard_axioms()}
        reasoner.idle = set(map(reasoner.terms.number, idle_restrictions(self._axioms)))
        reasoner.add(axiom for axiom in standard_axioms() if axiom != ROLE_DOMAIN)
        self._standard = set(reasoner.rules.values())
        self._standard -= {rule for rule in self._standard if not rule.because}
        count = len(reasoner.reasons)
        reasoner.add(self._axioms)
        self._orders = self._settle()
        self.inconsistencies = self._inconsistencies(self._orders)
        """Of the axioms alone."""
        self._novel = list(filter(self._is_novel, reasoner.facts_since(count)))
        self._asserted = [axiom for axiom in self._axioms if checked.covers(axiom)]

    @property
    def reads(self) -> Census:
        """The terms whose statements `consequences` must be given. It may add to them."""
        if self._reads_everything:
            return self._used
        terms = self._reasoner.terms.terms
        if (TYPE, ANY) in self._reads:
            classes = self._used.classes
        else:
            classes = self._used.classes & {terms[o] for p, o in self._reads if p == TYPE}
        properties = self._used.properties & {terms[p] for p, o in self._reads if o == ANY}
        return Census(properties, classes)

    @property
    def undecided(self) -> set[NamedNode]:
        return self._reasoner.undecided

    def consequences(self, statements: Iterable[Triple]) -> Consequences:
        reasoner = self._reasoner
        count, rules = len(reasoner.reasons), len(reasoner.rules)
        merged = self._merged_vocabulary()
        with reasoner.supposing() as proofs:
            reasoner.add(statements)
            has_changed = len(reasoner.rules) > rules or self._merged_vocabulary() != merged
            found = self._inconsistencies(self._settle() if has_changed else self._orders)
            result = Consequences(found, self._names(), {}, proofs, reasoner.terms, self._built_in)
            # Under a term with several names, even what is stated is new to the other names.
            facts = [fact for root in self._merged_vocabulary() for fact in self._under(root)]
            own = reasoner.facts_since(count)
            facts += (*self._novel, *filter(self._is_novel, own))
            for fact in facts:
                for triple in filter(self._checked.covers, self._spellings(fact)):
                    result.added.setdefault(result.renamed(triple), fact)
        if self._asserted:
            # The ontology's own data counts where the rules met it, as they could have derived it.
            met = {reasoner.terms.terms[term] for fact in (*own, *facts) for term in fact[::2]}
            for axiom in self._asserted:
                if (triple := result.renamed(axiom)) is not axiom or axiom.subject in met:
                    result.added.setdefault(triple, axiom)
        return result

    def _inconsistencies(self, orders: Iterable[Rule]) -> list[Inconsistency]:
        for order in orders:
            self._reasoner.close_cycles(order)
        return list(inconsistencies(self._reasoner, self._built_in))

    def _settle(self) -> list[Rule]:
        """Wake the rules that matter, until they make no more. Returns the plan's `orders`."""
        reasoner, state = self._reasoner, None
        while state != (state := (len(reasoner.rules), self._merged_vocabulary())):
            find, number = reasoner.equality.find, reasoner.terms.number
            stated = [(find(number(term)), ANY) for term in self._used.properties]
            stated += ((TYPE, find(number(term))) for term in self._used.classes)
            checked = {(find(number(term)), ANY) for term in self._checked.properties}
            checked |= {(TYPE, find(number(term))) for term in self._checked.classes}
            synonyms = state[1].keys()
            needed = [key for key in checked if not synonyms.isdisjoint(key)]
            needed += [(TYPE, ANY)] * (TYPE in synonyms)
            rules = [rule for rule in reasoner.rules.values() if not self._is_profiles(rule)]
            chosen = plan(reasoner, stated, rules, self._aims(rules, checked), needed)
            members = reasoner.equality.members
            for p, o in chosen.reads:
                self._reads.update(product(members(p), members(o)))
                if p == TYPE:
                    self._reads.update((alias, ANY) for alias in members(p) if alias != TYPE)
            self._reads_everything |= chosen.reads_everything
            reasoner.wake(chosen.rules)
        return chosen.orders

    def _aims(self, rules: Iterable[Rule], checked: set[Key]) -> Iterator[tuple[Rule, Skipped]]:
        """The rules that can give the checks a statement which rewriting would not."""
        find = self._reasoner.equality.find
        for rule in rules:
            for key in (key_of(atom, find) for atom in rule.head):
                if (key in checked or key == (TYPE, ANY)) and not self._is_rewritten(rule):
                    is_followed = key[0] != TYPE and self._is_followed(key[0])
                    if not (is_followed and rule.name in PATHS):
                        yield rule, PATHS if is_followed else Skipped()

    def _is_profiles(self, rule: Rule) -> bool:
        """The standards' own contradictions and datatypes have checks that word them better."""
        return rule in self._standard and (not rule.head or rule.head[0][2] in DATATYPE_NUMBERS)

    def _is_followed(self, predicate: int) -> bool:
        terms = self._reasoner.terms.terms
        names = (terms[name] for name in self._reasoner.equality.members(predicate))
        return all(_is_followed(self._entailment, name) for name in names if name)

    def _is_rewritten(self, rule: Rule) -> bool:
        if rule not in self._rewritten:
            self._rewritten[rule] = rule in self._standard or self._follows_by_rewriting(rule)
        return self._rewritten[rule]

    def _follows_by_rewriting(self, rule: Rule) -> bool:
        if len(rule.body) != 1 or len(rule.head) != 1:
            return False
        terms, entailment = self._reasoner.terms.terms, self._entailment
        (s, p, o), (x, q, y) = rule.body[0], rule.head[0]
        given, concluded = terms[o if p == TYPE and o >= 0 else p], terms[q]
        if not isinstance(given, NamedNode) or concluded is None or s >= 0 or x >= 0:
            return False
        if q == TYPE and y >= 0 and (kind := terms[y]):
            if p == TYPE:
                return o >= 0 and given in entailment.subclasses(kind)
            return Step(given, inverse=x != s) in entailment.typing_steps(kind)
        is_copy = o < 0 and {x, y} == {s, o} and p != TYPE
        return is_copy and Step(given, inverse=x != s) in entailment.spellings(Step(concluded))

    def _is_novel(self, fact: Fact) -> bool:
        reason = self._reasoner.reasons[fact]
        return not (
            isinstance(reason, Triple)
            or reason[0] is RENAMED
            or (fact[2] if fact[1] == TYPE else fact[1]) not in self._vocabulary
            or self._is_rewritten(reason[0])
        )

    def _merged_vocabulary(self) -> dict[int, int]:
        """For each class or property that has several names, how many."""
        equality = self._reasoner.equality
        shared = (equality.parents.keys() | equality.classes.keys()) & self._vocabulary
        return {root: len(equality.members(root)) for root in sorted(map(equality.find, shared))}

    def _under(self, term: int) -> list[Fact]:
        index = self._reasoner.index
        return index.matching((-1, term, -2)) + index.matching((-1, TYPE, term))

    def _spellings(self, fact: Fact) -> Iterator[Triple]:
        """The fact under each name of its class or property."""
        terms, members = self._reasoner.terms.terms, self._reasoner.equality.members
        s, p, o = self._reasoner.proofs.spelled(fact)
        subject = next(filter(_is_node, (terms[n] for n in chain([s], members(s)))), None)
        for predicate in members(p):
            for value in members(o) if predicate == TYPE else [o]:
                verb, end = terms[predicate], terms[value]
                is_nameable = isinstance(end if predicate == TYPE else verb, NamedNode)
                if subject and end and is_nameable:
                    yield Triple(subject, cast(NamedNode, verb), end)

    def _names(self) -> dict[Term, Term]:
        terms = self._reasoner.terms.terms
        names: dict[Term, Term] = {}
        for members in self._reasoner.equality.classes.values():
            nodes = [node for member in members if _is_node(node := terms[member])]
            if len(nodes) > 1:
                best = min(nodes, key=lambda node: (type(node) is BlankNode, str(node)))
                names |= dict.fromkeys(nodes, best)
        return names


def _is_node(term: Term | None) -> TypeGuard[NamedNode | BlankNode]:
    return isinstance(term, NamedNode | BlankNode)


def _is_followed(entailment: Entailment, name: Term) -> bool:
    """Whether a property says no more, in the standards' terms, than one that checks follow."""
    ways = (Step(term, inverse) for term in _FOLLOWED for inverse in (False, True))
    return _meaning(entailment, Step(name)) in [set(), *(_meaning(entailment, way) for way in ways)]


@lru_cache(maxsize=1024)
def _meaning(entailment: Entailment, step: Step) -> set[Step]:
    ways = (
        Step(term, inverse) for term in standard_terms(RDF.Property) for inverse in (False, True)
    )
    return {way for way in ways if step in entailment.spellings(way)}
