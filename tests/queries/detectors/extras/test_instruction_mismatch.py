from tests.support.literal import detect
from tests.support.staged import SPAN

YES, NO = {"ayes": 1, "noes": 0, "is_match": True}, {"ayes": 1, "noes": 2, "is_match": False, "objection": "A cup."}
UNDECIDED = {"ayes": 0, "noes": 0, "is_match": None}


def found(*episodes, **given):
    """Each episode lists the votes on its parts, of 20 frames each."""
    votes = [
        {"episode_index": number, "start_frame": 20 * part, "end_frame": 20 * part + 20} | vote
        for number, parts in enumerate(episodes)
        for part, vote in enumerate(parts)
    ]
    return detect(
        "instruction-mismatch", SPAN, instruction_votes=votes, extras=[{"instruction_camera": "top"}], **given
    )


def test_an_episode_is_medium_over_its_refused_parts_if_they_are_half_or_more():
    assert found([NO], [YES, NO], [YES, NO, NO], [YES, YES, NO], [YES]) == [
        (0, 0, 20, "medium"),
        (1, 20, 40, "medium"),
        (2, 20, 60, "medium"),
    ]


def test_an_undecided_part_counts_for_nothing():
    assert found([UNDECIDED, UNDECIDED, NO], [UNDECIDED], [UNDECIDED, YES]) == [(0, 40, 60, "medium")]


def test_with_a_min_share_of_0_one_refused_part_is_enough():
    assert found([YES, YES, NO], [YES], settings={"instruction-mismatch.min_share": 0}) == [(0, 40, 60, "medium")]
