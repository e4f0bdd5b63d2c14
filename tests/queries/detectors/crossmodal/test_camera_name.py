from tests.support.literal import detect


def found(*mounts):
    """Each is a camera, its mount by motion, and the arm that it is said to ride on."""
    rows = [
        {"camera": f"observation.images.{camera}", "mount": mount, "named_arm": named_arm}
        for camera, mount, named_arm in mounts
    ]
    return detect("camera-name", "episode_index, camera, variant, severity", camera_mounts=rows)


def test_a_camera_named_like_a_fixed_one_that_rides_on_an_arm_is_a_note():
    assert found(("cam_high", "arm", None), ("top", "fixed", None), ("laptop", "arm", None)) == [
        (None, "observation.images.cam_high", "arm", "info")
    ]


def test_a_wrist_camera_that_stays_put_is_a_note():
    assert found(("left_wrist", "fixed", "left"), ("right_wrist", "arm", "right")) == [
        (None, "observation.images.left_wrist", "fixed", "info")
    ]


def test_an_unknown_mount_or_a_configured_arm_contradicts_no_name():
    assert found(("top", "unknown", None), ("left_wrist", "unknown", "left"), ("front", "arm", "left")) == []
