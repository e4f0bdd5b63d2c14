import json
import os
import sys
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest

import rayqc
from rayqc.judging.rulebook import Rulebook
from tests.support.helpers import cli, column, rows, run
from tests.support.lakes import small


@pytest.fixture(scope="module")
def lake(tmp_path_factory):
    folder = tmp_path_factory.mktemp("session")
    rayqc.check(small(folder / "robot"), lake=folder / "it's [a] lake", settings={"cameras.top.blur.max_lap_var": 1e5})
    return folder / "it's [a] lake"


@pytest.mark.parametrize(
    "query",
    [
        "/* don't keep */ select status from verdicts",
        "select status from verdicts where '--' <> $$it's$$",
        'select status from (select 1), main."VERDICTS"',
        "with verdicts as (from verdicts) select status from verdicts",
        "select status from query_table('verdicts')",
        "select status from verdicts where blur.min_duration_s(dataset) > 0",
        "/* it's é */ create table mine as from verdicts; select status from mine",
        "select 'WARN' from (pivot verdicts on status using count(*) group by episode_index)",
    ],
)
def test_any_way_of_naming_a_view_finds_it(lake, query):
    assert column(query, lake=lake) == ["WARN"] * 3


@pytest.mark.parametrize("query", ["show all tables", "from information_schema.tables", "from duckdb_views()"])
def test_every_view_is_listed(lake, query):
    assert "frame_metrics" in {value for row in rows(query, lake=lake) for value in row if isinstance(value, str)}


@pytest.mark.parametrize("options", [[], ["--set", "blur.max_lap_var=1e5"]], ids=["saved", "afresh"])
def test_a_dump_gives_plain_duckdb_every_view(lake, options):
    printed = cli("sql", "--dump", "--lake", lake, *options)
    assert cli("sql", "--dump", "--lake", lake, "--output", "views.sql", *options).code == 0
    assert Path("views.sql").read_text() == printed.out
    views = [name for name, sql in Rulebook().views.items() if "create macro" not in sql]
    counts = " union all ".join(f"select '{name}', count(*) from {name}" for name in views)
    program = "import duckdb, json; duckdb.sql(open('views.sql').read()); "
    program += f"print(json.dumps(duckdb.sql({counts!r}).fetchall()))"
    plain = run([sys.executable, "-c", program])
    assert dict(json.loads(plain.out)) == dict(rows(counts, lake=lake, settings=options[1:]))


def test_sql_takes_a_query_or_a_dump(lake):
    assert [cli("sql", *words, "--lake", lake).code for words in ([], ["from verdicts", "--dump"])] == [2, 2]


@pytest.mark.parametrize("kind", [pa.table, pd.DataFrame])
def test_a_query_joins_the_users_own_table(lake, kind):
    shifts = kind({"episode_index": [2, 0], "shift": ["late", "early"]})
    query = "select shift, status from verdicts join shifts using (episode_index) order by episode_index"
    assert rows(query, lake=lake, tables={"shifts": shifts}) == [("early", "WARN"), ("late", "WARN")]


@pytest.mark.parametrize(
    ("tables", "message"), [({"Episodes": pa.table({"a": [1]})}, "another name"), ({"mine": 3}, "mine")]
)
def test_a_table_that_cannot_be_joined_is_named(lake, tables, message):
    with pytest.raises(rayqc.RayqcError, match=message):
        rayqc.sql("from verdicts", lake=lake, tables=tables)


def test_a_slurm_job_limits_duckdb_and_the_workers(lake):
    job = {"SLURM_MEM_PER_NODE": "2048", "SLURM_CPUS_ON_NODE": "1"}
    program = f"""import rayqc, rayqc.machine
limit = rayqc.sql("select parse_formatted_bytes(current_setting('memory_limit'))", lake={str(lake)!r})[0][0]
print(limit, rayqc.machine.usable_cores())"""
    limit, cores = map(int, run([sys.executable, "-c", program], env=os.environ | job).out.split())
    assert (2**29 < limit <= 2**30, cores) == (True, 1)
