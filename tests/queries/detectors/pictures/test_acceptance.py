"""One lossless fault in frames 300-419 of 900: its own rule fires on exactly those, and no other rule."""

from itertools import islice
from pathlib import Path

import cv2
import numpy as np

import rayqc
from rayqc.datasets.video.encoding import Encoding
from tests.support.helpers import faults, footage, read_video, rows, write_video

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


def assert_table_holds(pictures, gain, suffix, encoding):
    paths = [write_video(Path(case + suffix), with_fault(pictures, case, gain), encoding) for case in CASES]
    for preset in ("default", "reference"):
        rayqc.check(*paths, preset=preset)
        assert dict(rows("select dataset, status from verdicts")) == {case: CASES[case][1] for case in CASES}
        expected = [(case, rule, 300, 420, 10 * 10**9, 14 * 10**9) for case, (rule, _) in sorted(CASES.items()) if rule]
        assert faults("dataset, rule, start_frame, end_frame, start_ns, end_ns") == expected
    for path in paths:
        path.unlink()


def test_on_generated_footage():
    assert_table_holds(footage(900), 3, ".mkv", "ffv1")


def test_on_real_footage(real):
    pictures = list(islice(read_video(next((real / "g1-v30").rglob("*.mp4"))), 1200))

    def differ(first, second):
        return cv2.absdiff(pictures[first], pictures[second]).mean() > 1

    start = next(at for at in range(160, 300) if differ(at + 298, at + 299) and differ(at + 299, at + 420))
    # As lossless as FFV1, and ten times as fast at this size.
    assert_table_holds(pictures[start : start + 900], 6, ".nut", Encoding("utvideo", "utvideo", "gbrp", {}))
