import bz2
import csv
import gzip
import io
import pickle
import tracemalloc
from pathlib import Path

import pytest

from semantica_conformance import datasets
from semantica_conformance.datasets import lines
from semantica_conformance.errors import ConformanceError
from tests.datasets.support import (
    CRON_QUESTION,
    DUMP,
    SPECIMENS,
    TABLES,
    as_bytes,
    json_lines,
    zipped,
)

TEXTS = [name for name in SPECIMENS if "pickle" not in name]


def read(name, root, content=None):
    specimen = SPECIMENS[name]
    return list(specimen.read(specimen.write(root, content)))


def original(name):
    return SPECIMENS[name].files[SPECIMENS[name].main_file]


@pytest.mark.parametrize("name", SPECIMENS)
def test_native_format_gives_its_records_and_counts_what_it_skips(name, tmp_path):
    specimen = SPECIMENS[name]
    copy = specimen.write(tmp_path)
    for _ in range(2):
        assert list(specimen.read(copy)) == specimen.expected
        assert copy.skipped == (specimen.skipped or {})


def test_labels_keep_quotes_that_the_publisher_did_not_escape(tmp_path):
    labels = datasets.labels(SPECIMENS["cronquestions"].write(tmp_path))
    assert labels == {"Q1": "Zürich", "Q2": '"Big" Ann', "P6": "head of government"}


def test_rationale_gold_counts_tokens_across_sentences(tmp_path):
    (instance,) = read("eraser-folder", tmp_path)
    tokens = instance.documents["café."].tokens
    assert [tokens[place] for _, place in sorted(instance.gold)] == ["fine", "film", "10\xa0000"]


@pytest.mark.parametrize(
    "save",
    [
        pytest.param(lambda text: "\ufeff" + text.replace("\n", "\r\n"), id="bom-crlf"),
        pytest.param(lambda text: text.replace("\n", "\r"), id="cr"),
        pytest.param(lambda text: text.rstrip("\n"), id="no-final-newline"),
        pytest.param(lambda text: text.replace("\n", "\n\n"), id="blank-lines"),
    ],
)
@pytest.mark.parametrize("name", TEXTS)
def test_text_saved_by_an_editor_reads_the_same(name, save, tmp_path):
    assert read(name, tmp_path, save(original(name))) == SPECIMENS[name].expected


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("delimiter", [";", ",", "\t"])
@pytest.mark.parametrize("name", TABLES)
def test_table_saved_by_a_spreadsheet_reads_the_same(name, delimiter, quoting, tmp_path):
    native = next(mark for mark in "\t, " if mark in original(name))
    rows = [[*line.split(native), "", ""] for line in original(name).splitlines()]
    saved = io.StringIO()
    saved.write(f"\ufeffsep={delimiter}\r\n")
    csv.writer(saved, delimiter=delimiter, quoting=quoting).writerows([*rows, [""] * len(rows[0])])
    assert read(name, tmp_path, saved.getvalue()) == TABLES[name].expected


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("german-credit", " 1500 ", " 1500.0 "),
        ("german-credit", " 1500 ", " 1.500E+03 "),
        ("tkgl-icews", ",1,2,3", ",1.0,2.0,3.0"),
        ("icews14", "2014-01-02", "2014-01-02 00:00:00"),
        ("ibm-hr", "Life Sciences", " Life\xa0Sciences "),
        ("ibm-hr", "EmployeeNumber", "employee_number"),
        ("ibm-hr", "Female", "FEMALE"),
        ("german-credit", "A202 2", "A202 2.0"),
        ("wikidata12k", "0\t0\t1\t", "0.0\t0.0\t1E+00\t"),
        ("multitq", "Côte", "Co\u0302te"),
        ("icews14", "2014-01-02", "02.01.2014"),
        ("icews14", "2014-01-02", "2014/1/2 0:00"),
        ("icews14", "2014-01-02", "2 Jan 2014"),
        ("icews", "Event ID", "Events, by date\t\t\n\n# Exported today\nEvent ID"),
        ("tkgl-icews", "date,", "date of export;today\ndate,"),
    ],
)
def test_another_spelling_of_the_same_value_reads_the_same(name, old, new, tmp_path):
    assert old in original(name)
    assert read(name, tmp_path, original(name).replace(old, new)) == SPECIMENS[name].expected


