"""Temporary scenes and copies, so that an export never changes the user's own data."""

from __future__ import annotations

import secrets
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from typing import TypeVar

import bpy

from ...scene import compat
from ...scene.rigs.drivers import driver_of
from ...scene.rigs.followers import repoint
from ...scene.typed import animation_of, shape_keys_of

Owned = TypeVar("Owned", bound=bpy.types.ID)


class Scratch:
    """Owns the data-blocks that an export makes, and removes them at the end of a `with`."""

    def __init__(self) -> None:
        # A data-block cannot take a name that is in use, so the file is renamed afterwards.
        self.final_names: dict[str, str] = {}
        self._owned: list[bpy.types.ID] = []

    def __enter__(self) -> Scratch:
        return self

    def __exit__(self, *_: object) -> None:
        for scene in [each for each in self._owned if isinstance(each, bpy.types.Scene)]:
            scene.render.use_compositing = True
            self._owned += [e for e in compat.compositors_of(scene) if not e.is_embedded_data]
            bpy.data.scenes.remove(scene)
        bpy.data.batch_remove([each for each in self._owned if type(each) is not bpy.types.Scene])

    def own(self, data: Owned, final_name: str = "") -> Owned:
        self._owned.append(data)
        if final_name:
            data.name = f"c4c-{secrets.token_hex(8)}"
            self.final_names[data.name] = final_name
        return data

    def copy(self, data: Owned, final_name: str = "") -> Owned:
        copy = data.copy()
        if copy.override_library is not None:  # an override's copy is as locked as the override
            copy = copy.make_local(clear_liboverride=True)
        return self.own(copy, final_name)

    def scene(self, like: bpy.types.Scene) -> bpy.types.Scene:
        scene = self.own(bpy.data.scenes.new("Export"))
        scene.render.fps, scene.render.fps_base = like.render.fps, like.render.fps_base
        scene.unit_settings.system = like.unit_settings.system
        scene.unit_settings.scale_length = like.unit_settings.scale_length
        return scene


def acting_on(scene: bpy.types.Scene, active: bpy.types.Object) -> AbstractContextManager[object]:
    """A context for operators. No window changes scene, which would undo unkeyed posing."""
    layer = scene.view_layers[0]
    layer.objects.active = active
    return bpy.context.temp_override(
        scene=scene, view_layer=layer, active_object=active, object=active, edit_object=active
    )


def point_at_copies(thing: bpy.types.Object, copies: Mapping[bpy.types.ID, bpy.types.ID]) -> None:
    """Make a copied object's parent, modifiers, constraints and drivers use the other copies."""
    inverse = thing.matrix_parent_inverse.copy()
    if thing.parent and isinstance(parent := copies.get(thing.parent), bpy.types.Object):
        kind, bone = thing.parent_type, thing.parent_bone
        thing.parent = parent  # this resets the three below
        thing.parent_type, thing.parent_bone = kind, bone
        thing.matrix_parent_inverse = inverse
    bones = thing.pose.bones if thing.pose else ()
    constraints = [each for owner in (thing, *bones) for each in owner.constraints]
    targets = [target for each in constraints for target in getattr(each, "targets", ())]
    data = [thing.data] if thing.data else []
    for user in (*thing.modifiers, *constraints, *targets, *data, *driver_targets(thing)):
        repoint(user, copies)


def animated_parts(thing: bpy.types.Object) -> dict[bpy.types.ID, bpy.types.AnimData]:
    """Those of an object, its data and its shape keys that have animation data."""
    owners = (thing, thing.data, shape_keys_of(thing))
    return {owner: data for owner in owners if owner and (data := animation_of(owner))}


def driver_targets(thing: bpy.types.Object) -> Iterator[bpy.types.DriverTarget]:
    for data in animated_parts(thing).values():
        for curve in data.drivers:
            for variable in driver_of(curve).variables:
                yield from variable.targets
