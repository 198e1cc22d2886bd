"""The mouth: one drawing wrapped onto the head, and bone poses fitted to each of its shapes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..body.face import Control
from ..body.skeleton import Bone
from .bones import JAW, rest_matrix
from .design import Mouth
from .expressions import EXPRESSIONS, Lips
from .mesh import Mesh, Piece, grid_triangles, join_meshes, make_mesh, paint_region
from .solids import Ball, Field, cast_rays, gradient

_PARENT = "face.mouth"
_BONES = ("face.corner.L", "face.corner.R", "face.lip.upper", "face.tongue", "face.lip.lower")
_COLUMNS = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 19))  # closer together at the corners
_STEPS = np.linspace(0.0, 1.0, 3)
_LINE = 0.006  # half the width of the lips' ink
_INSIDE_LIFT, _LAYER = 0.002, 0.002
_FLATTEST = 0.45  # scaled any flatter, the layers would run together
_JAW_DEGREES = 34.0


@dataclass(frozen=True, eq=False)
class DrawnMouth:
    bones: tuple[Bone, ...]
    piece: Piece
    controls: tuple[Control, ...]


@dataclass(frozen=True, eq=False)
class _Layout:
    """The drawing's points, apart from any one shape of the mouth."""

    across: Floats  # from -1 at the right corner to 1 at the left
    down: Floats  # from 0 on the upper lip to 1 on the lower
    nudge: Floats  # (N, 3) metres sideways, up and off the skin: what gives lines their width


def draw_mouth(mouth: Mouth, head: Field) -> DrawnMouth:
    flat, layout = _drawing(mouth)
    weights = _weights(layout)
    shapes = [
        Lips(*(np.array(look.quiet) * (1 - step) + np.array(look.loud) * step))
        for look in EXPRESSIONS
        for step in _STEPS
    ]
    wrapped = _wrap(mouth, head, layout, shapes)
    rest = wrapped[0]
    normals = gradient(head, rest)
    middle = rest.mean(axis=0) * (0.0, 1.0, 1.0)
    fits = [_fit(rest - middle, target - middle, weights) for target in wrapped]
    poses = np.array(fits).reshape(len(EXPRESSIONS), len(_STEPS), -1, 3)
    controls = [Control(bone, "location", "mouth", poses[:, :, i]) for i, bone in enumerate(_BONES)]
    return DrawnMouth(
        (
            Bone(_PARENT, "head", rest_matrix(middle), 0.05),
            *(Bone(name, _PARENT, rest_matrix(middle), 0.03) for name in _BONES),
        ),
        Piece(
            Mesh(rest, normals, flat.triangles, flat.paints),
            dict(zip(_BONES, weights.T, strict=True)),
        ),
        (Control(_PARENT, "scale", "mouth", poses[:, :, -1]), *controls),
    )


def jaw_control() -> Control:
    """What opens a beak."""
    half = np.radians(_JAW_DEGREES) / 2 * np.array([(look.jaw, 1.0) for look in EXPRESSIONS])
    poses = np.stack([np.cos(half), np.sin(half), 0 * half, 0 * half], axis=-1)
    return Control(JAW, "rotation_quaternion", "mouth", poses)


def _drawing(mouth: Mouth) -> tuple[Mesh, _Layout]:
    sheets = [_inside(mouth), *_lips(), *(_fangs(mouth) if mouth.teeth == "fangs" else ())]
    flat = join_meshes([mesh for mesh, _ in sheets])
    nudge = np.concatenate([nudges for _, nudges in sheets])
    return flat, _Layout(flat.points[:, 0], flat.points[:, 1], nudge)


def _flat_grid(across: Floats, down: Floats, paint: str) -> Mesh:
    across, down = np.broadcast_arrays(across, down)
    points = np.stack([across.ravel(), down.ravel(), np.zeros(across.size)], axis=1)
    return make_mesh(points, grid_triangles(across.shape[0], across.shape[1]), paint)


def _inside(mouth: Mouth) -> tuple[Mesh, Floats]:
    mesh = _flat_grid(_COLUMNS, np.linspace(1.0, 0.0, 5)[:, None], "mouth")
    tongue = Ball(np.array([0.0, 1.0, 0.0]), np.array([0.68, 0.42, 1.0]), np.eye(3))
    mesh = paint_region(mesh, [tongue], "tongue")
    if mouth.teeth == "row":
        teeth = Ball(np.zeros(3), np.array([0.9, 0.27, 1.0]), np.eye(3))
        mesh = paint_region(mesh, [teeth], "eye white")
    return mesh, np.tile((0.0, 0.0, _INSIDE_LIFT), (len(mesh.points), 1))


