"""The ways in which real datasets break, each applied to three marked episodes of ten rows."""

import shutil

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from rayqc.datasets.video.encoding import ENCODINGS, VideoJoiner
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
    marked,
    marked_pictures,
    refilm,
    retime,
    split_off,
    to_v2,
    v2_data,
)
from tests.support.helpers import LEFT, packet_offsets, video_of

TEN = range(10)
BREAKAGES = {}


def breakage(function):
    BREAKAGES[function.__name__] = function
    return function


def rebuilt(root, lengths, fps=30):
    shutil.rmtree(root)
    marked(root, lengths, fps)


def place_windows(root, starts, ends):
    edit_episodes(
        root, lambda row: row | {FROM: starts[row["episode_index"]] / 30, TO: ends[row["episode_index"]] / 30}
    )


@breakage
def never_finalised(root):
    for path in (DATA, EPISODES):
        cut(split_off(root / path, 2), -100)


@breakage
def gap_in_episode_numbers(root):
    rebuilt(root, [10] * 5)
    for edit in (edit_rows, edit_episodes):
        edit(root, lambda row: row | {"episode_index": [0, 1, 4, 5, 6][row["episode_index"]]})
    edit_info(root, total_episodes=7)


@breakage
def rows_in_another_file(root):
    split_off(root / DATA, 2)


@breakage
def pointer_to_no_file(root):
    edit_episodes(root, lambda row: row | {"data/file_index": 7}, episode=2)


@breakage
def data_file_absent(root):
    split_off(root / DATA, 2).unlink()
    edit_episodes(root, lambda row: row | {"data/file_index": 1}, episode=2)


@breakage
def last_data_file_absent_and_pointers_stale(root):
    split_off(root / DATA, 2).unlink()
    split_off(root / DATA, 1)


@breakage
def videos_in_another_folder(root):
    (root / "videos").rename(root / "video")


@breakage
def stray_second_episode_table(root):
    shutil.copy(root / EPISODES, root / "meta/episodes")


@breakage
def video_is_an_lfs_pointer(root):
    video_of(root, LEFT).write_text("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1234\n")


@breakage
def one_row_too_many(root):
    rebuilt(root, [11, 10, 10])
    to_v2(root)
    edit_episodes(root, lambda row: row | {"length": 10}, episode=0)
    edit_info(root, total_frames=30)


@breakage
def stray_file_sorts_first(root):
    to_v2(root)
    shutil.copy(v2_data(root, 1), v2_data(root, 0).with_name("a_stray.parquet"))


@breakage
def task_not_in_table(root):
    edit_episodes(root, lambda row: row | {"tasks": ["Fold the towel."]}, episode=1)


@breakage
def tasks_in_unnamed_index(root):
    frame = pq.read_table(root / TASKS).to_pandas()
    frame.index.name = None
    frame.to_parquet(root / TASKS)


@breakage
def tasks_without_pandas_metadata(root):
    edit_table(root / TASKS, lambda table: table.replace_schema_metadata(None))


@breakage
def tasks_out_of_order(root):
    edit_table(root / TASKS, lambda table: table.take([1, 0]))


@breakage
def too_few_names(root):
    edit_info(root, lambda info: info["features"]["action"].update(names=info["features"]["action"]["names"][:12]))


@breakage
def two_frames_short(root):
    refilm(root, [TEN, range(8), TEN])
    place_windows(root, [0, 10, 18], [10, 18, 28])


@breakage
def discarded_take_follows(root):
    refilm(root, [TEN, range(16), TEN])
    place_windows(root, [0, 10, 26], [10, 26, 36])


@breakage
def frame_lost_inside_file(root):
    refilm(root, [TEN, [0, 1, 2, 3, 5, 6, 7, 8, 9], TEN])


@breakage
def frame_lost_inside_reencoded_file(root):
    refilm(root, [TEN, [0, 1, 2, 3, 5, 6, 7, 8, 9], TEN], as_one_take=True)


@breakage
def counted_gap(root):
    retime(video_of(root, LEFT), lambda frame: (frame + (frame >= 10)) / 30)
    place_windows(root, [0, 11, 21], [10, 21, 31])


@breakage
def uncounted_gap(root):
    retime(video_of(root, LEFT), lambda frame: (frame + (frame >= 10)) / 30)


@breakage
def long_file(root):
    rebuilt(root, [400, 400, 400], fps=1)


@breakage
def slow_timestamps(root):
    edit_rows(root, lambda row: row | {"timestamp": row["frame_index"] * 0.035})


@breakage
def consistent_ntsc_rate(root):
    rebuilt(root, [10, 10, 10], fps=30000 / 1001)


@breakage
def truncated_fps(root):
    consistent_ntsc_rate(root)
    edit_info(root, fps=29)


@breakage
def unequal_lengths(root):
    rebuilt(root, [117, 261])


@breakage
def cut_at_a_packet(root):
    cut(video_of(root, LEFT), packet_offsets(video_of(root, LEFT))[15])


@breakage
def damaged_inside(root):
    video = video_of(root, LEFT)
    content, offsets = bytearray(video.read_bytes()), packet_offsets(video)
    content[offsets[14] : offsets[16]] = bytes(offsets[16] - offsets[14])
    video.write_bytes(content)


@breakage
def stale_quantile(root):
    reward = [0.0] * 20 + [50.0] * 10
    edit_table(root / DATA, lambda table: table.append_column("reward", pa.array(reward, pa.float32())))
    edit_info(root, lambda info: info["features"].update(reward={"dtype": "float32", "shape": [1], "names": None}))
    edit_json(root / "meta/stats.json", lambda stats: stats.update(reward={"min": [0], "max": [50], "q99": [14]}))


@breakage
def zero_image_std(root):
    edit_json(root / "meta/stats.json", lambda stats: stats[LEFT].update(std=[[[0.0]]] * 3))


@breakage
def one_wrong_row_range(root):
    edit_episodes(root, lambda row: row | {"dataset_from_index": 13, "dataset_to_index": 23}, episode=1)


@breakage
def one_null_row_range(root):
    edit_episodes(root, lambda row: row | {"dataset_from_index": None}, episode=1)


@breakage
def every_row_range_starts_at_zero(root):
    edit_episodes(root, lambda row: row | {"dataset_from_index": 0, "dataset_to_index": 10})


@breakage
def one_null_video_pointer(root):
    edit_episodes(root, lambda row: row | {f"videos/{LEFT}/file_index": None}, episode=1)


@breakage
def picture_size_changes(root):
    with VideoJoiner(video_of(root, LEFT), 30) as video:
        for episode, step in enumerate((1, 2, 1)):
            pictures = [np.ascontiguousarray(each[::step, ::step]) for each in marked_pictures(episode, TEN)]
            video.append_pictures(pictures, ENCODINGS["av1"])
