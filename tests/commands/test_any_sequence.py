"""Whatever was run before, a whole check equals a fresh audit, and no export keeps what its evidence excludes."""

import os
import random
import shutil
from contextlib import suppress

import pytest
import tomli_w

import rayqc
from tests.support.helpers import LEFT, TOP, rows, video_of
from tests.support.lakes import darken, rewrite, small

SEEDS = int(os.environ.get("RAYQC_SEQUENCES", "6"))
STEPS = 14
# Gray 22 is black only at the higher level.
SETTINGS = [{}, {}, {}, {"black.enabled": False}, {"measure.black_level": 25}, {"black.min_duration_s": 5}]
NARROWINGS = [{}, {}, {"episodes": "0"}, {"episodes": "1-2"}, {"cameras": "top"}, {"video": False}, {"shard": "1/2"}]
FILES = [{}, {"waivers": [{"rule": "black", "reason": "Meant."}]}, {"cameras": {"left": {"ignored": True}}}]


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    return {name: small(tmp_path_factory.mktemp("originals") / name, seed) for seed, name in enumerate("ab")}


class World:
    """Two datasets, each with a folder and a file of its own, and what is true of them."""

    def __init__(self, originals, folder, chance):
        self.originals, self.folder, self.chance, self.lake = originals, folder, chance, folder / "lake"
        self.gray = {name: {} for name in originals}
        self.file = {name: {} for name in originals}
        self.settings = {}
        for name, root in originals.items():
            shutil.copytree(root, self.source(name))
            (folder / f"home-{name}").mkdir()
            self.path(name).write_text("")

    def source(self, name):
        return self.folder / name

    def path(self, name):
        return self.folder / f"home-{name}/rayqc.toml"

    def check(self, name):
        names = self.chance.choice([[name], [name], [name, *self.settings.keys() - {name}]])
        if name not in self.settings:
            os.chdir(self.path(name).parent)
        settings, narrowing = self.chance.choice(SETTINGS), self.chance.choice(NARROWINGS)
        rayqc.check(*map(self.source, names), lake=self.lake, settings=settings, **narrowing)
        self.settings |= dict.fromkeys(names, settings)

    def judge(self, name):
        if name in self.settings:
            settings, names = self.chance.choice(SETTINGS[:4]), self.chance.choice([[name], list(self.settings)])
            rayqc.judge(lake=self.lake, dataset=names, settings=settings)
            self.settings |= dict.fromkeys(names, settings)

    def remove(self, name):
        if self.settings.pop(name, None) is not None:
            rayqc.remove(name, lake=self.lake)

    def spoil(self, name):
        camera, episode, level = (
            self.chance.choice([TOP, LEFT]),
            self.chance.randrange(3),
            self.chance.choice([0, 0, 22]),
        )
        darken(self.source(name), camera, episode, level)
        self.gray[name][camera, episode] = level

    def restore(self, name):
        for camera in (TOP, LEFT):
            rewrite(video_of(self.source(name), camera), video_of(self.originals[name], camera).read_bytes())
        self.gray[name] = {}

    def copy_afresh(self, name):
        away = self.source(name).rename(self.folder / "away")
        shutil.copytree(away, self.source(name), copy_function=shutil.copyfile)
        shutil.rmtree(away)

    def configure(self, name):
        self.file[name] = self.chance.choice(FILES)
        self.path(name).write_text(tomli_w.dumps(self.file[name]))

    def excluded(self, name):
        """By the files as they are now."""
        settings, file = self.settings[name], self.file[name]
        if "waivers" in file or settings.keys() & {"black.enabled", "black.min_duration_s"}:
            return set()
        level = settings.get("measure.black_level", 20)
        watched = {TOP} if "cameras" in file else {TOP, LEFT}
        return {episode for (camera, episode), gray in self.gray[name].items() if gray < level and camera in watched}


def contents(lake):
    views = ("verdicts", "findings", "coverage", "datasets", "frame_metrics")
    return [
        rows(f"select columns(lambda name: name <> 'clip_id') from {view} order by all", lake=lake) for view in views
    ]


@pytest.mark.parametrize("seed", range(SEEDS))
def test_any_sequence_of_commands(originals, tmp_path, seed):
    chance = random.Random(seed)
    world = World(originals, tmp_path, chance)
    steps = [*[world.check] * 6, world.judge, world.judge, world.spoil, world.spoil, world.configure]
    steps += [world.restore, world.copy_afresh, world.remove]
    for _ in range(STEPS):
        os.chdir(chance.choice([tmp_path, *map(tmp_path.joinpath, ("home-a", "home-b"))]))
        chance.choice(steps)(chance.choice("ab"))
        os.chdir(chance.choice([tmp_path, *map(tmp_path.joinpath, ("home-a", "home-b"))]))
        for name in world.settings:
            with suppress(rayqc.RayqcError):
                kept = rayqc.export("episodes", lake=world.lake, dataset=name).episodes
                assert not world.excluded(name) & set(kept)

    for lake in (world.lake, tmp_path / "fresh"):
        for name in "ab":
            os.chdir(world.path(name).parent)
            rayqc.check(world.source(name), lake=lake)
    assert contents(world.lake) == contents(tmp_path / "fresh")
    world.settings = {name: {} for name in "ab"}
    for name in "ab":
        kept = rayqc.export("episodes", lake=world.lake, dataset=name).episodes
        assert not world.excluded(name) & set(kept)
        assert set(range(3)) - {episode for _, episode in world.gray[name]} <= set(kept)
