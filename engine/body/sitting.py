"""Sits any body down. Where the reference body rests on the ground, this one does too."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..language.curves import smoothstep
from ..playback.blend import ankle
from ..playback.motion import Motion
from .chains import SIDES
from .kinematics import Pose
from .links import Limb
from .rig import Rig
from .rotations import X, Y, about, norm, rotate
from .stance import LEVEL

# How far the reference body comes down, in leg lengths, onto a chair and onto the ground.
_CHAIR, _GROUND = 0.485, 0.69
_FEET_AHEAD = 0.3
_REFERENCE_BACK, _SQUAT = 0.733, 0.2  # how far back its hips go, and an animal's
_PAW_LIFT = 0.05
_HIP_OVER_HOCK = 0.14  # of the leg, when it is folded
_STEEPEST_BACK = np.radians(58)
_ROCKED_BACK = 22.0  # degrees
_GESTURE = 55.0  # degrees: a front leg that swings further is meant to leave the floor
_PASSES = 3  # tipping the body moves its rump


def sat_as_an_animal(motion: Motion, rig: Rig) -> Motion:
    """Where a move sits as a person does, this body sits in its own way."""
    sitting = _sitting(motion) if rig.hind_legs and not rig.is_humanlike else np.zeros(1)
    if rig.hind_legs and not (rig.is_humanlike or rig.front_legs):  # also over planted feet
        fallen = smoothstep((motion["down"] - 0.15) / 0.45) * smoothstep(-motion["forward"] / 0.3)
        sitting = np.maximum(sitting, fallen)
    if rig.hind_legs and not rig.is_humanlike:
        sitting = np.maximum(sitting, np.clip(motion["sitting"], 0, 1))
    if not sitting.any():
        return replace(
            motion, channels={k: it for k, it in motion.channels.items() if k != "sitting"}
        )
    if rig.front_legs:
        motion = _with_front_paws_down(motion, rig, sitting)
    if rig.slope < LEVEL and not _sits_up(rig):  # it sinks onto its belly
        # A dinosaur rocks back onto the root of its tail.
        rocked = _ROCKED_BACK * smoothstep(motion["down"] / _GROUND) * bool(rig.free_arms)
        hips = sitting * (motion["pitch:hips"] - rocked)
        legs = {f"pitch:leg{side}": hips for side in SIDES}
        torso = -sitting * motion["pitch:torso"]
        upright = {f"pitch:{part}": -0.6 * sitting * rocked for part in ("head", "tail")}
        motion = motion.plus({"pitch:hips": -hips, "pitch:torso": torso, **legs, **upright})
    return replace(motion, channels={**motion.channels, "sitting": sitting})


def _sits_up(rig: Rig) -> bool:
    propped = all(rig.shapes[limb].sprawl < 0.5 for limb in rig.front_legs)
    return bool(rig.front_legs) and propped and not rig.middle_legs


def _way_back(rig: Rig) -> float:
    """How far back the hips go in a sit, in leg lengths."""
    shape = rig.shapes[rig.hind_legs[0]]
    if shape.sprawl > 0.5:
        return 0.0
    if shape.way > 0 and not shape.has_hock:
        return _SQUAT + max(float(shape.chord[1]), 0.0) / rig.leg_length  # or the knee would drop
    # The leg lies on the floor from the foot back to the joint that points back.
    thigh, shin, *shank = norm(shape.spans).tolist()
    rise = _HIP_OVER_HOCK * shape.longest
    if shape.way < 0:
        behind = shin + sum(shank) - _level_part(thigh, 0.5 * rise)
    else:
        knee = 0.35 * thigh  # above the hip
        behind = sum(shank) - _level_part(shin, rise + knee) + thigh + rise / 2
    return float(behind + shape.chord[1]) / rig.leg_length


def _level_part(length: float, rise: float) -> float:
    return float(np.sqrt(max(length**2 - rise**2, 0.0)))


def _with_front_paws_down(motion: Motion, rig: Rig, sitting: Floats) -> Motion:
    """They prop the body up. If it goes far back, each takes a small step after it."""
    step = max(_way_back(rig) - _SQUAT, 0.0) * _sits_up(rig)
    gone = -motion["forward"] / _REFERENCE_BACK
    # On a ledge the hind feet rise, and the paws go with them.
    rise = np.minimum(*np.broadcast_arrays(*(_ankle(motion, side)[1] for side in SIDES)))
    changes: dict[str, Floats] = {}
    for side, start in zip(SIDES, (0.12, 0.38), strict=True):
        swings = (f"pitch:arm{side}", f"roll:arm{side}", f"pitch:forearm{side}")
        most = np.max(np.abs(np.broadcast_arrays(*(motion[name] for name in swings))), axis=0)
        free = 1 - np.clip(motion[f"plant:hand{side}"], 0, 1)
        down = sitting * free * (1 - smoothstep((most - _GESTURE) / 25))
        changes |= {name: -down * motion[name] for name in swings}
        stepped = smoothstep((gone - start) / 0.28)
        arc = min(step, _PAW_LIFT) * np.sin(np.pi * np.clip((gone - start) / 0.28, 0, 1))
        changes[f"plant:hand{side}"], changes[f"step:hand{side}"] = down, -down * step * stepped
        changes[f"lift:hand{side}"] = down * (np.maximum(rise, 0) + arc)
    return motion.plus(changes)


def settle(pose: Pose, motion: Motion, targets: dict[Limb, Floats]) -> None:
    """Moves the body over feet that are already decided."""
    rig = pose.rig
    if rig.is_reference:
        return
    sitting, resting = motion["sitting"], _resting(motion)
    if not (sitting.any() or resting.any()):
        return
    back = sitting * np.maximum(-motion["forward"], 0) * (1 - _way_back(rig) / _REFERENCE_BACK)
    pose.shift(-rig.leg_length * back[:, None] * Y)
    lowered, tipped = np.zeros(1), np.zeros(1)
    for _ in range(_PASSES if _sits_up(rig) else 1):
        room = _room_under_rump(pose) + lowered
        wanted = np.where(room > 0, resting, np.maximum(sitting, resting)) * room
        pose.shift((lowered - wanted)[:, None] * pose.root.up)
        lowered = wanted
        if _sits_up(rig) and sitting.any():
            tipped = _prop_up(pose, targets, sitting, tipped)
    for name, share in (("head", 0.9), ("tail", 1.0)) if tipped.any() else ():
        if name in rig.links:
            pose.swing(name, about(X, share * tipped))


def _ankle(motion: Motion, side: str) -> Floats:
    return ankle(dict(motion.channels), side)


def _sitting(motion: Motion) -> Floats:
    """From the first moment that both thighs come forward and the hips go back."""
    back, weight = np.maximum(-motion["forward"], 0), np.ones(1)
    for side in SIDES if back.any() else ():
        thigh = motion["pitch:hips"] + motion[f"pitch:leg{side}"]
        # Over feet that stay exactly where they are, there is no doubt even at the start.
        exact = 1 - smoothstep(np.abs(_ankle(motion, side)[0]) / (0.1 * back + 1e-9))
        sure = 1 + 12 * exact
        free = 1 - np.clip(motion[f"plant:foot{side}"], 0, 1)
        weight = weight * free * smoothstep(sure * thigh / 5) * smoothstep(sure * back / 0.012)
    return np.asarray(weight * (back > 0))


def _resting(motion: Motion) -> Floats:
    """1 where the reference body sits on the ground, and 0 on a chair or in a crouch."""
    down = np.clip((motion["down"] - _CHAIR) / (_GROUND - _CHAIR), 0, 1)
    if not down.any():
        return down
    ahead = np.minimum(*np.broadcast_arrays(*(_ankle(motion, side)[0] for side in SIDES)))
    return np.asarray(
        down**2 * (2 - down) * smoothstep((ahead - motion["forward"]) / _FEET_AHEAD - 0.5)
    )


def _room_under_rump(pose: Pose) -> Floats:
    rig = pose.rig
    names = ["hips"] if rig.is_humanlike else rig.named("hips", "torso")
    heights = [pose.lowest(name) for name in names]
    for limb in rig.hind_legs if rig.slope >= LEVEL else ():
        # The top of the thigh counts as a ball, as the leg is not yet placed.
        girth = np.ptp(rig.links[rig.shapes[limb].peg or limb[0]].skin[:, 0]) / 2
        heights.append(pose.height_of(pose.places[limb[0]]) - min(girth, 0.3 * rig.leg_length))
    over_hocks = rig.slope < LEVEL and not rig.sprawl  # an upright body sits behind them
    for limb in (it for it in rig.hind_legs if over_hocks and rig.shapes[it].has_hock):
        folded = max(rig.standing[limb[2]][2], 0) + _HIP_OVER_HOCK * rig.shapes[limb].longest
        heights.append(pose.height_of(pose.places[limb[0]]) - folded)
    return np.asarray(np.min(np.broadcast_arrays(*heights), axis=0) - pose.floor)


def lower_chest_to_paws(pose: Pose, targets: dict[Limb, Floats], risen: Floats) -> None:
    """After the rump has `risen`, tips the body forward as far as its front legs need."""
    longest = pose.rig.shapes[pose.rig.front_legs[0]].longest
    slack = np.minimum(0.005 * longest, 0.2 * risen**2 / longest)  # a straight elbow bends slowly
    hips, back, paw = _sitting_frame(pose, targets)
    most = 2 * risen / np.maximum(norm(back), 1e-30)
    _tip_back(pose, hips, np.clip(_tip_for(back, paw, longest - slack), -most, 0))


def _prop_up(pose: Pose, targets: dict[Limb, Floats], sitting: Floats, tipped: Floats) -> Floats:
    """Tips the body back about its hips, until its front legs are as long as when it stands."""
    rig = pose.rig
    hips, back, paw = _sitting_frame(pose, targets)
    total = tipped + _tip_for(back, paw, float(norm(rig.shapes[rig.front_legs[0]].chord[1:])))
    total = sitting * np.clip(total, -_STEEPEST_BACK, _STEEPEST_BACK)
    _tip_back(pose, hips, total - tipped)
    return np.asarray(total)


def _sitting_frame(pose: Pose, targets: dict[Limb, Floats]) -> tuple[Floats, Floats, Floats]:
    """The hips, and from there the shoulders and the lower front paw, which bears the weight."""
    rig = pose.rig
    hips, shoulders = (
        np.mean(np.broadcast_arrays(*(pose.places[limb[0]] for limb in pair)), axis=0)
        for pair in (rig.hind_legs or rig.front_legs, rig.front_legs)
    )
    paws = np.array(np.broadcast_arrays(*(targets[limb] for limb in rig.front_legs)))
    weights = np.exp((paws[..., 2:].min(axis=0) - paws[..., 2:]) / (0.05 * rig.leg_length))
    return hips, shoulders - hips, (paws * weights).sum(axis=0) / weights.sum(axis=0) - hips


def _tip_for(back: Floats, paw: Floats, leg: float | Floats) -> Floats:
    """The turn that puts the shoulders this far from the paw."""
    span, far = norm(back[:, 1:]), norm(paw[:, 1:])
    cosine = (far**2 + span**2 - leg**2) / np.maximum(2 * far * span, 1e-30)
    slope = np.arctan2(paw[:, 2], -paw[:, 1]) + np.arccos(np.clip(cosine, -1, 1))
    return np.asarray(slope - np.arctan2(back[:, 2], -back[:, 1]))


def _tip_back(pose: Pose, pivot: Floats, angle: Floats) -> None:
    turn, offset = about(-X, angle), pose.places["hips"] - pivot
    soles = {foot: pose.frames[foot] for *_, foot in pose.rig.all_legs}
    pose.swing("hips", turn)
    pose.frames |= soles
    pose.shift(rotate(turn, offset) - offset)
