"""Fills the HTML templates. A page holds its own style and scripts, and may load nothing."""

from base64 import b64encode
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from semantica_conformance import __version__
from semantica_conformance.text import plural, printable

FORMAT_VERSION = 1

_TEMPLATES = Path(__file__).parent / "templates"


def page(template: str, styles: list[str], scripts: list[str], **values: object) -> str:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {"plural": plural, "thousands": "{:,}".format}
    style, script = _joined(["page.css", *styles]), _joined(scripts)
    filled = environment.get_template(template).render(
        style=Markup(style),
        script=Markup(script),
        security=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}",
        tool_version=__version__,
        written=datetime.now(UTC),
        format_version=FORMAT_VERSION,
        **values,
    )
    return printable(filled)


def _joined(names: list[str]) -> str:
    return "\n".join((_TEMPLATES / name).read_text("utf-8") for name in names)


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
