"""Triangle meshes, and the cuts that give a colour a crisp border on a coarse one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints
from .solids import Field, crossing, union, unit

_ON_BORDER = 0.02  # a cut this near to an edge's end would only leave a sliver
_LONGEST_EDGE = 0.15
_THINNEST = 0.003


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
    kept = mesh.paints != ""
    edges = _edges(mesh.triangles[kept]).reshape(-1, 2)
    rim = edges[~np.isin(_edge_ids(edges), _edge_ids(edges[:, ::-1]))]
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
    edges = _edges_among(
        mesh, inside[mesh.triangles].any(axis=1) & ~inside[mesh.triangles].all(axis=1)
    )
    edges = edges[inside[edges[:, 0]] != inside[edges[:, 1]]]
    starts, ends = mesh.points[edges[:, 0]], mesh.points[edges[:, 1]]
    share = crossing(solid, starts, ends, halvings=9)
    points = starts + share[:, None] * (ends - starts)
    shows = whole(points) > -0.5 * np.linalg.norm(ends - starts, axis=1)
    wanted = shows & (np.abs(share - 0.5) < 0.5 - _ON_BORDER)
    return _split_edges(mesh, edges[wanted], share[wanted])


def _refined(mesh: Mesh, solid: Field) -> Mesh:
    """Puts a point on each edge that passes right through the solid, so a thin stripe shows."""
    gaps = solid(mesh.points)
    edges = _edges_among(mesh, np.abs(gaps[mesh.triangles]).min(axis=1) < _LONGEST_EDGE / 2)
    edges = edges[(gaps[edges] > 0.0).all(axis=1)]
    shares = np.array([0.25, 0.5, 0.75])
    depths = solid(_between(mesh.points, edges, shares[:, None]))
    through = depths.min(axis=0) < -_THINNEST
    return _split_edges(mesh, edges[through], shares[depths.argmin(axis=0)][through])


def _edges_among(mesh: Mesh, chosen: Bools) -> Ints:
    """Each edge of the chosen triangles once, with its lower point first."""
    edges = np.sort(_edges(mesh.triangles[chosen]).reshape(-1, 2), axis=1)
    return edges[np.unique(_edge_ids(edges), return_index=True)[1]]


def _between(values: Floats, edges: Ints, shares: Floats) -> Floats:
    starts = values[edges[:, 0]]
    between: Floats = starts + shares[..., None] * (values[edges[:, 1]] - starts)
    return between


def _split_edges(mesh: Mesh, edges: Ints, shares: Floats) -> Mesh:
    """Splits edges, in the order that `_edges_among` gives, that far along each."""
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
    return Mesh(
        np.concatenate([mesh.points, _between(mesh.points, edges, shares)]),
        np.concatenate([mesh.normals, unit(_between(mesh.normals, edges, shares))]),
        triangles,
        paints,
    )


def _edges(triangles: Ints) -> Ints:
    return np.stack([triangles, np.roll(triangles, -1, axis=1)], axis=-1)


def _edge_ids(edges: Ints) -> Ints:
    return edges[..., 0].astype(np.int64) * 2**31 + edges[..., 1]
