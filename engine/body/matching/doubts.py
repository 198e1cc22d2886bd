"""The warnings that the matcher gives when it had to guess, each with the way to put it right."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ...arrays import Floats
from ...problems import Problem, warning
from ...suggest import quote
from ..rig import Rig
from ..skeleton import Travel
from .blades import Hull, blade_of, main_bones
from .forelimbs import Forelimbs
from .joints import Joint
from .limbs import Limbs, Pair
from .names import NOT_BODY_ROLES
from .symmetry import reach

_CLOSE_VOTE = 0.3
_SIZEABLE = 0.15  # of the body
_SUNK = 0.2  # of its height
_LOOK = "look at the match in the Rig panel or with `c4c rig FILE -o match.png`"


def facing_doubt(votes: float, has_a_front: bool) -> Iterator[Problem]:
    if votes < _CLOSE_VOTE and has_a_front:
        says = "little shows which way this rig faces, so it may walk backwards"
        yield _doubt("facing", says, "turn it round in the panel, or negate `forward` in a `--map`")


def lying_doubt(up: Floats, sky: Floats) -> Iterator[Problem]:
    if up @ sky < (0.7 if np.abs(up).max() > 0.99 else 0.99):
        says = "this rig's rest pose does not stand upright, and no clip shows how it should"
        yield _doubt("stance", says, "stand the rest pose up, or set `up` in a `--map`")


def sunk_doubt(rig: Rig) -> Iterator[Problem]:
    """Whether its feet are well below both the armature's origin and the world's floor."""
    up, feet = rig.to_armature[:3, 2], rig.to_armature[:, 3]
    if rig.legs and feet[:3] @ up < -_SUNK * rig.height:
        scale = float(np.linalg.norm(rig.skeleton.to_world[:3, :3] @ up))
        if rig.skeleton.to_world[2] @ feet < -_SUNK * rig.height * scale:
            says = "this rig's rest pose is sunk into the floor, and no clip shows how it stands"
            yield _doubt("stance", says, "move the object up, or set `stance` in a `--map`")


def travel_doubt(travel: Travel, margin: float) -> Iterator[Problem]:
    if margin < _CLOSE_VOTE:
        other = "swim" if travel == "slither" else "slither"
        says = f"this rig will {travel}, but it may be meant to {other}"
        yield _doubt(
            "travel", says, f'choose that in the panel, or put `"travel": "{other}"` in a `--map`'
        )


def wing_doubt(others: Forelimbs, side: str) -> Iterator[Problem]:
    if (pair := others.toss_up) is not None:
        taken, other = ("an arm", "wing") if others.arms else ("a wing", "arm")
        says = f"{quote(pair.pair[0].name)} was taken for {taken}, but it may be a {other}"
        yield _doubt("wing", says.replace("a arm", "an arm"), _chain_fix(other, pair, side))


def spare_limb_doubts(
    pairs: Sequence[Pair], parts: Mapping[str, list[Joint]], hull: Hull, side: str
) -> Iterator[Problem]:
    """For the largest pair with no part that does not hang like hair or cloth."""
    skull = parts.get("head", [])[-1:]
    for pair in sorted(pairs, key=lambda it: -reach(it[0])):
        if reach(pair[0]) < _SIZEABLE or not pair[0].children:
            continue
        blade = blade_of(pair, hull.mirror)
        named = blade.share_named(NOT_BODY_ROLES) >= 0.5
        on_head = any(it in skull for it in pair[0].ancestors())
        fall = (blade.top - blade.chains[0].points[-1]) @ hull.up
        hangs = "leg.L" in parts and fall > 0.6 * blade.length and blade.chains[0].palm is None
        if not (named or on_head or hangs):
            says = f"the limbs at {quote(pair[0].name)} and {quote(pair[1].name)} have no role"
            yield _doubt("limbs", f"{says}, so they stay still", _chain_fix("wing", blade, side))
            return


def _chain_fix(role: str, pair: Limbs, side: str) -> str:
    bones = ",".join(it.name for it in main_bones(pair.chains[0], pair.choices[0][0]))
    label = f"{'left' if side == '.L' else 'right'} {role}"
    return f'set each side there, or as in `--chain "{label}={bones}"`'


def _doubt(kind: str, says: str, fix: str) -> Problem:
    return warning(f"unsure-{kind}", says, f"{_LOOK}; if it is wrong, {fix}")
