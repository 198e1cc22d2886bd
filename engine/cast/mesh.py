"""Triangle meshes, and the cuts that give a colour a crisp border on a coarse one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints
from .solids import Field, crossing, onto, union, unit

LINE = 0.0055  # the width of drawn ink, in metres
_ON_BORDER = 0.02  # a cut this near to an edge's end would only leave a sliver
_LONGEST_EDGE = 0.15
_THINNEST = 0.003
_SHORTEST_EDGE = 0.014
_CROOKED = 0.0022  # how far a border may stray across one edge


@dataclass(frozen=True, eq=False)
class Mesh:
    points: Floats
    normals: Floats
    triangles: Ints
    paints: NDArray[np.object_]  # the name of each triangle's paint


@dataclass(frozen=True, eq=False)
class Piece:
    """A mesh, with each of its points' weight on each bone that moves it."""

    mesh: Mesh
    weights: Mapping[str, Floats]


def make_mesh(points: Floats, triangles: Ints, paint: str, normals: Floats | None = None) -> Mesh:
    if normals is None:
        a, b, c = points[triangles].transpose(1, 0, 2)
        normals = np.zeros_like(points)
        np.add.at(normals, triangles, np.cross(b - a, c - a)[:, None])
    return Mesh(points, unit(normals), triangles, np.full(len(triangles), paint, dtype=object))


def flat_drawing(x: Floats, z: Floats, layer: int, paint: str) -> Mesh:
    """A drawing whose points are (x, its layer, z), facing the viewer."""
    x, z = np.broadcast_arrays(x, z)
    points = np.stack([x.ravel(), np.full(x.size, float(layer)), z.ravel()], axis=1)
    triangles = grid_triangles(x.shape[0], x.shape[1])
    a, b, c = points[triangles].transpose(1, 0, 2)
    areas = np.cross(b - a, c - a)[:, 1]
    triangles = np.where(areas[:, None] > 0, triangles[:, ::-1], triangles)[np.abs(areas) > 1e-9]
    return make_mesh(points, triangles, paint, np.tile((0.0, -1.0, 0.0), (x.size, 1)))


def grid_triangles(rows: int, columns: int, closed: bool = False) -> Ints:
    """Triangles over points listed row by row; they face you if columns run right and rows up."""
    index = np.arange(rows * columns).reshape(rows, columns)
    if closed:
        index = np.concatenate([index, index[:, :1]], axis=1)
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    triangles: Ints = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    return triangles


def join_meshes(meshes: Sequence[Mesh]) -> Mesh:
    starts = np.cumsum([0, *(len(each.points) for each in meshes[:-1])])
    return Mesh(
        np.concatenate([each.points for each in meshes]),
        np.concatenate([each.normals for each in meshes]),
        np.concatenate([each.triangles + at for each, at in zip(meshes, starts, strict=True)]),
        np.concatenate([each.paints for each in meshes]),
    )


def join_pieces(pieces: Sequence[Piece]) -> Piece:
    bones = dict.fromkeys(bone for piece in pieces for bone in piece.weights)
    weights = {
        bone: np.concatenate([p.weights.get(bone, np.zeros(len(p.mesh.points))) for p in pieces])
        for bone in bones
    }
    return Piece(join_meshes([piece.mesh for piece in pieces]), weights)


def mirrored(piece: Piece) -> Piece:
    """A left piece as the right one."""
    mesh, flip = piece.mesh, np.array([-1.0, 1.0, 1.0])
    return Piece(
        Mesh(mesh.points * flip, mesh.normals * flip, mesh.triangles[:, ::-1], mesh.paints),
        {bone.replace(".L", ".R"): weight for bone, weight in piece.weights.items()},
    )


def keep_triangles(mesh: Mesh, kept: Bools) -> Mesh:
    used, triangles = np.unique(mesh.triangles[kept], return_inverse=True)
    return Mesh(mesh.points[used], mesh.normals[used], triangles.reshape(-1, 3), mesh.paints[kept])


def welded(mesh: Mesh) -> Mesh:
    """Joins points that are in one place, and drops the triangles that this leaves empty."""
    spots = np.round(mesh.points * 1e6 + 0.123).astype(
        np.int64
    )  # off-centre, to keep clear of ties
    ids = spots @ np.array([2**42, 2**21, 1])
    _, first, index = np.unique(ids, return_index=True, return_inverse=True)
    triangles = index[mesh.triangles]
    whole = (triangles != np.roll(triangles, 1, axis=1)).all(axis=1)
    return Mesh(mesh.points[first], mesh.normals[first], triangles[whole], mesh.paints[whole])


