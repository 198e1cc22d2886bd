"""Keeps hands, and what they hold, out of the head, the trunk and the floor."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product

import numpy as np

from ..arrays import Floats
from ..language.curves import smoothstep
from ..playback.motion import Motion
from .fingers.curling import knuckles
from .kinematics import Pose
from .links import ARMS, TRUNK, Link, outward_of
from .reach import reach
from .rotations import (
    X,
    about,
    between,
    cross,
    dot,
    inverse,
    multiply,
    norm,
    rotate,
    to_matrices,
    unit,
)

_FACES = np.array([each for each in product((-1.0, 0.0, 1.0), repeat=3) if any(each)])
_PASSES = 4
_SETTLED, _FINGER = 0.001, 0.004  # of the height
_SNUG = 0.97  # flat sides stand a little off a round body
_ALONG_BLADE = np.linspace(0.3, 1.0, 6)[:, None]
_WARY = 0.16  # of the height
_MOST_WRIST = np.radians(75)
_STRAIGHTEST = 0.9  # an elbow snaps as it locks
_STUB_PUSH = 0.4  # an arm with no elbow would overshoot
_MOST_PUSH = 0.3  # of the arm's length, in one pass


@dataclass(frozen=True, eq=False)
class _Bulk:
    """A link's skin, as the 26 planes that touch it. Its size is 1 in the body's rest pose."""

    link: Link
    middle: Floats
    half: Floats  # of the box round it
    planes: Floats

    def inside(self, pose: Pose, points: Floats) -> Floats:
        """Points within the root, as (times, points, 3), from its middle along its own axes."""
        offsets = points - pose.places[self.link.name][:, None]
        turned = offsets @ to_matrices(pose.turn(self.link.name))
        return np.asarray(turned + self.link.joint - self.middle)

    def is_clear_of(self, pose: Pose, points: Floats, skin: float) -> bool:
        """A quick test, which may say no in error: at each time, one plane keeps them all out."""
        first = self.inside(pose, points[:, :1])[:, 0]
        middle = self.inside(pose, points[:, :: len(points[0]) // 8 + 1].mean(axis=1)[:, None])
        planes = self.planes[(middle[:, 0] @ self.planes.T).argmax(axis=1)]
        along = (points @ (to_matrices(pose.turn(self.link.name)) @ planes[..., None]))[..., 0]
        return bool((along.min(axis=1) - along[:, 0] + dot(first, planes) >= skin).all())

    def gauge(self, offsets: Floats) -> Floats:
        """0 at its middle, and 1 on its surface."""
        return np.asarray(np.tensordot(self.planes, offsets, (1, -1)).max(axis=0, initial=1e-6))


def _bulks(pose: Pose) -> list[_Bulk]:
    bulks = []
    for link in (pose.rig.links[name] for name in pose.rig.named(*TRUNK)):
        low, high = link.skin.min(axis=0), link.skin.max(axis=0)
        middle, half = link.skin.mean(axis=0), (high - low) / 2
        reaches = ((link.skin - middle) @ _FACES.T).max(axis=0)
        if reaches.min() > 0.01 * pose.rig.height:
            bulks.append(_Bulk(link, middle, half, _FACES / (_SNUG * reaches[:, None])))
    return bulks


def _arms(pose: Pose) -> list[list[Link]]:
    links = pose.rig.links
    arms = ([links[part] for part in arm if part in links] for arm in ARMS)
    return [arm for arm in arms if len(arm) > 1 and pose.rig.legs < 4]


def _carried(pose: Pose, link: Link, points: Floats) -> Floats:
    offsets = to_matrices(pose.turn(link.name)) @ (points - link.joint).T
    return np.asarray(pose.places[link.name][:, None] + offsets.transpose(0, 2, 1))


def keep_hands_out(pose: Pose, with_props: bool = True) -> None:
    bulks = _bulks(pose) if pose.rig.legs else []
    for arm in _arms(pose) if bulks else ():
        hand = arm[-1] if arm[-1].bones else arm[-2]
        points, armed = hand.skin, False
        if hand is not arm[-1]:  # its far end is the hand
            points = points[norm(points - hand.joint) > 0.7 * hand.radius]
        elif pose.rig.holds_something(hand.name) and not with_props:
            points = hand.joint[None]
        elif pose.rig.holds_something(hand.name):
            tip = points[np.argmax(norm(points - hand.joint))]
            blade = hand.joint + _ALONG_BLADE * (tip - hand.joint)
            ahead = (points - hand.joint) @ unit(tip - hand.joint) > 0.15 * hand.radius
            _turn_blade_out(pose, hand, np.concatenate([points[ahead], blade]), bulks)
            points, armed = np.concatenate([points, blade]), True
        # A bare hand may rest against a stout body, and may stay as deep as that.
        resting = pose.rig.standing[hand.name] + rotate(hand.neutral, points - hand.joint)
        skins = [1.0 if armed else it.gauge(resting - it.middle).min(initial=1) for it in bulks]
        side, stiff = outward_of(hand.part), armed or hand is arm[0]
        for _ in range(_PASSES if len(points) else 0):
            push = _push(pose, _carried(pose, hand, points), bulks, skins, side, stiff)
            # Each moment stops by itself, or it would depend on the moments around it.
            push = push * smoothstep(norm(push) / (_SETTLED * pose.rig.height) - 1)[:, None]
            if not push.any():
                break
            move_hand(pose, arm, push * (_STUB_PUSH if hand is arm[0] else 1))


def _turn_blade_out(pose: Pose, hand: Link, blade: Floats, bulks: list[_Bulk]) -> None:
    """The wrist turns outward, so that a sword passes beside the body on its own side."""
    side, lengths = outward_of(hand.part), norm(blade - hand.joint)
    for _ in range(2):
        points, wrist = _carried(pose, hand, blade), pose.places[hand.name][:, None]
        angle = np.zeros(1)
        for bulk in bulks:
            at, start = bulk.inside(pose, points), side * bulk.inside(pose, wrist)[..., 0]
            # Seen from the side, 1 is on the outline. The turn begins before that, to be smooth.
            gap = (bulk.gauge(at * [0, 1, 1]) - 1) * bulk.half[1:].mean()
            near = smoothstep(1 - gap / (_WARY * pose.rig.height))
            clear, now = (
                np.arcsin(np.clip((x - start) / lengths, -1, 1))
                for x in (1.12 * bulk.half[0], side * at[..., 0])
            )
            angle = np.maximum(angle, (near * (clear - now)).max(axis=1))
        if not angle.any():
            return
        outward = rotate(pose.frames[pose.rig.named("torso")[-1]], side * X)
        axis = unit(cross(points[:, -1] - wrist[:, 0], outward))
        turn = about(axis, np.minimum(angle, _MOST_WRIST) * 0.8)
        pose.frames[hand.name] = multiply(turn, pose.frames[hand.name])


def _push(
    pose: Pose, points: Floats, bulks: list[_Bulk], skins: list[float], side: float, stiff: bool
) -> Floats:
    """The shift that brings the deepest points to the surface, away from each middle."""
    pushes = [np.zeros((pose.count, 1, 3))]
    for bulk, skin in zip(bulks, skins, strict=True):
        if bulk.is_clear_of(pose, points, skin):
            continue
        at = bulk.inside(pose, points)
        at = at[:, (np.abs(at) < 2 * skin * bulk.half).all(axis=2).any(axis=0)]
        if at.size and (gauge := bulk.gauge(at) / skin).min() < 1:
            at, gauge = (it[:, gauge.min(axis=0) < 1] for it in (at, gauge))
            # A spine is a stack of links, and the way out of it is not along it.
            away = unit(at * ([1, 1, 1] if bulk.link.part == "head" else [1, 1, 0.3]))
            # Near the middle, or for a shield or an arm with no elbow, it goes to its own side.
            aside = 1.5 * np.maximum(smoothstep((0.9 - gauge) / 0.3), stiff)[..., None]
            depth = np.maximum(1 - gauge, 0) * bulk.half.mean() * (1 + 0.3 * aside[..., 0])
            out = unit(away + aside * side * X) * depth[..., None]
            out = out @ to_matrices(inverse(pose.turn(bulk.link.name)))
            pushes.append(np.broadcast_to(out, (pose.count, *out.shape[1:])))
    every = np.concatenate(pushes, axis=1)
    weights = (norm(every) / pose.rig.height) ** 2 + 1e-30
    return np.asarray((every * weights[..., None]).sum(axis=1) / weights.sum(axis=1)[:, None])


def raise_hands(pose: Pose, motion: Motion) -> None:
    for arm in _arms(pose):
        wrist, fingers = arm[-1].name, _low_fingers(pose, motion, arm[-1])
        for _ in range(_PASSES):
            depth = pose.depth(*(link.name for link in arm[-2:]))
            if fingers is not None:
                up = rotate(inverse(pose.turn(wrist)), pose.root.rise)
                lowest = pose.height_of(pose.places[wrist]) + (fingers * up[:, None]).sum(2).min(1)
                sunk = pose.floor + _FINGER * pose.rig.height - lowest
                depth = np.maximum(depth, sunk * np.clip(motion[f"recorded:{wrist}"], 0, 1))
            if not depth.any():
                break
            move_hand(pose, arm, depth[:, None] * pose.root.up)


def _low_fingers(pose: Pose, motion: Motion, wrist: Link) -> Floats | None:
    """From the wrist, if a recording has them near the floor. Its skin is that of a flat hand."""
    rig = pose.rig
    hand = next((it for it in rig.hands if it.part == wrist.name and rig.poses_fingers(it)), None)
    is_low = pose.height_of(pose.places[wrist.name]) - pose.floor < 1.2 * wrist.radius
    if hand is None or not (is_low * motion[f"recorded:{wrist.name}"]).any():
        return None
    return np.asarray(knuckles(motion, rig, hand) - wrist.joint)


def move_hand(pose: Pose, arm: list[Link], shift: Floats) -> None:
    upper, hand = arm[0].name, arm[-1].name
    longest = norm(np.diff([link.joint for link in arm], axis=0)).sum()
    shift = shift * np.minimum(_MOST_PUSH * longest / np.maximum(norm(shift), 1e-30), 1)[:, None]
    span = pose.places[hand] - pose.places[upper]
    if upper not in pose.rig.limbs:
        pose.swing(upper, between(span, span + shift))
        return
    # The nearer that the elbow is to straight, the more of the shift is left to the shoulder.
    now, wanted = norm(span), norm(span + shift)
    give = np.minimum((1 - now / longest) / (1 - _STRAIGHTEST) + 0.15 * (wanted < now), 1)
    length = np.minimum(now + give * (wanted - now), np.maximum(now, _STRAIGHTEST * longest))
    reach(pose, pose.rig.limbs[upper], pose.places[upper] + unit(span + shift) * length[:, None])
