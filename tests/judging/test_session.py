import json
import sys
from pathlib import Path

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