def facing_out(mesh: Mesh) -> Mesh:
    """Turns each triangle to face the way that its normals do."""
    a, b, c = mesh.points[mesh.triangles].transpose(1, 0, 2)
    backward = (np.cross(b - a, c - a) * mesh.normals[mesh.triangles[:, 0]]).sum(axis=1) < 0
    return replace(
        mesh, triangles=np.where(backward[:, None], mesh.triangles[:, ::-1], mesh.triangles)
    )


def ribbon(points: Floats, normals: Floats, widths: Floats, paint: str) -> Mesh:
    """A strip through the points, with mitred corners. It may end where it starts."""
    steps = unit(np.diff(points, axis=0))
    is_ring = np.allclose(points[0], points[-1], atol=1e-5)
    steps = np.pad(steps, ((1, 1), (0, 0)), mode="wrap" if is_ring else "edge")
    sums = steps[:-1] + steps[1:]
    mitres = 1 / np.maximum(np.linalg.norm(sums, axis=1), 1.1)
    aside = unit(np.cross(sums, normals)) * (widths * mitres)[:, None]
    edges, triangles = (
        np.concatenate([points + aside, points - aside]),
        grid_triangles(2, len(points)),
    )
    return facing_out(make_mesh(edges, triangles, paint, np.concatenate([normals, normals])))


def edges_of(triangles: Ints) -> Ints:
    """Each edge once, with its lower point first."""
    edges = np.sort(_edges(triangles).reshape(-1, 2), axis=1)
    return edges[np.unique(_edge_ids(edges), return_index=True)[1]]


def open_edges(triangles: Ints) -> Ints:
    edges = _edges(triangles).reshape(-1, 2)
    return edges[~np.isin(_edge_ids(edges), _edge_ids(edges[:, ::-1]))]


def fitted(mesh: Mesh, field: Field, stray: float) -> Mesh:
    """Splits the edges that stray from the field's surface, as they do on a snout or a chin."""
    for _ in range(2):
        edges, count = _long_edges(mesh, mesh.triangles), len(mesh.points)
        edges = edges[np.abs(field(mesh.points[edges].mean(axis=1))) > stray]
        mesh = _split_edges(mesh, edges, np.full(len(edges), 0.5))
        mesh.points[count:] = onto(field, mesh.points[count:])
    return mesh


def finer_along(mesh: Mesh, region: Sequence[Field]) -> Mesh:
    """Splits edges where the region's border curves, so that a cut along it has no corners."""
    field = union(region)
    for _ in range(2):
        gaps = field(mesh.points)
        near = np.abs(gaps[mesh.triangles]).min(axis=1) < _LONGEST_EDGE / 4
        edges = _long_edges(mesh, mesh.triangles[near])
        middles = field(mesh.points[edges].mean(axis=1))
        bends = np.abs(middles - gaps[edges].mean(axis=1))
        lengths = np.linalg.norm(mesh.points[edges[:, 0]] - mesh.points[edges[:, 1]], axis=1)
        edges = edges[(bends > _CROOKED) & (np.abs(middles) < 0.4 * lengths)]
        mesh = _split_edges(mesh, edges, np.full(len(edges), 0.5))
    return mesh


def _long_edges(mesh: Mesh, triangles: Ints) -> Ints:
    edges = edges_of(triangles)
    lengths = np.linalg.norm(mesh.points[edges[:, 0]] - mesh.points[edges[:, 1]], axis=1)
    return np.asarray(edges[lengths > _SHORTEST_EDGE])


def paint_region(mesh: Mesh, region: Sequence[Field], paint: str, line: float = 0.0) -> Mesh:
    """Paints what lies in any of the solids, with an ink line of that width just outside them."""
    for margin, colour in ((line, "ink"), (0.0, paint)) if line else ((0.0, paint),):
        mesh, inside = _cut(mesh, region, margin)
        mesh = replace(mesh, paints=np.where(inside, np.array(colour, dtype=object), mesh.paints))
    return mesh


def open_region(mesh: Mesh, region: Sequence[Field], line: float, depth: float) -> Mesh:
    """Cuts the region away, leaving an inked edge that turns inward so the shell looks solid."""
    paint = mesh.paints[0]
    mesh = paint_region(mesh, region, "", line)
    rim = open_edges(mesh.triangles[mesh.paints != ""])
    a, b, below = rim[:, 0], rim[:, 1], len(mesh.points)
    wall = np.stack([b, a, a + below, b, a + below, b + below], axis=1).reshape(-1, 3)
    shell = Mesh(
        np.concatenate([mesh.points, mesh.points - depth * mesh.normals]),
        np.concatenate([mesh.normals, -mesh.normals]),  # which puts the wall in shade
        np.concatenate([mesh.triangles, wall]),
        np.concatenate([mesh.paints, np.full(len(wall), paint, dtype=object)]),
    )
    return keep_triangles(shell, shell.paints != "")


