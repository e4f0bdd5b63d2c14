import numpy as np
import pytest

import rayqc
from rayqc.calibration.demo.dataset import TASKS, generate
from tests.support.editing import edit_info
from tests.support.helpers import SMALL, TOP, column, faults, read_video, video_of
from tests.support.signals import STATE, exported_rows, homed, write

STRUCTURE = "rule not in ('stale-statistics', 'outlying-length', 'empty-take', 'other-convention')"


@pytest.fixture
def takes(tmp_path):
    return generate(tmp_path / "takes", [60] * 4, cameras=["top"], size=SMALL)


@pytest.mark.parametrize(("kind", "kept"), [("pace", slice(None, None, 2)), ("aborted", slice(2))])
def test_a_shortened_episode_keeps_its_rows_and_pictures_together_and_the_dataset_loads(takes, tmp_path, kind, kept):
    rayqc.inject(takes, tmp_path / "planted", kind, episodes=[1])
    assert rayqc.check("planted").datasets[0].is_loadable
    assert faults(where=STRUCTURE) == []
    assert np.array_equal(exported_rows("planted", STATE, 1), exported_rows(takes, STATE, 1)[kept])
    before = list(read_video(video_of(takes)))
    assert np.array_equal(
        list(read_video(video_of(tmp_path / "planted"))), before[:60] + before[60:120][kept] + before[120:]
    )


def test_another_task_is_given_in_the_rows_too(takes):
    rayqc.inject(takes, "planted", "task", episodes=[0])
    rayqc.check("planted")
    assert column("select tasks[1] from episodes") == [TASKS[1], TASKS[1], TASKS[0], TASKS[1]]
    assert faults(where="rule = 'task-mismatch'") == []


@pytest.mark.parametrize("kind", ["pace", "aborted", "no-grasp"])
def test_what_is_planted_is_found_by_its_rule(kind):
    source = write("robot", [homed(n, 480) for n in range(21)])
    planted = rayqc.inject(source, "planted", kind, episodes=[3])
    rayqc.check("planted")
    assert faults("episode_index", f"rule = '{planted[0].rule}'") == [(3,)]


def test_a_nearly_constant_joint_is_planted_in_every_episode():
    rayqc.inject(
        write("robot", [homed(n) for n in range(3)]), "planted", "constant", episodes="0-2", dimension="left_joint_2*"
    )
    rayqc.check("planted")
    assert column("select count(*) from findings where rule = 'nearly-constant'") == [2]


def test_a_fault_of_a_whole_file_needs_all_of_its_episodes(takes):
    with pytest.raises(rayqc.RayqcError, match="Add its episode 0"):
        rayqc.inject(takes, "planted", "rotation-tag")
    rayqc.inject(takes, "planted", "rotation-tag", episodes="0-3", codec="h264")
    rayqc.check(takes, "planted", settings={"signals.robot": "one"})
    assert set(faults("dataset, camera, variant", "rule = 'camera-changed'")) == {("takes", TOP, "rotation tag")}


def test_depth_goes_through_a_colour_encoder(takes):
    edit_info(takes, lambda info: info["features"][TOP]["info"].update(is_depth_map=True))
    rayqc.inject(takes, "planted", "lossy-depth", episodes="0-3")
    rayqc.check("planted")
    assert faults("camera", "rule = 'lossy-depth'") == [(TOP,)]
