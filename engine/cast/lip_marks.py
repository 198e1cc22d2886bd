"""What only speech shows: creases at the corners, a line under the lip, front teeth and a tongue.

Each lies inside the head until a shape brings it out.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats
from ..body.face import Control
from ..body.lips import LIPS, MANNERS, WHOLE
from ..body.skeleton import Bone
from .bones import rest_matrix
from .design import Mouth
from .mesh import Mesh, Piece, flat_drawing, join_meshes
from .solids import unit
from .speech_shapes import Shape

# From (x, z) of the mouth's flat drawing, in the last axis, to points on the skin and its normals.
Skin = Callable[[Floats], tuple[Floats, Floats]]
Mark = tuple[Bone, Piece, Control]
_ALONG = np.linspace(-1.0, 1.0, 7)
_LIFT, _DEPTH, _LAYER = 0.4, 2.2, 0.16  # in half widths of the lips' line


def lip_marks(
    mouth: Mouth, shapes: Sequence[Shape], outlines: Floats, tops: Floats, skin: Skin, line: float
) -> Iterator[Mark]:
    """For each shape, `outlines` has its corners, right then left, and the middles of its lips,
    upper then lower, as (x, z). `tops` has how far its lips and its inside stand off the skin."""
    height, bow = float(mouth.size[1]), 1.0 - _ALONG**2
    stroke = np.array([[1.0], [-1.0]]) * line * (0.62 * bow**0.4 + 0.05)
    right, left, upper, lower = outlines.transpose(1, 0, 2)
    rounded, on_skin = np.array([(it.rounded, 0.0) for it in shapes]), np.zeros(len(shapes))

    def mark(name: str, flat: Mesh, places: Floats, lifts: Floats) -> Mark:
        shown = np.array([name.partition(".")[0] in it.marks for it in shapes])
        return _mark(f"face.{name}", flat, places, lifts, shown, skin, line)

    for side, way, corner in ((".R", -1, right), (".L", 1, left)):
        crease = flat_drawing(
            way * (0.07 * height * bow + stroke), 0.18 * height * _ALONG, 0, "ink"
        )
        aside = way * (0.07 * height + line) * rounded
        yield mark("crease" + side, crease, corner + aside, on_skin)
    pout = flat_drawing(0.24 * height * _ALONG, stroke - 0.07 * height * bow, 0, "ink")
    below = np.array([(0.0, 0.11 + 0.11 * ("bite" in it.marks)) for it in shapes]) * height
    yield mark("pout", pout, lower - below - (0.0, line), on_skin)
    yield mark(
        "bite",
        _front_teeth(height, line),
        upper - (0.0, 0.6 * line + 0.7 * mouth.cleft),
        tops[:, 0],
    )
    teeth = 0.14 * height * (mouth.teeth == "row") + 0.8 * line
    yield mark("tip", _tongue_tip(height, line), upper - (0.0, teeth), tops[:, 1])


def _front_teeth(height: float, line: float) -> Mesh:
    """Three, which hang from the upper lip and over the lower."""
    across = np.array([-1.0, -0.9, -0.6, 0.0, 0.6, 0.9, 1.0])
    hang = np.array([[0.0] * 7, [0.6, 0.9, 1.0, 1.0, 1.0, 0.9, 0.6]])
    half, tall = 0.37 * height, 0.24 * height
    ink = flat_drawing(across * (half + line), -hang * (tall + line), 0, "ink")
    white = flat_drawing(across * half, -hang * tall, 1, "eye white")
    edges, down = np.array([[-0.25], [0.25]]) * line, np.array([0.0, -tall])
    gaps = (flat_drawing(at * half + edges, down, 2, "ink") for at in (-0.35, 0.35))
    return join_meshes([ink, white, *gaps])


def _tongue_tip(height: float, line: float) -> Mesh:
    """Its underside, from the upper teeth down."""
    down = np.array([[0.0], [0.07], [0.25], [0.6], [1.0]])
    half = np.array([[0.08], [0.15], [0.21], [0.25], [0.33]]) * np.array([-1.0, 0.0, 1.0])
    tongue = flat_drawing(half * height, -0.52 * height * down, 0, "tongue")
    groove = np.array([[-1.0], [1.0]]) * line * np.array([0.1, 0.4, 0.1])
    return join_meshes([tongue, flat_drawing(groove, -height * down[2:, 0] * 0.48, 1, "mouth")])


def _mark(
    name: str, flat: Mesh, places: Floats, lifts: Floats, shown: Bools, skin: Skin, line: float
) -> Mark:
    """A drawing that each shape in which it is `shown` brings to its place."""
    points, normals = skin(flat.points[:, ::2] + places[shown, None])
    points = points + normals * flat.points[:, 1:2] * _LAYER * line
    facing, middles = unit(normals.mean(axis=1)), points.mean(axis=1)
    rest = points[0] - middles[0]
    # It keeps its own curve wherever it goes, so it stands off by as much as that would sink it.
    sunk = ((points - middles[:, None] - rest) * normals).sum(axis=2).max(axis=1)
    origin, moves = middles[0] - facing[0] * _DEPTH * line, np.zeros((len(places), 3))
    moves[shown] = middles + facing * (lifts[shown] + sunk + _LIFT * line)[:, None] - origin
    lips = moves.reshape(len(MANNERS), len(LIPS), 3)
    return (
        Bone(name, "head", rest_matrix(origin), 0.03),
        Piece(replace(flat, points=origin + rest, normals=normals[0]), {name: np.ones(len(rest))}),
        Control(name, "location", WHOLE, np.zeros((1, 1, 3)), lips=lips),
    )
