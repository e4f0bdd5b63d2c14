"""A real Ray cluster and a real S3 server, as processes in a sandbox."""

import json
import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.helpers import command, run
from tests.support.sandbox import sealed_network, wait_until

HEAD = "127.0.0.1:6379"
SECRET_KEY = "never-in-a-lake-or-log"


class Services:
    def __init__(self, sandbox, folder):
        self.sandbox, self.folder = sandbox, Path(folder)
        self.nodes = []
        self._started = 0
        (self.folder / "ray_bootstrap_config.yaml").write_text("{}")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("RAY_", "AWS_"))}
        self.environment = inherited | {
            "HOME": str(self.folder),
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "RAY_TMPDIR": str(self.folder),
            "RAY_AUTH_TOKEN": secrets.token_hex(16),
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_worker_niceness": "0",
            "RAY_health_check_period_ms": "1000",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_ENDPOINT_URL": "http://127.0.0.1:8333",
            "AWS_ACCESS_KEY_ID": "tester",
            "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
            "AWS_DEFAULT_REGION": "us-east-1",
        }

    def run(self, arguments, **environment):
        return run([*self.sandbox.prefix, *map(str, arguments)], env=self.environment | environment)

    def rayqc(self, *arguments, **environment):
        return self.run(command(*arguments), **environment)

    def spawn(self, arguments, **environment):
        self._started += 1
        log = self.folder / f"process-{self._started}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [*self.sandbox.prefix, *map(str, arguments)],
                env=self.environment | environment,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        process.log = log
        return process

    def _start_ray(self, *options, wrapper=(), **environment):
        common = ("--block", "--object-store-memory=80000000", "--node-ip-address=127.0.0.1")
        process = self.spawn([*wrapper, "ray", "start", *common, *options], **environment)
        wait_until(lambda: "Ray runtime started" in process.log.read_text() or process.poll() is not None)
        assert process.poll() is None, process.log.read_text()
        return process

    def start_head(self, *options, takes_jobs=False, **environment):
        dashboard = "--dashboard-host=127.0.0.1" if takes_jobs else "--include-dashboard=false"
        self._start_ray("--head", "--port=6379", "--num-cpus=0", dashboard, *options, **environment)

    def start_node(self, wrapper=(), **environment):
        ports = 20_000 + 200 * self._started
        own_ports = (
            f"--min-worker-port={ports}",
            f"--max-worker-port={ports + 198}",
            f"--dashboard-agent-listen-port={ports + 199}",
        )
        self.nodes.append(
            self._start_ray(f"--address={HEAD}", "--num-cpus=1", *own_ports, wrapper=wrapper, **environment)
        )

    def kill_node(self, place):
        node = self.nodes.pop(place)
        os.killpg(node.pid, signal.SIGKILL)
        node.wait()

    def actors(self):
        return [process for process, line in self.sandbox.processes().items() if line.startswith("ray::MapWorker")]

    def start_s3(self, bucket, folders):
        weed = shutil.which("weed")
        if not weed:
            pytest.skip("needs SeaweedFS's `weed` on PATH")
        identity = {
            "name": "tester",
            "credentials": [{"accessKey": "tester", "secretKey": SECRET_KEY}],
            "actions": ["Admin"],
        }
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        (self.folder / "s3").mkdir()
        options = ("-ip=127.0.0.1", "-master.volumeSizeLimitMB=256", "-volume.max=32", "-volume.minFreeSpace=0", "-s3")
        self.spawn([weed, "server", *options, f"-dir={self.folder}/s3", f"-s3.config={self.folder}/s3.json"])
        upload = f"import s3fs; s3 = s3fs.S3FileSystem(); s3.exists({bucket!r}) or s3.mkdir({bucket!r})" + "".join(
            f"; s3.put('{folder}/', '{bucket}/{folder.name}/', recursive=True)" for folder in folders
        )
        wait_until(lambda: self.run([sys.executable, "-c", upload]).code == 0)


@contextmanager
def services():
    # Ray's socket paths must be short, which a test's own folder is not.
    with tempfile.TemporaryDirectory(prefix="qc", dir="/tmp") as folder, sealed_network() as sandbox:
        yield Services(sandbox, folder)
