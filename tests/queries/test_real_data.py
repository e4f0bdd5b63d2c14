"""What is known of the public test datasets."""

import pytest

import rayqc
from tests.support.helpers import column, faults, rows

NAMES = (
    "agilex-v21", "biso101-v21", "cr5-v21", "droid-v30", "franka-v30", "g1-v30", "gr1-sim-v20", "so101-novideo-v30",
    "ur-v30",
)  # fmt: skip


@pytest.fixture(scope="module")
def lake(real, tmp_path_factory):
    path = tmp_path_factory.mktemp("real") / "lake"
    rayqc.check(*(real / name for name in NAMES), lake=path, engine="local")
    return path


def test_g1_passes(lake):
    assert column("select status from verdicts", lake=lake, dataset="g1-v30") == ["PASS"] * 10
    assert faults(lake=lake, dataset="g1-v30") == []


def test_the_black_camera_of_biso101_is_black_and_nothing_else(lake):
    found = faults(
        "rule, start_frame, end_frame",
        "episode_index = 0 and camera like '%cam0' and loader_effect is null",
        lake=lake,
        dataset="biso101-v21",
    )
    assert found == [("black", 0, 348)]
    assert column("select status from verdicts where episode_index = 0", lake=lake, dataset="biso101-v21") == ["FAIL"]


@pytest.mark.parametrize(
    ("dataset", "rule", "phrase"),
    [
        ("biso101-v21", "timestamps", "18.5"),
        ("biso101-v21", "schema-mismatch", "The column index is missing"),
        ("biso101-v21", "schema-mismatch", "The column task_index is missing"),
        ("biso101-v21", "schema-mismatch", "next.done is stored and not declared"),
        ("biso101-v21", "path-template", "{chunk_index:03d}"),
        ("biso101-v21", "stale-statistics", "meta/stats.json stores"),
        ("cr5-v21", "timestamps", "Gaps: 9"),
        ("cr5-v21", "timestamps", "The first timestamp is 0.03"),
        ("droid-v30", "file-absent", "wrist_image_left"),
        ("droid-v30", "metadata-invalid", "file_index is missing"),
        ("droid-v30", "schema-mismatch", "joint_positions is declared with shape [] and stored as one scalar"),
        ("droid-v30", "task-text", "has no words"),
        ("droid-v30", "task-lookup", "pandas index"),
        ("droid-v30", "video-format", "codec h264; info.json declares av1"),
        ("franka-v30", "stale-statistics", "stored std of 0"),
        ("gr1-sim-v20", "file-absent", "egoview"),
        ("gr1-sim-v20", "path-template", "but the file is data/chunk-000"),
        ("gr1-sim-v20", "timestamps", "The first timestamp is 0.05 s"),
        ("gr1-sim-v20", "schema-mismatch", "frame_index is missing"),
        ("gr1-sim-v20", "stale-totals", "total_videos is 2"),
        ("so101-novideo-v30", "file-absent", "absent from this copy"),
        ("so101-novideo-v30", "stale-statistics", "stored std of 0"),
        ("ur-v30", "stale-statistics", "stored std of 0"),
    ],
)
def test_known_facts_are_reported(findings, dataset, rule, phrase):
    assert any(phrase in message for *key, message in findings if key == [dataset, rule])


@pytest.fixture(scope="module")
def findings(lake):
    return rows("select dataset, rule, message from findings", lake=lake)


def test_which_load(lake):
    assert column("select dataset from datasets where is_loadable", lake=lake) == [
        "agilex-v21",
        "franka-v30",
        "g1-v30",
        "ur-v30",
    ]


def test_only_the_first_episode_of_biso101_has_picture_faults(lake):
    pictures = (
        "rule in ('black', 'covered', 'exposure', 'interleaved', 'blur', 'low-frame-rate', 'freeze', 'channel-swap')"
    )
    assert faults("dataset, episode_index, camera[-4:], rule", pictures, lake=lake) == [
        ("biso101-v21", 0, "cam0", "black"),
        ("biso101-v21", 0, "cam1", "low-frame-rate"),
    ]
    assert rows(
        "select dataset, episode_index from findings where rule = 'low-frame-rate' and severity = 'info'", lake=lake
    ) == [("g1-v30", None)]


def test_signals(lake):
    signals = """rule in (
        'spike', 'jump', 'state-stuck', 'action-state-mismatch', 'extreme-value', 'next-state', 'idle',
        'joined-episodes'
    )"""
    # DROID's joint column holds seven joints of one pose in its first seven rows.
    assert sorted(set(faults("dataset, rule", signals, lake=lake))) == [
        ("droid-v30", "extreme-value"),
        ("ur-v30", "state-stuck"),
    ]
    kinds = dict(rows("select dataset, mode(kind) from signal_contract group by dataset", lake=lake))
    assert (kinds["biso101-v21"], kinds["cr5-v21"]) == ("next-state", "velocity")
    lags = dict(
        rows("select dataset, median(lag_frames) from joint_lags where role = 'joint' group by dataset", lake=lake)
    )
    assert 3 <= lags["g1-v30"] <= 5
    assert 3 <= lags["so101-novideo-v30"] <= 5


def test_motion(lake):
    mounts = rows("select dataset, camera[-4:], arm from camera_mounts where mount = 'arm'", lake=lake)
    assert mounts == [
        ("agilex-v21", "rist", "left"),
        ("biso101-v21", "cam0", "arm2"),
        ("biso101-v21", "cam1", "arm1"),
        ("cr5-v21", ".top", "robot"),
    ]
    paired = rows("select distinct dataset, dataset_verdict from pairing order by all", lake=lake)
    assert paired == [("agilex-v21", "ALIGNED"), ("biso101-v21", "ALIGNED")]
    assert faults("rule", "rule in ('duplicate-episode', 'video-lag')", lake=lake) == []


@pytest.mark.parametrize(("cameras", "verdict"), [(("cam0", "cam1"), "CROSSED"), (("cam1", "cam0"), "ALIGNED")])
def test_the_crossed_wrists_of_biso101(real, cameras, verdict):
    arms = {
        f"arm{n}": {"joints": [f"arm{n}_j[1-5]"], "gripper": [f"arm{n}_j6"], "camera": cameras[n - 1]} for n in (1, 2)
    }
    rayqc.check(real / "biso101-v21", settings={"arms": arms})
    first, *others = column("select verdict from pairing")
    assert (first, set(column("select dataset_verdict from pairing"))) == ("UNKNOWN", {verdict})
    assert others.count(verdict) >= 6
    assert set(others) <= {verdict, "UNKNOWN"}


def test_agilex_is_crossed_with_its_wrist_videos_exchanged(real):
    rayqc.inject(real / "agilex-v21", "exchanged", "crossed", codec="h264-long")
    rayqc.check("exchanged")
    assert faults() == [(0, "cameras-crossed")]
