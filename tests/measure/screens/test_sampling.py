import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rayqc.measure.screens import sampling

FPS, FRAMES = 30, 600
KEYFRAMES = np.arange(0, FRAMES, 2)


def sound_sizes():
    sizes = np.full(FRAMES, 300)
    sizes[::2] = 17_000 + np.tile([0, 150, 300], FRAMES // 6)
    sizes[449:454:2] = 700, 900, 700
    return sizes


def sampled(sizes, keyframes=KEYFRAMES):
    stretches = sampling.stretches_to_sample(sizes, keyframes, sampling.motion_of(sizes, keyframes), FPS)
    assert all(start in keyframes and start < end <= len(sizes) for start, end in stretches)
    return {row for start, end in stretches for row in range(start, end)}


def test_a_sound_clip_is_sampled_at_its_ends_its_extremes_and_its_busiest_frame():
    assert sampled(sound_sizes()) == {0, 4, 598, 450, 451, 452}


def test_more_is_sampled_where_pictures_may_be_repeated():
    lone, even = sound_sizes(), sound_sizes()
    lone[[449, 453]] = even[1::2] = 300
    even[200] += 1000
    assert set(range(446, 455)) <= sampled(lone)
    assert set(range(198, 204)) <= sampled(even)


def test_both_steps_of_shrunken_keyframes_are_sampled():
    sizes = sound_sizes()
    sizes[100:160:2] //= 2
    assert {*range(96, 102), *range(156, 162)} <= sampled(sizes)


def test_the_end_of_a_repeat_is_sampled_or_its_start_if_it_has_none():
    sizes = sound_sizes()
    sizes[100:112:2] = sizes[540::2] = 17_500
    assert {*range(108, 114), *range(536, 542)} <= sampled(sizes)


def test_a_repeat_goes_on_through_one_keyframe_that_differs_a_little():
    sizes = sound_sizes()
    sizes[100:130:2] = 19_000
    sizes[124] += 150
    assert set(range(126, 132)) <= sampled(sizes)


def test_a_repeat_is_followed_past_a_last_keyframe_that_the_encoder_shrank():
    sizes = sound_sizes()
    sizes[100:130:2] = 19_000
    sizes[128] = 18_000
    assert set(range(126, 132)) <= sampled(sizes)


def test_keyframes_that_jitter_are_a_repeat_if_the_frames_between_them_are_empty():
    sizes = sound_sizes()
    sizes[100:160:2] = np.tile([18_000, 18_150], 15)
    assert 160 not in sampled(sizes)
    sizes[101:160:2] = 30
    assert set(range(156, 162)) <= sampled(sizes)


def test_the_frame_after_a_keyframe_that_dips_is_sampled_unless_motion_explains_it():
    sizes = sound_sizes()
    sizes[100:102] = 14_000, 500
    assert 101 not in sampled(sizes)
    sizes[101] = 27
    assert set(range(99, 103)) <= sampled(sizes)


def test_a_clip_of_a_few_frames_is_not_sampled_for_the_most_part():
    assert sampled(sound_sizes()[:10], KEYFRAMES[:5]) == set()


def test_a_large_frame_between_keyframes_is_sampled_with_its_neighbours():
    sizes = sound_sizes()
    sizes[101], sizes[301] = 9000, 4000
    assert {*range(97, 103), *range(297, 303)} <= sampled(sizes)


def test_a_clip_that_is_suspect_throughout_is_not_sampled():
    sizes = sound_sizes()
    sizes[::8] //= 2
    assert sampled(sizes) == set()


def test_sizes_tell_only_where_every_fault_holds_a_keyframe():
    assert [sampling.are_telling(np.arange(0, FRAMES, gap), FRAMES, FPS) for gap in (1, 12, 13)] == [True, True, False]
    assert not sampling.are_telling(np.arange(0, FRAMES - 30, 2), FRAMES, FPS)


@given(st.lists(st.integers(1, 50_000), min_size=30, max_size=200), st.integers(1, 12))
def test_samples_are_few_and_decode_by_themselves(sizes, gap):
    assert len(sampled(np.array(sizes), np.arange(0, len(sizes), gap))) <= 24
