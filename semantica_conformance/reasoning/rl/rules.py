"""Tables 4 to 9 of OWL 2 Profiles, https://www.w3.org/TR/owl2-profiles/#OWL_2_RL.

A row reads `name: axiom | statements => conclusions`. Each match of the axiom makes a rule of the
rest, so a statement meets only the rules about its own property or class. Equality, and the rules
that look into literals, are in the reasoner itself. `direct...` and `comparedOn` are the
reasoner's own properties, which only narrow joins.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TypeAlias

from semantica_conformance.reasoning.rl.terms import DATATYPE_NUMBERS, NUMBERS, SAME, TYPE, Fact

_TABLE = """
eq-diff1: x differentFrom x => false
eq-diff2: c type AllDifferent, c members list | ...
eq-diff3: c type AllDifferent, c distinctMembers list | ...

prp-dom: p domain c | x p y => x type c
prp-rng: p range c | x p y => y type c
prp-fp: p type FunctionalProperty | x p y, x p z => y sameAs z
prp-ifp: p type InverseFunctionalProperty | x p z, y p z => x sameAs y
prp-irp: p type IrreflexiveProperty | x p x => false
prp-symp: p type SymmetricProperty | x p y => y p x
prp-asyp: p type AsymmetricProperty | x p y, y p x => false
prp-trp: p type TransitiveProperty | x p y => x direct y
prp-trp: p type TransitiveProperty | x direct y, y p z => x p z
prp-spo1: p subPropertyOf q | x p y => x q y
prp-spo2: c propertyChainAxiom list | ...
prp-eqp1: p equivalentProperty q | x p y => x q y
prp-eqp2: p equivalentProperty q | x q y => x p y
prp-pdw: p propertyDisjointWith q | x p y, x q y => false
prp-adp: c type AllDisjointProperties, c members list | ...
prp-inv1: p inverseOf q | x p y => y q x
prp-inv2: p inverseOf q | x q y => y p x
prp-key: c hasKey list | ...
prp-npa1: n sourceIndividual x, n assertionProperty p, n targetIndividual y | x p y => false
prp-npa2: n sourceIndividual x, n assertionProperty p, n targetValue y | x p y => false

cls-nothing2: x type Nothing => false
cls-int1: c intersectionOf list | ...
cls-int2: c intersectionOf list | x type c => x type item
cls-uni: c unionOf list | x type item => x type c
cls-com: c complementOf d | x type c, x type d => false
cls-svf1: r someValuesFrom c, r onProperty p | x p y, y type c => x type r
cls-svf2: r someValuesFrom Thing, r onProperty p | x p y => x type r
cls-avf: r allValuesFrom c, r onProperty p | x type r, x p y => y type c
cls-hv1: r hasValue y, r onProperty p | x type r => x p y
cls-hv2: r hasValue y, r onProperty p | x p y => x type r
cls-maxc1: r maxCardinality 0, r onProperty p | x type r, x p y => false
cls-maxc2: r maxCardinality 1, r onProperty p | x type r, x p y, x p z => y sameAs z
cls-maxqc1: r maxQualifiedCardinality 0, r onProperty p, r onClass c
    | x type r, x p y, y type c => false
cls-maxqc2: r maxQualifiedCardinality 0, r onProperty p, r onClass Thing
    | x type r, x p y => false
cls-maxqc3: r maxQualifiedCardinality 1, r onProperty p, r onClass c
    | x type r, x p y, y type c, x p z, z type c => y sameAs z
cls-maxqc4: r maxQualifiedCardinality 1, r onProperty p, r onClass Thing
    | x type r, x p y, x p z => y sameAs z
cls-oo: c oneOf list | => item type c

cax-sco: c subClassOf d | x type c => x type d
cax-eqc1: c equivalentClass d | x type c => x type d
cax-eqc2: c equivalentClass d | x type d => x type c
cax-dw: c disjointWith d | x type c, x type d => false
cax-adc: c type AllDisjointClasses, c members list | ...

scm-cls: c type Class => c subClassOf c, c equivalentClass c, c subClassOf Thing,
    Nothing subClassOf c
