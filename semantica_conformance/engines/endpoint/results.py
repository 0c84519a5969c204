"""Reads one response to a SELECT, and refuses any that is not whole."""

import json
import re
from dataclasses import dataclass
from functools import lru_cache
from http import HTTPStatus
from typing import Any

from pyoxigraph import (
    BaseDirection,
    BlankNode,
    Literal,
    NamedNode,
    QueryResultsFormat,
    QuerySolutions,
    RdfFormat,
    Triple,
    parse,
    parse_query_results,
)

from semantica_conformance.engines.endpoint.http import (
    Connection,
    EndpointError,
    RequestFailed,
    Response,
)
from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.rdf.terms import Row, Term

STORE_NODE = "nodeID://"
"""How a store that shows its own identifiers for blank nodes begins them."""
_FITS_IN_A_QUERY = re.compile(r'[^<>"{}|^`\\\x00-\x20]*')


@dataclass(frozen=True)
class Page:
    variables: list[str]
    rows: list[Row]
    capped: bool
    """Whether the server said that it stopped at its row cap."""
    lasting_labels: bool
    """Whether blank nodes carry the store's own identifiers."""
    server: str


def read_page(response: Response, connection: Connection) -> Page:
    url, headers = connection.endpoint.url, response.headers
    if response.status == HTTPStatus.PARTIAL_CONTENT or "X-SQL-State" in headers:
        words = headers.get("X-SQL-Message", "").partition("Activity:")[0]
        sign = headers.get("X-SQL-State", f"HTTP {response.status}")
        raise IncompleteAnswer(
            f"the endpoint gave a partial answer ({connection.quote(f'{sign} {words}')})"
        )
    if response.is_web_page:
        raise EndpointError(
            f"{connection.endpoint.name} answered with an HTML page, not SPARQL results: "
            "check that this is the query URL and that it needs no login"
        )
    media_type = response.media_type
    try:
        variables, rows = (_xml if media_type.endswith("xml") else _json)(response.body)
    except (ValueError, LookupError, TypeError, AttributeError, SyntaxError, RecursionError):
        cause = f"sent an answer that is cut off or is not SPARQL results ({media_type})"
        raise RequestFailed(url, connection.quote(cause)) from None
    cap = headers.get("X-SPARQL-MaxRows", "")
    return Page(
        variables,
        rows,
        capped=cap.isdecimal() and len(rows) >= int(cap),
        lasting_labels=f'"bnode", "value": "{STORE_NODE}'.encode() in response.body,
        server=headers.get("Server", ""),
    )


def _xml(body: bytes) -> tuple[list[str], list[Row]]:
    solutions = parse_query_results(body, QueryResultsFormat.XML)
    if not (isinstance(solutions, QuerySolutions) and body.rstrip().endswith(b"sparql>")):
        raise ValueError
    names = [variable.value for variable in solutions.variables]
    return names, [
        {name: term for name, term in zip(names, solution, strict=True) if term is not None}
        for solution in solutions
    ]


def _json(body: bytes) -> tuple[list[str], list[Row]]:
    # Oxigraph's parser would reject such a store's blank-node labels.
    document = json.loads(body)
    variables, bindings = document["head"]["vars"], document["results"]["bindings"]
    if not isinstance(bindings, list):
        raise TypeError
    return variables, [{name: _term(term) for name, term in row.items()} for row in bindings]


def _term(term: dict[str, Any]) -> Term:
    value = term["value"]
    match term["type"]:
        case "uri":
            return _iri(value)
        case "bnode":
            label = value.removeprefix(STORE_NODE)
            return BlankNode(re.sub("[^a-zA-Z0-9]", lambda odd: f"_{ord(odd[0]):x}_", label))
        case "literal" | "typed-literal" if term.get("xml:lang"):
            direction = BaseDirection(term["its:dir"]) if "its:dir" in term else None
            return Literal(value, language=term["xml:lang"], direction=direction)
        case "literal" | "typed-literal":
            return Literal(value, datatype=_iri(term["datatype"]) if "datatype" in term else None)
        case "triple":
            parts: list[Any] = [_term(value[part]) for part in ("subject", "predicate", "object")]
            return Triple(*parts)
    raise ValueError


@lru_cache(maxsize=4096)
def _iri(text: str) -> NamedNode:
    try:
        return NamedNode(text)
    except ValueError:
        if not _FITS_IN_A_QUERY.fullmatch(text):
            raise IncompleteAnswer(f"the endpoint holds a malformed IRI, {text[:200]!r}") from None
    # Stores keep relative names, such as <mygraph>. Only a lenient parser makes a term of one.
    [quad] = parse(f"<{text}> <{text}> <{text}> .", RdfFormat.N_TRIPLES, lenient=True)
    iri: NamedNode = quad.predicate
    return iri
