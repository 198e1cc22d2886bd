"""What one frame shows, and where in the picture: all that its pieces and its digest start from."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass

import numpy as np
from bpy.types import Depsgraph, Object, Scene

from ...engine.arrays import Floats
from ...scene.bulk import read_all
from ...scene.measure import evaluate_at, local_points, transformed
from .shortcuts import Shortcuts, is_measured_text
from .tracing import Box, whole_picture

NOWHERE = Box(0, 0, 0, 0)
_FRINGE = 3  # pixels that the filter and the edge smoothing spread an outline by


@dataclass(frozen=True, slots=True)
class Sighting:
    obj: Object
    box: Box  # the pixels that it can cover
    shape: bytes  # equal for equal vertices in an equal place
    vertices: int


@dataclass(frozen=True)
class FrameView:
    """It holds only until the scene goes to another frame."""

    depsgraph: Depsgraph
    camera: Object
    to_clip: Floats
    whole: Box
    movers: tuple[Sighting, ...]
    still: tuple[Object, ...]  # those that are shown
    unmeasured: frozenset[Object]  # shown, but hidden in the viewport, so not evaluated

    def sight(self, obj: Object) -> Sighting:
        return _sight(obj, self.depsgraph, self.to_clip, self.whole)


def view_at(scene: Scene, shortcuts: Shortcuts, frame: int) -> FrameView | None:
    """None where the camera or something that moves cannot be measured."""
    depsgraph = evaluate_at(scene, frame)
    movers, still = (
        tuple(obj for obj in objects if not obj.evaluated_get(depsgraph).hide_render)
        for objects in (shortcuts.movers, shortcuts.still)
    )
    measured = {each.object.original for each in depsgraph.object_instances if each.object}
    if scene.camera is None or not measured.issuperset(movers):
        return None
    whole = whole_picture(scene)
    camera, render = scene.camera.evaluated_get(depsgraph), scene.render
    lens = camera.calc_matrix_camera(
        depsgraph,
        x=whole.right,
        y=whole.top,
        scale_x=render.pixel_aspect_x,
        scale_y=render.pixel_aspect_y,
    )
    to_clip = np.array(lens @ camera.matrix_world.normalized().inverted_safe())
    sightings = tuple(_sight(obj, depsgraph, to_clip, whole) for obj in movers)
    unmeasured = frozenset(still) - measured
    return FrameView(depsgraph, scene.camera, to_clip, whole, sightings, still, unmeasured)


def key_of(*parts: bytes) -> str:
    digest = hashlib.sha1(usedforsecurity=False)
    for part in parts:
        digest.update(len(part).to_bytes(8, "little"))
        digest.update(part)
    return digest.hexdigest()


def _sight(obj: Object, depsgraph: Depsgraph, to_clip: Floats, whole: Box) -> Sighting:
    evaluated = obj.evaluated_get(depsgraph)
    matrix = np.array(evaluated.matrix_world)
    if obj.type == "MESH":
        points = local_points(evaluated)
        box = _box_round(points, to_clip @ matrix, whole)
    elif obj.type == "LIGHT":
        points, box = np.zeros(0), whole if obj.visible_camera else NOWHERE
    elif is_measured_text(obj):
        points = _curve_points(evaluated).reshape(-1, 3)
        box = _box_round(points, to_clip @ matrix, whole)
    else:  # a render can divide a curve more finely, and so reach further
        points, box = _curve_points(evaluated), whole
    return Sighting(
        obj,
        box,
        key_of(_bits(points), _bits(matrix), _bits(np.array(evaluated.color))).encode(),
        len(points),
    )


def _curve_points(evaluated: Object) -> Floats:
    mesh = evaluated.to_mesh()
    points = read_all(mesh.vertices, "co", 3).ravel() if mesh else np.zeros(0)
    evaluated.to_mesh_clear()
    return points


def _box_round(points: Floats, to_clip: Floats, whole: Box) -> Box:
    x, y, w = transformed(points, to_clip[[0, 1, 3]]).T
    if (points @ to_clip[2, :3] + to_clip[2, 3] < -w).all():  # nearer than the camera sees
        return NOWHERE
    if not (w.min() > 1e-9 and np.isfinite(x + y).all()):  # it reaches behind the camera
        return whole
    x, y = np.clip(x / w + 1, -2, 4) * whole.right / 2, np.clip(y / w + 1, -2, 4) * whole.top / 2
    box = Box(int(x.min()), int(y.min()), int(x.max()) + 1, int(y.max()) + 1)
    return box.grown(_FRINGE).within(whole)


def _bits(values: Floats) -> bytes:
    """Adding a little turns -0 and the rounding dust around zero into one number."""
    return (values.astype(np.float32) + np.float32(2**-6)).tobytes()
