"""Checks what users wrote against a type, and says what they may have meant."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import msgspec
from msgspec import inspect

from rayqc.errors import RayqcError, unknown_name


def validated(value: Any, kind: Any, where: str) -> Any:
    """`where` is the value's place, such as `rayqc.toml: blur.max_lap_var`."""
    try:
        _reject_unknown_keys(value, _type_info(kind), where)
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).replace("`", "").partition(" - at $")
        found = "" if place or isinstance(value, dict) else f" (found {value!r})"
        raise RayqcError(
            f"{joined(where, place.lstrip('.')).rstrip(': ')}: {cause[0].lower()}{cause[1:]}{found}."
        ) from error


_type_info = cache(inspect.type_info)


def joined(where: str, key: str) -> str:
    return f"{where}{'.' if key and not where.endswith(' ') and not key.startswith('[') else ''}{key}"


def _reject_unknown_keys(value: Any, info: inspect.Type, where: str) -> None:
    match info, value:
        case inspect.LiteralType(values=choices), str() if value not in choices:
            raise RayqcError(f"{where}: {unknown_name('value', value, map(str, choices))}")
        case inspect.UnionType(types=types), _:
            for option in types:
                _reject_unknown_keys(value, option, where)
        case inspect.ListType(item_type=item_type), list():
            for item in value:
                _reject_unknown_keys(item, item_type, where)
        case inspect.DictType(value_type=value_type), dict():
            for key, item in value.items():
                _reject_unknown_keys(item, value_type, joined(where, key))
        case inspect.StructType(fields=fields), dict():
            types_by_key = {field.name: field.type for field in fields}
            for key, item in value.items():
                if key not in types_by_key:
                    raise unknown_key(where, key, types_by_key)
                _reject_unknown_keys(item, types_by_key[key], joined(where, key))


def unknown_key(where: str, key: str, known: Iterable[str]) -> RayqcError:
    return RayqcError(f"{where.rstrip(': ')}: {unknown_name('key', key, known)}")
