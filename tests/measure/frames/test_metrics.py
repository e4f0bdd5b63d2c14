from itertools import islice
from unittest import mock

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rayqc
from rayqc.datasets.video.encoding import ENCODINGS, Encoding
from rayqc.measure.frames.meter import FrameMeter
from rayqc.measure.frames.table import MEASURED_COLUMNS
from rayqc.measure.settings import MeasureSettings
from tests.support.helpers import METRICS, footage, read_video, rows, write_video
from tests.support.oracle import seven_metrics


def measure(pictures):
    meter = FrameMeter(MeasureSettings().levels)
    values = np.empty((len(pictures), len(MEASURED_COLUMNS)))
    for picture, out in zip(pictures, values, strict=True):
        meter.measure(av.VideoFrame.from_ndarray(picture, "bgr24"), True, out)
    return values[:, :7]


def assert_like_oracle(measured, pictures):
    np.testing.assert_allclose(np.array(measured, float), list(seven_metrics(pictures)), rtol=1e-9, atol=1e-12)


def audited(path):
    rayqc.check(path, dataset="clip")
    return rows(f"select {', '.join(METRICS)} from frame_metrics order by frame_index")


@settings(max_examples=60)
@given(st.integers(1, 150), st.integers(1, 40), st.integers(0, 1000))
def test_any_size_matches_the_oracle(width, height, seed):
    pictures = list(np.random.default_rng(seed).integers(0, 256, (3, height, width, 3), np.uint8))
    assert_like_oracle(measure(pictures), pictures)


@pytest.mark.parametrize("square", [1, 2])
def test_no_sum_overflows_on_an_8k_checkerboard(square):
    y, x = np.ogrid[:4320, :7680]
    board = np.repeat((((x // square + y // square) % 2) * 255).astype(np.uint8)[..., None], 3, axis=2)
    pictures = [board, 255 - board]
    assert_like_oracle(measure(pictures), pictures)


def test_no_sum_overflows_on_the_steepest_stripes():
    stripes = np.tile(np.repeat(np.array([0, 0, 255, 255], np.uint8), 3).reshape(4, 3), (8, 4096, 1))
    assert_like_oracle(measure([stripes]), [stripes])


@pytest.mark.parametrize(
    ("name", "encoding", "size"),
    [
        ("av1.mp4", ENCODINGS["av1"], (160, 120)),
        ("padded.mp4", ENCODINGS["h264-long"], (162, 118)),
        ("hevc.mp4", ENCODINGS["hevc"], (160, 120)),
        ("reordered.avi", ENCODINGS["h264-long"], (160, 120)),
        ("mpeg4.mp4", Encoding("mpeg4", "mpeg4", "yuv420p", {}), (160, 120)),
        ("odd-rgb.mkv", ENCODINGS["ffv1"], (157, 113)),
        ("odd-yuv.mkv", Encoding("ffv1", "ffv1", "yuv420p", {}), (157, 113)),
        ("yuv422.mkv", Encoding("ffv1", "ffv1", "yuv422p", {}), (160, 120)),
        ("gray.mkv", Encoding("ffv1", "ffv1", "gray", {}), (160, 120)),
        ("full-range.mp4", Encoding("h264", "libx264", "yuvj420p", {}), (160, 120)),
        ("full-range.webm", Encoding("av1", "libsvtav1", "yuv420p", {"color_range": "pc"}), (160, 120)),
        ("bt709.mp4", Encoding("h264", "libx264", "yuv420p", {"colorspace": "bt709"}), (160, 120)),
        ("ten-bit.mp4", Encoding("av1", "libsvtav1", "yuv420p10le", {}), (160, 120)),
        ("ten-bit.mkv", Encoding("ffv1", "ffv1", "yuv444p10le", {}), (157, 113)),
    ],
)
def test_codecs_and_pixel_formats_match_the_oracle(tmp_path, name, encoding, size):
    path = write_video(tmp_path / name, footage(12, size), encoding)
    assert_like_oracle(audited(path), read_video(path))


def test_real_videos_match_the_oracle(real):
    """The start of each dataset's first video. `python -m benchmarks.oracle` compares every frame of all."""
    for dataset in ("agilex-v21", "biso101-v21", "cr5-v21", "droid-v30", "franka-v30", "gr1-sim-v20", "ur-v30"):
        path = sorted((real / dataset).rglob("*.mp4"))[-1]
        assert_like_oracle(audited(path)[:40], islice(read_video(path), 40))


def test_levels_are_part_of_a_measurement(tmp_path):
    path = write_video(tmp_path / "clip.mkv", [np.full((32, 32, 3), 25, np.uint8)] * 3)
    rayqc.check(path)
    assert rows("select distinct black_ratio from frame_metrics") == [(0,)]
    assert rayqc.check(path, settings={"measure.black_level": 30}).run.frames_decoded == 3
    assert rows("select black_ratio from frame_metrics") == [(1,)] * 3


@given(st.lists(st.integers(0, 2), min_size=2, max_size=8))
def test_a_repeated_picture_measures_as_if_it_were_new(order):
    pictures = footage(3)

    def measured():
        meter, values = FrameMeter(MeasureSettings().levels), np.empty((len(order), len(MEASURED_COLUMNS)))
        for place, out in zip(order, values, strict=True):
            meter.measure(av.VideoFrame.from_ndarray(pictures[place], "bgr24"), True, out)
        return values

    with mock.patch("rayqc.measure.frames.meter._is_repeat", return_value=False):
        expected = measured()
    np.testing.assert_array_equal(measured(), expected)
