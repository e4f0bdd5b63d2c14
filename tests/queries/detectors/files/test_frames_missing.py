from tests.support.literal import detect
from tests.support.staged import clips, episode_rows

WHAT = "episode_index, variant, start_frame, end_frame, kind, severity, loader_effect"


def decoded(*episodes):
    """Each episode is the frames that decode, and what else differs in its clip."""
    return {
        "clips": clips(*({"covered_rows": len(frames)} | change for frames, change in episodes)),
        "picture_frames": [
            {"clip_id": number, "frame_index": frame} for number, (frames, _) in enumerate(episodes) for frame in frames
        ],
        "episode_lookups": [],
    }


def test_any_shortfall_makes_the_episode_incomplete():
    views = decoded(
        (range(60), {}),
        (range(59), {"indexed_frames": 59}),
        (range(40), {"indexed_frames": 40, "is_cut_short": True}),
        ([*range(20), *range(25, 60)], {}),
        ([], {"error": "invalid data"}),
    )
    assert detect("frames-missing", WHAT, **views) == [
        (1, "too few", 59, 60, "incomplete", "high", "misleads"),
        (2, "cut short", 40, 60, "incomplete", "high", "stops"),
        (3, "damaged", 20, 25, "incomplete", "high", "stops"),
        (4, "damaged", 0, 60, "incomplete", "high", "stops"),
    ]


def test_without_decoding_the_index_of_the_container_decides():
    rows = clips(*({"state": "unmeasured", "indexed_frames": frames} for frames in (50, 60, None)))
    found = detect("frames-missing", WHAT, clips=rows, episode_lookups=[])
    assert found == [(0, "too few", 50, 60, "incomplete", "high", "misleads")]


def test_rows_that_do_not_exist_need_no_frame():
    views = decoded((range(50), {"indexed_frames": 50}))
    assert detect("frames-missing", episode_rows=episode_rows({"rows": 50}), **views) == []
