"""Videos with no metadata, alone or with a table of states."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rayqc
from rayqc.calibration.demo.motion import trajectories
from tests.support.editing import retime
from tests.support.helpers import column, faults, footage, rows, statuses, write_video

LENGTHS = [20, 31, 24]
BOUNDARIES = [(0, 0, 20), (1, 20, 51), (2, 51, 75)]
STATE = np.vstack([trajectories(np.random.default_rng(0), length, 30, "together")[0][:, :3] for length in LENGTHS])
TIMES = np.concatenate([np.arange(length) / 30 for length in LENGTHS])
TABLE = pd.DataFrame({"timestamp": TIMES} | dict(zip("abc", STATE.T, strict=True)))


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    pictures = [picture for length in LENGTHS for picture in footage(length)]
    return write_video(tmp_path_factory.mktemp("loose") / "all.mp4", pictures, "h264-long")


def boundaries():
    return rows("select episode_index, from_index, to_index from episodes")


def assert_rebuilt(audit):
    assert (statuses(audit), boundaries(), audit.datasets[0].is_loadable) == (["PASS"] * 3, BOUNDARIES, None)
    assert column("select count(*) from frame_metrics group by episode_index order by episode_index") == LENGTHS
    highest = column("select max from dimension_summaries where episode_index = 1 order by dimension")
    np.testing.assert_allclose(highest, STATE[20:51].max(0), rtol=1e-6)


def test_boundaries_come_from_timestamp_resets_and_are_written_out(video):
    pd.DataFrame({"timestamp": TIMES, "observation.state": list(STATE)}).to_parquet("state.parquet")
    assert_rebuilt(rayqc.check(video, state="state.parquet"))
    written = Path("rayqc-lake/rebuilt/dataset=all/episodes.jsonl").read_text().splitlines()
    assert [json.loads(line)["length"] for line in written] == LENGTHS


@pytest.mark.parametrize("lengths", [LENGTHS, "20,31,24", "lengths.txt"])
def test_boundaries_come_from_given_lengths(video, lengths):
    np.save("state.npy", STATE)
    Path("lengths.txt").write_text("20\n31\n24\n")
    assert_rebuilt(rayqc.check(video, state="state.npy", lengths=lengths))


@pytest.mark.parametrize(
    "text",
    [
        TABLE.to_csv(),
        TABLE.to_csv(index=False, sep=";", decimal=","),
        TABLE.rename(columns={"timestamp": " Time (s)"}).to_csv(index=False, sep="\t"),
        "\ufeffRobot log\r\n\r\n" + TABLE.to_csv(index=False, lineterminator="\r\n") + ",,,\r\n\r\n",
    ],
    ids=["pandas index", "semicolons", "tabs", "title and empty rows"],
)
def test_a_csv_as_people_save_it(video, text):
    Path("state.csv").write_bytes(text.encode())
    assert_rebuilt(rayqc.check(video, state="state.csv"))


@pytest.mark.parametrize(
    ("table", "lengths", "message"),
    [
        (TABLE[:-1], None, "has 74 rows and all.mp4 has 75 frames"),
        (TABLE, "20,31,25", "add up to 76"),
        (TABLE, "21,30,24", "disagree on whether an episode starts at row 20"),
        (TABLE, "20,0,55", "cannot read '0'"),
        (TABLE.assign(b=["oops", *STATE[1:, 1]]), None, "data row 1 has 'oops' in column b"),
        (TABLE[["timestamp"]], None, "no column of numbers"),
    ],
)
def test_it_refuses_to_guess(video, table, lengths, message):
    table.to_csv("state.csv", index=False)
    with pytest.raises(rayqc.RayqcError, match=message):
        rayqc.check(video, state="state.csv", lengths=lengths)


def test_a_folder_of_videos_is_a_dataset(tmp_path):
    for name, frames, fps in (("take10", 12, 30), ("take2", 9, 15)):
        write_video(tmp_path / "takes" / f"{name}.mp4", footage(frames), "h264", fps)
    assert statuses(rayqc.check("takes")) == ["PASS", "PASS"]
    assert rows("select episode_index, max(frame_end_ns) from frame_metrics group by all order by 1") == [
        (2, 6 * 10**8),
        (10, 4 * 10**8),
    ]


def test_folders_that_repeat_file_names_are_cameras(tmp_path):
    for seed, path in enumerate(("left/a.mp4", "left/b.mp4", "right/a.mp4")):
        write_video(tmp_path / "takes" / path, footage(9, seed=seed), "h264")
    rayqc.check("takes")
    assert faults("episode_index, camera, rule") == [(1, "right", "file-absent")]


def test_a_pause_in_a_video_is_a_gap_with_no_difference_across_it(tmp_path):
    path = write_video(tmp_path / "clip.mp4", footage(40), "av1")
    retime(path, lambda frame: (frame + 6 * (frame >= 25)) / 30)
    rayqc.check(path)
    assert faults("rule, variant, start_frame") == [("frame-timing", "gaps", 25)]
    assert column("select frame_index from frame_metrics where mad is null order by 1") == [0, 25]