scm-sco: c subClassOf d => c directSubClassOf d
scm-sco: c directSubClassOf d, d subClassOf e => c subClassOf e
scm-eqc1: c equivalentClass d => c subClassOf d, d subClassOf c
scm-eqc2: c subClassOf d, d subClassOf c => c equivalentClass d
scm-op: p type ObjectProperty => p subPropertyOf p, p equivalentProperty p
scm-dp: p type DatatypeProperty => p subPropertyOf p, p equivalentProperty p
scm-spo: p subPropertyOf q => p directSubPropertyOf q
scm-spo: p directSubPropertyOf q, q subPropertyOf r => p subPropertyOf r
scm-eqp1: p equivalentProperty q => p subPropertyOf q, q subPropertyOf p
scm-eqp2: p subPropertyOf q, q subPropertyOf p => p equivalentProperty q
scm-dom1: p domain c, c directSubClassOf d => p domain d
scm-dom2: q domain c, p directSubPropertyOf q => p domain c
scm-rng1: p range c, c directSubClassOf d => p range d
scm-rng2: q range c, p directSubPropertyOf q => p range c
: r onProperty p => r comparedOn p
scm-hv: c hasValue y, c onProperty p, d hasValue y, d comparedOn q, p subPropertyOf q
    => c subClassOf d
scm-svf1: c someValuesFrom y, c onProperty p, d someValuesFrom z, d comparedOn p, y subClassOf z
    => c subClassOf d
scm-svf2: c someValuesFrom y, c onProperty p, d someValuesFrom y, d comparedOn q, p subPropertyOf q
    => c subClassOf d
scm-avf1: c allValuesFrom y, c onProperty p, d allValuesFrom z, d comparedOn p, y subClassOf z
    => c subClassOf d
scm-avf2: c allValuesFrom y, c comparedOn p, d allValuesFrom y, d onProperty q, p subPropertyOf q
    => d subClassOf c
scm-int: c intersectionOf list | => c subClassOf item
scm-uni: c unionOf list | => item subClassOf c

cls-thing: => Thing type Class
cls-nothing1: => Nothing type Class
"""
# The profile's grammar allows a data range here, though its tables have no rows for one.
_TABLE += """
cls-maxqc1: r maxQualifiedCardinality 0, r onProperty p, r onDataRange c
    | x type r, x p y, y type c => false
cls-maxqc3: r maxQualifiedCardinality 1, r onProperty p, r onDataRange c
    | x type r, x p y, y type c, x p z, z type c => y sameAs z
