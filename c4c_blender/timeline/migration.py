"""Scenes from before every key came from a timeline: cartoons, and those of `render --blend`."""

from __future__ import annotations

import math

import bpy
from bpy.types import Action, Object, Scene

from ..engine.body.pose import PoseOptions
from ..engine.staging.framing import TILT
from ..engine.timeline.recipes import KeysRecipe
from ..scene import compat
from ..scene.stage.captions import SUBTITLES
from ..scene.stage.upkeep import adopt, is_made
from ..scene.stage.visibility import adopt_visibility, shadow_owner
from ..scene.typed import custom_properties


def recipe_for_bare_keys(armature: Object, action: Action) -> KeysRecipe | None:
    """Their whole performance is one active action with a set range, and they have a shadow."""
    if not action.use_frame_range or "c4c_fingerprint" in custom_properties(action):
        return None
    if action.library or not any(_follows(obj) == armature for obj in bpy.data.objects):
        return None
    travels = any(curve.data_path == "location" for curve in compat.fcurves(action))
    return KeysRecipe(options=PoseOptions("keep" if travels else "stage"), name=action.name)


def old_cast(scene: Scene) -> list[Object]:
    return list(filter(None, map(_follows, scene.objects)))


def adopt_old_stage(scene: Scene, with_seats: bool) -> None:
    """Marks the stage as ours, so that a new one replaces it.

    A camera that was turned or keyed is the user's. Nothing records what else they changed.
    """
    shadows = {obj: cast for obj in scene.objects if (cast := _follows(obj))}
    if not shadows:
        return
    seats = tuple(f"{cast.name} {kind}" for cast in shadows.values() for kind in ("chair", "ledge"))
    ours = [obj for obj in scene.objects if obj in shadows or _is_scenery(obj, seats * with_seats)]
    for marker in [each for each in scene.timeline_markers if each.camera in ours]:
        scene.timeline_markers.remove(marker)
    for obj in ours:
        adopt(obj)
    for cast in shadows.values():
        adopt_visibility(cast.children_recursive)
    if scene.sequence_editor and SUBTITLES in custom_properties(scene):
        for strip in compat.strips_of(scene.sequence_editor):
            if strip.type == "SOUND" and strip.sound.packed_file:
                adopt(strip)


def _follows(obj: Object) -> Object | None:
    """The character under whom this is an old shadow."""
    return None if is_made(obj) else shadow_owner(obj)


def _is_scenery(obj: Object, seats: tuple[str, ...]) -> bool:
    if isinstance(obj.data, bpy.types.Camera):
        level = math.dist(obj.rotation_euler[:], (math.pi / 2 - TILT, 0, 0)) < 1e-5
        return obj.data.type == "ORTHO" and level and obj.animation_data is None
    if not isinstance(obj.data, bpy.types.Mesh):
        return False
    caption = "text" in custom_properties(obj) and obj.parent and obj.parent.type == "CAMERA"
    painted = any(each and each.name.startswith("C4C paint") for each in obj.data.materials)
    return bool(caption or painted or obj.name.startswith(seats))
