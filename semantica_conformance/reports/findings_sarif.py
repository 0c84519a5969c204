"""A validation as SARIF 2.1.0, for code scanning and editors."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import quote

from semantica_conformance import __version__
from semantica_conformance.policy.identities import Identifier
from semantica_conformance.rdf.naming import Namer, is_anonymous
from semantica_conformance.reports.annotations import Remark, Repository, explanation, remarks
from semantica_conformance.reports.coverage import checked_line
from semantica_conformance.results.findings import (
    Finding,
    Rule,
    SourceResult,
    ValidationResult,
    Verdict,
)
from semantica_conformance.results.locations import Location
from semantica_conformance.text import printable

FORMAT_VERSION = 1

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_FINGERPRINT = "finding/v1"
_MOST_RELATED = 100  # GitHub shows no more, and refuses a result with over 1,000
Json = dict[str, Any]


def render(result: ValidationResult) -> str:
    found = [finding for one in result.results for finding in one.everything_found]
    rules = {rule.id: rule for rule in dict.fromkeys(finding.rule for finding in found)}
    repository, indexes = Repository(), {name: index for index, name in enumerate(rules)}
    sources = [_Source(one, repository, indexes) for one in result.results]
    driver = {
        "name": "semantica-conformance",
        "version": __version__,
        "rules": list(map(_rule, rules.values())),
    }
    # An empty list of results must not be taken for a pass.
    is_decided = all(one.verdict in (Verdict.VALID, Verdict.INVALID) for one in result.results)
    invocation = {
        "executionSuccessful": is_decided,
        "exitCode": result.exit_status,
        "toolExecutionNotifications": [each for one in sources for each in one.notifications()],
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": [each for one in sources for each in one.results()],
        "properties": {
            "format": FORMAT_VERSION,
            "verdict": result.verdict,
            "strictVerdict": result.strict_verdict,
            "policy": asdict(result.policy),
            "sources": [
                {"source": one.source, "verdict": one.verdict, "coverage": checked_line(one)}
                for one in result.results
            ],
        },
    }
    log = {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2 if len(found) < 1000 else None) + "\n"


def _rule(rule: Rule) -> Json:
    guidance = [rule.problem, rule.remedy and f"Fix: {rule.remedy}", rule.link]
    described = {
        "id": rule.id,
        "shortDescription": _message(rule.name),
        "fullDescription": _message(rule.problem),
        "help": _message("\n\n".join(filter(None, guidance))),
        "defaultConfiguration": {"level": rule.severity},
    }
    if rule.name != rule.id:
        described["name"] = rule.name
    if rule.link.startswith(("http://", "https://")):
        described["helpUri"] = quote(rule.link, safe=":/?#@!$&'()*+,;=%")
    return described


def _message(text: str) -> Json:
    """Braces would be placeholders, and [words](target) a link."""
    return {"text": printable(text).replace("{", "{{").replace("}", "}}").replace("](", "] (")}


class _Source:
    def __init__(
        self, result: SourceResult, repository: Repository, indexes: dict[str, int]
    ) -> None:
        self._result, self._repository, self._indexes = result, repository, indexes
        self._namer = Namer(result.prefixes)
        self._artifacts: dict[str, Json] = {}
        self._seen: Counter[str] = Counter()

    def notifications(self) -> Iterator[Json]:
        for remark in remarks(self._result):
            yield {
                "descriptor": {"id": remark.title},
                "level": remark.level,
                "message": _message(remark.text),
                "locations": [self._whole(remark)],
            }

    def results(self) -> Iterator[Json]:
        result = self._result
        for finding in result.findings:
            yield self._finding(finding)
        for way, findings in (("ignored", result.ignored), ("baselined", result.baselined)):
            suppression = {"kind": "external", "justification": way}
            yield from (self._finding(each) | {"suppressions": [suppression]} for each in findings)
        for finding in (finding for entry in result.not_checked for finding in entry.shown):
            yield self._finding(finding) | {"kind": "open", "level": "none"}

    def _finding(self, finding: Finding) -> Json:
        first, *others = finding.locations or (None,)
        related = [
            {"id": number, **self._place(at), "message": _message(self._statement(finding, at))}
            for number, at in enumerate(filter(None, others[:_MOST_RELATED]), 1)
        ]
        return {
            "ruleId": finding.rule.id,
            "ruleIndex": self._indexes[finding.rule.id],
            "level": finding.severity,
            "message": _message(explanation(finding, self._namer)),
            "locations": [self._place(first) if first else self._whole()],
            "suppressions": [],
            "relatedLocations": related,
            "partialFingerprints": {_FINGERPRINT: self._fingerprint(finding)},
        }

    def _statement(self, finding: Finding, at: Location) -> str:
        return self._namer.statement(finding.witness[at.statement or 0])

    def _fingerprint(self, finding: Finding) -> str:
        """What a baseline knows it by. Findings that this does not tell apart are numbered."""
        path = self._repository.path(self._result.source)
        folder = Path(self._result.source).parent if path else Path()
        identifier = Identifier(None, folder, len(path.parents) - 1 if path else 0)
        [identity] = identifier.identities([finding])
        source = path.as_posix() if path else self._result.source
        # Only the message tells whose an anonymous node is.
        owner = finding.message if is_anonymous(finding.focus) else ""
        digest = sha256(json.dumps([source, identity, owner]).encode()).hexdigest()[:32]
        self._seen[digest] += 1
        return f"{digest}:{self._seen[digest]}"

    def _place(self, at: Location) -> Json:
        region = {
            "startLine": at.line,
            "startColumn": at.column,
            "endLine": at.end_line,
            "endColumn": at.end_column,
        }
        return {"physicalLocation": {"artifactLocation": self._artifact(at.file), "region": region}}

    def _whole(self, remark: Remark | None = None) -> Json:
        region = {"startLine": (remark and remark.line) or 1}
        region |= {"startColumn": remark.column} if remark and remark.column else {}
        artifact = self._artifact(self._result.source)
        return {"physicalLocation": {"artifactLocation": artifact, "region": region}}

    def _artifact(self, name: str) -> Json:
        if name not in self._artifacts:
            path = self._repository.path(name)
            if path is None:
                self._artifacts[name] = {"uri": quote(os.fsencode(name), safe=":/?=&%")}
            elif path.is_absolute():
                self._artifacts[name] = {"uri": path.as_uri()}
            else:
                uri = quote(os.fsencode(path.as_posix()))
                self._artifacts[name] = {"uri": uri, "uriBaseId": "%SRCROOT%"}
        return self._artifacts[name]
