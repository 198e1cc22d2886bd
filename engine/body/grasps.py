"""What a body takes hold of things with: its hands, or else its mouth."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from ..arrays import Floats
from .hand_places import head_of, length_of, thickness_of
from .links import ARMS, Limb
from .rig import Rig
from .rotations import X, Y, inverse, rotate
from .touching import hand_at_rest, limb_of

MOUTH = "mouth"
_SNOUT_TIP = 0.25  # of the way from the mouth's own mark to the front of the head


@dataclass(frozen=True, eq=False)
class Grasp:
    """The middle of a hand or of a mouth, in the rest pose of the link that carries it."""

    link: str
    point: Floats
    palm: Floats
    fingers: Floats
    thickness: float = 0.0  # from `point` to the palm's skin
    arm: Limb | None = None
    reach: float = 0.0  # from the shoulder


@lru_cache(maxsize=64)
def grasps_of(rig: Rig) -> dict[str, Grasp]:
    """By "hand.L", "hand.R" and MOUTH. A front paw is among them, though it holds nothing."""
    link, _, _, mouth = head_of(rig)
    if not holds_in_hands(rig):
        mouth = mouth + _SNOUT_TIP * min(rig.links[link].skin[:, 1].min() - mouth[1], 0.0) * Y
    found = {MOUTH: Grasp(link, mouth, X, -Y)}
    for whole in ARMS:
        if arm := limb_of(rig, whole):
            end, (along, palm, to_palm) = rig.links[arm[2]], hand_at_rest(rig, arm)
            along, palm = (rotate(inverse(end.neutral), way)[0] for way in (along, palm))
            sizes = thickness_of(rig, arm), arm, length_of(rig, arm) + to_palm
            found[whole[2]] = Grasp(end.name, end.joint + to_palm * along, palm, along, *sizes)
    return found


def holds_in_hands(rig: Rig) -> bool:
    return rig.legs < 4 and all(limb_of(rig, arm) for arm in ARMS)
