"""Sends hands and mouths to things outside the body: a prop, a table, someone else's hand."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Floats
from ..playback.motion import Motion
from .grasps import MOUTH, Grasp, grasps_of
from .kinematics import Pose
from .links import Limb, outward_of
from .rotations import X, Y, Z, norm, rotate, unit
from .stooping import WAYS, stoop, stoop_for
from .touching import Goal, chest_of, send_hand

_MOST_STRETCH = 0.7  # of an arm's reach
_STRETCH_AT = (0.2, 0.6, 1.0)  # the shoulder, the elbow and the wrist


@dataclass(frozen=True, eq=False)
class Aim:
    """Where one grasp goes during some rows of a motion, in body space.

    A point on the "chest" is given as the body stands, and one on the "mouth" from the lips.
    """

    part: str
    rows: slice
    weight: Floats
    point: Floats
    palm: Floats
    fingers: Floats
    anchor: Literal["stage", "chest", "mouth"] = "stage"
    exact: bool = True  # a cartoon's arm stretches for what it would miss
    supple: float = 1.0  # how far the body bends to a point on the stage; 0 is not at all


def follow_aims(pose: Pose, motion: Motion, aims: Sequence[Aim]) -> None:
    """Later aims take over from earlier ones. The motion's `crouch` and `sunk` lower the body."""
    grasps = grasps_of(pose.rig)
    aims = [aim for aim in aims if aim.part in grasps]
    if not (aims or motion["crouch"].any() or motion["sunk"].any()):
        return
    amounts, total = np.zeros((pose.count, len(WAYS))), np.zeros(pose.count)
    for aim in (each for each in aims if each.anchor == "stage" and each.supple):
        grasp, target = grasps[aim.part], _within_root(pose, aim)[0]
        amounts[aim.rows] += aim.weight[:, None] * stoop_for(
            pose, aim.rows, grasp, target, aim.supple
        )
        total[aim.rows] += aim.weight
    amounts /= np.maximum(total, 1.0)[:, None]
    amounts[:, -1] = np.where(
        motion["crouch"] > 0, np.maximum(amounts[:, -1], motion["crouch"]), amounts[:, -1]
    )
    if amounts.any() or motion["sunk"].any():
        stoop(pose, amounts, motion["sunk"] + np.zeros(pose.count))
    for part, grasp in grasps.items():
        if grasp.arm and (own := [aim for aim in aims if aim.part == part]):
            _send(pose, motion, grasp, grasp.arm, own)


def _rows(values: Floats, pose: Pose, aim: Aim) -> Floats:
    return np.broadcast_to(values, (pose.count, values.shape[1]))[aim.rows]


def _within_root(pose: Pose, aim: Aim, arm: Limb | None = None) -> list[Floats]:
    """Its point, its palm and its fingers."""
    root, ways = pose.root, (aim.palm, aim.fingers)
    if aim.anchor == "stage" or arm is None:
        back = _rows(root.rotation, pose, aim) * (1, -1, -1, -1)
        offset = aim.point - _rows(root.location, pose, aim)
        point = rotate(back, offset) / np.maximum(np.abs(_rows(root.scale, pose, aim)), 1e-3)
        return [point, *(rotate(back, way) for way in ways)]
    chest = pose.rig.links[arm[0]].parent or arm[0]
    turn = _rows(pose.frames[chest], pose, aim)
    if aim.anchor == "chest":
        origin, offset = pose.places[chest], aim.point - pose.rig.standing[chest]
    else:
        mouth = grasps_of(pose.rig)[MOUTH]
        origin, offset = pose.place_of(mouth.link, mouth.point), aim.point
    return [_rows(origin, pose, aim) + rotate(turn, offset), *(rotate(turn, it) for it in ways)]


def _send(pose: Pose, motion: Motion, grasp: Grasp, arm: Limb, aims: Sequence[Aim]) -> None:
    side, sums = outward_of(arm[0]), np.zeros((3, pose.count, 3))
    weight, exact = np.zeros(pose.count), np.zeros(pose.count)
    for aim in aims:
        share, rows = aim.weight, aim.rows
        for total, wanted in zip(sums, _within_root(pose, aim, arm), strict=True):
            total[rows] += share[:, None] * (wanted - total[rows])
        weight[rows] += share * (1 - weight[rows])
        exact[rows] += share * (aim.exact - exact[rows])
    spare = 1e-6 * np.array([-Y, -side * X, -Y])[:, None]  # keeps the numbers finite
    point, palm, fingers = (sums + spare) / (weight[:, None] + 1e-6)
    elbow = rotate(chest_of(pose, arm[0]), unit(0.6 * side * X + 0.2 * Y - Z))
    send_hand(pose, motion, arm, Goal(weight, point, unit(palm), unit(fingers), elbow))
    missed = point - pose.place_of(grasp.link, grasp.point)
    most = _MOST_STRETCH * grasp.reach
    missed *= (exact**3 * most / np.maximum(norm(missed), most))[:, None]
    _stretch(pose, arm, missed)


def _stretch(pose: Pose, arm: Limb, by: Floats) -> None:
    """A bone that is joined to its parent, or a hand with no bone, goes with the one above."""
    rig = pose.rig
    joined = {bone.name for bone in rig.skeleton.bones if bone.connected}
    free = [
        it
        for it in dict.fromkeys(arm)
        if rig.links[it].bones[:1] and rig.links[it].bones[0] not in joined
    ]
    shares = dict(zip(free, _STRETCH_AT[len(_STRETCH_AT) - len(free) :], strict=True))
    for name, link in rig.links.items():
        if share := shares.setdefault(name, shares.get(link.parent or "", 0.0)):
            pose.places[name] = pose.places[name] + share * by
