from itertools import product

from tests.support.literal import detect
from tests.support.staged import episodes

ARMS = ["left", "right"]
ALIGNED, CROSSED, THIN = {"left": "left", "right": "right"}, {"left": "right", "right": "left"}, {}
FOLLOWS, IGNORES = {"evidence": 10, "speed_correlation": 0.8}, {"evidence": 0, "speed_correlation": 0}


def found(*followed, **given):
    """Each episode maps wrist cameras to the arm that they follow."""
    motion = [
        {"episode_index": number, "camera": camera, "arm": arm, "has_moved": True, "frames_used": 60}
        | (FOLLOWS if arms.get(camera) == arm else IGNORES)
        for (number, arms), camera, arm in product(enumerate(followed), ARMS, ARMS)
    ]
    views = {"episodes": episodes(*[{}] * len(followed)), "arms": [{"arm": arm, "camera": arm} for arm in ARMS]}
    return detect("cameras-crossed", camera_arm_motion=motion, **views, **given)


def test_an_episode_that_is_crossed_against_its_dataset_is_high():
    assert found(ALIGNED, CROSSED, ALIGNED, ALIGNED, THIN) == [(1, "episode", "high")]


def test_a_dataset_that_is_crossed_throughout_gets_review_but_for_an_episode_the_other_way_round():
    assert found(CROSSED, CROSSED, CROSSED, THIN, ALIGNED) == [
        *((number, "dataset", "medium") for number in range(4)),
        (4, "episode", "high"),
    ]


def test_two_cameras_that_follow_one_arm_are_not_crossed():
    assert found(ALIGNED, ALIGNED, {"left": "right", "right": "right"}) == []


def test_min_evidence_says_when_an_episode_is_decided():
    assert found(CROSSED) == [(0, "dataset", "medium")]
    assert found(CROSSED, settings={"cameras-crossed.min_evidence": 20}) == []
