"""A URL given where a path belongs is refused, and none of its secrets is shown."""

from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from semantica_conformance import ConformanceError, validate
from semantica_conformance.certificates import certify, verify
from semantica_conformance.cli import main
from semantica_conformance.files import shown
from tests.inputs.support import VALID, saved

SECRET = "s3cr"
URLS = {
    "https://ann:s3cr@host.invalid/a.ttl": "https://host.invalid/a.ttl",
    "HTTP://ann:s3cr/s3cr@host.invalid/a.ttl?key=s3cr": "HTTP://host.invalid/a.ttl",
    "ftp://s3cr:s3cr@s3cr@host.invalid/a.ttl#s3cr": "ftp://host.invalid/a.ttl",
    "git+ssh://ann:s3cr?s3cr@host.invalid/a.ttl": "git+ssh://...",
    "s3://host.invalid/a.ttl?key=s3cr@s3cr": "s3://...",
    "/home/ann/https:/ann:s3cr@host.invalid/a.ttl": "https://host.invalid/a.ttl",
    " <jdbc:mysql://ann:s3cr@host.invalid;password=s3cr>": "mysql://host.invalid",
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, "a.ttl", VALID)


def path_parameters(group, words=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from path_parameters(command, (*words, name))
        for parameter in command.params:
            if isinstance(getattr(parameter.type, "types", [parameter.type])[-1], click.Path):
                yield pytest.param(
                    [*words, name], command, parameter, id=f"{name} {parameter.name}"
                )


@pytest.mark.parametrize("url", URLS)
def test_a_url_is_shown_without_its_secrets(url):
    assert shown(url) == shown(Path(url)) == URLS[url]


@pytest.mark.parametrize(("words", "command", "parameter"), list(path_parameters(main)))
def test_no_command_echoes_a_secret(words, command, parameter):
    certify("a.ttl", output="c.ttl")
    for url in URLS:
        needs_output = words in (["certify"], ["entail"]) and parameter.name != "output"
        given = ["--output", "new.ttl"] if needs_output else []
        if isinstance(parameter, click.Option):
            given += [parameter.opts[0], *["urn:context"] * (parameter.nargs - 1), url]
        for argument in command.params:
            if argument is parameter and isinstance(argument, click.Argument):
                given.append(url)
            elif isinstance(argument, click.Argument) and argument.required:
                given.append(getattr(argument.type, "choices", ["c.ttl"])[0])
        outcome = CliRunner().invoke(main, [*words, *given])
        assert (outcome.exit_code, "is a URL" in outcome.output) == (2, True), outcome.output
        assert SECRET not in outcome.output
    assert not list(Path().glob("*:"))


def test_the_configuration_does_not_echo_a_secret():
    for key in "shapes", "queries", "ontologies", "baseline":
        for url in URLS:
            Path("it.toml").write_text(f'[tool.semantica-conformance]\n{key} = "{url}"')
            for words in ["validate"], ["certify", "-o", "c.ttl"]:
                outcome = CliRunner().invoke(main, [*words, "a.ttl", "--config", "it.toml"])
                assert (outcome.exit_code, SECRET in outcome.output) == (2, False)


@pytest.mark.parametrize("url", URLS)
@pytest.mark.parametrize("kind", [str, Path])
def test_the_functions_do_not_echo_a_secret(url, kind):
    url = kind(url)
    assert SECRET not in repr(validate(url))
    certify("a.ttl", output="c.ttl")
    lists = [{key: [url]} for key in ("shapes", "queries", "ontologies")]
    for call, options in [
        *(
            (validate, each)
            for each in [*lists, {"store": url}, {"baseline": url}, {"config": url}]
        ),
        *((certify, each) for each in [*lists, {"output": url}]),
        (lambda _: verify("c.ttl", url), {}),
    ]:
        with pytest.raises(ConformanceError, match="is a URL") as refusal:
            call("a.ttl", **options)
        assert SECRET not in str(refusal.value)


def test_a_folder_that_is_named_like_a_scheme_is_read(tmp_path):
    saved(tmp_path, "https:/host/a.ttl", VALID)
    assert validate("https:/host/a.ttl")


@pytest.mark.parametrize("words", [[], ["run", "2.2"], ["validate", "a.ttl", "--format"]])
def test_a_stray_url_is_echoed_without_its_secret(words):
    for url in f"HTTP://ann:a/{SECRET}@example.org/sparql", f"http://ann:'{SECRET}@example.org":
        outcome = CliRunner().invoke(main, [*words, url])
        assert outcome.exit_code == 2 and SECRET not in outcome.output
        assert "example.org" in outcome.output


def test_a_certificate_does_not_repeat_the_password_of_an_import(tmp_path):
    data, page = tmp_path / "a.nt", tmp_path / "certificate.html"
    data.write_text(
        "<urn:a> <http://www.w3.org/2002/07/owl#imports> <https://u:s3cr@example.org/a?k=s3cr> .\n"
        "<urn:a> <http://www.w3.org/ns/prov#used> <urn:b> .\n"
    )
    assert not certify(data, output=page)
    assert "https://example.org/a" in page.read_text() and SECRET not in page.read_text()
