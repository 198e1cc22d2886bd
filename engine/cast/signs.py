"""The signs of a feeling that come and go: tears, a blush, sweat and a tongue stuck out.

At rest each lies inside the head, so that it is unseen in any program and from any side.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..body.face import FLOWS, Control
from ..body.skeleton import Bone
from .bones import JAW, rest_matrix
from .design import Character, Eyes
from .eyes import eye_axes, from_left_eye, with_sockets
from .mesh import Mesh, Piece, flat_drawing, grid_triangles, join_meshes, make_mesh, mirrored
from .mouth import on_surface
from .solids import cast_rays, gradient, rotation, unit

# Heights above the skin, and the depth of what is hidden, as shares of the head's radius.
MARK_LIFT, _BLUSH, _STREAM, _POOL, _TONGUE, _LAYER = 0.008, 0.0115, 0.017, 0.02, 0.026, 0.002
_HIDDEN, _SHRUNK = 0.14, 0.1
_AMOUNTS = np.linspace(0.0, 1.0, 11)
_STREAMS_FROM, _TONGUE_FROM = 0.65, 0.55
_FLIP = np.array([-1.0, 1.0, 1.0])


@dataclass(frozen=True, eq=False)
class Sign:
    bones: tuple[Bone, ...]
    piece: Piece
    controls: tuple[Control, ...]
    outlined: bool = False


def draw_signs(character: Character) -> list[Sign]:
    paired = [_blush(character), _pool(character), _stream(character), *_drops(character)]
    signs = [*paired, *map(_on_the_right, paired)]
    signs += [_sweat(character.eyes, 0.2), _on_the_right(_sweat(character.eyes, 0.13))]
    return [*signs, _tongue(character)]


def on_skin(character: Character, rays: Floats, lift: Floats | float) -> Floats:
    """Where rays from the eyes' centre meet the skin or the eyes' sphere, and a little above."""
    eyes = character.eyes
    hits = with_sockets(cast_rays(character.head.field, eyes.centre, rays, reach=1.0), eyes)
    heights = np.linalg.norm(hits - eyes.centre, axis=1) + lift * eyes.radius
    lifted: Floats = eyes.centre + unit(rays) * heights[:, None]
    return lifted


def _on_the_right(sign: Sign) -> Sign:
    def renamed(name: str) -> str:
        return name.replace(".L", ".R")

    flip = np.append(_FLIP, 1.0)
    bones = (
        Bone(renamed(it.name), renamed(it.parent or ""), it.rest * flip * flip[:, None], it.length)
        for it in sign.bones
    )
    controls = (
        replace(it, bone=renamed(it.bone), poses=it.poses * (_FLIP if it.prop == "location" else 1))
        for it in sign.controls
    )
    return Sign(tuple(bones), mirrored(sign.piece), tuple(controls), sign.outlined)


def _oval(
    at: tuple[float, float], size: tuple[float, float], sides: int, rings: int = 1
) -> tuple[Floats, Floats]:
    angles, reach = np.linspace(0.0, 2 * np.pi, sides + 1), np.linspace(0, 1, rings + 1)[:, None]
    return at[0] + size[0] * reach * np.cos(angles), at[1] + size[1] * reach * np.sin(angles)


def _stroke(
    start: tuple[float, float], end: tuple[float, float], half: float
) -> tuple[Floats, Floats]:
    """A line that tapers to both ends."""
    along = np.linspace(0.0, np.pi, 6)
    x, z = np.add(start, np.outer((1 - np.cos(along)) / 2, np.subtract(end, start))).T
    return x + np.array([[-half], [half]]) * np.sin(along) ** 0.5, z


def _growing(
    name: str, parent: str, signal: str, flat: Mesh, stages: Floats, normals: Floats, depth: float
) -> Sign:
    """A drawing on one bone, which brings it near to each of `stages` as the signal rises."""
    facing = unit(normals.mean(axis=0))
    axes = rotation(np.degrees([-np.arcsin(facing[2]), 0.0, np.arctan2(facing[0], -facing[1])]))
    middle = stages[-1].mean(axis=0)
    origin = middle - facing * depth
    rest, targets = (stages[-1] - middle) @ axes * _SHRUNK, (stages - origin) @ axes
    scales = np.maximum((targets * rest).sum(axis=1) / (rest**2).sum(axis=0), 0.4 / _SHRUNK)
    scales[:, ::2] = np.ptp(targets, axis=1)[:, ::2] / np.ptp(rest, axis=0)[::2]
    moves = targets.mean(axis=1)
    moves[:, 1] = (targets - rest * scales[:, None])[..., 1].min(axis=1)  # so none of it is sunk
    return Sign(
        (Bone(name, parent, rest_matrix(origin, axes), 0.03),),
        Piece(
            Mesh(origin + rest @ axes.T, normals, flat.triangles, flat.paints),
            {name: np.ones(len(rest))},
        ),
        (
            Control(name, "location", signal, np.vstack([np.zeros(3), moves])[None]),
            Control(name, "scale", signal, np.vstack([np.ones(3), scales])[None]),
        ),
    )


def _near_eye(
    character: Character, flat: Mesh, at: tuple[float, float], sizes: Floats, lift: float
) -> tuple[Floats, Floats]:
    """A drawing, in the left eye's half sizes, on the skin at each size; and its normals."""
    eyes = character.eyes
    x, z = np.moveaxis((at + sizes[:, None, None] * flat.points[:, ::2]) * eyes.size, -1, 0)
    lifts = np.tile(lift + _LAYER * flat.points[:, 1], len(sizes))
    stages = on_skin(character, from_left_eye(eyes, x.ravel(), z.ravel()), lifts)
    stages = stages.reshape(len(sizes), -1, 3)
    return stages, gradient(character.head.field, stages[-1])


