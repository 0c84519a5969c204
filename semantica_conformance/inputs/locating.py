"""Finds where statements are written, by reading their documents a second time."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from io import TextIOWrapper
from itertools import count

from pyoxigraph import RdfFormat

from semantica_conformance.inputs import syntaxes
from semantica_conformance.inputs.origins import Origin
from semantica_conformance.inputs.positions import Placed, Wanted
from semantica_conformance.inputs.streams import unpacked
from semantica_conformance.inputs.syntaxes import Family
from semantica_conformance.inputs.twins import is_nameless, paired
from semantica_conformance.results.locations import Location


class Places:
    """Statements are given as N-Triples without the final dot."""

    def __init__(self, statements: set[str], around: Sequence[tuple[str, str]]) -> None:
        """`around` has every statement, with its graph, that their nameless nodes lead to."""
        self._statements, self._around = statements, around
        self._readings = count()
        self._taken: set[str] = set()
        self._first: dict[str, Placed] = {}
        self._later: dict[tuple[str, str], Placed] = {}
        self.unread: dict[str, str] = {}
        """The documents that could not be read again, each with the reason."""

    def location(self, statement: str, graph: str) -> Location | None:
        """Where it is first written: in that graph, if it is there."""
        if (place := self._first.get(statement)) and place.graph != graph:
            place = self._later.get((statement, graph), place)
        return place.location if place else None

    def search(self, parts: Sequence[Origin], others: Iterable[Origin]) -> None:
        """`parts` were read as one document, and `others` with new labels for all blank nodes."""
        has_blanks = len(parts) > 1 and any("_:" in each for each in self._statements)
        owned = [statement for statement, _ in self._around]
        wanted = Wanted(self._statements, owned, blanks=has_blanks or bool(owned))
        for origins, keeps_labels in ((parts, True), (others, False)):
            nameless: list[Placed] = []
            for origin in () if self._statements <= self._first.keys() else origins:
                nameless += self._read(origin, wanted, keeps_labels=keeps_labels)
            if nameless and (lacking := self._statements - self._first.keys()):
                for statement, place in paired(self._around, nameless, lacking):
                    self._note(statement, place)

    def _read(self, origin: Origin, wanted: Wanted, *, keeps_labels: bool) -> list[Placed]:
        """Notes what it can, and gives the statements that have nameless nodes."""
        try:
            places = list(_positions(origin, wanted))
        # Whatever goes wrong with a file that has been read before, the verdict stands.
        except (OSError, SyntaxError, ValueError, LookupError, RecursionError) as error:
            self.unread[origin.name] = str(getattr(error, "strerror", None) or error)
            return []
        nameless, labels, number = [], set(), next(self._readings)

        @cache
        def own(term: str) -> str:
            """As in a merge, a label is kept unless an earlier part has it."""
            labels.add(term)
            is_kept = keeps_labels and term[2] != "?" and term not in self._taken
            return term if is_kept else f"_:?{number}{term}"

        for place in places:
            statement = place.statement
            if wanted.blanks and "_:" in statement:
                subject, predicate, value = statement.split(" ", 2)
                subject = own(subject) if subject[0] == "_" else subject
                value = own(value) if value[0] == "_" else value
                statement = f"{subject} {predicate} {value}"
                if is_nameless(subject) or is_nameless(value):
                    nameless.append(Placed(statement, place.graph, place.location))
            if statement in self._statements:
                self._note(statement, place)
        self._taken |= labels
        return nameless

    def _note(self, statement: str, place: Placed) -> None:
        if self._first.setdefault(statement, place).graph != place.graph:
            self._later.setdefault((statement, place.graph), place)


def _positions(origin: Origin, wanted: Wanted) -> Iterator[Placed]:
    head, stream = unpacked(origin.blocks())
    family = syntaxes.family(origin.syntax, origin.extension, head)
    if family is Family.TURTLE:
        syntax = syntaxes.turtle_format(origin.syntax, head)
        if syntax in (RdfFormat.N_TRIPLES, RdfFormat.N_QUADS):
            from semantica_conformance.inputs.turtle.lines import line_positions

            def lines() -> TextIOWrapper:
                return TextIOWrapper(unpacked(origin.blocks())[1], "utf-8")

            return line_positions(origin.name, lines, wanted, has_graphs=syntax.supports_datasets)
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
