"""Draws a finding's timeline in text. The scale keeps order, but not distance."""

from semantica_conformance.results.timelines import Timeline, Window

_OPEN = 4
_LONGEST_LABEL = 24


def timeline_lines(timeline: Timeline) -> list[str]:
    windows = (*timeline.windows, timeline.fault)
    columns, at = {}, _OPEN * any(window.start is None for window in windows)
    for time in timeline.order:
        columns[time] = at
        at += len(time) + 2

    def place(window: Window) -> list[int]:
        start = columns[window.start] if window.start else 0
        return sorted([start, columns[window.end] if window.end else at])

    def bar(window: Window) -> str:
        start, end = place(window)
        left, right = "[" if window.start else "<", ")" if window.end else ">"
        if window.start and columns[window.start] > start:
            left, right = "(", "]"
        return " " * start + left + "=" * (end - start - 1) + right

    start, end = place(timeline.fault)
    rows = [(_shortened(window.label), bar(window)) for window in timeline.windows]
    rows.append((timeline.fault.label, " " * start + "^" * max(end - start, 1)))
    rows.append(("", " " * min(columns.values(), default=0) + "  ".join(timeline.order)))
    width = max(len(label) for label, _ in rows)
    return [f"{label:<{width}}  {drawing}" for label, drawing in rows]


def _shortened(label: str) -> str:
    """Versions' names tend to differ at the end."""
    return label if len(label) <= _LONGEST_LABEL else "..." + label[3 - _LONGEST_LABEL :]