@pytest.mark.parametrize(
    ("name", "old", "new", "line", "cause"),
    [
        ("icews14", "2014-12-31", "12/11/2014", 2, "'12/11/2014' is not a date written YYYY-MM-DD"),
        ("icews14", "2014-12-31", "2014-02-30", 2, "not a date"),
        ("icews14", "A\tB\tC", "A\tB", 2, "expected 4 columns, found 3"),
        ("icews14", "2014-12-31", "2014-12-31\tmore", 2, "expected 4 columns, found 5"),
        ("icews14", "A\tB\tC", "A\t\tC", 2, "is empty"),
        ("tkgl-icews", "788914800", "7.88915E+08", 3, "a spreadsheet may have rewritten it"),
        ("tkgl-icews", "788914800", "788914800000", 3, "too large for a Unix time in seconds"),
        ("tkgl-icews", "date,head,tail,relation_type", "Edges", 1, "expected a header"),
        ("icews14", '"Nick"', 'Who\tWhat\tWhom\tWhen\n"Nick"', 1, "a header, delete the row"),
        ("icews14", '"Nick"', 'Events\n"Nick"', 1, "a title or a header, delete the row"),
        ("icews14", "2014-12-31", "31.12.14", 2, "not a date"),
        ("ibm-hr", "Female", "F", 2, "Gender should be Female or Male, not 'F'"),
        ("tkgl-icews", "relation_type", "head", 1, "'head' twice"),
        ("german-credit", " 1500 ", " 1.500 ", 1, "credit_amount should be a whole number"),
        ("german-credit", "A410", "A61", 1, "purpose should be a code like A41"),
        ("german-credit", "A202 1", "A202 0", 2, "the class should be 1 or 2"),
        ("ibm-hr", ",Yes,", ",Ja,", 2, "Attrition should be No or Yes"),
        ("wikidata12k", "1\t0\t0", "7\t0\t0", 2, "the id '7' is not in"),
        ("wikidata12k", "1926-##-##", "1926", 1, "not a year written like"),
        ("revision-table", "2020-03-01T00:59:58+01:00", "01.03.2020 00:59", 2, "not a time"),
        ("revision-lines", '"revid": 7', '"revid": true', 1, "'revid' should be a whole number"),
        ("revision-dump", "<id>9</id>", "", 9, "the revision id should be a whole number"),
        ("revision-dump", "</mediawiki>\n", "", 10, "not well-formed XML"),
        ("revision-dump", "<mediawiki ", "<!DOCTYPE x [<!ENTITY a 'b'>]><mediawiki ", 1, "DOCTYPE"),
        ("revision-dump", "<mediawiki ", "<feed ", 1, "not a MediaWiki dump"),
        pytest.param("revision-dump", "{}", "<a>" * 200, 4, "nested over 100", id="deep-xml"),
        ("fever", '"claim": "B"', '"claim": B', 2, "not JSON"),
        ("fever", '"claim": "B", ', "", 2, "'claim' is missing"),
        ("fever", "REFUTES", "FALSE", 1, "'label' should be one of"),
        ("fever", '"B"', '"\\ud800"', 2, "surrogates not allowed"),
        pytest.param("fever", '"B"', "[" * 100_000, 2, "nested too deeply", id="deep-json"),
        ("eraser-folder", '"end_token": 4', '"end_token": 6', 1, "not among the 5"),
    ],
)
def test_bad_row_is_named_by_file_and_line(name, old, new, line, cause, tmp_path):
    assert old in original(name)
    with pytest.raises(ConformanceError) as refusal:
        read(name, tmp_path, original(name).replace(old, new))
    assert f"{Path(SPECIMENS[name].main_file).name}:{line}: " in str(refusal.value)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("save", "cause"),
    [
        (lambda text: text.encode("utf-16"), "is not UTF-8"),
        (lambda text: ("é" + text).encode("latin-1"), "is not UTF-8"),
        (lambda _: "version https://git-lfs.github.com/spec/v1\nsize 9\n", "git lfs pull"),
        (lambda _: "<!DOCTYPE html>\n<title>Sign in</title>", "a web page"),
        (lambda _: "", "is empty|holds no records"),
    ],
)
@pytest.mark.parametrize("name", ["icews14", "ibm-hr", "fever"])
def test_file_that_is_not_the_data_says_what_it_is(name, save, cause, tmp_path):
    with pytest.raises(ConformanceError, match=cause):
        read(name, tmp_path, save(original(name)))


