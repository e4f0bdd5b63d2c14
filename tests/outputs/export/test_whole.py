"""Whatever the source holds is carried over, or named."""

import json
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import rayqc
from rayqc.datasets.lerobot import v2
from rayqc.datasets.video.encoding import ENCODINGS, Encoding
from rayqc.datasets.video.tags import Tags
from rayqc.outputs.export.dataset.statistics import pooled, summarise
from tests.support.editing import (
    DATA,
    EPISODES,
    TASKS,
    edit_episodes,
    edit_info,
    edit_json,
    edit_rows,
    edit_table,
    marked,
    split_off,
    to_images,
    to_v2,
    v2_video,
)
from tests.support.exports import data, meta, pictures
from tests.support.helpers import LEFT, cli, faults, read_video, video_of, write_video
from tests.support.varied import SIDE_FILES, UNLOADABLE, add_column, add_scores, varied


def export(*arguments, exclude=()):
    Path("mine.csv").write_text("episode_index,decision\n" + "".join(f"{number},exclude\n" for number in exclude))
    result = cli("export", "dataset", "--output", "clean", "--decisions", "mine.csv", *arguments)
    assert result.code == 0, result.err
    return result


def episode_table(root):
    if (root / v2.EPISODES).exists():
        return [json.loads(line) for line in (root / v2.EPISODES).read_text().splitlines()]
    return pq.read_table(root / EPISODES).to_pylist()


@pytest.mark.parametrize("seed", range(8))
def test_a_whole_export_of_a_sound_dataset_equals_its_source(tmp_path, seed):
    source, clean = varied(tmp_path / "source", seed), Path("clean")
    rayqc.check(source)
    said = export("--whole").err

    before, after, aside = data(source), data(clean), data(clean, "meta/source_frames")
    for name in before.keys() & UNLOADABLE:
        assert (aside[name], name in said) == (before.pop(name), True)
    assert after == before
    assert aside["source_timestamp"] == before["timestamp"]
    for episode in range(4):
        assert np.array_equal(pictures(clean, episode), pictures(source, episode))
    for old, new in zip(episode_table(source), episode_table(clean), strict=True):
        own = {key: value for key, value in old.items() if not key.startswith(("stats/", "videos/", "data/file"))}
        assert own.items() <= new.items()
    old, new = meta(source), meta(clean)
    assert all(new[key] == old[key] for key in ("tools", "lab", "splits", "fps", "robot_type", "total_frames"))
    assert {key: new["features"].get(key) for key in old["features"]} == old["features"]
    for name in (*SIDE_FILES, "scores/p.parquet"):
        assert not (source / name).exists() or (clean / name).read_bytes() == (source / name).read_bytes()
    rayqc.check(clean, lake="again")
    assert {rule for (rule,) in faults("rule", lake="again")} <= {"non-finite"}


def test_a_column_takes_the_type_that_holds_every_file(tmp_path):
    root = marked(tmp_path / "source")
    add_column(root, "next.reward", pa.array([0.0] * 10 + [0.9] * 20, pa.float32()), {"dtype": "float32", "shape": [1]})
    later = split_off(root / DATA, 1)
    edit_episodes(root, lambda row: row | {"data/file_index": int(row["episode_index"] >= 1)})
    edit_table(root / DATA, lambda table: table.drop(["next.reward"]).append_column("next.reward", [[0] * 10]))
    edit_table(later, lambda table: table.append_column("late", [[1.5] * 20]))
    rayqc.check(root)
    assert "late" in export().err
    assert data("clean")["next.reward"] == [0] * 10 + [float(np.float32(0.9))] * 20
    assert data("clean", "meta/source_frames")["late"] == [None] * 10 + [1.5] * 20


