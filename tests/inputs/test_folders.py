"""Nothing in a folder is passed over unseen."""

import bz2
import gzip
import io
import lzma
import os
import tarfile
import zipfile
from pathlib import Path

import pytest
from xopen import xopen

from semantica_conformance.inputs.folders import list_folder
from semantica_conformance.policy.configuration import read_configuration
from semantica_conformance.validation import validate
from tests.inputs.support import PREFIXES, QUADS, SAMPLES, TURTLE, VALID, quads_in, refusal


def zstandard(content):
    buffer = io.BytesIO()
    with xopen(buffer, "wb", format="zst", threads=0) as stream:
        stream.write(content)
    return buffer.getvalue()


MANIFEST = '{"@context": ["https://w3id.org/bundle/context"], %s}'
PACKS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstandard}
each_compression = pytest.mark.parametrize("suffix", PACKS)


def names(paths):
    return sorted(Path(getattr(each, "path", each)).name for each in paths)


def members(suffix):
    return [PACKS[suffix](line.encode()) for line in TURTLE.splitlines(keepends=True)]


@each_compression
def test_every_member_of_a_compressed_file_is_read(suffix, save):
    assert quads_in(save(f"a.ttl.{suffix}", b"".join(members(suffix)))) == QUADS


@each_compression
@pytest.mark.parametrize("spoil", [lambda last: last[:-6], lambda last: b"??" + last[2:]])
def test_a_spoilt_later_member_is_not_taken_for_the_end(suffix, spoil, save):
    *sound, last = members(suffix)
    message = refusal(save(f"a.ttl.{suffix}", b"".join([*sound, spoil(last)])))
    assert "Download or export it again" in message


@each_compression
def test_compression_is_told_by_content_and_may_be_repeated(suffix, save, tmp_path):
    twice = save(f"a.ttl.{suffix}.gz", gzip.compress(PACKS[suffix](TURTLE.encode())))
    misnamed = save("b.gz", PACKS[suffix](TURTLE.encode()))
    plain = save(f"c.ttl.{suffix}", TURTLE)
    assert list_folder(tmp_path).documents == [twice, misnamed, plain]
    assert quads_in(twice) == quads_in(misnamed) == quads_in(plain) == QUADS


@each_compression
def test_every_compression_has_the_same_limit(suffix, save):
    bomb = PACKS[suffix](b"\n" * 2**20) * 64
    for content in bomb, gzip.compress(bomb):
        assert "more than 250 times" in refusal(save("a.ttl", content))


def test_layers_have_a_limit(save):
    content = TURTLE.encode()
    for _ in range(5):
        content = gzip.compress(content)
    assert "more than 4 times" in refusal(save("a.ttl", content))


@pytest.mark.parametrize("name", ["a.txt", "a.prov", "a", ".a", "a.log.gz", ".old/a", "a.json"])
def test_a_fault_is_found_whatever_the_files_name(name, extension, save, tmp_path):
    save("sound.ttl", VALID)
    save(name, SAMPLES[extension])
    assert validate(tmp_path).verdict == "invalid"


@pytest.mark.parametrize(
    "content",
    [
        "PREFIX : <urn:x:>\n:a :b :c .",
        "# exported\n<urn:a> <urn:b> <urn:c> .",
        "[] <urn:b> 1 .",
        "<urn:g> { <urn:a> <urn:b> 1 }",
        PREFIXES + "not Turtle after all",
        "<urn:a> <urn:b> cut",
        TURTLE.encode("utf-16"),
        '{"@id": "urn:a", "wasDerivedFrom": "urn:a"}',
        '{"@id": "urn:a", "urn:b": [{"@value": 1}]}',
        MANIFEST % '"prov:wasDerivedFrom": {"@id": "a"}',
        MANIFEST % '"@type": ["prov:Entity", "prov:Activity"]',
        MANIFEST % '"a": {"@context": {"p": "http://www.w3.org/ns/prov#"}}',
        r'[{"@type": ["http:\/\/www.w3.org\/ns\/prov#Entity"]}]',
        '{"entity": {"a": {}}, "activity": {"a": {}}}',
        '<!DOCTYPE r:RDF [<!ENTITY r "http://www.w3.org/1999/02/22-rdf-syntax-ns#">]>'
        '<r:RDF xmlns:r="&r;"/>',
        "<urn:a b> a <urn:c> .",
        '[{"@type": ["http://www.w3.org/ns/prov#Entity"]}]',
    ],
)
def test_what_begins_as_rdf_is_a_document_even_if_broken(content, save, tmp_path):
    path = save("a.txt", content)
    assert list_folder(tmp_path).documents == [path]


def test_a_file_named_as_prov_is_never_skipped(save, tmp_path):
    save("a.prov", "entity(ex:a)")
    assert names(list_folder(tmp_path).unopened) == ["a.prov"]


@pytest.mark.parametrize("merge", [False, True])
def test_a_store_remembers_what_was_not_opened(merge, save, tmp_path):
    for name, content in {"a.ttl": VALID, "b.ttl": VALID, "c.zip": b"PK\3\4"}.items():
        save(f"data/{name}", content)
    options = {"store": tmp_path / "store", "merge": merge}
    for result in validate(tmp_path / "data", **options), validate(**options):
        [doubt] = (each for each in result.results if each.verdict != "valid")
        assert (doubt.verdict, Path(doubt.source).name) == ("inconclusive", "c.zip")


