"""One lossless fault in frames 300-419 of 900: its own rule fires on exactly those, and no other rule."""

from itertools import islice

import cv2
import numpy as np
import pytest

import rayqc
from rayqc.writing.video import Encoding
from tests.helpers import faults, footage, read_video, statuses, write_video

PICTURE_RULES = "rule in ('black', 'exposure', 'blur', 'freeze')"
CASES = {
    "clean": (None, "PASS"),
    "black": ("black", "FAIL"),
    "freeze": ("freeze", "WARN"),
    "blur": ("blur", "WARN"),
    "bright": ("exposure", "WARN"),
    "two-blurred-frames": (None, "PASS"),
}


def with_fault(pictures, case, gain):
    def blurred(picture):
        return cv2.GaussianBlur(picture, (21, 21), 6)

    spoil = {
        "black": np.zeros_like,
        "freeze": lambda picture: pictures[299],
        "blur": blurred,
        "bright": lambda picture: cv2.convertScaleAbs(picture, alpha=gain),
    }.get(case)
    for index, picture in enumerate(pictures):
        if spoil and 300 <= index < 420:
            yield spoil(picture)
        else:
            yield blurred(picture) if case == "two-blurred-frames" and index in (300, 600) else picture


def assert_table_holds(path, case):
    rule, status = CASES[case]
    for preset in ("default", "reference"):
        assert statuses(rayqc.check(path, preset=preset)) == [status]
        expected = [(rule, 300, 420, 10 * 10**9, 14 * 10**9)] if rule else []
        assert faults("rule, start_frame, end_frame, start_ns, end_ns") == expected


@pytest.fixture(scope="module")
def rendered():
    return footage(900)


@pytest.mark.parametrize("case", CASES)
def test_on_generated_footage(tmp_path, rendered, case):
    assert_table_holds(write_video(tmp_path / "clip.mkv", with_fault(rendered, case, gain=3)), case)


@pytest.fixture(scope="module")
def recorded(real):
    pictures = list(islice(read_video(next((real / "g1-v30").rglob("*.mp4"))), 1200))

    def differ(first, second):
        return cv2.absdiff(pictures[first], pictures[second]).mean() > 1

    start = next(at for at in range(160, 300) if differ(at + 298, at + 299) and differ(at + 299, at + 420))
    return pictures[start : start + 900]


@pytest.mark.parametrize("case", [case for case in CASES if case != "clean"])
def test_on_real_footage(tmp_path, recorded, case):
    # As lossless as FFV1, and ten times as fast at this size.
    lossless = Encoding("utvideo", "utvideo", "gbrp", {})
    assert_table_holds(write_video(tmp_path / "clip.nut", with_fault(recorded, case, gain=6), lossless), case)
