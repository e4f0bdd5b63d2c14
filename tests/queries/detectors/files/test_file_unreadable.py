from tests.support.literal import detect
from tests.support.staged import DATA_FILE, clips, episode_rows

WHAT = "episode_index, variant, kind, severity, loader_effect"
UNREADABLE = {"state": "unreadable"}
DAMAGED_FILE = {"path": DATA_FILE, "error": "no footer", "is_seen_by_loader": True}


def test_a_video_that_cannot_be_opened_is_high():
    rows = clips(UNREADABLE | {"error": "moov atom not found"}, {}, {"state": "absent"})
    assert detect("file-unreadable", WHAT, clips=rows) == [(0, "video", "unreadable", "high", "stops")]


def test_a_data_file_is_reported_once_for_each_episode_with_the_pictures_that_it_embeds():
    views = {
        "data_files": [DAMAGED_FILE, {"path": "data/chunk-000/sound.parquet"}],
        "episode_rows": episode_rows(UNREADABLE, UNREADABLE, {"path": "data/chunk-000/sound.parquet"}),
        "clips": clips(UNREADABLE | {"path": DATA_FILE, "is_embedded": True}),
    }
    assert detect("file-unreadable", WHAT, **views) == [
        (0, "data", "unreadable", "high", "stops"),
        (1, "data", "unreadable", "high", "stops"),
    ]


def test_a_data_file_of_no_episode_stops_the_loader_only_if_it_looks_there():
    files = [DAMAGED_FILE, DAMAGED_FILE | {"path": "data/old.parquet", "is_seen_by_loader": False}]
    assert detect("file-unreadable", "path, episode_index, loader_effect", data_files=files) == [
        (DATA_FILE, None, "stops"),
        ("data/old.parquet", None, None),
    ]
