"""Refuses an armature with more bones, or a longer line of them, than can be matched and keyed."""

from __future__ import annotations

from bpy.types import Object

from ...engine.limits import MAX_BONE_DEPTH, MAX_BONES
from ...engine.problems import InputError, refuse
from ...engine.suggest import quote
from ..typed import bones_of


def check_size(armature: Object) -> None:
    bones = bones_of(armature)
    if len(bones) > MAX_BONES:
        says = f"{quote(armature.name)} has {len(bones):,} bones, and the limit is {MAX_BONES:,}"
        raise refuse("too-many-bones", says, "remove those that move no skin, or split the rig")
    level = [bone for bone in bones if bone.parent is None] if len(bones) > MAX_BONE_DEPTH else []
    for _ in range(MAX_BONE_DEPTH):
        level = [child for bone in level for child in bone.children]
    if level:
        raise too_deep(f"the bone {quote(level[0].name)} of {quote(armature.name)}")


def too_deep(what: str) -> InputError:
    says = f"{what} is at the end of a line of more than {MAX_BONE_DEPTH} bones, which is the limit"
    return refuse("bones-too-deep", says, "dissolve some bones of that chain")
