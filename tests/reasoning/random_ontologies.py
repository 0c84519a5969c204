"""Tiny random ontologies with data, as Turtle. Few names make the axioms meet often."""

import random

from pyoxigraph import RdfFormat, parse

from semantica_conformance.rdf.vocabulary import PREFIXES

HEAD = "@prefix : <http://example.org/> .\n" + "".join(
    f"@prefix {name}: <{PREFIXES[name]}> .\n"
    for name in ("rdf", "rdfs", "owl", "xsd", "prov", "time")
)
ONE = {"xsd:integer", "xsd:decimal", "xsd:nonNegativeInteger"}
# Each literal's value, and those of the datatypes below that hold it.
LITERALS = {
    '"7"^^xsd:integer': (7, ONE),
    '"7"^^xsd:int': (7, ONE),
    '"-2"^^xsd:integer': (-2, {"xsd:integer", "xsd:decimal"}),
    '"2.5"^^xsd:decimal': (2.5, {"xsd:decimal"}),
    '"seven"': ("seven", {"xsd:string"}),
}
DATATYPES = sorted({"xsd:string", *ONE})
CHARACTERISTICS = (
    *("Functional", "InverseFunctional", "Symmetric", "Transitive") * 2,
    *("Asymmetric", "Irreflexive"),
)


def triples(text):
    return [quad.triple for quad in parse(HEAD + text, RdfFormat.TURTLE)]


