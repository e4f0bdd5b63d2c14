"""The quick form of `benchmarks.accuracy`. No change may do worse; tighten these bounds when one does better."""

from pathlib import Path

from benchmarks import batch_trials, labelled, picture_trials, signal_trials
from benchmarks.datasets import SET_ASIDE, labels_in, paths_in
from benchmarks.scores import count

SEED = 2


def with_outcome(cases, *outcomes):
    return [case for case in cases if case.outcome in outcomes]


def test_untouched_recordings(real):
    cases = labelled.score(paths_in(real), labels_in(real), "lake")
    assert with_outcome(cases, "flagged", "excluded", "missed") == []
    assert (count(cases, "clear"), count(cases, "found")) == (181, 34)


def test_faults_planted_in_pictures(real):
    paths = [real / name for name in ("biso101-v21", "bridge-loose", "cr5c-v21", "droid-5fps-v21")]
    cases = picture_trials.score(paths, labels_in(real), Path.cwd(), SEED, codecs=1)
    assert with_outcome(cases, "flagged", "excluded") == []
    assert count(cases, "found") >= 70, with_outcome(cases, "missed")


def test_faults_planted_in_signals(real):
    paths = [path for path in paths_in(real) if path.name not in SET_ASIDE]
    cases = signal_trials.score(paths, paths, Path("trials").absolute(), SEED, repeats=1)
    assert count(cases, "found") >= 69, with_outcome(cases, "missed", "abstained")


def test_conventions_planted_in_batches(real):
    cases = batch_trials.score([real / "g1-v30", real / "piper-novideo-v30"], Path("trials").absolute(), SEED)
    assert with_outcome(cases, "flagged", "excluded") == []
    assert count(cases, "found") >= 70, with_outcome(cases, "missed")
