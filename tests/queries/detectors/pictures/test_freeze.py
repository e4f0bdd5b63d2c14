from tests.support.frames import REPEAT, filmed
from tests.support.joints import arm_moving
from tests.support.literal import detect
from tests.support.staged import SPAN

LEAP = {"block_mad": 10, "block_change": 60}
LONG_LEAP = {"block_mad": 20, "block_change": 120}
GENTLE = {"block_mad": 1, "block_change": 10}
MOVING, IDLE = range(80), ()


def stall(start, end, then=LEAP):
    return {range(start, end): REPEAT, (end,): then}


def frozen(*episodes, arms=(), **options):
    views = filmed(*episodes, length=80) | {"episode_arms": arm_moving(*arms, rows=80)}
    return detect("freeze", SPAN, camera_mounts=[], pairing=[], **views, **options)


def test_a_freeze_while_the_robot_moves_is_graded_by_its_duration():
    assert frozen(stall(10, 14), stall(10, 15), stall(10, 30), stall(10, 60), arms=[MOVING] * 4) == [
        (1, 10, 15, "medium"),
        (2, 10, 30, "high"),
        (3, 10, 60, "critical"),
    ]


def test_a_still_picture_must_catch_up_or_stop_dead_or_never_move():
    comes_to_rest = {range(40, 50): GENTLE, range(50, 80): REPEAT}
    pauses = {range(80): GENTLE, range(10, 40): REPEAT}
    assert frozen({range(50, 80): REPEAT}, {range(80): REPEAT}, comes_to_rest, pauses, arms=[MOVING] * 4) == [
        (0, 50, 80, "high"),
        (1, 0, 80, "critical"),
    ]


def test_a_paused_arm_clears_a_still_picture_and_without_an_arm_the_leap_decides():
    assert frozen(stall(10, 40), stall(10, 40, LONG_LEAP), stall(10, 40), arms=[IDLE, IDLE]) == [(2, 10, 40, "medium")]


def test_the_motion_of_another_camera_stands_in_for_that_of_the_robot():
    views = filmed(stall(10, 40), stall(10, 40), {}, {range(60): GENTLE})
    for row in views["clips"] + views["frame_metrics"]:
        if row["clip_id"] >= 2:
            row |= {"episode_index": row["clip_id"] - 2, "camera": "side"}
    views["cameras"].append(views["cameras"][0] | {"camera": "side"})
    assert detect("freeze", SPAN, camera_mounts=[], pairing=[], **views) == [(0, 10, 40, "medium")]


def test_max_block_change_says_how_much_noise_a_repeat_may_have():
    noisy = {range(10, 30): {"block_mad": 0.5, "block_change": 4}, (30,): LEAP}
    assert frozen(noisy, arms=[MOVING]) == []
    assert frozen(noisy, arms=[MOVING], settings={"freeze.max_block_change": 4}) == [(0, 10, 30, "high")]


def test_a_live_picture_that_an_encoder_copies_between_keyframes_is_not_dead():
    keyframe = {"is_keyframe": True, "block_mad": 0.5, "block_mad_two_back": 0.5, "block_change": 5, "mad": 1}
    live, dead = (
        {range(80): REPEAT, range(0, 80, 2): keyframe},
        {range(80): REPEAT, range(0, 80, 2): {"is_keyframe": True}},
    )
    assert frozen(live, dead, arms=[MOVING] * 2) == [(1, 0, 80, "critical")]


def test_slow_motion_in_small_images_is_not_still():
    images = {range(80): {"is_keyframe": True, "frame_width": 64}}
    assert (
        frozen(images | {range(10, 30): {"block_change": 20}, (30,): LONG_LEAP | {"block_change": 200}}, arms=[MOVING])
        == []
    )
