"""Puts a hand on a place: the chin, a hip, a knee or the floor, on arms of any length."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..language.curves import smoothstep
from ..playback.motion import Motion
from .detours import Detour
from .hand_places import hand_places, head_of, is_a_ball, length_of, place_weights
from .kinematics import Pose, swing_of, turned
from .links import ARMS, Limb, outward_of
from .rearing import reared, tip_of
from .rig import Rig
from .rotations import (
    IDENTITY,
    X,
    Y,
    Z,
    about,
    angle_about,
    between,
    blend,
    cross,
    dot,
    inverse,
    multiply,
    norm,
    rotate,
    unit,
    vectors,
)

_REFERENCE_ARM = 0.81  # in leg lengths: what a move's distances are measured against
_PALM = 0.5  # of the way down a hand
_STRAIGHTEST = 0.98
_MOST_SHRUG = 0.24  # of the arm's length: how far a shoulder goes after a hand that falls short
_MOST_ROUND_A_BALL = np.radians(80)
_AT_EASE = 0.8  # of an arm's full stretch
_BEHIND = np.radians(50)  # how far back an arm swings on its way behind the body
_HALF_RAISED = np.radians(70)
_MOST_WRIST = np.radians(58)
_FOREARM_TWIST = 0.5
_PASSES = 6


@dataclass(frozen=True, eq=False)
class Goal:
    """Within the root."""

    weight: Floats
    point: Floats
    palm: Floats
    fingers: Floats
    elbow: Floats


def touches(motion: Motion) -> bool:
    return any(name.startswith("on-") for name in motion.channels)


def place_hands(pose: Pose, motion: Motion) -> None:
    rig = pose.rig
    free = smoothstep(reared(motion, rig)) * bool(tip_of(rig)) if rig.legs >= 4 else 1.0
    for arm in ARMS:
        weights = {it: free * weight for it, weight in place_weights(motion, arm[2]).items()}
        if (limb := limb_of(rig, arm)) and any(each.any() for each in weights.values()):
            send_hand(pose, motion, limb, _goal(pose, motion, limb, weights))


def limb_of(rig: Rig, arm: tuple[str, ...]) -> Limb | None:
    """As much of this arm as the rig has. With no elbow, its top stands for that too."""
    parts = [part for part in arm if part in rig.links]
    return (parts[0], parts[-2], parts[-1]) if len(parts) > 1 else None


def send_hand(pose: Pose, motion: Motion, arm: Limb, goal: Goal) -> None:
    parts = list(dict.fromkeys(arm))
    if len(parts) == 3 and pose.rig.links[arm[2]].parent == arm[1]:
        _reach(pose, motion, arm, goal)
    else:  # an arm with no elbow, or with two, points there
        spans = (it - pose.places[parts[0]] for it in (pose.places[parts[-1]], goal.point))
        pose.swing(parts[0], blend(IDENTITY, between(*spans), goal.weight))
        _lift_stub(pose, parts)


def _lift_stub(pose: Pose, parts: list[str]) -> None:
    """An arm that cannot bend leans forward, where it would go through the floor."""
    for _ in range(_PASSES):
        if not (depth := pose.depth(*parts)).any():
            return
        span = pose.places[parts[-1]] - pose.places[parts[0]]
        way = pose.root.up + rotate(chest_of(pose, parts[0]), Z - Y)
        pose.swing(parts[0], between(span, span + depth[:, None] * way))


def chest_of(pose: Pose, upper: str) -> Floats:
    """Its turn from that of an upright body."""
    chest = pose.frames[pose.rig.links[upper].parent or upper]
    return multiply(chest, about(X, np.array([tip_of(pose.rig)])))


def _goal(pose: Pose, motion: Motion, arm: Limb, weights: dict[str, Floats]) -> Goal:
    rig, side, length = pose.rig, outward_of(arm[0]), length_of(pose.rig, arm)
    chest = chest_of(pose, arm[0])
    nudge = (motion[f"{way}:{arm[2]}"] * length / _REFERENCE_ARM for way in ("out", "fore", "up"))
    offset = vectors(*nudge) * (side, -1, 1)
    places, sums, total = hand_places(rig, arm), np.zeros((4, 1, 3)), np.zeros(1)
    for name, weight in ((name, it) for name, it in weights.items() if it.any()):
        if name == "floor":
            rows = _on_the_floor(pose, motion, arm, offset)
        elif place := places.get(name) or places.get("belly"):
            turn, point = pose.turn(place.link), pose.place_of(place.link, place.point)
            ways = (rotate(turn, way) for way in (place.palm, place.fingers, place.elbow))
            rows = [point + rotate(chest, offset), *ways]
        sums, total = sums + weight[:, None] * np.array(np.broadcast_arrays(*rows)), total + weight
    # Where no place has any weight, a goal that is easy to reach keeps the numbers finite.
    spare = 1e-6 * np.array([-Y, -side * X, -Y, -Z])[:, None]
    point, palm, fingers, elbow = (sums + spare) / (total[:, None] + 1e-6)
    return Goal(np.minimum(total, 1.0), point, unit(palm), unit(fingers), unit(elbow))


def _on_the_floor(pose: Pose, motion: Motion, arm: Limb, offset: Floats) -> list[Floats]:
    """Under the shoulder, with its offsets along the floor."""
    heading, length = turned(Z, motion["twist:root"]), length_of(pose.rig, arm)

    def local(way: Floats) -> Floats:
        return pose.root.local(rotate(heading, way))

    shoulder = pose.places[arm[0]]
    height = pose.height_of(shoulder) - pose.floor - 0.1 * length
    point = shoulder - height[:, None] * pose.root.up + local(offset)
    return [point, local(-Z), local(-Y), local(outward_of(arm[0]) * X + Y)]


def _reach(pose: Pose, motion: Motion, arm: Limb, goal: Goal) -> None:
    rig, (upper, _, end) = pose.rig, arm
    spans = np.diff([rig.standing[name] for name in arm], axis=0)
    along, palm, to_palm = hand_at_rest(rig, arm)
    shoulder, fingers = _shoulder(pose, arm, goal, to_palm), goal.fingers
    # An elbow cannot point along its own arm, and goes outward instead of flipping.
    in_line = smoothstep((np.abs(dot(goal.elbow, unit(goal.point - shoulder))) - 0.7) / 0.25)
    way = unit(
        goal.elbow + in_line[:, None] * rotate(chest_of(pose, arm[0]), outward_of(upper) * X)
    )
    clear, aside = Detour(pose, arm), np.zeros((1, 3))
    # The wrist bends only so far, and an arm that falls short must not cut through the head.
    for _ in range(_PASSES):
        wrist = goal.point - to_palm * fingers + aside
        elbow, wrist, hinge = _bent(shoulder, wrist, norm(spans), way, motion, arm)
        way = unit(way + 2 * clear.both(elbow, (elbow + wrist) / 2) / norm(spans).sum())
        forearm = unit(wrist - elbow)
        wanted = unit(goal.fingers + clear.push(wrist + 1.7 * to_palm * goal.fingers) / to_palm / 2)
        bend = np.arccos(np.clip(dot(forearm, wanted), -1, 1))
        eased = _MOST_WRIST * np.tanh(bend / _MOST_WRIST) * (1 - smoothstep(bend / 0.6 - 4))
        fingers = rotate(about(unit(cross(forearm, wanted)), eased), forearm)
        push = clear.both(*(wrist + it * to_palm * fingers for it in (0.0, 1.0, 1.7)))
        short = np.maximum(norm(goal.point - shoulder) / (norm(spans).sum() + to_palm), 1.0)
        aside = aside + short[:, None] * push
    above = _aligned(spans[0], X, elbow - shoulder, hinge)
    below = multiply(between(rotate(above, spans[1]), forearm), above)
    hand = multiply(between(rotate(below, along), fingers), below)
    twist = angle_about(fingers, rotate(hand, palm), goal.palm)
    twist = twist * smoothstep((np.pi - np.abs(twist)) / 0.35)  # it unwinds, and never flips
    twist = twist * smoothstep(norm(cross(fingers, goal.palm)) / 0.4)
    hand = multiply(about(fingers, twist), hand, swing_of(motion, end))
    below = multiply(about(forearm, _FOREARM_TWIST * twist), below)

    # Each joint turns from the pose that it had, so the hand travels in an arc.
    had = now = wanted = pose.frames[rig.links[upper].parent or upper]
    place = pose.places[upper] + goal.weight[:, None] * (shoulder - pose.places[upper])
    if is_a_ball(rig):  # round it, and not through it
        place = clear.as_far_out(place, pose.places[upper], shoulder, goal.weight)
    raised = about(unit(-X - 0.5 * outward_of(upper) * Y), np.array([_HALF_RAISED]))
    middles = multiply(about(X, np.array([tip_of(rig)])), raised), IDENTITY, IDENTITY
    frames = above, below, hand
    for name, frame, span, middle in zip(arm, frames, (*spans, 0 * X), middles, strict=True):
        own = multiply(inverse(had), pose.frames[name]), multiply(inverse(wanted), frame)
        had, wanted = pose.frames[name], frame
        now = multiply(now, _by_way_of(middle, *own, goal.weight))
        pose.frames[name], pose.places[name] = now, place
        place = place + rotate(now, span)
    _go_round(pose, arm, goal, clear, to_palm * along)


def _by_way_of(middle: Floats, start: Floats, end: Floats, weight: Floats) -> Floats:
    """Blends through the middle of a joint's range. The shortest way may flip from side to side."""
    start, end = (it * np.where(dot(it, middle) < 0, -1.0, 1.0)[:, None] for it in (start, end))
    return unit(start + (end - start) * weight[:, None])


