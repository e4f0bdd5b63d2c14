import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

import rayqc
from tests.support.helpers import command, run


def test_a_check_runs_where_neither_the_installation_nor_the_cache_can_be_written(pristine, tmp_path):
    if not shutil.which("unshare") or subprocess.run(["unshare", "--mount", "true"], capture_output=True).returncode:
        pytest.skip("needs root and util-linux")
    home = tmp_path / "home"
    home.mkdir()
    folders = (shlex.quote(str(folder)) for folder in (Path(rayqc.__file__).parent, home))
    script = "".join(f"mount --bind -o ro {folder} {folder} && " for folder in folders) + 'exec "$@"'
    environment = {
        name: value for name, value in os.environ.items() if name not in ("XDG_CACHE_HOME", "NUMBA_CACHE_DIR")
    }
    audit = ["unshare", "--mount", "sh", "-c", script, "-", *command("check", pristine)]
    result = run(audit, env=environment | {"HOME": str(home)})
    assert (result.code, "3 PASS" in result.out) == (0, True), result.err
