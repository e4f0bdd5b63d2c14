"""Puts an episode's frames and its task into the space of a local image-text model."""

import numpy as np
import pyarrow as pa

from rayqc.datasets.video.clips import read_pictures
from rayqc.extras.instruction.table import EmbeddingRecord, EmbeddingRow
from rayqc.extras.pretrained import pretrained
from rayqc.measure.table import evenly
from rayqc.storage.reader import FileReader
from rayqc.storage.tables import to_table


def measure_embedding(file: FileReader, record: EmbeddingRecord) -> pa.Table:
    pictures = read_pictures(file, record.clip, evenly(range(record.clip.length or 0), record.frames))
    if not pictures:
        return to_table(EmbeddingRow, [])
    each, text = embed(record.model, [picture[..., ::-1].copy() for picture in pictures.values()], record.task)
    row = EmbeddingRow(record.key, record.clip.episode_index, record.task, each.mean(0).tolist(), text.tolist())
    return to_table(EmbeddingRow, [row])


def embed(name: str, pictures: list[np.ndarray], task: str) -> tuple[np.ndarray, np.ndarray]:
    """A unit vector for each RGB picture, and one for the text that is as long as the model's scale."""
    import torch

    model, processor = pretrained("AutoModel", name), pretrained("AutoProcessor", name)
    # SigLIP was trained on lower-case texts that are padded to one length.
    length = model.config.text_config.max_position_embeddings
    inputs = processor(
        images=pictures,
        text=[task.lower()],
        padding="max_length",
        max_length=length,
        truncation=True,
        return_tensors="pt",
    )
    with torch.inference_mode():
        found = model(**inputs)
        return found.image_embeds.numpy(), (found.text_embeds[0] * model.logit_scale.exp()).numpy()
