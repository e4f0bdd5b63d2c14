from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from scipy.spatial.transform import Rotation

import rayqc
from rayqc.outputs.export.dataset.resampling import Meaning, events_at, resample
from rayqc.outputs.export.dataset.timing import grid_positions, true_times
from tests.support.editing import edit_rows, marked
from tests.support.exports import assert_rows_keep_their_frames, data, shown_marks, spans


def recorded(root, times):
    """The first joint's value is the true time."""
    marked(root, (len(times),))

    def stamp(row):
        time = float(times[row["frame_index"]])
        timed = {key: [time, *row[key][1:]] for key in ("observation.state", "action")}
        return row | timed | {"timestamp": time, "next.done": row["frame_index"] == len(times) - 1}

    edit_rows(root, stamp)
    rayqc.check(root, settings={"jump.enabled": False})
    return root


@pytest.mark.parametrize("factor", [0.8, 1.25])
def test_rows_at_another_rate_are_resampled_onto_true_time(tmp_path, factor):
    times = np.cumsum([0, *np.random.default_rng(0).uniform(0.8, 1.2, 89)]) * factor / 30
    recorded(tmp_path / "source", times)
    assert rayqc.export("dataset", "clean", strict=True).account.resampled.episodes == 1
    rows, sources = data("clean"), data("clean", "meta/source_frames")
    assert np.allclose(np.array(rows["observation.state"])[:-1, 0], rows["timestamp"][:-1], atol=1e-4)
    assert abs(rows["timestamp"][-1] - times[-1]) <= 0.5 / 30
    assert rows["next.done"] == [False] * (len(rows["index"]) - 1) + [True]
    assert np.allclose(sources["source_timestamp"], times[sources["source_frame_index"]])
    nearest = np.abs(np.subtract.outer(rows["timestamp"][:-1], times)).argmin(1).tolist()
    assert [row for _, row in shown_marks(Path("clean"), 0)][:-1] == nearest == sources["source_frame_index"][:-1]


def test_a_small_distortion_is_only_restamped(tmp_path):
    root = recorded(tmp_path / "source", np.arange(90) * 1.015 / 30)
    assert rayqc.export("dataset", "clean").clips_encoded_again == 0
    assert data("clean")["action"] == data(root)["action"]


def test_a_long_gap_is_cut_at_or_else_named(tmp_path):
    recorded(tmp_path / "source", np.arange(100) / 30 + 2 * (np.arange(100) >= 50))
    rayqc.export("dataset", "clean")
    assert spans("clean") == [(0, 0, 50), (0, 50, 100)]
    assert_rows_keep_their_frames(Path("clean"))
    assert rayqc.export("dataset", "whole", whole=True).account.still_flagged.causes == {"gap in time": 1}


@pytest.mark.parametrize("wrong", [np.nan, np.inf, 0, 1e9, 19 / 30])
def test_one_wrong_timestamp_changes_no_time(wrong):
    stored = np.arange(60) / 30
    stored[20] = wrong
    assert np.allclose(true_times(stored, 30), np.arange(60) / 30)


@pytest.mark.parametrize("stored", [np.zeros(60), np.arange(60) * 1000 / 30, np.zeros(1)])
def test_timestamps_from_no_clock_tell_nothing(stored):
    assert true_times(stored, 30) is None


@pytest.mark.parametrize("seed", range(20))
def test_any_recording_lasts_as_long_as_it_did(seed):
    random = np.random.default_rng(seed)
    times = np.cumsum([0, *random.uniform(0.2, 1.8, random.integers(50, 400)) * random.uniform(0.9, 1.1) / 10])
    positions = grid_positions(times, 10) or range(len(times))
    assert (len(positions) - 1) / 10 == pytest.approx(times[-1], rel=0.02)
    assert (positions[0], positions[-1], (np.diff(positions) > 0).all()) == (0, len(times) - 1, True)


def halfway(values, **meaning):
    values = np.ma.array(values, float).reshape(len(values), -1)
    meanings = [Meaning("action", 0, meaning.get("is_discrete", False), meaning.get("kind"), None, None)]
    return resample({"action": values}, np.arange(0, len(values) - 0.75, 0.5), meanings)["action"].data


def test_switches_are_held_and_steps_add_up():
    assert halfway([0, 0, 0.8, 0.8], is_discrete=True)[:, 0].tolist() == [0, 0, 0, 0, 0.8, 0.8, 0.8]
    assert halfway([0.1, 0.3, 0.2], kind="delta")[:, 0] == pytest.approx([0.05, 0.05, 0.15, 0.15, 0.2])


def test_an_angle_goes_the_short_way_and_a_seam_is_not_bridged():
    assert halfway([170.0, 176, -178, -172])[:, 0] == pytest.approx([170, 173, 176, 179, -178, -175, -172])
    assert all(value < 5 or value > 95 for value in halfway([96.5, 98, 99.5, 1, 2.5])[:, 0])


@pytest.mark.parametrize("values", [[10.5, 11, 175, 176, 177], [0.2, 0.3, 5.3, 5.4, 5.5]])
def test_a_large_step_is_not_taken_for_a_wrap(values):
    assert all(min(values) <= value <= max(values) for value in halfway(values)[:, 0])


def test_quaternions_turn_as_rotations_whatever_their_sign():
    angles = np.arange(5) * 0.7
    turns = Rotation.from_rotvec(angles[:, None] * [0.6, 0, 0.8]).as_quat() * [[1], [-1], [1], [1], [-1]]
    result = halfway(np.c_[angles, turns])
    expected = Rotation.from_rotvec(result[:, :1] * [0.6, 0, 0.8])
    assert np.allclose(np.linalg.norm(result[:, 1:], axis=1), 1)
    assert (Rotation.from_quat(result[:, 1:]) * expected.inv()).magnitude().max() < 1e-6


def test_an_action_that_was_the_next_state_still_is():
    state = np.ma.array(np.sin(np.arange(21) / 3)[:, None])
    meanings = [Meaning("action", 0, False, "next-state", "observation.state", 0)]
    result = resample({"observation.state": state[:-1], "action": state[1:]}, np.arange(0, 19, 0.8), meanings)
    assert np.array_equal(result["action"][:-1], result["observation.state"][1:])


@pytest.mark.parametrize("step", [0.5, 2])
def test_an_event_is_neither_lost_nor_doubled(step):
    events = pa.chunked_array([[["a"], ["b"], [], ["c", "d"], []]])
    assert sum(events_at(events, np.arange(0, 4.1, step)).to_pylist(), []) == list("abcd")  # noqa: RUF017