def _blush(character: Character) -> Sign:
    hatches = (_stroke((x - 0.1, -0.24), (x + 0.1, 0.24), 0.04) for x in (-0.48, -0.16, 0.16, 0.48))
    cheek = flat_drawing(*_oval((0.0, 0.0), (0.92, 0.46), 32, rings=2), 0, "flush")
    flat = join_meshes([cheek, *(flat_drawing(x, z, 1, "flush lines") for x, z in hatches)])
    stages, normals = _near_eye(character, flat, (0.72, -1.42), _AMOUNTS[1:] ** 0.5, _BLUSH)
    depth = _HIDDEN * character.eyes.radius
    return _growing("face.blush.L", "head", "blush", flat, stages, normals, depth)


def _pool(character: Character) -> Sign:
    """What wells up on the lower lid, and goes with it."""
    eyes = character.eyes
    x, z = _oval((0.0, 0.0), (0.64, 0.22), 28, rings=2)
    x[1], z[1] = 0.92 * x[2], 0.76 * z[2]
    z += 0.1 * x**2
    edge = flat_drawing(x[1:], z[1:], 0, "water edge")
    shine = flat_drawing(*_oval((-0.2, 0.06), (0.2, 0.055), 12), 1, "tear")
    flat = join_meshes([flat_drawing(x[:2], z[:2], 0, "water"), edge, shine])
    sizes = np.minimum(_AMOUNTS[1:] / 0.5, 1.0)[:, None, None] ** 0.5
    x, z = np.moveaxis(((0.06, -1.15) + sizes * flat.points[:, ::2]) * eyes.size, -1, 0)
    rays = from_left_eye(eyes, x, z)
    stages = eyes.centre + rays * eyes.radius * (1.0 + _POOL + _LAYER * flat.points[:, 1:2])
    bone, depth = "face.pool.L", _HIDDEN * eyes.radius
    return _growing(bone, "face.lid.lower.L", "tears", flat, stages, rays[-1], depth)


def _down_the_cheek(eyes: Eyes, along: Floats, beside: Floats | float = 0.0) -> Floats:
    """Rays along the way that tears take, from the lower lid at 0 to the jaw at 1."""
    out = (0.06 + 0.75 * along**1.5 + beside) * eyes.size[0]
    up = -1.17 * eyes.size[1] - 0.52 * eyes.radius * along
    return from_left_eye(eyes, *(each.ravel() for each in np.broadcast_arrays(out, up)))


