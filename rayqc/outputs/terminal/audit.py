"""Prints an audit for a person to act on."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from rich.console import Console
from rich.text import Text

from rayqc.outputs.arrivals import NewBatch
from rayqc.outputs.groups import Group
from rayqc.outputs.summary import STATUSES, Audit, Cause, Change, DatasetSummary, Screening, Verdict
from rayqc.outputs.terminal.text import (
    console,
    counted,
    duration,
    indented,
    lake_option,
    plain,
    ranges,
    short_camera,
    table,
)

COLOURS = {
    "PASS": "green",
    "SCREENED": "blue",
    "WARN": "yellow",
    "UNKNOWN": "cyan",
    "INCOMPLETE": "magenta",
    "FAIL": "red",
}
_EVERY_EPISODE_UP_TO = 40
_WORST_EPISODES = 15
_CAUSES = 12
_GROUPS = 30


def print_audit(audit: Audit, *, shows_changes: bool = False) -> None:
    out = console()
    for dataset in audit.datasets:
        _print_dataset(out, dataset, bool(audit.run and audit.run.is_quick))
    _print_new_batches(out, audit.new_batches)
    if audit.changes or shows_changes:
        _print_changes(out, audit.changes)
    if run := audit.run:
        if run.frames_decoded:
            rate = run.frames_decoded / run.measuring_s
            how = f"{run.engine} engine, {counted(run.workers, 'worker')}"
            out.print(
                f"Decoded {run.frames_decoded:,} frames in {run.measuring_s:.1f} s ({rate:,.0f} frames/s, {how})."
            )
        elif run.records_reused and not run.records_stored and not run.records_failed:
            out.print("Nothing to decode: the lake already held every measurement.")
        if run.clips_picked:
            reasons = ", ".join(f"{reason} {clips:,}" for reason, clips in run.clips_picked.items())
            out.print(f"Clips decoded in full: {reasons}.")
        if run.model_calls:
            out.print(f"Made {counted(run.model_calls, 'call')} to models.")
    for line in _next_commands(audit):
        out.print(plain(line), soft_wrap=True)


def _print_dataset(out: Console, dataset: DatasetSummary, is_quick: bool) -> None:
    out.print(Text.assemble(plain(dataset.dataset, "bold"), "  ", plain(dataset.source, "dim")), soft_wrap=True)
    counts = _counts(dataset.statuses)
    usable = f"Usable: {duration(dataset.usable_hours)} of {duration(dataset.total_hours)}"
    if dataset.total_hours < 1:
        usable += f" ({dataset.usable_hours:.3f} h)"
    unselected = f" ({dataset.unselected_episodes:,} more not selected)" if dataset.unselected_episodes else ""
    episodes = f". {counted(len(dataset.verdicts), 'episode')}{unselected}{': ' if counts else ''}"
    out.print(indented(Text.assemble(usable, episodes, counts, ".")))
    for line in _describe_decisions(dataset.verdicts):
        out.print(indented(plain(line)))
    if dataset.screening and (is_quick or dataset.screening.screened_clips):
        out.print(indented(plain(_describe_screening(dataset.screening))))
    if dataset.loader_note:
        out.print(indented(plain(dataset.loader_note, "red" if dataset.is_loadable is False else "")))
    if dataset.signals:
        out.print(indented(plain(dataset.signals, "dim")))
    out.print()
    _print_verdicts(out, dataset.verdicts)
    _print_groups(out, dataset.groups)
    _print_causes(out, dataset.causes)
    for correction in (text for cause in dataset.causes for text in cause.corrections):
        out.print(plain(f"{correction}\n"), soft_wrap=True)
    for skipped in dataset.not_checked:
        rules = ", ".join(skipped.rules) if len(skipped.rules) <= 5 else f"{len(skipped.rules)} rules"
        out.print(
            indented(
                plain(
                    f"Not checked in {counted(skipped.episodes, 'episode')}: {rules} ({skipped.reason}).",
                    "dim",
                )
            )
        )
    if dataset.not_checked:
        out.print()


def _describe_decisions(verdicts: Sequence[Verdict]) -> Iterator[str]:
    decided = Counter(verdict.decision for verdict in verdicts if verdict.decision)
    if decided:
        yield f"You have kept {decided['keep']:,} and excluded {decided['exclude']:,}."
    if stale := [verdict.episode_index for verdict in verdicts if verdict.has_stale_decision]:
        yield f"Changed since you reviewed them: {ranges(stale)}. Only their exclusions and cuts still hold."


def _describe_screening(screening: Screening) -> str:
    text = f"{screening.decoded_frames / max(screening.frames, 1):.1%} of {screening.frames:,} frames are decoded."
    if screening.tested_clips:
        text += f" Spot check of {counted(screening.tested_clips, 'clip')} that looked sound: "
        cameras = ", ".join(map(short_camera, screening.blind_cameras))
        blind = f"{screening.missed_clips:,} with a fault, so the screen is not trusted for {cameras}."
        text += blind if screening.missed_clips else "no fault."
    return text + (" `rayqc check` decodes the rest." if screening.screened_clips else "")


def _counts(statuses: Mapping[str, int]) -> Text:
    return Text(", ").join(Text(f"{statuses[each]:,} {each}", COLOURS[each]) for each in STATUSES if statuses.get(each))


def _print_groups(out: Console, groups: Sequence[Group]) -> None:
    if not groups:
        return
    grid = table("group", "episodes", "statuses", "usable", "reasons")
    for group in groups[:_GROUPS]:
        name, usable = "(none)" if group.name is None else group.name, duration(group.usable_hours)
        grid.add_row(
            plain(name),
            plain(group.episodes),
            _counts(group.statuses),
            plain(usable),
            plain(", ".join(group.rules[:3])),
        )
    out.print(indented(grid))
    if len(groups) > _GROUPS:
        out.print(f"  These are the {_GROUPS} worst; --format json has all {len(groups):,}.")
    out.print()


def _print_new_batches(out: Console, batches: Sequence[NewBatch]) -> None:
    for batch in batches:
        held = f"those that the lake held of {', '.join(batch.held_in)}"
        how = f"outnumber {held}, and differ" if batch.is_held else f"differ from {held}"
        out.print(plain(f"New episodes {how}. {batch.dataset}: {batch.description}", "yellow"))
    if not all(batch.is_judged for batch in batches):
        out.print('For this to count in verdicts, give the datasets one [signals] robot = "NAME".')
    if batches:
        out.print()


def _print_verdicts(out: Console, verdicts: Sequence[Verdict]) -> None:
    shown = verdicts
    if len(verdicts) > _EVERY_EPISODE_UP_TO:
        flagged = [verdict for verdict in verdicts if verdict.outcome != "keep"]
        shown = sorted(flagged, key=lambda verdict: -STATUSES.index(verdict.status))[:_WORST_EPISODES]
    if not shown:
        return
    is_flagged = any(verdict.reasons for verdict in shown)
    grid = table("episode", "status", "advice", *(("camera", "time", "reasons") if is_flagged else ()))
    for verdict in shown:
        cells = [
            plain(verdict.episode_index),
            plain(verdict.status, COLOURS[verdict.status]),
            plain(verdict.recommendation + (f" (you: {verdict.decision})" if verdict.decision else "")),
        ]
        if is_flagged:
            has_time = verdict.start_ns is not None and verdict.end_ns is not None
            time = f"{(verdict.start_ns or 0) / 1e9:.1f}-{(verdict.end_ns or 0) / 1e9:.1f} s" if has_time else ""
            cells += [plain(short_camera(verdict.camera)), plain(time), plain(", ".join(verdict.reasons))]
        grid.add_row(*cells)
    out.print(indented(grid))
    if len(shown) < len(verdicts):
        out.print(f"  These are the {len(shown)} worst; the verdicts view has all {len(verdicts):,}.")
    out.print()


def _print_causes(out: Console, causes: Sequence[Cause]) -> None:
    grid = table("severity", "cause", "episodes", "for example, and what to do")
    explained: set[str] = set()
    for cause in causes[:_CAUSES]:
        name = cause.rule + (f" ({cause.variant})" if cause.variant else "")
        cameras = (
            ", ".join(map(short_camera, cause.cameras)) if len(cause.cameras) < 3 else f"{len(cause.cameras)} cameras"
        )
        which = ranges(cause.episodes, 3) + (f" ({len(cause.episodes):,})" if len(cause.episodes) > 9 else "")
        text = plain(cause.example + (f" ({cause.findings - 1} more)" if cause.findings > 1 and not which else ""))
        if cause.severity != "info" and cause.rule not in explained:
            text.append_text(plain(f"\n{cause.remedy}", "dim"))
            explained.add(cause.rule)
        grid.add_row(plain(cause.severity), plain(f"{name}\n{cameras}".strip()), plain(which or "dataset"), text)
    if causes:
        out.print(indented(grid))
        if len(causes) > _CAUSES:
            out.print(f"  ... and {counted(len(causes) - _CAUSES, 'lesser cause')} in the findings view.")
        out.print()


def _print_changes(out: Console, changes: Sequence[Change]) -> None:
    out.print(f"{counted(len(changes), 'verdict')} changed{':' if changes else '.'}")

    def transition(change: Change) -> tuple[str, str, str]:
        return change.dataset, change.before, change.after

    for (dataset, before, after), group in groupby(sorted(changes, key=transition), transition):
        episodes = [change.episode_index for change in group]
        noun = "episode" if len(episodes) == 1 else "episodes"
        out.print(plain(f"  {dataset}: {before} -> {after} for {noun} {ranges(episodes, 12)}"))
    out.print()


def _next_commands(audit: Audit) -> list[str]:
    lake = lake_option(audit.lake)
    if audit.run and audit.run.shard:
        last = "the same command without --shard" if audit.run.is_quick else f"rayqc judge{lake}"
        return [] if audit.errors else [f"Shard {audit.run.shard} is measured. When all are, run: {last}"]
    rule = next(
        (cause.rule for dataset in audit.datasets for cause in dataset.causes if cause.severity != "info"),
        None,
    )
    if rule is None:
        return [f'Next: rayqc sql "from verdicts"{lake}']
    return [
        f"Next: rayqc review{lake}",
        f'      rayqc sql "select episode_index, camera, rule, message from findings"{lake}',
        f"      rayqc rules {rule}",
    ]
