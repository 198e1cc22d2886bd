"""The parts of a bone map: their names, correcting one, and whether a map fits a skeleton."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from ...language.channels import PARTS
from ...problems import NOWHERE, Problem, Where, refuse, warning
from ...suggest import did_you_mean, quote
from ..chains import ARM, LEG, MOST_PAIRS, SIDES, chains_of, pair_parts
from ..skeleton import BoneMap, DoubtKind

USUAL_PARTS = ("root", *PARTS)
MAP_PARTS = tuple(
    dict.fromkeys(USUAL_PARTS)
    | dict.fromkeys(
        part
        for role, most in MOST_PAIRS.items()
        for number in range(1, most + 1)
        for side in SIDES
        for part in pair_parts(LEG if role == "leg" else (role,), number, side)
    )
)
# "arm.L" is the "left arm", as in a listing, and "shin2.R" the "right shin 2".
PART_LABELS = {
    part: {"L": "left ", "R": "right ", "": ""}[side] + re.sub(r"(\d+)", r" \1", name)
    for part, (name, _, side) in ((part, part.partition(".")) for part in MAP_PARTS)
}
_SPELLINGS = {
    text.casefold(): part for part, label in PART_LABELS.items() for text in (part, label)
}


def part_named(name: str, where: Where = NOWHERE) -> str:
    part = _SPELLINGS.get(name.strip().casefold())
    if part is None:
        fix = did_you_mean(name, MAP_PARTS)
        raise refuse("unknown-part", f"there is no part called {quote(name)}", fix, where)
    return part


def with_part(bone_map: BoneMap, part: str, bones: Sequence[str]) -> BoneMap:
    """The map with `bones` playing `part`. They give up any part that they had."""
    part = part_named(part)
    others = {
        name: tuple(bone for bone in had if bone not in bones)
        for name, had in bone_map.parts.items()
    }
    parts = {name: had for name, had in {**others, part: tuple(bones)}.items() if had}
    riders = {bone: host for bone, host in bone_map.riders.items() if bone not in bones}
    changed = replace(bone_map, parts=parts, riders=riders)
    return answered(changed, "wing", "limbs", "legs") if part.endswith(SIDES) else changed


def answered(bone_map: BoneMap, *kinds: DoubtKind) -> BoneMap:
    """The map without the doubts that a correction has settled."""
    left = (doubt for doubt in bone_map.doubts if kind_of_doubt(doubt) not in kinds)
    return replace(bone_map, doubts=tuple(left))


def kind_of_doubt(doubt: Problem) -> str:
    return doubt.code.removeprefix("unsure-")


def mapped_bones(bone_map: BoneMap) -> set[str]:
    return {bone for bones in bone_map.parts.values() for bone in bones}


def misfits(bone_map: BoneMap, bones: Collection[str]) -> Iterator[Problem]:
    """The reasons why a map cannot be used on a skeleton that has these bones."""
    played: dict[str, str] = {}
    for part, names in bone_map.parts.items():
        where = Where(path=f"parts.{part}")
        for name in names:
            if name not in bones:
                yield _no_bone(name, bones, where)
            elif name in played:
                says = f"the bone {quote(name)} already plays {quote(played[name])}"
                yield Problem("bad-bone-map", says, "give each bone one part", where)
            played.setdefault(name, part)
    if len(bone_map.parts.get("root", ())) > 1:
        where = Where(path="parts.root")
        yield Problem("bad-bone-map", "there is more than one root", "keep one bone", where)
    if not bone_map.parts.keys() - {"root"}:
        fix = "give the hips a bone, at least"
        yield Problem("bad-bone-map", "no part of the body has a bone", fix, Where(path="parts"))
    for pair in bone_map.riders.items():
        yield from (_no_bone(it, bones, Where(path="riders")) for it in pair if it not in bones)


def missing_parts(bone_map: BoneMap) -> list[str]:
    """The parts with no bone that a body of this kind would miss."""
    has = bone_map.parts.get
    wanted = ["hips", "head"]
    armed = any(has(part) for side in SIDES for part in pair_parts(ARM, 1, side))
    for chain in chains_of(bone_map, spare=True):
        if chain.role == "leg" or (chain.role == "arm" and armed):
            # A limb may be one bone. One that bends needs an end only to hold or to show a hand.
            bends = chain.role == "arm" and has(chain.parts[1])
            odd = bone_map.legs % 2 and chain.parts[0].endswith(".R")
            wanted += () if odd else chain.parts[: 3 if bends else 1]
    return [part for part in wanted if not has(part)]


def missing_warning(bone_map: BoneMap, rig_name: str) -> list[Problem]:
    missing = ", ".join(PART_LABELS[part] for part in missing_parts(bone_map))
    says = f"on {quote(rig_name)}, no bone was found for: {missing}"
    fix = "if it has them, set them in the Rig panel, or with `c4c rig --chain` for a `--map`"
    return [warning("missing-parts", says, fix)] if missing else []


def _no_bone(name: str, bones: Collection[str], where: Where) -> Problem:
    fix = did_you_mean(name, bones, "use the name of one of its bones")
    return Problem("unknown-bone", f"the armature has no bone {quote(name)}", fix, where)
