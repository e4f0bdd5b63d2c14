"""Plants brief faults in real episodes, and counts the planted and the sound frames that each export holds."""

import argparse
import random
import tempfile
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

import rayqc
from rayqc.calibration.faults import KINDS, ONE_ROW_KINDS
from rayqc.calibration.injection import Injector
from rayqc.calibration.placing import Request, place
from rayqc.datasets.rows import read_episodes
from rayqc.datasets.signals.contract import SignalSettings
from rayqc.datasets.signals.resolve import resolve
from rayqc.datasets.signals.series import gather
from rayqc.datasets.sources import LooseOptions, read_source
from rayqc.datasets.video.clips import as_picture, read_clip
from rayqc.datasets.video.encoding import ENCODINGS
from rayqc.storage.location import Location

BRIEF = [name for name, kind in KINDS.items() if kind.is_brief and name not in ONE_ROW_KINDS]


def read(root):
    return read_source("any", Location(root), LooseOptions())


def moving_joint(source, episode, length, dice):
    """A start and a joint that moves from there. One that is held while it rests has no fault."""
    dataset = read(source)
    joints = [d for d in resolve(dataset, SignalSettings(), {}).dimensions if (d.side, d.role) == ("state", "joint")]
    ((_, rows),) = read_episodes(dataset, [episode])
    values = gather(rows, joints)
    travel = np.abs(values[:, length - 1 :] - values[:, : len(rows) - length + 1])
    joint, start = dice.choice(np.argwhere(travel >= np.ptp(values, axis=1).max() / 10).tolist())
    return start, f"{joints[joint].feature}[{joints[joint].name}]"


def plant(source, target, dice, codec):
    """One fault of 1 to 3 s in each episode but the first. Returns the fault in each planted row."""
    original = read(source)
    dataset, contract, faults = original.dataset, resolve(original, SignalSettings(), {}), []
    episodes = dataset.episodes[len(dataset.episodes) > 1 :]
    kinds = dice.sample(BRIEF * (1 + len(episodes) // len(BRIEF)), len(episodes))
    for episode, kind in zip(episodes, kinds, strict=True):
        length = round(dice.uniform(1, 3) * dataset.fps)
        start = dice.randrange(max(1, episode.length - length))
        cameras = [dice.choice(dataset.cameras).key] if KINDS[kind].target == "camera" else []
        dimension = None
        if kind == "stuck":
            start, dimension = moving_joint(source, episode.episode_index, length, dice)
        request = Request(kind, start, start + length, None, dimension)
        faults += place(request, dataset, contract, episode, cameras, dice.randrange(1000))
    Injector(original, faults, ENCODINGS[codec]).write_dataset(target, contract)
    # The first frame of a freeze is the true one.
    return {
        (fault.episode_index, row): fault.kind
        for fault in faults
        for row in range(fault.start_frame + (fault.kind in ("freeze", "stuck")), fault.end_frame)
    }


def exported_rows(export):
    table = pq.read_table(export / "meta/source_frames").to_pydict()
    return list(zip(table["source_episode_index"], table["source_frame_index"], strict=True))


def wrong_pictures(source, export):
    """How many rows show a picture that is closer to a neighbouring source frame than to their own, and of how many."""

    def small(dataset, clip):
        return np.array([as_picture(frame)[::4, ::4] for frame in read_clip(dataset, clip)], np.float32)

    before, after, rows = read(source), read(export), exported_rows(export)
    clips = {(clip.episode_index, clip.camera): clip for clip in before.dataset.clips}
    wrong = total = 0
    for clip in after.dataset.clips:
        own = rows[after.dataset.episodes[clip.episode_index].from_index :][: clip.length]
        frames, places = small(before, clips[own[0][0], clip.camera]), np.array([row for _, row in own])
        shown = small(after, clip)
        errors = [
            np.abs(shown - frames[np.clip(places + step, 0, len(frames) - 1)]).mean((1, 2, 3)) for step in (-1, 0, 1)
        ]
        # Half a level allows for a new encode of a still scene.
        wrong, total = wrong + int((errors[1] > np.min(errors, 0) + 0.5).sum()), total + len(own)
    return wrong, total


def faults(lake):
    query = "select rule, count(*) as times from findings where severity <> 'info' group by rule order by rule"
    return {row["rule"]: row["times"] for row in rayqc.sql(query, lake=lake).to_pylist()}


def trial(source, folder, seed, codec):
    planted = plant(source, faulty := folder / "planted", random.Random(seed), codec)
    rayqc.check(faulty, lake=folder / "lake")
    sound = {(e.episode_index, row) for e in read(faulty).dataset.episodes for row in range(e.length)} - planted.keys()
    print(f"{source.name}, seed {seed}: {len(planted):,} planted and {len(sound):,} sound rows")
    for name, options in (("default", {}), ("salvage", {"salvage": True})):
        try:
            rayqc.export("dataset", export := folder / name, lake=folder / "lake", **options)
        except rayqc.RayqcError as error:
            print(f"  {name}: {error}")
            continue
        rayqc.check(export, lake=folder / f"{name}-lake")
        kept = set(exported_rows(export))
        missed = sorted({(episode, planted[episode, row]) for episode, row in kept & planted.keys()})
        print(
            f"  {name}: {len(kept & planted.keys())} planted rows {missed}, "
            f"{len(kept & sound) / len(sound):.1%} of sound; "
            f"wrong pictures, of all: {wrong_pictures(faulty, export)}; new audit: {faults(folder / f'{name}-lake')}",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path, nargs="+")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    parser.add_argument("--codec", default="av1")
    arguments = parser.parse_args()
    for dataset in arguments.datasets:
        for seed in arguments.seeds:
            with tempfile.TemporaryDirectory() as scratch:
                trial(dataset, Path(scratch), seed, arguments.codec)
