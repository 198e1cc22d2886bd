"""Puts feet where a recording's were, and the body where its legs then keep their angles."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats
from ..language.curves import smoothstep
from ..language.recording import HEEL, STOOD
from ..playback.motion import Motion
from ..playback.recorded.tracks import heading_of
from .kinematics import Pose, hip_line, turned
from .links import Limb
from .reenacting import recorded_turn
from .rig import Rig
from .rotations import IDENTITY, X, Y, Z, about, blend, cross, multiply, norm, rotate, unit

_BALL = 0.7  # of the way from the ankle to the tip of the toes
_LOW_FOOT, _ALOFT = 0.15, 0.08  # leg lengths
_LONG_FOOT = 0.3  # leg lengths, to its ball
_STRIDING = 0.9  # of a hip's height, at the end of a long step
_STRAIGHTEST = 0.1  # the sine of a thigh's angle to its leg, under which it counts no worse
_TILT_COST, _MOST_TILT = 0.1, np.radians(9)


def ball_of(rig: Rig, foot: str) -> Floats:
    """From the ankle to the point of the sole that a step rolls over."""
    link = rig.links[foot]
    _, ahead, down = np.minimum(rotate(link.neutral, link.skin - link.joint).min(axis=0), 0.0)
    return np.array([0.0, _BALL * ahead * (rig.shapes[_leg_of(rig, foot)].sprawl < 0.5), down])


def home_of(rig: Rig, foot: str) -> Floats:
    """Where an ankle's place is measured from. A person's is under the hip, however it rests."""
    home, hip = rig.standing[foot], rig.standing[_leg_of(rig, foot)[0]]
    return np.array([hip[0], hip[1], home[2]]) if rig.is_humanlike else home


def _leg_of(rig: Rig, foot: str) -> Limb:
    return next(limb for limb in rig.all_legs if limb[2] == foot)


def _heel_of(rig: Rig, motion: Motion, foot: str) -> Floats:
    """A stubby performer's stance puts a plain body on its toes, but not one that is as stubby."""
    long = smoothstep(-2 * ball_of(rig, foot)[1:2] / (_LONG_FOOT * rig.leg_length) - 2)
    return blend(recorded_turn(motion, foot + HEEL), IDENTITY, long)


def rolled(
    pose: Pose, motion: Motion, foot: str, heading: Floats, target: Floats, lift: Floats
) -> Floats:
    """The ankle's place, within the root, when the sole is at `lift` and its ball has not moved.

    It also tips a foot that is to stand on its toes.
    """
    root, ball = pose.root, ball_of(pose.rig, foot)
    shown = rotate(root.rotation, rotate(pose.frames[foot], ball) * root.scale)
    stood = multiply(turned(Z, motion["twist:root"]), recorded_turn(motion, foot + STOOD))
    stood = blend(heading, stood, np.clip(motion[f"recorded:{foot}{STOOD}"], 0, 1))
    home = rotate(heading, home_of(pose.rig, foot) - pose.rig.standing[foot]) + rotate(stood, ball)
    target = target + root.local((home - shown) * (X + Y))
    if f"recorded:{foot}{HEEL}" in motion.channels:
        pose.frames[foot] = multiply(pose.frames[foot], _heel_of(pose.rig, motion, foot))
    return np.asarray(target + (lift - _clearance(pose, foot, target))[:, None] * root.up)


def _clearance(pose: Pose, foot: str, target: Floats) -> Floats:
    """Under the foot, if its ankle were there."""
    sole = pose.root.place(target)[:, 2] - pose.joint(foot)[:, 2] + pose.lowest(foot)
    return np.asarray(sole - pose.rig.links[foot].sole)


def follow_feet(pose: Pose, motion: Motion, targets: dict[Limb, Floats]) -> dict[Limb, Floats]:
    """Carries the body to the feet that bear it, and leaves the others on their legs."""
    rig, resting = pose.rig, np.clip(motion["rest:hips"], 0, 1)
    if rig.is_humanlike and len(targets) == 2:
        _suit_the_legs(pose, motion, targets)
    else:  # it turns about the spot that it stands on, as its feet do, and not about its hips
        pivot, yaw = hip_line(rig), about(Z, heading_of(pose.frames["hips"])[:, 0])
        pose.shift((rotate(yaw, pivot) - pivot) * motion["recorded:hips"][:, None])
    if resting.any():  # a slim body lies lower than a stout one, whatever their legs
        room = np.min([pose.lowest(it) for it in rig.named("hips", "torso", "leg")], axis=0)
        pose.shift(-(resting * room)[:, None] * pose.root.up)
    followed = {}
    for limb, target in targets.items():
        foot = limb[2]
        target = _within_reach(pose, motion, limb, target)
        loose = np.maximum(np.clip(motion[f"loose:{foot}"], 0, 1), pose.toppled)
        target = target + loose[:, None] * (pose.places[foot] - target)
        sunk = np.maximum(-_clearance(pose, foot, target), 0) * motion[f"recorded:{foot}"]
        followed[limb] = target + sunk[:, None] * pose.root.up
    return followed


