"""What sqlglot cannot carry over to Spark SQL."""

from semantica_conformance.engines.sql.dialect import REFUSAL, Dialect


class SparkDialect(Dialect):
    name = "spark"
    inlined = ""

    def refusal(self, kind: str) -> str:
        return f"CAST(raise_error('{REFUSAL}') AS {kind})"

    def unquoted(self, string: str) -> str:
        return f"element_at(from_json('[' || {string} || ']', 'array<string>'), 1)"
