"""Declares a table once, as a typed record, and derives its Arrow and SQL forms."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Annotated, Any

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq
from msgspec import inspect

from rayqc.errors import BadFileError
from rayqc.storage.reader import FileReader

Float32 = Annotated[float, msgspec.Meta(extra={"arrow": pa.float32()})]
Byte = Annotated[int, msgspec.Meta(extra={"arrow": pa.uint8()})]

# A row group is the least that a query reads, and a row of signals holds whole series.
_GROUP_ROWS, _GROUP_BYTES = 122_880, 32 << 20

_ARROW_TYPES = {
    inspect.BoolType: pa.bool_(),
    inspect.IntType: pa.int64(),
    inspect.FloatType: pa.float64(),
    inspect.StrType: pa.string(),
}
_SQL_TYPES = {
    "uint8": "utinyint",
    "bool": "boolean",
    "int64": "bigint",
    "float": "float",
    "double": "double",
    "string": "varchar",
}


@cache
def arrow_schema(row_type: type) -> pa.Schema:
    return pa.schema(_arrow_type(inspect.type_info(row_type)))


def _arrow_type(info: inspect.Type) -> pa.DataType:
    match info:
        case inspect.Metadata(extra={"arrow": arrow_type}):
            return arrow_type
        case inspect.UnionType(types=types):
            return _arrow_type(next(option for option in types if not isinstance(option, inspect.NoneType)))
        case inspect.ListType(item_type=item):
            return pa.list_(_arrow_type(item))
        case inspect.DictType(key_type=key, value_type=value):
            return pa.map_(_arrow_type(key), _arrow_type(value))
        case inspect.StructType(fields=fields):
            return pa.struct([(field.name, _arrow_type(field.type)) for field in fields])
    return _ARROW_TYPES[type(info)]


def sql_type(arrow_type: pa.DataType) -> str:
    if pa.types.is_list(arrow_type):
        return f"{sql_type(arrow_type.value_type)}[]"
    if pa.types.is_struct(arrow_type):
        return "struct(" + ", ".join(f'"{field.name}" {sql_type(field.type)}' for field in arrow_type) + ")"
    return _SQL_TYPES[str(arrow_type)]


def to_table(row_type: type, rows: Sequence[msgspec.Struct]) -> pa.Table:
    return pa.Table.from_pylist(msgspec.to_builtins(rows), arrow_schema(row_type))


def from_table(row_type: Any, rows: pa.Table | pa.Array) -> list[Any]:
    return msgspec.convert(rows.to_pylist(maps_as_pydicts="strict"), list[row_type])


def parquet_bytes(table: pa.Table) -> bytes:
    # Measured floats neither repeat nor compress, and scan fastest when stored plain.
    repeating = [field.name for field in table.schema if not pa.types.is_floating(field.type)]
    sink = pa.BufferOutputStream()
    pq.write_table(
        table,
        sink,
        compression="snappy",
        use_dictionary=repeating,
        row_group_size=min(_GROUP_ROWS, 1 + len(table) * _GROUP_BYTES // max(table.nbytes, 1)),
    )
    return sink.getvalue().to_pybytes()


@contextmanager
def reading_parquet(file: FileReader) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        file.raise_any_failure()
        cause = " ".join(str(error).split())
        if "magic bytes" in cause:
            cause = "it has no Parquet footer, so it was cut short or never finalised"
        raise BadFileError(cause[:300]) from error
