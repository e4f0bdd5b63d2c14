"""Reads the values that hand-made converters write: numbers as text, floats for integers, one-item lists."""

import math
from collections.abc import Iterator
from typing import Any

_LARGEST_WHOLE = 1 << 53


def real(value: Any) -> float | None:
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    try:
        number = float(value)
    except TypeError, ValueError, OverflowError:
        return None
    return number if math.isfinite(number) else None


def whole(value: Any) -> int | None:
    number = real(value)
    return int(number) if number is not None and number.is_integer() and abs(number) < _LARGEST_WHOLE else None


def text(value: Any) -> str | None:
    # JSON can spell half a surrogate pair, which no table can hold.
    return None if value is None else str(value).encode(errors="replace").decode()


def mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def leaves(value: Any) -> Iterator[Any]:
    """The scalars of nested lists and objects, in order."""
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, dict | list):
            pending.extend(reversed(item.values() if isinstance(item, dict) else item))
        else:
            yield item
