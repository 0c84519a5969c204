"""Spells queries so that Virtuoso can compile them.

Its compiler multiplies every join out over the branches of a UNION, which takes minutes when
each pattern has a dozen spellings. One pattern with a list of terms costs it nothing.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from semantica_conformance.rdf.vocabulary import RDF
from semantica_conformance.sparql.patterns import Atom, Slot


class Compacted(NamedTuple):
    atom: Atom
    test: str
    """The FILTER that lists the terms, if the atom has a variable in their place."""
    choices: dict[tuple[str, Slot], int]
    """For that variable's name and each of its values, the position of the atom it stands for."""


def compacted(
    atoms: Sequence[Atom], fresh: Callable[[], str], *, traced: bool
) -> Iterator[Compacted]:
    """One atom for all those that differ only in their property or class.

    When traced, even a lone term gets a variable, which shows in a row that its atom matched.
    A BIND would say the same, but Virtuoso drops a FILTER that follows a UNION of BINDs.
    """
    alike: dict[tuple[str, Atom], dict[Slot, int]] = defaultdict(dict)
    for position, atom in enumerate(atoms):
        is_typing = atom.predicate == RDF.type and not isinstance(atom.object, str)
        slot = "object" if is_typing else "predicate"
        alike[slot, atom._replace(**{slot: "?"})][getattr(atom, slot)] = position
    for (slot, atom), terms in alike.items():
        if len(terms) == 1 and not traced:
            yield Compacted(atom._replace(**{slot: next(iter(terms))}), "", {})
        else:
            variable = fresh()
            yield Compacted(
                atom._replace(**{slot: variable}),
                f" FILTER({variable} IN ({', '.join(map(str, terms))}))",
                {(variable[1:], term): position for term, position in terms.items()},
            )
