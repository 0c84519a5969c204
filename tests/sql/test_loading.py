"""DuckDB holds exactly what the parser reads, however it got there."""

import gzip
import io
import logging
import random
import sys

import pytest
from pyoxigraph import RdfFormat

from semantica_conformance.engines import gathering, loading
from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.engines.sql import database, numbering
from semantica_conformance.engines.sql.duck import DuckEngine
from semantica_conformance.engines.sql.layout import parsed
from semantica_conformance.errors import ConformanceError, IncompleteAnswer
from semantica_conformance.inputs import streams
from semantica_conformance.inputs.reading import Document
from semantica_conformance.validation import validate
from tests.sql.support import EVERYTHING

NODES = ["<urn:a>", "<urn:b>", "<urn:é>", "_:x", "_:y.z"]
PLAIN = [*NODES, '"a b ."', '""', '"a <urn:g>"', r'"\" <urn:g>"@en', '"01"^^<urn:t>', '"( )"']
ODD = [
    *("<a>", "<urn:a b>", r"<urn:\u0061>", "<urn:a><urn:b>", "_:", "_:x.", ".", "", "#", "a", "1"),
    *('"a"@EN', '"a"@en-abcdefghijk', r'"\u00e9"', '"a\tb"', r'"a\tb"', '"a', '<a"', "\x01", "\r"),
    '"a"^^<http://www.w3.org/2001/XMLSchema#string>',
    '<<( <urn:a> <urn:b> "c d" )>>',
    "<urn:a> . #",
    *(
        "<urn:%zz>",
        "<urn:a",
        "urn:a>",
        "<>",
        '"a"b"',
        '"""a"""',
        '"a"^^<t>',
        '"\x7f"',
        '"é"@en--ltr',
    ),
]


def random_lines(chance, *, graphs):
    for _ in range(chance.randrange(1, 5)):
        words = [chance.choice(NODES), chance.choice(NODES[:3]), chance.choice(PLAIN)]
        words += [chance.choice(NODES)] * (chance.random() < graphs) + ["."]
        if chance.random() < 0.3:
            place = chance.randrange(len(words) + 1)
            words[place : place + chance.randrange(2)] = [chance.choice(ODD + PLAIN)]
        yield " ".join(words) + "\n"


def outcome(read):
    try:
        return {str(quad) for quad in read() if "illFormed" not in str(quad)}
    except ConformanceError as error:
        return str(error)


def numbered(document, taken):
    batches = []
    intake = numbering.Numbering(0, batches.append)
    intake.add(document.quads(lambda *block: taken.append(intake.skim(*block)) or taken[-1]))
    terms = ["", *b"".join(batch.terms for batch in batches).decode().split("\n")]
    rows = (row for batch in batches for row in batch.statements.T.tolist())
    return parsed(" ".join(terms[(n + 1) % (1 << 61)] for n in row) + " .\n" for row in rows)


@pytest.mark.parametrize("syntax", ["nt", "nq"])
def test_skimming_changes_neither_statements_nor_errors(syntax, tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "_BLOCK", 40)
    path, taken = tmp_path / f"data.{syntax}", []
    for seed in range(5000 if EVERYTHING else 300):
        lines = random_lines(random.Random(seed), graphs=0.5 if syntax == "nq" else 0.03)
        path.write_bytes("".join(lines).encode())
        expected = outcome(Document(path).quads)
        assert outcome(lambda: numbered(Document(path), taken)) == expected, path.read_text()
    assert 0.3 < sum(taken) / len(taken) < 0.9


def test_a_deep_triple_term_is_left_to_the_parser():
    line = b"<urn:a> <urn:a> " + b"<<( <urn:a> <urn:a> " * 10**5 + b"<urn:a>" + b" )>>" * 10**5
    assert not numbering.Numbering(0, print).skim(line + b" .\n", RdfFormat.N_TRIPLES)


def test_a_term_that_was_forgotten_keeps_one_number(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "_BLOCK", 100)
    monkeypatch.setattr(numbering, "MOST_REMEMBERED", 5)
    lines = [f'<urn:s{n % 7}> <urn:p{n % 2}> "{n % 5}" <urn:g{n % 3}> .\n' for n in range(300)]
    (path := tmp_path / "data.nq").write_text("".join(lines))
    engine = loading.load_document(Document(path), "duckdb")
    assert sorted(f"{quad} .\n" for quad in engine.statements()) == sorted(set(lines))
    assert list(engine.rows("SELECT count(*) FROM terms")) == [(7 + 2 + 5 + 3,)]


@pytest.mark.parametrize(("size", "kind"), [(5, EmbeddedSource), (6, DuckEngine)])
def test_auto_goes_by_the_number_of_statements(size, kind, tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "MOST_FOR_OXIGRAPH", 10)
    monkeypatch.setattr(streams, "_BLOCK", 30)
    half = "".join(f"<urn:s{n}> <urn:p> _:o .\n" for n in range(size)).encode()
    whole = half + half.replace(b"urn:p", b"urn:q")
    (parts := tmp_path / "parts").mkdir()
    for name in ("a.nt", "b.nt"):
        (parts / name).write_bytes(half)
    (tmp_path / "whole.nt.gz").write_bytes(gzip.compress(whole))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(whole))))
    for given in (tmp_path / "whole.nt.gz", "-", parts):
        [pending] = gathering.gather([given], merge=True).sources
        source = pending.open()
        assert (type(source), len(set(source.statements()))) == (kind, 2 * size)


def test_nothing_is_downloaded():
    engine = DuckEngine()
    settings = ("autoinstall_known_extensions", "autoload_known_extensions")
    asked = ", ".join(f"current_setting('{name}')" for name in settings)
    assert list(engine.rows(f"SELECT {asked}")) == [(False, False)]


def test_running_out_of_memory_is_no_answer(monkeypatch):
    monkeypatch.setenv(database.MEMORY_VARIABLE, "50MB")
    with pytest.raises(IncompleteAnswer, match="more than 50 MB"):
        list(DuckEngine().rows("SELECT len(list(range)) FROM range(100_000_000)"))
    monkeypatch.setenv(database.MEMORY_VARIABLE, "plenty")
    with pytest.raises(ConformanceError, match="such as 4GB"):
        DuckEngine()


def test_progress_is_a_share_of_the_file_and_of_the_checks(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(streams, "_BLOCK", 2048)
    lines = (f"<urn:e{n}> <http://www.w3.org/ns/prov#used> <urn:a> .\n" for n in range(400))
    (path := tmp_path / "data.nt").write_text("".join(lines))
    with caplog.at_level(logging.INFO, "semantica_conformance.progress"):
        validate(path)
    for step in ("Reading", "Checking"):
        said = [each for each in caplog.messages if each.startswith(step) and "%" in each]
        shares = [int(each.split()[-1].removesuffix("%")) for each in said]
        assert (len(shares) > 3, sorted(shares), shares[-1]) == (True, shares, 100)
