"""Folds wings against the body, spreads them and beats them, however they were made to rest."""

from __future__ import annotations

from functools import partial
from itertools import combinations

import numpy as np

from ..arrays import Floats
from ..playback.motion import Motion
from .kinematics import Pose
from .links import Link, outward_of
from .rig import Rig
from .rotations import (
    IDENTITY,
    X,
    about,
    between,
    blend,
    cross,
    inverse,
    multiply,
    norm,
    rotate,
    unit,
)
from .stance import LEVEL

# In the wing's own plane, from straight out toward the tail.
_UPPER_ARM, _FOREARM, _HAND, _RIB = np.radians([80, -76, 91, 90])
_FURTHEST = np.array([0.3, 0.7])  # the elbow and the wrist, along the wing
_MOST_SWEEP = np.radians(20)
# That plane's turn about the spine: a bird's hangs on its flank, and others stand over the back.
_ON_THE_FLANK, _OVER_THE_BACK = np.radians([-58, 55])
_FOLDED_ALREADY = 0.45  # how far out the tip rests, against its distance from the shoulder
_BROADEST, _SMALLEST = 1.8, 0.62  # a folded wing against the body's depth, and against itself
_STUB = 0.12
_FLAT = 0.4  # thickness against breadth
_SHORT = 0.55  # of the body's length: such a wing is only swept back


def wing_swings(motion: Motion, rig: Rig) -> dict[str, Floats]:
    """Each link's turn against its parent."""
    swings: dict[str, Floats] = {}
    for wing in _wings_of(rig):
        swings |= wing.swings(motion)
    return swings


def tuck_wings(pose: Pose, motion: Motion) -> None:
    """Real feathers slide over each other, and skin cannot, so a broad wing shrinks as it folds."""
    for wing in _wings_of(pose.rig):
        wing.tuck(pose, motion)


def _wings_of(rig: Rig) -> list[_Wing]:
    links = [rig.links[name] for name in rig.named("wing")]
    parts = dict.fromkeys(link.part for link in links)
    return [_Wing(rig, [link for link in links if link.part == part]) for part in parts]


