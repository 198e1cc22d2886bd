"""Spreads a move's channels over the chains that this body has.

A move names two arms, two legs, wings and a spine. Here they reach eight legs, wings that stand in
for arms, arms that stand in for wings, fins, and a body that is all spine.
"""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..language.curves import smoothstep
from ..playback.blend import ankle
from ..playback.motion import Channels, Motion, value_of
from .chains import SIDES
from .links import Limb, outward_of
from .rig import Rig
from .rotations import norm
from .stance import LEVEL

_TURNS = ("pitch", "roll", "twist")
_PRONE, _TRAILING_LEGS = 10.0, 72.0  # degrees from level, and back from straight down
_PERCHED = 36.0  # the least slope of a standing bird
_SMALL_ARMS = 0.5  # the share of a gesture that the arms of a level body take
_LADEN_SWING, _LADEN_OUT = 0.45, 14.0  # a share, and degrees
_RUN, _MOST_TAIL_LIFT = 1.6, 40.0  # leg lengths a second, and degrees
_HANGING = 60.0  # degrees under level
_ARCH, _COIL = 34.0, 22.0  # degrees, of a long body in a leap and before it
_DOWNSTROKE = 0.85  # how far a tip goes below its shoulder, in lengths of the wing
_HOVER = 0.17  # of the height
_LONG_BODY_SHIFT = 0.4  # its stride is long for its size
_BOB = 0.14  # in leg lengths; a snake takes a smaller rise with its head alone
# How much of each channel a fish and a snake take as it is written.
_LONG_BODY_SHARES = {
    "swim": {"hips": 0.5, "torso": 0.4, "head": 0.45, "tail": 0.15},
    "slither": {"hips": 0.0, "torso": 0.0, "head": 1.0, "tail": 0.08},
}


def spread_over_roles(motion: Motion, rig: Rig) -> Motion:
    channels = dict(motion.channels)
    spread_over_legs(channels, rig)
    motion = replace(motion, channels=channels)
    if rig.named("wing"):
        motion = _on_wings(motion, rig)
    elif motion["open:wings"].any():
        motion = _flapping_without_wings(motion, rig)
    if rig.legs < 4 and rig.slope < LEVEL:
        motion = _scaled(
            motion, {f"{turn}:arm{it}": _SMALL_ARMS for turn in _TURNS for it in SIDES}
        )
    if rig.front_legs and "tail" in rig.links:
        motion = _tucking(motion, rig)
    if motion["speed"].any():
        motion = _streaming(_carrying(motion, rig), rig)
    if motion["level:spine"].any():
        motion = _levelled(motion, rig)
    if "tail" in rig.links and rig.named("wing"):  # a fan of feathers is stiff
        width, *rest = np.ptp(rig.skin_of("tail"), axis=0)
        share = float(np.clip(max(rest) / (2 * width + 1e-30), 0.35, 1))
        motion = _scaled(motion, {f"{turn}:tail": share for turn in _TURNS})
    if rig.named("fin"):
        motion = _on_fins(motion, rig)
    return _on_a_long_body(motion, rig) if rig.is_long else motion


def travelling(motion: Motion) -> Floats:
    return smoothstep(np.abs(motion["speed"]) / 0.4)


def pair_of(rig: Rig, limb: Limb) -> int:
    """Which pair a leg is in, from 0 at the back."""
    if limb in rig.front_legs:
        return max((pair_of(rig, each) for each in rig.middle_legs), default=0) + 1
    return int(re.sub(r"\D", "", limb[2]) or 1) - 1


def spread_over_legs(channels: Channels, rig: Rig) -> None:
    """In a gait each pair takes the steps of the pair behind it, on the other side.

    So six legs walk on alternate tripods. At other times the middle legs do only what both hind
    legs do. It changes `channels` in place, and only once.
    """
    if not rig.middle_legs or f"plant:{rig.middle_legs[0][2]}" in channels:
        return
    gait = smoothstep(np.abs(value_of(channels, "speed")) / 0.4)
    hind = []
    for side in SIDES:
        step, lift = ankle(channels, side)
        given = (value_of(channels, f"{aspect}:foot{side}") for aspect in ("spread", "pitch"))
        hind.append(
            dict(zip(("step", "lift", "spread", "pitch"), (step, lift, *given), strict=True))
        )
    for limb in rig.middle_legs + rig.front_legs:
        foot = limb[2]
        for aspect, stepping in hind[(pair_of(rig, limb) + (".R" in foot)) % 2].items():
            left, right = (each[aspect] for each in hind)
            both = np.clip(left, np.minimum(right, 0), np.maximum(right, 0))
            other = value_of(channels, f"{aspect}:{foot}") if limb in rig.front_legs else both
            channels[f"{aspect}:{foot}"] = np.asarray(other + gait * (stepping - other))
        if limb not in rig.front_legs:
            channels[f"plant:{foot}"] = np.ones(1)


