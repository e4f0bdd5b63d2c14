"""Kills a part of a running audit, and compares the lake with that of an undisturbed run."""

import os
import signal
import time
from contextlib import suppress

import duckdb

from tests.support.helpers import command, measurements, rows
from tests.support.sandbox import wait_until
from tests.support.services import HEAD

VICTIMS = ("worker", "node", "driver")


def contents(lake):
    return measurements(lake), rows("from findings", lake=lake), rows("from verdicts", lake=lake)


def audit_with_a_kill(cluster, source, lake, victim, random, within_s):
    """Kills up to `within_s` after the first commit. Returns whether the audit was still at work then."""
    audit = command("check", source, "--lake", lake, "--address", HEAD, "--fail-on", "never")
    driver = cluster.spawn(audit)
    wait_until(lambda: any(lake.glob("containers/*/*.parquet")))
    time.sleep(random.uniform(0, within_s))
    actors = cluster.actors()
    was_at_work = bool(actors) and driver.poll() is None
    if victim == "node":
        cluster.kill_node(random.randrange(len(cluster.nodes)))
        cluster.start_node()
    elif was_at_work:
        with suppress(ProcessLookupError):
            os.kill(driver.pid if victim == "driver" else random.choice(actors), signal.SIGKILL)
    code = driver.wait(240)
    if victim == "driver":
        assert cluster.run(audit).code == 0
    else:
        assert code == 0, driver.log.read_text()
    return was_at_work


def assert_same(lake, expected):
    assert contents(lake) == expected
    assert duckdb.sql(f"select count(*) from '{lake}/frames/*/*/*.parquet'").fetchall() == [(len(expected[0]),)]
