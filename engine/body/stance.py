"""Brings a rig from its own rest pose to a move's: straight legs and hanging arms."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from .links import ARMS, LEGS, Link
from .rotations import X, Y, about, between, multiply, norm, rotate

_MOST_CROOKED_LEG = np.radians(40)  # more is the animal's build, unless a knee is bent
_WIDEST_LEG = np.radians(10)
_ARM_SPREAD = np.radians([5, 35])


def with_neutral_stance(links: dict[str, Link], legs: int) -> dict[str, Link]:
    neutrals: dict[str, Floats] = {}
    if legs != 4:
        for arm in ARMS:
            neutrals |= _hanging([links[part] for part in arm if part in links], links)
    if legs == 2:
        for leg in LEGS:
            neutrals |= _straightened([links[part] for part in leg if part in links])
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
    width = np.abs(body[:, 0]).max(initial=0.0) + 0.12 * length
    return float(np.clip(np.arctan2(width - abs(arm[0].joint[0]), length), *_ARM_SPREAD))


def _straightened(leg: list[Link]) -> dict[str, Floats]:
    if len(leg) < 2:
        return {}
    spans = np.diff([link.joint for link in leg], axis=0)
    forward = np.arctan2(-spans[:, 1], -spans[:, 2])
    is_knee = len(leg) == 3 and forward[0] > 0 > forward[1]
    if np.abs(forward).max() > _MOST_CROOKED_LEG and not is_knee:
        return {}
    # Motion capture skeletons rest with their legs wide apart.
    splay = np.arctan2(spans[:, 0].sum(), norm(spans[:, 1:]).sum())
    inward = about(Y, splay - np.clip(splay, -_WIDEST_LEG, _WIDEST_LEG))
    return {
        link.name: multiply(inward, about(X, angle))
        for link, angle in zip(leg, forward, strict=False)
    }
