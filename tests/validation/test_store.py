"""`--store`: an on-disk store gives the file's result, and a broken one is never judged."""

import gc
import json
import shutil
import signal
import subprocess
import sys
import time
from contextlib import closing

import pytest
from pyoxigraph import NamedNode, Store

from semantica_conformance import progress
from semantica_conformance.engines.disk import DiskStore
from semantica_conformance.engines.embedded import disguised
from semantica_conformance.errors import ConformanceError
from semantica_conformance.inputs.reading import Document
from semantica_conformance.resources import bundled
from semantica_conformance.validation import validate
from tests.support import run_command
from tests.validation.support import PROLOGUE, errors, written

SOUND = bundled("fixtures", "examples", "audit-trail.ttl")
BROKEN = bundled("fixtures", "examples", "broken-trail.ttl")
MANIFEST = "semantica-conformance-store.json"


def test_a_store_gives_the_files_results_again_without_them(tmp_path):
    merging = ":r prov:qualifiedAssociation [ prov:agent _:x, :r ] . _:x a prov:Entity ."
    files = [shutil.copy(SOUND, tmp_path), shutil.copy(BROKEN, tmp_path)]
    files.append(written(tmp_path, f":g {{ {merging} }}"))
    ill_typed = ':a prov:startedAtTime "soon"^^xsd:dateTime ; prov:used "a file" .'
    files.append(written(tmp_path, ill_typed, "literals.ttl"))

    def summary(result):
        return [(r.source, r.verdict, [f.message for f in r.findings]) for r in result.results]

    expected = summary(validate(*files))
    assert summary(validate(*files, store=tmp_path / "store")) == expected
    for file in files:
        (tmp_path / file).unlink()
    assert summary(validate(store=tmp_path / "store")) == expected
    assert [verdict for _, verdict, _ in expected] == ["valid", "invalid", "invalid", "invalid"]


def test_a_new_load_replaces_the_last(tmp_path):
    validate(BROKEN, store=tmp_path)
    assert validate(SOUND, store=tmp_path)
    assert validate(store=tmp_path)


def test_a_mistyped_file_name_leaves_the_store_as_it_was(tmp_path):
    validate(BROKEN, store=tmp_path / "store")
    assert (
        run_command("validate", tmp_path / "typo.ttl", "--store", tmp_path / "store").returncode
        == 2
    )
    assert "c42" in errors(validate(store=tmp_path / "store"))


def test_a_file_that_fails_half_way_stays_unreadable(tmp_path):
    path = written(tmp_path, ":a a prov:Entity . :b a")
    for sources in ([path], []):
        assert validate(*sources, store=tmp_path / "store").verdict == "error"


