import pytest

import rayqc
from rayqc.datasets.loose.arrangement import arrange
from tests.support.helpers import faults, footage, statuses, write_video


def arranged(template, takes, cameras, step_s=0):
    durations_s = {
        template.format(take=take, camera=camera): 5 + step_s * place
        for place, take in enumerate(takes)
        for camera in cameras
    }
    return arrange(durations_s, "video", None)


@pytest.mark.parametrize("template", ["{take}/{camera}.mp4", "{camera}/{take}.mp4"])
@pytest.mark.parametrize(
    ("takes", "cameras", "step_s", "numbers"),
    [
        (["episode_001", "episode_002"], ["cam_high", "cam_low", "wrist"], 0, [1, 2]),
        (["Take 7", "Take 10"], ["0", "1"], 0, [7, 10]),
        (["3", "4"], ["cam1", "cam2"], 0, [3, 4]),
        (["0", "1"], ["realsense"], 0, [0, 1]),
        (["fold", "pick"], ["observation.images.a", "observation.images.b"], 0, [0, 1]),
        (["fold", "pick", "pour"], ["a", "b"], 1, [0, 1, 2]),
    ],
)
def test_episodes_may_be_the_folders_or_the_files(template, takes, cameras, step_s, numbers):
    expected = {
        (number, camera if len(cameras) > 1 or template.startswith("{take}") else "video"): (
            template.format(take=take, camera=camera)
        )
        for number, take in zip(numbers, takes, strict=True)
        for camera in cameras
    }
    assert arranged(template, takes, cameras, step_s) == expected


def test_where_nothing_tells_it_says_how_it_read_them(caplog):
    assert set(arranged("{camera}/{take}.mp4", "xy", "ab")) == {(0, "a"), (0, "b"), (1, "a"), (1, "b")}
    assert "read as cameras" in caplog.text


def test_a_git_lfs_pointer_in_an_episodes_folder_is_absent(tmp_path):
    for episode, camera in [(1, "top"), (1, "left"), (2, "top")]:
        write_video(
            tmp_path / f"takes/episode_00{episode}/{camera}.mp4", footage(20, seed=len(camera) + 9 * episode), "h264"
        )
    (tmp_path / "takes/episode_002/left.mp4").write_text("version https://git-lfs.github.com/spec/v1\nsize 1234\n")
    assert statuses(rayqc.check("takes")) == ["PASS", "UNKNOWN"]
    assert faults("episode_index, camera, rule") == [(2, "left", "file-absent")]
