"""Small LeRobot datasets whose frames and rows say who they are, and the tools to bend them."""

import io
import json
import shutil
from fractions import Fraction
from functools import lru_cache

import av
import cv2
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from rayqc.calibration.demo.dataset import generate
from rayqc.calibration.demo.motion import trajectories
from rayqc.calibration.demo.scene import Scene
from rayqc.datasets.lerobot import v2
from rayqc.datasets.video.encoding import ENCODINGS, VideoJoiner
from tests.support.helpers import LEFT, made_once, read_video, video_of, write_video

SIZE = (128, 96)
DATA = "data/chunk-000/file-000.parquet"
EPISODES = "meta/episodes/chunk-000/file-000.parquet"
TASKS = "meta/tasks.parquet"
FROM, TO = (f"videos/{LEFT}/{name}_timestamp" for name in ("from", "to"))


def marked(root, lengths=(10, 10, 10), fps=30):
    """One camera. Each frame shows its episode and row as a bar code, and each row holds them in `mark`."""
    return shutil.copytree(_marked_once(tuple(lengths), fps), root, dirs_exist_ok=True)


@made_once
def _marked_once(root, lengths, fps):
    generate(root, lengths, cameras=["left"], size=SIZE, fps=fps)
    refilm(root, [range(length) for length in lengths], fps)
    edit_rows(root, lambda row: row | {"mark": [row["episode_index"], row["frame_index"]]})
    edit_info(root, lambda info: info["features"].update(mark={"dtype": "int64", "shape": [2], "names": None}))


@lru_cache(32)
def _filmed(episode, length, fps):
    random = np.random.default_rng([0, episode])
    state, _ = trajectories(random, length, fps, "together")
    return list(Scene(random, SIZE).film("left", state))


def marked_pictures(episode, rows, fps=30):
    pictures = _filmed(episode, max(rows) + 1, fps)
    for row in rows:
        picture = pictures[row].copy()
        bits = [(episode * 1024 + row) >> place & 1 for place in range(16)]
        picture[:8] = np.repeat(np.array(bits) * 160 + 48, 8)[None, :, None]
        yield picture


def refilm(root, rows_by_episode, fps=30, *, as_one_take=False):
    takes = [list(marked_pictures(episode, list(rows), fps)) for episode, rows in enumerate(rows_by_episode)]
    with VideoJoiner(video_of(root, LEFT), fps) as video:
        for pictures in [sum(takes, [])] if as_one_take else takes:  # noqa: RUF017
            video.append_pictures(pictures, ENCODINGS["av1"])


def retime(path, seconds_of):
    """Gives frame n the time `seconds_of(n)`."""
    with (
        av.open(io.BytesIO(path.read_bytes())) as source,
        av.open(str(path), "w", options={"movflags": "faststart"}) as target,
    ):
        stream = target.add_stream_from_template(source.streams.video[0], opaque=True)
        stream.time_base = Fraction(1, 90_000)
        for number, packet in enumerate(packet for packet in source.demux(video=0) if packet.size):
            start, end = round(seconds_of(number) * 90_000), round(seconds_of(number + 1) * 90_000)
            packet.stream, packet.time_base = stream, stream.time_base
            packet.pts, packet.dts, packet.duration = start, start, end - start
            target.mux(packet)


def edit_json(path, change):
    content = json.loads(path.read_text())
    change(content)
    path.write_text(json.dumps(content))


def edit_info(root, change=None, **values):
    edit_json(root / "meta/info.json", change or (lambda info: info.update(values)))


def edit_table(path, change):
    pq.write_table(change(pq.ParquetFile(path).read()), path)


def edit_each(path, change):
    """`change` returns a row, or None to drop it."""

    def apply(table):
        rows = [changed for row in table.to_pylist() if (changed := change(row)) is not None]
        rebuilt = pa.Table.from_pylist(rows) if rows else table.slice(0, 0)
        floats = [
            field.name
            for field in table.schema
            if field.type == pa.float32()
            and field.name in rebuilt.column_names
            and rebuilt[field.name].type == pa.float64()
        ]
        for name in floats:
            rebuilt = rebuilt.set_column(rebuilt.column_names.index(name), name, rebuilt[name].cast(pa.float32()))
        return rebuilt.replace_schema_metadata(table.schema.metadata)

    edit_table(path, apply)


