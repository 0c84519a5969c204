import pytest

from semantica_conformance.reports.charts import meter, timeline_chart
from semantica_conformance.results.scorecards import Outcome
from semantica_conformance.results.timelines import Timeline, Window
from semantica_conformance.tracks.revisions_2_2.metrics import pair_metric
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


@pytest.mark.parametrize(
    ("earlier", "later", "label", "shaded"),
    [
        ((1, 5), (3, 7), "overlap", (3, 5)),
        ((3, 7), (1, 5), "overlap", (3, 5)),
        ((3, None), (1, None), "overlap", (3, None)),
        ((1, None), (3, 5), "overlap", (3, 5)),
        ((5, 7), (1, 3), "reversal", (1, 5)),
    ],
)
def test_an_overlap_is_shaded_from_the_later_start(earlier, later, label, shaded):
    def stamp(day):
        return day and f"2024-01-0{day}T00:00:00.000Z"

    times = zip(("start", "end", "next", "nextEnd"), (*earlier, *later), strict=True)
    row = {"fault": "overlap", "entity": "e", "axis": "", "earlierValue": "a", "laterValue": "b"}
    timeline = pair_metric("", "", "", ()).witness(row | {k: stamp(day) for k, day in times if day})
    assert timeline.fault == Window(label, *map(stamp, shaded))
