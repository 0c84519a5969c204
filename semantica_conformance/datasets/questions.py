"""Reads the questions of MultiTQ and CronQuestions."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

from semantica_conformance.datasets.copies import Copy
from semantica_conformance.datasets.lines import fault, field, json_lines, opened, typed
from semantica_conformance.datasets.pickles import load_plain
from semantica_conformance.datasets.records import Question
from semantica_conformance.errors import ConformanceError


def question_files(copy: Copy, split: str = "", *, without: str | None = None) -> list[Path]:
    """Every file of questions, or those with `split` in their name and not `without`."""
    return [
        path
        for path in copy.beside("../questions/*")
        if split in path.stem
        and not (without and without in path.stem)
        and path.suffix.lower() in (".json", ".jsonl", ".pickle")
    ]


def questions(copy: Copy, split: str = "", *, without: str | None = None) -> Iterator[Question]:
    """The questions of those files."""
    copy.expect("multitq", "cronquestions")
    build = _multitq if copy.dataset == "multitq" else _cronquestions
    files = question_files(copy, split, without=without)
    if not files:
        raise ConformanceError(f"found no {split}* files in {copy.folder.parent / 'questions'}")
    return copy.usable(row for path in files for row in _read(path, build))


def _read(path: Path, build: Callable[[object], Question | str]) -> Iterator[Question | str]:
    if path.suffix.lower() == ".jsonl":
        yield from json_lines(path, build)
        return
    records = load_plain(path) if path.suffix.lower() == ".pickle" else _load_json(path)
    if not isinstance(records, list):
        raise ConformanceError(f"{path} should hold a list of questions")
    for number, record in enumerate(records, 1):
        try:
            yield build(record)
        except (ValueError, RecursionError) as error:
            raise ConformanceError(f"{path}: question {number}: {error}") from error


def _load_json(path: Path) -> object:
    try:
        with opened(path) as stream:
            return json.load(stream)
    except json.JSONDecodeError as error:
        raise fault(path, error.lineno, f"not JSON: {error.msg}") from error
    except (ValueError, RecursionError) as error:
        raise ConformanceError(f"cannot read {path}: {error}") from error


def _members(record: object, name: str) -> list[object]:
    """A pickle's sets, in an order that does not change from run to run."""
    value = typed(record, dict, "the record").get(name)
    members = list(value) if isinstance(value, set | frozenset) else field(record, name, list)
    return sorted(members, key=repr)


def _texts(record: object, name: str) -> tuple[str, ...]:
    return tuple(
        str(member) if type(member) is int else typed(member, str, f"each of '{name}'")
        for member in _members(record, name)
    )


def _multitq(record: object) -> Question:
    identifier, text = str(field(record, "quid", int)), field(record, "question", str)
    return Question(identifier, text, _texts(record, "answers"), field(record, "qtype", str))


def _cronquestions(record: object) -> Question | str:
    # `question` holds Wikidata ids; the paraphrases hold their labels.
    wordings = field(record, "paraphrases", list) or [field(record, "question", str)]
    text = typed(wordings[0], str, "a paraphrase")
    if "{tail2}" in text:
        return "the template is unfilled, as in version 1 of the dataset"
    return Question(
        str(field(record, "uniq_id", int)),
        text,
        _texts(record, "answers"),
        field(record, "type", str),
        _texts(record, "entities"),
        _texts(record, "relations"),
        tuple(sorted(typed(year, int, "a year") for year in _members(record, "times"))),
    )
