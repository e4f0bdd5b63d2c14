from tests.support.literal import detect
from tests.support.staged import problems

WHAT = "variant, severity, loader_effect"


def test_each_lack_is_medium_and_most_stop_the_loader():
    codes = ["data-pointer", "feature", "key", "length", "slice", "version", "video-pointer"]
    assert detect("metadata-invalid", WHAT, problems=problems(*((code, "meta") for code in codes))) == [
        ("data-pointer", "medium", None),
        ("feature", "medium", "stops"),
        ("key", "medium", "stops"),
        ("length", "medium", None),
        ("slice", "medium", None),
        ("version", "medium", "stops"),
        ("video-pointer", "medium", "stops"),
    ]


def test_the_v2_loader_needs_each_length_but_no_total_frames():
    length, key = problems(("length", "meta/episodes.jsonl"), ("key", "meta/info.json"), version="v2.1")
    rows = [length | {"episode_index": 3}, key | {"detail": "total_frames is missing"}]
    assert detect("metadata-invalid", f"episode_index, {WHAT}", problems=rows) == [
        (3, "length", "medium", "stops"),
        (None, "key", "medium", None),
    ]


def test_a_file_that_does_not_parse_is_not_invalid():
    assert detect("metadata-invalid", problems=problems(("unparsable", "meta/info.json"))) == []
