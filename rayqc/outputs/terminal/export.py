"""Prints what an export wrote."""

from rayqc.outputs.export.dataset.account import Account
from rayqc.outputs.export.products import Export
from rayqc.outputs.terminal.text import counted, printable

_MOST_CAUSES = 4


def print_export(result: Export) -> None:
    if result.account is None:
        kept = "" if result.episodes is None else f" with {counted(len(result.episodes), 'episode')}"
        print(f"Wrote {result.output}{kept}.")
        return
    splits = result.account.splits
    count = int(list(splits.values())[-1].partition(":")[2])
    parts = "" if len(splits) == 1 else f" ({', '.join(f'{name} {span}' for name, span in splits.items())})"
    print(printable(f"Wrote {result.output} with {counted(count, 'episode')}{parts}."))
    if result.clips_encoded_again:
        print(f"Encoded again, since a copy was not possible: {counted(result.clips_encoded_again, 'clip')}.")
    if len(splits) > 1:
        print("lerobot-train ignores splits. Give it the training episodes with --dataset.episodes.")
    _print_account(result.account)


def _print_account(account: Account) -> None:
    print("\nOf the source's episodes:")
    amounts = {
        "Kept": account.kept,
        "Cut": account.cut,
        "Resampled": account.resampled,
        "Repaired": account.repaired,
        "Still flagged": account.still_flagged,
        "Left out": account.left_out,
    }
    for label, amount in amounts.items():
        causes = [f"{cause} {count:,}" for cause, count in amount.causes.items()]
        shown = ", ".join(causes[:_MOST_CAUSES] + ["..."] * (len(causes) > _MOST_CAUSES))
        print(f"  {label:<14}{counted(amount.episodes, 'episode'):>16}{amount.minutes:>10,.2f} min  {shown}".rstrip())
    if account.flagged_datasets:
        print(f"Still flagged as a whole: {', '.join(account.flagged_datasets)}.")
