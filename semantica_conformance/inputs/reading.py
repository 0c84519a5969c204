"""Reads files and standard input. Reading makes no network request."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from io import BufferedReader
from pathlib import Path

from pyoxigraph import BlankNode, Quad, Triple

from semantica_conformance.errors import ConformanceError
from semantica_conformance.files import shown
from semantica_conformance.inputs import syntaxes
from semantica_conformance.inputs.declarations import Declarations
from semantica_conformance.inputs.held import Held, Readable
from semantica_conformance.inputs.origins import Origin
from semantica_conformance.inputs.read_errors import TOO_LONG, explained
from semantica_conformance.inputs.streams import opened
from semantica_conformance.inputs.syntaxes import SYNTAXES, Family
from semantica_conformance.inputs.turtle.documents import Skim, turtle_quads

STANDARD_INPUT = "-"


class Document:
    """One file, standard input, or what a caller holds.

    `contexts` gives a file for the URL of a JSON-LD context.
    """

    def __init__(
        self,
        path: Readable,
        *,
        input_format: str | None = None,
        contexts: Mapping[str, str | Path] | None = None,
    ) -> None:
        if input_format is not None and input_format not in SYNTAXES:
            raise ConformanceError(f"unknown syntax '{input_format}': use {', '.join(SYNTAXES)}")
        self.held = path if isinstance(path, Held) else None
        if isinstance(path, Held):
            self.path, self.name = path.path, path.name
        else:
            self.path = None if path == STANDARD_INPUT else Path(path)
            self.name = "<stdin>" if self.path is None else shown(path)
        self.base = (self.path or Path("stdin")).absolute().as_uri()
        """What relative IRIs are resolved against."""
        self._declared = Declarations()
        self.prefixes = self._declared.prefixes
        """Filled once the quads have been read."""
        self.bundles = self._declared.bundles
        """The graphs that the syntax itself makes bundles. Filled once the quads have been read."""
        self._extension = syntaxes.extension(self.path or Path(self.name))
        self._syntax = input_format or syntaxes.BY_EXTENSION.get(self._extension)
        self._contexts = {url: str(file) for url, file in (contexts or {}).items()}
        self.origins = [Origin(self.name, self.base, self._syntax, self._extension, self._contexts)]
        if self.held and not self.held.rewound:
            self.origins = []

    def quads(self, skim: Skim | None = None) -> Iterator[Quad]:
        """The parser's own output: in RDF, literals and blank node labels are as written.

        What `skim` takes is left out. A subclass that must see every statement does not pass it on.
        """
        head = b""
        try:
            if self.held and self.held.statements:
                yield from self.held.statements(self._declared)
                return
            file = self.held.rewound() if self.held and self.held.rewound else None
            with opened(None if self.held else self.path, self.origins[0], file) as (head, stream):
                family = syntaxes.family(self._syntax, self._extension, head)
                if family is Family.TURTLE:
                    syntax = syntaxes.turtle_format(self._syntax, head)
                    yield from turtle_quads(stream, syntax, self.base, self._declared, skim)
                else:
                    yield from self._read_whole(stream, family)
            yield from self._declared.mendings.traces()
        except SyntaxError as error:
            raise ConformanceError(explained(error, self.name, head, self._syntax)) from error
        except MemoryError as error:
            # This is also how Oxigraph refuses a long token.
            cause = TOO_LONG if "buffer" in str(error) else "there is not enough memory to read it"
            raise ConformanceError(f"{self.name}: {cause}") from error
        except EOFError as error:  # from a caller's own decompressor
            raise ConformanceError(f"{self.name}: {error}") from error
        except OSError as error:
            raise ConformanceError(f"{self.name}: {error.strerror or error}") from error

    def triples(self) -> Iterator[Triple]:
        """The statements, to merge with those of other files, which may use the same labels."""
        fresh: dict[BlankNode, BlankNode] = defaultdict(BlankNode)
        for quad in self.quads():
            subject, value = quad.subject, quad.object
            yield Triple(
                fresh[subject] if isinstance(subject, BlankNode) else subject,
                quad.predicate,
                fresh[value] if isinstance(value, BlankNode) else value,
            )

    def _read_whole(self, stream: BufferedReader, family: Family) -> Iterator[Quad]:
        """Each reader is imported on demand, which keeps start-up short for Turtle."""
        content = stream.read()
        if not content or content.isspace():
            return iter(())
        if family is Family.XML:
            from semantica_conformance.inputs.xml.documents import xml_quads

            return xml_quads(content, self._syntax, self.base, self._declared)
        if family is Family.JSON:
            from semantica_conformance.inputs.json.documents import json_quads

            return json_quads(content, self._syntax, self.base, self._declared, self._contexts)
        from semantica_conformance.inputs.prov.prov_n import prov_n_quads

        return prov_n_quads(content, self._declared)
