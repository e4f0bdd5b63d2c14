"""`check --quick`: what it decodes, what it finds, and what it leaves."""

import shutil
from pathlib import Path

import pytest

import rayqc
from benchmarks.datasets import read
from rayqc.calibration.demo.dataset import generate
from rayqc.calibration.faults import Fault
from rayqc.calibration.injection import Injector
from rayqc.calibration.placing import Request, place
from rayqc.datasets.signals.contract import SignalSettings
from rayqc.datasets.signals.resolve import resolve
from rayqc.datasets.video.encoding import ENCODINGS
from rayqc.pipeline.screening import Screening
from tests.support.chaos import assert_same, contents
from tests.support.helpers import SMALL, TOP, cli, column, faults, footage, rows, statuses, write_video

LAKE = Path("rayqc-lake")
LENGTHS = [150] * 8
WHERE = "episode_index, rule, start_frame, end_frame, severity"


def filmed(root, *planted, **options):
    return generate(root / "robot", LENGTHS, planted, cameras=["top"], size=SMALL, **options)


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    return filmed(tmp_path_factory.mktemp("sound"))


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    """With the findings of a full audit."""
    kinds = {"black": 30, "blur": 30, "freeze": 45, "hunting": 30, "green": 1}
    planted = [Fault(kind, number, TOP, 61, 61 + frames) for number, (kind, frames) in enumerate(kinds.items())]
    source = filmed(tmp_path_factory.mktemp("faulty"), *planted)
    rayqc.check(source, lake=source.parent / "full")
    return source, source.parent / "full"


def test_sound_episodes_are_screened_and_kept_and_one_is_a_spot_check(sound):
    result = cli("check", sound, "--quick", "--fail-on", "review")
    assert result.code == 0
    assert "frames are decoded. Spot check of 1 clip that looked sound: no fault." in " ".join(result.out.split())
    verdicts = rows("select status, recommendation, count(*) from verdicts group by all order by all")
    assert verdicts == [("PASS", "keep", 1), ("SCREENED", "keep", 7)]
    assert column("select decoded_frames / frames from screening")[0] < 0.25
    assert rows("select episodes_skipped, reason from coverage where rule = 'blur'") == [
        (7, "a video is only screened")
    ]
    assert cli("export", "episodes").out.strip() == "[0,1,2,3,4,5,6,7]"
    assert rayqc.check(sound, quick=True).run.frames_decoded == 0


def test_it_finds_what_a_full_audit_does_and_a_later_one_decodes_only_the_rest(faulty):
    source, full = faulty
    quick = rayqc.check(source, quick=True)
    assert faults(WHERE) == faults(WHERE, lake=full)
    assert {episode for episode, _ in faults()} == {0, 1, 2, 3, 4}
    left = statuses(quick).count("SCREENED")
    assert left == 2
    assert rayqc.check(source).run.frames_decoded == left * 150
    assert_same(LAKE, contents(full))
    assert not list(LAKE.glob("screens/**/*.parquet"))


def test_a_narrow_run_keeps_the_screens_of_the_other_episodes(sound):
    screened = statuses(rayqc.check(sound, quick=True)).index("SCREENED")
    rayqc.check(sound, episodes=[screened])
    assert sorted(column("select status from verdicts")) == ["PASS"] * 2 + ["SCREENED"] * 6


def test_after_a_full_audit_there_is_nothing_to_screen(sound):
    rayqc.check(sound)
    audit = rayqc.check(sound, quick=True)
    assert (audit.run.frames_decoded, set(statuses(audit))) == (0, {"PASS"})


def test_a_suspect_that_is_not_decoded_is_never_kept(faulty, monkeypatch):
    monkeypatch.setattr(Screening, "_decode", lambda *_: False)
    assert statuses(rayqc.check(faulty[0], quick=True))[:5] == ["UNKNOWN"] * 5
    assert set(faults("rule, variant")) == {("not-measured", "suspect")}


