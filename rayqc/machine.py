"""The cores and memory that this process may use, which a container or a Slurm job can limit."""

import os
from functools import cache


@cache
def _duckdb_defaults() -> tuple[int, int]:
    """DuckDB reads the limits of control groups and of Slurm, and takes 80% of that memory."""
    import duckdb

    query = "select current_setting('threads'), parse_formatted_bytes(current_setting('memory_limit'))"
    with duckdb.connect() as connection:
        ((threads, memory_limit),) = connection.execute(query).fetchall()
    return threads, memory_limit


def usable_cores() -> int:
    return min(os.process_cpu_count() or 1, _duckdb_defaults()[0])


def usable_bytes() -> int:
    return _duckdb_defaults()[1] * 5 // 4