def _scaled(motion: Motion, shares: dict[str, float]) -> Motion:
    return motion.plus({name: (share - 1) * motion[name] for name, share in shares.items()})


def _carrying(motion: Motion, rig: Rig) -> Motion:
    """In a gait, an arm that holds a sword or a shield swings less, and clear of the body."""
    changes = {}
    for arm in (arm for arm in rig.free_arms if rig.holds_something(arm[2])):
        gait, upper = travelling(motion), rig.links[arm[0]].part
        for name in (f"{turn}:{rig.links[link].part}" for link in arm for turn in _TURNS):
            changes[name] = gait * (_LADEN_SWING - 1) * motion[name]
        changes[f"roll:{upper}"] = changes[f"roll:{upper}"] - outward_of(upper) * gait * _LADEN_OUT
    return motion.plus(changes)


def _droop(rig: Rig) -> float:
    """How far under level its tail points at rest, in degrees."""
    offsets = rig.skin_of("tail") - rig.links["tail"].joint
    _, back, rise = offsets[np.argmax(norm(offsets))]
    return float(np.degrees(np.arctan2(-rise, back)))


def _tucking(motion: Motion, rig: Rig) -> Motion:
    """A tail that already hangs has less far to fall, or it would go in under the belly."""
    spared = np.clip(_droop(rig) / _HANGING, 0, 0.85) * np.maximum(motion["pitch:tail"], 0)
    return motion.plus({"pitch:tail": -spared}) if spared.any() else motion


def _streaming(motion: Motion, rig: Rig) -> Motion:
    """In a run, a tail that hangs lifts clear of the hind legs."""
    if not (rig.legs and "tail" in rig.links):
        return motion
    droop = np.clip(_droop(rig), 0, _MOST_TAIL_LIFT)
    running = smoothstep(np.abs(motion["speed"]) / _RUN - 1) * (1 - motion["level:spine"])
    return motion.plus({"pitch:tail": -1.5 * droop * running})


def _arm_raise(motion: Motion, side: str) -> Floats:
    """In degrees from hanging."""
    pitch, roll = (np.radians(motion[f"{turn}:arm{side}"]) for turn in _TURNS[:2])
    return np.asarray(np.degrees(np.arccos(np.cos(pitch) * np.cos(roll))))


def _on_wings(motion: Motion, rig: Rig) -> Motion:
    """They open in the air, and a bird gestures with them."""
    channels = dict(motion.channels)
    flown = np.clip(motion["open:wings"], 0, 1)
    off_the_floor = np.minimum(*np.broadcast_arrays(*(ankle(channels, it)[1] for it in SIDES)))
    rising = np.minimum(off_the_floor, -2 * motion["down"])  # not on a ledge
    leaping = smoothstep((rising - 0.2) / 0.7) * (1 - np.clip(motion["level:spine"], 0, 1))
    aloft = np.maximum(flown, leaping) if rig.legs else np.ones(1)
    for side in SIDES:
        opened, beat = aloft, motion["beat:wings"] + 20 * (aloft - flown) * bool(rig.legs)
        if rig.legs < 4 and f"arm{side}" not in rig.links:
            raised = _arm_raise(motion, side)
            walking = travelling(motion) * (1 - np.clip(motion["level:spine"], 0, 1))
            gesture = smoothstep((raised - 40) / 70) * (1 - np.maximum(walking, flown))
            opened, beat = np.maximum(opened, gesture), beat + 0.5 * gesture * (raised - 70)
        channels[f"open:wings{side}"], channels[f"beat:wings{side}"] = opened, beat
    motion = replace(motion, channels=channels)
    if 0 < rig.legs < 4 and not rig.free_arms:  # a bird may have been made in level flight
        level = np.clip(motion["level:spine"], 0, 1)
        standing = (1 - level) * (1 - smoothstep(motion["down"] / 0.7) / 2)
        perch = np.asarray(max(_PERCHED - np.degrees(rig.slope), 0.0) * standing)
        legs = {f"pitch:leg{side}": -perch for side in SIDES}
        motion = motion.plus({"pitch:hips": perch, "pitch:head": -0.5 * perch, **legs})
    return _clear_of_the_downstroke(motion, rig, flown)


