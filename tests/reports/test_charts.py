import pytest

from semantica_conformance.reports.charts import meter, timeline_chart
from semantica_conformance.results.scorecards import Outcome
from semantica_conformance.results.timelines import Timeline, Window
from tests.reports.support import gap, gate


@pytest.mark.parametrize(
    ("value", "threshold", "is_admitted"),
    [
        (0.9, ">= 0.80", True),
        (0.7, ">= 0.80", False),
        (0.01, "< 0.05", True),
        (0.9, "< 0.05", False),
        (0, "= 0", True),
        (7, "= 0", False),
        (12.5, "< 1", False),
        (-0.2, ">= 0.45", False),
        (3, ">= 2 and <= 4", True),
    ],
)
def test_a_meter_puts_the_value_on_the_right_side_of_its_threshold(value, threshold, is_admitted):
    chart = meter(gate("g", Outcome.FAILED, value, threshold, n=10))
    assert 0 <= chart.value <= 100
    assert (chart.admitted.start <= chart.value <= sum(chart.admitted)) == is_admitted


@pytest.mark.parametrize(
    ("value", "threshold"), [(None, "= 0"), (1, None), (1, "few"), (float("inf"), "< 1")]
)
def test_there_is_no_meter_without_two_numbers(value, threshold):
    assert meter(gate("g", Outcome.FAILED, value, threshold)) is None


def test_instants_are_ordered_by_time_and_a_tiny_gap_is_as_wide_as_a_month():
    chart = timeline_chart(gap())
    assert [stamp[5:] for stamp in chart.instants] == [
        "01-01T00:00:00Z",
        "02-01T00:00:00Z",
        "02-01T00:00:00.001Z",
    ]
    assert chart.length == "1 millisecond"
    assert chart.fault.width == pytest.approx(chart.windows[0][1].width, abs=0.1)


def test_years_that_python_lacks_are_still_drawn():
    early, late = "10000-01-01T00:00:00Z", "10001-01-01T00:00:00Z"
    windows = Window("v1", early, None), Window("v2", late, None)
    chart = timeline_chart(Timeline("e", "valid", windows, Window("overlap", late, None)))
    assert list(chart.instants) == [early, late]
