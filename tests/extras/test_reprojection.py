import tomllib
from pathlib import Path

import numpy as np
import pytest

import rayqc
from tests.support.arm import CAMERA, Simulation, configure, joint_path, write_dataset, write_urdf
from tests.support.helpers import column, faults

RULE = "rule = 'reprojection-mismatch'"
MOVED = np.add(CAMERA, [0.02, 0.02, 0.01, 0, 0, 0]).tolist()


@pytest.fixture(scope="module")
def urdf(tmp_path_factory):
    return write_urdf(tmp_path_factory.mktemp("urdf"))


@pytest.fixture(scope="module")
def filmed(urdf):
    """Three takes from the stated camera, and one from a camera that has moved by 3 cm."""
    simulations = [Simulation(urdf)] * 3 + [Simulation(urdf, MOVED)]
    paths = [joint_path(episode, 6) for episode in range(4)]
    takes = [(path, simulation.poses(path)) for path, simulation in zip(paths, simulations, strict=True)]
    return takes, [list(simulation.film(path, 1)) for path, simulation in zip(paths, simulations, strict=True)]


def test_wrong_joints_and_a_moved_camera_are_told_apart(urdf, filmed, tmp_path):
    takes, films = filmed
    configure(urdf, {"masks": "arm-masks"})
    rayqc.check(write_dataset(tmp_path / "arm", [takes[0], takes[0], takes[2], takes[3]], films=films))
    assert faults("episode_index, variant", RULE) == [(1, "joints"), (3, "camera-moved")]
    assert column("select iou > 0.93 from reprojections") == [True, False, True, False]
    assert '"drawn":["0.' in rayqc.report().read_text()


def test_a_wrong_calibration_is_reported_in_place_of_the_episodes(urdf, filmed, tmp_path):
    configure(urdf, {"masks": "arm-masks", "pose": MOVED})
    rayqc.check(write_dataset(tmp_path / "arm", filmed[0][:3], films=filmed[1][:3]))
    ((episode, correction),) = faults("episode_index, correction", RULE)
    pose = tomllib.loads(correction)["pose"]
    assert (episode, np.linalg.norm(np.subtract(pose, CAMERA)[:3]) < 0.005) == (None, True)
    configure(urdf, {"masks": "arm-masks", "pose": pose})
    assert rayqc.check("arm").run.frames_decoded == 0
    assert faults(where=RULE) == []


def test_a_bad_mask_is_not_checked_and_blames_no_episode(urdf, filmed, tmp_path):
    configure(urdf, {"masks": "arm-masks"})
    root = write_dataset(tmp_path / "arm", filmed[0][:2], films=filmed[1][:2])
    Path("arm-masks/episode_1/000002.png").write_text("no picture")
    assert (rayqc.check(root).errors, faults(where=f"({RULE} or kind <> 'defect')")) == ([], [])
    assert "000002.png is no picture" in column(f"select reason from coverage where {RULE}")[0]
