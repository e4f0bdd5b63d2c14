"""The rows and the records of the tables `answers` and `embeddings`."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from rayqc.datasets.model import Clip
from rayqc.extras.configured import SubjectWithExtras
from rayqc.measure.table import (
    ClipRecord,
    Table,
    filmed_clips,
)
from rayqc.storage.tables import Float32

_LONGEST_TASK = 2000
_SECONDS_PER_EMBEDDING = 0.4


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


class EmbeddingRow(Struct):
    """An episode's frames and its task, as the local model has them. Their inner product is the model's logit."""

    record_key: int
    episode_index: int
    task: str
    picture: list[Float32]
    text: list[Float32]


class EmbeddingRecord(ClipRecord):
    task: str
    model: str
    frames: int


def _tasked_clips(subject: SubjectWithExtras) -> Iterator[tuple[Clip, str, str]]:
    """Each with its path and its task."""
    tasks = {episode.episode_index: " Then: ".join(episode.tasks) for episode in subject.source.dataset.episodes}
    for clip, path in filmed_clips(subject.source, subject.extras.instruction_camera or ""):
        task = tasks.get(clip.episode_index, "")[:_LONGEST_TASK]
        if any(map(str.isalpha, task)):
            yield clip, path, task


def _plan_answers(subject: SubjectWithExtras) -> Iterator[InstructionRecord]:
    source, settings = subject.source, subject.instruction
    if not settings or not settings.endpoint:
        return
    from rayqc.extras.instruction.endpoint import api_key

    # Refuses, before any work, what could only fail in a worker.
    api_key(settings)
    for clip, path, task in _tasked_clips(subject):
        # The endpoint is no part of the key: a model gives the same answer wherever it is served.
        key = ANSWERS.key(source, path, clip, task, settings.models, settings.frames, settings.clip_s)
        yield InstructionRecord(
            ANSWERS.name, key, path, source.files[path], 1.0, clip, task, settings.models, settings.frames
        )


def _plan_embeddings(subject: SubjectWithExtras) -> Iterator[EmbeddingRecord]:
    source, settings = subject.source, subject.instruction
    if not settings or not (model := settings.image_text_model):
        return
    cost_s = settings.frames * _SECONDS_PER_EMBEDDING
    for clip, path, task in _tasked_clips(subject):
        key = EMBEDDINGS.key(source, path, clip, task, model, settings.frames)
        yield EmbeddingRecord(
            EMBEDDINGS.name, key, path, source.files[path], cost_s, clip, task, model, settings.frames
        )


EMBEDDINGS = Table(
    "embeddings", EmbeddingRow, 1, _plan_embeddings, "rayqc.extras.instruction.embedding:measure_embedding"
)
ANSWERS = Table(
    "answers", AnswerRow, 1, _plan_answers, "rayqc.extras.instruction.measurer:measure_instruction", is_paid_for=True
)
