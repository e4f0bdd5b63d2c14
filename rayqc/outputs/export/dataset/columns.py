"""Chooses the one type and shape that each column has in the export, from all the files that it is made of."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from rayqc.datasets.files import open_file
from rayqc.datasets.model import BOOKKEEPING_COLUMNS
from rayqc.datasets.rows import is_numeric, nesting
from rayqc.errors import BadFileError, RayqcError
from rayqc.judging.session import Session
from rayqc.outputs.export.dataset.origin import Features, Origin
from rayqc.outputs.export.dataset.provenance import SOURCE_FRAMES
from rayqc.outputs.export.dataset.takes import CHOSEN, Take, keys_of
from rayqc.storage.tables import reading_parquet

NUMERIC_TYPES = {np.dtype(code).name for code in "?bhiqBHIQefd"}

_SAMPLE_ROWS = 16

_log = logging.getLogger("rayqc")

_LAYOUTS = f"""
    select dataset, min(path) as path, arg_min(episode_index, path) as episode_index
    from episode_rows
    join data_files using (dataset, path)
    semi join {CHOSEN} using (dataset, episode_index)
    group by dataset, columns
    order by dataset, path
"""
_SIZES = f"""
    select
        name,
        list_distinct(list(min_width) filter (min_width >= 0) || list(max_width) filter (max_width >= 0)) as widths,
        coalesce(max(greatest(list_max(max), -list_min(min))), 0) as largest
    from feature_summaries
    semi join {CHOSEN} using (dataset, episode_index)
    group by name
"""


class Columns(NamedTuple):
    features: Features
    """What the data files hold, besides the bookkeeping."""
    types: pa.Schema
    """Of those features that are no numbers, and of the columns that are set aside."""

    @property
    def aside(self) -> list[str]:
        """Columns that LeRobot cannot load. They go beside each row's source."""
        return [name for name in self.types.names if name not in self.features]


class _Sample(NamedTuple):
    origin: Origin
    episode_index: int
    rows: pa.Table


def plan_columns(session: Session, origins: Sequence[Origin], takes: Sequence[Take]) -> Columns:
    by_name, chosen = {origin.name: origin for origin in origins}, keys_of(takes)
    samples = [
        _Sample(by_name[row["dataset"]], row["episode_index"], _first_rows(by_name[row["dataset"]], row["path"]))
        for row in session.rows(_LAYOUTS, chosen)
    ]
    sizes = {row["name"]: row for row in session.rows(_SIZES, chosen)}
    signals = {row["feature"] for row in session.rows("select distinct feature from contract")}
    rescaled = {each.feature for take in takes for each in take.edits.rescalings}
    stored: dict[str, list[pa.ChunkedArray]] = defaultdict(list)
    for sample in samples:
        for key in _own_columns(sample):
            stored[key].append(sample.rows[key])

    features, types = {}, []
    for key, columns in stored.items():
        declared = next((origin.features[key] for origin in origins if key in origin.features), {})
        if declared:
            _refuse_lacking(key, samples)
        kinds = [column.type for column in columns if not pa.types.is_null(nesting(column.type)[1])]
        is_everywhere, size = len(columns) == len(samples), sizes.get(key, {})
        shape = _shape(declared, columns, size.get("widths")) if kinds and all(map(is_numeric, kinds)) else None
        if shape and is_everywhere:
            dtype = _widest(kinds, declared.get("dtype"), size.get("largest", np.inf), key in rescaled)
            features[key] = {"names": None} | declared | {"dtype": dtype, "shape": shape}
            continue
        if key in signals and declared:
            raise RayqcError(f"The rows of {key} are not all of one size. Exclude the episodes that differ.")
        types.append(pa.field(key, kind := _common_type(key, kinds)))
        if any(key in origin.cameras for origin in origins) or _is_language(key, declared):
            features[key] = declared
        elif is_everywhere and kind in (pa.string(), pa.large_string()):
            features[key] = {"names": None} | declared | {"dtype": "string", "shape": [1]}
    planned = Columns(features, pa.schema(types))
    _say_what_differs(planned, origins)
    return planned


