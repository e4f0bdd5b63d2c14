import cv2
import fsspec
import numpy as np

import rayqc
from rayqc.outputs.review.api import ANSWERS, Query
from rayqc.outputs.review.desk import Desk
from rayqc.storage.reader import FileReader
from tests.support.editing import edit_info, marked, to_images
from tests.support.helpers import LEFT, video_of


def segment(desk, **place):
    return desk.read(lambda audited: ANSWERS["segment"](audited, Query("robot", camera=LEFT, **place)))


def test_a_remote_file_is_read_by_range(tmp_path, monkeypatch):
    root = marked(tmp_path / "robot", [600] * 3)
    fsspec.filesystem("memory").put(str(root), "/review/robot", recursive=True)
    rayqc.check("memory://review/robot", video=False)
    desk = Desk(rayqc.open_lake())
    segment(desk)
    fetched, fetch = [], FileReader._fetch
    monkeypatch.setattr(FileReader, "_fetch", lambda *given: fetched.append(given[2]) or fetch(*given))
    assert segment(desk, episode=1, row=301).rows == list(range(300, 332))
    assert 0 < sum(fetched) < video_of(root, LEFT).stat().st_size / 10


def test_depth_is_shown_over_its_own_range(tmp_path):
    millimetres = np.tile(np.arange(400, 528, dtype=np.uint16), (96, 1))
    root = to_images(marked(tmp_path / "robot"), [millimetres] * 30)
    edit_info(root, lambda info: info["features"][LEFT].update(info={"is_depth_map": True}))
    rayqc.check(root)
    shown = cv2.imdecode(
        np.frombuffer(segment(Desk(rayqc.open_lake()), episode=2).chunks[0].content, np.uint8), cv2.IMREAD_COLOR
    )
    assert np.ptp(shown[48], axis=0).min() > 150
