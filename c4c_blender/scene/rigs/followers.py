"""The objects that go with an armature: by a parent, a constraint or a deforming modifier."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

import bpy
from bpy.types import (
    ID,
    ArmatureModifier,
    ChildOfConstraint,
    Constraint,
    CopyLocationConstraint,
    HookModifier,
    Key,
    Modifier,
    NodesModifier,
    Object,
    SurfaceDeformModifier,
    bpy_struct,
)
from mathutils import Matrix

from .. import compat
from ..typed import custom_properties, shape_keys_of
from .rest import actions_of

WITH_FACES = ("MESH", "CURVE", "SURFACE", "FONT", "META")
_UNDRAWN = ("EMPTY", "ARMATURE", "LATTICE", "CAMERA", "LIGHT", "LIGHT_PROBE", "SPEAKER")
_HOLDS = ("CHILD_OF", "COPY_TRANSFORMS", "COPY_LOCATION", "ARMATURE", "FOLLOW_PATH")
_DEFORMS = ("ARMATURE", "SURFACE_DEFORM", "MESH_DEFORM", "LATTICE", "HOOK", "CURVE", "SHRINKWRAP")
_STAGED = ("c4c_made", "c4c_staged", "c4c_shadow")

Lead = tuple[Object, str]  # what is followed, and which of its bones if any


def followers_of(armature: Object, anywhere: bool = False) -> list[Object]:
    """All that follows it, directly or not, in its own scenes or `anywhere`."""
    led: dict[Object, list[Object]] = defaultdict(list)
    for each in bpy.data.objects:
        for leader, _ in (*leads_of(each), *_bone_leads(each)):
            led[leader].append(each)
    found, waiting = {armature}, [armature]
    while waiting:
        for each in led[waiting.pop()]:
            if each not in found and not stands_apart(each):
                found.add(each)
                waiting.append(each)
    scenes = () if anywhere else armature.users_scene
    objects = (each for scene in scenes for each in scene.objects) if scenes else bpy.data.objects
    return [each for each in dict.fromkeys(objects) if each in found and each != armature]


def drawn_with(armature: Object, anywhere: bool = False) -> list[Object]:
    """The followers that a picture can show. Some of them may be hidden."""
    followers = followers_of(armature, anywhere)
    widgets = widgets_of([armature, *followers])
    return [each for each in followers if can_draw(each) and each not in widgets]


def can_draw(thing: Object) -> bool:
    if thing.parent and thing.parent.instance_type in ("VERTS", "FACES"):
        return False  # its parent draws it
    if isinstance(thing.data, bpy.types.Mesh):
        return bool(len(thing.data.vertices) or thing.modifiers)
    return thing.type not in _UNDRAWN or thing.instance_type == "COLLECTION"


def widgets_of(things: Iterable[Object]) -> set[Object]:
    bones = (bone for each in things if each.pose for bone in each.pose.bones)
    return {bone.custom_shape for bone in bones if bone.custom_shape}


def stands_apart(thing: Object) -> bool:
    """A camera, a piece of our stage, or another character with moves of its own."""
    if thing.type == "ARMATURE":
        return any("c4c_recipe" in custom_properties(each) for each in actions_of(thing))
    return thing.type == "CAMERA" or any(mark in custom_properties(thing) for mark in _STAGED)


def leads_of(thing: Object) -> Iterator[Lead]:
    if thing.parent is not None:
        yield thing.parent, thing.parent_bone if thing.parent_type == "BONE" else ""
    for tie in (*holds_on(thing), *deformers_of(thing)):
        yield from targets_of(tie)


def holds_on(owner: Object | bpy.types.PoseBone) -> list[Constraint]:
    """The constraints that carry it along. One that only aims it does not count."""
    return [each for each in owner.constraints if each.type in _HOLDS and _carries(each)]


def deformers_of(thing: Object) -> list[Modifier]:
    return [each for each in thing.modifiers if each.type in _DEFORMS]


def skinning_of(thing: Object, armature: Object) -> list[ArmatureModifier]:
    return [e for e in thing.modifiers if isinstance(e, ArmatureModifier) and e.object == armature]


def shaping_keys(thing: Object) -> Key | None:
    """Its shape keys, or else those of the surface that it is bound to, as brows are to a face."""
    bound = (e.target for e in thing.modifiers if isinstance(e, SurfaceDeformModifier) and e.target)
    return next(filter(None, map(shape_keys_of, (thing, *bound))), None)


def targets_of(tie: bpy_struct) -> Iterator[Lead]:
    for each in getattr(tie, "targets", (tie,)):
        if target := getattr(each, "target", None) or getattr(each, "object", None):
            yield target, getattr(each, "subtarget", "")


def inverses_of(things: Iterable[Object]) -> dict[ChildOfConstraint, Matrix]:
    """Child Of adds its target's move to the owner's own. To move both, undo that move here."""
    constraints = (constraint for each in things for constraint in each.constraints)
    return {e: e.inverse_matrix.copy() for e in constraints if isinstance(e, ChildOfConstraint)}


def repoint(user: bpy_struct, replacements: Mapping[ID, ID]) -> None:
    """Has a modifier, a constraint or the like use these in place of those, and keep its offset."""
    hook = user.matrix_inverse.copy() if isinstance(user, HookModifier) else None
    for holder, name, used in pointers_in(user):
        if used in replacements:
            compat.set_pointer(holder, name, replacements[used])
    if isinstance(user, HookModifier) and hook is not None:
        user.matrix_inverse = hook


def pointers_in(user: bpy_struct) -> list[tuple[bpy_struct, str, ID]]:
    """Each data-block that it uses, and where. That includes the inputs of geometry nodes."""
    props = (each for each in user.bl_rna.properties if each.type == "POINTER")
    found = [(user, e.identifier, getattr(user, e.identifier)) for e in props if not e.is_readonly]
    found += compat.node_inputs(user) if isinstance(user, NodesModifier) else []
    return [each for each in found if isinstance(each[2], ID)]


def _carries(constraint: Constraint) -> bool:
    if isinstance(constraint, CopyLocationConstraint) and not (
        constraint.use_x and constraint.use_y and constraint.use_z and constraint.subtarget
    ):
        return False  # as for a shadow or a sky, which only keep up with the character
    is_keyed = getattr(constraint.id_data, "animation_data", None) is not None
    return constraint.enabled and (constraint.influence > 0 or is_keyed)


def _bone_leads(thing: Object) -> Iterator[Lead]:
    """A skeleton follows the rig that holds most of its bones."""
    bones = thing.pose.bones if thing.pose else ()
    leads = [
        lead
        for bone in bones
        for constraint in bone.constraints
        for lead in targets_of(constraint)
        if lead[0] != thing and lead[0].type == "ARMATURE"
    ]
    if 2 * len(leads) > len(bones):
        yield from leads
