"""Runs the instruction check: on threads of the driver, so that one budget and one key serve every call."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import closing

from msgspec.structs import replace

from rayqc.errors import RayqcError
from rayqc.extras.instruction.settings import InstructionSettings
from rayqc.extras.instruction.table import InstructionRecord
from rayqc.lake.runs import Manifest
from rayqc.measure.table import ClipRecord
from rayqc.pipeline.plan import Batch
from rayqc.pipeline.progress import Progress
from rayqc.pipeline.run import record_failures, unstored
from rayqc.pipeline.threads import ThreadEngine
from rayqc.storage.location import Location

_log = logging.getLogger("rayqc")


def ask_models(
    lake: Location,
    group: Batch,
    settings: InstructionSettings,
    subtasks: Mapping[int, Sequence[tuple[int, int]]],
    manifest: Manifest,
) -> None:
    from rayqc.extras.instruction.endpoint import Endpoint

    endpoint = Endpoint(settings, settings.max_calls - manifest.model_calls)
    # The local model has cleared the episodes that have no subtasks.
    group = replace(
        group, records=[r for r in group.records if isinstance(r, ClipRecord) and r.clip.episode_index in subtasks]
    )
    budget, batches = endpoint.calls_left, []
    for record in group.records[: max(budget, 0)]:
        assert isinstance(record, InstructionRecord)
        record.endpoint, record.subtasks = endpoint, list(subtasks[record.clip.episode_index])
        # An answer is paid for, so each episode is committed by itself.
        batches.append(Batch(group.dataset, group.root, group.folder, [record]))
    causes: dict[int, str] = {}
    tracebacks: dict[int, str] = {}
    if batches:
        with closing(ThreadEngine(lake, settings.parallel_calls).run(batches, Progress(0, False))) as outcomes:
            for outcome in outcomes:
                if outcome.fatal:
                    raise RayqcError(f"{outcome.fatal}.")
                causes |= outcome.failures
                tracebacks |= outcome.tracebacks
    manifest.model_calls += budget - endpoint.calls_left
    left = [record for undone in unstored(lake, [group]) for record in undone.records]
    manifest.records_stored += len(group.records) - len(left)
    failed = [record for record in left if record.key in causes]
    record_failures(lake, [Batch(group.dataset, group.root, group.folder, failed)], causes, tracebacks, manifest)
    if len(left) > len(failed) and not failed:
        _log.warning(
            "%s: %s episodes are left to ask about after instruction.max_calls = %s. The same command goes on.",
            *(group.dataset, f"{len(left):,}", settings.max_calls),
        )
