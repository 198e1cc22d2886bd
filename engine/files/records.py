"""Our own data in a .blend: dataclasses as JSON, read back by their annotations."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from ..problems import InputError, refuse
from .fields import Fields

_Record = TypeVar("_Record")
_hints: Callable[[type], dict[str, Any]] = cache(get_type_hints)


def read_stored(
    text: str, version: int, what: str, fix: str, read: Callable[[Fields], _Record]
) -> _Record:
    """Nobody types this text, so any fault in it is damage, and has the one `fix`."""
    try:
        top = Fields(json.loads(text))
        top.version(version, what)
        return read(top)
    except (ValueError, RecursionError):
        pass
    except InputError as error:
        if error.problems[0].code == "newer-version":
            says = f"this {what} was saved by a newer C4C"
            raise refuse("newer-version", says, "update the add-on to change it") from None
    raise refuse("damaged", f"the {what} that is stored in this file is damaged", fix)


def record_data(value: Any) -> Any:
    """Ready for `json.dumps`. A class's `kind` tells it from others in a union."""
    if is_dataclass(value):
        kind = {"kind": value.kind} if hasattr(value, "kind") else {}
        return kind | {f.name: record_data(getattr(value, f.name)) for f in fields(value)}
    return list(map(record_data, value)) if isinstance(value, tuple) else value


def read_record(kind: type[_Record], data: Fields, **given: object) -> _Record:
    """Each field that is not `given` is read, and may be left out if it has a default."""
    for field in fields(kind):  # type: ignore[arg-type]
        needed = field.default is MISSING and field.default_factory is MISSING
        if field.name not in given and (needed or data.name(field.name)):
            given[field.name] = _value(_hints(kind)[field.name], data.needed(field.name))
    return kind(**given)


def _value(hint: Any, data: Fields) -> object:
    shape, parts = get_origin(hint), get_args(hint)
    if shape in (Union, UnionType):
        kinds = {getattr(each, "kind", ""): each for each in parts if each is not NoneType}
        return _value(kinds[data.one_of("kind", kinds) if len(kinds) > 1 else min(kinds)], data)
    if shape is Literal:
        return data.choice(parts)
    if shape is tuple:
        items = data.children()
        parts = parts[:1] * len(items) if parts[-1] is ... else parts
        return tuple(_value(*pair) for pair in zip(parts, items, strict=True))
    simple: dict[type, Callable[[], object]]
    simple = {str: data.text, bool: data.flag, int: data.whole, float: data.needed_number}
    return simple[hint]() if hint in simple else read_record(hint, data)
