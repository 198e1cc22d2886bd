"""Which of an armature's bones a game gets, and their hierarchy there."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np
from bpy.types import Bone, Object

from ...engine.arrays import Floats
from ...engine.body.rig import Rig
from ...scene.cast.record import character_of
from ...scene.typed import bones_of, pose_bones_of

_SAME_PLACE = 1e-3  # of a bone's length

# In a .glb this bone is not turned, so its children keep the transforms that they had with no root.
_UPRIGHT = np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
_ROUND = 0.02  # of a skin's spread, added each way so that a thin one still settles a fit


@dataclass(frozen=True, eq=False)
class GameSkeleton:
    parents: dict[str, str | None]  # parents first
    rests: dict[str, Floats]  # in the armature's space
    spreads: dict[str, Floats]  # the second moment of each bone's skin, in its own space
    root: str
    body: str  # under the root of one of our cast, where it shows a squash exactly; or empty

    def local_rest(self, name: str) -> Floats:
        parent = self.parents[name]
        return np.linalg.inv(self.rests[parent]) @ self.rests[name] if parent else self.rests[name]


def game_skeleton(armature: Object, carriers: Collection[str], rig: Rig) -> GameSkeleton:
    """A user's skeleton gains a bone only if it has no root."""
    own_root = next(iter(rig.bone_map.parts.get("root", ())), None)
    parents = _kept_bones(armature, {*carriers, own_root or ""})
    rests = {name: np.array(bones_of(armature)[name].matrix_local) for name in parents}
    body = ""
    if own_root is None:
        rests[root := _free_name("root", armature)] = _UPRIGHT
        parents = {root: None} | {name: parent or root for name, parent in parents.items()}
    else:
        *_, root = _line(own_root, parents)
        if root == own_root and character_of(armature):
            rests[body := _free_name("body", armature)] = rests[root]
            below = {name: body if it == root else it for name, it in parents.items()}
            parents = {root: None, body: root} | below
    skins = {bone.name: bone.skin for bone in rig.skeleton.bones}
    spreads = {name: _spread(skins.get(name, np.zeros((0, 3))), rests[name]) for name in parents}
    return GameSkeleton(parents, rests, spreads, root, body)


def _free_name(wanted: str, armature: Object) -> str:
    taken = {
        it.lower() for it in (*bones_of(armature).keys(), *(e.name for e in armature.children))
    }
    names = (wanted + f"_{number}" * (number > 1) for number in count(1))
    return next(name for name in names if name not in taken)


def _spread(skin: Floats, rest: Floats) -> Floats:
    own = (skin - rest[:3, 3]) @ rest[:3, :3]
    moment = own.T @ own
    return np.asarray(moment / (np.trace(moment) or 1.0) + _ROUND * np.eye(3))


def _kept_bones(armature: Object, carriers: Collection[str]) -> dict[str, str | None]:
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
