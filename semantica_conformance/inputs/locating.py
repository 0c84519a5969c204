"""Finds where statements are written, by reading their documents a second time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from io import TextIOWrapper

from pyoxigraph import RdfFormat

from semantica_conformance.inputs import syntaxes
from semantica_conformance.inputs.origins import Origin
from semantica_conformance.inputs.positions import Placed, Wanted
from semantica_conformance.inputs.streams import unpacked
from semantica_conformance.inputs.syntaxes import Family
from semantica_conformance.inputs.twins import paired
from semantica_conformance.rdf.naming import is_made_up


class Places:
    """Statements are given as N-Triples without the final dot."""

    def __init__(self, statements: set[str], around: Sequence[tuple[str, str]]) -> None:
        """`around` has every statement, with its graph, that their nameless nodes lead to."""
        self._statements, self._around = statements, around
        self._nameless: list[Placed] = []
        self._taken: set[str] = set()
        self.found: dict[str, list[Placed]] = defaultdict(list)
        self.unread: dict[str, str] = {}
        """The documents that could not be read again, each with the reason."""

    def search(self, parts: Sequence[Origin], others: Iterable[Origin]) -> None:
        """`parts` were read as one document, and `others` with new labels for all blank nodes."""
        if not self._statements:
            return
        has_blanks = len(parts) > 1 and any("_:" in each for each in self._statements)
        statements = self._statements.union(statement for statement, _ in self._around)
        wanted = Wanted(statements, blanks=has_blanks or bool(self._around))
        for origin in parts:
            self._read(origin, wanted, keeps_labels=True)
        self._pair()
        if not self._statements <= self.found.keys():
            self._nameless = []
            for origin in others:
                self._read(origin, wanted, keeps_labels=False)
            self._pair()

    def _read(self, origin: Origin, wanted: Wanted, *, keeps_labels: bool) -> None:
        try:
            places = list(_positions(origin, wanted))
        # Whatever goes wrong with a file that has been read before, the verdict stands.
        except (OSError, SyntaxError, ValueError, LookupError, RecursionError) as error:
            self.unread[origin.name] = str(getattr(error, "strerror", None) or error)
            return
        labels: set[str] = set()
        number = f"_:?{id(origin)}"
        for place in places:
            if wanted.blanks and "_:" in place.statement:
                terms = place.statement.split(" ", 2)
                labels.update(blank := [term for term in terms if term.startswith("_:")])
                # As in a merge, a label is kept unless an earlier part has it.
                lost = {b for b in blank if b[2] == "?" or b in self._taken or not keeps_labels}
                statement = " ".join(number + term if term in lost else term for term in terms)
                place = place._replace(statement=statement)
                if lost or any(map(_is_nameless, blank)):
                    self._nameless.append(place)
            if place.statement in wanted.statements:
                self.found[place.statement].append(place)
        self._taken |= labels

    def _pair(self) -> None:
        lacking = {statement for statement, _ in self._around} - self.found.keys()
        for statement, place in (
            paired(self._around, self._nameless, _is_nameless) if lacking else ()
        ):
            if statement in lacking:
                self.found[statement].append(place)


def _is_nameless(term: str) -> bool:
    return term.startswith("_:") and (term[2] == "?" or bool(is_made_up(term[2:])))


def _positions(origin: Origin, wanted: Wanted) -> Iterator[Placed]:
    head, stream = unpacked(origin.blocks())
    family = syntaxes.family(origin.syntax, origin.extension, head)
    if family is Family.TURTLE:
        syntax = syntaxes.turtle_format(origin.syntax, head)
        if syntax in (RdfFormat.N_TRIPLES, RdfFormat.N_QUADS):
            from semantica_conformance.inputs.turtle.lines import line_positions

            return line_positions(origin.name, TextIOWrapper(stream, "utf-8"), wanted)
        from semantica_conformance.inputs.turtle.positions import turtle_positions

        text = TextIOWrapper(stream, "utf-8", newline="")
        return turtle_positions(origin.name, text, origin.base, wanted)
    if not (content := stream.read()).strip():
        return iter(())
    if family is Family.XML:
        from semantica_conformance.inputs.xml.positions import xml_positions

        return xml_positions(origin.name, content, origin.base, wanted)
    if family is Family.JSON:
        from semantica_conformance.inputs.json.positions import json_positions

        return json_positions(origin, content, wanted)
    from semantica_conformance.inputs.prov.positions import prov_n_positions

    return prov_n_positions(origin.name, content, wanted)
