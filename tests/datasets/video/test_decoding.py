import os
from collections import Counter
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rayqc
from rayqc.calibration.demo.dataset import generate
from rayqc.datasets.video.decoding import Timeline, Video
from rayqc.datasets.video.encoding import ENCODINGS, Encoding
from rayqc.datasets.video.window import find_window
from rayqc.measure.containers import runs_of
from rayqc.measure.frames import table as frames_table
from rayqc.pipeline import plan
from tests.support.helpers import (
    LEFT,
    SMALL,
    TOP,
    column,
    faults,
    footage,
    measurements,
    packet_offsets,
    rows,
    statuses,
    video_of,
    write_video,
)


@pytest.fixture
def split_finely(monkeypatch):
    def apply():
        monkeypatch.setattr(frames_table, "_PIECE_S", 0.002)
        monkeypatch.setattr(plan, "_SHORTEST_BATCH_S", 0.001)
        monkeypatch.setattr(plan, "_HAND_OUT_S", 1e-4)

    return apply


@pytest.fixture
def decoded_positions(monkeypatch):
    counts = Counter()
    decode = Video._decode

    def counting(self, packets):
        for position, frame in decode(self, packets):
            counts[self.file.url, position] += 1
            yield position, frame

    monkeypatch.setattr(Video, "_decode", counting)
    return counts


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("clip.mp4", ENCODINGS["av1"]),
        ("clip.mp4", ENCODINGS["h264-long"]),
        ("clip.mp4", Encoding("h264", "libx264", "yuv420p", {"g": "16"})),
        ("clip.mp4", Encoding("h264", "libx264", "yuv420p", {"g": "16", "x264-params": "open-gop=1"})),
        ("clip.mp4", Encoding("hevc", "libx265", "yuv420p", {"g": "16", "x265-params": "log-level=none"})),
        ("clip.mp4", Encoding("mpeg4", "mpeg4", "yuv420p", {"bf": "2"})),
        ("clip.mkv", Encoding("h264", "libx264", "yuv420p", {"g": "16"})),
        ("clip.avi", Encoding("h264", "libx264", "yuv420p", {"g": "16"})),
        ("clip.mkv", ENCODINGS["ffv1"]),
    ],
)
def test_a_split_episode_gives_the_numbers_of_an_unsplit_one(tmp_path, split_finely, name, encoding):
    path = write_video(tmp_path / name, footage(150), encoding)
    whole = rayqc.check(path, lake="whole", workers=1)
    split_finely()
    split = rayqc.check(path, lake="split", workers=4)
    assert split.run.records_planned > whole.run.records_planned + 5
    assert len(measurements("whole")) == 150
    assert measurements("split") == measurements("whole")


def test_one_worker_decodes_each_frame_once(robot, split_finely, decoded_positions):
    split_finely()
    rayqc.check(robot, workers=1)
    assert len(decoded_positions) == 2 * 144
    assert set(decoded_positions.values()) == {1}


def test_a_file_with_one_keyframe_is_not_decoded_again_for_each_piece(tmp_path, split_finely, decoded_positions):
    split_finely()
    rayqc.check(write_video(tmp_path / "clip.mp4", footage(150), "h264-long"), workers=4)
    assert decoded_positions.total() == 150


def test_each_episode_counts_from_its_own_start(robot):
    rayqc.check(robot)
    first_frames = (
        "select distinct frame_index, timestamp_ns from frame_metrics where mad is null or changed_ratio is null"
    )
    assert rows(first_frames) == [(0, 0)]
    assert rows("select distinct timestamp_ns, timestamp_s from frame_metrics where frame_index = 30") == [(10**9, 1)]
    counts = rows("select episode_index, count(*), max(frame_index) from frame_metrics group by all order by 1")
    assert counts == [(0, 90, 44), (1, 102, 50), (2, 96, 47)]


def test_a_lone_video_takes_its_camera_and_episode(tmp_path):
    rayqc.check(write_video(tmp_path / "clip.mp4", footage(20), "av1"), camera="left", episode=7)
    assert rows("select distinct dataset, episode_index, camera, video_path from frame_metrics") == [
        ("clip", 7, "left", "clip.mp4")
    ]


