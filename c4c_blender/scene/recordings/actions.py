"""The move that one of an armature's actions makes."""

from __future__ import annotations

from bpy.types import Action, Object

from ...engine.body.capturing.captures import move_of
from ...engine.language.program import Move
from ...engine.problems import InputError, refuse
from ...engine.suggest import listed, quote
from ..compat import fcurves
from ..rigs.own_clips import every_own_action
from ..rigs.rest import actions_of, keyed_by
from ..timing import scene_of, scene_rate
from ..typed import bones_of
from .playing import capture_of


def move_from_action(armature: Object, action: Action, name: str = "") -> Move:
    """Neither is changed."""
    bones = {bone for bone, _ in keyed_by(action)}
    fits = not bones.isdisjoint(bones_of(armature).keys()) or action in actions_of(armature)
    if not (fits and has_keys(action)):
        others = listed(it.name for it in actions_for(armature))
        says = f"{quote(action.name)} has no keys for the bones of {quote(armature.name)}"
        fix = "select the armature that it was made for" + f", or use {others}" * bool(others)
        raise refuse("no-clip", says, fix)
    try:
        capture = capture_of(armature, {armature: action}, float(scene_rate(scene_of(armature))))
        return move_of(capture, name or action.name.rpartition("|")[2] or action.name, action.name)
    except InputError as error:
        raise error.within(action.name) from None


def actions_for(armature: Object) -> list[Action]:
    """Those that it plays, and those that fit its bones and that nothing else plays."""
    found = actions_of(armature).union(every_own_action(armature))
    return sorted(filter(has_keys, found), key=lambda it: it.name)


def has_keys(action: Action) -> bool:
    return any(len(it.keyframe_points) for it in fcurves(action))
