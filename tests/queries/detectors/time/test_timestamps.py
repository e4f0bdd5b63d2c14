from tests.support.literal import detect
from tests.support.staged import VARIANT_SPAN, stamped, times


def found(*series, **given):
    return detect("timestamps", VARIANT_SPAN, episode_lookups=[], **stamped(*series), **given)


def test_a_missing_repeated_or_late_timestamp_is_reported_at_its_row():
    with_null = [None if row == 20 else time_s for row, time_s in enumerate(times())]
    assert found(with_null, times(late_from=20, late_s=-0.11), times(late_from=20, late_s=0.06), times()) == [
        (0, "not finite", 20, 21, "medium"),
        (1, "not increasing", 20, 21, "medium"),
        (2, "gaps", 20, 21, "medium"),
    ]


def test_another_rate_jitter_and_a_late_start_concern_the_whole_episode():
    jitter = [time_s + 0.01 * (row == 20) for row, time_s in enumerate(times())]
    assert found(times(step_s=0.101), jitter, times(start_s=0.003)) == [
        (0, "rate", None, None, "medium"),
        (1, "uneven", None, None, "medium"),
        (2, "late start", None, None, "medium"),
    ]


def test_a_millisecond_counts_only_under_a_lower_max_step_error_s():
    assert found(times(start_s=0.001), times(late_from=20, late_s=0.001)) == []
    settings = {"timestamps.max_step_error_s": 0.0005}
    assert found(times(start_s=0.001), settings=settings) == [(0, "late start", None, None, "medium")]


def test_the_finding_says_what_the_loader_does_and_needs():
    lookup = {"episode_index": 0, "loader_effect": "stops", "tolerance_s": 0.011}
    views = stamped(times(start_s=0.01), times(start_s=0.01)) | {"episode_lookups": [lookup]}
    effects = detect("timestamps", "episode_index, loader_effect, tolerance_s", **views)
    assert effects == [(0, "stops", 0.011), (1, None, None)]
