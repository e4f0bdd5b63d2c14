from tests.support.literal import detect
from tests.support.staged import episode_rows, problems

WHAT = "variant, severity, loader_effect"
TEMPLATES = [("data-template", "meta/info.json"), ("video-template", "meta/info.json")]


def test_a_wrong_template_stops_the_v2_loader():
    found = detect("path-template", WHAT, problems=problems(*TEMPLATES, version="v2.1"))
    assert found == [("data", "medium", "stops"), ("video", "medium", "stops")]


def test_the_v3_loader_finds_its_data_whatever_the_template_says():
    found = detect("path-template", WHAT, problems=problems(*TEMPLATES))
    assert found == [("data", "medium", None), ("video", "medium", "stops")]


def test_rows_where_the_loader_does_not_look_are_reported_once():
    misplaced = {"path": "data/file.parquet", "is_seen_by_loader": False}
    found = detect("path-template", f"path, {WHAT}", episode_rows=episode_rows({}, misplaced, misplaced))
    assert found == [("data/file.parquet", "data folder", "medium", "stops")]


def test_rows_that_are_absent_or_of_loose_videos_are_not_misplaced():
    rows = episode_rows(
        {"state": "absent", "is_seen_by_loader": None}, {"is_lerobot": False, "is_seen_by_loader": False}
    )
    assert detect("path-template", episode_rows=rows) == []
