"""The warnings that the matcher gives when it had to guess, each with the way to put it right."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ...arrays import Floats
from ...problems import Problem, warning
from ...suggest import quote
from ..chains import stem_of
from ..rig import Rig
from ..skeleton import DoubtKind, Travel
from .blades import Hull, blade_of, main_bones
from .corrections import nearest_axis_to
from .footing import Footing
from .forelimbs import Forelimbs
from .joints import Joint, points_of
from .limbs import Limbs, Pair
from .names import LEG_ROLES, NOT_BODY_ROLES
from .symmetry import reach

_CLOSE_VOTE = 0.3
_SIZEABLE = 0.15  # of the body
_SUNK = 0.2  # of its height
_LOOK = "look at the match in the Rig panel or with `c4c rig FILE -o match.png`"


def facing_doubt(votes: float, forward: Floats, has_a_front: bool) -> Iterator[Problem]:
    if votes < _CLOSE_VOTE and has_a_front:
        says = "little shows which way this rig faces, so it may walk backwards"
        yield _doubt("facing", says, _by("set Faces", f"--faces={nearest_axis_to(-forward)}"))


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
        yield _doubt("travel", says, _by("set Travels", f"--travel {other}"))


def wing_doubt(others: Forelimbs, sides: Sequence[str]) -> Iterator[Problem]:
    if (pair := others.toss_up) is not None:
        taken, other = ("an arm", "a wing") if others.arms else ("a wing", "an arm")
        says = f"{quote(pair.pair[0].name)} was taken for {taken}, but it may be {other}"
        yield _doubt("wing", says, _chain_fix(other.split()[1], pair, sides))


def leg_doubts(
    hull: Hull, footing: Footing, others: Forelimbs, parts: Mapping[str, list[Joint]]
) -> Iterator[Problem]:
    """For a body that may stand on more than was found."""
    if len(footing.legs) == 1 and others.arms:
        legs, arms, up = footing.legs[0], others.arms, hull.up
        if abs(arms.lowest(up) - legs.lowest(up)) < 0.1 * arms.drop(up):
            says = "this rig will walk on two legs, but its arms reach the floor too"
            yield _doubt("legs", says, _by("set Legs", "--legs 4"))
    limbs = (it for part, its in parts.items() if stem_of(part) in ("wing", "fin") for it in its)
    blades = {it for joint in limbs for it in joint.family()}
    named = [it for it in hull.anatomy.joints if it.role in LEG_ROLES and it not in blades]
    if not footing.legs and len(named) > 1:
        says = f"this rig will not walk, as {quote(named[0].name)} was not taken for a leg"
        options = '--chain "left leg=BONE,..." --chain "right leg=BONE,..."'
        yield _doubt("legs", says, _by("set each leg's bones", options))


def spare_limb_doubts(
    pairs: Sequence[Pair], parts: Mapping[str, list[Joint]], hull: Hull, sides: Sequence[str]
) -> Iterator[Problem]:
    """For the largest pair with no part that does not hang like hair or cloth."""
    skull = parts.get("head", [])[-1:]
    feet = [it for joint in parts.get("leg.L", ())[:1] for it in joint.family()]
    floor = (points_of(feet) @ hull.up).min(initial=np.inf)
    for pair in sorted(pairs, key=lambda it: -reach(it[0])):
        if reach(pair[0]) < _SIZEABLE or not pair[0].children:
            continue
        blade = blade_of(pair, hull.mirror)
        named = blade.share_named(NOT_BODY_ROLES) >= 0.5
        on_head = any(it in skull for it in pair[0].ancestors())
        fall = (blade.top - blade.chains[0].points[-1]) @ hull.up
        stands = abs(blade.lowest(hull.up) - floor) < 0.1 * fall
        hangs = feet and fall > 0.6 * blade.length and blade.chains[0].palm is None
        if not (named or on_head or (hangs and not stands)):
            says = f"the limbs at {quote(pair[0].name)} and {quote(pair[1].name)} have no role"
            role = _free_leg(parts) if stands else "wing" if "arm.L" in parts else "arm"
            yield _doubt("limbs", f"{says}, so they stay still", _chain_fix(role, blade, sides))
            return


def _free_leg(parts: Mapping[str, list[Joint]]) -> str:
    pairs = sum(stem_of(part) == "leg" for part in parts) // 2
    return f"leg {pairs + 1}" if "arm.L" in parts else "front leg"


def _chain_fix(role: str, pair: Limbs, sides: Sequence[str]) -> str:
    options = []
    for side, chain, choice in zip(sides, pair.chains, pair.choices, strict=True):
        bones = ",".join(it.name for it in main_bones(chain, choice[0]))
        options.append(shlex.quote(f"{'left' if side == '.L' else 'right'} {role}={bones}"))
    return _by("set each side's bones", " ".join(f"--chain {it}" for it in sorted(options)))


def _by(in_panel: str, options: str) -> str:
    return f"{in_panel} in the panel, or make a `--map` with `c4c rig FILE {options} -o map.json`"


def _doubt(kind: DoubtKind, says: str, fix: str) -> Problem:
    return warning(f"unsure-{kind}", says, f"{_LOOK}; if it is wrong, {fix}")