def _stream(character: Character) -> Sign:
    """Its head goes with the lower lid, and the rest stays on the cheek."""
    eyes, along = character.eyes, np.sin(np.linspace(0.0, np.pi / 2, 22))[:, None]
    half = (0.33 + 0.07 * along + 0.025 * np.sin(15 * along)) * np.sqrt(1.0 - along**14)
    columns = np.array([-1.0, -0.8, 0.0, 0.8, 1.0])
    flat = flat_drawing(columns * half, -along, 0, "water")
    flat.paints[(np.abs(columns)[flat.triangles % len(columns)] == 1.0).any(axis=1)] = "water edge"
    high = np.repeat(np.clip(1.0 - along / 0.45, 0.0, 1.0), len(columns))
    # Stretched up to a shut eye, it would cut across the head's curve.
    bulge = (1.15 * eyes.size[1] / eyes.radius) ** 2 / 2 * high * (1.0 - high)
    rays = _down_the_cheek(eyes, along, columns * half)
    points = on_skin(character, rays, _STREAM + bulge)
    inward = -unit(unit(rays).mean(axis=0)) * 1.3 * _HIDDEN * eyes.radius
    axes = eye_axes(eyes, 1.0)
    poses = np.outer((_AMOUNTS > _STREAMS_FROM).astype(float), -inward @ axes)[None]
    parents = {"face.stream.top.L": "face.lid.lower.L", "face.stream.L": "head"}
    rest = rest_matrix(points[2] + inward, axes)
    return Sign(
        tuple(Bone(name, parent, rest, 0.03) for name, parent in parents.items()),
        Piece(
            Mesh(points + inward, unit(rays), flat.triangles, flat.paints),
            dict(zip(parents, (high, 1.0 - high), strict=True)),
        ),
        tuple(Control(name, "location", "tears", poses) for name in parents),
    )


def _drop(size: float, sides: int, rings: int, paint: str) -> Mesh:
    """A solid drop, round below and pointed above, with its round part about the origin."""
    down = np.linspace(np.pi, 0.0, rings + 1)[:, None]
    angles = np.linspace(0.0, 2 * np.pi, sides, endpoint=False)
    reach = 0.85 * np.sin(down) * np.sin(down / 2) ** 1.1
    x, y, z = np.broadcast_arrays(reach * np.cos(angles), reach * np.sin(angles), np.cos(down))
    points = size * np.stack([x, y, z + 0.35], axis=-1).reshape(-1, 3)
    # The rings at the two ends close to one point each, so that the outline does not split there.
    index = np.clip(np.arange(len(points)), sides - 1, rings * sides) - (sides - 1)
    triangles = index[grid_triangles(rings + 1, sides, closed=True)]
    whole = (triangles != np.roll(triangles, 1, axis=1)).all(axis=1)
    return make_mesh(points[sides - 1 : rings * sides + 1], triangles[whole], paint)


def _drops(character: Character) -> Iterator[Sign]:
    """Each rolls down the cheek, and goes back through the head for its next turn."""
    eyes = character.eyes
    rays = _down_the_cheek(eyes, np.linspace(0.3, 1.0, 9) ** 1.8)
    way = on_skin(character, rays, _STREAM + 0.012)
    start = eyes.centre + (way[0] - eyes.centre) * (1.0 - 1.5 * _HIDDEN)
    end = eyes.centre + (way[-1] - eyes.centre) * (1.0 - 1.5 * _HIDDEN)
    poses = np.vstack([start, way, end, start])[None] - start
    mesh = _drop(0.27 * eyes.size[1], 10, 7, "tear")
    tipped = rotation((-eyes.toward[1] + 28.0, 0.0, eyes.toward[0])).T
    mesh = replace(mesh, points=start + mesh.points @ tipped, normals=mesh.normals @ tipped)
    for number, signal in enumerate(FLOWS, start=1):
        name = f"face.tear.{number}.L"
        yield Sign(
            (Bone(name, "head", rest_matrix(start), 0.03),),
            Piece(mesh, {name: np.ones(len(mesh.points))}),
            (Control(name, "location", signal, poses),),
        )


