"""Writes seeded documents in awkward layouts, and notes where each statement went."""

import json
import random
from itertools import count, pairwise
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from semantica_conformance.rdf.vocabulary import RDF, XSD
from tests.inputs.support import EX, prov_json, prov_n, prov_xml, rdf_xml

DECOYS = ['ex:a ex:p "x" .', "[ ( { <", "] ; } , .", "é 日本 😀", "'''", "@prefix ex: <urn:no> ."]
NAMES = {
    "ex:a": "a",
    f"<{EX}a>": "a",
    "<a>": "a",
    ":b.c": "b.c",
    "ex:résumé": "résumé",
    f"<{EX}r\\u00E9sum\\u00E9>": "résumé",
    "ex:x\\,y": "x,y",
    "<d#e>": "d#e",
    "base:1": "1",
    "ex:": "",
}
LITERALS = {
    '"x"': Literal("x"),
    "'x'": Literal("x"),
    '"x"^^xsd:string': Literal("x"),
    '"a # b . ]"@en-GB': Literal("a # b . ]", language="en-gb"),
    '"""one\n"two" .\nex:a ex:p [ 😀"""': Literal('one\n"two" .\nex:a ex:p [ 😀'),
    "'''it's\r\n# _:x'''": Literal("it's\r\n# _:x"),
    '"q\\"\\\\\\t\\u00e9"': Literal('q"\\\té'),
    '""': Literal(""),
    f'"{"long " * 70}"': Literal("long " * 70),
    "007": Literal("007", datatype=XSD.integer),
    "-1.50": Literal("-1.50", datatype=XSD.decimal),
    "1e3": Literal("1e3", datatype=XSD.double),
    "true": Literal("true", datatype=XSD.boolean),
    '"01"^^xsd:int': Literal("01", datatype=XSD.int),
}
VERBS = {"a": RDF.type, "ex:p": NamedNode(EX + "p"), "<q>": NamedNode(EX + "q")}


class Written(NamedTuple):
    """A blank node is a number, or its label."""

    subject: object
    predicate: NamedNode
    value: object
    graph: object
    starts: tuple[int, ...]
    end: int


class Turtle:
    def __init__(self, seed, *, graphs):
        self.random, self.text, self.written = random.Random(seed), "", []
        self._numbers, self._graph = count(), None
        self._newline = self.random.choice(["\n", "\r\n", "\r"])
        for directive in (
            f"@prefix ex: <{EX}> .",
            f"PREFIX : <{EX}>",
            f"@base <{EX}> .",
            "prefix base: <>",
            f"@prefix xsd:<{XSD.iri}>.",
        ):
            self._put(directive)
        for _ in range(self.random.randint(1, 4)):
            if in_graph := graphs and self.random.random() < 0.6:
                self._put(self.random.choice(["GRAPH", "graph", ""]))
                self._graph = self._name()[0]
                self._put("{")
            for _ in range(self.random.randint(1, 4)):
                subject, start, _ = self._node(2, may_be_literal=False)
                self._properties(subject, 2, start)
                self._put(".")
            if in_graph:
                self._put("}")
                self._graph = None

    def _put(self, token):
        comment = f" # {self.random.choice(DECOYS)}{self._newline}"
        self.text += self.random.choice([" ", " ", " ", "\t", self._newline + "  ", comment])
        self.text += token
        return len(self.text) - len(token), len(self.text)

    def _name(self):
        token = self.random.choice(list(NAMES))
        return NamedNode(EX + NAMES[token]), *self._put(token)

    def _node(self, depth, *, may_be_literal=True):
        """The term, and the span of its first token."""
        roll = self.random.random()
        if roll < 0.3 and depth:
            node, span = next(self._numbers), self._put("[")
            if self.random.random() < 0.8:
                self._properties(node, depth - 1)
            self._put("]")
            return node, *span
        if roll < 0.38 and depth:
            span = self._put("(")
            cells = [*(next(self._numbers) for _ in range(self.random.randrange(3))), RDF.nil]
            for cell, following in pairwise(cells):
                member, start, end = self._node(depth - 1)
                self._note(cell, RDF.first, member, (start,), end)
                self._note(cell, RDF.rest, following, (start,), len(self.text))
            self._put(")")
            return cells[0], *span
        if roll < 0.48:
            label = self.random.choice(["_:x", "_:y.z"])
            return label, *self._put(label)
        if roll < 0.75 and may_be_literal:
            token = self.random.choice(list(LITERALS))
            return LITERALS[token], *self._put(token)
        return self._name()

    def _properties(self, subject, depth, subject_start=None):
        for number in range(self.random.randint(1, 3)):
            if number:
                self._put(self.random.choice([";", "; ;"]))
            verb = self.random.choice(list(VERBS))
            starts = (self._put(verb)[0], *[subject_start] * (not number))
            for place in range(self.random.randint(1, 2)):
                if place:
                    self._put(",")
                value, start, end = self._node(depth)
                self._note(subject, VERBS[verb], value, (start,) if place else starts, end)

    def _note(self, subject, predicate, value, starts, end):
        self.written.append(Written(subject, predicate, value, self._graph, starts, end))


