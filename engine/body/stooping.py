"""Bends, turns and lowers a body over its feet, until something is within its reach."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .grasps import Grasp
from .kinematics import Pose, hip_line
from .reach import reach
from .rotations import X, Y, Z, about, cross, dot, inverse, multiply, norm, rotate, unit

WAYS = ("nod", "glance", "twist", "bow", "ahead", "aside", "drop")  # from the head inward
_ABOUT = {"nod": X, "glance": Z, "twist": Z, "bow": X}
_ALONG = {"ahead": -Y, "aside": X, "drop": -Z}
_PASSES = 14
_EASY_REACH = 0.92
_FROM_THE_HIPS = 0.65  # of a bow; the back does the rest
_CHIN_UP = 0.75  # of a bow, so that the face stays in view
_LOWEST_CROUCH = 0.58  # in leg lengths
_SEAT_BACK, _FEET_OUT = 0.3, 0.8  # of a crouch's depth, and of a low seat's


@dataclass(frozen=True)
class _Freedom:
    low: float
    high: float
    ease: float  # how readily it is used


def stoop_for(pose: Pose, rows: slice, grasp: Grasp, target: Floats, supple: float) -> Floats:
    """How far to go in each of WAYS, as (rows, ways). `supple` is the share of a bow allowed."""

    def at(values: Floats) -> Floats:
        return np.broadcast_to(values, (pose.count, values.shape[1]))[rows]

    rig, hips = pose.rig, _hips(pose)
    neck, waist = (pose.places[rig.named(stem)[0]] for stem in ("head", "torso"))
    pivots = {"nod": at(neck), "glance": at(neck), "twist": at(waist), "bow": at(hips)}
    start = at(pose.places[grasp.arm[0]] if grasp.arm else pose.place_of(grasp.link, grasp.point))
    room = at(_room_to_drop(pose)[:, None])[:, 0]
    freedoms = _freedoms(pose, grasp, supple)
    amounts = np.zeros((len(start), len(WAYS)))
    for _ in range(_PASSES):
        point, slopes = start, {}
        for index, way in ((i, way) for i, way in enumerate(WAYS) if way in freedoms):
            if way in _ALONG:
                point = point + amounts[:, index, None] * _ALONG[way]
                slopes[index] = np.broadcast_to(_ALONG[way], point.shape)
            else:
                spoke = rotate(about(_ABOUT[way], amounts[:, index]), point - pivots[way])
                point, slopes[index] = pivots[way] + spoke, cross(_ABOUT[way][None], spoke)
        gap = target - point
        short, way_there = np.maximum(norm(gap) - _EASY_REACH * grasp.reach, 0.0), unit(gap)
        gains = {index: dot(slope, way_there) for index, slope in slopes.items()}
        total = sum(freedoms[WAYS[index]].ease * gain**2 for index, gain in gains.items())
        for index, gain in gains.items():
            free = freedoms[WAYS[index]]
            step = 0.8 * free.ease * gain * short / (total + 0.05 * rig.leg_length**2)
            most = np.minimum(free.high, room) if WAYS[index] == "drop" else free.high
            amounts[:, index] = np.clip(amounts[:, index] + step, free.low, most)
    return amounts


def stoop(pose: Pose, amounts: Floats, sunk: Floats) -> None:
    """The feet stay where they are, unless the body has `sunk` onto a low seat."""
    rig, ways = pose.rig, dict(zip(WAYS, amounts.T, strict=True))
    feet = {limb: (pose.places[limb[2]], pose.frames[limb[2]]) for limb in rig.all_legs}
    head, torso = rig.named("head")[0], rig.named("torso")[0]
    pose.swing(head, multiply(about(Z, ways["glance"]), about(X, ways["nod"])))
    pose.swing(torso, about(Z, ways["twist"]))
    upright = 0 < rig.legs < 4
    if upright:
        pose.swing(torso, about(X, (1 - _FROM_THE_HIPS) * ways["bow"]))
        turn = multiply(about(X, _CHIN_UP * ways["bow"]), about(Z, 0.6 * ways["twist"]))
        pose.swing(head, inverse(turn))
    tip, offset = about(X, (_FROM_THE_HIPS if upright else 1) * ways["bow"]), -_hips(pose)
    offset = offset + pose.places["hips"]
    pose.swing("hips", tip)
    pose.shift(rotate(tip, offset) - offset - sunk[:, None] * Z)
    pose.shift(sum((ways[way][:, None] * axis for way, axis in _ALONG.items()), np.zeros(3)))
    pose.shift(upright * _SEAT_BACK * np.maximum(ways["drop"], 0.0)[:, None] * Y)
    moved = np.abs(amounts).sum(axis=1) + sunk > 0
    for limb, (place, frame) in feet.items():
        # A paw that is off the floor goes with the chest.
        raised = limb in rig.front_legs and pose.height_of(place) > rig.standing[limb[0]][2] / 2
        stays = (moved & ~np.asarray(raised))[:, None]
        before = dict(pose.places), dict(pose.frames)
        pose.frames[limb[2]] = frame
        reach(pose, limb, place - _FEET_OUT * sunk[:, None] * Y)
        for now, was in zip((pose.places, pose.frames), before, strict=True):
            now.update(
                {k: np.where(stays, it, was[k]) for k, it in now.items() if it is not was[k]}
            )


def _hips(pose: Pose) -> Floats:
    return pose.places["hips"] + rotate(
        pose.frames["hips"], hip_line(pose.rig) - pose.rig.standing["hips"]
    )


def _room_to_drop(pose: Pose) -> Floats:
    rig = pose.rig
    lowest = np.min([pose.lowest(name) for name in rig.named("hips", "torso", "head")], axis=0)
    room = lowest - 0.03 * rig.height
    if rig.hind_legs:
        gone = hip_line(rig)[2] - pose.height_of(_hips(pose))
        room = np.minimum(room, _LOWEST_CROUCH * rig.leg_length - gone)
    return np.asarray(np.maximum(room, 0.0))


def _freedoms(pose: Pose, grasp: Grasp, supple: float) -> dict[str, _Freedom]:
    rig = pose.rig
    leg, eased = rig.leg_length, rig.leg_length**2
    if not rig.legs:  # it floats, and so goes there whole
        far = 0.25 * rig.height * supple
        return {
            "twist": _Freedom(-0.4, 0.4, 0.5),
            "bow": _Freedom(0.0, 0.3 * supple, 0.2),
            "ahead": _Freedom(-far * (not grasp.arm), far, 0.3 * eased),
            "aside": _Freedom(-far, far, 0.3 * eased),
            "drop": _Freedom(-0.3 * rig.height, rig.height, eased),
        }
    freedoms = {
        "twist": _Freedom(-0.45, 0.45, 1.5),
        "bow": _Freedom(0.0, 1.25 * supple, 0.7),
        "ahead": _Freedom(0.0, 0.25 * leg * supple, 0.1 * eased),
        "drop": _Freedom(0.0, leg, 0.8 * eased),
    }
    if grasp.arm:
        return freedoms
    return {
        "nod": _Freedom(-0.6, 0.85, 1.0),
        "glance": _Freedom(-0.6, 0.6, 1.0),
        "bow": _Freedom(-0.1, 0.45 if rig.front_legs else 1.0, 0.15),
        "ahead": _Freedom(-0.35 * leg, 0.3 * leg, 0.3 * eased),
        "drop": _Freedom(0.0, 0.35 * leg, 0.1 * eased),
    }
