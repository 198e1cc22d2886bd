"""The pose and the switches that a rig had before our first clip, on which its own clips rely."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Literal

from bpy.types import Action, Object

from ...engine.files.records import read_record, read_stored, record_data
from ...engine.problems import InputError
from ..typed import custom_properties, pose_bones_of
from .drivers import is_switch
from .record import OWN_POSE, store_text, stored_text
from .rest import AT_REST, actions_of, keyed_by, transforms

VERSION = 1


@dataclass(frozen=True)
class Value:
    bone: str
    of: Literal["pose", "switch", "constraint"]
    name: str
    numbers: tuple[float, ...]
    keyed: bool = False  # the action that was playing put it there


@dataclass(frozen=True)
class OwnState:
    values: tuple[Value, ...] = ()

    @property
    def pose(self) -> Mapping[tuple[str, str], tuple[float, ...]]:
        """What is not at rest, by bone and property."""
        return {(it.bone, it.name): it.numbers for it in self.values if it.of == "pose"}

    def put_back(self, armature: Object) -> None:
        for it in self.values:
            if (bone := pose_bones_of(armature).get(it.bone)) is None or it.keyed:
                continue
            if it.of == "pose":
                setattr(bone, it.name, it.numbers)
            elif it.of == "switch" and is_switch(armature, it.bone, it.name):
                bone[it.name] = type(bone[it.name])(it.numbers[0])
            elif it.of == "constraint" and it.name in bone.constraints:
                bone.constraints[it.name].influence = it.numbers[0]


def is_theirs(action: Action) -> bool:
    return "c4c_recipe" not in custom_properties(action)


def remember_state(armature: Object) -> None:
    """Call before a bake, whose clips key all of it."""
    if armature.library is None and not stored_text(armature, OWN_POSE):
        data = {"v": VERSION, **record_data(state_of(armature))}
        store_text(armature, json.dumps(data), OWN_POSE)


def state_of(armature: Object) -> OwnState:
    if text := stored_text(armature, OWN_POSE):
        return _stored(text)
    untouched = all(map(is_theirs, actions_of(armature)))
    return OwnState(tuple(_values(armature)) if untouched else ())


@lru_cache(maxsize=64)
def _stored(text: str) -> OwnState:
    with suppress(InputError):  # it is only a help, so a damaged one is passed over
        values = read_stored(text, VERSION, "pose", "", partial(read_record, OwnState)).values
        sizes = (len(AT_REST.get(it.name, ())) if it.of == "pose" else 1 for it in values)
        if all(0 < size == len(it.numbers) for it, size in zip(values, sizes, strict=True)):
            return OwnState(values)
    return OwnState()


def _values(armature: Object) -> Iterator[Value]:
    active = armature.animation_data.action if armature.animation_data else None
    keyed = keyed_by(active) if active else frozenset()
    for bone in pose_bones_of(armature):
        for prop in transforms(bone.rotation_mode):
            if (numbers := getattr(bone, prop)[:]) != AT_REST[prop]:
                yield Value(bone.name, "pose", prop, numbers, (bone.name, prop) in keyed)
        for name in custom_properties(bone).keys():  # noqa: SIM118
            if is_switch(armature, bone.name, name):
                yield Value(bone.name, "switch", name, (float(bone[name]),))
        for each in bone.constraints:
            yield Value(bone.name, "constraint", each.name, (each.influence,))
