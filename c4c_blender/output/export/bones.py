"""Which of an armature's bones a game gets, and their hierarchy there."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from bpy.types import Bone, Object

from ...scene.typed import bones_of, pose_bones_of

_SAME_PLACE = 1e-3  # of a bone's length


def game_bones(armature: Object, carriers: Collection[str]) -> dict[str, str | None]:
    """Each exported bone's parent, parents first. `carriers` hold meshes without skinning.

    A plain skeleton is kept whole. A control rig, such as Rigify's, keeps the bones that move
    skin and the root above them.
    """
    bones = bones_of(armature)
    kept = [bone for bone in bones if bone.use_deform or bone.name in carriers]
    if not kept or not any(bone.constraints for bone in pose_bones_of(armature)):
        kept = list(bones)
    tops = (bone.parent_recursive[-1].name for bone in kept if bone.parent)
    roots = [name for name in tops if not pose_bones_of(armature)[name].constraints]
    parents: dict[str, str | None] = dict.fromkeys([*roots, *(bone.name for bone in kept)])
    for bone in kept:
        parents[bone.name] = next(
            (e.name for e in bone.parent_recursive if e.name in parents), None
        )
    for bone in kept:
        if bone.parent and bone.parent.name not in parents:
            parents[bone.name] = _stand_in(bone, kept, parents)
    for bone in kept:  # one that is tied to the root only by constraints
        if parents[bone.name] is None and bone.parent and roots:
            parents[bone.name] = roots[0]
    return dict(sorted(parents.items(), key=lambda pair: len(list(_line(pair[0], parents)))))


def _stand_in(bone: Bone, kept: list[Bone], parents: dict[str, str | None]) -> str | None:
    """The nearest ancestor, or the kept bone that lies on it, as DEF-spine lies on ORG-spine."""
    for above in bone.parent_recursive:
        if above.name in parents:
            break
        for twin in kept:
            if _lies_on(twin, above) and bone.name not in _line(twin.name, parents):
                return twin.name
    return parents[bone.name]


def _lies_on(bone: Bone, other: Bone) -> bool:
    apart = (bone.head_local - other.head_local).length
    along = bone.matrix_local.col[1].dot(other.matrix_local.col[1])
    return bool(apart < _SAME_PLACE * other.length and along > 1 - _SAME_PLACE)


def _line(name: str | None, parents: dict[str, str | None]) -> Iterator[str]:
    while name is not None:
        yield name
        name = parents[name]


def carrier_of(thing: Object, armature: Object) -> str | None:
    """The bone that an object hangs from, directly or through other objects."""
    while thing.parent is not None and thing.parent != armature:
        thing = thing.parent
    on_bone = thing.parent is not None and thing.parent_type == "BONE"
    return thing.parent_bone if on_bone and thing.parent_bone in bones_of(armature) else None
