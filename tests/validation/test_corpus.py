import pytest

from semantica_conformance.validation import validate
from tests.corpus import cases
from tests.support import SHARED, needs_shared
from tests.validation.support import errors

pytestmark = needs_shared


@pytest.mark.parametrize("case", cases(), ids=lambda case: case.name)
def test_each_rdf_file_gets_its_verdict(case):
    # Two files import vocabularies that are not at hand.
    (result,) = validate(case.path, profiles=["prov"], ignore=["unresolved-import"]).results
    assert result.verdict == case.verdict


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("semantica/owl-time.ttl", {"ill-typed-instant"}),
        ("semantica/prov-manager.ttl", {"c54", "c55"}),
        ("semantica/prov-pipeline.ttl", {"c55"}),
        ("prov/wild/cwlprov-revsort.ttl", {"c28"}),
        ("prov/wild/provtoolbox-w3c-publication.ttl", {"c42", "c52"}),
        ("prov/wild/taverna-helloanyone.ttl", {"DM"}),
    ],
)
def test_real_exports_get_their_errors_and_no_others(name, rules):
    assert errors(validate(SHARED / name)) == rules
