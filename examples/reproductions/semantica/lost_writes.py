"""In memory, concurrent calls of track_entity lose versions and raise nothing."""

import sys
from concurrent.futures import ThreadPoolExecutor

from semantica.provenance import ProvenanceManager


def versions_after(writes):
    manager = ProvenanceManager()
    with ThreadPoolExecutor(50) as pool:
        list(pool.map(lambda _: manager.track_entity("e", "source"), range(writes)))
    return len(manager.revision_history("e"))


usual = sys.getswitchinterval()
sys.setswitchinterval(1e-5)  # makes the race likely
try:
    assert any(versions_after(500) < 500 for _ in range(100))
finally:
    sys.setswitchinterval(usual)
