from tests.support.frames import filmed
from tests.support.literal import detect
from tests.support.staged import SPAN

LEAP = {
    "is_spike": False, "side": "state", "role": "joint", "row": 30, "contrast": 10, "episode_share": 0.3,
    "is_too_fast": True, "size": 0.3, "feature_range": 1,
}  # fmt: skip
CUT = {(30,): {"block_mad": 6}}


def leaps(episode, joints, **change):
    return [LEAP | {"episode_index": episode, "id": number} | change for number in range(joints)]


def test_joints_and_the_picture_that_leap_at_one_row_are_medium():
    events = leaps(0, 2) + leaps(1, 1) + leaps(2, 6) + leaps(3, 2, row=33)
    assert detect("joined-episodes", SPAN, signal_events=events, **filmed(CUT, CUT, {}, CUT)) == [(0, 30, 31, "medium")]


def test_beside_a_clear_cut_small_sharp_steps_of_many_joints_are_another():
    events = leaps(0, 2) + leaps(0, 4, row=45, size=0.01) + leaps(1, 4, row=45, size=0.01)
    cuts = {(30, 45): {"block_mad": 6}}
    assert detect("joined-episodes", "episode_index, start_frame", signal_events=events, **filmed(cuts, cuts)) == [
        (0, 30),
        (0, 45),
    ]


def test_without_video_it_takes_more_joints():
    assert detect("joined-episodes", SPAN, signal_events=leaps(0, 6) + leaps(1, 2)) == [(0, 30, 31, "medium")]


def test_spikes_actions_fingers_and_small_steps_are_no_reset():
    misses = [{"is_spike": True}, {"side": "action"}, {"role": "hand"}, {"episode_share": 0.09}, {"size": 0.01}]
    misses.append({"is_too_fast": False})
    events = [event for number, miss in enumerate(misses) for event in leaps(number, 6, **miss)]
    assert detect("joined-episodes", signal_events=events, **filmed(*[CUT] * 6)) == []


def test_min_picture_factor_says_what_is_a_cut():
    settings = {"joined-episodes.min_picture_factor": 2.5}
    assert detect("joined-episodes", settings=settings, signal_events=leaps(0, 2), **filmed(CUT)) == []
