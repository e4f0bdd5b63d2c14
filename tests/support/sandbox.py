"""A network namespace of the tests' own, so that nothing started in it can reach or be reached from outside."""

import os
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

# An address and a route that lead nowhere, so that a program which prefers them to loopback shows it.
_SETUP = """
ip link set lo up
ip link add outer type veth peer name end
ip addr add 192.0.2.2/24 dev outer
ip link set outer up
ip link set end up
ip route add default via 192.0.2.1
echo ready
exec sleep infinity
"""


class Sandbox:
    def __init__(self, holder):
        self._namespace = Path(f"/proc/{holder}/ns/net").readlink()
        self.prefix = ["nsenter", f"--net=/proc/{holder}/ns/net"]

    def processes(self):
        """The command line of each process inside, by id. Only this sandbox's users put any there."""
        found = {}
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if (folder / "ns/net").readlink() == self._namespace:
                    found[int(folder.name)] = (folder / "cmdline").read_bytes().replace(b"\0", b" ").decode()
        return found

    def close(self):
        assert self._namespace != Path("/proc/self/ns/net").readlink()
        while inside := self.processes():
            for process in inside:
                with suppress(ProcessLookupError):
                    os.kill(process, signal.SIGKILL)
            time.sleep(0.05)


@contextmanager
def sealed_network(with_route=False):
    if (
        not all(map(shutil.which, ("unshare", "nsenter", "ip")))
        or subprocess.run(["unshare", "--net", "true"], capture_output=True).returncode
    ):
        pytest.skip("needs root, util-linux and iproute2")
    setup = _SETUP if with_route else "ip link set lo up; echo ready; exec sleep infinity"
    with subprocess.Popen(["unshare", "--net", "sh", "-ec", setup], stdout=subprocess.PIPE) as holder:
        try:
            assert holder.stdout.readline() == b"ready\n"
            yield Sandbox(holder.pid)
        finally:
            Sandbox(holder.pid).close()


def wait_until(condition, timeout_s=90):
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return result
