"""The hands whose fingers are the user's own business, and which a bake therefore leaves."""

from __future__ import annotations

from collections.abc import Iterator

from bpy.types import Object, PoseBone

from ...engine.body.fingers.hand import Hand
from ...engine.body.rig import Rig
from ..cast.record import character_of
from ..typed import pose_bones_of
from .drivers import bone_properties, drivers_of
from .rest import actions_of, keyed_by, transforms

_POSED = 0.02  # radians
_HARMLESS = ("LIMIT_ROTATION", "LIMIT_LOCATION", "LIMIT_SCALE", "COPY_SCALE")


def kept_fingers(armature: Object, rig: Rig) -> frozenset[str]:
    hands = [hand for hand in rig.hands if hand.digits]
    if not hands:
        return frozenset()
    bones = pose_bones_of(armature)
    driven = set(bone_properties(drivers_of(armature)))
    keyed = frozenset().union(*set(map(keyed_by, actions_of(armature))))

    def is_wired(bone: PoseBone) -> bool:
        ties = (it for it in bone.constraints if it.enabled and it.influence)
        loose = not bone.bone.use_inherit_rotation
        return loose or _turn_of(bone) in driven or any(it.type not in _HARMLESS for it in ties)

    def is_posed(name: str) -> bool:
        if _turn_of(bones[name]) in keyed:
            return False
        return bool(abs(bones[name].matrix_basis.to_quaternion().w) < 1 - _POSED**2 / 8)

    def is_kept(hand: Hand) -> bool:
        if any(is_wired(bones[name]) for name in hand.bones):
            return True
        if character_of(armature) is not None or not any(map(is_posed, hand.bones)):
            return False
        # With the arm posed too it is what a file or a deleted clip left, unless it is a grasp.
        return hand.holds or not any(map(is_posed, _arm_bones(rig, hand)))

    return frozenset(name for hand in filter(is_kept, hands) for name in hand.bones)


def _turn_of(bone: PoseBone) -> tuple[str, str]:
    return bone.name, transforms(bone.rotation_mode)[1]


def _arm_bones(rig: Rig, hand: Hand) -> Iterator[str]:
    for stem in ("arm", "forearm"):
        yield from rig.bone_map.parts.get(stem + hand.part[-2:], ())
