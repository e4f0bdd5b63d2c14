import csv
import io
import json
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import rayqc
from rayqc.calibration.demo.dataset import generate
from rayqc.calibration.faults import Fault
from tests.support.helpers import SMALL, TOP, cli, run


def test_the_summary_says_what_and_where_and_what_next(tmp_path):
    faulty = generate(tmp_path / "faulty", [60, 60], [Fault("black", 1, TOP, 30, 60)], cameras=["top"], size=SMALL)
    result = cli("check", faulty)
    assert result.code == 1
    assert "Usable: 2 s of 4 s" in result.out
    assert "1 PASS, 1 FAIL" in result.out
    assert "1 FAIL exclude top 1.0-2.0 s black" in " ".join(result.out.split())
    assert "Next: rayqc" in result.out
    assert cli("judge", "--fail-on", "never").code == 0


def test_exit_codes_follow_fail_on(pristine):
    assert cli("check", pristine, "--fail-on", "review").code == 0
    assert cli("judge", "--set", "blur.max_lap_var=1e5").code == 0
    assert cli("judge", "--set", "blur.max_lap_var=1e5", "--fail-on", "review").code == 1


def test_json_is_all_that_standard_output_holds(pristine):
    audit = json.loads(cli("check", pristine, "--format", "json").out)
    assert [verdict["status"] for verdict in audit["datasets"][0]["verdicts"]] == ["PASS"] * 3
    assert json.loads(cli("rules", "black", "--format", "json").out)[0]["current"]["min_black_ratio"] == 0.99


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "nowhere"], "nowhere does not exist"),
        (["check", "org/name"], "hf://datasets/org/name"),
        (["check", "empty"], "is not a LeRobot dataset"),
        (["check", "notes.txt"], "neither a dataset folder nor a video"),
        (["check"], "Name a dataset"),
        (["check", "ROBOT", "--engine", "fast"], "'fast' is not one of"),
        (["check", "ROBOT", "--episodes", "2-1"], "--episodes cannot read"),
        (["check", "ROBOT", "--episodes", "9"], "no episode 9"),
        (["check", "ROBOT", "--cameras", "lfet"], "Did you mean 'left'"),
        (["check", "ROBOT", "--shard", "2/2"], "--shard cannot read"),
        (["check", "ROBOT", "--camera", "left"], "use --cameras"),
        (["check", "ROBOT", "--set", "blur"], "KEY=VALUE"),
        (["check", "ROBOT", "--config", "no.toml"], "no.toml cannot be read"),
        (["check", "ROBOT", "--lake", "notes.txt"], "is not a lake"),
        (["check", "ROBOT", "--lake", "notes.txt/below"], "notes.txt"),
        (["check", "s3://key:secret@bucket/data"], "must not hold a password"),
        (["judge"], "There is no lake"),
        (["rules", "blurr"], "Did you mean 'blur'"),
    ],
)
def test_a_mistake_gets_one_message_and_exit_2(pristine, arguments, message):
    Path("empty").mkdir()
    Path("notes.txt").touch()
    result = cli(*(pristine if argument == "ROBOT" else argument for argument in arguments))
    assert (result.code, result.out) == (2, "")
    assert message in result.err
    assert "secret" not in result.err
    assert not Path("rayqc-lake").exists()


def test_sql_formats(pristine):
    rayqc.check(pristine)
    query = "select episode_index, status, 'nan'::double as odd, '=1+1' as text from verdicts where episode_index = 1"
    assert json.loads(cli("sql", query, "--format", "json").out) == [
        {"episode_index": 1, "status": "PASS", "odd": None, "text": "=1+1"}
    ]
    assert json.loads(cli("sql", "from verdicts where false", "--format", "json").out) == []
    assert list(csv.reader(io.StringIO(cli("sql", query, "--format", "csv").out)))[1] == ["1", "PASS", "nan", "'=1+1"]
    assert cli("sql", query).out.split()[4:6] == ["1", "PASS"]
    assert cli("sql", "from frame_metrics", "--output", "frames.parquet").code == 0
    assert pq.read_metadata("frames.parquet").num_rows == 288
    assert {"verdicts", "frame_metrics", "coverage"} < set(cli("sql", "show tables").out.split())


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("selec 1", "syntax error"),
        ("from verdict", "Did you mean 'verdicts'"),
        ("select nope from findings", "nope"),
        ("", "no table"),
    ],
)
def test_bad_sql_gets_a_message(pristine, query, message):
    rayqc.check(pristine, video=False)
    result = cli("sql", query)
    assert result.code == 2
    assert message in result.err


def test_help_loads_no_heavy_library():
    loaded = run([sys.executable, "-X", "importtime", "-m", "rayqc", "--help"])
    assert "check" in loaded.out
    assert not {line.split("|")[-1].strip() for line in loaded.err.splitlines()} & {
        "numpy",
        "duckdb",
        "pyarrow",
        "ray",
        "av",
    }


def test_the_demo_overwrites_only_its_own(tmp_path):
    (tmp_path / "mine" / "demo").mkdir(parents=True)
    assert "not an earlier demo" in cli("demo", "mine").err
