from tests.support.literal import detect
from tests.support.staged import clips, episode_rows

WHAT = "episode_index, camera, variant, kind, severity, loader_effect"
ABSENT = {"state": "absent"}


def test_an_absent_file_leaves_its_episode_unmeasured():
    views = {
        "clips": clips(ABSENT, {}, {"state": "unreadable"}),
        "episode_rows": episode_rows({}, ABSENT, {"state": "empty"}),
    }
    assert detect("file-absent", WHAT, **views) == [
        (0, "top", "video", "unmeasured", "medium", "stops"),
        (1, None, "data", "unmeasured", "medium", "stops"),
    ]


def test_embedded_pictures_are_absent_only_as_their_data_file():
    views = {"clips": clips(ABSENT | {"is_embedded": True}), "episode_rows": episode_rows(ABSENT)}
    assert detect("file-absent", **views) == [(0, "data", "medium")]


def test_a_video_without_a_path_is_named_by_its_camera():
    found = detect("file-absent", "message", clips=clips(ABSENT | {"path": None}))
    assert found == [("The video of top is absent from this copy.",)]


def test_a_data_file_that_no_metadata_names_is_not_absent():
    assert detect("file-absent", episode_rows=episode_rows(ABSENT | {"is_listed": False, "data_path": None})) == []
