"""How the kernels are compiled, and integer arithmetic that keeps its width.

Numba widens every integer operation to 64 bits, and a vector then holds 8 pixels instead of 32.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit
from numba.extending import intrinsic

# Float sums may be reordered, so that they vectorise. The seven metrics are sums of integers.
_ANY_ORDER = {"reassoc", "nsz"}


def cached(**options: Any) -> Callable[[Any], Any]:
    """Compiles a kernel, and keeps it on disk if the installation or the user's cache folder can be written."""

    def decorate(function: Any) -> Any:
        kernel = njit(nogil=True, error_model="numpy", fastmath=_ANY_ORDER, **options)(function)
        with suppress(RuntimeError):
            kernel.enable_caching()
        return kernel

    return decorate


# Without Numba's runtime a kernel cannot allocate, and slices cost no reference counting.
compiled = cached(_nrt=False)
inlined = njit(
    nogil=True, error_model="numpy", fastmath=_ANY_ORDER, _nrt=False, forceinline=True, no_cpython_wrapper=True
)


def _in_width_of_first(instruction: str) -> Any:
    @intrinsic
    def operation(typing_context: Any, first: Any, second: Any) -> Any:
        return first(first, first), lambda context, builder, signature, values: getattr(builder, instruction)(*values)

    return operation


add = _in_width_of_first("add")
subtract = _in_width_of_first("sub")
multiply = _in_width_of_first("mul")