def _first_rows(origin: Origin, path: str) -> pa.Table:
    try:
        with open_file(origin.source.root, path, origin.source.files[path]) as file, reading_parquet(file):
            parquet = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            return pa.Table.from_batches([next(parquet.iter_batches(_SAMPLE_ROWS, use_threads=False))])
    except BadFileError as error:
        raise RayqcError(f"{origin.source.root}/{path} cannot be read: {error}.") from error


def _own_columns(sample: _Sample) -> Iterator[str]:
    # Old datasets have a column for a video too, which only points into its file.
    videos = {key for key, camera in sample.origin.cameras.items() if camera.dtype == "video"}
    skipped = {*BOOKKEEPING_COLUMNS, *videos, *sample.origin.ignored_cameras}
    return (key for key in sample.rows.column_names if key not in skipped)


def _refuse_lacking(key: str, samples: Sequence[_Sample]) -> None:
    lacking = [sample for sample in samples if key not in sample.rows.column_names]
    having = {sample.origin for sample in samples if key in sample.rows.column_names}
    for origin, episode, _ in lacking:
        if origin not in having:
            raise RayqcError(f"Cannot merge: {origin.name} has no {key}, which {min(o.name for o in having)} has.")
        raise RayqcError(f"Episode {episode} of {origin.name} has no column {key}, which others have. Exclude it.")


def _is_language(key: str, declared: dict[str, Any]) -> bool:
    return declared.get("dtype") == "language" or (bool(declared) and key.startswith("language_"))


def _shape(declared: dict[str, Any], columns: Sequence[pa.ChunkedArray], widths: list[int] | None) -> list[int] | None:
    """The declared one if the rows fit it. None if they differ in size."""
    shapes = [_shape_of(given[0]) for column in columns if len(given := column.drop_null())]
    sizes = set(widths or map(prod, shapes))
    stated = declared.get("shape")
    stated = stated if isinstance(stated, list) and all(type(size) is int and size > 0 for size in stated) else None
    if len(sizes) > 1 or 0 in sizes:
        return None
    for shape in (stated, *shapes):
        if shape and sizes <= {prod(shape)}:
            return shape
    return list(sizes) or None


def _shape_of(cell: pa.Scalar) -> list[int]:
    shape, value = [], cell.as_py()
    while isinstance(value, list):
        shape.append(len(value))
        value = value[0] if value else None
    return shape or [1]


def _widest(kinds: Sequence[pa.DataType], declared: Any, largest: float, is_rescaled: bool) -> str:
    """A type that holds every value. Whole numbers join the floats that can hold them."""
    dtypes = {np.dtype(nesting(kind)[1].to_pandas_dtype()) for kind in kinds}
    dtypes |= {np.dtype(declared)} if isinstance(declared, str) and declared in NUMERIC_TYPES else set()
    floats = [dtype for dtype in dtypes if dtype.kind == "f"]
    if floats and largest < 2 ** np.finfo(np.result_type(*floats)).nmant:
        dtypes = set(floats)
    return str(np.result_type(*dtypes, *([np.float32] if is_rescaled else [])).name)


def _common_type(key: str, kinds: Sequence[pa.DataType]) -> pa.DataType:
    plain = [kind.value_type if pa.types.is_dictionary(kind) else kind for kind in kinds] or [pa.null()]
    try:
        return pa.unify_schemas([pa.schema([(key, kind)]) for kind in plain], promote_options="permissive").types[0]
    except pa.ArrowException as error:
        raise RayqcError(
            f"The column {key} is stored as {' and as '.join(sorted(set(map(str, plain))))}, which no one type holds."
        ) from error


def _say_what_differs(columns: Columns, origins: Sequence[Origin]) -> None:
    if columns.aside:
        _log.warning(
            "LeRobot cannot load these columns, or only some episodes have them. They are in %s/: %s.",
            SOURCE_FRAMES,
            ", ".join(columns.aside),
        )
    for origin in origins:
        known = {*columns.features, *columns.aside, *BOOKKEEPING_COLUMNS, *origin.cameras, *origin.ignored_cameras}
        if absent := [key for key in origin.features if key not in known]:
            _log.warning(
                "%s declares features that no row holds: %s. They are left out.", origin.name, ", ".join(absent)
            )
