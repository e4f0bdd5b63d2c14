import json
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from scipy.spatial.transform import Rotation

import rayqc
from rayqc.extras import installed
from tests.support.arm import POSE_NAMES, Simulation, configure, joint_path, write_dataset, write_urdf
from tests.support.editing import DATA, edit_table
from tests.support.helpers import cli, column, faults, rows, statuses

FK = "rule = 'fk-mismatch'"


@pytest.fixture(scope="module")
def urdf(tmp_path_factory):
    return write_urdf(tmp_path_factory.mktemp("urdf"))


@pytest.fixture(scope="module")
def takes(urdf):
    simulation = Simulation(urdf)
    return [(path, simulation.poses(path)) for path in map(joint_path, range(5))]


def rotations(poses):
    return Rotation.from_quat(poses[:, 3:], scalar_first=True)


def turned(joints, poses, degrees=90):
    turn = Rotation.from_euler("z", degrees, degrees=True)
    return joints, np.c_[turn.apply(poses[:, :3]), (turn * rotations(poses)).as_quat(scalar_first=True)]


CHANGES = {
    "joint-sign": lambda joints, poses: (joints * [1, 1, -1, 1, 1, 1], poses),
    "base-frame": turned,
    "rotation-convention": lambda joints, poses: (joints, poses[:, [0, 1, 2, 4, 5, 6, 3]]),
    "tool-offset": lambda joints, poses: (
        joints,
        np.c_[poses[:, :3] + rotations(poses).apply([0.1, 0, 0]), poses[:, 3:]],
    ),
    "degrees": lambda joints, poses: (np.degrees(joints), poses),
    "units": lambda joints, poses: (joints, poses * [1000, 1000, 1000, 1, 1, 1, 1]),
}


def paste_corrections(summary):
    lines = [text for cause in summary.causes if cause.rule == "fk-mismatch" for text in cause.corrections]
    Path("rayqc.toml").write_text(Path("rayqc.toml").read_text() + "\n".join(lines))
    return tomllib.loads("\n".join(lines))


def test_a_true_log_agrees_with_the_urdf(urdf, takes, tmp_path):
    configure(urdf, orientation={})
    assert statuses(rayqc.check(write_dataset(tmp_path / "arm", takes))) == ["PASS"] * 5
    ((count, metres, degrees),) = rows("select count(*), max(position_error_m), max(rotation_error_deg) from fk_errors")
    assert (count, metres < 1e-6, degrees < 1e-3, faults()) == (300, True, True, [])
    assert rayqc.check("arm").run.records_stored == 0


def test_a_convention_is_named_once_and_its_correction_can_be_pasted(urdf, takes, tmp_path):
    configure(urdf)
    audit = rayqc.check(*(write_dataset(tmp_path / name, [CHANGES[name](*take) for take in takes]) for name in CHANGES))
    assert faults("dataset, episode_index, rule, variant") == [(n, None, "fk-mismatch", n) for n in sorted(CHANGES)]
    for summary in audit.datasets:
        configure(urdf)
        assert len(paste_corrections(summary)) == 1
        rayqc.check(summary.dataset)
    assert faults() == []


def test_one_episode_is_blamed_after_the_datasets_correction(urdf, takes, tmp_path):
    def moved(metres):
        return lambda joints, poses: (joints, poses + metres[:, None] * np.eye(7)[1])

    changes = CHANGES | {"drift": moved(np.linspace(0, 0.02, 60)), "shift": moved(np.full(60, 0.02))}
    for name, change in changes.items():
        logged = [(joints * [1, 1, 1, 1, -1, 1], poses) for joints, poses in takes]
        logged[3] = change(*logged[3])
        write_dataset(tmp_path / name, logged)
    configure(urdf)
    rayqc.check(*changes)
    assert column("select distinct status from verdicts where episode_index < 3") == ["PASS"]
    for name in changes:
        expected = [(3, name if name in CHANGES else "drift"), (None, "joint-sign")]
        assert faults("episode_index, variant", FK, dataset=name) == expected


