from tests.support.literal import detect
from tests.support.staged import VARIANT_SPAN, declared, per_episode

STATED = {
    "joint_signs": [1, 1], "joint_unit": "rad", "position_unit": "m", "rotation": "xyzw", "rotation_unit": "rad",
    "base": [0] * 6, "tool": [0] * 6,
}  # fmt: skip
AT_REST = {"position_error_m": 0.002, "rotation_error_deg": 0, "position_step_m": 0, "rotation_step_deg": 0}
OFF = {"position_error_m": 0.01}


def found(*errors, fitted=None, own_fitted=None, columns=VARIANT_SPAN, **given):
    """Each episode is a range of rows and the errors in them. `own_fitted` is the reading of the first alone."""
    arm = {"arm": "left", "fitted": STATED | (fitted or {}), "stated_error_m": 0.1, "fitted_error_m": 0.002}
    readings = [{"own_fitted": own_fitted and STATED | own_fitted}] + [{}] * (len(errors) - 1)
    return detect(
        "fk-mismatch",
        columns,
        declared_datasets=declared(),
        extras=[{"chains": [{"arm": "left", "reading": STATED, "joints": [{"name": "hip"}, {"name": "elbow"}]}]}],
        arm_kinematics=per_episode(arm, *readings),
        fk_errors=[
            {"episode_index": number, "arm": "left", "frame_index": row} | AT_REST | (error if row in rows else {})
            for number, (rows, error) in enumerate(errors)
            for row in range(60)
        ],
        **given,
    )


def test_an_error_of_position_is_drift_and_one_of_rotation_is_unexplained():
    assert found(
        (range(10, 20), OFF),
        (range(10, 20), {"rotation_error_deg": 3}),
        (range(10, 12), OFF),
        (range(10, 20), OFF | {"position_step_m": 0.01}),
        (range(60), {"position_error_m": None, "rotation_error_deg": None}),
    ) == [(0, "drift", 10, 20, "medium"), (1, "unexplained", 10, 20, "medium")]


def test_a_reading_that_explains_one_episode_is_named():
    errors = (range(60), {"position_error_m": 0.2}), ((), {}), ((), {})
    assert found(*errors, own_fitted={"joint_signs": [1, -1]}) == [(0, "joint-sign", 0, 60, "medium")]


def test_a_convention_is_one_finding_for_the_dataset_with_the_line_to_add():
    for fitted, variant, line in [
        ({"tool": [0, 0, 0.1, 0, 0, 0]}, "tool-offset", "tool = [0.0, 0.0, 0.1, 0.0, 0.0, 0.0]"),
        ({"base": [0, 0, 0, 0, 0, 90]}, "base-frame", "base = [0.0, 0.0, 0.0, 0.0, 0.0, 90.0]"),
        ({"joint_signs": [1, -1]}, "joint-sign", "joint_signs = [1, -1]"),
        ({"joint_unit": "deg"}, "degrees", 'joint_unit = "deg"'),
        ({"position_unit": "mm"}, "units", 'position_unit = "mm"'),
        ({"rotation": "wxyz"}, "rotation-convention", 'rotation = "wxyz"'),
    ]:
        assert found(((), {}), ((), {}), fitted=fitted, columns="episode_index, variant, severity, correction") == [
            (None, variant, "medium", f"# Add to [kinematics.left]:\n{line}")
        ]


def test_where_no_reading_fits_the_dataset_no_episode_is_blamed():
    assert found((range(60), OFF), (range(60), OFF)) == [(None, "unexplained", None, None, "medium")]


def test_max_position_error_m_moves_the_threshold():
    assert found((range(10, 20), OFF), settings={"fk-mismatch.max_position_error_m": 0.02}) == []