class _Wing:
    def __init__(self, rig: Rig, links: list[Link]) -> None:
        self._rig, self._links = rig, links
        self._arm = [link for link in links if link.kind != "rib"]
        self._side = links[0].part[-2:]
        self._out = outward_of(self._side) * X
        self._tailward = np.array([0.0, np.cos(rig.slope), -np.sin(rig.slope)])
        self._back = cross(X, self._tailward)
        self._lifting = cross(self._out, self._back)  # the axis of an upstroke
        self._skin = np.concatenate([link.skin for link in links]) - links[0].joint
        self._tip = self._skin[np.argmax(norm(self._skin))]
        self._spread = self._spreading()

    def swings(self, motion: Motion) -> dict[str, Floats]:
        opened = motion[f"open:wings{self._side}"]
        beat, bend = opened * motion[f"beat:wings{self._side}"], opened * motion["bend:wings"]
        closings, folded = self._folding()
        closing, curling = rotate(
            inverse(self._spread), np.array([cross(self._out, self._tailward), self._lifting])
        )
        swings = {}
        for link in self._links:
            angle = closings.get(link.name, 0.0) - closings.get(link.parent or "", 0.0)
            swings[link.name] = about(closing, angle * (1 - opened))
        for link in self._arm[1:]:
            curl = about(curling, np.radians(bend) / (len(self._arm) - 1))
            swings[link.name] = multiply(swings[link.name], curl)
        whole = multiply(
            about(self._lifting, np.radians(beat)), blend(folded, self._spread, opened)
        )
        shoulder = self._arm[0].name
        return {**swings, shoulder: multiply(whole, swings[shoulder])}

    def tuck(self, pose: Pose, motion: Motion) -> None:
        rig, shoulder = self._rig, pose.places[self._arm[0].name]
        chord = np.ptp(rotate(self._spread, self._skin) @ self._tailward)
        depth = np.ptp(rig.skin_of("hips", "torso") @ self._back)
        least = max(_BROADEST * depth / (chord + 1e-30), _SMALLEST)
        own = {name for link in self._links for name in link.bones}
        scales = all(it.inherits_scale for it in rig.skeleton.bones if it.name in own)
        if least < 1 and depth > 0 and scales and self._folding()[0]:
            size = least + (1 - least) * motion[f"open:wings{self._side}"][:, None]
            for link in self._links:
                pose.sizes[link.name] = size
                pose.places[link.name] = shoulder + size * (pose.places[link.name] - shoulder)

    def _spreading(self) -> Floats:
        """The turn that holds it straight out and flat, with its trailing edge to the tail."""
        along = unit(self._tip)
        sweep = np.clip(np.arcsin(along @ self._tailward), -_MOST_SWEEP, _MOST_SWEEP)
        span = np.cos(sweep) * self._out + np.sin(sweep) * self._tailward
        out = between(along, span)
        points = rotate(out, self._skin - self._skin.mean(axis=0))
        _, sizes, axes = np.linalg.svd(points - np.outer(points @ span, span))
        if len(sizes) < 2 or sizes[1] >= _FLAT * sizes[0]:
            return out
        chord = axes[0] * np.sign(axes[0] @ (self._tailward - 0.8 * self._back))
        wanted = unit(self._tailward - span * (self._tailward @ span))
        return multiply(about(span, np.arctan2(cross(chord, wanted) @ span, chord @ wanted)), out)

    def _folding(self) -> tuple[dict[str, float], Floats]:
        """Each link's turn in the wing's plane, and the turn of that plane."""
        rig, arm = self._rig, self._arm
        if unit(self._tip) @ self._out < _FOLDED_ALREADY and self._tip @ self._tailward > 0:
            return {}, IDENTITY
        ends = [*(link.joint for link in arm[1:]), arm[0].joint + self._tip]
        spans = {link.name: end - link.joint for link, end in zip(arm, ends, strict=True)}
        lengths = np.abs(np.array([*spans.values()]) @ unit(self._tip)) + 1e-30
        along = np.cumsum(lengths)
        wanted = np.full(len(arm), _HAND)
        body = np.ptp(rig.skin_of("hips", "torso") @ self._tailward)
        wanted[0] = _UPPER_ARM
        if len(arm) > 2 and along[-1] > _SHORT * body:
            elbow, wrist = min(combinations(range(1, len(arm)), 2), key=partial(_bulk, along))
            wanted[:elbow], wanted[elbow:wrist] = _UPPER_ARM, _FOREARM
        targets = dict(zip(spans, wanted, strict=True))
        for rib in (link for link in self._links if link.kind == "rib"):
            spans[rib.name], targets[rib.name] = _far_point(rib) - rib.joint, _RIB
        flat = rotate(self._spread, np.array([*spans.values()]))
        rests = np.arctan2(flat @ self._tailward, flat @ self._out)
        closings = {name: targets[name] - rest for name, rest in zip(spans, rests, strict=True)}
        if lengths[-1] < _STUB * along[-1]:  # so short a bone has no direction of its own
            closings[arm[-1].name] = closings[arm[-2].name]
        is_bird = rig.legs < 4 and (rig.slope < LEVEL or "arm.L" not in rig.links)
        tilt = about(self._lifting, np.array(_ON_THE_FLANK if is_bird else _OVER_THE_BACK))
        return closings, multiply(tilt, self._spread)


def _bulk(along: Floats, joints: tuple[int, int]) -> float:
    """How badly a wing folds at this elbow and wrist. The wrist should end by the shoulder."""
    elbow, wrist = (along[joint - 1] / along[-1] for joint in joints)
    behind = elbow - (wrist - elbow)
    tip = behind + 1 - wrist
    return float(
        max(elbow, tip)
        + max(behind, -4 * behind)
        + 3 * np.maximum([elbow, wrist] - _FURTHEST, 0).sum()
    )


def _far_point(link: Link) -> Floats:
    """The middle of the far end of its skin."""
    lengths = norm(link.skin - link.joint)
    return np.asarray(link.skin[lengths >= 0.85 * lengths.max()].mean(axis=0))
