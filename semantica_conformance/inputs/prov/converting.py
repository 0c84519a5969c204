"""Turns what the `prov` library reads into PROV-O, and lets it leave nothing out."""

import re
from collections.abc import Callable, Iterator

import prov
from prov._warnings import collect_warnings  # unlike the `warnings` module, safe among threads
from prov.model import ProvDocument
from prov.serializers.provn_lexer import ProvNSyntaxError
from pyoxigraph import Quad

from semantica_conformance.inputs.declarations import Declarations
from semantica_conformance.inputs.prov.stand_ins import BLANK, StandIns
from semantica_conformance.inputs.prov.statements import bundle_names, records_of
from semantica_conformance.inputs.read_errors import ReadError
from semantica_conformance.rdf.vocabulary import SC

_LACKS_ARGUMENT = re.compile(r"(?s)(?:PROV-N statement skipped: )?(.* requires a value for \S+)")
_LOSES_NOTHING = re.compile(r"The element '\S+' carries its prov:ref on a nested")


def converted(read: Callable[[StandIns], ProvDocument], declared: Declarations) -> Iterator[Quad]:
    stand_ins = StandIns(declared.mendings)
    try:
        with collect_warnings() as warnings:
            document = read(stand_ins)
        incomplete = _incomplete([warning for warning, _ in warnings])
        for record in records_of(document, incomplete, stand_ins):
            if isinstance(record, Quad):
                yield record
                continue
            if declared.records is not None:
                declared.records.append(record)
            yield from record.quads
    except ProvNSyntaxError as error:
        raise ReadError(error.message, error.line, error.column) from error
    except UnicodeDecodeError as error:
        raise ReadError.of_decoding(error) from error
    except (prov.Error, ValueError) as error:
        raise ReadError(str(error)) from error
    declared.bundles.update(bundle_names(document))
    for bundle in [document, *document.bundles]:
        for namespace in [bundle.get_default_namespace(), *bundle.get_registered_namespaces()]:
            if namespace is not None and namespace.uri != BLANK:
                declared.prefixes.setdefault(namespace.prefix, namespace.uri)
    declared.prefixes.setdefault("sc", SC.iri)


def _incomplete(warnings: list[str]) -> list[str]:
    """The statements that `prov` skipped for lack of an argument. Any other loss is refused."""
    found = []
    for warning in warnings:
        if incomplete := _LACKS_ARGUMENT.fullmatch(warning):
            found.append(incomplete[1])
        elif not _LOSES_NOTHING.match(warning):
            raise ReadError(
                "part of the document cannot be read, so no verdict is given: "
                f"{warning.rstrip('.')}. Remove that part, or export the document as PROV-O"
            )
    return found
