from tests.support.joints import ACTION, joint
from tests.support.literal import detect
from tests.support.staged import VARIANT_SPAN, episodes, per_episode

NEXT = {"id": ACTION, "fps": 10, "has_moved": True, "state_span": 2, "same_row_error": 0.1, "next_row_error": 0}
FIT = {"as_position": {"correlation": 1, "opposite_correlation": 0}}
BROKEN = ("broken", 20, 25, "medium")


def off_by(error):
    return {"next_row_error": error, "next_error_row": 20, "next_error_end_row": 25}


def found(*pairs, kind=None, **given):
    views = joint(*[{}] * len(pairs), kind=kind) | {"action_pairs": per_episode(NEXT | FIT, *pairs)}
    return detect("next-state", VARIANT_SPAN, **views, **given)


def test_actions_that_simply_are_the_next_state_are_a_note_and_an_episode_that_departs_is_medium():
    assert found(off_by(0.003), off_by(0.0015), *[{}] * 6) == [(0, *BROKEN), (None, "next-state", None, None, "info")]


def test_actions_that_equal_the_state_of_their_row_are_a_note():
    assert found(off_by(0.1) | {"same_row_error": 0}) == [(None, "same-row", None, None, "info")]


def test_a_declared_kind_is_no_note_and_is_held_to_max_error():
    pairs = off_by(0.0015), off_by(0.0005), off_by(None)
    assert found(*pairs, kind="next-state") == [(0, *BROKEN)]
    assert found(*pairs, kind="next-state", settings={"next-state.max_error": 0.002}) == []


def test_an_episode_can_declare_it_for_itself():
    declaring = episodes({"next_state_columns": ["body_source"]}, {"next_state_columns": ["hand_source"]}, {})
    assert found(*[off_by(0.1)] * 3, episodes=declaring) == [(0, *BROKEN)]
