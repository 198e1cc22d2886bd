"""A prop's parts as one painted surface."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from ...arrays import Floats
from ...cast.colours import Colour, mix, parse_colour, shade_of
from ...cast.solids import rotation, unit
from .forms import Rings, rings_of
from .model import MAIN, Part

_WHITE: Colour = (1.0, 1.0, 1.0)
_FACES_UP = 0.8
_STRAY, _FURNITURE_STRAY = 0.0008, 0.0022  # metres; half a pixel in a close-up, and a two-shot


@dataclass(frozen=True)
class Paint:
    colour: str
    on_top: bool = False  # the light falls alike on a box's front and top, so the top is paler

    def mixed(self, main: Colour) -> Colour:
        tones = {MAIN: main, f"light {MAIN}": mix(main, _WHITE, 0.4)}
        tones[f"dark {MAIN}"] = mix(shade_of(main), (0.0, 0.0, 0.0), 0.08)
        colour = tones.get(self.colour) or parse_colour(self.colour)
        return mix(colour, _WHITE, 0.22) if self.on_top else colour


@dataclass(frozen=True, eq=False)
class Surface:
    points: Floats
    normals: Floats
    ink: Floats  # each point's share of the outline's width
    faces: list[list[int]]
    paints: list[Paint]  # of each face


@lru_cache(maxsize=32)
def surface_of(parts: Sequence[Part], is_furniture: bool) -> Surface:
    points, normals, ink = [], [], list[float]()
    faces: list[list[int]] = []
    paints: list[Paint] = []
    for part in parts:
        rings = rings_of(part, _FURNITURE_STRAY if is_furniture else _STRAY)
        own_faces, own_paints = _faces(rings), _paints(part, rings)
        for matrix, offset in _copies(part):
            way = 1 if np.linalg.det(matrix) > 0 else -1
            faces += ([len(ink) + each for each in face[::way]] for face in own_faces)
            paints += own_paints[: len(own_faces)]
            points.append(rings.points.reshape(-1, 3) @ matrix.T + offset)
            normals.append(unit(rings.normals.reshape(-1, 3) @ np.linalg.inv(matrix)))
            ink += [part.ink] * len(points[-1])
    return Surface(np.concatenate(points), np.concatenate(normals), np.array(ink), faces, paints)


def _copies(part: Part) -> Iterator[tuple[Floats, Floats]]:
    own = rotation(part.turn) * part.stretch
    flips = product(*((1, -1) if axis in part.mirror else (1,) for axis in "xyz"))
    for flip, step, at in product(flips, range(part.around), part.at):
        copy = np.diag(flip) @ rotation((0, 0, 360 * step / part.around))
        yield copy @ own, copy @ at


def _faces(rings: Rings) -> list[list[int]]:
    """The faces between the rings, row by row, and then the two ends. All face outward."""
    index = np.arange(rings.points.size // 3).reshape(rings.points.shape[:2])
    beside = np.roll(index, -1, axis=1)
    quads = np.stack([index[:-1], beside[:-1], beside[1:], index[1:]], axis=-1).reshape(-1, 4)
    a, b, c, d = rings.points.reshape(-1, 3)[quads.T]
    outward = (np.cross(c - a, d - b) * rings.normals.reshape(-1, 3)[quads[:, 0]]).sum() > 0
    faces = quads.tolist() + [index[0, ::-1].tolist(), index[-1].tolist()] * rings.has_ends
    return faces if outward else [face[::-1] for face in faces]


def _paints(part: Part, rings: Rings) -> list[Paint]:
    """In the order of `_faces`."""

    def by_face(values: Floats) -> Floats:
        rows = (values[:-1] + values[1:]) / 2
        quads = (rows + np.roll(rows, -1, axis=1)) / 2
        return np.append(quads, [values[0].mean(), values[-1].mean()])

    count, sides = rings.points.shape[:2]
    stripes = np.arange(sides) * len(part.colours) // sides
    chosen = np.append(np.tile(stripes, count - 1), [0, 0])
    colours, heights = [*part.colours], by_face(rings.points[..., 2])
    for bottom, top, colour in part.bands:
        chosen[(bottom < heights) & (heights < top)] = len(colours)
        colours.append(colour)
    upward = by_face(rings.normals @ rotation(part.turn)[2])
    on_top = (upward > _FACES_UP) & (part.form == "box")
    paints = [(Paint(colour), Paint(colour, True)) for colour in colours]
    return [paints[each][top] for each, top in zip(chosen.tolist(), on_top.tolist(), strict=True)]
