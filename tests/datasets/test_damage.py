"""Seeded damage to any file: no crash, no hang, and no PASS for an episode that lacks frames."""

import json
import os
import random
import shutil

import pytest

import rayqc
from tests.support.editing import EPISODES, edit_episodes, edit_json, edit_rows, marked, to_images, to_v2
from tests.support.helpers import rows
from tests.support.mutations import LENGTHS, any_file, mutate

CASES = int(os.environ.get("RAYQC_DAMAGE_CASES", "32"))
ODD_VALUES = [
    None,
    -1,
    0,
    2**62,
    1e300,
    1.5,
    float("nan"),
    True,
    "",
    "'; --",
    "{0.__class__}",
    "\ud800",
    [],
    [[1], 2],
    {},
    {"a": None},
]


def flip_bytes(root, chance):
    path = any_file(root, chance, "**/*")
    content = bytearray(path.read_bytes())
    reach = chance.choice([len(content), min(1500, len(content))])
    for _ in range(chance.choice([1, 3, 50])):
        content[chance.randrange(reach) * chance.choice([1, -1])] = chance.randrange(256)
    path.write_bytes(content)


def odd_json_value(root, chance):
    def replace(node):
        key = chance.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if isinstance(node[key], dict | list) and node[key] and chance.random() < 0.8:
            replace(node[key])
        else:
            node[key] = chance.choice(ODD_VALUES)

    path = any_file(root, chance, "meta/*.json*")
    if path.suffix == ".json":
        edit_json(
            path,
            lambda content: replace(
                content["features"] if "features" in content and chance.random() < 0.6 else content
            ),
        )
    else:
        lines = [json.loads(line) for line in path.read_text().splitlines()]
        replace(chance.choice(lines))
        path.write_text("\n".join(map(json.dumps, lines)))


def odd_column(root, chance):
    value = chance.choice([None, -1, 2**62, 1e300, float("nan"), "text", [1.5], [], [[1, 2]], True])
    place = chance.random()

    def replace(row):
        keys = [key for key in row if not key.startswith("stats/") or place > 0.9]
        return row | {keys[int(place * 1000) % len(keys)]: value}

    (edit_episodes if (root / EPISODES).exists() and chance.random() < 0.5 else edit_rows)(root, replace)


@pytest.mark.parametrize("damage", [mutate, flip_bytes, odd_json_value, odd_column])
def test_damage_is_reported_and_never_passed(tmp_path, damage):
    v3 = marked(tmp_path / "v3", LENGTHS)
    bases = [v3, to_v2(shutil.copytree(v3, tmp_path / "v2")), v3]
    bases += [] if damage is mutate else [to_images(shutil.copytree(v3, tmp_path / "images"))]
    cases = []
    for seed in range(CASES):
        root = shutil.copytree(bases[seed % len(bases)], tmp_path / f"case-{seed}")
        damage(root, random.Random(seed))
        cases += [root] if (root / "meta/info.json").exists() else []

    audit = rayqc.check(*cases, engine="local")
    assert audit.run.failures == []
    assert all("info.json" in error for error in audit.errors)
    assert len(audit.datasets) + len(audit.errors) == len(cases)
    passed_without_frames = """
        select dataset, episode_index
        from verdicts
        join episode_rows using (dataset, episode_index)
        join cameras using (dataset)
        left join (
            select dataset, episode_index, camera, count(distinct frame_index) as frames from frame_metrics group by all
        ) using (dataset, episode_index, camera)
        where status = 'PASS' and coalesce(frames, 0) < greatest(rows, length)
    """
    assert rows(passed_without_frames) == []