def _cut(mesh: Mesh, region: Sequence[Field], margin: float) -> tuple[Mesh, Bools]:
    """Splits the edges that cross the region's border, and says which triangles are inside."""
    whole = union(region)
    # One solid at a time, so that the corners where two of them meet stay sharp.
    for solid in region:
        mesh = _cut_by(mesh, _grown(solid, margin), _grown(whole, margin))
    # Corners decide, since a flat triangle's centre dips into a curved solid. Across a thin
    # stripe all three lie on the border, and only the centre can tell.
    corners = (whole(mesh.points) - margin)[mesh.triangles]
    centres = whole(mesh.points[mesh.triangles].mean(axis=1)) - margin
    undecided = np.abs(corners).max(axis=1) < _THINNEST
    return mesh, np.where(undecided, centres, corners.sum(axis=1)) < 0.0


def _grown(field: Field, margin: float) -> Field:
    return lambda points: field(points) - margin


def _cut_by(mesh: Mesh, solid: Field, whole: Field) -> Mesh:
    mesh = _refined(mesh, solid)
    inside = solid(mesh.points) < 0.0
    corners = inside[mesh.triangles]
    edges = edges_of(mesh.triangles[corners.any(axis=1) & ~corners.all(axis=1)])
    edges = edges[inside[edges[:, 0]] != inside[edges[:, 1]]]
    starts, ends = mesh.points[edges[:, 0]], mesh.points[edges[:, 1]]
    share = crossing(solid, starts, ends, halvings=4)
    points = starts + share[:, None] * (ends - starts)
    shows = whole(points) > -0.5 * np.linalg.norm(ends - starts, axis=1)
    wanted = shows & (np.abs(share - 0.5) < 0.5 - _ON_BORDER)
    return _split_edges(mesh, edges[wanted], share[wanted])


def _refined(mesh: Mesh, solid: Field) -> Mesh:
    """Puts a point on each edge that passes right through the solid, so a thin stripe shows."""
    gaps = solid(mesh.points)
    edges = edges_of(mesh.triangles[np.abs(gaps[mesh.triangles]).min(axis=1) < _LONGEST_EDGE / 2])
    edges = edges[(gaps[edges] > 0.0).all(axis=1)]
    shares = np.array([0.25, 0.5, 0.75])
    depths = solid(_between(mesh.points, edges, shares[:, None]))
    through = depths.min(axis=0) < -_THINNEST
    return _split_edges(mesh, edges[through], shares[depths.argmin(axis=0)][through])


def _between(values: Floats, edges: Ints, shares: Floats) -> Floats:
    starts = values[edges[:, 0]]
    between: Floats = starts + shares[..., None] * (values[edges[:, 1]] - starts)
    return between


def _split_edges(mesh: Mesh, edges: Ints, shares: Floats) -> Mesh:
    """Splits edges, in the order that `edges_of` gives, that far along each."""
    if not len(edges):
        return mesh
    ids, triangles, paints = _edge_ids(edges), mesh.triangles, mesh.paints
    for _ in range(3):
        sides = _edge_ids(np.sort(_edges(triangles), axis=-1))
        found = np.minimum(np.searchsorted(ids, sides), len(ids) - 1)
        marked = ids[found] == sides
        split = marked.any(axis=1)
        rows, side = np.flatnonzero(split), marked[split].argmax(axis=1)
        a, b, c = (triangles[rows, (side + step) % 3] for step in range(3))
        middle = len(mesh.points) + found[rows, side]
        halves = np.stack([a, middle, c, middle, b, c], axis=1).reshape(-1, 3)
        triangles = np.concatenate([triangles[~split], halves])
        paints = np.concatenate([paints[~split], np.repeat(paints[split], 2)])
    # Each new point rises to the curve that the normals describe, or the outline would be dented.
    normals = unit(_between(mesh.normals, edges, shares))
    bend = np.diff(mesh.normals[edges], axis=1) * np.diff(mesh.points[edges], axis=1)
    rise = bend.sum(axis=(1, 2)) * shares * (1 - shares) / 2
    points = _between(mesh.points, edges, shares) + normals * rise[:, None]
    return Mesh(
        np.concatenate([mesh.points, points]),
        np.concatenate([mesh.normals, normals]),
        triangles,
        paints,
    )


def _edges(triangles: Ints) -> Ints:
    return np.stack([triangles, np.roll(triangles, -1, axis=1)], axis=-1)


def _edge_ids(edges: Ints) -> Ints:
    return edges[..., 0].astype(np.int64) * 2**31 + edges[..., 1]
