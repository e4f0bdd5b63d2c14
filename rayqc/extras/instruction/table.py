"""The row and the records of the table `answers`."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from rayqc.extras.configured import SubjectWithExtras
from rayqc.measure.table import (
    ClipRecord,
    Table,
    filmed_clips,
)

_LONGEST_TASK = 2000


class AnswerRow(Struct):
    """One model's answer on one subtask. It is all null if it was no use."""

    record_key: int
    episode_index: int
    start_frame: int
    end_frame: int
    model: str
    verdict: str | None
    objects: str | None
    action: str | None
    step_order: str | None


class InstructionRecord(ClipRecord):
    task: str
    models: list[str]
    frames: int
    subtasks: Sequence[tuple[int, int]] = ()
    endpoint: Any = None


def _plan(subject: SubjectWithExtras) -> Iterator[InstructionRecord]:
    source, settings, camera = subject.source, subject.instruction, subject.extras.instruction_camera
    if not settings or not camera:
        return
    from rayqc.extras.instruction.endpoint import api_key

    # Refuses, before any work, what could only fail in a worker.
    api_key(settings)
    tasks = {episode.episode_index: " Then: ".join(episode.tasks) for episode in source.dataset.episodes}
    for clip, path in filmed_clips(source, camera):
        task = tasks.get(clip.episode_index, "")[:_LONGEST_TASK]
        if any(map(str.isalpha, task)):
            # The endpoint is no part of the key: a model gives the same answer wherever it is served.
            key = TABLE.key(source, path, clip, task, settings.models, settings.frames, settings.clip_s)
            yield InstructionRecord(
                TABLE.name, key, path, source.files[path], 1.0, clip, task, settings.models, settings.frames
            )


TABLE = Table("answers", AnswerRow, 1, _plan, "rayqc.extras.instruction.measurer:measure_instruction", is_paid_for=True)
