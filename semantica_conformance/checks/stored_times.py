"""What follows for a verdict when a store changes times as it loads them."""

from typing import cast

from pyoxigraph import Literal

from semantica_conformance.checks import catalogue
from semantica_conformance.checks.examined import Examined
from semantica_conformance.checks.profiles import Survey
from semantica_conformance.engines.base import ChangedTimes
from semantica_conformance.rdf.vocabulary import XSD
from semantica_conformance.reasoning.asking import Asker
from semantica_conformance.reasoning.rewriting import Rewriter
from semantica_conformance.results.coverage import LeftOut
from semantica_conformance.results.findings import NotChecked, Rule
from semantica_conformance.sparql.tree import Atom, Filter, O, P, S, call, distinct

_A_TIME = distinct([P], Atom(S, P, O), Filter(call("=", call("DATATYPE", O), XSD.dateTime)))


def cut_times(change: ChangedTimes, tie: str, clouded: tuple[Rule, ...]) -> NotChecked:
    reason = (
        f"{change.store} may have cut different times to {tie}, which is stated more "
        "than once. Check the file that was loaded, or add --ignore changed-times"
    )
    return NotChecked(catalogue.vocabulary_check("changed-times").rule, reason, (), clouded)


def changed_times(survey: Survey, rules: list[Rule]) -> tuple[Examined, list[LeftOut]]:
    """The coverage always names the change. A tie that it may have made is a doubt as well."""
    source = survey.source
    change = source.changed_times()
    if not (change and any(source.matches(_A_TIME, scope) for scope in survey.scopes)):
        return Examined(), []
    found, check = Examined(), catalogue.vocabulary_check("changed-times")
    if change.cuts_clock_readings and check.rule in rules:
        rewriter = Rewriter(survey.entailment, survey.usage.census)
        answers = (Asker(source, scope, rewriter).ask(check.query) for scope in survey.scopes)
        if ties := [cast(Literal, row["focus"]).value for each in answers for row in each.rows]:
            found.not_checked.append(cut_times(change, min(ties), tuple(rules)))
    return found, [LeftOut.times_changed_by(change.store, change.how)]