def test_several_conventions_are_found_at_once_through_noise(urdf, takes, tmp_path):
    random, logged = np.random.default_rng(0), []
    for take in takes:
        joints, poses = turned(*CHANGES["tool-offset"](*take), 180)
        euler = rotations(poses).as_euler("ZYX", degrees=True)
        logged.append((joints * [-1, 1, 1, -1, 1, 1], np.c_[poses[:, :3] + random.normal(0, 0.001, (60, 3)), euler]))
    configure(urdf)
    audit = rayqc.check(write_dataset(tmp_path / "arm", logged, [*"xyz", "roll", "pitch", "yaw"]))
    found = paste_corrections(audit.datasets[0])
    assert (found["joint_signs"], found["rotation"], found["rotation_unit"]) == ([-1, 1, 1, -1, 1, 1], "ZYX", "deg")
    assert np.allclose([*found["tool"][:3], abs(found["base"][5])], [0.1, 0, 0, 180], atol=0.01)
    assert faults("episode_index", FK) == [(None,)]


def test_a_pose_read_a_moment_late_is_no_fault(urdf, tmp_path):
    simulation, paths = Simulation(urdf), [joint_path(episode, 120) for episode in range(3)]
    configure(urdf)
    rayqc.check(write_dataset(tmp_path / "arm", [(path[1::2], simulation.poses(path[::2])) for path in paths]))
    assert faults() == []


def test_fast_motion_hides_no_drift_where_the_other_episodes_are_exact(urdf, tmp_path):
    simulation, paths = Simulation(urdf), [joint_path(episode, 30) for episode in range(4)]
    fast = [(path, simulation.poses(path)) for path in paths]
    fast[3][1][10:, 0] += 0.02
    configure(urdf)
    rayqc.check(write_dataset(tmp_path / "arm", fast))
    assert faults("episode_index, variant", FK) == [(3, "drift")]


def test_another_robots_urdf_blames_no_episode(urdf, takes, tmp_path):
    other = write_urdf(tmp_path / "other")
    other.write_text(other.read_text().replace("0 0 0.28", "0 0.1 0.45").replace("0.24 0 0.02", "0.4 0 0.1"))
    configure(other)
    assert statuses(rayqc.check(write_dataset(tmp_path / "arm", takes))) == ["PASS"] * 5
    assert faults("episode_index, variant") == [(None, "unexplained")]
    assert column(f"select reason from coverage where {FK}") == ["the URDF does not fit the dataset"]


def test_rows_that_are_no_pose_are_left_out_and_limits_are_checked(urdf, takes, tmp_path):
    logged = [(joints.copy(), poses.copy()) for joints, poses in takes]
    logged[0][1][5], logged[0][1][6, 3:], logged[0][0][7] = np.nan, 0, np.nan
    logged[2][0][:, 5] = np.linspace(0, 2.36, 60)
    logged[2] = (logged[2][0], Simulation(urdf).poses(logged[2][0]))
    configure(urdf)
    rayqc.check(write_dataset(tmp_path / "arm", logged))
    assert faults("episode_index, rule, start_frame", f"({FK} or rule = 'joint-limit')") == [(2, "joint-limit", 51)]


def test_a_turned_dataset_is_flagged_and_export_turns_it_back(takes, tmp_path):
    logged = [turned(*take, 270 if number == 4 else 90) for number, take in enumerate(takes)]
    Path("rayqc.toml").write_text("[orientation]\n")
    audit = rayqc.check(write_dataset(tmp_path / "arm", logged))
    assert faults("episode_index", "rule = 'base-orientation'") == [(4,), (None,)]
    (correction,) = [text for cause in audit.datasets[0].causes for text in cause.corrections]
    Path("rayqc.toml").write_text(f"[orientation]\n{correction}")
    rayqc.export("dataset", "straight")
    exported = np.array(pq.read_table(Path("straight") / DATA)["observation.eef"].to_pylist())[:60]
    assert np.allclose(exported[:, :3], takes[0][1][:, :3], atol=1e-6)
    assert (rotations(exported) * rotations(takes[0][1]).inv()).magnitude().max() < 1e-5
    stored = json.loads(Path("straight/meta/stats.json").read_text())["observation.eef"]
    assert stored["max"][0] >= takes[0][1][:, 0].max() - 1e-6


