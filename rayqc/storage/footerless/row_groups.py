"""Sorts pages into the columns of whole row groups, and writes the footer that describes them.

Nothing in a page says whose it is. But PyArrow starts each column with a dictionary page, unless it holds booleans, and
the schema says how many values each has in a row.
"""

import io
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
from thriftpy2.protocol.compact import TCompactProtocol

from rayqc.storage.footerless.pages import MAGIC, THRIFT, Page, pages_of
from rayqc.storage.limits import MAX_EPISODE_ROWS
from rayqc.storage.reader import FileReader

_BOOLEAN = 0
_VALUE_BYTES = {1: 4, 2: 8, 4: 4, 5: 8}
"""Of int32, int64, float and double."""
_MOST_PAGES_A_GROUP = 100_000


class Group(NamedTuple):
    rows: int
    columns: list[list[Page]]

    @property
    def end(self) -> int:
        return self.columns[-1][-1].end


class Layout:
    def __init__(self, schema: pa.Schema, values_a_row: Sequence[int]) -> None:
        """`values_a_row` has an item for each leaf of the schema."""
        sink = io.BytesIO()
        pq.write_table(schema.empty_table(), sink, compression="snappy")
        content, self._footer = sink.getvalue(), THRIFT.Footer()
        TCompactProtocol(io.BytesIO(content[-8 - int.from_bytes(content[-8:-4], "little") :])).read_struct(self._footer)
        self._columns = [chunk.metadata for chunk in self._footer.row_groups[0].columns]
        self._widths = values_a_row

    def groups_in(self, file: FileReader) -> Iterator[Group]:
        """Up to the first one that is not whole, or does not fit the schema."""
        coming, ahead = pages_of(file), deque[Page]()
        while True:
            rows = self._count_rows(coming, ahead)
            if not rows or rows > MAX_EPISODE_ROWS:
                return
            columns = []
            for column, width in zip(self._columns, self._widths, strict=True):
                if not (pages := _take_column(coming, ahead, column.physical_type, rows * width)):
                    return
                columns.append(pages)
            yield Group(rows, columns)

    def _count_rows(self, coming: Iterator[Page], ahead: deque[Page]) -> int | None:
        """From a column that lies between two dictionary pages. The pages that this reads go to `ahead`."""
        keyed = [place for place, column in enumerate(self._columns) if column.physical_type != _BOOLEAN]
        rank = next((rank for rank, pair in enumerate(pairwise(keyed)) if pair[0] + 1 == pair[1]), None)
        dictionaries = values = 0
        for page in islice(coming, 0 if rank is None else _MOST_PAGES_A_GROUP):
            assert rank is not None
            ahead.append(page)
            dictionaries += page.is_dictionary
            if dictionaries > rank + 1:
                return values // self._widths[keyed[rank]]
            values += page.values if dictionaries == rank + 1 and not page.is_dictionary else 0
        return None

    def footer(self, groups: Sequence[Group]) -> bytes:
        """To follow the last of `groups`."""
        self._footer.rows = sum(group.rows for group in groups)
        self._footer.row_groups = [
            THRIFT.RowGroup(
                list(map(_chunk, self._columns, group.columns, strict=True)),
                group.end - group.columns[0][0].start,
                group.rows,
            )
            for group in groups
        ]
        stream = io.BytesIO()
        TCompactProtocol(stream).write_struct(self._footer)
        return stream.getvalue() + stream.tell().to_bytes(4, "little") + MAGIC


def _take_column(coming: Iterator[Page], ahead: deque[Page], physical_type: int, values: int) -> list[Page] | None:
    pages: list[Page] = []
    while values > 0 and len(pages) < _MOST_PAGES_A_GROUP:
        page = ahead.popleft() if ahead else next(coming, None)
        if page is None or page.is_dictionary != (not pages and physical_type != _BOOLEAN):
            return None
        # Values of another size would be read as other numbers.
        if (
            page.is_dictionary
            and physical_type in _VALUE_BYTES
            and page.plain_size != page.values * _VALUE_BYTES[physical_type]
        ):
            return None
        values -= 0 if page.is_dictionary else page.values
        pages.append(page)
    return None if values else pages


def _chunk(column: Any, pages: list[Page]) -> Any:
    data = [page for page in pages if not page.is_dictionary]
    metadata = THRIFT.ColumnMetadata(
        physical_type=column.physical_type,
        encodings=column.encodings,
        path=column.path,
        codec=column.codec,
        values=sum(page.values for page in data),
        plain_size=sum(page.plain_size for page in pages),
        stored_size=pages[-1].end - pages[0].start,
        data_offset=data[0].start,
        dictionary_offset=pages[0].start if pages[0].is_dictionary else None,
    )
    return THRIFT.ColumnChunk(0, metadata)
