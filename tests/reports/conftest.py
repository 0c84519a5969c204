import pytest

from tests.reports.browser import chromium


@pytest.fixture(scope="package")
def running(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("browser")) as browser:
        yield browser


@pytest.fixture
def browser(running):
    yield running
    assert running.complaints() == []


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty repository, as the working directory."""
    folder = tmp_path / "project"
    (folder / ".git").mkdir(parents=True)
    monkeypatch.chdir(folder)
    return folder
