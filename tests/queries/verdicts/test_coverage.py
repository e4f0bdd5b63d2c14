from pathlib import Path

import pyarrow.parquet as pq
import pytest

import rayqc
from rayqc.calibration.demo.dataset import generate
from rayqc.calibration.faults import Fault
from tests.support.helpers import LEFT, TOP, rows, statuses


def coverage(rule, **options):
    return rows(f"select episodes_checked, episodes_skipped, reason from coverage where rule = '{rule}'", **options)


def test_a_rule_abstains_where_the_lake_lacks_its_column_and_a_check_measures_it():
    root = generate(Path("robot"), [60] * 3, [Fault("blur", 1, LEFT, 0, 60, 6)], cameras=["left"], size=(320, 240))
    rayqc.check(root, episodes="0-1")
    for path in Path("rayqc-lake/frames").rglob("*.parquet"):
        pq.write_table(pq.ParquetFile(path).read().drop_columns(["edge_sharpness"]), path)
    rayqc.check(root, episodes="2")
    assert coverage("blur") == [(1, 2, "the lake lacks the column edge_sharpness")]
    assert coverage("black") == [(3, 0, None)]
    audit = rayqc.check(root)
    assert (audit.run.frames_decoded, statuses(audit), coverage("blur")) == (
        120,
        ["PASS", "WARN", "PASS"],
        [(3, 0, None)],
    )


def test_a_rule_that_is_off_for_one_camera_has_not_seen_the_episode_whole(pristine):
    rayqc.check(pristine, settings={"cameras.top.blur.enabled": False})
    assert coverage("blur") == [(0, 3, f"switched off for {TOP}")]
    only_left = {"blur.enabled": False, "cameras.left.blur.enabled": True}
    assert coverage("blur", settings=only_left) == [(0, 3, f"switched off for {TOP}")]
    assert coverage("blur", settings=only_left | {"cameras.top.ignored": True}) == [(3, 0, None)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('needs = "frame"', "needs: Unknown value 'frame'. Did you mean 'frames'"),
        ('explained_by = ["blak"]', "Did you mean 'black'"),
        ('explained_by = ["mine"]', "must not explain each other"),
    ],
)
def test_a_mistake_in_a_header_is_named(line, message):
    Path("rules").mkdir()
    Path("rules/mine.sql").write_text(f'/*\nsummary = "s"\nremedy = "r"\n{line}\n*/ select 1')
    with pytest.raises(rayqc.RayqcError, match=message):
        rayqc.rules(settings={"rule_folders": ["rules"]})
