import cv2
import numpy as np
import pytest

import rayqc
from rayqc.datasets.video.encoding import ENCODINGS
from rayqc.datasets.video.tags import Tags
from tests.support.helpers import SMALL, faults, rows, write_video


def scene(seed):
    coarse = np.random.default_rng(seed).integers(40, 220, (9, 12, 3), np.uint8)
    return cv2.resize(coarse, SMALL, interpolation=cv2.INTER_CUBIC)


def film(folder, scenes, encodings=()):
    """A fixed camera, before which something small passes."""
    for number, still in enumerate(scenes):
        pictures = [cv2.circle(still.copy(), (5 * frame, 20 + 9 * number), 8, (0, 0, 0), -1) for frame in range(20)]
        write_video(folder / f"episode_{number:06d}.mp4", pictures, dict(encodings).get(number, "h264"))
    return folder


def changes():
    return faults("episode_index, variant", "rule = 'camera-changed'")


@pytest.mark.parametrize("odd", [[3], [1, 4, 5, 8]], ids=len)
@pytest.mark.parametrize("kind", ["mirrored", "turned", "moved"])
def test_a_changed_camera_is_found_however_many_episodes_have_it(tmp_path, kind, odd):
    rayqc.inject(film(tmp_path / "takes", [scene(0)] * 9), "planted", kind, episodes=odd, codec="h264")
    rayqc.check("planted")
    assert changes() == [(number, kind) for number in odd]
    assert rows("select batch, count(*) from batches group by batch order by batch") == [
        (0, 9 - len(odd)),
        (1, len(odd)),
    ]


def test_another_scene_other_light_and_a_slight_nudge_are_no_change(tmp_path):
    rayqc.check(film(tmp_path / "takes", [*[scene(0)] * 4, scene(1), scene(0) // 2 + 60, np.roll(scene(0), 4, 1)]))
    assert changes() == []


def test_with_a_new_scene_in_every_episode_there_is_no_odd_batch(tmp_path):
    rayqc.check(film(tmp_path / "takes", [*map(scene, range(8)), scene(0)[:, ::-1].copy()]))
    assert rows("from batches") == []


def test_a_rotation_tag_that_differs(tmp_path):
    upside_down = ENCODINGS["h264"]._replace(tags=Tags(1, 2, 2, 2, None, (-65536, 0, 0, 0, -65536, 0, 0, 0, 1 << 30)))
    rayqc.check(film(tmp_path / "takes", [scene(0)] * 4, {2: upside_down}))
    assert changes() == [(2, "rotation tag")]
