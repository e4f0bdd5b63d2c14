"""Batches as Arrow tables, which is how they travel through Ray Data: one typed row a record."""

from collections.abc import Iterator, Sequence
from pkgutil import resolve_name

import pyarrow as pa

from rayqc.pipeline.plan import Batch
from rayqc.storage.location import Location
from rayqc.storage.tables import arrow_schema, from_table, to_table

_PLACE = ("dataset", "root", "folder")


def to_blocks(batches: Sequence[Batch]) -> Iterator[pa.Table]:
    """All have one schema, with a column for each type of record, named as it is imported."""
    kinds = {kind: pa.struct(arrow_schema(kind)) for kind in dict.fromkeys(type(b.records[0]) for b in batches)}
    for batch in batches:
        count, place = len(batch.records), (batch.dataset, batch.root.url, batch.folder)
        columns = {name: pa.repeat(value, count) for name, value in zip(_PLACE, place, strict=True)}
        for kind, struct in kinds.items():
            is_own = kind is type(batch.records[0])
            rows = to_table(kind, batch.records).to_struct_array() if is_own else pa.nulls(count, struct)
            columns[f"{kind.__module__}:{kind.__name__}"] = rows
        yield pa.table(columns)


def from_block(block: pa.Table) -> Batch:
    dataset, root, folder = (block[name][0].as_py() for name in _PLACE)
    (kind,) = (name for name in block.column_names if name not in _PLACE and not block[name].null_count)
    return Batch(dataset, Location(root), folder, from_table(resolve_name(kind), block[kind].combine_chunks()))