def test_only_columns_that_are_declared_as_task_indices_are_renumbered(tmp_path):
    root = marked(tmp_path / "source")
    edit_table(root / TASKS, lambda table: table.set_column(0, "task_index", [[3, 7]]))
    edit_rows(root, lambda row: row | {"task_index": 3, "annotation.coarse": 7, "annotation.success_score": 7})
    (root / "meta/modality.json").write_text(json.dumps({"annotation": {"coarse": {}}}))
    rayqc.check(root)
    export()
    rows = data("clean")
    assert [set(rows[key]) for key in ("task_index", "annotation.coarse", "annotation.success_score")] == [
        {0},
        {1},
        {7},
    ]


def test_renumbering_takes_splits_scores_and_notes_along_and_names_the_rest(tmp_path):
    root = marked(tmp_path / "source", (10, 10, 10, 10))
    add_scores(root, (10, 10, 10, 10))
    edit_info(root, splits={"train": "0:3", "test": "3:4"}, by_episode={str(n): f"note {n}" for n in range(4)})
    for name in ("README.md", "labels/episode_2.txt", "videos/unused.mp4"):
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(name)
    rayqc.check(root)
    said = export(exclude=[1]).err
    assert meta("clean")["splits"] == {"train": "0:2", "test": "2:3"}
    assert meta("clean")["by_episode"] == {"0": "note 0", "1": "note 2", "2": "note 3"}
    scores = pq.read_table("clean/scores/p.parquet")
    assert (scores["index"].to_pylist(), scores["episode_index"].to_pylist()[::5]) == (list(range(0, 30, 2)), [0, 1, 2])
    assert json.loads(scores.schema.metadata[b"lerobot.scores.dataset"])["total_frames"] == 30
    assert all(Path("clean", name).exists() for name in ("README.md", "source/source/labels/episode_2.txt"))
    assert ("labels/episode_2.txt" in said, "videos/unused.mp4" in said) == (True, True)


def test_episode_fields_of_mixed_types_are_kept_as_text(tmp_path):
    root = to_v2(marked(tmp_path / "source"))
    edit_episodes(root, lambda row: row | {"grade": [1, "good", {}][row["episode_index"]]})
    rayqc.check(root)
    assert "grade" in export().err
    assert [row["grade"] for row in episode_table(Path("clean"))] == ["1", '"good"', "{}"]


def test_statistics_are_those_of_all_rows_in_lerobots_shapes(tmp_path):
    root = to_images(marked(tmp_path / "source", (20, 30, 40)))
    cloud = np.random.default_rng(0).normal(size=(90, 5, 3)) + np.arange(90)[:, None, None]
    add_column(root, "cloud", [cloud.tolist()], {"dtype": "float64", "shape": [5, 3]})
    rayqc.check(root)
    export()
    stored, action = meta("clean", "stats"), np.array(data(root)["action"])
    for name, share in (("q01", 0.01), ("q50", 0.5), ("q99", 0.99)):
        assert np.allclose(stored["action"][name], np.quantile(action, share, axis=0))
        assert np.allclose(stored["cloud"][name], np.quantile(cloud.reshape(-1, 3), share, axis=0))
    assert (stored["cloud"]["count"], stored[LEFT]["count"], np.shape(stored[LEFT]["q50"])) == ([90], [90], (3, 1, 1))


def test_quantiles_of_more_rows_than_are_held_stay_true():
    random = np.random.default_rng(0)
    episodes = [random.normal(random.normal(), 1, (300, 200)) for _ in range(200)]
    summaries = [summarise(each, 60_000, number) for number, each in enumerate(episodes)]
    statistics, everything = pooled(summaries, None), np.concatenate(episodes)
    assert sum(len(each.sample) for each in summaries) < 6000
    for name, share in (("q01", 0.01), ("q50", 0.5), ("q99", 0.99)):
        assert np.abs((everything < statistics[name]).mean(0) - share).max() < 0.005


