"""`datasets fetch`, against a server on loopback that a catalogue of mirrors points to."""

import hashlib
import json
import logging
import re
import resource
import shutil
import signal
import stat
import subprocess
import sys
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner

from semantica_conformance import datasets
from semantica_conformance.cli import main
from semantica_conformance.datasets import fetching
from semantica_conformance.errors import ConformanceError
from tests.datasets.support import SPECIMENS, as_bytes, tarred, zipped
from tests.support import ROOT


class Mirror(ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.catalogue, self.data = folder / "mirrors.ttl", folder / "data"
        self.files, self.requests, self.cut_short = {}, [], False
        self.halfway, self.go_on = threading.Event(), threading.Event()
        self.go_on.set()

    def offer(self, name, files, checksums=True):
        self.files = {filename: as_bytes(content) for filename, content in files.items()}
        self.catalogue.write_text(
            "PREFIX dcat: <http://www.w3.org/ns/dcat#> PREFIX dct: <http://purl.org/dc/terms/>\n"
            "PREFIX spdx: <http://spdx.org/rdf/terms#>\n"
            f'[] a dcat:Dataset ; dct:identifier "{name}" ; dct:title "A mirror" '
            + "".join(
                f'; dcat:distribution [ dct:title "{filename}" ; '
                f"dcat:downloadURL <http://127.0.0.1:{self.server_port}/{filename}> "
                + f'; spdx:checksum [ spdx:checksumValue "{hashlib.sha256(body).hexdigest()}" ] '
                * checksums
                + "] "
                for filename, body in self.files.items()
            )
            + "."
        )

    def fetch(self, name):
        return datasets.fetch(name, self.data, mirrors=self.catalogue)

    def start(self, name, prepare):
        """The real command, in a process that `prepare` sets up."""
        command = [sys.executable, "-m", "semantica_conformance", "datasets", "fetch", name]
        command += ["--data-dir", self.data, "--catalogue", self.catalogue]
        return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=prepare)

    def refuses(self, name, cause):
        with pytest.raises(ConformanceError, match=cause):
            self.fetch(name)
        assert list(self.data.iterdir()) == []
        assert sorted(self.data.parent.iterdir()) == [self.data, self.catalogue]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        body = self.server.files.get(self.path[1:])
        if body is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2])
        self.server.halfway.set()
        if self.server.go_on.wait(60) and not self.server.cut_short:
            self.wfile.write(body[len(body) // 2 :])

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Mirror(tmp_path) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.go_on.set()
        server.shutdown()


FEVER = SPECIMENS["fever"].files


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("wikidata12k", dict),
        ("multitq", lambda files: {"Dataset.zip": zipped(files)}),
        ("eraser-folder", lambda files: {"movies.tar.gz": tarred(files)}),
    ],
)
def test_download_is_readable_and_happens_once(mirror, name, pack, caplog):
    specimen = SPECIMENS[name]
    mirror.offer(specimen.dataset, pack(specimen.files))
    with caplog.at_level(logging.INFO, "semantica_conformance.progress"):
        copy = mirror.fetch(specimen.dataset)
    assert list(specimen.read(copy)) == specimen.expected
    assert re.search(r"Downloading \S+: 0.0 of 0.0 MB", caplog.text)
    assert [path.name for path in mirror.data.iterdir()] == [specimen.dataset]
    assert mirror.fetch(specimen.dataset) == copy == datasets.find(specimen.dataset, mirror.data)
    assert len(mirror.requests) == len(mirror.files)


def test_real_dataset_is_fetched_beside_a_stand_in_and_without_its_pickles(mirror):
    specimen = SPECIMENS["tkgl-icews"]
    specimen.write(mirror.data).folder.rename(mirror.data / "tkgl_icews_standin")
    mirror.offer("tkgl-icews", {"a.zip": zipped(specimen.files | {"tkgl-icews_val_ns.pkl": "x"})})
    mirror.fetch("tkgl-icews")
    copy = datasets.find("tkgl-icews", mirror.data)
    assert not copy.stand_in
    assert [path.name for path in copy.folder.iterdir()] == ["tkgl-icews_edgelist.csv"]


def test_wrong_checksum_leaves_nothing(mirror):
    mirror.offer("fever", FEVER)
    mirror.files["paper_dev.jsonl"] += b"\n"
    mirror.refuses("fever", "does not match the known hash")


def test_one_missing_file_leaves_nothing(mirror):
    mirror.offer("wikidata12k", SPECIMENS["wikidata12k"].files)
    del mirror.files["train.txt"]
    mirror.refuses("wikidata12k", "404")


def test_broken_connection_leaves_nothing_even_without_a_checksum(mirror):
    mirror.offer("fever", FEVER, checksums=False)
    mirror.cut_short = True
    mirror.refuses("fever", "cannot download")


def zipped_link():
    link = zipfile.ZipInfo("link")
    link.external_attr = stat.S_IFLNK << 16
    return zipped({link: ".."})


@pytest.mark.parametrize(
    ("filename", "make", "cause"),
    [
        ("paper_dev.jsonl", lambda: "<html><title>Sign in</title>", "a web page"),
        ("../../outside", lambda: "x", "outside the folder"),
        ("a.zip", lambda: zipped({"other.txt": "x"}), "does not hold the files of fever"),
        ("a.zip", lambda: zipped({"../../../outside": "x"}), "outside the folder"),
        ("a.zip", lambda: zipped({"..\\outside": "x"}), "outside the folder"),
        ("a.zip", zipped_link, "not a plain file"),
        ("a.zip", lambda: zipped({"big": bytes(1 << 23)}), "over 200 times"),
        ("a.zip", lambda: zipped(FEVER)[:-30], "cannot unpack"),
        ("a.tar.gz", lambda: tarred({"a/../../../../outside": "x"}), "outside the folder"),
        ("a.tar.gz", lambda: tarred({"link": ""}, tarfile.SYMTYPE), "not a plain file"),
        ("a.tar.gz", lambda: tarred({"link": ""}, tarfile.LNKTYPE), "not a plain file"),
        ("a.tar.gz", lambda: tarred({"big": bytes(1 << 23)}), "over 200 times"),
        ("a.tar.gz", lambda: tarred(FEVER)[:-4], "cannot unpack"),
    ],
)
def test_bad_download_leaves_nothing(mirror, filename, make, cause):
    mirror.offer("fever", {filename: make()})
    mirror.refuses("fever", cause)


