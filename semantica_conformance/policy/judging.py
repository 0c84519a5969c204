"""Gives a source its verdict, under the project's ignored rules, severities and baseline."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from semantica_conformance.checks.catalogue import rule_order
from semantica_conformance.checks.examined import Examined
from semantica_conformance.engines.base import Engine
from semantica_conformance.errors import ConformanceError
from semantica_conformance.policy.configuration import Configuration, severity_named
from semantica_conformance.policy.settings import Settings
from semantica_conformance.results.findings import (
    Finding,
    NotChecked,
    Policy,
    Rule,
    Severity,
    SourceResult,
    Verdict,
)
from semantica_conformance.text import unknown_name

if TYPE_CHECKING:
    from semantica_conformance.policy.baselines import Baseline


@dataclass(frozen=True)
class Judge:
    policy: Policy
    baseline: "Baseline | None"

    @classmethod
    def configured(
        cls,
        settings: Settings,
        configuration: Configuration,
        known_rules: Callable[[], Iterable[Rule]],
        *,
        updating: bool,
    ) -> Self:
        if settings.fail_on not in (None, *Severity):
            raise ConformanceError(f"cannot fail on '{settings.fail_on}': use error or warning")
        severity = settings.severity or {}
        stated = [*configuration.ignore, *configuration.severity]
        _require_known(stated, known_rules, f"{configuration.path}: ")
        _require_known([*settings.ignore, *severity], known_rules, "")
        overrides = {
            rule: severity_named(name, f"the severity of {rule}") for rule, name in severity.items()
        }
        path = Path(settings.baseline) if settings.baseline else None
        accepted = None
        if path:
            from semantica_conformance.policy.baselines import Baseline

            accepted = Baseline(path, updating=updating)
        elif updating:
            raise ConformanceError("there is no baseline to update: name one with --baseline")
        policy = Policy(
            ignore=tuple(settings.ignore),
            severity=overrides,
            baseline=str(path) if path else None,
            configuration=str(configuration.path) if configuration.path else None,
            fail_on=Severity(settings.fail_on or Severity.ERROR),
        )
        return cls(policy, accepted)

    def could_count(self, finding: Finding) -> bool:
        """Whether it would fail a source, with the policy or without."""
        return self.policy.fails(finding) or self.policy.fails(self._graded(finding))

    def result(
        self,
        source: str,
        found: Examined,
        prefixes: Mapping[str, str],
        unscoped: str | None,
        engine: Engine,
    ) -> SourceResult:
        """`unscoped` says why no rule applied to the source, if none did."""
        findings, not_checked, rules = found.findings, found.not_checked, found.rules
        policy = self.policy
        strict, _ = _verdict(Policy(fail_on=policy.fail_on), findings, not_checked, unscoped)
        graded = sorted(
            map(self._graded, findings), key=lambda one: (one.severity, rule_order(one.rule))
        )
        ignored = [finding for finding in graded if finding.rule.id in policy.ignore]
        counted = [finding for finding in graded if finding.rule.id not in policy.ignore]
        baselined: list[Finding] = []
        fixed = 0
        if self.baseline:
            undecided = {*policy.ignore, *(entry.rule.id for entry in not_checked)}
            decided = {rule.id for rule in rules} - undecided
            counted, baselined, fixed = self.baseline.sort(source, counted, decided, engine)
        verdict, reason = _verdict(policy, counted, not_checked, unscoped)
        return SourceResult(
            source,
            verdict,
            tuple(counted),
            tuple(not_checked),
            reason,
            tuple(rules),
            dict(prefixes),
            ignored=tuple(ignored),
            baselined=tuple(baselined),
            fixed=fixed,
            overruled=None if strict is verdict else strict,
        )

    def _graded(self, finding: Finding) -> Finding:
        severity = self.policy.severity.get(finding.rule.id)
        return replace(finding, severity=severity) if severity else finding


def _verdict(
    policy: Policy,
    findings: Sequence[Finding],
    not_checked: Sequence[NotChecked],
    unscoped: str | None,
) -> tuple[Verdict, str | None]:
    if any(map(policy.fails, findings)):
        return Verdict.INVALID, None
    for entry in not_checked:
        if policy.severity_of(entry.rule) in (Severity.ERROR, policy.fail_on):
            return Verdict.INCONCLUSIVE, entry.reason
    return (Verdict.INCONCLUSIVE, unscoped) if unscoped else (Verdict.VALID, None)


def _require_known(names: Sequence[str], rules: Callable[[], Iterable[Rule]], place: str) -> None:
    known = {rule.id for rule in rules()} if names else set()
    for name in names:
        if name not in known:
            otherwise = "`rules` lists the built-in ones; your own need their shapes or queries"
            raise ConformanceError(place + unknown_name("rule", name, known, otherwise))
