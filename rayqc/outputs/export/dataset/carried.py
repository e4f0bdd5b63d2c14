"""What an export takes over from its sources' info.json and episode tables."""

import json
import logging
import re
from collections.abc import Iterable
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from rayqc.datasets.lerobot import v2, v3
from rayqc.datasets.values import whole
from rayqc.outputs.export.dataset.origin import Origin
from rayqc.outputs.export.dataset.plan import Plan

SOURCES = "source"
"""The folder for what is only true in a source's own numbering."""

_REBUILT_INFO = re.compile(
    r"codebase_version|robot_type|total_(episodes|frames|tasks|videos|chunks)|chunks_size|(data|video)_files_size_in_mb"
    r"|fps|splits|(data|video)_path|features"
)
_REBUILT_FIELDS = re.compile(
    r"episode_index|tasks|length|dataset_(from|to)_index|__index_level_0__"
    r"|(data|meta/episodes|videos/.+)/(chunk|file)_index|videos/.+/(from|to)_timestamp"
)
_STATISTIC = re.compile(r"stats/(.+)/(min|max|mean|std|count|q(01|10|50|90|99))")

_log = logging.getLogger("rayqc")


def own_info(plan: Plan) -> tuple[dict[str, Any], set[str]]:
    """The further keys of info.json, and the sources that lose something of theirs by it."""
    info: dict[str, Any] = {}
    losing = set()
    for name, origin in plan.origins.items():
        lost = ["robot_type"] * (origin.dataset.robot_type != plan.first.dataset.robot_type)
        for key, value in origin.info.items():
            if _REBUILT_INFO.fullmatch(key):
                continue
            if _is_by_episode(value, origin) and not plan.keeps_numbers and isinstance(info.setdefault(key, {}), dict):
                # An entry may hold frame numbers, so it follows only an episode that has kept its rows.
                own = [piece for piece in plan.pieces if piece.dataset == name]
                info[key] |= {str(p.episode_index): value[str(p.source_episode)] for p in own if p.has_source_rows}
                has_more = len(value) > len(origin.dataset.episodes)
                lost += [key] * (has_more or not all(piece.has_source_rows for piece in own))
            elif key == "tools" and isinstance(value, list) and isinstance(info.get(key), list):
                info[key] = info[key] + [tool for tool in value if tool not in info[key]]
            elif info.setdefault(key, value) != value:
                lost.append(key)
        if lost:
            losing.add(name)
            _log.warning(
                "These keys of %s's info.json do not hold for all of the export: %s. See %s/ for the original.",
                name,
                ", ".join(lost),
                SOURCES,
            )
    return info, losing


def _is_by_episode(value: Any, origin: Origin) -> bool:
    return isinstance(value, dict) and all(str(each.episode_index) in value for each in origin.dataset.episodes)


def episode_fields(plan: Plan) -> list[dict[str, Any]]:
    """For each piece, the episode table's own columns, such as success or body_source."""
    by_source = {name: _fields_by_episode(origin) for name, origin in plan.origins.items()}
    fields = [dict(by_source[piece.dataset].get(piece.source_episode, {})) for piece in plan.pieces]
    keys = list(dict.fromkeys(key for own in fields for key in own))
    if mixed := [key for key in keys if not _fits_a_column([own.get(key) for own in fields])]:
        _log.warning("These episode fields have no one type, and are stored as JSON text: %s.", ", ".join(mixed))
        for own in fields:
            own |= {key: json.dumps(own[key], default=str) for key in mixed if key in own}
    if (named := [key for key in keys if key != "is_piece"]) and not all(p.has_source_rows for p in plan.pieces):
        _log.warning("These episode fields still describe the whole source episode: %s.", ", ".join(named))
    if any(piece.is_cut for piece in plan.pieces):
        for own, piece in zip(fields, plan.pieces, strict=True):
            own["is_piece"] = piece.is_cut or own.get("is_piece") is True
    return fields


def _fields_by_episode(origin: Origin) -> dict[int, dict[str, Any]]:
    depth = {key for key, camera in origin.cameras.items() if camera.is_depth}

    def is_own(column: str) -> bool:
        statistic = _STATISTIC.fullmatch(column)
        return statistic[1] in depth if statistic else not _REBUILT_FIELDS.fullmatch(column)

    metadata = origin.metadata
    rows: Iterable[dict[str, Any]]
    if origin.dataset.version.startswith("v3"):
        paths = v3.episode_files(metadata)
        tables = (metadata.parquet(path, lambda column: column == "episode_index" or is_own(column)) for path in paths)
        rows = (row for table in tables if table for row in table.to_pylist())
    else:
        rows = metadata.json_lines(v2.EPISODES) if v2.EPISODES in metadata.files else []
    fields: dict[int, dict[str, Any]] = {}
    for row in rows:
        # Of two rows with one number, the first counts, as in the audit.
        if (number := whole(row.get("episode_index"))) is not None and number not in fields:
            fields[number] = {key: value for key, value in row.items() if is_own(key)}
    return fields


def _fits_a_column(values: list[Any]) -> bool:
    try:
        pq.write_table(pa.table({"any": pa.array(values)}), pa.MockOutputStream())
    except pa.ArrowException, OverflowError, UnicodeError:
        return False
    return True
