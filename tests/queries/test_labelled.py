"""No change may do worse on the labelled recordings. Tighten these bounds when one does better."""

from benchmarks.labelled import score


def test_false_alarms_and_misses_do_not_grow(real):
    result = score(real, "lake")
    assert (result.sound.total(), len(result.faults)) >= (181, 34)
    assert len(result.flagged) <= 9, result.alarms
    assert len(result.excluded) <= 2, result.excluded
    assert len(result.missed) <= 4, result.missed