"""
_ANNOTATIONS = (
    *("label", "comment", "seeAlso", "isDefinedBy", "deprecated", "versionInfo"),
    *("priorVersion", "backwardCompatibleWith", "incompatibleWith"),
)

SIMPLE = frozenset(
    [
        *("cax-sco", "cax-eqc1", "cax-eqc2", "prp-dom", "prp-rng"),
        *("prp-spo1", "prp-eqp1", "prp-eqp2", "prp-inv1", "prp-inv2"),
    ]
)
"""The rules that the rewriting of checks applies too."""
AT_MOST_ONE = frozenset(["cls-maxc2", "cls-maxqc3", "cls-maxqc4"])
TRANSITIVE = frozenset(["prp-trp", "scm-sco", "scm-spo"])
RESTATING = frozenset(
    f"scm-{name}"
    for name in (
        *("sco", "eqc1", "eqc2", "op", "dp", "spo", "eqp1", "eqp2"),
        *("dom1", "dom2", "rng1", "rng2", "int", "uni"),
    )
)
"""The rules whose conclusions, as axioms, say nothing new about instances."""


@dataclass(slots=True, eq=False)
class Rule:
    name: str
    body: tuple[Fact, ...] = ()
    head: tuple[Fact, ...] = ()
    """Empty for a contradiction."""
    because: tuple[Fact, ...] = ()
    """The axiom that the rule was made from."""
    then: "Rule | None" = None
    """The rule that each match makes, if the body is an axiom."""
    ignores: frozenset[str] = frozenset()
    """The rules whose conclusions this one has no need to see."""
    distinct: bool = False
    """Whether the body must match two different facts."""


MakeUp: TypeAlias = Callable[[Hashable], int]

_variables: dict[str, int] = {}


def _slot(word: str) -> int:
    return NUMBERS[word] if word in NUMBERS else _variables.setdefault(word, -1 - len(_variables))


def _atoms(text: str) -> tuple[Fact, ...]:
    atoms = (tuple(map(_slot, atom.split())) for atom in text.split(","))
    return tuple(atom for atom in atoms if len(atom) == 3)


def _row(line: str) -> Rule:
    name, _, text = line.partition(": ")
    axiom, _, implication = text.rpartition("|")
    body, _, head = implication.partition("=>")
    rule = Rule(name, _atoms(body), _atoms(head))
    if name in TRANSITIVE and len(rule.body) == 1:
        # Joining only direct steps to paths keeps a closure quadratic, where it would be cubic.
        rule.ignores = frozenset([name])
    if not axiom:
        return rule
    return Rule(
        name, _atoms(axiom), then=rule, ignores=RESTATING if name in SIMPLE else frozenset()
    )


RULES = (
    *map(_row, filter(None, _TABLE.replace("\n    ", " ").splitlines())),
    _row("prp-ap: => " + ", ".join(f"{name} type AnnotationProperty" for name in _ANNOTATIONS)),
    Rule("dt-type1", head=tuple((n, TYPE, NUMBERS["Datatype"]) for n in DATATYPE_NUMBERS)),
)
LIST = _slot("list")
_ITEM, _DIRECT, _C, _P, _X, _Y, _Z = map(_slot, ("item", "direct", "c", "p", "x", "y", "z"))
_NUMBERED = -1 - len(_variables)


def instances(
    template: Rule,
    binding: Mapping[int, int],
    because: tuple[Fact, ...],
    items: Sequence[int],
    make_up: MakeUp,
) -> Iterator[Rule]:
    """The rules that one axiom makes. `items` are the members of its list, if it has one."""
    name = template.name
    if not (template.body or template.head):
        for body, head in _over_whole_list(name, binding[_C], items, make_up):
            is_pair = name in ("eq-diff2", "eq-diff3", "cax-adc") and not head
            yield Rule(name, body, head, () if is_pair else because, distinct=is_pair)
        return
    known = dict(binding)
    if name == "prp-trp":
        known[_DIRECT] = make_up((name, binding[_P]))
    for item in items if LIST in binding else [_ITEM]:
        known[_ITEM] = item
        body, head = substituted(template.body, known), substituted(template.head, known)
        # An owl:Nothing is in every class, which would bury the one contradiction in others.
        if body != head and not (head and body == ((_X, TYPE, NUMBERS["Nothing"]),)):
            yield Rule(name, body, head, because, ignores=template.ignores)


def substituted(atoms: Sequence[Fact], binding: Mapping[int, int]) -> tuple[Fact, ...]:
    get = binding.get
    return tuple([(get(s, s), get(p, p), get(o, o)) for s, p, o in atoms])


def _over_whole_list(
    name: str, subject: int, items: Sequence[int], make_up: MakeUp
) -> Iterator[tuple[tuple[Fact, ...], tuple[Fact, ...]]]:
    numbered = [(item, _NUMBERED - place) for place, item in enumerate(items)]
    if name == "prp-spo2":
        chain = tuple((node, item, node - 1) for item, node in numbered)
        yield chain, ((_NUMBERED, subject, _NUMBERED - len(items)),)
    elif name == "prp-key":
        sides = [[(x, TYPE, subject), *((x, item, z) for item, z in numbered)] for x in (_X, _Y)]
        yield (*sides[0], *sides[1]), ((_X, SAME, _Y),)
    elif name == "cls-int1":
        yield tuple((_X, TYPE, item) for item in items), ((_X, TYPE, subject),)
    elif name == "prp-adp":
        for one, other in combinations(items, 2):
            yield ((_X, one, _Y), (_X, other, _Y)), ()
    else:
        # Nothing may be at two places of the list. That takes no rule for each pair.
        at = make_up((name, subject, *items))
        for place, item in enumerate(items):
            if name == "cax-adc":
                yield ((_X, TYPE, item),), ((_X, at, make_up(place)),)
            else:
                yield (), ((item, at, make_up(place)),)
        yield ((_X, at, _Y), (_X, at, _Z)), ()
