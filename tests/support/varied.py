"""A sound dataset with a random choice of every kind of column, annotation and side file."""

import json
from datetime import date, datetime, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tests.support.editing import DATA, edit_episodes, edit_info, edit_table, marked, split_off, to_images, to_v2

DTYPES = ("bool", "uint8", "int16", "int32", "int64", "uint64", "float16", "float32", "float64")
SHAPES = ([1], [1], [5], [2, 3], [2, 1, 2], [2048, 3])

_SAID = [("content", pa.string()), ("tool_calls", pa.list_(pa.json_()))]
LANGUAGE = {
    "language_persistent": pa.list_(pa.struct([*_SAID, pa.field("timestamp", pa.float32(), nullable=False)])),
    "language_events": pa.list_(pa.struct(_SAID)),
}
UNLOADABLE = {
    "raw": lambda row: bytes([row % 256, 0, 255]),
    "day": lambda row: date(2026, 1, 1) + timedelta(row),
    "clock": lambda row: datetime(2026, 1, 1) + timedelta(microseconds=row),
    "contact": lambda row: {"force": row / 3, "finger": f"f{row % 2}"},
    "labels": lambda row: ["cup"] * (row % 3),
    "boxes": lambda row: [row / 7] * (1 + row % 3),
}
SIDE_FILES = ("README.md", "LICENSE", "urdf/arm.urdf", "meta/calibration/left.json", "depth/0/000.npy")


def add_column(root, name, values, feature=None):
    edit_table(root / DATA, lambda table: table.append_column(name, values))
    if feature:
        edit_info(root, lambda info: info["features"].update({name: {"names": None} | feature}))


def add_language(root, rows):
    said = {"content": "Reach.", "tool_calls": ['{"name": "say"}']}
    columns = {
        "language_persistent": [[said | {"timestamp": 0.0}, said | {"timestamp": 2.5}]] * rows,
        "language_events": [[said] * (row % 7 == 0) for row in range(rows)],
    }
    for name, cells in columns.items():
        add_column(root, name, pa.array(cells).cast(LANGUAGE[name]), {"dtype": "language", "shape": [1]})


def add_scores(root, lengths):
    """For every other row, a tenth of its frame number."""
    starts = np.cumsum([0, *lengths])
    cells = [
        {"index": int(starts[episode] + row), "episode_index": episode, "frame_index": row, "progress": row / 10}
        for episode, length in enumerate(lengths)
        for row in range(0, length, 2)
    ]
    scored = json.dumps({"repo_id": "lab/arm", "total_episodes": len(lengths), "total_frames": sum(lengths)})
    (root / "scores").mkdir()
    pq.write_table(pa.Table.from_pylist(cells, metadata={"lerobot.scores.dataset": scored}), root / "scores/p.parquet")


def _numbers(random, rows, dtype, shape):
    if dtype.startswith("float"):
        values = random.normal(size=(rows, *shape)).astype(dtype)
    elif dtype == "bool":
        values = random.random((rows, *shape)) < 0.5
    else:
        values = random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, (rows, *shape), dtype)
    column = pa.array(values.ravel())
    for size in shape[::-1] if shape != [1] else []:
        column = pa.ListArray.from_arrays(np.arange(0, len(column) + 1, size), column)
    if random.random() < 0.3:
        column = column.take(pa.array(np.arange(rows), mask=np.arange(rows) % 5 == random.integers(5)))
    return column


def varied(root, seed):
    random = np.random.default_rng(seed)

    def some(choices):
        return [each for each in choices if random.random() < 0.7]

    lengths = random.integers(8, 14, 4).tolist()
    marked(root, lengths)
    rows = sum(lengths)
    for dtype in some(DTYPES):
        shape = SHAPES[random.integers(len(SHAPES))]
        feature = {"dtype": dtype, "shape": shape, "unit": "own"} if random.random() < 0.8 else None
        add_column(root, f"extra.{dtype}", _numbers(random, rows, dtype, shape), feature)
    add_column(root, "annotation.success_score", [list(range(rows))], {"dtype": "int64", "shape": [1]})
    add_column(
        root, "remark", [[f"é {row}" if row % 4 else None for row in range(rows)]], {"dtype": "string", "shape": [1]}
    )
    add_column(root, "phase", pa.array(["reach", "grasp"] * rows)[:rows].dictionary_encode())
    for name in some(UNLOADABLE):
        add_column(root, name, [[UNLOADABLE[name](row) for row in range(rows)]])
    if random.random() < 0.7:
        add_language(root, rows)
    add_scores(root, lengths)
    for name in some(SIDE_FILES):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(random.bytes(40))
    edit_info(root, tools=[{"name": "say"}], lab={"bench": 3}, splits={"train": "0:3", "test": "3:4"})
    form = seed % 4
    if form == 1:
        to_v2(root)
    elif form == 2:
        to_images(root)
    elif form == 3:
        split_off(root / DATA, 2)
        edit_episodes(root, lambda row: row | {"data/file_index": int(row["episode_index"] >= 2)})
    own = {"length_cm": 12.5, "tasks_done": ["a"], "stats_note": "x", "dataset_name": "d", "success": True}
    edit_episodes(root, lambda row: row | own | {"data/operator": row["episode_index"]})
    return root