@pytest.mark.parametrize("extra_bytes", [0, 40], ids=["between packets", "inside a packet"])
def test_a_cut_file_leaves_only_the_later_episodes_incomplete(robot, extra_bytes):
    video = video_of(robot)
    video.write_bytes(video.read_bytes()[: packet_offsets(video)[70] + extra_bytes])
    assert statuses(rayqc.check(robot)) == ["PASS", "INCOMPLETE", "INCOMPLETE"]
    assert faults("episode_index, camera, rule, start_frame, end_frame") == [
        (1, TOP, "frames-missing", 25, 51),
        (2, TOP, "frames-missing", 0, 48),
    ]


@pytest.mark.parametrize("encoding", ["av1", "h264", "hevc", "h264-long"])
def test_decoding_goes_on_after_damage(tmp_path, encoding):
    robot = generate(tmp_path / "robot", [45, 51, 48], cameras=["left"], size=SMALL, encoding=ENCODINGS[encoding])
    video = video_of(robot, LEFT)
    content, offsets = bytearray(video.read_bytes()), packet_offsets(video)
    content[offsets[61] : offsets[65]] = bytes(offsets[65] - offsets[61])
    video.write_bytes(content)
    assert statuses(rayqc.check(robot)) == ["PASS", "INCOMPLETE", "PASS"]
    assert column("select max(frame_index) from frame_metrics where episode_index = 1") == [50]
    after_hole = """
        select mad from frame_metrics where episode_index = 1
        qualify frame_index - lag(frame_index) over (order by frame_index) > 1
    """
    assert set(column(after_hole)) == {None}


@pytest.mark.parametrize("content", [b"", b"not a video" * 100], ids=["empty", "garbage"])
def test_an_unreadable_video_is_unknown_and_the_audit_goes_on(robot, content):
    video_of(robot).write_bytes(content)
    audit = rayqc.check(robot)
    assert {(verdict.status, verdict.recommendation) for verdict in audit.datasets[0].verdicts} == {
        ("UNKNOWN", "exclude")
    }
    assert audit.exit_code() == 1
    assert rows("select camera, count(*) from frame_metrics group by all") == [(LEFT, 144)]


def test_a_cut_lone_video_is_incomplete(tmp_path):
    path = write_video(tmp_path / "clip.mkv", footage(60))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert statuses(rayqc.check(path)) == ["INCOMPLETE"]


@given(st.lists(st.sampled_from([0, 1, 1, 1, 2, 7]), max_size=30))
def test_runs_hold_every_value(steps):
    values = np.cumsum(steps, dtype=np.int64)
    runs = runs_of(values)
    assert [run.first + place * run.step for run in runs for place in range(run.count)] == values.tolist()
    assert len(runs) <= 1 + np.count_nonzero(np.diff(values, 2))


@settings(max_examples=80)
@given(
    st.lists(st.integers(1, 400), min_size=1, max_size=8),
    st.sampled_from([10, 30, 50, 30000 / 1001]),
    st.sampled_from([1000, 15360, 90000]),
)
def test_windows_share_out_a_file_exactly(lengths, fps, ticks_per_s):
    pts = np.rint(np.arange(sum(lengths)) * ticks_per_s / fps).astype(np.int64)
    timeline = Timeline(pts, [0], len(pts), ticks_per_s / fps)
    position, from_s = 0, 0.0
    for length in lengths:
        window = find_window(timeline, Fraction(1, ticks_per_s), from_s, from_s + length / fps, length, fps)
        assert (window.first, window.frame_index.tolist()) == (position, list(range(length)))
        assert (window.end_ns[:-1] == window.timestamp_ns[1:]).all()
        position, from_s = position + length, from_s + length / fps


def test_a_tag_that_is_not_utf8_does_not_matter(tmp_path):
    write_video(tmp_path / "clip.mp4", footage(30), ENCODINGS["h264"])
    content = (tmp_path / "clip.mp4").read_bytes()
    assert b"VideoHandler" in content
    (tmp_path / "clip.mp4").write_bytes(content.replace(b"VideoHandler", "VidéoHandler".encode("latin-1")))
    assert statuses(rayqc.check(tmp_path / "clip.mp4")) == ["PASS"]


@pytest.mark.skipif(not hasattr(os, "sched_getscheduler"), reason="needs Linux")
def test_encoding_takes_no_real_time_priority(tmp_path):
    def pictures():
        yield from footage(10)
        policies.update(os.sched_getscheduler(int(thread.name)) for thread in Path("/proc/self/task").iterdir())

    policies = set()
    write_video(tmp_path / "clip.mp4", pictures(), "av1")
    assert os.SCHED_FIFO not in policies
    assert os.sched_getscheduler(0) in policies