class Lines:
    def __init__(self, seed, *, graphs):
        chance, self.text, self.written = random.Random(seed), "", []
        newline = chance.choice(["\n", "\r\n", "\r"])
        nodes = {t: NamedNode(EX + name) for t, name in NAMES.items() if t.startswith(f"<{EX}")}
        nodes |= {"_:x": "_:x", f"_:{'c0ffee' * 5}": f"_:{'c0ffee' * 5}"}
        values = nodes | {str(literal): literal for literal in LITERALS.values()}
        values[f'"x"^^{XSD.string}'] = Literal("x")
        for _ in range(20):
            self.text += chance.choice(["", "", " \t", f"# {chance.choice(DECOYS)}{newline}"])
            subject, value = chance.choice(list(nodes)), chance.choice(list(values))
            predicate = chance.choice(list(VERBS.values()))
            graph = chance.choice([None, NamedNode(EX + "g")]) if graphs else None
            start, gap = len(self.text), chance.choice([" ", " ", "\t", "  "])
            self.text += gap.join(map(str, filter(None, [subject, predicate, value, graph, "."])))
            place = (start,), len(self.text)
            self.written.append(Written(nodes[subject], predicate, values[value], graph, *place))
            self.text += chance.choice(["", "", " # <a> ."]) + newline


def with_usages(seed, extension):
    """A document of usages that differ only in their roles, and the text that holds each role."""
    chance = random.Random(seed)
    newline = chance.choice(["\n", "\r\n"])
    roles = [f"role {n} {chance.choice(['é 日本 😀', '{ ) ]', 'used(ex:a)'])}" for n in range(6)]

    def gap():
        return chance.choice([" ", "\t", newline, newline + "   "])

    def spread(*parts):
        return "".join(part + gap() for part in parts[:-1]) + parts[-1]

    def listed(parts, *comments):
        return "".join(gap() + chance.choice(["", *comments]) + part for part in parts)

    in_xml = ("<!-- <prov:used> é -->", "<?note <a> ?>")
    if extension == "provn":
        held = [spread("used(ex:a,", "ex:e, -,", f'[prov:role="{role}"]', ")") for role in roles]
        comments = f"// used(ex:a, ex:e, -){newline}", "/* é ) ( */"
        bundle = f" bundle ex:b {listed(held[3:], *comments)} endBundle"
        text = prov_n(listed(held[:3], *comments) + bundle)
    elif extension == "provx":
        parts = '<prov:activity prov:ref="ex:a"/>', '<prov:entity prov:ref="ex:e"/>'
        held = [
            spread("<prov:used>", *parts, f"<prov:role>{role}</prov:role>", "</prov:used>")
            for role in roles
        ]
        text = prov_xml(listed(held, *in_xml))
    elif extension == "rdf":
        held = [spread("<prov:hadRole", f"><![CDATA[{role}]]></prov:hadRole>") for role in roles]
        nodes = (
            f'<prov:qualifiedUsage rdf:parseType="Resource">{listed([each], *in_xml)}'
            "</prov:qualifiedUsage>"
            for each in held
        )
        text = rdf_xml(f'<prov:Activity rdf:about="{EX}a">{listed(nodes)}</prov:Activity>')
    else:
        key = "prov:role" if extension == "json" else "prov:hadRole"
        written = (json.dumps(role, ensure_ascii=False) for role in roles)
        held = [spread("{", '"prov:activity": "ex:a",', f'"{key}":', r, "}") for r in written]
        if extension == "json":
            members = ",".join(f'{gap()}"_:{9 - n}": {each}' for n, each in enumerate(held))
            text = prov_json(f'"used": {{{members}}}')
        else:
            context = json.dumps({"prov": "http://www.w3.org/ns/prov#", "ex": EX})
            members = ",".join(gap() + each for each in held)
            text = f'{{"@context": {context}, "@id": "ex:a", "prov:qualifiedUsage": [{members}]}}'
    return text, dict(zip(roles, held, strict=True))