def test_absolute_name_in_an_archive_is_refused(mirror, tmp_path):
    mirror.offer("fever", {"a.tar.gz": tarred({str(tmp_path / "outside"): "x"})})
    mirror.refuses("fever", "outside the folder")


def test_folder_of_other_files_is_left_alone(mirror):
    mirror.offer("fever", FEVER)
    (mirror.data / "fever").mkdir(parents=True)
    (mirror.data / "fever/notes.txt").write_text("mine")
    with pytest.raises(ConformanceError, match="move it away"):
        mirror.fetch("fever")
    assert (mirror.data / "fever/notes.txt").read_text() == "mine"
    assert mirror.requests == []


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_stopped_download_is_never_taken_for_the_dataset(mirror, stop):
    mirror.offer("fever", FEVER, checksums=False)
    mirror.go_on.clear()
    process = mirror.start("fever", lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    assert mirror.halfway.wait(60)
    process.send_signal(stop)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == (130 if stop == signal.SIGINT else -stop)
    assert datasets.find("fever", mirror.data) is None
    assert stop == signal.SIGKILL or list(mirror.data.iterdir()) == []
    mirror.cut_short = False
    mirror.go_on.set()
    assert len(list(datasets.claims(mirror.fetch("fever")))) == 2


@pytest.mark.parametrize("packed", [False, True], ids=["downloading", "unpacking"])
def test_full_disk_is_named_and_leaves_nothing(mirror, packed):
    """A limit on the size of files makes a write fail part of the way, as a full disk does."""
    files = {name: content * 2000 for name, content in FEVER.items()}
    mirror.offer("fever", {"a.zip": zipped(files)} if packed else files, checksums=False)
    process = mirror.start("fever", lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (65536,) * 2))
    assert re.fullmatch("Error: cannot (write|unpack) .*File too large\n", process.communicate()[1])
    assert process.returncode == 2
    assert list(mirror.data.iterdir()) == []
    assert len(list(datasets.claims(mirror.fetch("fever")))) == 4000


def test_ctrl_c_while_unpacking_leaves_nothing(mirror, monkeypatch):
    def interrupted(source, target):
        target.write(source.read(10))
        raise KeyboardInterrupt

    mirror.offer("fever", {"a.zip": zipped(FEVER)})
    monkeypatch.setattr(shutil, "copyfileobj", interrupted)
    with pytest.raises(KeyboardInterrupt):
        mirror.fetch("fever")
    assert list(mirror.data.iterdir()) == []


def test_silent_server_is_given_up_on(mirror, monkeypatch):
    monkeypatch.setattr(fetching, "_SILENT_SECONDS", 0.2)
    mirror.offer("fever", FEVER)
    mirror.go_on.clear()
    mirror.refuses("fever", "cannot download .* timed out")


def test_commands_use_the_cache(mirror, monkeypatch):
    monkeypatch.setenv("SEMANTICA_CONFORMANCE_DATA", str(mirror.data))
    mirror.offer("eraser-movies", {"movies.tar.gz": tarred(SPECIMENS["eraser-folder"].files)})

    def command(*arguments):
        result = CliRunner().invoke(main, ["datasets", *arguments])
        assert result.exit_code == 0, result.output
        return result.stdout

    assert re.search(r"eraser-movies +3\.1 +absent ", command("list"))
    assert "Terms: " in command("fetch", "eraser-movies", "--catalogue", str(mirror.catalogue))
    assert re.search(r"eraser-movies +3\.1 +partial ", command("list"))
    listed = json.loads(command("list", "--format", "json"))["datasets"]
    assert [each["name"] for each in listed if each["folder"]] == ["eraser-movies"]


def test_dataset_that_needs_a_browser_gets_instructions(tmp_path):
    assert datasets.catalogue()["cronquestions"].downloads == ()
    result = CliRunner().invoke(
        main, ["datasets", "fetch", "cronquestions", "--data-dir", str(tmp_path)]
    )
    assert result.exit_code == 2
    assert "data_v2.zip" in result.stderr
    assert str(tmp_path / "cronquestions") in result.stderr


def test_unusable_catalogue_is_named(mirror):
    mirror.offer("fever", FEVER)
    with pytest.raises(ConformanceError, match="does not list ibm-hr"):
        mirror.fetch("ibm-hr")
    mirror.catalogue.write_text("not Turtle")
    with pytest.raises(ConformanceError, match="cannot read the catalogue"):
        mirror.fetch("fever")


def test_catalogue_and_readme_describe_every_dataset():
    catalogue, readme = datasets.catalogue(), (ROOT / "datasets/README.md").read_text("utf-8")
    assert sorted(catalogue) == sorted(datasets.NAMES)
    for name, dataset in catalogue.items():
        assert re.search(rf"^\|[^|]*`{name}`", readme, re.MULTILINE)
        assert dataset.tracks and dataset.page
        assert bool(dataset.downloads) != bool(dataset.instructions)
        for download in dataset.downloads:
            assert download.url.startswith("https://")
            assert download.sha256 is None or re.fullmatch("[0-9a-f]{64}", download.sha256)
