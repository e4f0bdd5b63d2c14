from tests.support.literal import detect
from tests.support.staged import per_episode

WHAT = "episode_index, variant, severity, correction"


def found(*headings, usual=0, urdf=None, turn=None, **given):
    dataset = {
        "usual_heading_deg": usual,
        "base_rotation_deg": usual if urdf is None else urdf,
        "is_from_urdf": urdf is not None,
    }
    rows = per_episode(dataset, *({"heading_deg": heading} for heading in headings))
    return detect("base-orientation", WHAT, orientations=rows, extras=[{"turn": turn}], **given)


def advice(degrees):
    return [(None, "dataset", "medium", f"# Add to [orientation]:\nturn = [0, 0, {degrees}]")]


def test_an_episode_that_works_in_another_direction_than_the_rest_is_medium():
    assert found(56, -56, 54, 0) == [(0, "episode", "medium", None), (1, "episode", "medium", None)]


def test_hands_that_work_to_the_side_give_one_finding_with_a_quarter_turn_until_it_is_stated():
    assert found(80, 84, usual=82) == advice(-90)
    assert found(80, 84, usual=82, turn=[0, 0, -90]) == []


def test_headings_on_both_sides_of_180_degrees_are_one_direction():
    assert found(175, -175, usual=178) == advice(-180)


def test_a_urdf_gives_the_exact_turn_from_max_rotation_deg_on():
    assert found(0, urdf=12.5) == advice(-12.5)
    assert found(0, urdf=12.5, settings={"base-orientation.max_rotation_deg": 15}) == []
