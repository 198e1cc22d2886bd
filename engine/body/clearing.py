"""The last word on arms: out of the skull, the snout and the trunk, wherever they were sent."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..language.curves import smoothstep
from ..playback.motion import Motion
from .hand_places import head_of, is_a_ball, place_weights
from .hands import move_hand
from .kinematics import Pose
from .links import ARMS, Link
from .rig import Rig
from .rotations import norm, rotate, to_matrices, unit

_PASSES = 6
_ON_ITS_WAY = 0.3  # of the way to a place
_TOUCH = 0.005  # of the height: a hand may press in this far
# In radii of the skull: a snout's size and least reach, and the place and size of the lower face.
_SNOUT, _LEAST_SNOUT, _WIDEST_CHEEKS = 0.5, 1.2, 1.3
_JAW, _BELLY = ((0, -0.08, -0.43), (1.03, 0.9, 0.58)), ((0, -0.07, -0.33), (0.99, 1.0, 0.74))
_OFF_THE_FLOOR = 0.06  # of the height; a paw that is lower stays on its spot
_INSIDE_A_TRUNK = 0.98  # of the box round it


@dataclass(frozen=True, eq=False)
class _Egg:
    """In the rest pose of the link that carries it."""

    link: Link
    centre: Floats
    radii: Floats

    def depth(self, offsets: Floats) -> Floats:
        return np.asarray(norm(offsets) * (1 / np.maximum(norm(offsets / self.radii), 0.3) - 1))


def _head_eggs(rig: Rig) -> list[_Egg]:
    name, centre, radii, mouth = head_of(rig)
    head, (place, size) = rig.links[name], _BELLY if is_a_ball(rig) else _JAW
    low, jaw = head.skin[head.skin[:, 2] < centre[2]], radii * size
    if rig.legs >= 4:  # its cheeks may be tufted, where a person has ears
        jaw[0] = np.clip(np.abs(low[:, 0]).max(initial=0), jaw[0], _WIDEST_CHEEKS * radii[0])
    eggs = [_Egg(head, centre, radii), _Egg(head, centre + radii * place, jaw)]
    tip = low[low[:, 1].argmin()] * (0, 1, 1) if len(low) else centre
    if norm(tip - centre) > _LEAST_SNOUT * radii[1]:
        middle = np.array([0.0, tip[1] + _SNOUT * radii[1], 0.3 * tip[2] + 0.7 * mouth[2]])
        eggs.append(_Egg(head, middle, _SNOUT * radii))
    return eggs


def _trunk_eggs(rig: Rig) -> list[_Egg]:
    skin = rig.skin_of("hips", "torso")
    middle, half = (skin.min(axis=0) + skin.max(axis=0)) / 2, np.ptp(skin, axis=0) / 2
    half[0] = min(half[0], np.abs(rig.skin_of("hips")[:, 0]).max())
    if not 0 < rig.legs < 4 or half.min() < _TOUCH * rig.height:
        return []
    return [_Egg(rig.links[rig.named("torso")[0]], middle, _INSIDE_A_TRUNK * half)]


def clear_arms(pose: Pose, motion: Motion) -> None:
    rig = pose.rig
    if not (rig.legs or is_a_ball(rig)) or not rig.links["head"].bones:
        return
    head = _head_eggs(rig)
    for parts in (*ARMS, *(rig.hind_legs if rig.legs >= 4 else ())):
        arm = [rig.links[part] for part in parts if part in rig.links]
        if len(arm) == 3 and arm[2].bones and not rig.holds_something(arm[2].name):
            weight = sum(place_weights(motion, parts[2]).values(), np.zeros(1))
            placed, recorded = smoothstep(weight / _ON_ITS_WAY), motion[f"recorded:{parts[2]}"]
            _clear(pose, arm, head, placed, np.clip(recorded, 0, 1))


def _clear(pose: Pose, arm: list[Link], head: list[_Egg], placed: Floats, recorded: Floats) -> None:
    """A hand that is `placed` has not yet been kept out of the trunk."""
    rig = pose.rig
    # The reference body otherwise shows a move's exact angles.
    free = np.maximum(placed, recorded) if rig.is_reference else np.ones(1)
    if rig.legs >= 4:
        lowest = np.min([pose.lowest(link.name) for link in arm[1:]], axis=0)
        free = smoothstep((lowest - pose.floor) / _OFF_THE_FLOOR / rig.height) * (1 - pose.toppled)
    if not free.any():
        return
    eggs = [(egg, np.ones(1)) for egg in head]
    eggs += [(egg, placed) for egg in (_trunk_eggs(rig) if placed.any() else ())]
    slides = (1 - placed) * (not rig.legs)  # the arm of a ball keeps its angles
    for _ in range(_PASSES):
        pushes = (
            _pushes(pose, it, egg) * share[:, None, None] for it in arm[1:] for egg, share in eggs
        )
        every = np.concatenate(list(pushes), axis=1)
        if not every.any():
            return
        weights = (norm(every) / rig.height) ** 4 + 1e-40
        push = (every * weights[..., None]).sum(axis=1) / weights.sum(axis=1)[:, None]
        push = push * free[:, None]
        pose.places |= {it.name: pose.places[it.name] + push * slides[:, None] for it in arm}
        move_hand(pose, arm, push * (1 - slides[:, None]))


def _pushes(pose: Pose, link: Link, egg: _Egg) -> Floats:
    """For each of its outer points that comes near, the way out, as (times, points, 3)."""
    centre = pose.place_of(egg.link.name, egg.centre)
    if norm(pose.places[link.name] - centre).min() > link.radius + egg.radii.max():
        return np.zeros((pose.count, 1, 3))
    spokes = link.skin - link.joint
    spokes = spokes[norm(spokes) >= 0.5 * link.radius]
    offsets = spokes @ to_matrices(pose.turn(link.name)).swapaxes(1, 2)
    offsets = offsets + (pose.places[link.name] - centre)[:, None]
    resting = pose.rig.standing[link.name] + rotate(link.neutral, spokes) - egg.centre
    allowed = max(egg.depth(resting).max(), 0.0) + _TOUCH * pose.rig.height
    depth = np.maximum(egg.depth(offsets @ to_matrices(pose.turn(egg.link.name))) - allowed, 0.0)
    return np.broadcast_to(unit(offsets) * depth[..., None], (pose.count, len(spokes), 3))
