"""Every frame shows its episode and row as a bar code, and so does the first joint."""

import json

import cv2
import numpy as np
import pytest
from selenium.webdriver import ActionChains, Keys

import rayqc
from rayqc.calibration.demo.dataset import generate
from rayqc.datasets.video.encoding import ENCODINGS, Encoding, VideoJoiner
from tests.support.browser import await_texts, complaints, find, texts, type_keys, visit
from tests.support.editing import SIZE, edit_rows, marked, marked_pictures, to_images
from tests.support.helpers import LEFT, RIGHT, TOP, video_of, write_video
from tests.support.review import reviewing

LENGTHS = (47, 100, 40)
MPEG4 = Encoding("mpeg4", "mpeg4", "yuv420p", {"b": "2M"})
HEVC = Encoding("hevc", "libx265", "yuv420p", {"g": "10", "x265-params": "log-level=none:open-gop=0"})
# What the page is sent of each. This Chromium has no HEVC, and falls back.
FORMS = {"av1": "av01", "h264": "avc1", "mpeg4": "jpeg", "images": "jpeg", "mixed": "hvc1", "loose": "avc1"}

SHOWN = """
    const code = (canvas) => {
        const pixels = canvas.getContext("2d").getImageData(0, 4, 128, 1).data;
        return [...Array(16).keys()].reduce((code, bit) => code + ((pixels[4 * (8 * bit + 4)] > 128) << bit), 0);
    };
    const shown = () => {
        const plot = document.querySelector(".general .track").getBoundingClientRect();
        const cursor = document.querySelector(".general .cursor").getBoundingClientRect();
        return [
            [...document.querySelectorAll("canvas")].map(code),
            Number(document.getElementById("position").value.split(" ")[1]),
            Math.floor(100 * (cursor.left - plot.left) / plot.width),
        ];
    };
"""
WHILE_PLAYING = f"""{SHOWN}
    const [finish, seen] = [arguments[0], new Map()];
    const look = () => {{
        const now = shown();
        seen.set(JSON.stringify(now), now);
        seen.size < 25 ? requestAnimationFrame(look) : finish([...seen.values()]);
    }};
    look();
"""


def filmed(root, encodings, *, as_one_take=False):
    generate(root, LENGTHS, cameras=[key.rpartition(".")[2] for key in encodings], size=SIZE)
    takes = [list(marked_pictures(episode, range(length))) for episode, length in enumerate(LENGTHS)]
    for camera, encoding in encodings.items():
        if as_one_take:
            write_video(video_of(root, camera), [picture for take in takes for picture in take], encoding)
        else:
            with VideoJoiner(video_of(root, camera), 30) as video:
                for pictures in takes:
                    video.append_pictures(pictures, encoding)
    return root


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("playback")
    to_images(marked(folder / "images", LENGTHS))
    roots = [
        filmed(folder / "av1", {LEFT: ENCODINGS["av1"], RIGHT: ENCODINGS["av1"]}),
        # The episode starts between keyframes, among B-frames.
        filmed(folder / "h264", {LEFT: ENCODINGS["h264-long"], RIGHT: ENCODINGS["h264"]}, as_one_take=True),
        filmed(folder / "mpeg4", {LEFT: MPEG4}, as_one_take=True),
        filmed(folder / "mixed", {LEFT: HEVC, RIGHT: ENCODINGS["av1"], TOP: MPEG4}, as_one_take=True),
        folder / "images",
    ]
    for root in roots:
        edit_rows(root, lambda row: row | {"observation.state": [row["frame_index"], *row["observation.state"][1:]]})
    for episode, length in enumerate(LENGTHS):
        write_video(folder / f"loose/take_{episode}.mkv", marked_pictures(episode, range(length)), "h264-long")
    rayqc.check(*roots, folder / "loose", lake=folder / "lake")
    with reviewing(folder / "lake") as serving:
        yield serving


@pytest.fixture
def page(chromium, server):
    yield chromium
    assert complaints(chromium, f"http://{server.host}/") == []


def assert_shows(page, row, has_joints):
    await_texts(page, "#position", [f"frame {row} · {row / 30:.2f} s"])
    codes, _, pointed_at = page.execute_script(f"{SHOWN} return shown()")
    assert (set(codes), pointed_at) == ({1024 + row}, row)
    if has_joints:
        assert texts(page, ".general .plot:nth-of-type(3) output")[0] == str(row)


@pytest.mark.parametrize("name", FORMS)
def test_the_frame_on_screen_is_the_one_that_the_plots_point_at(page, server, name):
    datasets = json.loads(server.request("/api/listing")[1])["datasets"]
    camera = min(next(each["cameras"] for each in datasets if each["name"] == name))
    assert FORMS[name] in json.loads(server.request("/api/segment", dataset=name, episode=1, camera=camera)[1])["codec"]
    visit(page, server.at(view="episode", of=name, episode=1, frame=0))
    track = find(page, ".general .track")
    assert_shows(page, 0, name != "loose")
    ActionChains(page).move_to_element_with_offset(track, round(track.size["width"] * 0.335), 0).click().perform()
    assert_shows(page, 83, name != "loose")
    type_keys(page, Keys.LEFT, Keys.LEFT)
    assert_shows(page, 81, name != "loose")
    type_keys(page, *[Keys.RIGHT] * 20)
    assert_shows(page, 99, name != "loose")
    on_screen = cv2.imdecode(np.frombuffer(find(page, "canvas").screenshot_as_png, np.uint8), cv2.IMREAD_GRAYSCALE)
    bars = on_screen[len(on_screen) // 24]
    bars = bars[bars > 20]
    assert (bars[(np.arange(16) * 2 + 1) * len(bars) // 32] > 128) @ (1 << np.arange(16)) == 1024 + 99

    type_keys(page, " ")
    seen = page.execute_async_script(WHILE_PLAYING)
    assert [each for each in seen if set(each[0]) != {1024 + each[1]} or each[1] != each[2]] == []
