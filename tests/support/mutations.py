"""Random changes to a marked dataset, v3.0 or v2.1. Some break it and some do not."""

import json
import shutil

import numpy as np
import pyarrow as pa

from tests.support.editing import (
    DATA,
    EPISODES,
    FROM,
    TASKS,
    TO,
    cut,
    edit_episodes,
    edit_info,
    edit_json,
    edit_rows,
    edit_table,
    refilm,
    retime,
    split_off,
    without,
)
from tests.support.helpers import LEFT, packet_offsets

LENGTHS = (11, 14, 10, 13)
MUTATIONS = []
V3_MUTATIONS = []


def mutation(function):
    MUTATIONS.append(function)
    return function


def v3_mutation(function):
    V3_MUTATIONS.append(function)
    return function


def mutate(root, random):
    """Applies one, and returns its name."""
    chosen = random.choice(MUTATIONS + (V3_MUTATIONS if (root / EPISODES).exists() else []))
    chosen(root, random, random.randrange(len(LENGTHS)))
    return chosen.__name__


def any_file(root, random, pattern):
    return random.choice(sorted(path for path in root.glob(pattern) if path.is_file()))


@mutation
def offset_timestamps(root, random, episode):
    offset = random.choice([2e-5, 8e-5, 1.3e-4, 1e-3, 1 / 30, -1 / 30, 0.5]) * random.choice([1, -1])
    edit_rows(root, lambda row: row | {"timestamp": row["timestamp"] + offset}, episode)


@mutation
def stretch_timestamps(root, random, episode):
    factor = 1 + random.choice([1e-5, 1e-4, 1e-3, 0.05]) * random.choice([1, -1])
    edit_rows(root, lambda row: row | {"timestamp": row["timestamp"] * factor}, random.choice([None, episode]))


@mutation
def jitter_timestamps(root, random, episode):
    size = random.choice([1e-5, 7e-5, 3e-4, 5e-3])
    edit_rows(root, lambda row: row | {"timestamp": abs(row["timestamp"] + random.uniform(-size, size))}, episode)


@mutation
def change_total(root, random, episode):
    key, step = random.choice(["total_frames", "total_episodes", "total_tasks"]), random.choice([-2, -1, 1, 5])
    edit_info(root, lambda info: info.update({key: info[key] + step}))


@mutation
def drop_info_key(root, random, episode):
    key = random.choice(
        [
            "total_frames",
            "total_episodes",
            "total_tasks",
            "robot_type",
            "splits",
            "chunks_size",
            "data_path",
            "video_path",
        ]
    )
    edit_info(root, lambda info: info.pop(key))


@mutation
def change_template(root, random, episode):
    key = random.choice(["data_path", "video_path"])
    old, new = random.choice(
        [(":03d", ":04d"), ("chunk-{", "chunk-{x"), ("videos/", "./videos/"), ("data/", "tables/")]
    )
    edit_info(root, lambda info: info.update({key: info[key].replace(old, new)}))


@mutation
def change_fps(root, random, episode):
    edit_info(root, fps=random.choice([29, 15, 30.0, 60]))


@mutation
def change_declaration(root, random, episode):
    change = random.choice(
        [
            {"shape": [13]},
            {"shape": [1]},
            {"shape": []},
            {"shape": [2, 7]},
            {"dtype": "float64"},
            {"dtype": "real"},
            {"names": None},
            {"names": ["a"]},
        ]
    )
    edit_info(root, lambda info: info["features"]["observation.state"].update(change))


@mutation
def change_feature_set(root, random, episode):
    extra = {"dtype": "float32", "shape": [1], "names": None}
    dropped = random.choice(["observation.state", "frame_index", "index", "timestamp", None])
    edit_info(root, lambda info: info["features"].pop(dropped) if dropped else info["features"].update(reward=extra))


@mutation
def change_columns(root, random, episode):
    dropped = random.choice(["observation.state", "frame_index", "index", "timestamp", "task_index", None])
    edit_rows(root, lambda row: without(row, dropped) if dropped else row | {"next.done": False})
    if dropped and random.random() < 0.5:
        edit_info(root, lambda info: info["features"].pop(dropped))


@mutation
def change_one_row(root, random, episode):
    row_number = random.randrange(10)
    change = random.choice([
        {"observation.state": [float("nan")] * 14}, {"observation.state": [0.0] * 13}, {"observation.state": None},
        {"frame_index": 77}, {"index": 3}, {"task_index": 9}, {"task_index": 1}, {"timestamp": 0.1},
    ])  # fmt: skip
    edit_rows(root, lambda row: row | change if row["frame_index"] == row_number else row, episode)


@mutation
def drop_rows(root, random, episode):
    dropped = random.choice([[0], [4], [LENGTHS[episode] - 1], range(99)])
    edit_rows(root, lambda row: None if row["frame_index"] in dropped else row, episode)