def _within_reach(pose: Pose, motion: Motion, limb: Limb, target: Floats) -> Floats:
    """A straight leg cannot stretch as a crooked one does, and would pull the body down."""
    rig, foot, shape = pose.rig, limb[2], pose.rig.shapes[limb]
    if shape.sprawl or f"ahead:{foot}" not in motion.channels:
        return target
    # Its whole stroke moves by one amount, so that it does not slide.
    span = np.sqrt(max(shape.longest**2 - (_STRIDING * shape.chord[2]) ** 2, 0.0))
    ahead = motion[f"ahead:{foot}"] * rig.leg_length - shape.chord[1] - span
    behind = motion[f"behind:{foot}"] * rig.leg_length + shape.chord[1] - span
    even = (ahead - behind) / 2
    shift = np.clip(even, -np.maximum(behind, 0), np.maximum(ahead, 0))
    shift = shift * np.clip(motion[f"recorded:{foot}"], 0, 1)
    target = target + rotate(turned(Z, -motion[f"lag:{foot}"]), Y) * shift[:, None]
    # In the air it just goes less far.
    offset = target - pose.places[limb[0]]
    level = np.maximum(norm(offset[:, :2]), 1e-9 * shape.longest)
    most = np.sqrt(np.maximum(shape.longest**2 - offset[:, 2] ** 2, span**2))
    aloft = smoothstep(motion[f"lift:{foot}"] / _ALOFT - 0.5) * motion[f"recorded:{foot}"]
    return np.asarray(
        target - (aloft * np.maximum(1 - most / level, 0))[:, None] * offset * (X + Y)
    )


def _suit_the_legs(pose: Pose, motion: Motion, targets: dict[Limb, Floats]) -> None:
    """Shifts and tilts the hips so that reaching for the feet turns the legs as little as it can.

    A leg that is nearly straight bends far to get a little shorter, so that error counts most.
    """
    rig, every = pose.rig, np.zeros((pose.count, 1))
    left, right = (pose.places[hip] + every for hip, _, _ in rig.hind_legs)
    axis = unit(cross(left - right, Z))  # a turn about it lifts the left hip
    system = np.tile(np.diag([0.0, 0.0, 0.0, _TILT_COST]), (pose.count, 1, 1))
    known, weights = np.zeros((pose.count, 4)), []
    for *_, foot in targets:
        low = np.exp(-np.clip(motion[f"lift:{foot}"], 0, 3) / _LOW_FOOT)
        weights.append(
            low * (0.01 + (1 - np.clip(motion[f"loose:{foot}"], 0, 1)) ** 2) + every[:, 0]
        )
    for (limb, target), weight in zip(targets.items(), weights / np.sum(weights, 0), strict=True):
        hip, knee, ankle = (pose.places[it] + every for it in limb)
        along = unit(ankle - hip)
        sine = np.maximum(norm(cross(unit(knee - hip), along)), _STRAIGHTEST)
        cost = np.eye(3) + along[:, :, None] * along[:, None] / sine[:, None, None] ** 2
        lever = cross(axis, hip - (left + right) / 2) / rig.leg_length
        moves = np.concatenate([np.eye(3) + every[..., None], lever[..., None]], axis=2)
        costed = weight[:, None, None] * moves.transpose(0, 2, 1) @ cost
        system += costed @ moves
        known += (costed @ (target - ankle)[..., None])[..., 0] / rig.leg_length
    leads = np.clip(motion[f"leads:{rig.hind_legs[0][2]}"], 0, 1)
    tilt = np.linalg.solve(system, known[..., None])[:, 3, 0]
    tilt = _MOST_TILT * np.tanh(tilt / _MOST_TILT)
    shift = np.linalg.solve(
        system[:, :3, :3], (known - system[..., 3] * tilt[:, None])[:, :3, None]
    )
    _tilt_hips(pose, about(axis, tilt * leads), (left + right) / 2)
    pose.shift(shift[..., 0] * rig.leg_length * leads[:, None])


def _tilt_hips(pose: Pose, turn: Floats, pivot: Floats) -> None:
    """What hangs from them goes along, and keeps its own turn."""
    shifts: dict[str | None, Floats] = {}
    for name, link in pose.rig.links.items():
        offset = pose.places[name] - pivot
        is_carried = link.parent in (None, "hips")
        shifts[name] = rotate(turn, offset) - offset if is_carried else shifts[link.parent]
    pose.places = {name: place + shifts[name] for name, place in pose.places.items()}
    pose.frames["hips"] = multiply(turn, pose.frames["hips"])