def _sweat(eyes: Eyes, size: float) -> Sign:
    """A drop that stands off the temple, clear of hair, and so is a solid with an outline."""
    name = "face.sweat.L"
    outward = rotation((-eyes.toward[1] - 14.0, 0.0, eyes.toward[0] + 22.0)) @ (0.0, -1.0, 0.0)
    origin = eyes.centre + outward * eyes.radius * (1.0 - _HIDDEN)
    mesh = _drop(size * eyes.radius, 14, 10, "water")
    points = origin + _SHRUNK * (mesh.points + outward * eyes.radius * (_HIDDEN + 0.2))
    scales = np.append(1.0, (0.5 + 0.5 * _AMOUNTS[1:]) / _SHRUNK)
    return Sign(
        (Bone(name, "head", rest_matrix(origin), 0.03),),
        Piece(replace(mesh, points=points), {name: np.ones(len(points))}),
        (Control(name, "scale", "sweat", np.outer(scales, np.ones(3))[None]),),
        outlined=True,
    )


def _tongue_outline(grow: float) -> tuple[Floats, Floats]:
    down = np.concatenate([[0.0, 0.25, 0.42], 0.5 + 0.5 * np.sin(np.linspace(0.0, np.pi / 2, 9))])[
        :, None
    ]
    half = np.sqrt(1.0 - np.maximum(2 * down - 1.0, 0.0) ** 2) * np.linspace(-1.0, 1.0, 4)
    return half * (0.36 + grow), 0.5 * grow - down * (0.68 + 1.5 * grow)


def _tongue(character: Character) -> Sign:
    layers = (_tongue_outline(0.065), "ink"), (_tongue_outline(0.0), "tongue")
    groove = flat_drawing(*_stroke((0.0, -0.04), (0.0, -0.44), 0.025), 2, "mouth")
    flat = join_meshes(
        [*(flat_drawing(*at, n, paint) for n, (at, paint) in enumerate(layers)), groove]
    )
    sizes, radius = np.clip(_AMOUNTS[1:], 0.6, 1.0)[:, None, None], character.eyes.radius
    x, z = ((0.05, 0.0) + sizes * flat.points[:, ::2]).reshape(-1, 2).T
    if mouth := character.mouth:
        skin, x, z = character.round_the_mouth, x * mouth.size[1], z * mouth.size[1]
        points = on_surface(skin, mouth.centre, np.array([0.0, mouth.up]), x, z + mouth.cleft / 2)
        normals, parent, depth = gradient(skin, points), "head", _HIDDEN * radius
    else:
        points, normals = _over_a_beak(character, x * 0.36 * radius, z * 0.62 * radius)
        parent, depth = JAW, float(character.joints["jaw"][0, 1] - points[:, 1].mean()) * 1.3
    normals = normals.reshape(len(sizes), -1, 3)
    lifts = (_TONGUE + 1.5 * _LAYER * flat.points[:, 1:2]) * radius
    stages = points.reshape(normals.shape) + normals * lifts
    sign = _growing("face.tongue.out", parent, "tongue", flat, stages, normals[-1], depth)
    for control in sign.controls:  # a mild dislike keeps it in
        control.poses[0, _AMOUNTS < _TONGUE_FROM] = control.poses[0, 0]
    return sign


def _over_a_beak(character: Character, x: Floats, z: Floats) -> tuple[Floats, Floats]:
    """A flat drawing that hangs before the tip of the jaw, and its normals."""
    parts = (part for part in character.parts if JAW in part.bones)
    jaw = np.vstack([character.joints["jaw"], *(it.shape.mesh(it.paint).points for it in parts)])
    tip = jaw[jaw[:, 1].argmin()] * (0.0, 1.0, 1.0)
    up = z - 0.45 * z.min()
    above = np.maximum(up, 0.0)  # its root lies back along the jaw
    points = tip + np.stack([x, 1.8 * above, up - 0.3 * above], axis=1)
    return points, np.tile((0.0, -1.0, 0.0), (len(x), 1))
