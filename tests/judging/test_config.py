from pathlib import Path

import pytest

import rayqc
from tests.support.helpers import LEFT, TOP, column, faults, rows, statuses

STRICT = "max_lap_var = 100000"


def configure(text):
    Path("rayqc.toml").write_text(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[blur]\nmax_lapvar = 3", "blur: Unknown key 'max_lapvar'. Did you mean 'max_lap_var'"),
        ("[Blur]\nmax_lap_var = 3", "Did you mean 'blur'"),
        ("[datasets.a]\nsorce = 'x'", "datasets.a: Unknown key 'sorce'. Did you mean 'source'"),
        ("[cameras.top.freez]\nmax_mad = 1", "Did you mean 'freeze'"),
        ("[measure]\nblack_levl = 1", "Did you mean 'black_level'"),
        ("[measure]\nblack_level = 300", "measure.black_level: expected int <= 255"),
        ("[blur]\nmax_lap_var = 'high'", "blur.max_lap_var: expected float, got str"),
        ("[blur]\nmax_lap_var = nan", "blur.max_lap_var: expected float"),
        ("[black]\nmin_black_ratio = 99", "black.min_black_ratio: expected float <= 1"),
        ("blur = 3", "blur: expected object"),
        ("[blur\n", "not valid TOML.*line 1"),
        ("[[waivers]]\nrule = 'blurr'\nreason = 'r'", "Did you mean 'blur'"),
        ("[[waivers]]\nrule = 'blur'", "missing required field reason"),
        ("rule_folders = ['nowhere']", "does not exist"),
    ],
)
def test_a_mistake_is_named(text, message):
    configure(text)
    with pytest.raises(rayqc.RayqcError, match=message):
        rayqc.rules()


def test_a_file_saved_on_windows_reads_the_same():
    Path("rayqc.toml").write_bytes(b"\xef\xbb\xbf[blur]\r\nmax_lap_var = 7\r\n")
    assert rayqc.rules("blur")[0].current["max_lap_var"] == 7


def test_the_particular_beats_the_general_and_set_beats_the_file(robot):
    configure(f"[blur]\nmax_lap_var = 0\n[datasets.robot.cameras.left.blur]\n{STRICT}\n[datasets.other.blur]\n{STRICT}")
    rayqc.check(robot)
    assert set(faults("camera, rule")) == {(LEFT, "blur")}
    assert faults(settings=["blur.max_lap_var=0"]) == []
    assert set(faults("camera", settings=[f'cameras."{TOP}".blur.max_lap_var=1e5'])) == {(LEFT,), (TOP,)}


def test_a_bare_check_audits_the_configured_sources(robot, tmp_path):
    (tmp_path / "conf").mkdir()
    (tmp_path / "conf" / "a.toml").write_text("[datasets.mine]\nsource = '../robot'")
    assert [dataset.dataset for dataset in rayqc.check(config="conf/a.toml").datasets] == ["mine"]
    assert rayqc.check(robot, config="conf/a.toml").run.frames_decoded == 0


def test_a_rule_that_is_switched_off_shows_in_coverage(robot):
    configure(f"[blur]\n{STRICT}\nenabled = false")
    assert statuses(rayqc.check(robot)) == ["PASS"] * 3
    assert rows("select episodes_checked, episodes_skipped, reason from coverage where rule = 'blur'") == [
        (0, 3, "switched off")
    ]


def test_a_waiver_silences_a_finding_without_hiding_it(robot):
    configure(f"[blur]\n{STRICT}\n[[waivers]]\nrule = 'blur'\nepisodes = [1]\nreason = \"it's the soft lens\"")
    assert statuses(rayqc.check(robot)) == ["WARN", "PASS", "WARN"]
    assert rows("select distinct episode_index, waiver_reason from findings where is_waived") == [
        (1, "it's the soft lens")
    ]


def test_settings_for_nothing_are_pointed_out(robot, caplog):
    rayqc.check(robot, settings=["datasets.robto.blur.max_lap_var=1", "cameras.lfet.blur.max_lap_var=1"])
    assert "Did you mean 'robot'" in caplog.text
    assert "Did you mean 'left'" in caplog.text


def test_a_rule_of_ones_own_is_one_file(robot, tmp_path):
    (tmp_path / "rules").mkdir()
    rule = tmp_path / "rules" / "too-short.sql"
    rule.write_text("""/*
        summary = "The episode is short."
        remedy = "Record it again."
        needs = "nothing"
        settings.min_rows = { default = 46 }
        */
        select dataset, episode_index, 'high' as severity from episodes where length < too_short.min_rows(dataset);
    """)
    configure("rule_folders = ['rules']")
    assert statuses(rayqc.check(robot)) == ["FAIL", "PASS", "PASS"]
    assert statuses(rayqc.judge(settings=["too-short.min_rows=50"])) == ["FAIL", "PASS", "FAIL"]
    assert column("select distinct message from findings where rule = 'too-short'") == ["The episode is short."]
    rule.write_text(rule.read_text().replace("length <", "lenght <"))
    with pytest.raises(rayqc.RayqcError, match=r"too-short\.sql"):
        rayqc.judge()
