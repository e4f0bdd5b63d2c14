from tests.support.literal import detect
from tests.support.staged import VARIANT_SPAN, clips, time_facts, times


def found(*videos, **given):
    """Each video has even frames but for one step, into frame 20. It is given by its start and by that step."""
    facts, steps = [], []
    for number, (start_s, step_s) in enumerate(videos):
        facts.append(time_facts(times(start_s, late_from=20, late_s=step_s - 0.1)) | {"unaccounted_s": step_s - 0.1})
        steps.append({"clip_id": number, "frames_before": 0, "frames": 20, "step_s": 0.1, "step_after_s": step_s})
        steps.append({"clip_id": number, "frames_before": 20, "frames": 40, "step_s": 0.1})
    return detect("frame-timing", VARIANT_SPAN, clips=clips(*facts), clip_steps=steps, **given)


def test_each_fault_of_timing_is_reported_at_its_worst_frame():
    assert found((0, -0.01), (0, 0.16), (0, 0.14), (0.003, 0.1)) == [
        (0, "not increasing", 20, 21, "medium"),
        (1, "gaps", 20, 21, "medium"),
        (2, "uneven", 20, 21, "medium"),
        (3, "late start", 0, 1, "medium"),
    ]


def test_a_millisecond_counts_only_under_a_lower_max_step_error_s():
    assert found((0, 0.101), (0.001, 0.1)) == []
    assert found((0, 0.101), (0.001, 0.1), settings={"frame-timing.max_step_error_s": 0.0005}) == [
        (0, "uneven", 20, 21, "medium"),
        (1, "late start", 0, 1, "medium"),
    ]


def test_even_frames_at_another_rate_and_clips_without_times_are_not_uneven():
    assert detect("frame-timing", clips=clips(time_facts(times(step_s=0.2)), {"first_s": None})) == []