def test_statistics_of_relative_actions_are_not_stale_and_stay_relative(tmp_path):
    def relative(root):
        rows = {key: np.array(values) for key, values in data(root).items()}
        starts = [t for t in range(len(rows["index"]) - 7) if rows["episode_index"][t] == rows["episode_index"][t + 7]]
        is_joint = np.arange(14) % 7 != 6
        chunks = np.concatenate([rows["action"][t : t + 8] - rows["observation.state"][t] * is_joint for t in starts])
        found = {name: getattr(chunks, name)(0).tolist() for name in ("min", "max", "mean", "std")}
        return found | {"count": [len(chunks)], "q50": np.median(chunks, 0).tolist()}

    root = marked(tmp_path / "source", (40, 50, 60))
    edit_json(root / "meta/stats.json", lambda stored: stored.update(action=relative(root)))
    rayqc.check(root)
    assert faults() == []
    export(exclude=[0])
    assert all(np.allclose(meta("clean", "stats")["action"][k], v, atol=1e-6) for k, v in relative("clean").items())


def tags_of(path):
    with av.open(str(path)) as container:
        return Tags.of(container.streams.video[0], next(container.decode(video=0)))


@pytest.mark.parametrize("codec", ["h264-long", "av1"])
def test_colour_and_rotation_tags_survive_a_copy_and_an_encode(tmp_path, codec):
    root = marked(tmp_path / "source", (11, 11, 11))
    turned = (0, 65536, 0, -65536, 0, 0, 0, 0, 1 << 30)
    tagged = ENCODINGS[codec]._replace(tags=Tags(2, 1, 1, 1, Fraction(4, 3), turned))
    write_video(video_of(root, LEFT), list(read_video(video_of(root, LEFT))), tagged)
    rayqc.check(root)
    assert "Encoded again" in export().out
    assert tags_of(video_of(root, LEFT)) == tagged.tags
    assert {tags_of(path) for path in Path("clean").glob("videos/**/*.mp4")} == {tagged.tags}
    assert np.abs(pictures("clean", 1).astype(int) - pictures(root, 1)).mean() < 3


@pytest.mark.parametrize("encoding", [Encoding("png", "png", "rgb24", {}), Encoding("mjpeg", "mjpeg", "yuvj422p", {})])
def test_colours_stay_when_another_codec_must_be_used(tmp_path, encoding):
    root = marked(tmp_path / "source", (20,))
    write_video(video_of(root, LEFT), list(read_video(video_of(root, LEFT))), encoding)
    edit_rows(root, lambda row: row | {"timestamp": 2 * row["timestamp"]})
    rayqc.check(root)
    assert "Encoded again" in export().out
    assert np.abs((pictures("clean", 0)[::2].astype(int) - pictures(root, 0)).mean((0, 1, 2))).max() < 1.5


def add_tone(path, hertz, seconds):
    with av.open(str(path)) as source, av.open(str(toned := path.with_name("toned.mp4")), "w") as target:
        video = target.add_stream_from_template(source.streams.video[0], opaque=True)
        audio = target.add_stream("aac", 48_000, layout="mono")
        for packet in (packet for packet in source.demux(video=0) if packet.size):
            packet.stream = video
            target.mux(packet)
        wave = np.sin(2 * np.pi * hertz * np.arange(round(48_000 * seconds)) / 48_000).astype(np.float32)
        frame = av.AudioFrame.from_ndarray(wave[None] / 2, "fltp", "mono")
        frame.sample_rate, frame.pts = 48_000, 0
        target.mux([*audio.encode(frame), *audio.encode(None)])
    toned.replace(path)


def test_each_episode_keeps_its_sound(tmp_path):
    root = to_v2(marked(tmp_path / "source", (30, 30, 30)))
    for episode in range(3):
        add_tone(v2_video(root, episode), 400 * (episode + 1), 1)
    rayqc.check(root)
    export(exclude=[1])
    with av.open(str(video_of(Path("clean"), LEFT))) as container:
        heard = {
            round(frame.time, 1): np.abs(np.fft.rfft(frame.to_ndarray()[0], 48_000)).argmax()
            for frame in container.decode(audio=0)
        }
    assert [round(heard[second], -2) for second in (0.1, 0.9, 1.1, 1.9)] == [400, 400, 1200, 1200]
    assert rayqc.check("clean", lake="again").datasets[0].is_loadable
