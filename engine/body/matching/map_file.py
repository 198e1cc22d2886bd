"""Bone maps as JSON: the file that `c4c rig` prints, which is also what is saved with a rig."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from typing import Any, get_args

import numpy as np

from ...files.decoding import Warn, decode
from ...files.fields import Fields
from ...files.json_text import load_json
from ...limits import MAX_LEG_PAIRS
from ...problems import InputError
from ...suggest import quote
from ..chains import ARM, LEG, stem_of
from ..skeleton import Bend, BoneMap, DoubtKind, Travel
from .parts import USUAL_PARTS, kind_of_doubt, part_named

VERSION = 2
_KIND = "bone_map"
_LONGEST_DIRECTION = 1e6


def to_json(bone_map: BoneMap) -> str:
    """A line for each part, so that it is easy to edit. A part with no bone has an empty list."""
    parts = {**dict.fromkeys(USUAL_PARTS, ()), **bone_map.parts}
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
        "travel": _text(bone_map.travel),
        "stance": _bracketed("[]", [*map(_text, bone_map.stance)]),
        "knees": _text(dict(bone_map.knees)),
        "parts": _bracketed(
            "{}", [f"{_text(part)}: {_text(bones)}" for part, bones in parts.items()]
        ),
        "switches": _bracketed("[]", switches),
        "riders": _bracketed("{}", [f"{_text(k)}: {_text(v)}" for k, v in bone_map.riders.items()]),
    }
    if bone_map.doubts:
        fields["unsure"] = _text([*dict.fromkeys(map(kind_of_doubt, bone_map.doubts))])
    return "{\n" + ",\n".join(f'  "{name}": {text}' for name, text in fields.items()) + "\n}\n"


def from_json(
    data: bytes | str, found: Callable[[], BoneMap], source: str = "", warn: Warn = lambda _: None
) -> BoneMap:
    """Fields that the file leaves out, apart from `parts`, are taken from `found()`."""
    try:
        given = Fields(load_json(decode(data, source, warn)))
        if given.raw("kind") not in (None, _KIND):
            raise given.refuse("this is not a bone map", "start from what `c4c rig FILE` prints")
        version = given.version(VERSION, "bone map")
        given.needed("parts")
        readers: dict[str, Callable[[Fields], Any]] = {
            "legs": _legs,
            "parts": lambda parts: dict(_parts(parts)),
            "forward": lambda _: _direction(given, "forward"),
            "up": lambda _: _direction(given, "up"),
            "travel": lambda travel: travel.choice(get_args(Travel)),
            "stance": lambda _: _stance(given),
            "knees": lambda knees: dict(_knees(knees)),
            "switches": lambda switches: tuple(map(_switch, switches.children())),
            "riders": lambda riders: {bone: riders.needed_text(bone) for bone, _ in riders.items()},
        }
        names = filter(given.only("v", "kind", "unsure", *readers).name, readers)
        fields = {name: readers[name](given.needed(name)) for name in names}
        if version == 1 and "up" in fields:  # its directions are those of the rest pose
            fields = {"stance": (), "knees": {}, **fields}
            fields |= {"travel": "hover"} if fields.get("legs") and "travel" not in fields else {}
        unsure = [kind.choice(get_args(DoubtKind)) for kind in given.children("unsure")]
        if unsure or len(fields) < len(readers):
            matched = found()
            doubts = tuple(it for it in matched.doubts if kind_of_doubt(it) in unsure)
            fields = {**vars(matched), "doubts": doubts, **fields}
        bone_map = BoneMap(**fields)
        forward, up = (
            np.array(way) / np.linalg.norm(way) for way in (bone_map.forward, bone_map.up)
        )
        if abs(forward @ up) > 0.9:
            raise given.refuse(
                "`forward` runs along `up`", "make them square to each other", "forward"
            )
    except InputError as error:
        raise error.within(source) from None
    return bone_map


def _text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _bracketed(brackets: str, lines: list[str]) -> str:
    inside = ",".join(f"\n    {line}" for line in lines)
    return brackets[0] + (inside and inside + "\n  ") + brackets[1]


def _legs(legs: Fields) -> int:
    if legs.needed_number() not in range(2 * MAX_LEG_PAIRS + 1):
        raise legs.wrong((), f"a whole number from 0 to {2 * MAX_LEG_PAIRS}")
    return int(legs.raw())


def _stance(given: Fields) -> tuple[tuple[float, ...], ...]:
    if given.raw("stance") == []:
        return ()
    rows = given.numbers("stance", (3, 4), -_LONGEST_DIRECTION, _LONGEST_DIRECTION)
    turn = rows[:, :3]
    if not np.allclose(turn @ turn.T, np.eye(3), atol=1e-3) or np.linalg.det(turn) < 0:
        fix = "keep the rows that `c4c rig` printed, or give [] to use the rest pose"
        raise given.refuse("this is not a turn and a shift", fix, "stance")
    return tuple(map(tuple, rows.tolist()))


def _knees(knees: Fields) -> Iterator[tuple[str, Bend]]:
    for name, _ in knees.items():
        part = part_named(name, knees.where)
        if stem_of(part) not in (ARM[1], LEG[1]):
            fix = "name a shin or a forearm"
            raise knees.refuse(f"{quote(part)} does not start at a knee or an elbow", fix, name)
        yield part, knees.one_of(name, get_args(Bend))


def _direction(given: Fields, name: str) -> tuple[float, ...]:
    way = given.numbers(name, (3,), -_LONGEST_DIRECTION, _LONGEST_DIRECTION)
    if np.abs(way).max() <= 1 / _LONGEST_DIRECTION:
        raise given.refuse("this is not a direction", "write one such as [0, -1, 0]", name)
    return tuple(way.tolist())


def _parts(parts: Fields) -> Iterator[tuple[str, tuple[str, ...]]]:
    seen = set()
    for name, bones in parts.items():
        part = part_named(name, parts.where)
        if part in seen:
            raise parts.refuse(f"the part {quote(part)} is listed twice", "keep one of them")
        seen.add(part)
        if bones and isinstance(bones, str):
            yield part, (bones,)
        elif bones not in (None, "", []):
            yield part, tuple(bone.needed_text() for bone in parts.children(name))


def _switch(switch: Fields) -> tuple[str, str, float]:
    value = switch.raw("value")  # a switch may be a tick box
    value = float(value) if isinstance(value, bool) else switch.needed_number("value")
    return switch.needed_text("bone"), switch.needed_text("property"), value
