"""Shows a recording's channels on a rig: each limb points as the performer's did."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

import numpy as np

from ..arrays import Floats
from ..language.curves import smoothstep
from ..language.recording import KNOTS
from ..playback.motion import QUATERNION, Motion
from .kinematics import Pose, swing_of
from .links import Link, outward_of
from .rig import Rig
from .rotations import (
    IDENTITY,
    Y,
    Z,
    between,
    blend,
    cross,
    dot,
    from_matrix,
    inverse,
    multiply,
    rotate,
    unit,
)
from .stance import LEVEL

_LEANING, _OVER = np.cos(np.radians([50, 75]))


def is_recorded(motion: Motion) -> bool:
    return any(name.startswith("recorded:") for name in motion.channels)


def chains_of(rig: Rig) -> dict[str, list[Link]]:
    """The links that take each part's turn, from the body outward."""
    chains: dict[str, list[Link]] = {}
    for link in rig.links.values():
        if link.share and not link.kind and link.part != "cloth":
            chains.setdefault(link.part, []).append(link)
    return chains


def carrier_of(part: str, chains: Mapping[str, list[Link]], rig: Rig) -> str | None:
    """The link that a part's turn is measured against. The hips and the feet have the floor."""
    link = chains[part][0]
    if link.parent is None or any(part == rig.links[foot].part for *_, foot in rig.all_legs):
        return None
    if link.stem in ("forearm", "hand", "shin", "foot"):
        above = rig.links[link.parent]
        return chains[above.part][0].name if above.part in chains else link.parent
    against = {"torso": "hips", "tail": "hips", "leg": "hips", "ear": "head"}
    return chains[against.get(link.stem, "torso")][-1].name


def plumb_of(rig: Rig) -> dict[str, Floats]:
    """For a limb's links, the turn from hanging plumb, with the palm inward, to how it stands."""
    turns: dict[str, Floats] = {}
    for limb in (*(rig.free_arms if rig.slope >= LEVEL else ()), *rig.hind_legs * rig.is_humanlike):
        upper, lower, end = limb
        spans = np.diff([rig.standing[it] for it in limb], axis=0)
        turns |= {upper: between(-Z, spans[0]), lower: between(-Z, spans[1])}
        turns |= {end: turns[lower]} if limb in rig.free_arms else {}
    for link in rig.links.values():  # an arm of one bone
        if link.stem == "arm" and link.name not in turns and rig.legs < 4 and rig.slope >= LEVEL:
            end = rig.standing.get("hand" + link.part[-2:])
            turns |= {} if end is None else {link.name: between(-Z, end - rig.standing[link.name])}
    for hand in rig.hands:
        if hand.part in turns and len(hand.fingers) > 1:
            along, palm = (
                rotate(rig.links[hand.part].neutral, it)[0] for it in (hand.along, hand.palm)
            )
            across = -outward_of(hand.part) * unit(palm - along * dot(palm, along))
            turns[hand.part] = from_matrix(np.column_stack([across, cross(-along, across), -along]))
    return turns


def recorded_swings(motion: Motion, rig: Rig, swings: Mapping[str, Floats]) -> dict[str, Floats]:
    """`swings`, and those of the motion's angles, each followed by the recording's own turn."""
    chains, plumb = chains_of(rig), plumb_of(rig)
    world: dict[str | None, Floats] = {None: IDENTITY}
    frames: dict[str | None, Floats] = {None: IDENTITY}
    turned = dict(swings)
    for name, link in rig.links.items():
        chain = chains.get(link.part, [])
        if link not in chain:
            world[name], frames[name] = world[link.parent], frames[link.parent]
            continue
        own, weight = _turn_of(motion, link, (chain.index(link) + 1) / len(chain))
        carrier = carrier_of(link.part, chains, rig)
        if carrier is None and link.parent:  # a foot that the recording leaves goes with its leg
            world[name] = blend(frames[link.parent], own, weight)
        else:
            world[name] = multiply(world.get(carrier, world[link.parent]), own)
        frames[name] = multiply(
            world[name], blend(IDENTITY, inverse(plumb.get(name, IDENTITY)), weight)
        )
        swing = swings[name] if name in swings else swing_of(motion, link.part, link.share)
        swing = blend(swing, IDENTITY, weight) if link.stem == "wing" else swing
        turned[name] = multiply(swing, inverse(frames[link.parent]), frames[name])
    return turned


def recorded_turn(motion: Motion, name: str) -> Floats:
    parts = np.broadcast_arrays(*(motion[f"{it}:{name}"] for it in QUATERNION))
    return unit(np.column_stack(parts) + IDENTITY)


def _turn_of(motion: Motion, link: Link, along: float) -> tuple[Floats, Floats]:
    """Against its carrier, that far along its chain; and how much of it is recorded."""
    knot = partial(recorded_turn, motion)
    if not (count := KNOTS.get(link.stem)):
        return knot(link.part), np.clip(motion[f"recorded:{link.part}"], 0, 1)
    before = min(int(along * count + 1e-9), count - 1)
    ends = knot(f"{link.part}#{before}"), knot(f"{link.part}#{before + 1}")
    weight = np.clip(motion[f"recorded:{link.part}#{count}"], 0, 1)
    return blend(*ends, np.array([along * count - before])), weight


def with_wings_open(motion: Motion) -> Motion:
    """A recording folds them itself."""
    weights = {side: motion[f"recorded:wing{side}#{KNOTS['wing']}"] for side in (".L", ".R")}
    opened = {f"open:wings{side}": it for side, it in weights.items() if it.any()}
    return motion.plus({name: it * (1 - motion[name]) for name, it in opened.items()})


def overturned(pose: Pose, motion: Motion) -> Floats:
    """1 where a recording has an animal on its side or its back."""
    upright = (
        rotate(pose.frames["hips"], Z)[:, 2] + np.abs(rotate(pose.frames["hips"], Y)[:, 2]) ** 4
    )
    return smoothstep((_LEANING - upright) / (_LEANING - _OVER)) * motion["recorded:hips"]
