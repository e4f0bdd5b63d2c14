import shutil
from pathlib import Path

import numpy as np
import pytest

import rayqc
from rayqc.calibration.demo.dataset import generate
from rayqc.calibration.faults import Fault
from rayqc.datasets.video.encoding import ENCODINGS
from rayqc.datasets.video.tags import Tags
from tests.support.editing import edit_rows, marked, to_images
from tests.support.exports import data, origins, pictures, shown_marks
from tests.support.helpers import LEFT, RIGHT, SMALL, TOP, faults, read_video, video_of, write_video

LENGTH = 180
PLANTED = {
    "cameras-crossed": Fault("crossed", 1, LEFT, 0, LENGTH, other_camera=RIGHT),
    "video-lag": Fault("lag", 2, LEFT, 0, LENGTH, 10),
    "channel-swap": Fault("channel-swap", 3, TOP, 0, LENGTH),
    "extreme-value": Fault("degrees", 4, None, 0, LENGTH, feature="observation.state"),
}


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repairs")
    sound = generate(folder / "sound", [LENGTH] * 7, size=SMALL)
    rayqc.check(generate(folder / "faulty", [LENGTH] * 7, list(PLANTED.values()), size=SMALL), lake=folder / "lake")
    return sound


@pytest.fixture
def sound(recorded):
    shutil.copytree(recorded.with_name("lake"), "rayqc-lake")
    return recorded


def test_nothing_is_repaired_unasked(sound):
    account = rayqc.export("dataset", "clean").account
    assert (account.repaired.episodes, set(account.left_out.causes) | set(account.still_flagged.causes)) == (
        0,
        {*PLANTED},
    )


def test_repairs_give_back_the_sound_recording(sound):
    exported = rayqc.export("dataset", "clean", repair=list(PLANTED))
    assert (exported.episodes, exported.account.repaired.causes) == (list(range(7)), dict.fromkeys(PLANTED, 1))
    assert (exported.clips_encoded_again <= 2, exported.account.still_flagged.causes) == (True, {})
    came_from, state = origins("clean"), np.array(data(sound)["observation.state"])
    assert np.allclose(data("clean")["observation.state"], state[[LENGTH * e + row for e, row in came_from]], atol=1e-6)
    # The clip with exchanged channels has been through one more lossy encode.
    for episode, camera, most in ((1, LEFT, 4), (1, RIGHT, 4), (2, TOP, 4), (3, TOP, 5)):
        shown = pictures("clean", episode, camera).astype(int)
        assert np.abs(shown - pictures(sound, episode, camera)[: len(shown)]).mean() < most, (episode, camera)
    # A lag is measured to within a frame.
    shown, truth = pictures("clean", 2, LEFT).astype(int)[1:-1], pictures(sound, 2, LEFT)
    assert min(np.abs(shown - truth[first : first + len(shown)]).mean() for first in range(3)) < 4
    rayqc.check("clean", lake="again")
    assert faults(lake="again") == []


def around_one(root, change):
    """Joints that stay on one side of zero, so that a sign can be told. Returns the rows before `change`."""
    vectors = ("observation.state", "action")
    marked(root, [120] * 5)
    edit_rows(root, lambda row: row | {key: [value + 1 for value in row[key]] for key in vectors})
    before = data(root)
    edit_rows(root, lambda row: row | {key: change(key, row[key]) for key in vectors}, episode=2)
    rayqc.check(root)
    return {key: before[key] for key in vectors}


@pytest.mark.parametrize("flipped", ["observation.state", "action"])
def test_the_side_with_the_wrong_sign_is_negated(tmp_path, flipped):
    before = around_one(
        tmp_path / "source", lambda key, values: [-values[0] if key == flipped else values[0], *values[1:]]
    )
    rayqc.export("dataset", "clean", repair="action-state-mismatch")
    assert before.items() <= data("clean").items()


def test_an_action_is_converted_with_its_state_and_a_gripper_is_left(tmp_path):
    factors = [1 if place % 7 == 6 else np.pi / 180 for place in range(14)]
    before = around_one(tmp_path / "source", lambda key, values: (np.array(values) * factors).tolist())
    rayqc.export("dataset", "clean", repair="extreme-value")
    assert all(np.allclose(data("clean")[key], values) for key, values in before.items())


def test_a_factor_that_is_no_conversion_is_not_guessed(tmp_path):
    around_one(tmp_path / "source", lambda key, values: [25 * value for value in values])
    assert rayqc.export("dataset", "clean", repair="extreme-value").account.left_out.causes == {"extreme-value": 1}


def own_rule(repair, arguments):
    Path("rules").mkdir(exist_ok=True)
    Path("rules", f"{repair}.sql").write_text(
        f"/*\nsummary = 'Known.'\nremedy = 'Repair it.'\nneeds = 'nothing'\nrepair = '{repair}'\n*/\n"
        f"select dataset, episode_index, '{LEFT}' as camera, 'high' as severity, '{arguments}' as repair from episodes"
    )
    Path("rayqc.toml").write_text('rule_folders = ["rules"]')
    return repair.replace("_", "-")


def test_a_users_rule_can_repair_embedded_pictures_and_a_zero(tmp_path):
    root = to_images(marked(tmp_path / "source", (40,)))
    zero = '{"dimensions": [{"feature": "action", "index": 1, "offset": 0.5}]}'
    names = [own_rule("shift_video", '{"frames": -3}'), own_rule("exchange_channels", "{}"), own_rule("rescale", zero)]
    rayqc.check(root)
    rayqc.export("dataset", "clean", repair=names)
    assert (data("clean")["mark"][0], shown_marks(Path("clean"), 0)[0]) == ([0, 3], [0, 0])
    assert np.array_equal(pictures("clean", 0), pictures(root, 0)[:-3, ..., ::-1])
    assert np.allclose(np.subtract(data("clean")["action"], data(root)["action"][3:]), np.eye(14)[1] / 2, atol=1e-6)


@pytest.mark.parametrize(
    ("repair", "arguments", "message"),
    [
        ("shift_video", '{"seconds": 1}', "cannot take"),
        ("exchange_cameras", '{"cameras": ["a", "b"]}', "Unknown camera"),
        ("rescale", '{"dimensions": [{"feature": "action", "index": 14}]}', r"has no action\[14\]"),
    ],
)
def test_a_wrong_repair_is_named(tmp_path, repair, arguments, message):
    name = own_rule(repair, arguments)
    rayqc.check(marked(tmp_path / "source"))
    with pytest.raises(rayqc.RayqcError, match=message):
        rayqc.export("dataset", "clean", repair=name)


@pytest.mark.parametrize(
    "tags", [Tags(0, 2, 2, 2, None, None), Tags(1, 1, 1, 1, None, None), Tags(2, 6, 2, 2, None, None)]
)
def test_channels_are_exchanged_in_the_videos_own_colours(tmp_path, tags):
    root = marked(tmp_path / "source", (10,))
    write_video(video_of(root, LEFT), list(read_video(video_of(root, LEFT))), ENCODINGS["h264"]._replace(tags=tags))
    name = own_rule("exchange_channels", "{}")
    rayqc.check(root)
    rayqc.export("dataset", "clean", repair=name)
    error = pictures("clean", 0).astype(int) - pictures(root, 0)[..., ::-1]
    assert (np.abs(error.mean((0, 1, 2))).max() < 2, np.abs(error).mean() < 4) == (True, True)
