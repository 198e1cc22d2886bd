"""Temporary scenes and copies, so that an export never changes the user's own data."""

from __future__ import annotations

import secrets
from collections.abc import Iterator, Mapping
from typing import Any

import bpy


class Scratch:
    """Owns the data-blocks that an export makes, and removes them at the end of a `with`."""

    def __init__(self) -> None:
        # A data-block cannot take a name that is in use, so the file is renamed afterwards.
        self.final_names: dict[str, str] = {}
        self._blocks: list[Any] = []

    def __enter__(self) -> Scratch:
        return self

    def __exit__(self, *_: object) -> None:
        for block in self._blocks:
            if isinstance(block, bpy.types.Scene):
                bpy.data.scenes.remove(block)
        bpy.data.batch_remove([each for each in self._blocks if type(each) is not bpy.types.Scene])

    def own(self, block: Any, final_name: str = "") -> Any:
        self._blocks.append(block)
        if final_name:
            block.name = f"c4c-{secrets.token_hex(8)}"
            self.final_names[block.name] = final_name
        return block

    def copy(self, block: Any, final_name: str = "") -> Any:
        copy = block.copy()
        if copy.override_library is not None:  # an override's copy is as locked as the override
            copy = copy.make_local(clear_liboverride=True)
        return self.own(copy, final_name)

    def scene(self, like: bpy.types.Scene) -> Any:
        scene = self.own(bpy.data.scenes.new("Export"))
        scene.render.fps, scene.render.fps_base = like.render.fps, like.render.fps_base
        scene.unit_settings.system = like.unit_settings.system
        scene.unit_settings.scale_length = like.unit_settings.scale_length
        return scene


def acting_on(scene: Any, active: Any) -> Any:
    """A context for operators. No window changes scene, which would undo unkeyed posing."""
    layer = scene.view_layers[0]
    layer.objects.active = active
    context: Any = bpy.context
    return context.temp_override(
        scene=scene, view_layer=layer, active_object=active, object=active, edit_object=active
    )


def point_at_copies(thing: Any, copies: Mapping[Any, Any]) -> None:
    """Make a copied object's parent, modifiers, constraints and drivers use the other copies."""
    inverse = thing.matrix_parent_inverse.copy()
    if thing.parent in copies:
        kind, bone = thing.parent_type, thing.parent_bone
        thing.parent = copies[thing.parent]  # this resets the three below
        thing.parent_type, thing.parent_bone = kind, bone
        thing.matrix_parent_inverse = inverse
    bones = thing.pose.bones if thing.pose else ()
    constraints = [each for owner in (thing, *bones) for each in owner.constraints]
    targets = [target for each in constraints for target in getattr(each, "targets", ())]
    for user in (*thing.modifiers, *constraints, *targets, *_driver_targets(thing)):
        for prop in user.bl_rna.properties:
            if prop.type == "POINTER" and not prop.is_readonly:
                used = getattr(user, prop.identifier)
                if isinstance(used, bpy.types.ID) and used in copies:
                    setattr(user, prop.identifier, copies[used])


def animated_parts(thing: Any) -> list[Any]:
    """The animation data of an object, of its data and of its shape keys."""
    owners = (thing, thing.data, getattr(thing.data, "shape_keys", None))
    return [data for owner in owners if (data := getattr(owner, "animation_data", None))]


def _driver_targets(thing: Any) -> Iterator[Any]:
    for data in animated_parts(thing):
        for curve in data.drivers:
            for variable in curve.driver.variables:
                yield from variable.targets