def test_overlong_line_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "LONGEST_LINE", 1 << 20)
    with pytest.raises(ConformanceError, match=":1: the line is over 1 MiB"):
        read("icews14", tmp_path, "x" * (1 << 21))


@pytest.mark.parametrize(
    ("name", "filename", "pack"),
    [
        ("revision-dump", "wikidatawiki-stub-meta-history1.xml.gz", gzip.compress),
        ("revision-dump", "wikidatawiki-pages-meta-history1.xml-p1p9.bz2", bz2.compress),
        ("icews", "events.1995.2015.tab.zip", lambda content: zipped({"only": content})),
    ],
)
def test_packed_file_is_read_unless_it_is_cut_short(name, filename, pack, tmp_path):
    specimen = SPECIMENS[name]._replace(files={filename: pack(as_bytes(original(name)))})
    assert list(specimen.read(specimen.write(tmp_path))) == specimen.expected
    with pytest.raises(ConformanceError, match="cut short"):
        list(specimen.read(specimen.write(tmp_path, specimen.files[filename][:-20])))


@pytest.mark.parametrize("name", ["tkgl-wikidata", "revision-dump"])
def test_memory_does_not_grow_with_the_file(name, tmp_path):
    if name == "revision-dump":
        edit = "<revision><id>1</id><timestamp>2020-01-01T00:00:00Z</timestamp></revision>"
        content = DUMP.replace("<id>1</id>", edit * 20_000)
    else:
        content = original(name) + "2000,Q1234,Q5678,P9\n" * 20_000
    copy = SPECIMENS[name].write(tmp_path, content)
    tracemalloc.start()
    try:
        count = sum(1 for _ in SPECIMENS[name].read(copy))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert count > 20_000
    assert peak < 1_000_000


class Touches:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_pickle_cannot_run_code(protocol, tmp_path):
    content = pickle.dumps([Touches(tmp_path / "touched")], protocol)
    with pytest.raises(ConformanceError, match="could run code"):
        read("cronquestions-pickle", tmp_path, content)
    assert not (tmp_path / "touched").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"]r\xff\xff\xff\x7f.", "memo index"),
        (b"\x96" + (1 << 40).to_bytes(8, "little") + b".", "remain"),
        (b"\x8f()" + b"\x85" * 1_000_000 + b"\x90.", "tuples"),
        (pickle.dumps({}), "should hold a list"),
        (pickle.dumps([{"paraphrases": [1]}]), "question 1: a paraphrase should be text"),
    ],
    ids=["memo", "length", "nesting", "not-a-list", "bad-question"],
)
def test_bad_pickle_is_refused(content, cause, tmp_path):
    with pytest.raises(ConformanceError, match=cause):
        read("cronquestions-pickle", tmp_path, content)