@pytest.mark.parametrize(
    ("stated", "message"),
    [
        ({"link": "link7"}, "Did you mean 'link"),
        ({"link": "link3"}, "3 joints lead to link3"),
        ({"urdf": "nowhere.urdf"}, "nowhere.urdf cannot be read"),
        ({"urdf": "rayqc.toml"}, "is no valid URDF"),
        ({"pose": "observation.eef[0:5]"}, "a pose has 3, 6 or 7"),
        ({"rotation": "rotvec"}, "4 values of rotation"),
        ({"joint_signs": [1, -1]}, "2 signs for 6 joints"),
        ({"tool": [0, 0, 1]}, "length >= 6"),
    ],
)
def test_a_mistake_in_the_chain_is_refused_before_any_work(urdf, takes, tmp_path, stated, message):
    configure(urdf, kinematics={"robot": {"urdf": str(urdf), "link": "link6"} | stated})
    result = cli("check", write_dataset(tmp_path / "arm", takes, POSE_NAMES))
    assert (result.code, message in result.err, Path("rayqc-lake").exists()) == (2, True, False)


@pytest.mark.parametrize("extra", ["kinematics", "vision", "language"])
def test_a_missing_extra_gives_its_install_command(urdf, pristine, monkeypatch, extra):
    monkeypatch.setattr(installed, "find_spec", lambda name: None)
    chain = {"kinematics": {"left": {"urdf": str(urdf), "link": "link6"}}}
    asking = {"instruction": {"endpoint": "http://127.0.0.1:1/v1", "models": ["any"]}} if extra == "language" else {}
    configure(urdf, {"model": "any"} if extra == "vision" else None, **chain, **asking)
    assert f"pip install '.[{extra}]'" in cli("check", pristine).err


def test_real_arms_agree_with_their_urdfs_and_the_frankas_offset_is_recovered(real):
    settings = {
        "datasets.franka-v30.kinematics.robot": {"urdf": str(real / "urdf/panda.urdf"), "link": "panda_link7"},
        "datasets.agilex-v21.kinematics.left": {"urdf": str(real / "urdf/piper.urdf"), "link": "link6"},
    }
    rayqc.check(real / "franka-v30", real / "agilex-v21", settings=settings, video=False)
    assert column("select max(position_error_m) < 0.001 from fk_errors group by dataset") == [True, True]
    assert faults("dataset, correction", f"({FK} or rule = 'joint-limit')") == [
        ("franka-v30", "# Add to [kinematics.robot]:\ntool = [0.0, 0.0, 0.107, 0.0, 0.0, 0.0]")
    ]


@pytest.mark.parametrize("variant", ["joint-sign", "base-frame", "rotation-convention", "drift"])
def test_faults_planted_in_a_real_arm_are_named(real, tmp_path, variant):
    def plant(table):
        joints, poses = (np.array(table[key].to_pylist()) for key in ("observation.qpos", "observation.eef"))
        drift = np.linspace(0, 0.02, len(poses))[:, None] * np.eye(7)[0]
        joints[:, :6], poses[:, :7] = CHANGES.get(variant, lambda j, p: (j, p + drift))(joints[:, :6], poses[:, :7])
        kept = table.drop_columns(["observation.qpos", "observation.eef"])
        return kept.append_column("observation.qpos", [list(joints)]).append_column("observation.eef", [list(poses)])

    root = shutil.copytree(real / "agilex-v21", tmp_path / "arm", copy_function=shutil.copyfile)
    edit_table(next(root.glob("data/*/*.parquet")), plant)
    chain = {"urdf": str(real / "urdf/piper.urdf"), "link": "link6"}
    rayqc.check(root, settings={"kinematics.left": chain}, video=False)
    assert faults("variant", FK) == [(variant,)]
