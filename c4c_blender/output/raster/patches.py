"""Cuts a mesh into patches: one for each material and for its outline, and large ones again."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Image, Mesh

from ...engine.arrays import Bools, Floats, Ints
from ...engine.body.rotations import unit
from ...scene.bulk import read_all
from ...scene.rigs.skin import positions
from .closed import on_closed_shapes
from .deforming import Weights
from .drawing import Patch, Texture
from .shaders import LAYER_WIDTHS, Deformation, coats_for, needs_directions
from .shading import Shading

_LARGEST = 2048  # triangles; what is out of view is left out a patch at a time
_BROADEST, _MOST_RUNS = 256, 128
_BONES_STEP = 32  # so that characters share shaders


class Hull(NamedTuple):
    material_offset: int
    widths: Floats  # for each vertex, as a share of the outline's


def bone_rows(weights: Weights | None) -> int:
    return 0 if weights is None else (len(weights.bones) // _BONES_STEP + 1) * _BONES_STEP


class Cutter:
    def __init__(
        self, mesh: Mesh, weights: Weights | None, texture_of: Callable[[Image], Texture]
    ) -> None:
        self._mesh, self._weights, self._texture_of = mesh, weights, texture_of
        self._places = positions(mesh)
        self._corners = read_all(mesh.loop_triangles, "loops", 3, kind=np.int32)
        self._vertex_at = read_all(mesh.loops, "vertex_index", kind=np.int32)
        self._layers: dict[tuple[str, str], Floats] = {}

    def patches(
        self, shadings: Sequence[Shading], hull: Hull | None, steady: bool
    ) -> Iterator[Patch]:
        mesh, last = self._mesh, len(shadings) - 1
        slots = np.zeros(len(self._corners), int)
        if "material_index" in mesh.attributes:
            stored: Any = mesh.attributes["material_index"]  # only its subclasses have `data`
            faces = read_all(mesh.loop_triangle_polygons, "value", kind=np.int32)
            slots = read_all(stored.data, "value", kind=np.int32)[faces]
        own, solid = slots.clip(0, last), np.array([each.is_solid for each in shadings])
        closed = unclosed = np.zeros(len(own), bool)
        if steady:
            opaque = np.array([it.is_solid and bool(it.front and it.back) for it in shadings])
            closed = on_closed_shapes(self._vertex_at[self._corners], self._places, opaque[own])
        shells = [(own, self._corners, closed, None)]
        if hull is not None:
            pushes = self._true_normals() * hull.widths[:, None]
            outer = (slots + hull.material_offset).clip(0, last)
            shells.append((outer, self._corners[:, ::-1], unclosed, pushes[self._vertex_at]))
        for chosen, corners, closed, directions in shells:
            kinds = 2 * chosen + closed
            for kind in np.unique(kinds[solid[chosen]]):
                alike = corners[kinds == kind][::-1]  # what was added last tends to be in front
                for piece, broad in self._pieces(alike) if steady else [(alike, False)]:
                    patch = self._patch(shadings[kind // 2], piece, directions)
                    yield replace(patch, broad=broad, closed=bool(kind % 2))
            for run in _runs(chosen, np.flatnonzero(~solid[chosen])):
                yield self._patch(shadings[chosen[run[0]]], corners[run], directions)

    def _pieces(self, corners: Ints) -> Iterator[tuple[Ints, bool]]:
        if self._weights is None and len(corners) > 4 * _BROADEST:
            broad = self._broadest(corners)
            yield corners[broad], True
            corners = corners[~broad]
        yield from ((piece, False) for piece in self._halved(corners))

    def _broadest(self, corners: Ints) -> Bools:
        a, b, c = self._places[self._vertex_at[corners.T]]
        ranks = np.argsort(np.linalg.norm(np.cross(b - a, c - a), axis=1), kind="stable")
        return np.isin(np.arange(len(corners)), ranks[-_BROADEST:])

    def _true_normals(self) -> Floats:
        """Those that Solidify pushes along. The mesh's own are bent by its custom normals."""
        starts = read_all(self._mesh.polygons, "loop_start", kind=np.int32)
        ends = starts + read_all(self._mesh.polygons, "loop_total", kind=np.int32)
        following = np.arange(1, ends[-1] + 1)
        following[ends - 1] = starts
        places = self._places[self._vertex_at].astype(float)
        faces = unit(np.add.reduceat(np.cross(places, places[following]), starts))
        leaving = unit(places[following] - places)
        angles = np.empty(len(places))
        angles[following] = np.arccos((-leaving * leaving[following]).sum(axis=1).clip(-1, 1))
        shares = np.repeat(faces, ends - starts, axis=0) * angles[:, None]
        sums = [np.bincount(self._vertex_at, axis, len(self._places)) for axis in shares.T]
        return unit(np.column_stack(sums))

    def _halved(self, corners: Ints) -> Iterator[Ints]:
        if len(corners) <= _LARGEST:
            yield corners
            return
        places = self._places[self._vertex_at[corners[:, 0]]]
        order = np.argsort(places[:, np.ptp(places, axis=0).argmax()], kind="stable")
        for half in np.array_split(order, 2):
            yield from self._halved(corners[np.sort(half)])

    def _patch(self, shading: Shading, corners: Ints, pushes: Floats | None) -> Patch:
        used, weights = corners.ravel(), self._weights
        vertices = self._vertex_at[used]
        most = 0 if weights is None else int(weights.shares[vertices].any(axis=0).sum())
        deformation = Deformation(bone_rows(weights), most + most % 2, pushes is not None)
        own = {f"given{n}": self._layer(*each)[used] for n, each in enumerate(shading.layers)}
        if needs_directions(shading, deformation):
            own["direction"] = (self._layer("normal", "") if pushes is None else pushes)[used]
        kept, triangles = _shared(vertices, list(own.values()))
        columns = {"place": self._places[vertices[kept]]}
        columns |= {name: values[kept] for name, values in own.items()}
        if weights is not None:
            columns["bones"] = weights.indices[vertices[kept]]
            columns["weights"] = weights.shares[vertices[kept]]
        return Patch(
            triangles.astype(np.int32).reshape(-1, 3),
            {name: values.astype(np.float32) for name, values in columns.items()},
            np.array(list(shading.constants.values()) or [(0,) * 4], np.float32),
            tuple(map(self._texture_of, shading.images)),
            coats_for(shading, deformation),
        )

    def _layer(self, kind: str, name: str) -> Floats:
        """A row for each corner. A layer that the mesh lacks is zeros, as in Cycles."""
        if (kind, name) not in self._layers:
            self._layers[kind, name] = self._read(kind, name)
        return self._layers[kind, name]

    def _read(self, kind: str, name: str) -> Floats:
        mesh = self._mesh
        if kind == "normal":
            return read_all(mesh.corner_normals, "vector", 3)
        for each in mesh.uv_layers if kind == "uv" else ():
            if each.name == name or (each.active_render and not name):
                return read_all(each.uv, "vector", 2)
        colours: Any = mesh.color_attributes.get(name or mesh.attributes.default_color_name or "")
        if kind == "colour" and colours is not None:
            values = read_all(colours.data, "color", 4)
            return values[self._vertex_at] if colours.domain == "POINT" else values
        return np.zeros((len(self._vertex_at), LAYER_WIDTHS[kind]), np.float32)