@mutation
def shift_index(root, random, episode):
    edit_rows(root, lambda row: row | {"index": row["index"] + 2}, random.choice([None, episode]))


@mutation
def change_length(root, random, episode):
    step = random.choice([-2, 1])
    edit_episodes(root, lambda row: row | {"length": row["length"] + step}, episode)


@mutation
def unlist_episode(root, random, episode):
    edit_episodes(root, lambda row: None, episode)


@mutation
def lose_file(root, random, episode):
    any_file(root, random, "**/*").unlink()


@mutation
def cut_file(root, random, episode):
    path = any_file(root, random, "**/*")
    cut(path, random.choice([0, int(path.stat().st_size * random.uniform(0.3, 0.8))]))


@mutation
def cut_video_at_a_packet(root, random, episode):
    path = any_file(root, random, "videos/**/*.mp4")
    cut(path, random.choice(packet_offsets(path)[2:]))


@mutation
def stray_file(root, random, episode):
    path = any_file(root, random, "data/*/*.parquet")
    stray = shutil.copy(path, path.with_name(random.choice(["a_stray.parquet", "z_stray.parquet"])))
    edit_table(stray, lambda table: table.slice(0, 3))


@mutation
def hidden_file(root, random, episode):
    path = any_file(root, random, "**/*")
    path.with_name(f"._{path.name}").write_bytes(b"\0\5\26\7" * 100)


@mutation
def resave_text(root, random, episode):
    path = any_file(root, random, "meta/*.json*")
    text = path.read_text()
    path.write_bytes(
        random.choice(["\ufeff" + text, text.replace("\n", "\r\n"), text + "\n\n", text.rstrip()]).encode()
    )


@mutation
def retime_video(root, random, episode):
    gap_at, size = random.choice([0, 5, 11, 25]), random.choice([0.002, 0.2, 1, 3])
    rate = random.choice([30, 30, 30, 29.97, 30.001])
    retime(any_file(root, random, "videos/**/*.mp4"), lambda frame: (frame + size * (frame >= gap_at)) / rate)


@mutation
def wrong_video_details(root, random, episode):
    edit_info(root, lambda info: info["features"][LEFT]["info"].update({"video.codec": "h264", "video.fps": 25}))


@v3_mutation
def shift_window(root, random, episode):
    key, offset = random.choice([FROM, TO]), random.choice([5e-5, 2e-4, 0.01, 1 / 30, 1]) * random.choice([1, -1])
    edit_episodes(root, lambda row: row | {key: row[key] + offset}, episode)


@v3_mutation
def shift_index_range(root, random, episode):
    keys = random.choice([["dataset_from_index"], ["dataset_to_index"], ["dataset_from_index", "dataset_to_index"]])
    edit_episodes(root, lambda row: row | {key: row[key] + 1 for key in keys}, episode)


@v3_mutation
def change_pointer(root, random, episode):
    key = random.choice(["data/file_index", "data/chunk_index", f"videos/{LEFT}/file_index"])
    edit_episodes(root, lambda row: row | {key: 1}, episode)


@v3_mutation
def drop_episode_column(root, random, episode):
    key = random.choice(
        ["data/file_index", f"videos/{LEFT}/file_index", FROM, TO, "length", "tasks", "dataset_to_index"]
    )
    edit_episodes(root, lambda row: without(row, key))


@v3_mutation
def reorder(root, random, episode):
    def shuffled(table):
        return table.take(
            random.choice([np.roll(np.arange(len(table)), 1), np.r_[np.arange(len(table)), len(table) - 1]])
        )

    edit_table(root / random.choice([EPISODES, TASKS, DATA]), shuffled)


@v3_mutation
def split_files(root, random, episode):
    later = split_off(root / random.choice([DATA, EPISODES]), max(1, episode))
    later.rename(later.parent / random.choice(["file-001.parquet", "a-file.parquet"]))


@v3_mutation
def change_frame_count(root, random, episode):
    counts = [length + (number == episode) * random.choice([-2, -1, 1, 4]) for number, length in enumerate(LENGTHS)]
    refilm(root, [range(count) for count in counts])
    if random.random() < 0.5:
        ends = np.cumsum(counts) / 30
        edit_episodes(
            root, lambda row: row | {FROM: np.r_[0, ends][row["episode_index"]], TO: ends[row["episode_index"]]}
        )


@v3_mutation
def change_task_table(root, random, episode):
    edit_table(root / TASKS, random.choice([
        lambda table: table.replace_schema_metadata(None),
        lambda table: table.slice(0, 1),
        lambda table: table.set_column(1, "task", pa.array(["Wave.", "Wait."])),
    ]))  # fmt: skip


@v3_mutation
def spoil_statistics(root, random, episode):
    edit_json(root / "meta/stats.json", lambda stats: stats["action"].update(mean=json.loads("[9, NaN]")))