def _lips() -> Iterator[tuple[Mesh, Floats]]:
    """Each lip's line. Its outer edge fans round the corners, which rounds the line's ends."""
    across = np.pad(_COLUMNS, 1, mode="edge")
    fan = np.sign(across) * np.abs(across) ** 6 * 0.9
    fan[[0, -1]] = -np.pi / 2, np.pi / 2
    for down, way in ((0.0, 1.0), (1.0, -1.0)):
        outer = np.stack([np.sin(fan), way * np.cos(fan)], axis=1) * _LINE
        edges = np.concatenate([-0.6 * outer, outer] if way > 0 else [outer, -0.6 * outer])
        lift = np.full((len(edges), 1), _INSIDE_LIFT + _LAYER * (1.0 + 0.2 * down))
        yield _flat_grid(across, np.full((2, 1), down), "ink"), np.hstack([edges, lift])


def _fangs(mouth: Mouth) -> Iterator[tuple[Mesh, Floats]]:
    outline = np.array([[-0.2, 0.2], [-0.7, 0.7], [-1.0, 1.0]]), np.array([[-1.0], [-0.6], [0.0]])
    for at in (-0.5, 0.5):
        for layer, (paint, grow) in enumerate((("ink", _LINE), ("eye white", 0.0)), start=2):
            across = at + outline[0] * 0.14 + np.sign(outline[0]) * grow / mouth.size[0]
            drop = outline[1] * (0.24 * mouth.size[1] + grow) - (_LINE - grow)
            nudge = np.broadcast_arrays(0 * across, drop, _INSIDE_LIFT + _LAYER * 1.5 * layer)
            yield _flat_grid(across, np.zeros((3, 1)), paint), np.stack(nudge, -1).reshape(-1, 3)


def _fullness(across: Floats) -> Floats:
    """How much of the lips' curve a point takes; the rest it takes from its corner."""
    fullness: Floats = np.maximum(1.0 - across**2, 0.0) ** 0.65
    return fullness


def _weights(layout: _Layout) -> Floats:
    full, down = _fullness(layout.across), layout.down
    left = layout.across > 0
    lips = [(1 - down) ** 2, 2 * down * (1 - down), down**2]
    return np.stack([(1 - full) * left, (1 - full) * ~left, *(full * lip for lip in lips)], axis=1)


def _wrap(mouth: Mouth, head: Field, layout: _Layout, shapes: list[Lips]) -> Floats:
    """(shapes, N, 3): the drawing's points on the head, in each shape."""
    x, z = np.concatenate([_shaped(mouth, layout, lips) for lips in shapes], axis=1)
    points = on_surface(head, mouth.centre, np.array([0.0, mouth.up]), x, z)
    lifts = np.tile(layout.nudge[:, 2:], (len(shapes), 1))
    return np.reshape(points + gradient(head, points) * lifts, (len(shapes), -1, 3))


def _shaped(mouth: Mouth, layout: _Layout, lips: Lips) -> Floats:
    across, full = layout.across, _fullness(layout.across)
    # Shut lips stay a hair apart, so that no triangle between them is empty.
    middle = lips.top + (min(lips.bottom, lips.top - 0.01) - lips.top) * layout.down
    # A long mouth, such as a dog's, needs its corners to move further for the same smile.
    corners = (lips.corners + lips.skew * np.sign(across)) * max(
        1.0, 0.8 * mouth.size[0] / mouth.size[1]
    )
    height = middle * full + corners * (1 - full)
    cleft = mouth.cleft * np.maximum(1.0 - np.abs(across) / 0.45, 0.0) ** 2 * (1.0 - layout.down)
    x = (across * mouth.size[0] + layout.nudge[:, 0]) * lips.width
    z = height * mouth.size[1] + cleft + layout.nudge[:, 1]
    return np.stack([x, z])


def on_surface(head: Field, centre: Floats, toward: Floats, x: Floats, z: Floats) -> Floats:
    """Wraps a flat drawing onto the head, round `centre`, with its origin `toward` (degrees)."""

    def hits(out: Floats, up: Floats) -> Floats:
        rays = np.stack([np.sin(out) * np.cos(up), -np.cos(out) * np.cos(up), np.sin(up)], axis=1)
        return cast_rays(head, centre, rays, reach=1.0)

    out, up = np.radians(toward)[:, None]
    radius = np.linalg.norm(hits(out, up) - centre)
    return hits(out + x / radius / np.cos(up + z / radius), up + z / radius)


def _fit(rest: Floats, target: Floats, weights: Floats) -> Floats:
    """Each bone's location, then their parent's scale, that bring `rest` nearest to `target`."""
    scale = np.ones(3)
    for axis in (0, 1):  # never the height, or the lines would lose their thickness
        terms = np.column_stack([weights, rest[:, axis]])
        scale[axis] = max(np.linalg.lstsq(terms, target[:, axis], rcond=None)[0][-1], _FLATTEST)
    moves = np.linalg.lstsq(weights, target - rest * scale, rcond=None)[0]
    sunk = (rest * scale + weights @ moves - target)[:, 1].max()
    moves[:, 1] -= max(sunk - _INSIDE_LIFT / 2, 0.0)
    return np.round(np.vstack([moves / scale, scale]), 6)
