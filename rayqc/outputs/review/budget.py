"""Keeps each part of the report within its share of the file."""

import msgspec


def as_script_data(value: object) -> bytes:
    """JSON in which no text can end or disturb the script element around it."""
    return msgspec.json.encode(value).replace(b"<", b"\\u003c")


class Budget:
    def __init__(self, size: float) -> None:
        self._left = size

    @property
    def is_spent(self) -> bool:
        return self._left <= 0

    def take(self, value: object) -> bool:
        """Whether `value` still fits. After the first that does not, nothing does."""
        self._left -= len(as_script_data(value))
        return not self.is_spent
