"""Decodes the pictures that a data file embeds, with the interface of a video."""

from collections.abc import Iterator
from fractions import Fraction

import av
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from rayqc.datasets.video.decoding import DECODER_OPTIONS, Timeline, check_picture_size
from rayqc.errors import BadFileError
from rayqc.storage.reader import FileReader
from rayqc.storage.tables import reading_parquet

_CODECS = {b"\x89P": "png", b"\xff\xd8": "mjpeg", b"BM": "bmp", b"II": "tiff", b"MM": "tiff", b"RI": "webp"}
_ROWS_AT_ONCE = 16


class EmbeddedImages:
    """One column of pictures. A position is a row of the file, and rows are one tick apart."""

    def __init__(self, file: FileReader, column: str, fps: float) -> None:
        self.file = file
        self.time_base = 1 / Fraction(fps).limit_denominator(100_000)
        self.damage: dict[int, str] = {}
        self._column = column
        with reading_parquet(file):
            # With a buffer, Arrow reads page by page instead of holding a whole column chunk.
            self._parquet = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            if column not in self._parquet.schema_arrow.names:
                raise BadFileError(f"it has no column {column}")
            self._episodes = self._parquet.read(["episode_index"], use_threads=False).columns
        layout = self._parquet.metadata
        self._group_starts = np.cumsum([0] + [layout.row_group(i).num_rows for i in range(layout.num_row_groups)])
        self.timeline = Timeline(np.arange(layout.num_rows), list(range(layout.num_rows)), layout.num_rows, 1.0)
        self._decoders: dict[str, av.VideoCodecContext] = {}
        self._cells: Iterator[tuple[int, pa.Scalar]] = iter(())
        self._cursor = -1

    def close(self) -> None:
        self.file.close()

    def span_s(self, episode_index: int) -> tuple[float, float]:
        """Where an episode's rows start and end, as times in the file."""
        first, last = 0, len(self.timeline.pts)
        if self._episodes:
            with reading_parquet(self.file):
                rows = np.flatnonzero(pc.equal(self._episodes[0], episode_index).fill_null(False).to_numpy())
            first, last = (int(rows[0]), int(rows[-1]) + 1) if len(rows) else (0, 0)
        return float(first * self.time_base), float(last * self.time_base)

    def frames(self, start: int, end: int) -> Iterator[tuple[int, av.VideoFrame]]:
        if start >= end:
            return
        group = int(np.searchsorted(self._group_starts, start, "right")) - 1
        if not self._group_starts[group] <= self._cursor <= start:
            self._cells = self._read_cells(group)
        for position, cell in self._cells:
            self._cursor = position + 1
            if position >= start:
                try:
                    yield position, self._decode(cell.as_py())
                except (av.FFmpegError, BadFileError) as error:
                    self.damage[position] = getattr(error, "strerror", None) or str(error)
            if self._cursor >= end:
                return

    def _read_cells(self, first_group: int) -> Iterator[tuple[int, pa.Scalar]]:
        for group in range(first_group, len(self._group_starts) - 1):
            position = int(self._group_starts[group])
            try:
                with reading_parquet(self.file):
                    for batch in self._parquet.iter_batches(_ROWS_AT_ONCE, [group], [self._column], use_threads=False):
                        yield from enumerate(batch.column(0), position)
                        position += len(batch)
            except BadFileError as error:
                self.damage[position] = str(error)

    def _decode(self, cell: object) -> av.VideoFrame:
        content = cell.get("bytes") if isinstance(cell, dict) else cell
        if not isinstance(content, bytes) or content[:2] not in _CODECS:
            raise BadFileError("the row holds no PNG, JPEG, BMP, TIFF or WebP bytes")
        codec = _CODECS[content[:2]]
        if codec not in self._decoders:
            decoder = av.VideoCodecContext.create(codec, "r")
            assert isinstance(decoder, av.VideoCodecContext)
            decoder.thread_count, decoder.options = 1, {**DECODER_OPTIONS}
            self._decoders[codec] = decoder
        packet = av.Packet(content)
        # Otherwise the PNG decoder adds each picture to the one before, as in an animation.
        packet.is_keyframe = True
        frames = self._decoders[codec].decode(packet)
        if not frames:
            raise BadFileError("the picture is incomplete")
        check_picture_size(frames[0].width, frames[0].height)
        return frames[0]