def _runs(slots: Ints, triangles: Ints) -> list[Ints]:
    """See-through triangles keep the mesh's order, in which a painted flat has its coats."""
    if np.count_nonzero(np.diff(slots[triangles])) > _MOST_RUNS:
        triangles = triangles[np.argsort(slots[triangles], kind="stable")]
    runs = np.split(triangles, np.flatnonzero(np.diff(slots[triangles])) + 1)
    return [run[at : at + _LARGEST] for run in runs for at in range(0, len(run), _LARGEST)]


def _shared(vertices: Ints, columns: list[Floats]) -> tuple[Ints, Ints]:
    """The corners to keep, and which of those stands for each. Like ones at a vertex share."""
    everyone = np.arange(len(vertices))
    stands_for, left = everyone.copy(), everyone
    first = np.empty(vertices.max() + 1, int)
    for _ in range(3):  # kinds of corner at one vertex; any more are few
        first[vertices[left[::-1]]] = left[::-1]
        leaders, same = first[vertices[left]], np.ones(len(left), bool)
        for values in columns:
            same &= (np.abs(values[left] - values[leaders]) < 1e-4).all(axis=1)
        stands_for[left[same]], left = leaders[same], left[~same]
    kept = stands_for == everyone
    return everyone[kept], (np.cumsum(kept) - 1)[stands_for]
