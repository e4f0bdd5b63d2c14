from tests.support.frames import FIXED, filmed
from tests.support.literal import detect
from tests.support.staged import SPAN

SOFT = {"edge_sharpness": 0.25}
STEP_DOWN = {"lap_var_ratio": 0.3, "edge_sharpness_ratio": 0.625}
STEP_UP = {"lap_var_ratio": 3.3, "edge_sharpness_ratio": 1.6}


def test_slightly_soft_edges_count_only_between_a_step_down_and_a_step_up():
    softer = {range(10, 20): {"edge_sharpness": 0.5}}
    views = filmed(softer | {(10,): STEP_DOWN, (20,): STEP_UP}, softer)
    assert detect("blur", SPAN, **views) == [(0, 10, 20, "medium")]


def test_strong_edges_far_softer_than_the_norm_need_no_steps():
    views = filmed(
        {range(10, 14): SOFT},
        {range(10, 13): SOFT},
        {range(10, 20): SOFT | {"edge_strength": 20}},
        {range(10, 20): {"edge_sharpness": None}},
    )
    assert detect("blur", SPAN, **views) == [(0, 10, 14, "medium")]


def test_a_camera_that_moves_must_be_softer_than_a_fixed_one():
    episode = {range(10, 20): {"edge_sharpness": 0.38}}
    assert detect("blur", SPAN, **filmed(episode, usual=FIXED)) == [(0, 10, 20, "medium")]
    assert detect("blur", **filmed(episode)) == []


def test_an_episode_that_is_soft_throughout_needs_no_norm():
    assert detect("blur", SPAN, **filmed({range(60): SOFT})) == [(0, 0, 60, "medium")]


def test_a_plain_scene_counts_only_under_max_lap_var():
    views = filmed({range(10, 20): {"lap_var": 12}}, {range(10, 20): {"lap_var": 13}})
    assert detect("blur", **views) == []
    assert detect("blur", SPAN, settings={"blur.max_lap_var": 12}, **views) == [(0, 10, 20, "medium")]
