import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import rayqc
from rayqc.datasets.lerobot.reader import read_lerobot
from rayqc.datasets.rows import read_episodes
from rayqc.storage.location import Location
from tests.support.editing import DATA, EPISODES, cut, edit_table, marked, to_images
from tests.support.exports import assert_rows_keep_their_frames, data, pictures
from tests.support.helpers import LEFT, cli, faults, statuses
from tests.support.recorder import Recorder

LENGTHS = (10, 13, 10, 10, 12)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    root = marked(tmp_path_factory.mktemp("unfinished") / "whole", LENGTHS)
    types = [
        (each.name, pa.list_(pa.float32()) if each.type == pa.list_(pa.float64()) else each.type)
        for each in pq.read_schema(root / DATA)
    ]
    edit_table(root / DATA, lambda rows: rows.cast(pa.schema(types)))
    return root


def places(root):
    """Each placed episode's video file and first frame."""
    clips = read_lerobot("any", Location(root)).dataset.clips
    return [(int(clip.path[-7:-4]), round(clip.from_s * 30)) for clip in clips]


def problems(root):
    return sorted({problem.code for problem in read_lerobot("any", Location(root)).dataset.problems})


def test_a_real_crash_is_judged_and_exported(real):
    audit = rayqc.check(real / "crashed-v30")
    assert (len(statuses(audit)), audit.datasets[0].is_loadable) == (4, False)
    assert faults(where="(episode_index is null or severity = 'high')") == [(3, "black"), (None, "not-finalised")]
    rayqc.export("dataset", "clean", salvage=True)
    assert rayqc.check("clean", lake="other", video=False).datasets[0].is_loadable


@pytest.mark.parametrize("written", ["nothing", "rows", "video"])
@pytest.mark.parametrize(
    ("takes_a_video", "expected"), [(100, [(0, 0), (0, 10), (0, 23)]), (2, [(0, 0), (0, 10), (1, 0)])]
)
def test_the_saved_takes_come_back_and_one_that_was_being_saved_does_not(
    whole, tmp_path, written, takes_a_video, expected
):
    recorder = Recorder(whole, tmp_path / "live", takes_a_video).save(3)
    if written != "nothing":
        recorder.write_rows()
    if written == "video":
        recorder.write_video(LEFT)
    source = read_lerobot("any", Location(recorder.root))
    rows = [row for _, table in read_episodes(source, range(5)) for row in table.to_pylist()]
    assert (places(recorder.root), rows) == (expected, pq.read_table(whole / DATA).to_pylist()[:33])
    assert problems(recorder.root) == ["unfinished"] + ["unsaved"] * (written != "nothing")


def test_the_export_holds_the_saved_takes_and_none_of_the_recorders_drafts(whole, tmp_path):
    recorder = Recorder(whole, tmp_path / "live", 2).save(4)
    recorder.write_rows()
    (draft := recorder.root / f"images/{LEFT}/episode-000004/frame-000000.png").parent.mkdir(parents=True)
    draft.write_bytes(b"a frame")
    assert "Take 4 was still being saved" in " ".join(cli("check", "live").out.split())
    rayqc.export("dataset", "clean", whole=True)
    assert (data("clean")["action"], list(Path("clean").rglob("*.png"))) == (data(whole)["action"][:43], [])
    assert_rows_keep_their_frames(Path("clean"))


def test_takes_in_a_video_that_lacks_a_frame_are_not_placed(whole, tmp_path):
    recorder = Recorder(whole, tmp_path / "live", 2).save(3).save(dropped=1).save()
    assert places(recorder.root) == [(0, 0), (0, 10)]
    verdicts = rayqc.check("live").datasets[0].verdicts
    assert [each.recommendation == "exclude" for each in verdicts] == [False, False, True, True, True]
    assert "do not add up" in verdicts[2].message


def test_a_lost_video_file_shifts_no_later_take(whole, tmp_path):
    recorder = Recorder(whole, tmp_path / "live", 1).save(4)
    (recorder.root / f"videos/{LEFT}/chunk-000/file-002.mp4").unlink()
    assert places(recorder.root) == [(0, 0), (1, 0)]


@pytest.mark.parametrize("table", ["absent", "footerless", "behind"])
def test_the_episode_table_is_rebuilt_as_it_was(whole, tmp_path, table):
    root = shutil.copytree(whole, tmp_path / "robot")
    if table == "absent":
        shutil.rmtree(root / "meta/episodes")
    elif table == "footerless":
        cut(root / EPISODES, 500)
    else:
        edit_table(root / EPISODES, lambda rows: rows[:2])
    rebuilt, original = (read_lerobot("any", Location(each)).dataset.episodes for each in (root, whole))
    assert (rebuilt, places(root), problems(root)) == (original, places(whole), ["unfinished"])


def test_embedded_images_come_back(whole, tmp_path):
    images = to_images(shutil.copytree(whole, tmp_path / "images"))
    as_recorded = pa.struct({"bytes": pa.binary(), "path": pa.string()})
    edit_table(images / DATA, lambda rows: rows.drop_columns(LEFT).append_column(LEFT, rows[LEFT].cast(as_recorded)))
    assert (pictures(Recorder(images, tmp_path / "live").save(3).root, 2) == pictures(whole, 2)).all()


def test_a_finalised_file_that_was_cut_short_is_not_called_unfinished(whole, tmp_path):
    recorder = Recorder(whole, tmp_path / "live").save(len(LENGTHS))
    recorder.finalise()
    cut(recorder.root / DATA, (recorder.root / DATA).stat().st_size - 100)
    assert problems(recorder.root) == []
