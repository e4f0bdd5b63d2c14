"""Tells a user which extra, or which setting, a check needs."""

from importlib.util import find_spec

from rayqc.errors import RayqcError

_MODULES = {
    "kinematics": ("pinocchio", "scipy"),
    "vision": ("pinocchio", "scipy", "torch", "transformers"),
    "language": ("openai",),
}


def require(extra: str, what: str, modules: tuple[str, ...] = ()) -> None:
    if not all(map(find_spec, modules or _MODULES[extra])):
        raise RayqcError(f"{what} needs the extra '{extra}'. In rayqc's source folder, run: pip install '.[{extra}]'")


def required[T](value: T | None, table: str, line: str) -> T:
    if not value:
        raise RayqcError(f"[{table}] needs {line}.")
    return value