def test_missing_part_is_named(tmp_path):
    copy = SPECIMENS["wikidata12k"].write(tmp_path)
    (copy.folder / "entity2id.txt").unlink()
    with pytest.raises(ConformanceError, match=r"also needs .*entity2id"):
        datasets.facts(copy)
    with pytest.raises(ConformanceError, match="not wikidata12k"):
        datasets.claims(copy)
    with pytest.raises(ConformanceError, match=r"no test\.jsonl, only val"):
        datasets.rationales(SPECIMENS["eraser-folder"].write(tmp_path), "test")


@pytest.mark.parametrize("protocol", [2, 3, 4])
def test_sets_are_read_in_every_binary_protocol(protocol, tmp_path):
    """Before protocol 4 each set costs a tuple, and a real file has over 100,000."""
    many = [CRON_QUESTION | {"answers": {f"Q{number}"}, "times": set()} for number in range(5001)]
    content = pickle.dumps([CRON_QUESTION, *many], protocol)
    first, *others = read("cronquestions-pickle", tmp_path, content)
    assert [first] == SPECIMENS["cronquestions-pickle"].expected
    assert (len(others), others[-1].answers) == (5001, ("Q5000",))


@pytest.mark.parametrize("name", [b"builtins\neval", b"builtins\nset.add", b"os\nset"])
def test_no_global_but_the_sets_is_let_through(name, tmp_path):
    with pytest.raises(ConformanceError, match="could run code"):
        read("cronquestions-pickle", tmp_path, b"\x80\x03c" + name + b"\n.")


def icews_days(root, *cells):
    header = "Event Date\tSource Name\tEvent Text\tTarget Name\n"
    rows = "".join(f"{cell}\tAnn\tConsult\tBob\n" for cell in cells)
    return [event.day.isoformat() for event in read("icews", root, header + rows)]


def test_icews_2017_has_the_month_first(tmp_path):
    days = icews_days(tmp_path, "1/2/2017", "", "1/13/2017", "12/1/2017")
    assert days == ["2017-01-02", "2017-01-13", "2017-12-01"]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["1/2/2017", "12/1/2017"], "'1/2/2017' is not a date written YYYY-MM-DD"),
        (["1/2/2017", "13/1/2017"], "'1/2/2017' is not a date written YYYY-MM-DD"),
        (["1/13/2017", "13/1/2017"], "'13/1/2017' is not month/day/year"),
    ],
    ids=["ambiguous", "day first", "mixed"],
)
def test_other_slashed_dates_are_refused(cells, cause, tmp_path):
    with pytest.raises(ConformanceError, match=cause):
        icews_days(tmp_path, *cells)


@pytest.mark.parametrize("task", datasets.ERASER_TASKS)
def test_every_eraser_task_loads_from_the_folder_that_its_archive_makes(task, tmp_path):
    """With e-SNLI's unlisted pair of documents, and evidence that has no offsets."""
    folder = tmp_path / "eraser" / task.removeprefix("eraser-").replace("-", "_")
    folder.mkdir(parents=True)
    marked = {"docid": "1.jpg#1_hypothesis", "start_token": 1, "end_token": 2}
    unplaced = marked | {"start_token": -1, "end_token": -1}
    instance = {"annotation_id": "1.jpg#1", "query": "?", "classification": "neutral"}
    (folder / "test.jsonl").write_text(
        json_lines(
            instance | {"docids": None, "evidences": [[marked, unplaced]]},
            instance | {"evidences": [[unplaced]]},
        )
    )
    (folder / "docs.jsonl").write_text(
        json_lines(
            {"docid": "1.jpg#1_premise", "document": "A dog runs"},
            {"docid": "1.jpg#1_hypothesis", "document": "It races"},
        )
    )
    copy = datasets.find(task, tmp_path)
    (found,) = datasets.rationales(copy, "test")
    assert list(found.documents) == ["1.jpg#1_premise", "1.jpg#1_hypothesis"]
    assert found.gold == {("1.jpg#1_hypothesis", 1)}
    assert copy.skipped == {"no token is marked": 1}