def test_a_folder_with_other_files_is_left_alone(tmp_path):
    (tmp_path / "documents").mkdir()
    result = run_command("validate", SOUND, "--store", tmp_path)
    assert (result.returncode, "holds other files" in result.stderr) == (2, True)
    assert [path.name for path in tmp_path.iterdir()] == ["documents"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_load_is_refused(tmp_path, stop):
    store = tmp_path / "store"
    validate(SOUND, store=store)
    command = [sys.executable, "-m", "semantica_conformance", "validate", "-", "--store", store]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        # More than a pipe holds, so the load is under way when this returns.
        process.stdin.write((PROLOGUE + ":a a prov:Entity .\n" * 100_000).encode())
        process.stdin.flush()
        while json.loads((store / MANIFEST).read_text())["documents"]:
            time.sleep(0.05)
        process.send_signal(stop)
        assert process.wait(60) != 0
    result = run_command("validate", "--store", store)
    assert (result.returncode, "did not finish" in result.stdout + result.stderr) == (2, True)


def test_a_store_that_lost_its_files_is_refused(tmp_path):
    validate(BROKEN, store=tmp_path)
    for table in tmp_path.rglob("*.duckdb"):
        table.unlink()
    (result,) = validate(store=tmp_path).results
    assert (result.verdict, "damaged" in result.reason) == ("error", True)


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    (tmp_path / MANIFEST).write_text('{"format": 99}')
    result = run_command("validate", "--store", tmp_path)
    assert (result.returncode, "Upgrade" in result.stderr) == (2, True)


def test_a_store_in_use_is_refused_and_left_as_it_is(tmp_path):
    first = DiskStore(tmp_path)
    first.load([Document(BROKEN)], {})
    second = run_command("validate", SOUND, "--store", tmp_path)
    assert (second.returncode, "is in use" in second.stderr) == (2, True)
    with pytest.raises(ConformanceError, match="is in use"):
        validate(store=tmp_path)
    first.close()
    assert validate(store=tmp_path).verdict == "invalid"


def test_a_store_stays_locked_while_it_is_judged(tmp_path, monkeypatch):
    refused = []

    def intrude(step):
        if step.startswith("Checking"):
            with pytest.raises(ConformanceError, match="is in use"):
                DiskStore(tmp_path).load([Document(SOUND)], {})
            refused.append(step)

    monkeypatch.setattr(progress, "doing", intrude)
    assert validate(BROKEN, store=tmp_path).verdict == "invalid"
    assert validate(store=tmp_path).verdict == "invalid"
    assert len(refused) >= 2


def test_a_store_with_a_spoilt_file_never_passes(tmp_path):
    validate(BROKEN, store=tmp_path)
    [file] = tmp_path.rglob("*.duckdb")
    whole = file.read_bytes()
    for spoilt in (b"", whole[:20_000], whole[:12_288] + bytes(len(whole) - 12_288)):
        file.write_bytes(spoilt)
        (result,) = validate(store=tmp_path).results
        assert (result.verdict, "damaged" in result.reason) == ("error", True)


def store_in_format_1(folder, *paths):
    (folder / "documents").mkdir(parents=True)
    entries = []
    for number, document in enumerate(map(Document, paths)):
        store = Store(folder / "documents" / str(number))
        store.extend(disguised(document.quads()))
        store.flush()
        about = {"name": document.name, "folder": str(number), "quads": len(store), "error": None}
        entries.append(about | {"prefixes": document.prefixes, "literal_kinds": []})
    (folder / MANIFEST).write_text(json.dumps({"format": 1, "documents": entries}))
    return folder


def held(folder):
    with closing(DiskStore(folder)) as store:
        sources = list(map(store.open, store.documents()))
        return [(set(each.statements()), each.graphs().bundles) for each in sources]


@pytest.mark.parametrize("version", [1, 2])
def test_a_store_knows_the_bundles_of_a_prov_document(version, tmp_path):
    text = "document prefix ex <urn:ex:> bundle ex:b entity(ex:e) endBundle endDocument"
    (path := tmp_path / "a.provn").write_text(text)
    trig = written(tmp_path, ":g { :e a prov:Entity }")
    if version == 1:
        store_in_format_1(tmp_path / "store", path, trig)
    else:
        validate(path, trig, store=tmp_path / "store")
    for _ in range(2):
        assert [bundles for _, bundles in held(tmp_path / "store")] == [
            {NamedNode("urn:ex:b")},
            set(),
        ]


@pytest.mark.parametrize("is_disk_full", [False, True])
def test_format_1_is_converted_whole_or_not_at_all(is_disk_full, tmp_path, monkeypatch):
    def fail(*_):
        raise OSError("No space left on device")

    path = written(tmp_path, ':g { _:a :p "01"^^xsd:int, 1.50, "a\\tb"@en } _:a :p 1 .')
    folder = store_in_format_1(tmp_path / "store", path)
    if is_disk_full:
        monkeypatch.setattr(DiskStore, "_write_manifest", fail)
    for _ in range(2):
        assert held(folder) == [(set(Document(path).quads()), set())]
    assert json.loads((folder / MANIFEST).read_text())["format"] == (1 if is_disk_full else 2)
    assert (folder / "documents" / "0").exists() == is_disk_full


def test_a_damaged_store_in_format_1_is_refused_and_kept(tmp_path):
    folder = store_in_format_1(tmp_path, SOUND, BROKEN)
    manifest = json.loads((folder / MANIFEST).read_text())
    manifest["documents"][1]["quads"] += 1
    (folder / MANIFEST).write_text(json.dumps(manifest))
    assert [each.verdict for each in validate(store=folder).results] == ["valid", "error"]
    assert json.loads((folder / MANIFEST).read_text()) == manifest


def test_a_store_is_free_as_soon_as_the_call_returns(tmp_path):
    """The refusal of the archive holds the store in a cycle, which must not keep the lock."""
    (data := tmp_path / "data").mkdir()
    (data / "a.zip").write_bytes(b"PK\x03\x04")
    gc.disable()
    try:
        assert validate(BROKEN, data, store=tmp_path / "store").verdict == "invalid"
        assert validate(SOUND, store=tmp_path / "store")
    finally:
        gc.enable()
