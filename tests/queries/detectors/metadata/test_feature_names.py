from tests.support.literal import detect


def features(dtype, shape, **names):
    return [{"key": key, "dtype": dtype, "shape": shape, "names": own} for key, own in names.items()]


def test_a_wrong_number_of_names_is_medium_and_a_repeat_is_a_note():
    rows = features("float32", [3], few=["a", "b"], many=["a", "b", "c", "d"], twice=["a", "b", "a"])
    assert detect("feature-names", "dimension, variant, severity", features=rows) == [
        ("few", "count", "medium"),
        ("many", "count", "medium"),
        ("twice", "repeated", "info"),
    ]


def test_a_vector_may_have_a_name_for_each_dimension_or_one_or_none():
    assert (
        detect("feature-names", features=features("float32", [3], each=["a", "b", "c"], one=["motors"], none=None))
        == []
    )


def test_the_third_name_of_a_camera_must_be_its_channels():
    rows = features(
        "video", [480, 640, 3], a=None, b=["h", "w", "rgb"], c=["h", "w", "channel"], d=["h", "w", "channels"]
    )
    rows += features("video", [3, 480, 640], channels_first=["channels", "h", "w"])
    assert detect("feature-names", "camera, variant, severity", features=rows) == [
        ("a", "camera axes", "info"),
        ("b", "camera axes", "info"),
    ]
