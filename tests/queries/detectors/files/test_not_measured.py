from tests.support.literal import detect
from tests.support.staged import DATA_FILE, clips, episode_rows

WHAT = "episode_index, variant, kind, severity"
UNMEASURED = {"state": "unmeasured"}


def test_a_clip_that_was_left_out_or_measured_with_other_settings_is_unmeasured():
    rows = clips(UNMEASURED, {"is_outdated": True}, {"codec": "av1"}, {"state": "absent"}, {"state": "unreadable"})
    assert detect("not-measured", WHAT, clips=rows) == [
        (0, "video", "unmeasured", "medium"),
        (1, "video", "unmeasured", "medium"),
    ]


def test_a_decoded_clip_whose_index_is_unread_is_unmeasured():
    rows = clips({"codec": None}, {"codec": "av1"})
    assert detect("not-measured", WHAT, clips=rows) == [(0, "video", "unmeasured", "medium")]


def test_unread_rows_and_unmeasured_signals_are_told_apart():
    views = {
        "episode_rows": episode_rows(UNMEASURED, {}, {"path": "done.parquet"}),
        "records": [
            {"table_name": "signals", "path": DATA_FILE, "is_stored": False},
            {"table_name": "signals", "path": "done.parquet", "is_stored": True},
        ],
    }
    assert detect("not-measured", WHAT, **views) == [
        (0, "data", "unmeasured", "medium"),
        (1, "signals", "unmeasured", "medium"),
    ]


def test_a_failure_gives_its_cause_and_only_a_bug_has_a_remedy_of_its_own():
    rows = clips(UNMEASURED | {"failure": "timed out"}, UNMEASURED | {"failure": "a bug in rayqc"})
    assert detect("not-measured", "episode_index, variant, message, remedy is not null", clips=rows) == [
        (0, "failed", "Not measured: timed out.", False),
        (1, "failed", "Not measured: a bug in rayqc.", True),
    ]
