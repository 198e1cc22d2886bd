"""Shows a recording's channels on a rig: each limb points as the performer's did."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ..arrays import Floats
from ..language.curves import smoothstep
from ..language.recording import KNOTS
from ..playback.motion import QUATERNION, Motion
from ..playback.recorded.tracks import heading_of
from .kinematics import Pose, hip_line, swing_of
from .links import Limb, Link, outward_of
from .rig import Rig
from .rotations import (
    IDENTITY,
    X,
    Y,
    Z,
    about,
    between,
    blend,
    cross,
    dot,
    from_matrix,
    inverse,
    multiply,
    norm,
    rotate,
    unit,
)
from .stance import LEVEL

_BALL = 0.7  # of the way from the ankle to the tip of the toes
_LOW_FOOT = 0.15  # leg lengths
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


def ball_of(rig: Rig, foot: str) -> Floats:
    """From the ankle to the point of the sole that a step rolls over."""
    link = rig.links[foot]
    offsets = rotate(link.neutral, link.skin - link.joint)
    ahead = (
        _BALL * min(float(offsets[:, 1].min()), 0.0) * (rig.shapes[_leg_of(rig, foot)].sprawl < 0.5)
    )
    return np.array([0.0, ahead, min(float(offsets[:, 2].min()), 0.0)])


def home_of(rig: Rig, foot: str) -> Floats:
    """Where an ankle's place is measured from. A person's is under the hip, however it rests."""
    home, hip = rig.standing[foot], rig.standing[_leg_of(rig, foot)[0]]
    return np.array([hip[0], hip[1], home[2]]) if rig.is_humanlike else home


def _leg_of(rig: Rig, foot: str) -> Limb:
    return next(limb for limb in rig.all_legs if limb[2] == foot)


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


def _turn_of(motion: Motion, link: Link, along: float) -> tuple[Floats, Floats]:
    """Against its carrier, that far along its chain; and how much of it is recorded."""

    def knot(name: str) -> Floats:
        parts = np.broadcast_arrays(*(motion[f"{it}:{name}"] for it in QUATERNION))
        return unit(np.column_stack(parts) + IDENTITY)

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


def rolled(pose: Pose, foot: str, heading: Floats, target: Floats, lift: Floats) -> Floats:
    """The ankle's place, within the root, when the sole is at `lift` and its ball has not moved."""
    root, ball = pose.root, ball_of(pose.rig, foot)
    shown = rotate(root.rotation, rotate(pose.frames[foot], ball) * root.scale)
    homed = ball + home_of(pose.rig, foot) - pose.rig.standing[foot]
    target = target + root.local((rotate(heading, homed) - shown) * (X + Y))
    sole = root.place(target)[:, 2] - pose.joint(foot)[:, 2] + pose.lowest(foot)
    return np.asarray(target + (pose.rig.links[foot].sole + lift - sole)[:, None] * root.up)


def follow_feet(pose: Pose, motion: Motion, targets: dict[Limb, Floats]) -> dict[Limb, Floats]:
    """Carries the body to the feet that bear it, and leaves the others on their legs."""
    rig = pose.rig
    if rig.is_humanlike:
        errors, weights, leads = [], [], []
        for limb in rig.hind_legs:
            foot = limb[2]
            low = np.exp(-np.clip(motion[f"lift:{foot}"], 0, 3) / _LOW_FOOT)
            errors.append(targets[limb] - pose.places[foot] + np.zeros((pose.count, 1)))
            weights.append(
                low * (1.1 - np.clip(motion[f"loose:{foot}"], 0, 1)) + np.zeros(pose.count)
            )
            leads.append(np.clip(motion[f"leads:{foot}"], 0, 1) + np.zeros(pose.count))
        shares = np.array(weights) / np.sum(weights, axis=0) * leads
        shift = (np.array(errors) * shares[..., None]).sum(axis=0)
        # Off its feet, a body is where it was recorded, and not where other legs would hang it.
        near = 1 - smoothstep(norm(shift) / rig.leg_length - 0.25) / 2
        pose.shift(shift * near[:, None])
    else:  # it turns about the spot that it stands on, as its feet do, and not about its hips
        pivot, yaw = hip_line(rig), about(Z, heading_of(pose.frames["hips"])[:, 0])
        pose.shift((rotate(yaw, pivot) - pivot) * motion["recorded:hips"][:, None])
    loose = {
        it: np.maximum(np.clip(motion[f"loose:{it[2]}"], 0, 1), pose.toppled) for it in targets
    }
    return {it: at + loose[it][:, None] * (pose.places[it[2]] - at) for it, at in targets.items()}
