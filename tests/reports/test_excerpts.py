"""The source lines that the text report shows."""

from pathlib import Path

import pytest

from semantica_conformance import render, validate
from tests.inputs.support import SAMPLES
from tests.reports.support import turtle

pytestmark = pytest.mark.usefixtures("project")


def report(*statements):
    return render(validate(turtle(Path("a.ttl"), *statements)))


def test_a_finding_starts_with_its_place_and_marks_the_fault():
    text = report(":e\n  a prov:Entity ;\n  :p 1 ;\n  prov:wasAssociatedWith :ann .  # oops\n")
    assert (
        "\na.ttl:9:3: :e is both an entity and an activity.\n"
        "    6 | :e\n"
        "    7 |   a prov:Entity ;\n"
        "      |   -------------\n"
        "    9 |   prov:wasAssociatedWith :ann .  # oops\n"
        "      |   ^^^^^^^^^^^^^^^^^^^^^^^^^^^\n"
    ) in text


def test_marks_line_up_after_tabs_wide_letters_and_controls():
    text = report('\t:e :p "日本e\u0301\x1b" ; prov:generatedAtTime 1 .')
    cells = len('    :e :p "') + 4 + 1 + len('\\u001B" ; ')
    assert f"| {' ' * cells}{'^' * len('prov:generatedAtTime 1')}\n" in text
    assert "\x1b" not in text


def test_only_the_faulty_part_of_a_very_long_line_is_shown():
    padding = ":e :p 1 . " * 500
    lines = report(padding, ":e prov:generatedAtTime 1 . ", padding).splitlines()
    [row] = [number for number, line in enumerate(lines) if "^^^" in line]
    assert lines[row - 1][lines[row].index("^") :].startswith(":e prov:generatedAtTime 1")
    assert max(map(len, lines)) < 300


def test_a_long_cycle_is_cut_short():
    text = report(*(f":e{n} prov:wasDerivedFrom :e{(n + 1) % 50} .\n" for n in range(50)))
    assert text.count("prov:wasDerivedFrom") == 8
    assert "= and 42 more statements" in text


def test_findings_past_the_examples_keep_their_places():
    text = report(*(f":e{n} prov:generatedAtTime 1 .\n" for n in range(5)))
    assert "... and 2 more, at a.ttl:9:1, 10:1\n" in text


def test_the_lines_are_in_the_user_s_own_syntax():
    Path("a.provn").write_text(SAMPLES["provn"], "utf-8")
    text = render(validate("a.provn"))
    assert "3 | wasDerivedFrom(ex:résumé, ex:report)" in text
    assert "prov:wasDerivedFrom" not in text


def test_a_statement_that_a_large_object_would_hide_is_spelt_out():
    filler = "".join(f'"urn:p{n}": 1,\n' for n in range(10))
    time = '"http://www.w3.org/ns/prov#generatedAtTime": "noon"'
    Path("a.jsonld").write_text(f'{{"@id": "urn:e",\n{filler}{time}}}')
    assert '= <urn:e> prov:generatedAtTime "noon" .' in render(validate("a.jsonld"))
