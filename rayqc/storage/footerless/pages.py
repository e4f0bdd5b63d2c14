"""Walks a Parquet file's page headers from its first byte."""

import io
import struct
from collections.abc import Iterator
from importlib.resources import files
from typing import Any, NamedTuple

import thriftpy2
from thriftpy2.protocol.compact import TCompactProtocol
from thriftpy2.thrift import TException

from rayqc.storage.reader import FileReader

MAGIC = b"PAR1"
THRIFT: Any = thriftpy2.load_fp(io.StringIO((files(__package__) / "parquet.thrift").read_text()), "parquet_thrift")

_DATA, _DICTIONARY, _DATA_V2 = 0, 2, 3
_LONGEST_HEADER = 16 << 10
# Snappy cannot do better. A header that claims more would only make the reader allocate it.
_MOST_COMPRESSION = 32


class Page(NamedTuple):
    start: int
    end: int
    is_dictionary: bool
    values: int
    plain_size: int


def pages_of(file: FileReader) -> Iterator[Page]:
    """Up to the first one that is not whole."""
    file.seek(0)
    start = len(MAGIC) if file.read(len(MAGIC)) == MAGIC else file.size
    while page := _page_at(file, start):
        yield page
        start = page.end


def _page_at(file: FileReader, start: int) -> Page | None:
    file.seek(start)
    stream, header = io.BytesIO(file.read(_LONGEST_HEADER)), THRIFT.PageHeader()
    try:
        TCompactProtocol(stream).read_struct(header)
    except TException, TypeError, ValueError, OverflowError, RecursionError, struct.error:
        return None
    values = {_DATA: header.data, _DICTIONARY: header.dictionary, _DATA_V2: header.data_v2}.get(header.kind)
    if values is None or None in (values.count, header.plain_size, header.stored_size):
        return None
    end, is_dictionary = start + stream.tell() + header.stored_size, header.kind == _DICTIONARY
    is_sane = 0 <= header.plain_size <= _MOST_COMPRESSION * header.stored_size and values.count >= (not is_dictionary)
    return Page(start, end, is_dictionary, values.count, header.plain_size) if is_sane and end <= file.size else None
