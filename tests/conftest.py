import os

from hypothesis import settings

from tests import skipping
from tests.servers import (
    blazegraph,
    blazegraph_triples,
    fuseki,
    oxigraph,
    rdf4j,
    rdf4j_rdfs,
    server,
    virtuoso,
)

__all__ = [
    "blazegraph",
    "blazegraph_triples",
    "fuseki",
    "oxigraph",
    "rdf4j",
    "rdf4j_rdfs",
    "server",
    "virtuoso",
]

# A command that a test gives a full disk would leave bytecode cut short.
os.environ["PYTHONDONTWRITEBYTECODE"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """As a plugin, it also reaches the tests in benchmarks/."""
    config.pluginmanager.register(skipping)
