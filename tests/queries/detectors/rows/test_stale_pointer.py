from tests.support.literal import detect
from tests.support.staged import DATA_FILE, episode_rows

WHAT = "episode_index, path, severity, loader_effect"
STALE = {"data_path": "data/chunk-000/file-001.parquet"}


def test_rows_in_another_file_than_the_metadata_names_do_not_trouble_the_v3_loader():
    assert detect("stale-pointer", WHAT, episode_rows=episode_rows({}, STALE)) == [(1, DATA_FILE, "medium", None)]


def test_they_stop_the_v2_loader():
    found = detect("stale-pointer", WHAT, episode_rows=episode_rows(STALE, is_v3=False))
    assert found == [(0, DATA_FILE, "medium", "stops")]


def test_no_pointer_is_stale_where_there_is_none_or_the_rows_are_not_found():
    assert (
        detect("stale-pointer", episode_rows=episode_rows({"data_path": None}, STALE | {"state": "unreadable"})) == []
    )
