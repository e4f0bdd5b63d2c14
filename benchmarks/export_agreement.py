"""Exports real datasets, compares the copies with their sources, and has the official loader read every row."""

import argparse
import tempfile
from pathlib import Path

import numpy as np

import rayqc
from benchmarks.loader_agreement import load
from rayqc.datasets.rows import as_matrix, read_episodes
from rayqc.datasets.sources import LooseOptions, read_source
from rayqc.datasets.video.clips import as_picture, read_clip
from rayqc.storage.location import Location


def compare(original, export, kept):
    """Returns how many frames are identical."""
    before, after = (read_source("any", Location(root), LooseOptions()) for root in (original, export))
    old_rows, new_rows = dict(read_episodes(before, kept)), dict(read_episodes(after, range(len(kept))))
    tasks = {episode.episode_index: episode.tasks for episode in before.dataset.episodes}
    for new, old in enumerate(kept):
        for key in ("observation.state", "action"):
            assert np.array_equal(as_matrix(old_rows[old][key]).values, as_matrix(new_rows[new][key]).values), key
        times = (np.arange(len(new_rows[new])) / after.dataset.fps).astype(np.float32)
        assert np.array_equal(new_rows[new]["timestamp"], times) and after.dataset.episodes[new].tasks == tasks[old]
    clips = {(clip.episode_index, clip.camera): clip for clip in before.dataset.clips}
    return sum(
        np.array_equal(as_picture(first), as_picture(second))
        for clip in after.dataset.clips
        for first, second in zip(
            read_clip(before, clips[kept[clip.episode_index], clip.camera]), read_clip(after, clip), strict=True
        )
    ), sum(clip.length for clip in after.dataset.clips)


def main(data, folder, python, engine):
    rayqc.inject(data / "g1-v30", folder / "g1-faulty", "black", episodes=[2, 7], codec="av1")
    for source in (folder / "g1-faulty", data / "cr5-v21", data / "biso101-v21"):
        lake, export = folder / f"{source.name}-lake", folder / f"{source.name}-clean"
        rayqc.check(source, lake=lake, engine="local")
        kept = rayqc.export("dataset", export, lake=lake, engine=engine).episodes
        (summary,) = rayqc.check(export, lake=lake, engine="local").datasets
        print(
            f"{source.name}: kept {kept}; frames identical, of all: {compare(source, export, kept)}; "
            f"loadable {summary.is_loadable}, {summary.statuses}; "
            f"loader's failure: {load(python, [export])[str(export)]}",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the public test datasets")
    parser.add_argument("python", help="a Python with lerobot[dataset] 0.7")
    parser.add_argument("--engine", default="local")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(arguments.data, Path(scratch), arguments.python, arguments.engine)
