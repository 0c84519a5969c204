"""The errors that reach users as one clear message."""


class ConformanceError(Exception):
    """Wrong usage, or input that cannot be read. The command line exits 2."""


class IncompleteAnswer(ConformanceError):
    """A source answered a query only in part, so nothing may be concluded from the answer."""


class MissingExtra(ConformanceError):
    """An optional dependency is not installed."""

    def __init__(self, extra: str) -> None:
        super().__init__(
            f"the '{extra}' extra is not installed. "
            f'In a clone of semantica-conformance, run: pip install ".[{extra}]"'
        )


class Unsupported(Exception):
    """Raised by a subject that declares no such feature. The run's gates are then inapplicable."""


class Killed(ConformanceError):
    """The harness killed the subject before it had answered this call."""
