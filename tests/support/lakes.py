"""Small datasets whose videos can be changed in place."""

import os
import shutil
from pathlib import Path

import numpy as np

from rayqc.calibration.demo.dataset import generate
from tests.support.helpers import SMALL, made_once, read_video, video_of, write_video

LENGTH = 30


def small(name, seed=0):
    return shutil.copytree(_small_once(seed), Path(name).absolute(), dirs_exist_ok=True)


@made_once
def _small_once(root, seed):
    generate(root, [LENGTH] * 3, cameras=["top", "left"], size=SMALL, seed=seed)


def darken(root, camera, episode, level=0):
    """Makes one episode a flat gray, in a file of the same size and modification time."""
    path = video_of(root, camera)
    before, pictures = path.stat(), list(read_video(path))
    pictures[episode * LENGTH : (episode + 1) * LENGTH] = [np.full_like(pictures[0], level)] * LENGTH
    content = write_video(path.with_name("draft.mp4"), pictures, "av1").read_bytes()
    path.with_name("draft.mp4").unlink()
    if (spare := before.st_size - len(content)) >= 8:
        content += spare.to_bytes(4) + b"free" + bytes(spare - 8)
    rewrite(path, content)


def rewrite(path, content):
    before = path.stat()
    path.write_bytes(content)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
