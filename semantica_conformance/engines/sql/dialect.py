"""What differs between SQL engines.

The compiler writes SQL as sqlglot's `duckdb` dialect reads it, and keeps to what sqlglot can
transpile. A subclass names its own dialect, and states only what sqlglot cannot carry over.
"""

from typing import ClassVar

WRITTEN_IN = "duckdb"
REFUSAL = "no exact answer in SQL"


class Dialect:
    name: ClassVar[str] = WRITTEN_IN
    """As sqlglot knows it."""

    def spelt(self, sql: str) -> str:
        if self.name == WRITTEN_IN:
            return sql
        import sqlglot

        [spelt] = sqlglot.transpile(
            sql, WRITTEN_IN, self.name, unsupported_level=sqlglot.ErrorLevel.RAISE
        )
        return spelt

    def refusal(self, kind: str) -> str:
        """An expression of that SQL type which, if a row reaches it, fails with `REFUSAL`."""
        return f"CAST(error('{REFUSAL}') AS {kind})"

    def unquoted(self, string: str) -> str:
        """The text of a JSON string. One of canonical N-Triples is that too."""
        return f"json_extract_string({string}, '$')"