def test_a_stricter_threshold_makes_suspects_of_screened_clips(sound):
    rayqc.check(sound, quick=True)
    assert "SCREENED" not in statuses(rayqc.judge(settings={"blur.max_lap_var": 1e6}))


def test_a_screen_that_misses_a_fault_is_not_trusted(sound):
    """No cue is of a rule of one's own, so the spot check finds what the screen cannot."""
    Path("rules").mkdir()
    Path("rules/everything.sql").write_text("""/*
        summary = "Any decoded clip."
        remedy = "None."
        */
        select distinct dataset, episode_index, camera, 'medium' as severity from frame_metrics""")
    Path("rayqc.toml").write_text('rule_folders = ["rules"]')
    audit = rayqc.check(sound, quick=True)
    assert audit.run.clips_picked == {"spot check": 1, "screen proved blind": 7}
    assert audit.datasets[0].screening.blind_cameras == [TOP]
    assert statuses(audit) == ["WARN"] * 8


def test_video_with_few_keyframes_is_decoded_in_full(tmp_path):
    audit = rayqc.check(filmed(tmp_path, encoding=ENCODINGS["h264-long"]), quick=True)
    assert (audit.run.clips_picked, audit.run.frames_decoded) == ({"no screen": 8}, sum(LENGTHS))
    assert statuses(audit) == ["PASS"] * 8


def test_a_copied_video_is_known_by_its_packet_sizes(tmp_path):
    for number in range(4):
        write_video(tmp_path / f"takes/take-{number}.mp4", footage(90, seed=number), "av1")
    shutil.copy(tmp_path / "takes/take-1.mp4", tmp_path / "takes/take-4.mp4")
    rayqc.check(tmp_path / "takes", quick=True, settings={"spot-checks.share": 0})
    assert faults() == [(4, "duplicate-episode")]


def test_shards_screen_their_own_episodes(sound):
    for shard in (0, 1):
        assert "the same command without --shard" in cli("check", sound, "--quick", "--shard", f"{shard}/2").out
    audit = rayqc.check(sound, quick=True)
    assert audit.run.frames_decoded == 0
    assert set(statuses(audit)) == {"PASS", "SCREENED"}


def test_it_cannot_be_combined_with_no_video(sound):
    result = cli("check", sound, "--quick", "--no-video")
    assert (result.code, "Give one of them" in result.err) == (2, True)


def test_on_a_real_head_camera_it_decodes_little_and_finds_planted_faults(real):
    audit = rayqc.check(real / "g1-v30", quick=True)
    assert statuses(audit).count("SCREENED") == 9
    source = read(real / "g1-v30")
    dataset, contract = source.dataset, resolve(source, SignalSettings(), {})
    planted = [
        fault
        for kind, episode in zip(("freeze", "leftover", "overexposure"), dataset.episodes, strict=False)
        for fault in place(
            Request(kind, None, None, None, None), dataset, contract, episode, [dataset.cameras[0].key], 0
        )
    ]
    Injector(source, planted, ENCODINGS["av1"]).write_dataset(Path("planted"), contract)
    assert "SCREENED" in statuses(rayqc.check("planted", quick=True, lake="planted-lake"))
    quick = faults(WHERE, lake="planted-lake")
    rayqc.check("planted", lake="planted-lake")
    assert quick == faults(WHERE, lake="planted-lake")
    assert {0, 1, 2} <= {fault[0] for fault in quick}


def test_a_long_full_audit_mentions_it(sound, monkeypatch):
    assert "--quick" not in cli("check", sound, "--lake", "short", "--shard", "0/8").err
    monkeypatch.setattr("rayqc.pipeline.audit._LONG_JOB_CORE_SECONDS", 0)
    assert "--quick" in cli("check", sound, "--shard", "0/8").err


def test_screened_episodes_are_reported_and_exported(sound):
    rayqc.check(sound, quick=True)
    assert cli("report").code == 0
    assert "SCREENED" in Path("rayqc-report.html").read_text()
    rayqc.export("dataset", "clean", strict=True)
    assert len(rayqc.check("clean", video=False, lake="clean-lake").datasets[0].verdicts) == 8
