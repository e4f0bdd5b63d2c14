"""What an export did with the source's episodes."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct

from rayqc.outputs.export.dataset.pieces import Piece
from rayqc.outputs.export.dataset.takes import Take


class Amount(Struct):
    episodes: int
    """Of the source."""
    minutes: float
    """As they were recorded."""
    causes: dict[str, int]
    """How many of the episodes each cause is in, the commonest first."""


class Account(Struct):
    """`kept`, `cut` and `left_out` add up to the source's minutes. The other amounts are part of `kept`."""

    kept: Amount
    cut: Amount
    resampled: Amount
    repaired: Amount
    still_flagged: Amount
    left_out: Amount
    flagged_datasets: list[str]
    """The rules with a finding on a whole dataset that no export mends."""
    splits: dict[str, str]
    """The export's own episode numbers, as in its info.json."""


def account_of(
    takes: Sequence[Take], pieces: Sequence[Piece], flagged_datasets: list[str], splits: dict[str, str]
) -> Account:
    kept = [(take, sum(take.seconds(*span) for span in take.spans)) for take in takes if take.spans]
    resampled = {piece.key for piece in pieces if piece.positions is not None}
    return Account(
        _amount((seconds, ()) for _, seconds in kept),
        _amount((take.duration_s - seconds, take.cut_for) for take, seconds in kept if take.spans != [(0, take.rows)]),
        _amount((seconds, ()) for take, seconds in kept if take.key in resampled),
        _amount((seconds, take.repaired) for take, seconds in kept if take.repaired),
        _amount((seconds, [fault.rule for fault in take.faults]) for take, seconds in kept if take.faults),
        _amount((take.duration_s, [take.left_out_for]) for take in takes if take.left_out_for),
        flagged_datasets,
        splits,
    )


def _amount(episodes: Iterable[tuple[float, Iterable[str]]]) -> Amount:
    listed = list(episodes)
    causes = Counter(cause for _, own in listed for cause in dict.fromkeys(own))
    return Amount(len(listed), sum(seconds for seconds, _ in listed) / 60, dict(causes.most_common()))
