import tomllib
from pathlib import Path

import numpy as np
import pytest

import rayqc
from rayqc.calibration.demo.dataset import generate
from rayqc.datasets.video import decoding
from tests.support.helpers import LEFT, SMALL, TOP, cli, faults, footage, read_video, statuses, video_of, write_video


@pytest.fixture(scope="module")
def longer(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("longer") / "robot", [120] * 3, cameras=["left"], size=SMALL)


def test_a_lossless_injection_changes_only_its_frames(tmp_path):
    source = write_video(tmp_path / "clip.mp4", footage(90), "av1")
    assert cli("inject", source, "--output", "dark.mkv", "--fault", "black", "--start", 30, "--end", 50).code == 0
    rayqc.inject(source, "clean.mkv", "none")
    original, dark, clean = (np.array(list(read_video(Path(name)))) for name in (source, "dark.mkv", "clean.mkv"))
    assert np.array_equal(clean, original)
    assert np.flatnonzero((dark != original).any((1, 2, 3))).tolist() == list(range(30, 50))
    assert Path("dark.mkv.faults.csv").read_text().splitlines()[1].startswith("black,black,0,video,30,50")
    assert "never overwritten" in cli("inject", source, "--output", "dark.mkv", "--fault", "blur").err


@pytest.mark.parametrize(
    ("fault", "codec"), [("blur", "av1"), ("freeze", "ffv1"), ("spike", "h264"), ("duplicate", "h264")]
)
def test_an_injected_dataset_is_the_same_each_time_and_its_fault_is_found(longer, fault, codec):
    (planted,) = rayqc.inject(longer, "first", fault, codec=codec, seed=4)
    assert rayqc.inject(longer, "second", fault, codec=codec, seed=4) == [planted]
    assert video_of(Path("first"), LEFT).read_bytes() == video_of(Path("second"), LEFT).read_bytes()
    audit = rayqc.check("first")
    assert (faults(where="episode_index is not null"), audit.datasets[0].is_loadable) == ([(2, planted.rule)], True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--fault", "blurr"], "Did you mean 'blur'"),
        (["--fault", "blur", "--start", "40", "--end", "400"], "not within episode 2"),
        (["--fault", "spike", "--dimension", "elbow"], "Unknown dimension 'elbow'"),
        (["--fault", "crossed", "--cameras", "top"], "Name the two cameras"),
    ],
)
def test_a_bad_injection_leaves_nothing(pristine, options, message):
    result = cli("inject", pristine, "--output", "out", *options)
    assert (result.code, list(Path().iterdir())) == (2, [])
    assert message in result.err


def test_calibration_mends_a_threshold_that_does_not_suit_the_camera(longer):
    strict = {"blur.max_lap_var": 1600}
    assert statuses(rayqc.check(longer, settings=strict)) == ["WARN"] * 3
    result = rayqc.calibrate(settings=strict, trials=1, codec="h264")
    blur = next(sweep for sweep in result.sweeps if sweep.setting == "blur.max_lap_var")
    assert blur.faulty_percentiles[3] < blur.clean_percentiles[1]
    assert blur.holds_from <= blur.recommended <= blur.holds_to < blur.clean_percentiles[3]
    assert next(point.f1 for point in blur.points if point.value == blur.recommended) > 0.9
    Path("tuned.toml").write_text(result.toml)
    assert statuses(rayqc.judge(config="tuned.toml")) == ["PASS"] * 3


def test_labels_are_read_as_people_save_them_and_nothing_is_decoded(longer, monkeypatch):
    rayqc.inject(longer, "faulty", "underexposure", start=20, end=70, strength=0.45, codec="h264")
    rayqc.check("faulty")
    monkeypatch.setattr(decoding.Video, "frames", None)
    Path("mine.csv").write_text(
        "My labels\n\nEpisode;Camera;Rule;Start frame;End frame\n2;Left;Dark;20;70\n0;;ok;;\n;;;;\n"
    )
    own, written = (rayqc.calibrate(labels=name) for name in ("mine.csv", "faulty.faults.csv"))
    assert {sweep.fault for sweep in own.sweeps} == {sweep.fault for sweep in written.sweeps} == {"dark"}
    printed = cli("calibrate", "--labels", "mine.csv", "--output", "tuned.toml").out
    assert tomllib.loads(printed) == tomllib.loads(own.toml)
    rayqc.judge(config="tuned.toml")
    assert faults("episode_index, rule, start_frame, end_frame") == [(2, "exposure", 20, 70)]

    Path("mine.csv").write_text(f"episode_index,camera,rule,start_frame,end_frame\n2,{TOP},blur,20,70\n")
    with pytest.raises(rayqc.RayqcError, match="line 2: Unknown camera"):
        rayqc.calibrate(labels="mine.csv")
