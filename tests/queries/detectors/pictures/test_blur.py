from tests.support.frames import FIXED, filmed
from tests.support.literal import detect
from tests.support.staged import SPAN

SOFT = {"edge_sharpness": 0.25, "lap_var": 20}
SOFTER = {"edge_sharpness": 0.55, "lap_var": 60}


def stepping(start, end, inside=SOFTER):
    return {range(start, end): inside, (start,): {"lap_var_ratio": 0.3}, (end,): {"lap_var_ratio": 3.3}}


def test_slightly_soft_edges_count_only_between_a_step_down_and_a_step_up():
    by_degrees = {range(10, 20): SOFTER}
    never_back = {range(10, 60): SOFTER, (10,): {"lap_var_ratio": 0.3}}
    assert detect("blur", SPAN, **filmed(stepping(10, 20), by_degrees, never_back, {})) == [(0, 10, 20, "medium")]


def test_two_steps_with_sharp_frames_between_them_are_no_blur():
    assert detect("blur", **filmed(stepping(10, 30) | {range(18, 22): {"edge_sharpness": 0.8}})) == []


def test_grain_that_sharpens_two_frames_of_a_close_up_makes_no_step():
    assert detect("blur", **filmed(stepping(10, 20) | {range(4, 8): SOFTER}, {})) == []


def test_strong_edges_far_softer_than_the_norm_need_no_steps():
    views = filmed(
        {range(10, 14): SOFT},
        {range(10, 13): SOFT},
        {range(10, 20): SOFT | {"edge_strength": 20}},
        {range(10, 20): {"edge_sharpness": None}},
    )
    assert detect("blur", SPAN, **views) == [(0, 10, 14, "medium")]


def test_a_camera_that_moves_must_be_softer_than_a_fixed_one():
    episode = {range(10, 20): SOFT | {"edge_sharpness": 0.38}}
    assert detect("blur", SPAN, **filmed(episode, usual=FIXED)) == [(0, 10, 20, "medium")]
    assert detect("blur", **filmed(episode)) == []


def test_a_soft_arm_before_a_sharp_scene_is_no_blur():
    assert detect("blur", **filmed({range(10, 20): {"edge_sharpness": 0.38}}, usual=FIXED)) == []


def test_a_wrist_camera_that_is_mostly_close_to_things_is_not_out_of_focus():
    close_up = {range(20, 60): {"edge_sharpness": 0.19, "lap_var": 3}}
    assert detect("blur", **filmed(close_up, close_up, usual={"edge_sharpness": 0.23})) == []


def test_an_episode_that_is_soft_throughout_needs_no_norm():
    assert detect("blur", SPAN, **filmed({range(60): {"edge_sharpness": 0.2}})) == [(0, 0, 60, "medium")]


def test_most_episodes_being_soft_does_not_lower_the_norm():
    soft = {range(60): SOFT | {"edge_sharpness": 0.4}}
    assert detect("blur", "episode_index", **filmed({}, soft, soft, {}, soft)) == [(1,), (2,), (4,)]


def test_a_plain_scene_counts_only_under_max_lap_var():
    views = filmed({range(10, 20): {"lap_var": 12}}, {range(10, 20): {"lap_var": 13}})
    assert detect("blur", **views) == []
    assert detect("blur", SPAN, settings={"blur.max_lap_var": 12}, **views) == [(0, 10, 20, "medium")]