class Maker:
    def __init__(self, seed, classes=(), properties=()):
        self.random = random.Random(seed)
        self.classes = [":A", ":B", ":C", *classes]
        self.properties = [":p", ":q", *properties]
        self.literals = self.random.random() < 0.3

    def document(self):
        """The axioms, and the data."""
        axioms = [self.axiom() for _ in range(self.random.randint(1, 4))]
        data = [self.assertion() for _ in range(self.random.randint(3, 7))]
        return "".join(f"{line} .\n" for line in axioms), "".join(f"{line} .\n" for line in data)

    def one_of(self, *ways):
        return self.random.choice(ways)()

    def thing(self):
        return self.random.choice([":a", ":b", ":c", ":a", ":b", ":c", ":d"])

    def value(self):
        is_literal = self.literals and self.random.random() < 0.5
        return self.random.choice(list(LITERALS)) if is_literal else self.thing()

    def named(self):
        return self.random.choice(self.classes)

    def link(self):
        return self.random.choice(self.properties)

    def step(self):
        return f"[ owl:inverseOf {self.link()} ]" if self.random.random() < 0.1 else self.link()

    def several(self, item, fewest=2):
        return f"( {' '.join(item() for _ in range(self.random.randint(fewest, 3)))} )"

    def filler(self):
        if self.literals and self.random.random() < 0.5:
            return self.random.choice(DATATYPES)
        return "owl:Thing" if self.random.random() < 0.15 else self.kind(0.15)

    def kind(self, nesting=0.55):
        if self.random.random() > nesting:
            return self.named()
        on, most = f"owl:onProperty {self.step()} ;", self.random.choice("0111")
        return "[ {} ]".format(
            self.one_of(
                lambda: f"{on} owl:someValuesFrom {self.filler()}",
                lambda: f"{on} owl:allValuesFrom {self.filler()}",
                lambda: f"{on} owl:hasValue {self.value()}",
                lambda: f"{on} owl:maxCardinality {most}",
                lambda: f"{on} owl:maxQualifiedCardinality {most} ; owl:onClass {self.filler()}",
                lambda: f"owl:intersectionOf {self.several(lambda: self.kind(0.2))}",
                lambda: f"owl:unionOf {self.several(self.named)}",
                lambda: f"owl:oneOf {self.several(self.thing, 1)}",
                lambda: f"owl:complementOf {self.named()}",
            )
        )

    def axiom(self):
        pick = self.random.choice
        return self.one_of(
            *[lambda: f"{self.named()} rdfs:subClassOf {self.kind(0.8)}"] * 3,
            *[lambda: f"{self.kind()} rdfs:subClassOf {self.named()}"] * 2,
            *[lambda: f"{self.named()} owl:equivalentClass {self.kind()}"] * 2,
            *[lambda: f"{self.link()} a owl:{pick(CHARACTERISTICS)}Property"] * 5,
            lambda: f"{self.link()} rdfs:domain {self.kind()}",
            lambda: f"{self.link()} rdfs:range {self.filler()}",
            lambda: f"{self.link()} rdfs:subPropertyOf {self.step()}",
            lambda: f"{self.link()} owl:{pick(['inverseOf', 'equivalentProperty'])} {self.link()}",
            lambda: f"{self.link()} owl:propertyChainAxiom {self.several(self.step)}",
            lambda: f"{self.named()} owl:hasKey {self.several(self.link, 1)}",
            lambda: f"{self.named()} a owl:Class . owl:Thing rdfs:subClassOf {self.kind()}",
            self.disjointness,
            self.disjointness,
            self.about_the_vocabulary,
            self.about_the_vocabulary,
        )

    def disjointness(self):
        return self.one_of(
            lambda: f"{self.named()} owl:disjointWith {self.kind(0.3)}",
            lambda: f"{self.link()} owl:propertyDisjointWith {self.link()}",
            lambda: f"[] a owl:AllDisjointClasses ; owl:members {self.several(self.named)}",
            lambda: f"[] a owl:AllDisjointProperties ; owl:members {self.several(self.link)}",
            lambda: f"{self.kind()} rdfs:subClassOf owl:Nothing",
        )

    def about_the_vocabulary(self):
        between = self.random.choice(["rdfs:subClassOf", "owl:disjointWith", "owl:equivalentClass"])
        alias = self.random.choice(["rdfs:subPropertyOf", "owl:sameAs"])
        kind = f"owl:{self.random.choice(CHARACTERISTICS)}Property"
        return self.one_of(
            lambda: f"{self.named()} owl:sameAs {self.named()}",
            lambda: f"{self.link()} owl:sameAs {self.link()}",
            lambda: f":{between} {alias} {between} . {self.named()} :{between} {self.kind(0.3)}",
            lambda: f":K rdfs:subClassOf {kind} . {self.link()} a :K",
            lambda: f":is {alias} rdf:type . {self.thing()} :is {self.named()}",
            lambda: f":p rdfs:subPropertyOf owl:{self.random.choice(['sameAs', 'differentFrom'])}",
            lambda: f":f a owl:FunctionalProperty . :z :f {self.named()}, {self.named()}",
        )

    def assertion(self):
        denied = f"owl:sourceIndividual {self.thing()} ; owl:assertionProperty {self.link()}"
        target = self.value()
        denied += f" ; owl:{'targetValue' if target in LITERALS else 'targetIndividual'} {target}"
        return self.one_of(
            *[lambda: f"{self.thing()} {self.link()} {self.value()}"] * 20,
            *[lambda: f"{self.thing()} a {self.kind(0.1)}"] * 14,
            *[lambda: f"{self.thing()} owl:sameAs {self.thing()}"] * 3,
            lambda: "{} owl:differentFrom {}".format(*self.random.sample([":a", ":b", ":c"], 2)),
            lambda: self.one_of(
                lambda: f"[] a owl:NegativePropertyAssertion ; {denied}",
                lambda: "[] a owl:AllDifferent ; owl:members ( :a :b :c )",
                lambda: "[] a owl:AllDifferent ; owl:distinctMembers ( :b :a )",
            ),
        )


def prov_document(seed):
    """Axioms and data in which some classes and properties are PROV's."""
    pick = random.Random(-seed).sample
    classes = pick(["prov:Entity", "prov:Activity"], 1 + seed % 2)
    properties = pick(["prov:wasDerivedFrom", "prov:wasDerivedFrom", "prov:used"], 1)
    axioms, data = Maker(seed, classes, properties).document()
    return axioms, data + ":z0 a prov:Entity .\n"
