"""A bone map seen as chains: runs of bones with a role, divided into the parts that they play."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

from ..limits import MAX_LEG_PAIRS
from .skeleton import BoneMap

ChainRole = Literal["root", "spine", "neck", "tail", "arm", "leg", "wing", "fin", "ear"]

SIDES = (".L", ".R")
ARM, LEG = ("arm", "forearm", "hand"), ("leg", "shin", "foot")
MOST_PAIRS = {"leg": MAX_LEG_PAIRS - 1, "wing": 4, "fin": 4}  # the front legs are the arms' parts
_SIDE_WORDS = {".L": "left", ".R": "right"}


@dataclass(frozen=True)
class Chain:
    label: str  # as the user reads and types it: "left hind leg"
    role: ChainRole
    parts: tuple[str, ...]  # from the body outward
    bones: tuple[str, ...]  # none where the rig lacks it


def pair_parts(stems: tuple[str, ...], number: int, side: str) -> tuple[str, ...]:
    """The first pair of a kind has no number: `leg.L`, then `leg2.L`."""
    return tuple(f"{stem}{number if number > 1 else ''}{side}" for stem in stems)


@cache
def stem_of(part: str) -> str:
    """`shin2.L` is a `shin`."""
    return re.split(r"[\d.#]", part)[0]


def pair_count(bone_map: BoneMap, role: str) -> int:
    stems = LEG if role == "leg" else (role,)
    used = (part for part, bones in bone_map.parts.items() if bones and stem_of(part) in stems)
    return max((int(re.sub(r"\D", "", part) or 1) for part in used), default=0)


def chains_of(bone_map: BoneMap, spare: bool = False) -> list[Chain]:
    """The chains that have bones. With `spare`, also the empty ones that a user might fill."""
    chains = [
        Chain(
            label, role, parts, tuple(it for part in parts for it in bone_map.parts.get(part, ()))
        )
        for label, role, parts in _layout(bone_map)
    ]
    return [chain for chain in chains if chain.bones or spare]


def _layout(bone_map: BoneMap) -> Iterator[tuple[str, ChainRole, tuple[str, ...]]]:
    yield "root", "root", ("root",)
    yield "spine", "spine", ("hips", "torso")
    yield "neck and head", "neck", ("head",)
    yield "tail", "tail", ("tail",)
    on_all_fours = bone_map.legs >= 4
    for side, word in _SIDE_WORDS.items():
        if on_all_fours:
            yield f"{word} front leg", "leg", pair_parts(ARM, 1, side)
        else:
            yield f"{word} arm", "arm", pair_parts(ARM, 1, side)
    behind = (bone_map.legs + 1) // 2 - on_all_fours
    for number in range(max(pair_count(bone_map, "leg"), behind), 0, -1):
        name = f"leg {number}" if number > 1 else "hind leg" if on_all_fours else "leg"
        for side, word in _SIDE_WORDS.items():
            yield f"{word} {name}", "leg", pair_parts(LEG, number, side)
    roles: tuple[ChainRole, ...] = ("wing", "fin", "ear")
    for role in roles:
        count = min(pair_count(bone_map, role) + 1, MOST_PAIRS.get(role, 1))
        for number in range(1, count + 1):
            for side, word in _SIDE_WORDS.items():
                label = f"{word} {role}" + f" {number}" * (number > 1)
                yield label, role, pair_parts((role,), number, side)
