"""A certificate as a page that embeds its RDF.

All that the page shows follows from that RDF, so `verify` fills the template again and compares.
A change to what is rendered therefore needs a new format, with the old template kept.
"""

import os
import re
from collections import Counter
from pathlib import Path

from semantica_conformance.certificates.model import Certificate
from semantica_conformance.errors import ConformanceError
from semantica_conformance.files import read_text
from semantica_conformance.results.scorecards import Outcome
from semantica_conformance.text import printable

FORMAT_VERSION = 1
EXTENSIONS = (".html", ".htm")

_EMBEDDED = re.compile(
    r'<script type="text/turtle" data-format="(\d+)">\n(.*?)</script>', re.DOTALL
)


def page_of(certificate: Certificate, turtle: str, folder: Path) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "thousands": "{:,}".format,
        "beside": lambda path: Path(os.path.relpath(path, folder)).as_posix(),
    }
    assertions = certificate.assessment.assertions
    counts = Counter(each.outcome.value for each in assertions)
    page = environment.get_template(f"page-{FORMAT_VERSION}.html").render(
        certificate=certificate,
        counts=sorted(counts.items()),
        passed=[each for each in assertions if each.outcome is Outcome.PASSED],
        exceptions=[
            a for a in assertions if a.outcome not in (Outcome.PASSED, Outcome.INAPPLICABLE)
        ],
        # These can stand only in a string, where they would end the element or open a comment.
        turtle=re.sub("<(?=[/!])", r"\\u003C", turtle),
    )
    return printable(page)


def is_page(path: Path) -> bool:
    if path.suffix.lower() in EXTENSIONS:
        return True
    if not path.is_file():  # a pipe can be read only once
        return False
    with path.open("rb") as file:
        return b"<!doctype html" in file.read(20).lower()


def read_page(path: Path) -> tuple[str, str]:
    """The page's text, and the Turtle in it."""
    text = read_text(path)
    if not (embedded := _EMBEDDED.search(text)):
        raise ConformanceError(
            f"{path} is not a certificate: it embeds no RDF. Use the page that `certify` wrote"
        )
    if embedded[1] != str(FORMAT_VERSION):
        raise ConformanceError(
            f"{path} is in page format {embedded[1]}, and this version reads format "
            f"{FORMAT_VERSION}. Upgrade semantica-conformance"
        )
    return text, embedded[2]
