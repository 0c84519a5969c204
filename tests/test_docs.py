"""Runs the manual's `console` and `python` blocks, checks the others, and follows its links."""

import ast
import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.util import find_spec
from pathlib import Path

import pytest
from pyoxigraph import RdfFormat, parse

from semantica_conformance.cli import main
from semantica_conformance.policy.configuration import Configuration, read_configuration
from tests.support import ROOT

PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md")), ROOT / "datasets" / "README.md"]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"(?<![\w./-])semantica-conformance ([a-z]+)([^|\n]*)")
USES_SEMANTICA = re.compile(r"(import|from|--subject) semantica(?![\w-])|\"semantica\"")


def runnable(text):
    return [block for language, block in FENCED.findall(text) if language in ("console", "python")]


def steps(text):
    """Each command, with the lines that it must print and its exit status."""
    for language, block in FENCED.findall(text):
        if language == "console":
            for step in re.split(r"^\$ (?!echo \$\?$)", block, flags=re.MULTILINE)[1:]:
                step, _, status = step.partition("$ echo $?\n")
                command, *lines = step.replace("\\\n", "").splitlines()
                yield command, lines, int(status or 0)


@each_page
def test_examples_do_what_the_page_says(page, tmp_path):
    text = page.read_text("utf-8")
    if any(map(USES_SEMANTICA.search, runnable(text))) and not find_spec("semantica"):
        pytest.skip("its examples need the 'semantica' extra")
    if any('"node ' in block for block in runnable(text)) and not shutil.which("node"):
        pytest.skip("Node.js is not installed")
    shutil.copytree(ROOT / "fixtures", tmp_path / "fixtures")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    def run(*command):
        return subprocess.run(
            command,
            cwd=tmp_path,
            env=os.environ | {"PATH": path},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    for command, lines, status in steps(text):
        result = run("bash", "-c", command)
        assert result.returncode == status, f"{command}\n{result.stdout}"
        printed = re.sub(" +", " ", result.stdout)
        for line in lines:
            parts = re.sub(" +", " ", line.strip()).split("...")
            assert re.search(".*".join(map(re.escape, parts)), printed), f"{line}\n{result.stdout}"
    if code := [block for language, block in FENCED.findall(text) if language == "python"]:
        (tmp_path / "page.py").write_text("\n".join(code), "utf-8")
        result = run(sys.executable, "page.py")
        assert result.returncode == 0, result.stdout


def blocks(*languages):
    return [
        pytest.param(block, id=f"{page.name}-{n}")
        for page in PAGES
        for n, (language, block) in enumerate(FENCED.findall(page.read_text("utf-8")))
        if language in languages
    ]


@pytest.mark.parametrize("block", blocks("sh", "yaml"))
def test_commands_that_need_the_readers_own_things_use_real_options(block):
    for name, arguments in COMMAND.findall(block.replace("\\\n", "")):
        command = main.get_command(None, name)
        commands = [command, *getattr(command, "commands", {}).values()]
        real = {flag for each in commands for option in each.params for flag in option.opts}
        unquoted = re.sub(r"'[^']*'|\"[^\"]*\"", "", arguments)
        assert set(re.findall(r"(?<= )--?[a-z][\w-]*", unquoted)) <= real


@pytest.mark.parametrize("block", blocks("py"))
def test_python_that_needs_the_readers_own_things_imports_real_names(block):
    for node in ast.parse(block).body:
        if isinstance(node, ast.ImportFrom) and node.module.startswith("semantica_conformance"):
            exec(ast.unparse(node), {})


@pytest.mark.parametrize("block", blocks("turtle"))
def test_turtle_parses(block):
    prefixes = "".join(
        f"@prefix {name}: <urn:{name}:> ."
        for name in re.findall(r"(\w*):\w", block)
        if not name[:1].isdigit()
    )
    assert list(parse(prefixes + block, RdfFormat.TRIG, base_iri="https://example.org/"))


@pytest.mark.parametrize("block", blocks("toml"))
def test_configurations_are_accepted(block, tmp_path):
    assert tomllib.loads(block)
    if "[tool.semantica-conformance" in block:
        (tmp_path / "pyproject.toml").write_text(block, "utf-8")
        read = read_configuration(tmp_path / "pyproject.toml")
        assert read != Configuration(read.path)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub("`[^`\n]*`", "", FENCED.sub("", page.read_text("utf-8")))
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []
