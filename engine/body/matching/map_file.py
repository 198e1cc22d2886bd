"""Bone maps as JSON: the file that `c4c rig` prints, which is also what is saved with a rig."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ...files.decoding import decode
from ...files.json_text import load_json
from ...problems import InputError, Where, refuse
from ...suggest import did_you_mean, quote
from ..skeleton import BoneMap
from .parts import MAP_PARTS, part_named

VERSION = 1
_KIND = "bone_map"
_FIELDS = ("v", "kind", "legs", "forward", "up", "parts", "switches", "riders")
_START_AGAIN = "start from what `c4c rig FILE` prints"
_LONGEST_DIRECTION = 1e6


def to_json(bone_map: BoneMap) -> str:
    """A line for each part, so that it is easy to edit. A part with no bone has an empty list."""
    parts = {part: bone_map.parts.get(part, ()) for part in MAP_PARTS}
    switches = [
        _text({"bone": bone, "property": name, "value": value})
        for bone, name, value in bone_map.switches
    ]
    fields = {
        "v": _text(VERSION),
        "kind": _text(_KIND),
        "legs": _text(bone_map.legs),
        "forward": _text(bone_map.forward),
        "up": _text(bone_map.up),
        "parts": _block("{}", [f"{_text(part)}: {_text(bones)}" for part, bones in parts.items()]),
        "switches": _block("[]", switches),
        "riders": _block("{}", [f"{_text(k)}: {_text(v)}" for k, v in bone_map.riders.items()]),
    }
    return "{\n" + ",\n".join(f'  "{name}": {text}' for name, text in fields.items()) + "\n}\n"


def from_json(data: bytes | str, found: Callable[[], BoneMap], source: str = "") -> BoneMap:
    """Fields that the file leaves out, apart from `parts`, are taken from `found()`."""
    value = load_json(decode(data, source), source)
    try:
        _check_header(value)
        readers: dict[str, Callable[[Any], Any]] = {
            "legs": _legs,
            "parts": lambda parts: dict(_parts(parts)),
            "forward": lambda way: _direction(way, "forward"),
            "up": lambda way: _direction(way, "up"),
            "switches": lambda switches: tuple(_switches(switches)),
            "riders": _riders,
        }
        fields = {name: read(value[name]) for name, read in readers.items() if name in value}
        if len(fields) < len(readers):
            fields = {**vars(found()), **fields}
        bone_map = BoneMap(**fields)
        _check_axes(bone_map)
    except InputError as error:
        raise error.within(source) from None
    return bone_map


def _text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _block(brackets: str, lines: list[str]) -> str:
    inside = ",".join(f"\n    {line}" for line in lines)
    return brackets[0] + (inside and inside + "\n  ") + brackets[1]


def _wrong(path: str, says: str, fix: str) -> InputError:
    return refuse("bad-bone-map", says, fix, Where(path=path))


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _check_header(value: Any) -> None:
    if not isinstance(value, dict) or value.get("kind", _KIND) != _KIND:
        raise _wrong("", "this is not a bone map", _START_AGAIN)
    version = value.get("v", VERSION)
    if not _is_number(version) or version < 1 or version % 1:
        raise _wrong("v", "the version is not a whole number from 1", f"write {VERSION}")
    if version > VERSION:
        says = f"this bone map has version {version:g}, and this release reads up to {VERSION}"
        raise refuse("newer-version", says, "update c4c-blender", Where(path="v"))
    if "parts" not in value:
        raise _wrong("", "this bone map has no `parts`", _START_AGAIN)
    for name in value:
        if name not in _FIELDS:
            raise _wrong("", f"a bone map has no field {quote(name)}", did_you_mean(name, _FIELDS))


def _legs(value: Any) -> int:
    if not _is_number(value) or value not in (0, 2, 4):
        raise _wrong("legs", "this is not a number of legs", "write 0, 2 or 4")
    return int(value)


def _direction(value: Any, path: str) -> tuple[float, ...]:
    numbers = isinstance(value, list) and len(value) == 3 and all(map(_is_number, value))
    if not numbers or not 1 / _LONGEST_DIRECTION < max(map(abs, value)) < _LONGEST_DIRECTION:
        raise _wrong(path, "this is not a direction", "write three numbers, such as [0, -1, 0]")
    return tuple(map(float, value))


def _check_axes(bone_map: BoneMap) -> None:
    forward, up = (np.array(way) / np.linalg.norm(way) for way in (bone_map.forward, bone_map.up))
    if abs(forward @ up) > 0.9:
        raise _wrong("forward", "`forward` runs along `up`", "make them square to each other")


def _parts(value: Any) -> Iterator[tuple[str, tuple[str, ...]]]:
    if not isinstance(value, dict):
        raise _wrong("parts", "this is not a table of parts", 'write {"head": ["Head"], ...}')
    seen = set()
    for name, bones in value.items():
        part = part_named(name, Where(path="parts"))
        if part in seen:
            raise _wrong("parts", f"the part {quote(part)} is listed twice", "keep one of them")
        seen.add(part)
        names = [] if bones in (None, "") else [bones] if isinstance(bones, str) else bones
        if not isinstance(names, list) or not all(isinstance(each, str) for each in names):
            fix = 'write a list such as ["Neck", "Head"], or [] for none'
            raise _wrong(f"parts.{part}", "these are not bone names", fix)
        if names:
            yield part, tuple(names)


def _switches(value: Any) -> Iterator[tuple[str, str, float]]:
    fix = 'write [{"bone": "thigh_parent.L", "property": "IK_FK", "value": 1}], or []'
    if not isinstance(value, list):
        raise _wrong("switches", "this is not a list of switches", fix)
    for number, entry in enumerate(value):
        match entry:
            case {"bone": str(bone), "property": str(name), "value": int() | float() as setting}:
                yield bone, name, float(setting)
            case _:
                raise _wrong(f"switches[{number}]", "this is not a switch", fix)


def _riders(value: Any) -> dict[str, str]:
    if not isinstance(value, dict) or not all(isinstance(host, str) for host in value.values()):
        raise _wrong("riders", "this is not a table of bones", 'write {"Cape": "Chest"}, or {}')
    return value
