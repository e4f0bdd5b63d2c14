from tests.support.joints import ACTION_NAME, STATE_NAME, joint
from tests.support.literal import detect

WHAT = "episode_index, dimension, variant, severity"


def constant(value):
    return dict.fromkeys(["low", "q01", "q99", "high"], value) | {"levels": 1, "span": 0, "travel": 0}


def test_an_unused_joint_is_a_note_for_each_feature():
    assert detect("dead-dimension", WHAT, **joint(constant(0), constant(0), action=constant(0))) == [
        (None, ACTION_NAME, "constant", "info"),
        (None, STATE_NAME, "constant", "info"),
    ]


def test_a_dead_state_whose_action_moves_is_medium():
    assert detect("dead-dimension", WHAT, **joint(constant(0), constant(0))) == [
        (None, STATE_NAME, "commanded", "medium")
    ]


def test_another_value_in_another_episode_is_a_change():
    assert detect("dead-dimension", **joint(constant(0), constant(0.5))) == []


def test_a_dimension_that_is_ignored_or_wholly_masked_is_not_dead():
    assert detect("dead-dimension", **joint(constant(0), role="ignored")) == []
    assert detect("dead-dimension", **joint(constant(None) | {"valid_rows": 0})) == []