def edit_rows(root, change, episode=None):
    for path in sorted(root.glob("data/*/*.parquet")):
        edit_each(path, lambda row: change(row) if episode in (None, row["episode_index"]) else row)


def edit_episodes(root, change, episode=None):
    def apply(row):
        return change(row) if episode in (None, row["episode_index"]) else row

    if (root / EPISODES).exists():
        edit_each(root / EPISODES, apply)
    else:
        rows = (apply(json.loads(line)) for line in (root / v2.EPISODES).read_text().splitlines())
        write_lines(root / v2.EPISODES, [row for row in rows if row is not None])


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def without(row, key):
    return {name: value for name, value in row.items() if name != key}


def split_off(path, first_episode):
    """Moves the rows from an episode on into file-001 beside it."""
    table = pq.ParquetFile(path).read()
    is_later = pc.greater_equal(table["episode_index"], first_episode)
    pq.write_table(table.filter(pc.invert(is_later)), path)
    pq.write_table(table.filter(is_later), path.with_name("file-001.parquet"))
    return path.with_name("file-001.parquet")


def cut(path, size):
    path.write_bytes(path.read_bytes()[:size])


def v2_data(root, episode):
    return root / v2.DATA_PATH.format(episode_chunk=0, episode_index=episode)


def v2_video(root, episode):
    return root / v2.VIDEO_PATH.format(episode_chunk=0, episode_index=episode, video_key=LEFT)


def to_v2(root):
    rows, episodes = pq.read_table(root / DATA), pq.read_table(root / EPISODES).to_pylist()
    tasks = pq.ParquetFile(root / TASKS).read().to_pylist()
    fps = json.loads((root / "meta/info.json").read_text())["fps"]
    pictures = list(read_video(video_of(root, LEFT)))
    for folder in ("data", "videos", "meta/episodes"):
        shutil.rmtree(root / folder)
    for name in (TASKS, "meta/stats.json"):
        (root / name).unlink()
    statistics = []
    for episode in episodes:
        number, span = episode["episode_index"], slice(episode["dataset_from_index"], episode["dataset_to_index"])
        v2_data(root, number).parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(rows[span], v2_data(root, number))
        write_video(v2_video(root, number), pictures[span], "av1", fps)
        stored = {}
        for key, value in episode.items():
            if key.startswith("stats/") and "/q" not in key:
                stored.setdefault(key.split("/")[1], {})[key.split("/")[2]] = value
        statistics.append({"episode_index": number, "stats": stored})
    write_lines(
        root / v2.EPISODES, [{key: row[key] for key in ("episode_index", "tasks", "length")} for row in episodes]
    )
    write_lines(root / v2.TASKS, tasks)
    write_lines(root / v2.EPISODE_STATISTICS, statistics)
    edit_info(
        root, codebase_version="v2.1", data_path=v2.DATA_PATH, video_path=v2.VIDEO_PATH, total_videos=len(episodes)
    )
    return root


def to_images(root, pictures=None):
    """Embeds the camera in the data file, as PNG."""
    encoded = [cv2.imencode(".png", picture)[1].tobytes() for picture in pictures or read_video(video_of(root, LEFT))]
    edit_table(
        root / DATA, lambda table: table.append_column(LEFT, [[{"bytes": png, "path": None} for png in encoded]])
    )
    edit_episodes(root, lambda row: {key: value for key, value in row.items() if not key.startswith("videos/")})
    edit_info(
        root, lambda info: info["features"].update({LEFT: without(info["features"][LEFT], "info") | {"dtype": "image"}})
    )
    edit_info(root, video_path=None)
    shutil.rmtree(root / "videos")
    return root
