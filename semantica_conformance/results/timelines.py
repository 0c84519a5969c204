"""A fault in a history, as findings and gates draw it."""

from collections.abc import Callable
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Window:
    """The half-open period of one version, as ISO 8601 times. A start or end may be open."""

    label: str
    start: str | None
    end: str | None

    def __str__(self) -> str:
        return f"{self.label} [{self.start or 'open'}, {self.end or 'open'})"


@dataclass(frozen=True)
class Timeline:
    """Versions of one entity, and the period in which they are at fault."""

    entity: str
    axis: str
    """`valid` or `transaction`."""
    windows: tuple[Window, ...]
    fault: Window
    """Labelled `gap`, `overlap`, `inverted` or, if the next lies wholly earlier, `reversal`."""
    order: tuple[str, ...] = ()
    """The times from first to last, where their text may not tell."""

    def __str__(self) -> str:
        windows = " then ".join(map(str, self.windows))
        return f"{self.entity}: {self.fault.label} in {self.axis} time: {windows}"

    def labelled(self, words: Callable[[str], str]) -> "Timeline":
        windows = tuple(replace(window, label=words(window.label)) for window in self.windows)
        return replace(self, entity=words(self.entity), windows=windows)
