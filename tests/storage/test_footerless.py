"""`RAYQC_FUZZ_ROUNDS` makes the fuzzing longer."""

import io
import os
import random
import time
import tracemalloc
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from rayqc.storage.footerless.row_groups import Layout
from rayqc.storage.reader import FileReader

LENGTHS = (5, 1, 40, 9)
WIDTHS = [1, 3, 4, 1, 1, 1, 1, 1, 1, 1]


def take(number, rows):
    dice = np.random.default_rng(number)
    return pa.table(
        {
            "first_flag": dice.random(rows) < 0.5,
            "state": pa.array(dice.random((rows, 3)).tolist(), pa.list_(pa.float32(), 3)),
            "grid": pa.array(dice.integers(9, size=(rows, 2, 2)).tolist(), pa.list_(pa.list_(pa.int8()))),
            "done": dice.random(rows) < 0.5,
            "image": [{"bytes": dice.bytes(30), "path": None} for _ in range(rows)],
            "half": dice.random(rows).astype(np.float16),
            "count": dice.integers(9, size=rows).astype(np.uint16),
            "index": np.arange(rows),
            "last_flag": dice.random(rows) < 0.5,
        }
    )


TAKES = [take(number, rows) for number, rows in enumerate(LENGTHS)]
LAYOUT = Layout(TAKES[0].schema, WIDTHS)


def written(**options):
    """The file, and where each row group ends."""
    sink, ends = io.BytesIO(), []
    with pq.ParquetWriter(sink, TAKES[0].schema, **options) as writer:
        for each in TAKES:
            writer.write_table(each)
            ends.append(sink.tell())
    return sink.getvalue(), ends


def recovered(content, layout=LAYOUT):
    file = FileReader(io.BytesIO(content), "any", len(content), reads_ahead=False)
    if not (groups := list(layout.groups_in(file))):
        return []
    file.end_with(groups[-1].end, layout.footer(groups))
    return pq.ParquetFile(file).read(use_threads=False).to_pylist()


def test_a_file_cut_at_any_byte_gives_its_whole_row_groups_and_no_other_row():
    content, ends = written()
    expected = [[row for each in TAKES[:count] for row in each.to_pylist()] for count in range(len(TAKES) + 1)]
    for size in range(ends[-1] + 50):
        assert recovered(content[:size]) == expected[sum(end <= size for end in ends)], size


@pytest.mark.parametrize("version", ["1.0", "2.0"])
def test_columns_of_many_pages_that_outgrow_their_dictionary_come_back(version):
    options = {
        "data_page_size": 16,
        "dictionary_pagesize_limit": 16,
        "write_batch_size": 4,
        "data_page_version": version,
    }
    assert recovered(written(**options)[0]) == pa.concat_tables(TAKES).to_pylist()


def test_a_schema_that_is_not_the_files_gives_nothing():
    doubles = TAKES[0].schema.set(1, pa.field("state", pa.list_(pa.float64(), 3)))
    for layout in (Layout(doubles, WIDTHS), Layout(TAKES[0].schema, [1, 4, *WIDTHS[2:]])):
        assert recovered(written()[0], layout) == []


def test_any_damage_ends_quickly_and_in_little_memory():
    content, dice, slowest_s = written()[0], random.Random(0), 0
    tracemalloc.start()
    try:
        for _ in range(int(os.environ.get("RAYQC_FUZZ_ROUNDS", 300))):
            damaged, started = bytearray(content), time.process_time()
            for _ in range(dice.randint(1, 4)):
                start, size = dice.randrange(len(damaged)), dice.choice([1, 1, 5, 20_000])
                damaged[start : start + dice.choice([0, size])] = dice.choice(
                    [dice.randbytes(size), dice.randbytes(1) * size]
                )
                damaged += b"\0"
            with suppress(pa.ArrowException, OSError, UnicodeDecodeError):
                assert len(recovered(bytes(damaged))) <= sum(LENGTHS)
            slowest_s = max(slowest_s, time.process_time() - started)
        assert (slowest_s < 5, tracemalloc.get_traced_memory()[1] < 50e6) == (True, True)
    finally:
        tracemalloc.stop()
