"""A bone map as coloured sticks, for the picture of a match and for the viewport."""

from __future__ import annotations

import colorsys
import re
from collections.abc import Set
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .chains import Chain, chains_of, stem_of
from .links import hosts
from .rotations import unit
from .skeleton import BoneMap, Skeleton

GREY, INK = (0.6, 0.6, 0.62), (0.13, 0.1, 0.15)  # sRGB, as all colours here
# By a chain's first part. Left is warm and right is cool, so that a swap shows.
_COLOURS = {
    "root": "f4f0e6",
    "hips": "f5d327",
    "head": "4cc23f",
    "tail": "9a6a3a",
    "arm.L": "ff8a1e",
    "arm.R": "25c9e8",
    "leg.L": "e8302e",
    "leg.R": "2f5fe8",
    "leg2.L": "ff8fc4",
    "leg2.R": "9a5cf0",
    "leg3.L": "a3124f",
    "leg3.R": "0d8a7c",
    "wing.L": "e631c8",
    "wing.R": "6a35b8",
    "fin.L": "ff6f61",
    "fin.R": "4aa3ff",
    "ear.L": "ffbf94",
    "ear.R": "9ff0d8",
}
_GOLDEN = 0.618
_ROUND = np.exp(2j * np.pi * np.arange(11) / 10)
_DISC = np.stack([np.zeros(10), _ROUND[:-1], _ROUND[1:]], axis=1)


def colour_of(chain: Chain) -> tuple[float, float, float]:
    """It depends only on which chain it is, so a correction recolours no other."""
    part = chain.parts[0]
    if part in _COLOURS:
        red, green, blue = (each / 255 for each in bytes.fromhex(_COLOURS[part]))
        return red, green, blue
    turn = int(re.sub(r"\D", "", part)) + len(stem_of(part)) / 3 + (chain.role == "fin") / 2
    hue = (0.82 if part.endswith(".L") else 0.42) + 0.3 * (turn * _GOLDEN % 1)
    return colorsys.hsv_to_rgb(
        hue % 1, 0.45 + 0.5 * (turn * 0.38 % 1), 0.95 - 0.4 * (turn * 0.27 % 1)
    )


def carriers(skeleton: Skeleton, bone_map: BoneMap) -> dict[str, Chain]:
    """For each bone, the chain that it is in or rides on. The root carries nothing."""
    bones = {bone.name: bone for bone in skeleton.bones}
    own = {name: it for it in chains_of(bone_map) if it.role != "root" for name in it.bones}
    lines = {name: (name, *hosts(name, bones, bone_map)) for name in bones}
    found = {name: next(filter(None, map(own.get, line)), None) for name, line in lines.items()}
    return {name: chain for name, chain in found.items() if chain}


@dataclass(frozen=True, eq=False)
class Sticks:
    """One for each bone that is shown. A control rig's hidden workings are not."""

    bones: tuple[str, ...]
    # Rows of a table of those bones' heads and then their tails. An importer's tails can point
    # anywhere, so a stick ends on the next joint where there is one.
    ends: Ints
    colours: Floats
    chains: Ints  # counted from 1; 0 for a bone in none
    selected: Set[str] = frozenset()  # these get a white rim

    def triangles(self, table: Floats, width: float) -> tuple[Floats, Floats]:
        """Flat triangles (n, 3, 2) in the order to paint them, and their colours.

        A row of `table` is a place in pixels, and how near it is to the eye.
        """
        count, points = len(self.bones), table[:, 0] + 1j * table[:, 1]
        starts, ends = points[:count, None], points[self.ends, None]
        widths = np.where(self.chains, width, width / 2)[:, None]
        across = 1j * widths * (ends - starts) / np.maximum(np.abs(ends - starts), 1e-9)

        def stick(half: float) -> Floats:
            thick, thin = across * half, across * (half - 0.2)
            quad = np.hstack([starts + thick, starts - thick, ends - thin, ends + thin])
            return quad[:, [[0, 1, 2], [0, 2, 3]]]

        def joint(radius: float) -> Floats:
            return np.asarray(starts[:, None] + _DISC * radius * widths[:, None])

        inks = np.where([[name in self.selected] for name in self.bones], 1.0, INK)
        layers = stick(0.72), stick(0.5), joint(1.05), joint(0.78)
        rows = [np.arange(count).repeat(layer.shape[1]) for layer in layers]
        colours = np.concatenate([(inks, self.colours)[n % 2][it] for n, it in enumerate(rows)])
        nearness = np.bincount(self.chains, table[:count, 2]) / np.bincount(self.chains).clip(1)
        nearness[0] = -np.inf
        order = np.argsort(nearness[self.chains[np.concatenate(rows)]], kind="stable")
        flat = np.concatenate([layer.reshape(-1, 3) for layer in layers])[order]
        return np.stack([flat.real, flat.imag], axis=2), colours[order]

    def in_perspective(
        self, heads: Floats, tails: Floats, to_view: Floats, size: tuple[int, int], width: float
    ) -> tuple[Floats, Floats]:
        """As `triangles`, through a 4x4 projection, and without what is behind the eye."""
        seen = np.concatenate([heads, tails]) @ to_view[:, :3].T + to_view[:, 3]
        far = np.where(seen[:, 3:] > 1e-9, seen[:, 3:], np.nan)
        table = np.hstack([(seen[:, :2] / far + 1) / 2 * size, -seen[:, 2:3]])
        with np.errstate(invalid="ignore"):
            corners, colours = self.triangles(table, width)
        sound = np.isfinite(corners).all(axis=(1, 2))
        return corners[sound], colours[sound]


def sticks_of(skeleton: Skeleton, bone_map: BoneMap) -> Sticks:
    chains = {name: chain for chain in chains_of(bone_map) for name in chain.bones}
    has_controls = any(bone.mechanism for bone in skeleton.bones)
    spare = (
        it for it in skeleton.bones if it.name not in chains and (it.deforms or not has_controls)
    )
    names = (*(bone.name for bone in spare if not bone.mechanism), *chains)
    rows = {name: row for row, name in enumerate(names)}
    bones = {bone.name: bone for bone in skeleton.bones}
    children: dict[str | None, list[str]] = {}
    for name in names:
        if name not in chains:
            children.setdefault(bones[name].parent, []).append(name)

    def end_of(name: str) -> int:
        chain = chains.get(name)
        if chain and chain.role == "root":
            return rows[name]
        onward = chain.bones[chain.bones.index(name) + 1 :][:1] if chain else ()
        below = children.get(name, ())
        if onward or len(below) == 1:
            return rows[(onward or below)[0]]
        return len(names) + rows[name]

    colours = [colour_of(chains[name]) if name in chains else GREY for name in names]
    numbers = {chain: n for n, chain in enumerate((None, *dict.fromkeys(chains.values())))}
    groups = [numbers[chains.get(name)] for name in names]
    return Sticks(names, np.array([*map(end_of, names)]), np.array(colours), np.array(groups))


def arrow(start: Floats, way: Floats, up: Floats) -> Floats:
    """Triangles (n, 3, 3) of an arrow with crossed blades, so that it shows from any side."""
    outline = np.array([
        [(0, -0.04), (0, 0.04), (0.65, 0.04)],
        [(0, -0.04), (0.65, 0.04), (0.65, -0.04)],
        [(0.6, -0.18), (0.6, 0.18), (1, 0)],
    ])  # fmt: skip
    blades = (np.cross(way, unit(up)), unit(up) * np.linalg.norm(way))
    return np.concatenate([start + outline @ np.array([way, blade]) for blade in blades])
