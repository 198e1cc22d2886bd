"""Changes one of our cast in place. Its objects stay, with all that the user has put on them."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import cast

import bpy
from bpy.types import Object

from ...engine.cast.alterations import same_shape
from ...engine.cast.characters import model_of
from ...engine.cast.description import Description
from ...engine.cast.palettes import colours_for
from ...engine.problems import Problem, refuse, warning
from ...engine.suggest import quote
from ..materials import is_outline
from ..stage.upkeep import remove_objects
from ..stage.visibility import frames_on_stage, show_during
from ..timing import current_layer
from ..typed import armature_data, bones_of, mesh_data, pose_bones_of
from .actors import is_as_cast, note_new_shape
from .building import editing, new_meshes, place_bones, recolour, require_local, store_character
from .described import description_of, store_description
from .pieces import FACE_BONES, is_as_built, mark_piece, pieces_of, unmark_piece
from .record import colours_of


def required_description(armature: Object) -> Description:
    who = description_of(armature)
    if who is None:
        says = f"{quote(armature.name)} is not one of the cast, so it has no description"
        raise refuse("not-our-character", says, "select one that Add Character made")
    return who


def remake(armature: Object, who: Description) -> list[Problem]:
    """Its keys are left as they are. It says which meshes it set aside."""
    current, colours = required_description(armature), colours_for(who)
    require_local(armature, "changed")
    if same_shape(current, who):
        recolour(armature, {slot: colours[slot] for slot in colours.keys() & colours_of(armature)})
        store_description(armature, who)
        return []
    if armature.name not in current_layer().objects:
        says = f"{quote(armature.name)} is not in this view layer, so its bones cannot be changed"
        raise refuse("excluded", says, "include its collection")
    _move_bones(armature, current, who)
    warnings = list(_swap_meshes(armature, current, who, colours))
    store_character(armature, who, colours)
    current_layer().update()
    return warnings


def _move_bones(armature: Object, current: Description, who: Description) -> None:
    skeleton = model_of(who).skeleton
    ours = {bone.name for bone in model_of(current).skeleton.bones}
    ours |= {bone.name for bone in bones_of(armature) if bone.name.startswith(FACE_BONES)}
    wanted = {bone.name for bone in skeleton.bones}
    spare = ours - wanted - set(_in_use(armature, ours))
    if armature_data(armature).users > 1:
        armature.data = armature_data(armature).copy()
    was_posing = armature.mode == "POSE"
    with editing(armature) as edit_bones:
        for bone in [each for each in edit_bones if each.name in spare]:
            edit_bones.remove(bone)
        others = [each for each in edit_bones if each.name not in wanted]
        carriers = [
            next((it for it in b.parent_recursive if it.name in wanted), None) for b in others
        ]
        places = [
            (bone, carrier, bone.head - carrier.head, bone.tail - carrier.head, bone.roll)
            for bone, carrier in zip(others, carriers, strict=True)
            if carrier
        ]
        place_bones(armature, edit_bones, skeleton)
        for bone, carrier, head, tail, roll in places:  # the user's bones go where ours went
            joined = bone.parent if bone.use_connect else None
            bone.head = joined.tail if joined else carrier.head + head
            bone.tail, bone.roll = bone.head + tail - head, roll
    if was_posing and armature == current_layer().objects.active:
        bpy.ops.object.mode_set(mode="POSE")


def _in_use(armature: Object, ours: Collection[str]) -> Iterator[str]:
    """Bones that the user's own bones, objects and constraints depend on."""
    pieces, posed = pieces_of(armature).values(), pose_bones_of(armature)
    yield from (it.parent.name for it in posed if it.parent and it.name not in ours)
    yield from (bone.name for bone in posed if bone.constraints)
    for obj in bpy.data.objects:
        if obj.parent == armature and obj.parent_type == "BONE":
            yield obj.parent_bone
        if obj.type == "MESH" and obj not in pieces and obj.find_armature() == armature:
            yield from (group.name for group in obj.vertex_groups)
        for owner in (obj, *(obj.pose.bones if obj.pose else ())):
            aimed = (it for it in owner.constraints if getattr(it, "target", None) == armature)
            yield from (getattr(each, "subtarget", "") for each in aimed)


def _swap_meshes(
    armature: Object, current: Description, who: Description, colours: Mapping[str, str]
) -> Iterator[Problem]:
    pieces = pieces_of(armature)
    for name, new in new_meshes(armature, who, colours).items():
        if (old := pieces.get(name)) is None:
            armature.users_collection[0].objects.link(new)
            show_during([new], frames_on_stage(armature))
            continue
        untouched = is_as_built(old)
        if not (is_as_cast(old) if untouched is None else untouched):
            yield _set_aside(old, untouched is None)
        for slot in old.material_slots:
            slot.link = "DATA"
        title, had = mesh_data(old).name, old.data
        old.data, new.data = new.data, had
        remove_objects([new])
        mesh_data(old).name = title
        for each in filter(is_outline, old.modifiers):
            outline = cast(bpy.types.SolidifyModifier, each)
            outline.material_offset = len(old.material_slots)
            if model_of(who).outline != model_of(current).outline:
                outline.driver_remove("thickness")  # staging drives it again, from its new width
                outline.thickness = model_of(who).outline
        mark_piece(old, name)
        note_new_shape(old)


def _set_aside(piece: Object, unsure: bool) -> Problem:
    """A hidden copy that nothing moves, so that no render or export takes it."""
    copy, place = piece.copy(), piece.matrix_world.copy()
    copy.name, copy.parent, copy.matrix_world = f"{piece.name} (replaced)", None, place
    copy.animation_data_clear()
    for each in [it for it in copy.modifiers if it.type == "ARMATURE"]:
        copy.modifiers.remove(each)
    unmark_piece(copy)
    piece.users_collection[0].objects.link(copy)
    copy.hide_render = copy.hide_viewport = True
    why = "may hold edits of yours" if unsure else "holds edits of yours"
    says = f"{quote(piece.name)} {why}, so it is kept, hidden, as {quote(copy.name)}"
    return warning("kept", says, "delete that if it is not wanted")
