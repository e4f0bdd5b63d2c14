import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rayqc.datasets.signals.contract import Dimension
from rayqc.outputs.review.evidence import finding_plots
from rayqc.outputs.review.plots import View, plot
from rayqc.outputs.review.series import Gauge, Joint, Series

ROWS = 600
WHOLE = View(0, ROWS, 50)
SWING = np.sin(np.arange(ROWS) / 30)
FAULT = {"start_frame": 100, "end_frame": 160}


def test_a_camera_that_repeats_frames_is_not_thinned_into_a_freeze():
    (line,) = plot("change", {"change": np.tile([0.0, 40.0], ROWS // 2)}, WHOLE).lines
    assert line.values == [0, 40] * 50


@given(
    st.lists(st.integers(-99, 99) | st.just(np.nan), min_size=1, max_size=300), st.integers(1, 40), st.integers(0, 9)
)
def test_thinning_keeps_only_true_points_and_both_extremes(values, stretches, start):
    series = np.array([0] * start + [1, *values], float)
    (line,) = plot("any", {"any": series}, View(start, len(series), stretches)).lines
    np.testing.assert_array_equal(line.values, series[line.rows or slice(start, None)])
    assert (np.nanmin(line.values), np.nanmax(line.values)) == (np.nanmin(series[start:]), np.nanmax(series[start:]))
    assert len(line.values) <= 2 * stretches


def test_an_outlying_row_sets_the_scale_only_if_it_is_the_fault():
    values = SWING.copy()
    values[400] = 1000
    elsewhere, on_it = (plot("joint", {"joint": values}, WHOLE, fault=span) for span in ((100, 160), (400, 401)))
    assert (round(elsewhere.high), elsewhere.outliers, on_it.high, on_it.outliers) == (1, 1, 1000, 0)


@pytest.mark.parametrize(("kind", "size", "plots"), [("absolute", 1, 1), ("velocity", 1, 2), ("absolute", 57, 2)])
def test_only_positions_of_one_size_share_an_axis(kind, size, plots):
    state = Joint(Dimension(0, "state", "state", 0, "elbow"), (-1, 1), SWING)
    action = Joint(Dimension(1, "action", "action", 0, "elbow", kind=kind, drives=0), (-1, 1), size * SWING + size**2)
    finding = {"rule": "state-stuck", "dimension": "state[elbow]", **FAULT}
    assert len(finding_plots(Series(ROWS, 30, joints=[state, action]), finding, WHOLE)) == plots


@pytest.mark.parametrize(("black_ratio", "shown"), [(0.2, ("peak_gray", 60)), (0.9, ("black_ratio", 0.75))])
def test_a_finding_is_plotted_against_the_threshold_that_it_crosses(black_ratio, shown):
    is_faulty = (np.arange(ROWS) >= 100) & (np.arange(ROWS) < 160)
    metrics = {"black_ratio": is_faulty * black_ratio, "peak_gray": np.where(is_faulty, 50, 200), "mad": SWING}
    gauges = [
        Gauge("exposure", "dark", "black_ratio", False, 0.75, "a setting"),
        Gauge("exposure", "dark", "peak_gray", True, 60, "the norm"),
    ]
    series = Series(ROWS, 30, {"top": metrics | {"mean_gray": SWING}}, {"top": gauges})
    plots = finding_plots(series, {"rule": "exposure", "variant": "dark", "camera": "top", **FAULT}, WHOLE)
    assert [(each.title, each.limits[0].value) for each in plots if each.limits] == [shown]
