import pytest

from tests.support.literal import evaluate
from tests.support.staged import clips

SOUND = {
    "clip_id": 0, "frame_width": 640, "frame_height": 480, "mean_gray": 100, "black_ratio": 0, "bright_ratio": 0,
    "peak_gray": 200, "edge_strength": 150, "edge_sharpness": 0.4, "lap_var": 80, "lap_var_ratio": 1, "gray_step": 0,
    "block_mad": 1, "block_mad_two_back": 2, "block_change": 30, "seam": 1,
}  # fmt: skip
NORMS = {
    "clip_id": 0, "usual_sharpness": 0.4, "mean_sharpness": 0.4, "best_sharpness": 0.4, "usual_detail": 80,
    "usual_seam": 1, "usual_peak_gray": 200, "best_peak_gray": 200, "usual_bright_ratio": 0, "is_fixed": True,
}  # fmt: skip
REPEAT = {"block_mad": 0, "block_change": 0}


def cues(*changes):
    samples = [SOUND | {"frame_index": 10 + row, "mean_gray": 100 + row} | each for row, each in enumerate(changes)]
    screened = clips({"state": "screened", "width": 640, "height": 480})
    query = "select frame_index - 10, cue from suspect_frames order by all"
    return evaluate(query, sampled_frames=samples, clips=screened, clip_pictures=[NORMS])


@pytest.mark.parametrize(
    ("change", "cue"),
    [
        ({"frame_width": 320}, "size"),
        ({"peak_gray": 65}, "dark"),
        ({"bright_ratio": 0.22}, "bright"),
        ({"edge_strength": 18}, "flat"),
        ({"edge_sharpness": 0.27, "lap_var": 40}, "soft"),
        ({"gray_step": 8}, "step of light"),
        ({"block_mad": 9, "block_mad_two_back": 9}, "cut"),
    ],
)
def test_a_sample_near_a_limit_is_suspect(change, cue):
    assert cues({}, {}, change, {}) == [(2, cue)]


def test_a_leap_is_suspect_after_three_repeats_or_twice_after_two():
    assert cues({}, REPEAT, REPEAT, {}, REPEAT, {}) == []
    assert cues({}, REPEAT, REPEAT, REPEAT, {}) == [(4, "leap")]
    assert cues({}, REPEAT, REPEAT, {}, REPEAT, REPEAT, {}) == [(3, "leap"), (6, "leap")]


def test_samples_that_are_all_one_picture_are_suspect():
    assert cues(*[REPEAT | {"mean_gray": 100}] * 3) == [(0, "one picture")]
