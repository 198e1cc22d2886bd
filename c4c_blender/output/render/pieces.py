"""Splits a frame into the pieces to trace. It looks at that frame alone, so that a chunk of a shot
gets the same pixels as the whole shot.
"""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...engine.arrays import Floats
from ...scene.measure import evaluate_at, local_points, transformed
from .shortcuts import Survey, moves
from .tracing import Box, whole_picture

_FRINGE = 3  # pixels that the filter and the edge smoothing spread an outline by
# Pixels traced round a patch, so that edges which cross into it are smoothed alike. The few that
# still differ count for more in a small picture, and a tiny one is as quick to trace whole.
_CONTEXT, _SMALL_CONTEXT = 3, 12
_SMALL, _TINY = 500_000, 50_000
_WORTH_IT = 0.9  # of the picture
# Each call to the renderer deforms every mover again. This is that time, in pixels traced.
_CALL_COST, _CALL_COST_PER_VERTEX = 12_000, 2


@dataclass(frozen=True, slots=True)
class FramePiece:
    """Something to trace. Two pieces with one key have the same pixels."""

    key: str
    box: Box | None = None  # None is the whole picture
    without: tuple[Any, ...] = ()  # the objects to leave out


@dataclass(frozen=True)
class _Patch:
    box: Box
    states: tuple[bytes, ...]
    vertices: int = 0


def plan_frame(scene: Any, found: Survey | None, frame: int) -> tuple[FramePiece, ...]:
    """A whole picture, then the patches to lay over it."""
    on_its_own = (FramePiece(f"frame {frame}"),)
    if found is None:
        return on_its_own
    depsgraph = evaluate_at(scene, frame)
    movers = [obj for obj in found.movers if not obj.hide_render]
    overlays = [obj for obj in found.overlays if not obj.hide_render]
    measured = {each.object.original for each in depsgraph.object_instances}
    if scene.camera is None or not measured.issuperset((*movers, *overlays)):
        return on_its_own
    whole = whole_picture(scene)
    to_clip = _to_clip(scene, depsgraph, whole)
    view = key_of(to_clip.tobytes(), _hidden(found.still)).encode()
    patches = [_patch(obj.evaluated_get(depsgraph), to_clip, whole) for obj in movers]
    call = _CALL_COST + _CALL_COST_PER_VERTEX * sum(patch.vertices for patch in patches)
    if found.local:
        patches = [patch for patch in patches if patch.box.area]
    groups = _grouped(patches, call, whole)
    traced = sum(traced_box(group.box, whole).area for group in groups)
    worth_it = whole.area >= _TINY and traced <= _WORTH_IT * whole.area
    if not (found.local and worth_it) or moves(scene.camera):
        return (FramePiece(key_of(view, b"whole", *(p.states[0] for p in patches))),)
    backdrop = key_of(to_clip.tobytes(), _hidden(found.scenery), b"backdrop")
    captions = [_patch(obj.evaluated_get(depsgraph), to_clip, whole) for obj in overlays]
    return (
        FramePiece(backdrop, without=found.in_front),
        *(FramePiece(key_of(view, *c.states), c.box, found.movers) for c in captions if c.box.area),
        *(FramePiece(key_of(view, *group.states), group.box) for group in groups),
    )


def _hidden(objects: Sequence[Any]) -> bytes:
    return bytes(obj.hide_render for obj in objects)


def traced_box(box: Box, whole: Box) -> Box:
    return box.grown(_SMALL_CONTEXT if whole.area < _SMALL else _CONTEXT).within(whole)


def key_of(*parts: bytes) -> str:
    digest = hashlib.sha1(usedforsecurity=False)
    for part in parts:
        digest.update(len(part).to_bytes(8, "little"))
        digest.update(part)
    return digest.hexdigest()


def _to_clip(scene: Any, depsgraph: Any, whole: Box) -> Floats:
    camera, render = scene.camera.evaluated_get(depsgraph), scene.render
    lens = camera.calc_matrix_camera(
        depsgraph,
        x=whole.right,
        y=whole.top,
        scale_x=render.pixel_aspect_x,
        scale_y=render.pixel_aspect_y,
    )
    return np.array(lens @ camera.matrix_world.normalized().inverted_safe())


def _patch(evaluated: Any, to_clip: Floats, whole: Box) -> _Patch:
    points, matrix = local_points(evaluated), np.array(evaluated.matrix_world)
    state = key_of(evaluated.name_full.encode(), _bits(points), _bits(matrix)).encode()
    if not len(points):
        return _Patch(Box(0, 0, 0, 0), (state,))
    x, y, w = transformed(points, (to_clip @ matrix)[[0, 1, 3]]).T
    if not (w.min() > 1e-9 and np.isfinite(x + y).all()):  # it reaches behind the camera
        return _Patch(whole, (state,))
    x, y = np.clip(x / w + 1, -2, 4) * whole.right / 2, np.clip(y / w + 1, -2, 4) * whole.top / 2
    box = Box(int(x.min()), int(y.min()), int(x.max()) + 1, int(y.max()) + 1)
    return _Patch(box.grown(_FRINGE).within(whole), (state,), len(points))


def _bits(values: Floats) -> bytes:
    """Adding a little turns -0 and the rounding dust around zero into one number."""
    return (values.astype(np.float32) + np.float32(2**-6)).tobytes()


def _grouped(patches: Sequence[_Patch], call: int, whole: Box) -> list[_Patch]:
    """Joins patches that overlap, and those whose gap takes less time to trace than a call."""

    def belong_together(one: Box, other: Box) -> bool:
        one, other = traced_box(one, whole), traced_box(other, whole)
        return one.within(other).area > 0 or one.joined(other).area < one.area + other.area + call

    groups: list[_Patch] = []
    for patch in patches:
        while near := [group for group in groups if belong_together(group.box, patch.box)]:
            groups.remove(near[0])
            patch = _Patch(near[0].box.joined(patch.box), near[0].states + patch.states)
        groups.append(patch)
    return groups
