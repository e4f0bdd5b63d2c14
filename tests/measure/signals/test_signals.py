import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage, signal

import rayqc
from rayqc.measure.signals import shape_kernels
from tests.support.helpers import column, faults, measure_only, rows
from tests.support.signals import STATE, episode_faults, recorded, write


@settings(max_examples=40)
@given(st.integers(1, 80), st.integers(0, 1000))
def test_smoothing_matches_scipy(length, seed):
    raw = np.random.default_rng(seed).normal(size=(1, length)).astype(np.float32) / 4
    median, trend = np.empty((2, 1, length), np.float32)
    shapes, scratch, events = np.zeros((1, 1, 9)), np.empty((3, length + 10), np.float32), np.zeros((0, 8))
    is_angle, is_smooth = np.zeros(1, bool), np.ones(1, bool)
    paces = np.ones(length, np.float32)
    shape_kernels.describe(
        raw, np.array([0, length]), paces, is_angle, is_smooth, 3, 1.5, 0.01, median, trend, shapes, scratch, events
    )
    series = raw[0] - raw[0, 0]
    before = 3 * series[1] - 2 * series[2] if length > 2 else series[0]
    expected = ndimage.median_filter(np.r_[before, series], 3, mode="nearest")[1:]
    expected = ndimage.median_filter(expected, 5, mode="nearest")
    np.testing.assert_allclose(median[0], expected, atol=1e-5)
    np.testing.assert_allclose(trend[0], signal.savgol_filter(expected, 11, 3, mode="nearest"), atol=1e-5)


def test_quantiles_match_numpy():
    vectors = recorded(0)
    rayqc.check(write("robot", [vectors]))
    stored = rows("select low, q01, q50, q99, high from dimension_shapes where id < 14 order by id")
    np.testing.assert_allclose(
        np.array(stored).T, np.quantile(vectors[STATE], [0, 0.01, 0.5, 0.99, 1], axis=0), atol=1e-6
    )


def test_every_spike_is_stored_and_masked_even_beside_a_wild_one():
    episodes, places = [recorded(episode, 600) for episode in range(4)], list(range(30, 570, 30))
    episodes[1][STATE][places, 2] += 0.4 * np.ptp(episodes[1][STATE][:, 2])
    episodes[1][STATE][300, 2] = 1e4
    rayqc.check(write("robot", episodes))
    assert episode_faults("episode_index, start_frame", dataset="robot") == [(1, row) for row in places]
    assert column("select frame_index from frame_mask where is_bad order by 1") == places


def test_events_that_outnumber_the_rows_are_all_kept():
    noise = np.random.default_rng(0).normal(size=(200, 14))
    measure_only(write("robot", [{STATE: noise}]), settings={"measure.event_contrast": 0})
    ((events, dimensions),) = rows("select len(events), list_unique([e.id for e in events]) from episode_signals")
    assert (events > 200, dimensions) == (True, 12)


def test_a_setting_finds_short_stalls_and_all_of_them_without_measuring_again():
    episodes = [recorded(episode, 600) for episode in range(4)]
    joint = episodes[1][STATE][:, 1]
    travels = np.abs(joint[10:] - joint[:-10])
    starts = [first + int(travels[first : first + 60].argmax()) for first in range(20, 520, 100)]
    for start in starts:
        joint[start : start + 10] = joint[start]
    rayqc.check(write("robot", episodes))
    stuck = "rule = 'state-stuck'"
    assert faults(where=stuck) == []
    found = faults("start_frame, end_frame", stuck, settings={"state-stuck.min_duration_s": 0.3})
    assert found == [(start, start + 10) for start in starts]
