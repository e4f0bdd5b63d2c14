"""Scores wrist pairing on generated episodes, and lag and duplicates on real ones. `benchmarks.accuracy` runs it."""

import shutil
from collections import Counter

import numpy as np

import rayqc
from rayqc.calibration.demo.dataset import generate
from rayqc.datasets.video.encoding import ENCODINGS, VideoJoiner
from tests.support.editing import DATA
from tests.support.helpers import LEFT, RIGHT, SMALL, column, read_video, rows, video_of

STYLES = ["together", "turns", "left", "right"]


def pairing(folder, seed):
    lengths = np.random.default_rng(seed).integers(150, 300, 100).tolist()
    options = {"cameras": ["left", "right"], "size": SMALL, "styles": STYLES, "encoding": ENCODINGS["h264"]}
    aligned = generate(folder / "aligned", lengths, seed=seed, **options)
    exchanged, stalled, unrelated = (
        shutil.copytree(aligned, folder / n) for n in ("exchanged", "stalled", "unrelated")
    )
    # Two takes in which the arms change turns at the same moment would be related.
    other = generate(folder / "other", lengths, cameras=[], styles=["together", "left", "right"], seed=seed + 1)
    shutil.copy(other / DATA, unrelated / DATA)
    random = np.random.default_rng(seed)
    for camera, opposite in ((LEFT, RIGHT), (RIGHT, LEFT)):
        shutil.copy(video_of(aligned, opposite), video_of(exchanged, camera))
        pictures = list(read_video(video_of(aligned, camera)))
        is_stalled = np.repeat(random.random(len(pictures)) < 0.4, random.integers(1, 30, len(pictures)))
        shown = np.maximum.accumulate(np.where(is_stalled[: len(pictures)], 0, np.arange(len(pictures))))
        with VideoJoiner(video_of(stalled, camera), 30) as video:
            video.append_pictures([pictures[index] for index in shown], ENCODINGS["h264"])
    for root in (aligned, exchanged, stalled, unrelated):
        rayqc.check(root, lake=folder / "lake", engine="local")
        verdicts = Counter(column("select verdict from pairing", lake=folder / "lake", dataset=root.name))
        print(f"Pairing, {root.name}: {dict(verdicts)}", flush=True)


def lags(data, folder):
    """On top of the lag that the same camera has in the clean control."""
    for name, camera in (("agilex-v21", "cam_left_wrist"), ("biso101-v21", "cam0"), ("cr5-v21", "top")):
        found, episodes = {}, [0] if name == "agilex-v21" else [1, 3, 5]
        for lag in (0, 5, 10, 15):
            copy = folder / f"{name}-{lag}"
            kind = "lag" if lag else "none"
            rayqc.inject(data / name, copy, kind, episodes=episodes, cameras=camera, strength=lag, codec="h264")
            rayqc.check(copy, lake=folder / "lag-lake", engine="local")
            query = f"select episode_index, lag_frames from video_lags where ends_with(camera, '{camera}')"
            found[lag] = dict(rows(query, lake=folder / "lag-lake", dataset=copy.name))
        errors = [found[lag].get(n, np.nan) - found[0].get(n, np.nan) - lag for lag in (5, 10, 15) for n in episodes]
        print(f"Lag, {name}: {sum(np.abs(errors) <= 2)} of {len(errors)} within 2 frames; {np.round(errors, 1)}")


def duplicates(data, folder):
    for name in ("g1-v30", "cr5-v21"):
        (planted,) = rayqc.inject(data / name, folder / f"{name}-copy", "duplicate", codec="h264")
        rayqc.check(folder / f"{name}-copy", lake=folder / f"{name}-lake", engine="local")
        query = "select episode_index from findings where rule = 'duplicate-episode'"
        print(
            f"Duplicates, {name}: planted {planted.episode_index}, found {column(query, lake=folder / f'{name}-lake')}"
        )


def main(data, folder, seed):
    shutil.rmtree(folder := folder / "crossmodal", ignore_errors=True)
    pairing(folder, seed)
    lags(data, folder)
    duplicates(data, folder)
