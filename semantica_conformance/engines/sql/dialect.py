"""What differs between SQL engines.

The compiler writes SQL as sqlglot's `duckdb` dialect reads it, and keeps to what sqlglot can
transpile. A subclass names its own dialect, and states only what sqlglot cannot carry over.
"""

from collections.abc import Iterable
from typing import ClassVar

WRITTEN_IN = "duckdb"
REFUSAL = "no exact answer in SQL"


class Dialect:
    name: ClassVar[str] = WRITTEN_IN
    """As sqlglot knows it."""
    inlined: ClassVar[str] = "NOT MATERIALIZED "
    """Keeps a table of WITH from being computed whole."""

    def spelt(self, sql: str) -> str:
        if self.name == WRITTEN_IN:
            return sql
        import sqlglot

        [spelt] = sqlglot.transpile(
            sql, WRITTEN_IN, self.name, unsupported_level=sqlglot.ErrorLevel.RAISE
        )
        return spelt

    def among(self, column: str, numbers: Iterable[int]) -> str:
        """One string is parsed far faster than a list of many numbers."""
        listed = ",".join(map(str, numbers))
        if listed.count(",") < 50:
            return f"{column} IN ({listed or 'NULL'})"
        numbered = f"(SELECT unnest(string_split('{listed}', ',')) AS number) AS numbered"
        return f"{column} IN (SELECT CAST(number AS BIGINT) FROM {numbered})"

    def refusal(self, kind: str) -> str:
        """An expression of that SQL type which, if a row reaches it, fails with `REFUSAL`."""
        return f"CAST(error('{REFUSAL}') AS {kind})"

    def unquoted(self, string: str) -> str:
        """The text of a JSON string. One of canonical N-Triples is that too."""
        return f"json_extract_string({string}, '$')"
