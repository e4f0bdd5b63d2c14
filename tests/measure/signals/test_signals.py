import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage, signal

import rayqc
from rayqc.measure.signals import shape_kernels
from tests.support.helpers import rows
from tests.support.signals import STATE, recorded, write


@settings(max_examples=40)
@given(st.integers(1, 80), st.integers(0, 1000))
def test_smoothing_matches_scipy(length, seed):
    raw = np.random.default_rng(seed).normal(size=(1, length)).astype(np.float32) / 4
    median, trend = np.empty((2, 1, length), np.float32)
    shapes, events = np.zeros((1, 1, 9)), np.zeros((1, 1, 2, 3, 5), np.float32)
    shape_kernels.describe(
        raw,
        np.array([0, length]),
        np.zeros(1, bool),
        3,
        median,
        trend,
        shapes,
        events,
        np.empty((3, length + 10), np.float32),
    )
    expected = ndimage.median_filter(ndimage.median_filter(raw[0] - raw[0, 0], 3, mode="nearest"), 5, mode="nearest")
    np.testing.assert_allclose(median[0], expected, atol=1e-5)
    np.testing.assert_allclose(trend[0], signal.savgol_filter(expected, 11, 3, mode="nearest"), atol=1e-5)


def test_quantiles_match_numpy():
    vectors = recorded(0)
    rayqc.check(write("robot", [vectors]))
    stored = rows("select low, q01, q50, q99, high from dimension_shapes where id < 14 order by id")
    np.testing.assert_allclose(
        np.array(stored).T, np.quantile(vectors[STATE], [0, 0.01, 0.5, 0.99, 1], axis=0), atol=1e-6
    )
