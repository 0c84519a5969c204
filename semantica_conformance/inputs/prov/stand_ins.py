"""Carries times and names that the `prov` library refuses past it.

It holds a time as a `datetime`, which has six decimals and the years 1 to 9999. Rounding could make
two different times equal, so any other time is swapped for a stand-in, and back afterwards.
"""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from urllib.parse import quote

import prov
from prov.constants import PROV_ATTRIBUTES
from prov.identifier import Namespace

from semantica_conformance.inputs.mending import Mendings
from semantica_conformance.inputs.read_errors import ReadError
from semantica_conformance.rdf.vocabulary import SC

UNHELD_TIME = (
    r"(?=[-0-9])(?=-|0000|[0-9]{5}|9999-12-31T24|[^.\s,)]{19}\.[0-9]{7})"
    r"-?[0-9]{4,}-[0-9-]{5}T[0-9:]{8}(?:\.[0-9]+)?(?:Z|[+-][0-9:]{5})?"
)
TIME_ARGUMENTS = ("time", "startTime", "endTime")
UNPREFIXED = f"{SC.iri}unprefixed:"
"""The default namespace of a document that needs one and declares none."""
BLANK = f"{SC.iri}blank:"
"""A name in this namespace becomes a blank node."""

# Not year 1, which is what .NET writes for a time that was never set.
_FIRST_STAND_IN = datetime(2, 3, 4, 5, 6, 7)
_PROBE = Namespace("probe", "urn:probe:")
_PROV_S_OWN = {"type", *(name.localpart for name in PROV_ATTRIBUTES)}


class StandIns:
    def __init__(self, mendings: Mendings) -> None:
        self.mendings = mendings
        self.times: dict[datetime, str] = {}

    def time(self, text: str) -> str:
        """A stand-in, padded so that later columns stay, if the time needs one."""
        if not re.fullmatch(UNHELD_TIME, time := text.strip()):
            return text
        stand_in = _FIRST_STAND_IN + timedelta(microseconds=len(self.times))
        self.times[stand_in] = time
        return stand_in.isoformat().ljust(len(text))

    def name(self, written: str, *, has_default: bool) -> str:
        """A qualified name, with what no name may hold percent-encoded."""
        prefix, colon, local = written.strip().partition(":")
        if not colon:
            prefix, local = "", prefix
            if not has_default:
                self.mendings.note("name", written, "has no prefix, and there is no default")
        if _is_writable(local):
            return written
        kept = "".join(char for char in set(local) if _is_writable(f"a{char}"))
        pieces = re.findall(r"(?s)%[0-9A-Fa-f]{2}|.", local)
        mended = "".join(p if len(p) > 1 or p in kept else quote(p, safe="") for p in pieces)
        self.mendings.note("name", written, f"is read as '{prefix}{colon}{mended}'")
        return prefix + colon + mended

    def attribute(self, written: str, *, has_default: bool) -> str:
        """Taken for the user's own, an argument that lacks its prefix would go unchecked."""
        if written in _PROV_S_OWN and not has_default:
            raise ReadError(
                f"the attribute '{written}' has no prefix. Write prov:{written}, or yours"
            )
        return self.name(written, has_default=has_default)


def _is_writable(local: str) -> bool:
    with suppress(prov.Error):
        return (local.isascii() and local.isidentifier()) or _PROBE[local] is not None
    return False
