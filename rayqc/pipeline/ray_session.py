"""Connects to a Ray cluster, or starts a private one that stays on loopback and out of the user's home."""

import logging
import os
import secrets
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from rayqc.errors import RayqcError

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1")

# Ray reads these when it is imported.
_QUIET = {
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    "RAY_BACKEND_LOG_LEVEL": "fatal",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_DATA_DISABLE_PROGRESS_BARS": "1",
}
_LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
# At Ray's own low priority, workers all but stop beside another busy program, such as a training run.
_FAIR_SHARE = {"RAY_worker_niceness": "0"}
# Only records travel through the object store, so it needs little more than Ray's minimum.
_OBJECT_STORE_BYTES = 256 << 20
_HOME = "USERPROFILE" if os.name == "nt" else "HOME"


def is_in_ray_job() -> bool:
    return "RAY_JOB_CONFIG_JSON_ENV_VAR" in os.environ


@contextmanager
def _environment(values: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in values}
    os.environ.update(values)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value


@contextmanager
def _muted() -> Iterator[None]:
    """Ray's native code announces its log level straight to the standard error descriptor."""
    saved = os.dup(2)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


@contextmanager
def ray_session(address: str | None, cpus: int | None) -> Iterator[dict[str, str]]:
    """Yields the environment variables that workers must set for themselves."""
    if "ray" in sys.modules and sys.modules["ray"].is_initialized():
        yield {}
        return
    with ExitStack() as stack:
        stack.enter_context(_environment(_QUIET | ({} if address else _LOOPBACK | _FAIR_SHARE | ONE_THREAD)))
        import ray

        stack.callback(ray.shutdown)
        if address:
            with _muted():
                _join(address)
            yield {}
            return
        # Without this file in its home folder, a head asks the cloud metadata addresses who hosts it.
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="rayqc-")))
        (home / "ray_bootstrap_config.yaml").write_text("{}")
        real_home = str(Path.home())
        stack.enter_context(_environment({"RAY_AUTH_TOKEN": os.environ.get("RAY_AUTH_TOKEN") or secrets.token_hex(32)}))
        with _environment({_HOME: str(home)}), _muted():
            _start(cpus)
        stack.callback(ray.shutdown)
        yield {_HOME: real_home}


def _start(cpus: int | None) -> None:
    import ray
    from ray._private import ray_constants

    # The caller may have imported Ray before the environment was set.
    ray_constants.ENABLE_RAY_CLUSTER = False
    try:
        ray.init(
            "local",
            num_cpus=cpus,
            num_gpus=0,
            object_store_memory=_OBJECT_STORE_BYTES,
            include_dashboard=False,
            log_to_driver=False,
            logging_level=logging.CRITICAL,
        )
    except Exception as error:
        raise RayqcError(f"Ray did not start: {error}. --engine local needs no Ray.") from error


def _join(address: str) -> None:
    import ray

    if address.startswith(("ray://", "http://", "https://")):
        raise RayqcError(
            f"--address takes the head's HOST:PORT or 'auto', from a machine of the cluster, not {address}. "
            "From elsewhere, use `ray job submit`."
        )
    try:
        ray.init(address, log_to_driver=False, logging_level=logging.CRITICAL)
    except Exception as error:
        raise RayqcError(f"Cannot join a Ray cluster at {address}: {error}") from error
