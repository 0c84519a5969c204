"""Executors read every statement of every part, or name what they could not."""

import bz2
import gzip
import lzma
from contextlib import closing

import pytest
from pyoxigraph import BlankNode

from semantica_conformance import ConformanceError, validate
from semantica_conformance.engines.gathering import gather
from semantica_conformance.inputs.reading import Document
from tests.support import needs_extra

pytestmark = [needs_extra("pyspark"), pytest.mark.xdist_group("spark")]


def lines(name, size=3):
    return "".join(f'<urn:{name}:{n}> <urn:p> "a {n}" .\n' for n in range(size)).encode()


def read(spark, *paths, **options):
    with closing(gather(paths, spark=spark, **options)) as gathered:
        [source] = gathered.sources
        return set(source.open().statements()), gathered.passed_over


def refusal(*paths, **options):
    [result] = validate(*paths, **options).results
    assert result.verdict == "error"
    return result.reason


def test_a_folder_is_one_dump(spark, tmp_path):
    (tmp_path / "day=1").mkdir()
    parts = {
        "a [1] é%20.nt": b"\xef\xbb\xbf# one\r\n\r\n_:x <urn:p> <urn:\\u0041> .\r\n",
        "b.nq.gz": gzip.compress(b'_:x <urn:p> "b c"@en _:g .\n') + gzip.compress(lines("b")),
        "c.nt.bz2": bz2.compress(lines("c")),
        "d.nt.xz": lzma.compress(lines("d")),
        "day=1/part-00000": lines("a").rstrip(),
        "empty.nt": b"",
    }
    others = {"_SUCCESS": b"", "README.md": b"Hello", "old.nt": lines("old")}
    for name, content in (parts | others).items():
        (tmp_path / name).write_bytes(content)
    found, passed_over = read(spark, tmp_path, exclude=["old.*"])
    expected = {quad for name in parts for quad in Document(tmp_path / name).quads()}
    assert {str(quad).replace("-part0", "") for quad in found} == set(map(str, expected))
    assert passed_over.keys() == {str(tmp_path / name) for name in others}


def test_merged_files_keep_their_blank_nodes_apart(spark, tmp_path):
    for name in ("a.nt", "b.nt", "c.ttl"):
        (tmp_path / name).write_text("_:x <urn:p> _:x .\n")
    found, _ = read(spark, f"{tmp_path.as_uri()}/*.nt", tmp_path / "c.ttl", merge=True)
    assert len(found) == 3
    assert all(type(quad.subject) is BlankNode and quad.subject == quad.object for quad in found)


@pytest.mark.parametrize("bad", [b"<urn:a b> <urn:p> 1 .\n", b'<urn:a> <urn:p> "\xe9" .\n'])
def test_a_bad_line_is_named_whichever_split_holds_it(bad, spark, tmp_path):
    (path := tmp_path / "data.nt").write_bytes(lines("a", 700) + bad + lines("b", 200) + bad)
    spark.conf.set("spark.sql.files.maxPartitionBytes", 8000)
    try:
        reason = refusal(path, spark=spark)
    finally:
        spark.conf.unset("spark.sql.files.maxPartitionBytes")
    assert f"{path}:701:" in reason
    assert reason == refusal(path)


_BZ2, _GZ = bz2.compress(lines("a")), gzip.compress(lines("a", 500))
BROKEN = {
    "cut.nt.gz": _GZ[:-8],
    "later.nt.gz": _GZ + b"\0\1" + _GZ[2:],
    "later.nt.bz2": _BZ2 + b"\0" * 12 + bz2.compress(lines("b"))[12:],
    "_hidden.nt": lines("a"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_part_that_would_be_read_in_part_is_refused(name, spark, tmp_path):
    (tmp_path / "sound.nt").write_bytes(lines("sound"))
    (tmp_path / name).write_bytes(BROKEN[name])
    assert name in refusal(tmp_path, spark=spark, profiles=["time"])


def test_what_is_not_there(spark, tmp_path):
    assert "No such file" in refusal(tmp_path / "*.nt", spark=spark)
    assert "holds no RDF" in refusal(tmp_path, spark=spark)
    [result] = validate("s3a://key:secret@bucket/a.nt", spark=spark).results
    assert "secret" not in f"{result.source} {result.reason}"


@pytest.mark.parametrize(
    ("sources", "options", "message"),
    [
        (["a.nt"], {"engine": "spark"}, "goes with --spark"),
        (["a.nt"], {"engine": "duckdb", "spark": "local"}, "goes with --spark"),
        (["a.nt"], {"spark": "local", "store": "store"}, "leave out --store"),
        (["-"], {"spark": "local"}, "only files"),
        (["a.nt"], {"spark": object()}, "SparkSession"),
    ],
)
def test_wrong_usage(sources, options, message):
    with pytest.raises(ConformanceError, match=message):
        validate(*sources, **options)
