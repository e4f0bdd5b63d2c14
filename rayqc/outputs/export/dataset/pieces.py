"""An episode of the export: which rows of which source episode it holds."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from rayqc.outputs.export.dataset.takes import Take
from rayqc.outputs.export.dataset.timing import grid_positions
from rayqc.outputs.export.repairs.edits import Edits


class Piece(Struct):
    episode_index: int
    first_index: int
    dataset: str
    source_episode: int
    path: str
    source_length: int
    start: int
    end: int
    positions: list[float] | None
    """If it is resampled: where each row lies among the source's, counted from `start`."""
    edits: Edits

    @property
    def key(self) -> tuple[str, int]:
        return self.dataset, self.source_episode

    @property
    def length(self) -> int:
        return self.end - self.start if self.positions is None else len(self.positions)

    @property
    def is_cut(self) -> bool:
        return self.end - self.start < self.source_length

    @property
    def has_source_rows(self) -> bool:
        """Whether frame numbers of the source still hold."""
        return not self.is_cut and self.positions is None

    @property
    def nearest_rows(self) -> NDArray[np.int64]:
        """For each row, the source episode's row that it is, or is nearest to."""
        places = np.arange(self.length) if self.positions is None else np.rint(self.positions).astype(np.int64)
        return self.start + places

    def picture_rows(self, recorded_camera: str) -> NDArray[np.int64]:
        return self.nearest_rows + self.edits.lags.get(recorded_camera, 0)


def numbered_pieces(takes: Sequence[Take]) -> Iterator[Piece]:
    number = first_index = 0
    for take in takes:
        for start, end in take.spans:
            positions = None if take.times is None else grid_positions(take.times[start:end], take.fps)
            piece = Piece(number, first_index, *take.key, take.path, take.rows, start, end, positions, take.edits)
            number, first_index = number + 1, first_index + piece.length
            yield piece
