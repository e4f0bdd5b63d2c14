import shutil
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest

import rayqc
from rayqc.calibration.demo.dataset import generate
from rayqc.calibration.faults import Fault
from tests.support.editing import TASKS, edit_episodes, edit_info, edit_rows, edit_table
from tests.support.exports import data, meta, pictures
from tests.support.helpers import SMALL, TOP, cli, faults, rows
from tests.support.varied import add_column

VECTORS = ("observation.state", "action")


def recorded(name, seed, episodes=3, planted=(), **options):
    return generate(Path(name), [90] * episodes, planted, **{"cameras": ["top"], "size": SMALL} | options, seed=seed)


def sources(root):
    return rows(f"select source_dataset, source_episode_index from '{root}/meta/source_episodes.csv'")


def test_joints_are_matched_by_name_and_tasks_by_text():
    first, second = recorded("a", 1), recorded("b", 2)
    expected = data(first)["action"] + data(second)["action"]
    edit_rows(second, lambda row: row | {key: row[key][::-1] for key in VECTORS})
    for key in VECTORS:
        names = [name.upper() for name in meta(second)["features"][key]["names"][::-1]]
        edit_info(second, lambda info, key=key, names=names: info["features"][key].update(names=names))
    texts = pq.ParquetFile(first / TASKS).read()["task"].to_pylist()
    edit_table(second / TASKS, lambda table: table.set_column(1, "task", [[texts[1], "Sweep."]]))
    edit_episodes(second, lambda row: row | {"tasks": [[texts[1], "Sweep."][row["episode_index"] % 2]]})
    rayqc.check(first, second)

    assert cli("export", "dataset", "--output", "clean", "--dataset", "a", "--dataset", "b").code == 0
    assert sources("clean") == [(name, episode) for name in "ab" for episode in range(3)]
    assert (data("clean")["action"], data("clean")["task_index"][::90]) == (expected, [0, 1, 0, 1, 2, 1])
    assert np.array_equal(pictures("clean", 4), pictures(second, 1))
    rayqc.check("clean", lake="again")
    assert faults(lake="again") == []
    assert "one dataset at a time" in cli("export", "episodes", "--dataset", "a", "--dataset", "b").err


@pytest.mark.parametrize(
    ("options", "change", "named"),
    [
        ({"fps": 15}, None, "fps is 30 in a and 15 in b"),
        ({"size": (128, 96)}, None, f"{TOP} is a 160x120 video in a and a 128x96 video in b"),
        ({"cameras": ["top", "left"]}, None, "observation.images.left is absent in a"),
        (
            {},
            lambda root: add_column(root, "force", [[0.5] * 90], {"dtype": "float64", "shape": [1]}),
            "force is absent",
        ),
        (
            {},
            lambda root: edit_info(root, lambda info: info["features"]["action"]["names"].__setitem__(0, "waist")),
            "names of action",
        ),
        (
            {},
            lambda root: edit_rows(root, lambda row: row | {k: [57.3 * v for v in row[k]] for k in VECTORS}),
            "units differ",
        ),
    ],
)
def test_what_cannot_be_merged_is_named(options, change, named):
    first, second = recorded("a", 1, 1), recorded("b", 2, 1, **options)
    if change:
        change(second)
    rayqc.check(first, second)
    result = cli("export", "dataset", "--output", "clean", "--dataset", "a", "--dataset", "b")
    assert (result.code, named in result.err, Path("clean").exists()) == (2, True, False), result.err


def test_of_copies_across_datasets_the_sounder_one_stays():
    first, second = recorded("a", 1, 2, [Fault("underexposure", 1, TOP, 50, 80)]), recorded("b", 1, 3)
    rayqc.check(shutil.copytree(second, "0-not-exported"), first, second)
    account = rayqc.export("dataset", "clean", dataset=["a", "b"]).account
    assert (sources("clean"), account.left_out.causes) == ([("a", 0), ("b", 1), ("b", 2)], {"duplicate-episode": 2})


def test_pieces_and_copies_never_straddle_the_validation_split():
    planted = [Fault("underexposure", episode, TOP, 35, 52) for episode in range(4)]
    root = recorded("a", 1, 6, [*planted, Fault("duplicate", 5, None, 0, 90, other_episode=4)])
    Path("mine.csv").write_text("episode_index,decision\n4,keep\n5,keep")
    rayqc.check(root)
    for share in (0.2, 0.4, 0.6, 0.8):
        rayqc.export("dataset", f"clean-{share}", validation=share, decisions="mine.csv")
        takes, splits = [min(take, 4) for _, take in sources(f"clean-{share}")], meta(f"clean-{share}")["splits"]
        border = int(splits["train"].partition(":")[2])
        assert splits == {"train": f"0:{border}", "validation": f"{border}:10"}
        assert (set(takes[:border]).isdisjoint(takes[border:]), len(set(takes[border:]))) == (True, round(5 * share))
