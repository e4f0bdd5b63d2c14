from tests.support.literal import detect
from tests.support.staged import per_episode

FITS, MOVED, UNMENDED = (0.9, 0.92), (0.5, 0.9), (0.4, 0.5)
BETTER = {"camera": "top", "refined_pose": [0, 0, 1, 0, 0, 90], "camera_move_m": 0.05, "camera_turn_deg": 3}


def found(*overlaps, **given):
    """Each episode is its IoU at the stated camera pose and at the best one."""
    rows = per_episode(BETTER, *({"iou": iou, "refined_iou": refined} for iou, refined in overlaps))
    return detect("reprojection-mismatch", "episode_index, variant, severity, correction", reprojections=rows, **given)


def test_an_episode_with_a_low_overlap_blames_the_camera_if_moving_it_helps_and_else_the_joints():
    assert found(MOVED, UNMENDED, (0.75, 0.76), FITS, FITS) == [
        (0, "camera-moved", "medium", None),
        (1, "joints", "medium", None),
    ]


def test_a_pose_that_mends_most_episodes_is_one_finding_of_the_calibration():
    assert found(MOVED, MOVED, UNMENDED) == [
        (2, "joints", "medium", None),
        (
            None,
            "calibration",
            "medium",
            "# In the [reprojection] table of top:\npose = [0.0, 0.0, 1.0, 0.0, 0.0, 90.0]",
        ),
    ]


def test_where_no_pose_mends_most_episodes_none_is_blamed():
    assert found(UNMENDED, UNMENDED, FITS) == [(None, "unexplained", "medium", None)]


def test_min_iou_moves_the_threshold():
    assert found(UNMENDED, FITS, FITS, settings={"reprojection-mismatch.min_iou": 0.3}) == []
