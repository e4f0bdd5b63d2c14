"""How the kernels are compiled, and integer arithmetic that keeps its width.

Numba widens every integer operation to 64 bits, and a vector then holds 8 pixels instead of 32.
"""

from typing import Any

from numba import njit
from numba.extending import intrinsic

# Float sums may be reordered, so that they vectorise. The seven metrics are sums of integers.
_ANY_ORDER = {"reassoc", "nsz"}

# Without Numba's runtime a kernel cannot allocate, and slices cost no reference counting.
compiled = njit(nogil=True, cache=True, error_model="numpy", fastmath=_ANY_ORDER, _nrt=False)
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
