from tests.support.literal import detect
from tests.support.staged import episode_rows, per_episode

TRUE = {"min": 0, "q01": 0.1, "q99": 9.9, "max": 10, "mean": 5, "std": 3}
SUMMARY = TRUE | {"q10": 1, "q50": 5, "q90": 9, "dimension": 0, "rows": 60}


def stored(**features):
    """What meta/stats.json has wrong of each feature, whose two episodes spread evenly from 0 to 10."""
    return {
        "episode_rows": episode_rows({}, {}),
        "dimension_summaries": [row for name in features for row in per_episode(SUMMARY | {"feature": name}, {}, {})],
        "declared_statistics": [
            {"feature": name} | {key: None if value is None else [value] for key, value in (TRUE | wrong).items()}
            for name, wrong in features.items()
        ],
    }


def found(**given):
    return detect("stale-statistics", "coalesce(dimension, camera), variant, severity", **given)


def test_an_overall_value_may_be_off_by_max_error_ratio_of_the_range():
    views = stored(a={"min": -1}, b={"max": 11}, c={"mean": 6}, d={"std": 2}, near={"mean": 5.4}, none={"std": None})
    assert found(**views) == [(name, "overall", "medium") for name in "abcd"]
    assert found(settings={"stale-statistics.max_error_ratio": 0.15}, **views) == []


def test_the_overall_values_are_not_held_against_a_part_of_the_rows():
    assert found(**stored(a={"mean": 9}) | {"episode_rows": episode_rows({}, {}, {"state": "absent"})}) == []


def test_the_stored_mean_of_an_episode_is_held_against_its_own_rows():
    own = per_episode({"feature": "a"}, {"mean": [5]}, {"mean": [7]}) + per_episode({"feature": "b"}, {"mean": [5.4]})
    assert found(episode_statistics=own, **stored(a={}, b={})) == [("a", "per episode", "medium")]


def test_a_quantile_is_stale_if_many_rows_lie_beyond_it_and_the_official_formula_does_not_give_it():
    views = stored(
        high={"q99": 6}, low={"q01": 4}, inexact={"q99": 9}, official={"q99": 5.5, "mean": None, "std": None}
    )
    views["dimension_summaries"][-1] |= {"q10": 0.1, "q50": 0.5, "q90": 1, "q99": 1.1, "max": 1.2}
    assert found(**views) == [("high", "quantile", "medium"), ("low", "quantile", "medium")]


def test_the_std_of_a_colour_camera_is_held_against_its_stored_range():
    stds = {"flat": 0, "sound": 0.04, "depth": 0}
    views = {
        "cameras": [{"camera": name, "is_depth": name == "depth"} for name in stds],
        "declared_statistics": [{"feature": name, "min": [0], "max": [1], "std": [std]} for name, std in stds.items()],
    }
    assert found(**views) == [("flat", "image std", "medium")]
