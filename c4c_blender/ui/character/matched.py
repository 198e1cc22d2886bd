"""The active armature's bone map, as the Rig panel and the viewport show it, and changing it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bpy.types import Object
from mathutils import Matrix

from ...engine.problems import InputError, Problem
from .. import deferred, state
from ..lazy import core
from ..typed import Context, current_context

if TYPE_CHECKING:
    from ...engine.body.diagram import Sticks
    from ...engine.body.skeleton import BoneMap, Skeleton
    from ...timeline.keying import Outcome


@dataclass(frozen=True)
class Match:
    bone_map: BoneMap
    sticks: Sticks
    doubts: tuple[Problem, ...]
    place: Matrix | None  # the object's, if moving it might settle a doubt


# Matching takes too long for a draw, so the last answer is kept, with what it was worked out from.
_known: dict[object, Match | InputError] = {}


def match_of(armature: Object) -> Match | InputError | None:
    """None until it has been worked out, just after the draw that asks."""
    found = _known.get(_inputs_of(armature))
    moved = isinstance(found, Match) and found.place not in (None, armature.matrix_world)
    if found is None or moved:
        deferred.ask("bone map", lambda: _match(current_context()))
    return found


def shown_map(context: Context) -> BoneMap | None:
    armature = state.armature_of(context)
    found = _known.get(_inputs_of(armature)) if armature else None
    return found.bone_map if isinstance(found, Match) else None


def selected_bones(context: Context) -> list[str]:
    armature = state.required_armature(context)
    if armature.mode == "EDIT":
        bones = core.armature_data(armature).edit_bones
        return [bone.name for bone in bones if bone.select and not bone.hide]
    chosen = context.selected_pose_bones if armature.mode == "POSE" else None
    return [bone.name for bone in chosen or () if bone.id_data == armature]


def _inputs_of(armature: Object) -> object:
    bones = core.bones_of(armature)
    joints = core.read_all(bones, "head_local", 3).tobytes()
    return armature.session_uid, tuple(bones.keys()), joints, core.stored_text(armature)


def _match(context: Context) -> None:
    armature = state.armature_of(context)
    _known.clear()
    if armature is None:
        return
    try:
        bone_map = core.rigs.bone_map_of(armature)
        sticks = core.sticks_of(core.rigs.skeleton_for(armature, bone_map), bone_map)
        doubts = _doubts(armature, bone_map)
        unsure = any(each.code == "unsure-stance" for each in doubts)
        place = armature.matrix_world.copy() if unsure else None
        _known[_inputs_of(armature)] = Match(bone_map, sticks, doubts, place)
    except InputError as error:
        _known[_inputs_of(armature)] = error


def _doubts(armature: Object, bone_map: BoneMap) -> tuple[Problem, ...]:
    """A map that cannot be baked is still shown, so that it can be corrected."""
    try:
        warnings = core.rigs.read_rig(armature)[1]
    except InputError as error:
        return (*error.problems[:1], *bone_map.doubts)
    return tuple(each for each in warnings if each.code.startswith(("unsure", "stale")))


def remap(context: Context, change: Callable[[Object], None]) -> Outcome:
    """Changes the map, and re-bakes. If the moves cannot be baked with it, the old map stays."""
    armature, entry = state.required_armature(context), state.selected(context)
    old = core.rigs.bone_map_of(armature) if core.rigs.has_stored_map(armature) else None
    change(armature)
    try:
        if entry is None:
            return core.Outcome(warnings=core.rigs.read_rig(armature)[1])
        return state.run(context, lambda armature: core.edits.rebake(armature, entry.action))
    except InputError:
        if old is None:
            core.rigs.forget_bone_map(armature)
        else:
            core.rigs.store_bone_map(armature, old)
        raise
    finally:
        _match(context)


def correct(context: Context, change: Callable[[BoneMap, Skeleton], BoneMap]) -> Outcome:
    def store(armature: Object) -> None:
        bone_map = core.rigs.bone_map_of(armature)
        skeleton = core.rigs.skeleton_for(armature, bone_map)
        core.rigs.store_bone_map(armature, change(bone_map, skeleton))

    return remap(context, store)
