from hypothesis import settings

from tests import skipping
from tests.servers import fuseki, oxigraph, server, virtuoso

__all__ = ["fuseki", "oxigraph", "server", "virtuoso"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """As a plugin, it also reaches the tests in benchmarks/."""
    config.pluginmanager.register(skipping)
