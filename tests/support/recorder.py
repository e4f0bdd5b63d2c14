"""Leaves files as LeRobot's v3.0 recorder does: no footer and no episode table until it finalises."""

import json
import shutil

import av
import pyarrow.compute as pc
import pyarrow.parquet as pq

from rayqc.datasets.video.encoding import VideoJoiner
from tests.support.editing import DATA, EPISODES


class Recorder:
    """Replays `whole`, a dataset in one file of each kind, take by take."""

    def __init__(self, whole, root, takes_a_video=100):
        self.whole, self.root, self._takes_a_video = whole, root, takes_a_video
        self._rows, self._info = pq.read_table(whole / DATA), json.loads((whole / "meta/info.json").read_text())
        self._lengths = pq.read_table(whole / EPISODES)["length"].to_pylist()
        self.cameras = [key for key, feature in self._info["features"].items() if feature["dtype"] == "video"]
        self._rows = self._rows.select([key for key in self._info["features"] if key not in self.cameras])
        (root / DATA).parent.mkdir(parents=True)
        (root / "meta").mkdir()
        shutil.copy(whole / "meta/tasks.parquet", root / "meta")
        self._writer, self.saved = pq.ParquetWriter(root / DATA, self._rows.schema), 0
        self._count()

    def _count(self):
        totals = {"total_episodes": self.saved, "total_frames": sum(self._lengths[: self.saved])}
        (self.root / "meta/info.json").write_text(json.dumps(self._info | totals))

    def write_rows(self):
        self._writer.write_table(self._rows.filter(pc.field("episode_index") == self.saved))

    def write_video(self, camera, dropped=0):
        file = self.saved // self._takes_a_video
        start, end = sum(self._lengths[: file * self._takes_a_video]), sum(self._lengths[: self.saved + 1])
        draft = self.root.with_name("draft.mp4")
        with (
            av.open(str(self.whole / f"videos/{camera}/chunk-000/file-000.mp4")) as source,
            VideoJoiner(draft, 30) as video,
        ):
            packets = [packet for packet in source.demux(video=0) if packet.size]
            video.append_packets(source.streams.video[0], packets[start : end - dropped])
        target = self.root / f"videos/{camera}/chunk-000/file-{file:03d}.mp4"
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.replace(target)

    def save(self, takes=1, dropped=0):
        for _ in range(takes):
            self.write_rows()
            for camera in self.cameras:
                self.write_video(camera, dropped)
            self.saved += 1
            self._count()
        return self

    def finalise(self):
        self._writer.close()
        shutil.copy(self.whole / "meta/stats.json", self.root / "meta")
        shutil.copytree(self.whole / "meta/episodes", self.root / "meta/episodes")
