from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from rayqc.pipeline import run


@pytest.mark.parametrize(
    ("cores", "core_seconds", "address", "engine"),
    [(2, 1e6, None, "local"), (64, 600, None, "local"), (64, 1e6, None, "ray"), (2, 1, "auto", "ray")],
)
def test_auto_takes_ray_only_for_a_cluster_or_a_long_job_on_many_cores(
    monkeypatch, cores, core_seconds, address, engine
):
    monkeypatch.setattr(run, "usable_cores", lambda: cores)
    monkeypatch.setattr(run, "ray_engine", lambda *_: nullcontext(SimpleNamespace(name="ray")))
    with run.start_engine(
        run.Execution(address=address), None, None, [SimpleNamespace(cost_s=core_seconds)]
    ) as started:
        assert started.name == engine
