import json
import os
import re
import shutil
from pathlib import Path

import pytest

import rayqc
from tests.support.helpers import command, measurements, run
from tests.support.sandbox import sealed_network


def test_ray_on_one_cpu_writes_what_threads_write_and_stays_at_home(pristine, tmp_path):
    if not shutil.which("strace"):
        pytest.skip("needs strace")
    home = tmp_path / "home"
    home.mkdir()
    trace = ["strace", "-f", "--seccomp-bpf", "-qq", "-e", "trace=bind,connect,sendto", "-o", "calls.txt"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("RAY_", "XDG_"))}
    with sealed_network(with_route=True) as inside:
        audit = command("check", pristine, "--engine", "ray", "--workers", "1", "--format", "json")
        result = run([*inside.prefix, *trace, *audit], env=environment | {"HOME": str(home)})
    assert (result.code, result.err) == (0, "")
    assert json.loads(result.out)["run"]["engine"] == "ray"

    addresses = set(re.findall(r'inet_(?:addr\(|pton\(AF_INET6, )"([^"]+)"', Path("calls.txt").read_text()))
    assert "127.0.0.1" in addresses
    assert addresses <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
    assert list(home.iterdir()) == []

    rayqc.check(pristine, lake="threads", engine="local")
    assert measurements() == measurements("threads")
