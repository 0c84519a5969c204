"""Python subjects: async methods, files, standard error, and a state folder."""

import asyncio
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from semantica_conformance import ConformanceError, run
from semantica_conformance.harness.opening import instance
from semantica_conformance.subjects import load_subject
from semantica_conformance.tracks.gauntlet.protocol import Key
from tests.wire.support import processes

ADAPTER = """
import asyncio, sys
from beside import WORDS
from semantica_conformance.subjects.reference.continuity import Pipeline

class Async(Pipeline):
    async def process(self, document):
        await asyncio.sleep(0)
        super().process(document)

    async def audit_log(self):
        for entry in super().audit_log():
            yield entry

class Fails(Async):
    async def graph_nodes(self):
        print(WORDS, file=sys.stderr)
        raise KeyError("no graph")

class Saves:
    def __init__(self, folder):
        self.file = folder / "value"

    def put(self, key, value, *times):
        print("this is no reply")
        self.file.write_text(value)

    def valid_at(self, key, valid):
        return [self.file.read_text()]
"""


@pytest.fixture
def adapter(tmp_path):
    (folder := tmp_path / "my adapters").mkdir()
    (folder / "beside.py").write_text("WORDS = 'the pool is empty'")
    (folder / "my-store.py").write_text(ADAPTER)
    return folder / "my-store.py"


def test_an_async_class_in_a_file_passes(adapter):
    assert run("3.3", subject=f"{adapter}:Async", sample=3, only="e2e-provenance").exit_status == 0


def test_a_failure_shows_the_end_of_standard_error(adapter):
    (first, *_) = run("3.3", subject=f"{adapter}:Fails", sample=3, only="e2e-provenance").gates
    assert first.detail.startswith("KeyError: 'no graph' (in graph_nodes, my-store.py:")
    assert first.detail.endswith("standard error ends:\n  the pool is empty")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ConformanceError, match=r"No such file or directory: .*absent\.py"):
        load_subject(f"{tmp_path}/absent.py:Store")


def test_a_killed_class_starts_again_on_its_folder(adapter, tmp_path):
    key, now = Key("a", "b"), datetime.now(UTC)
    with processes(f"{adapter}:Saves", "gauntlet", tmp_path) as opener:
        (store := opener.apart(tmp_path)).put(key, "kept", None, None, now)
        store.kill()
        assert opener.apart(tmp_path).valid_at(key, now) == ["kept"]


class Meeting:
    def __init__(self):
        self.db, self.everyone = sqlite3.connect(":memory:"), asyncio.Barrier(8)
        asyncio.run(asyncio.sleep(0))

    async def ask(self):
        return self.db.execute("SELECT 1").fetchone()

    async def meet(self, number):
        await asyncio.wait_for(self.everyone.wait(), 60)
        return number


def test_async_calls_overlap_and_a_lone_one_stays_on_its_thread():
    subject = instance(Meeting, None)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(subject.meet, range(80))) == list(range(80))
    assert subject.ask() == (1,)
