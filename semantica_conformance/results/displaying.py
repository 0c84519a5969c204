"""Shows a result as its report in a notebook, and in IPython."""

from typing import Any

_MOST_FOR_A_PAGE = 10_000
"""Findings. A notebook saves what it shows, so more are shown as the text report."""
_FRAME = (
    '<p>{line}</p><iframe title="{line}" srcdoc="{page}" '
    'sandbox="allow-scripts allow-popups allow-popups-to-escape-sandbox" '
    'style="width: 100%; height: {height}rem; border: 0; resize: vertical"></iframe>'
)


class Displayed:
    def _repr_html_(self: Any) -> str:
        """The frame keeps the styles apart. The line stays where a viewer removes frames."""
        from html import escape

        from semantica_conformance import render

        sources = getattr(self, "results", ())
        count = sum(len(source.everything_found) for source in sources)
        if count > _MOST_FOR_A_PAGE:
            return f"<pre>{escape(render(self))}</pre>"
        return _FRAME.format(
            line=f"semantica-conformance: {getattr(self, 'verdict', None) or self.outcome}",
            page=escape(render(self, "html")),
            height=22 if len(sources) == 1 and not count else 44,
        )

    def _repr_pretty_(self: Any, printer: Any, cycle: bool) -> None:
        from semantica_conformance import render

        printer.text(render(self))
