"""Has LeRobot train on a merged export, and read every row of exports of real datasets and of its own."""

import argparse
import os
import re
import subprocess
import tempfile
from pathlib import Path

import duckdb
import pyarrow.parquet as pq

import rayqc
from benchmarks.loader_agreement import in_lerobot, load
from rayqc.datasets.sources import LooseOptions, read_source
from rayqc.datasets.video.clips import as_picture, read_clip
from rayqc.storage.location import Location


def compare(original, export):
    """How many frames are identical to the source frames that they are traced to, and of how many."""
    before, after = (read_source("any", Location(root), LooseOptions()) for root in (original, export))
    traced = pq.read_table(export / "meta/source_frames").to_pydict()
    clips = {(clip.episode_index, clip.camera): clip for clip in before.dataset.clips}
    identical = 0
    for clip in after.dataset.clips:
        first = after.dataset.episodes[clip.episode_index].from_index
        source_clip = clips[traced["source_episode_index"][first], clip.camera]
        old = [hash(as_picture(frame).tobytes()) for frame in read_clip(before, source_clip)]
        for frame, row in zip(read_clip(after, clip), traced["source_frame_index"][first:], strict=False):
            identical += hash(as_picture(frame).tobytes()) == old[row]
    return identical, sum(clip.length for clip in after.dataset.clips)


def real_datasets(data, folder, python, engine):
    rayqc.inject(data / "g1-v30", folder / "g1-faulty", "black", episodes=[2, 7], codec="av1")
    for source in (folder / "g1-faulty", data / "cr5-v21", data / "biso101-v21", data / "droid-5fps-v21"):
        lake, export = folder / f"{source.name}-lake", folder / f"{source.name}-clean"
        rayqc.check(source, lake=lake, engine="local")
        exported = rayqc.export("dataset", export, lake=lake, engine=engine, salvage=True)
        (summary,) = rayqc.check(export, lake=lake, engine="local").datasets
        print(
            f"{source.name}: {exported.clips_encoded_again} clips encoded again; "
            f"frames identical, of all: {compare(source, export)}; loadable {summary.is_loadable}; "
            f"loader's failure: {load(python, [export])[str(export)]}",
            flush=True,
        )


def written_by_lerobot(folder, python):
    in_lerobot(python, "official_writer.py", "write", folder / "written")
    for source in sorted((folder / "written").iterdir()):
        lake, export = folder / f"{source.name}-lake", folder / f"{source.name}-whole"
        # Their actions are made up, and follow no state.
        rayqc.check(source, lake=lake, settings={"action-state-mismatch.enabled": False})
        rayqc.export("dataset", export, lake=lake, whole=True)
        differences = in_lerobot(python, "official_writer.py", "compare", source, export).strip()
        print(f"{source.name}: the loader reads these differently: {differences}", flush=True)


def merged(data, folder, python):
    names, export = ["cr5-v21", "cr5b-v21"], folder / "merged"
    rayqc.check(*(data / name for name in names), lake=folder / "lake")
    splits = rayqc.export("dataset", export, lake=folder / "lake", dataset=names, validation=0.2).account.splits
    query = f"""
        select count(*) as episodes, max(abs(ratio - 1)) as worst, abs(sum(new_s) / sum(old_s) - 1) as overall
        from (
            select
                max(timestamp) as new_s, max(source_timestamp) - min(source_timestamp) as old_s, new_s / old_s as ratio
            from '{export}/data/*/*.parquet'
            join '{export}/meta/source_frames/*.parquet' using (episode_index, frame_index)
            group by episode_index
        )
    """
    print(f"merged: {splits}; error of duration: {duckdb.sql(query).to_arrow_table().to_pylist()[0]}", flush=True)
    episodes = list(range(*map(int, splits["train"].split(":"))))
    training = subprocess.run(
        [
            python, "-I", "-m", "lerobot.scripts.lerobot_train", "--dataset.repo_id=local/merged",
            f"--dataset.root={export}", f"--dataset.episodes={episodes}", "--policy.type=act", "--policy.device=cpu",
            "--policy.push_to_hub=false", "--policy.pretrained_backbone_weights=null", "--steps=4", "--batch_size=2",
            "--log_freq=1", "--num_workers=0", "--save_checkpoint=false", f"--output_dir={folder / 'training'}",
        ],
        capture_output=True, text=True, env=os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(folder / "cache")},
    )  # fmt: skip
    losses = re.findall(r"loss:\S+", training.stderr + training.stdout)
    print(f"lerobot-train: exit {training.returncode}, {losses or training.stderr[-2000:]}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the public test datasets")
    parser.add_argument("python", help="a Python with lerobot[dataset,training] 0.7")
    parser.add_argument("--engine", default="local")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        merged(arguments.data, Path(scratch), arguments.python)
        written_by_lerobot(Path(scratch), arguments.python)
        real_datasets(arguments.data, Path(scratch), arguments.python, arguments.engine)
