"""Audits on a cluster that starts with no workers, and counts the launch rounds of Ray's fake node provider."""

import argparse
import json
import re
import sys

from tests.support.services import HEAD, services

HEAD_ID = "f" * 51 + "00000"
NODES, CORES = 4, 2
CONFIG = {
    "cluster_name": "fake", "max_workers": NODES, "upscaling_speed": 32, "idle_timeout_minutes": 3,
    "provider": {
        "type": "fake_multinode", "use_node_id_as_ip": True, "disable_node_updaters": True,
        "disable_launch_config_check": True, "launch_multiple": True, "head_node_id": HEAD_ID,
    },
    "available_node_types": {
        "ray.head.default": {"resources": {"CPU": 0}, "node_config": {}, "max_workers": 0},
        "worker": {
            "resources": {"CPU": CORES, "object_store_memory": 80_000_000}, "node_config": {},
            "min_workers": 0, "max_workers": NODES,
        },
    },
    "head_node_type": "ray.head.default", "auth": {}, "file_mounts": {}, "cluster_synced_files": [],
    **{f"{kind}_commands": [] for kind in ("initialization", "setup", "head_setup", "worker_setup")},
    "head_start_ray_commands": [], "worker_start_ray_commands": [],
}  # fmt: skip
# A job of minutes is planned as one of hours is.
AUDIT = (
    "from rayqc.pipeline import ray_engine; ray_engine._SECONDS_PER_PLANNED_CORE = {}; "
    "from rayqc.cli.main import run; run()"
)


def main(dataset, seconds_per_core):
    with services() as cluster:
        (config := cluster.folder / "fake.json").write_text(json.dumps(CONFIG))
        fake = dict.fromkeys(("RAY_CLOUD_INSTANCE_ID", "RAY_OVERRIDE_NODE_ID_FOR_TESTING"), HEAD_ID)
        cluster.start_head(f"--autoscaling-config={config}", RAY_FAKE_CLUSTER="1", **fake)
        options = ["check", dataset, "--address", HEAD, "--lake", cluster.folder / "lake", "--fail-on", "never"]
        audit = cluster.spawn([sys.executable, "-c", AUDIT.format(seconds_per_core), *options])
        print(f"exit {audit.wait()}:", audit.log.read_text()[:400])
        log = (cluster.folder / "ray/session_latest/logs/monitor.log").read_text()
        print("nodes in each launch round:", re.findall(r"(?:Queue|Adding) (\d+) (?:new )?node", log))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset")
    parser.add_argument("--seconds-per-core", type=float, default=0.1)
    arguments = parser.parse_args()
    main(arguments.dataset, arguments.seconds_per_core)
