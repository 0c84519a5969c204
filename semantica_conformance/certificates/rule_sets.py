"""Digests of what the data is judged by: the shipped rules, and users' own."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from pyoxigraph import Quad, Triple

from semantica_conformance.certificates import relative_iris
from semantica_conformance.certificates.digests import digest_of, hash_of_lines
from semantica_conformance.certificates.model import Files, Kind, Options
from semantica_conformance.checks.catalogue import VOCABULARY
from semantica_conformance.files import read_text
from semantica_conformance.inputs.blank_nodes import apart
from semantica_conformance.inputs.held import Held, Readable
from semantica_conformance.resources import bundled
from semantica_conformance.validation import Validator

OWN_FILES = {"ontologies": "--ontology", "shapes": "--shapes", "queries": "--queries"}

_OF_EVERY_PROFILE = ("axioms", "views", VOCABULARY)


def shipped_digest(options: Options) -> str:
    """Of the queries, shapes and axioms of the profiles or, for evidence, of all that ship."""
    wanted = {*options.profiles, *(_OF_EVERY_PROFILE if options.profiles else ())}
    names = (
        path.relative_to(bundled())
        for folder, pattern in (("queries", "*.rq"), ("shapes", "*.ttl"))
        for path in bundled(folder).rglob(pattern)
    )
    return text_digest(
        (name.as_posix(), read_text(bundled() / name))
        for name in names
        if options.kind is Kind.EVIDENCE or name.parts[1].removesuffix(".ttl") in wanted
    )


def own_files(validator: Validator) -> dict[str, Files]:
    """Digests what the validator holds, which a later change to a file cannot alter."""
    settings = validator.settings
    given = {sort: getattr(settings, sort) for sort in OWN_FILES}
    # What was held in memory has no place, so a verifier must be given all of its sort again.
    paths = {
        sort: () if any(isinstance(one, Held) for one in some) else full_paths(*some)
        for sort, some in given.items()
    }
    digests = {"ontologies": _graph_digest(validator.ontology, paths["ontologies"])}
    if checks := validator.user_checks:
        digests["queries"] = text_digest((query.rule.id, query.text) for query in checks.queries)
        if shapes := checks.shapes:
            # Prefixes count too: sh:sparql may use them, and rules are named with them.
            prefixes = [(p, portable(iri, paths["shapes"])) for p, iri in shapes.prefixes.items()]
            graph = _graph_digest(shapes.triples, paths["shapes"])
            digests["shapes"] = text_digest([("@graph", graph), *prefixes])
    return {sort: Files(digests[sort], paths[sort]) for sort in OWN_FILES if given[sort]}


def imported_files(neighbours: Mapping[Path, Sequence[Quad]]) -> dict[str, Files]:
    """The files that were read only because the data imports them by their paths."""
    paths = full_paths(*sorted(neighbours))
    quads = (quad for path in neighbours for quad in apart(neighbours[path]))
    return {"imports": Files(_graph_digest(quads, paths), paths)} if paths else {}


def full_paths(*paths: str | Path) -> tuple[str, ...]:
    """Without "..", which would stay in some of a file's IRIs, but with links left as they are."""
    return tuple(map(os.path.abspath, paths))


def anchored(given: Iterable[Readable]) -> tuple[Readable, ...]:
    return tuple(one if isinstance(one, Held) else full_paths(one)[0] for one in given)


def text_digest(named_texts: Iterable[tuple[str, str]]) -> str:
    return hash_of_lines(map(json.dumps, named_texts))


def portable(text: str, paths: Sequence[str]) -> str:
    """The text without the folder of these files, which their relative IRIs bring in."""
    return text.replace(_folder(paths), "./") if paths else text


def _graph_digest(triples: Iterable[Triple | Quad], paths: Sequence[str]) -> str:
    moves = [(_folder(paths), relative_iris.FIXED_FOLDER)] if paths else []
    quads = (relative_iris.moved(triple, moves) for triple in triples)
    return digest_of(quads, ", ".join(paths)).sha256


def _folder(paths: Sequence[str]) -> str:
    common = os.path.commonpath([Path(path).parent for path in paths])
    return relative_iris.folder_iri(Path(common))
