"""Which records a run measures: --episodes, --cameras, --shard and --no-video."""

import re
from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct

from rayqc.datasets.model import Dataset, Source, names_camera
from rayqc.errors import RayqcError, unknown_name
from rayqc.measure.table import ClipRecord, Record


def parse_episodes(episodes: str | Iterable[int]) -> list[range]:
    """`0,3,10-19`, with both ends of a range included."""
    if not isinstance(episodes, str):
        return [range(number, number + 1) for number in episodes]
    ranges = []
    for item in re.split(r"[,;\s]+", re.sub(r"\s*-\s*", "-", episodes.strip("[] ,"))):
        match = re.fullmatch(r"(\d{1,15})(?:-(\d{1,15}))?", item)
        if not match or int(match[2] or match[1]) < int(match[1]):
            raise RayqcError(f"--episodes cannot read '{item}'. Write numbers and ranges, such as 0,3,10-19.")
        ranges.append(range(int(match[1]), int(match[2] or match[1]) + 1))
    return ranges


def parse_shard(shard: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,9})/(\d{1,9})", shard.strip())
    if not match or int(match[1]) >= int(match[2]):
        raise RayqcError(f"--shard cannot read '{shard}'. Write I/N with I from 0 to N-1, such as 0/4.")
    return int(match[1]), int(match[2])


class Selection(Struct):
    episodes: list[range] | None = None
    cameras: list[str] | None = None
    shard: tuple[int, int] | None = None
    has_video: bool = True

    @staticmethod
    def parse(
        episodes: str | Iterable[int] | None,
        cameras: str | Sequence[str] | None,
        shard: str | None = None,
        has_video: bool = True,
    ) -> Selection:
        names = [name.strip() for name in cameras.split(",")] if isinstance(cameras, str) else list(cameras or [])
        return Selection(
            None if episodes is None else parse_episodes(episodes),
            names or None,
            parse_shard(shard) if shard else None,
            has_video,
        )

    def check_cameras(self, keys: Collection[str]) -> None:
        for name in self.cameras or []:
            if not any(names_camera(name, key) for key in keys):
                raise unknown_name("camera", name, {*keys, *(key.rpartition(".")[2] for key in keys)})

    def check_against(self, datasets: Sequence[Dataset]) -> None:
        self.check_cameras({camera.key for dataset in datasets for camera in dataset.cameras})
        numbers = {episode.episode_index for dataset in datasets for episode in dataset.episodes}
        for wanted in self.episodes or []:
            if wanted.start not in numbers and not any(number in wanted for number in numbers):
                span = f"They run from {min(numbers)} to {max(numbers)}." if numbers else "There are none."
                raise RayqcError(f"There is no episode {wanted.start}. {span}")

    def cameras_of(self, dataset: Dataset) -> list[str]:
        return self.among([camera.key for camera in dataset.cameras])

    def among(self, keys: Iterable[str]) -> list[str]:
        return [key for key in keys if self.cameras is None or any(names_camera(name, key) for name in self.cameras)]

    def episodes_of(self, dataset: Dataset) -> set[int]:
        numbers = [episode.episode_index for episode in dataset.episodes]
        if self.shard:
            index, count = self.shard
            numbers = numbers[len(numbers) * index // count : len(numbers) * (index + 1) // count]
        if self.episodes is None:
            return set(numbers)
        singles = {wanted.start for wanted in self.episodes if len(wanted) == 1}
        spans = [wanted for wanted in self.episodes if len(wanted) > 1]
        return {number for number in numbers if number in singles or any(number in span for span in spans)}

    def records_of(self, source: Source, records: Iterable[Record], ignored: Collection[str]) -> list[Record]:
        dataset = source.dataset
        episodes, cameras = self.episodes_of(dataset), set(self.cameras_of(dataset)).difference(ignored)
        is_wanted: dict[str | None, bool] = {}
        for episode in dataset.episodes:
            is_wanted[episode.data_path] = is_wanted.get(episode.data_path, False) or episode.episode_index in episodes
        for clip in dataset.clips:
            is_selected = clip.episode_index in episodes and clip.camera in cameras
            is_wanted[clip.path] = is_wanted.get(clip.path, False) or is_selected
        takes_shared_files = not self.shard or self.shard[0] == 0

        def is_selected_record(record: Record) -> bool:
            if isinstance(record, ClipRecord):
                return self.has_video and record.clip.episode_index in episodes and record.clip.camera in cameras
            return is_wanted.get(record.path, takes_shared_files)

        return list(filter(is_selected_record, records))