def _clear_of_the_downstroke(motion: Motion, rig: Rig, flown: Floats) -> Motion:
    """Long wings fly higher than a move's height, which is in leg lengths."""
    shoulder = rig.links[rig.named("wing")[0]].joint
    span = np.abs(rig.skin_of("wing")[:, 0]).max() - abs(shoulder[0])
    rise = flown * max((_DOWNSTROKE * span - shoulder[2]) / rig.leg_length - 0.5, 0.0)
    lifts = {f"lift:{it}": rise * np.clip(motion[f"plant:{it}"], 0, 1) for *_, it in rig.all_legs}
    return motion.plus({"down": -rise, **lifts})


def _flapping_without_wings(motion: Motion, rig: Rig) -> Motion:
    """Arms flap, and so do the ears of a body that stands on its arms."""
    opened, beat = np.clip(motion["open:wings"], 0, 1), motion["beat:wings"]
    prone = np.clip(motion["level:spine"], 0, 1) * (rig.slope >= LEVEL and rig.legs > 0)
    changes = {}
    for side in SIDES:
        out = -outward_of(side) * opened
        if rig.legs >= 4:
            changes[f"roll:ear{side}"] = out * (35 + 0.8 * beat)
            continue
        changes[f"roll:arm{side}"] = out * (72 + 0.8 * beat * (1 - prone))
        changes[f"pitch:arm{side}"] = -opened * beat * prone
        for part in ("forearm", "hand"):
            bend = 0.5 * motion["bend:wings"]
            changes[f"roll:{part}{side}"] = out * bend * (1 - prone)
            changes[f"pitch:{part}{side}"] = -opened * bend * prone
    return motion.plus(changes)


def _levelled(motion: Motion, rig: Rig) -> Motion:
    """Lays the spine level, with the eyes ahead and two legs trailing."""
    level = np.clip(motion["level:spine"], 0, 1)
    # A body with no legs may be all head, which must not face the floor.
    tip = level * max(np.degrees(rig.slope) - _PRONE, 0.0) * (1.0 if rig.legs else 0.3)
    changes = {"pitch:hips": -tip, "pitch:head": 0.7 * tip, "pitch:tail": 0.75 * tip}
    for side in SIDES:
        changes[f"pitch:leg{side}"] = tip - level * _TRAILING_LEGS * (rig.legs < 4)
    return motion.plus(changes)


def _on_fins(motion: Motion, rig: Rig) -> Motion:
    """They row with the spine's wave, beat as wings do, and take a little of a gesture."""
    changes = {}
    for part in {rig.links[name].part for name in rig.named("fin")}:
        side = part[-2:]
        beat = 0.5 * motion["beat:wings"] + 0.25 * _arm_raise(motion, side)
        changes[f"roll:{part}"] = -outward_of(part) * beat + 0.25 * motion["ripple:spine"]
        changes[f"twist:{part}"] = -outward_of(part) * 0.2 * motion[f"pitch:arm{side}"]
    return motion.plus(changes)


def _on_a_long_body(motion: Motion, rig: Rig) -> Motion:
    """A fish floats. A snake stays on the floor, and acts with the part that it rears."""
    channels = dict(motion.channels)
    steady = 1 - travelling(motion)
    for part, share in _LONG_BODY_SHARES[rig.bone_map.travel].items():
        for turn in _TURNS:
            channels[f"{turn}:{part}"] = share * steady * motion[f"{turn}:{part}"]
    for name in ("forward", "left", "down", "pitch:root"):
        channels[name] = _LONG_BODY_SHIFT * motion[name]
    leap = _ARCH * steady * smoothstep((-motion["down"] - _BOB) / 0.5)
    channels["arch:spine"] = motion["arch:spine"] + leap
    coil = _COIL * steady * smoothstep((motion["down"] - _BOB / 2) / 0.25)
    channels["ripple:spine"] = motion["ripple:spine"] + coil
    if rig.bone_map.travel == "swim":
        room = float(rig.skin_of("hips", "torso", "head", "tail", "fin")[:, 2].min())
        channels["down"] = channels["down"] - max(_HOVER * rig.height - room, 0) / rig.leg_length
    else:
        leap = np.maximum(-motion["down"] - _BOB, 0)
        leap = leap * smoothstep(leap / _BOB) * np.maximum(steady, motion["open:wings"])
        channels["down"], channels["pitch:root"] = -_LONG_BODY_SHIFT * leap, np.zeros(1)
        lean = motion["pitch:hips"] + motion["pitch:torso"] + motion["pitch:root"]
        sunk = np.clip(motion["down"], -_BOB, 0.7)
        channels["rear:spine"] = np.clip(1 + lean / 60 - sunk / 0.7, 0, 1.5)
        channels["pitch:head"] = channels["pitch:head"] * np.minimum(channels["rear:spine"], 1)
        channels["turn:spine"] = motion["twist:torso"] + motion["roll:torso"]
    return replace(motion, channels=channels)
