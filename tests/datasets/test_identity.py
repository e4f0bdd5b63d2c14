import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import rayqc
from rayqc.datasets import identity
from rayqc.storage.location import Location
from tests.support.helpers import LEFT, footage, packet_offsets, statuses, video_of, write_video
from tests.support.lakes import darken, rewrite, small


@pytest.fixture(autouse=True)
def stamps_are_trusted_at_once(monkeypatch):
    monkeypatch.setattr(identity, "_SETTLED_AFTER_NS", 0)


def identify(folder, known):
    return identity.identify(Location(folder), Location(folder).list_files(), known)


def test_a_black_video_of_the_same_size_and_time_is_seen():
    root = small("robot")
    rayqc.check(root)
    before = video_of(root, LEFT).stat()
    darken(root, LEFT, 1)
    after = video_of(root, LEFT).stat()
    assert (after.st_size, after.st_mtime_ns, after.st_ino) == (before.st_size, before.st_mtime_ns, before.st_ino)
    audit = rayqc.check(root)
    assert (statuses(audit), audit.run.frames_decoded) == (["PASS", "FAIL", "PASS"], 90)


def test_a_fresh_copy_is_not_measured_again(robot):
    rayqc.check(robot)
    shutil.copytree(robot.rename("away"), robot, copy_function=shutil.copyfile)
    assert rayqc.export("episodes").episodes == [0, 1, 2]
    assert rayqc.check(robot).run.records_stored == 0


def test_an_unchanged_stamp_spares_the_hashing(robot, monkeypatch):
    known = identify(robot, {})
    monkeypatch.setattr(Location, "open", None)
    assert identify(robot, known) == known


def test_a_file_written_a_moment_ago_is_hashed_again(robot, monkeypatch):
    monkeypatch.setattr(identity, "_SETTLED_AFTER_NS", 60 * 10**9)
    assert {file.stamp for file in identify(robot, {}).values()} == {""}


def test_one_changed_byte_is_seen_anywhere_in_a_small_dataset():
    Path("set").mkdir()
    path, random = Path("set/file.bin"), np.random.default_rng(0)
    content = bytearray(random.bytes(3 << 20))
    path.write_bytes(content)
    known = identify("set", {})
    for place in random.integers(len(content), size=20):
        content[place] ^= 1
        rewrite(path, content)
        before, known = known, identify("set", known)
        assert known["file.bin"].version != before["file.bin"].version
    os.utime(path)
    assert identify("set", known)["file.bin"].version == known["file.bin"].version


def test_a_large_dataset_is_known_by_the_whole_of_each_index(monkeypatch):
    monkeypatch.setattr(identity, "_HASHED_WHOLE_BYTES", 0)
    monkeypatch.setattr(identity, "_BLOCK_BYTES", 16)
    path = write_video(Path("set/clip.mp4"), footage(60), "av1")
    known, content = identify("set", {}), bytearray(path.read_bytes())
    assert (known["clip.mp4"].digest, content.index(b"stsz") < packet_offsets(path)[0]) == (None, True)
    content[content.index(b"stsz") + 100] ^= 1
    rewrite(path, content)
    assert identify("set", known)["clip.mp4"].version != known["clip.mp4"].version