OTHERS = {
    "README.md": f"# Trails\n\nFor example:\n\n{TURTLE}",
    "notes.txt": "document everything\n",
    "check.rq": "PREFIX prov: <http://www.w3.org/ns/prov#>\n# all\nSELECT * { ?a prov:used ?b }",
    "load.py": '"""@prefix prov: <http://www.w3.org/ns/prov#> ."""',
    "figure.svg": f'<?xml version="1.0"?><svg xmlns="urn:svg">{SAMPLES["rdf"]}</svg>',
    "data.csv.gz": gzip.compress(b"a,b\n1,2\n"),
    "table.xlsx": b"PK\x03\x04",
    "._a.ttl": b"\0\5\26\7",
    "primary-job.json": '{"input": {"class": "File", "@id": "urn:uuid:1", "urn:run": 0}}',
    "manifest.json": MANIFEST % '"about": {"@id": "http://www.w3.org/ns/prov#has_provenance"}',
    "empty": "",
    "blob": bytes(range(256)),
}


def test_other_files_are_counted_as_skipped(save, tmp_path):
    for name, content in {**OTHERS, "a.ttl": VALID, ".git/b.ttl": TURTLE}.items():
        save(name, content)
    os.mkfifo(tmp_path / "pipe")
    listing = list_folder(tmp_path)
    assert names(listing.skipped) == sorted([*OTHERS, ".git", "pipe"])
    assert (names(listing.documents), listing.unopened) == (["a.ttl"], [])


def test_what_may_hold_documents_but_is_not_opened_is_named(save, tmp_path):
    inner = save(".git/a.ttl", TURTLE)
    with zipfile.ZipFile(tmp_path / "zipped", "w") as zipped:
        zipped.write(inner)
    for name, mode in ("a.tar", "w"), ("a.tgz", "w:gz"), ("a.tar.xz", "w:xz"):
        with tarfile.open(tmp_path / name, mode) as tar:
            tar.add(inner)
    save("a.7z", b"7z\xbc\xaf\x27\x1c")
    save("a.ttl.br", b"\x1b\x20")
    save("a.ttl.zz", b"\x78\x9c")
    save("a.hdt", b"$HDT\1")
    save("cut.gz", gzip.compress(TURTLE.encode())[:30])
    save("large.txt", "version https://git-lfs.github.com/spec/v1\n")
    (tmp_path / "unmounted").symlink_to(tmp_path / "nowhere")
    os.mkfifo(tmp_path / "pipe.ttl")
    everything = set(names(tmp_path.iterdir())) - {".git"}
    assert names(list_folder(tmp_path).unopened) == sorted(everything)
    save("sound.ttl", VALID)
    assert not validate(tmp_path)


@pytest.mark.parametrize("method", ["iterdir", "open"])
def test_what_may_not_be_read_is_named(method, save, tmp_path, monkeypatch):
    """Permissions do not hold for root, so the refusal is staged."""
    save("a/private" if method == "open" else "a/private/b.ttl", TURTLE)
    save("sound.ttl", VALID)
    real = getattr(Path, method)

    def guarded(path, *arguments, **keywords):
        if path.name == "private":
            raise PermissionError(13, "Permission denied")
        return real(path, *arguments, **keywords)

    monkeypatch.setattr(Path, method, guarded)
    listing = list_folder(tmp_path)
    assert listing.unopened == [(tmp_path / "a/private", "cannot be read: Permission denied")]
    assert names(listing.documents) == ["sound.ttl"]


def test_links_are_followed_and_each_file_is_listed_once(save, tmp_path):
    own, folder = save("data/z/a.ttl", VALID), tmp_path / "data"
    save("elsewhere/b.ttl", TURTLE)
    for name, target in {"also": own.parent, "loop": folder, "more": "../elsewhere"}.items():
        (folder / name).symlink_to(target)
    (folder / "latest.ttl").symlink_to(own)
    listing = list_folder(folder)
    assert listing.documents == [folder / "more/b.ttl", own]
    assert names(listing.skipped) == ["also", "latest.ttl", "loop"]


@pytest.mark.parametrize(
    ("glob", "kept"),
    [
        ("*.zip", "a b c"),
        ("old", "a"),
        ("old/", "a"),
        ("old/**", "a"),
        ("old/*.ttl", "a c"),
        ("data/old/**/*.ttl", "a"),
        ("./data/a.ttl", "b c"),
        ("/old", "a"),
        ("/deep", "a b c"),
        ("**/[a-b].tt?", "c"),
        ("[!a].ttl", "a"),
        ("dat*", "a b c"),
        ("(", "a b c"),
    ],
)
@pytest.mark.parametrize("folder", ["data", "data/../data"])
def test_a_glob_excludes_files_and_whole_folders(glob, kept, folder, save, tmp_path, monkeypatch):
    for name in "a.ttl", "old/b.ttl", "old/deep/c.ttl":
        save(f"data/{name}", VALID)
    save("data/d.zip", b"PK\x03\x04")
    monkeypatch.chdir(tmp_path)
    listing = list_folder(Path(folder), [glob])
    assert [path.stem for path in listing.documents] == kept.split()
    assert bool(listing.unopened) == (glob != "*.zip")
    assert bool(listing.excluded) == (kept != "a b c" or glob == "*.zip")


@pytest.mark.parametrize("glob", ["old/**", "**/old/**", "old/**/*.ttl"])
def test_a_glob_spares_a_project_that_lies_in_a_folder_of_that_name(glob, save):
    kept = save("old/project/a.ttl", VALID)
    save("old/project/old/b.ttl", VALID)
    assert list_folder(kept.parent, [glob]).documents == [kept]


def test_the_configuration_holds_globs(save):
    path = save("pyproject.toml", '[tool.semantica-conformance]\nexclude = ["old", "*.zip"]')
    assert read_configuration(path).exclude == ("old", "*.zip")