def _go_round(pose: Pose, arm: Limb, goal: Goal, clear: Detour, to_palm: Floats) -> None:
    """On its way to a place, the arm swings out as far as it must to miss the body."""
    upper, _, end = arm
    under_way: Floats = 4 * goal.weight * (1 - goal.weight)
    if not under_way.any():
        return
    chest, shoulder = chest_of(pose, arm[0]), pose.places[upper]
    if pose.rig.legs:
        behind = smoothstep(2 * dot(goal.palm, rotate(chest, -Y)) - 1)
        behind = behind * smoothstep(-3 * dot(goal.fingers, rotate(chest, Z)))
        axis = rotate(chest, unit(X - 0.5 * outward_of(upper) * Y))
        pose.swing(upper, about(axis, _BEHIND * behind * under_way))
    for _ in range(_PASSES // 2):
        wrist, palm = pose.places[end], rotate(pose.frames[end], to_palm)
        push = clear.both(*(wrist + it * palm for it in (0.0, 1.0, 1.7)))
        span: Floats = wrist + palm - shoulder
        pose.swing(upper, between(span, span + push * smoothstep(2 * under_way)[:, None]))


def hand_at_rest(rig: Rig, arm: Limb) -> tuple[Floats, Floats, float]:
    """As it stands: the way of its fingers and of its palm, and how far that is from the wrist."""
    link, length = rig.links[arm[2]], length_of(rig, arm)
    forearm = unit(rig.standing[arm[2]] - rig.standing[arm[1]])
    found = next((hand for hand in rig.hands if hand.part == arm[2]), None)
    to_palm = _PALM * float(np.clip(link.radius, 0.1 * length, 0.9 * length))
    if found is None or not link.bones:
        return forearm, -outward_of(arm[0]) * X, to_palm
    return rotate(link.neutral, found.along)[0], rotate(link.neutral, found.palm)[0], to_palm


def _shoulder(pose: Pose, arm: Limb, goal: Goal, to_palm: float) -> Floats:
    rig, length, shoulder = pose.rig, length_of(pose.rig, arm), pose.places[arm[0]]
    top = next(bone for bone in rig.skeleton.bones if bone.name == rig.links[arm[0]].bones[0])
    if top.connected:
        return shoulder
    short = np.maximum(norm(goal.point - shoulder) - _AT_EASE * (length + to_palm), 0.0)
    if not is_a_ball(rig):
        most = _MOST_SHRUG * length
        gone = most * np.tanh((short / most) ** 2 / (1 + short / most))
        return np.asarray(shoulder + unit(goal.point - shoulder) * gone[:, None])
    # A ball's short arms slide round it, until the place is within easy reach.
    link, centre, radii, _ = head_of(rig)
    centre = pose.place_of(link, centre)
    start, end = shoulder - centre, goal.point - centre
    apart = np.arccos(np.clip(dot(unit(start), unit(end)), -1, 1))
    near, far, easy = float(radii.min()), norm(end), _AT_EASE * (length + to_palm)
    spanned = np.arccos(np.clip((near**2 + far**2 - easy**2) / (2 * near * far), -1, 0.97))
    over = np.maximum(apart - spanned, 0.0)
    over = over**2 / (over + 0.03)
    angle = over / (1 + (over / _MOST_ROUND_A_BALL) ** 6) ** (1 / 6)
    # Once away from its socket, a shoulder rides on the skin.
    rise = smoothstep(angle / 0.6) * np.maximum(near / norm(start) - 1, 0.0)
    turn = about(unit(cross(start, end)), angle)
    return np.asarray(centre + rotate(turn, start * (1 + rise[:, None])))


def _bent(
    shoulder: Floats, wrist: Floats, lengths: Floats, way: Floats, motion: Motion, arm: Limb
) -> tuple[Floats, Floats, Floats]:
    """The elbow, as far toward the wrist as the arm goes, and the elbow's axis."""
    (upper, lower), line, far = lengths, unit(wrist - shoulder), norm(wrist - shoulder)
    longest, soft = _STRAIGHTEST * (upper + lower), 0.1 * (upper + lower)
    # It eases into its full stretch, or the elbow would snap there.
    far = np.where(
        far > longest - soft, longest - soft + soft * np.tanh((far - longest + soft) / soft), far
    )
    far = np.maximum(far, abs(upper - lower) + 0.15 * (upper + lower))
    flare = about(line, outward_of(arm[0]) * np.radians(motion[f"flare:{arm[0]}"]))
    aside = rotate(flare, unit(way - line * dot(way, line)[:, None]))
    along = (upper**2 - lower**2 + far**2) / (2 * far)
    out = np.sqrt(np.maximum(upper**2 - along**2, 0.0))
    elbow = shoulder + line * along[:, None] + aside * out[:, None]
    return elbow, shoulder + line * far[:, None], cross(line, aside)


def _aligned(axis: Floats, beside: Floats, to: Floats, beside_to: Floats) -> Floats:
    """The turn that takes `axis` to `to`, and `beside` as near as it can go to `beside_to`."""
    aim = between(axis, to)
    return multiply(about(unit(to), angle_about(unit(to), rotate(aim, beside), beside_to)), aim)
