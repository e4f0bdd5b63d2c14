from tests.support.literal import detect
from tests.support.staged import declared, episode_rows, per_episode

WHAT = "episode_index, dimension, variant, severity, loader_effect"
STANDARD = ["timestamp", "frame_index", "episode_index", "index", "task_index"]
SCALAR = {"type": "float", "depth": 0}
VECTOR = {"type": "float", "depth": 1}
COLUMNS = dict.fromkeys(STANDARD, SCALAR) | {"action": VECTOR}
SHAPES = {name: [1] for name in STANDARD} | {"action": [6]}


def found(*files, shapes=None, widths=(), version="v3.0"):
    """Each episode has a file of its own, given by the columns that differ. None stands for a missing one."""
    paths = [{"path": f"{number}.parquet"} for number in range(len(files))]
    columns = [[{"name": name} | kind for name, kind in (COLUMNS | file).items() if kind] for file in files]
    summaries = ({"min_width": width, "max_width": width} | path for width, path in zip(widths, paths, strict=False))
    return detect(
        "schema-mismatch",
        WHAT,
        declared_datasets=declared(version),
        features=[{"key": key, "dtype": "float32", "shape": shape} for key, shape in (SHAPES | (shapes or {})).items()],
        data_files=[path | {"columns": own} for path, own in zip(paths, columns, strict=True)],
        episode_rows=episode_rows(*paths, is_v3=version == "v3.0"),
        feature_summaries=per_episode({"name": "action"}, *summaries),
    )


def test_what_every_episode_shares_is_one_fault_of_the_declaration():
    file = {"extra": SCALAR, "listed": VECTOR, "text": SCALAR | {"type": "string"}}
    assert found(file, file, shapes={"listed": [1], "lost": [1], "text": [1]}, widths=[7, 7]) == [
        (None, "action", "width", "medium", "stops"),
        (None, "extra", "undeclared", "medium", "stops"),
        (None, "listed", "nesting", "medium", "stops"),
        (None, "lost", "missing", "medium", "misleads"),
        (None, "text", "type", "medium", "stops"),
    ]


def test_an_episode_that_differs_from_the_others_is_excluded():
    assert found({}, {}, {"action": None}, widths=[6, 7]) == [
        (1, "action", "width", "high", "stops"),
        (2, "action", "missing", "high", "misleads"),
    ]


def test_the_v2_loader_ignores_the_declaration_but_needs_the_standard_columns():
    assert found({"extra": SCALAR, "task_index": None}, version="v2.1") == [
        (None, "extra", "undeclared", "info", None),
        (None, "task_index", "missing", "medium", "stops"),
    ]


def test_a_mask_has_the_shape_of_what_it_masks_or_one_value_a_row():
    file = {"action_mask": VECTOR, "action.mask": VECTOR, "action_valid_mask": SCALAR}
    shapes = {"action_mask": [5], "action.mask": [6], "action_valid_mask": [1]}
    assert found(file, shapes=shapes) == [(None, "action_mask", "mask", "medium", None)]


def test_a_vector_that_is_too_wide_to_check_is_one_note():
    file = {"action": VECTOR | {"is_too_wide": True}}
    assert found(file, file) == [(None, "action", "too wide", "info", None)]
