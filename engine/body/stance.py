"""Brings a rig from its own rest pose to a move's: straight legs and hanging arms."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from .chains import LEG, SIDES, pair_parts
from .links import ARMS, Link
from .rotations import X, Y, about, between, cross, multiply, norm, rotate, unit
from .skeleton import BoneMap

LEVEL = np.radians(48)  # a spine that slopes less is an animal's
_MOST_CROOKED_LEG = np.radians(40)  # more is the animal's build, unless a knee is bent
_BACKWARD_KNEE = np.radians(20)
_WIDEST_LEG = np.radians(10)
_ARM_SPREAD = np.radians([5, 50])
_HELD_OUT = 0.8  # of an arm's length, to the side


def slope_of(links: Mapping[str, Link], bone_map: BoneMap) -> float:
    """How steeply the spine rises from the hips to the neck."""
    if not bone_map.legs and bone_map.travel != "hover":
        return 0.0
    hips = links.get("leg.L", links["hips"]).joint
    _, back, rise = links["head"].joint - hips
    if np.hypot(back, rise) <= 0.1 * links["head"].radius or not links["head"].bones:
        return 0.0 if bone_map.legs >= 4 else np.pi / 2
    steepest = np.radians(20) if bone_map.legs >= 4 else np.pi / 2
    return float(np.clip(np.arctan2(rise, -back), 0.0, steepest))


def with_neutral_stance(links: dict[str, Link], bone_map: BoneMap) -> dict[str, Link]:
    neutrals: dict[str, Floats] = {}
    upright = slope_of(links, bone_map) >= LEVEL
    for parts in ARMS if bone_map.legs < 4 else ():
        arm = [links[part] for part in parts if part in links]
        # A dinosaur's arms are carried as they were made, unless that was in a T.
        if arm and (upright or abs(unit(arm[-1].joint - arm[0].joint)[0]) > _HELD_OUT):
            neutrals |= _hanging(arm, links)
    for side in SIDES if 0 < bone_map.legs < 4 and upright else ():
        leg = [link for link in links.values() if link.part in pair_parts(LEG, 1, side)]
        if len(leg) == 3 and all(link.bones for link in leg):
            neutrals |= _straightened(leg)
    return {
        name: replace(link, neutral=neutrals.get(name, link.neutral))
        for name, link in links.items()
    }


def _hanging(arm: list[Link], links: dict[str, Link]) -> dict[str, Floats]:
    if len(arm) < 2:
        return {}
    spans = np.diff([link.joint for link in arm], axis=0)
    outward = 1.0 if arm[0].part.endswith(".L") else -1.0
    spread = min(np.arctan2(outward * spans[0, 0], -spans[0, 2]), _clearance(arm, spans, links))
    down = np.array([outward * np.sin(spread), 0.0, -np.cos(spread)])
    turns = [between(spans[0], down)]
    for span in spans[1:]:
        turns.append(multiply(between(rotate(turns[-1], span), down), turns[-1]))
    return {link.name: turn for link, turn in zip(arm, [*turns, turns[-1]], strict=True)}


def _clearance(arm: list[Link], spans: Floats, links: dict[str, Link]) -> float:
    """The angle out from the body at which a hanging arm misses the hips."""
    body = np.concatenate(
        [links[name].skin for name in ("hips", "leg.L", "leg.R") if name in links]
    )
    length = float(norm(spans).sum())
    girth = np.median(norm(cross(arm[0].skin - arm[0].joint, unit(spans[0]))))
    width = np.abs(body[:, 0]).max(initial=0.0) + max(0.12 * length, girth)
    return float(np.clip(np.arctan2(width - abs(arm[0].joint[0]), length), *_ARM_SPREAD))


def _straightened(leg: list[Link]) -> dict[str, Floats]:
    spans = np.diff([link.joint for link in leg], axis=0)
    forward = np.arctan2(-spans[:, 1], -spans[:, 2])
    is_knee = forward[0] > 0 > forward[1]
    if np.abs(forward).max() > _MOST_CROOKED_LEG and not is_knee:
        return {}
    if forward[1] - forward[0] > _BACKWARD_KNEE:
        return {}
    # Motion capture skeletons rest with their legs wide apart.
    splay = np.arctan2(spans[:, 0].sum(), norm(spans[:, 1:]).sum())
    inward = about(Y, splay - np.clip(splay, -_WIDEST_LEG, _WIDEST_LEG))
    return {
        link.name: multiply(inward, about(X, angle))
        for link, angle in zip(leg, forward, strict=False)
    }
