"""What one frame shows: all that the digest of a traced picture starts from."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass

import numpy as np
from bpy.types import Depsgraph, Object, Scene

from ...engine.arrays import Floats
from ...scene.bulk import read_all
from ...scene.measure import evaluate_at, local_points
from .inventory import Inventory, is_measured_text
from .tracing import whole_picture

_FRINGE = 3  # pixels that the filter and the edge smoothing spread an outline by


@dataclass(frozen=True, slots=True)
class Sighting:
    obj: Object
    in_view: bool
    shape: bytes  # equal for equal vertices in an equal place


@dataclass(frozen=True)
class FrameView:
    """It holds only until the scene goes to another frame."""

    depsgraph: Depsgraph
    to_clip: Floats
    whole: tuple[int, int]
    movers: tuple[Sighting, ...]
    still: tuple[Object, ...]  # those that are shown
    unmeasured: frozenset[Object]  # shown, but hidden in the viewport, so not evaluated

    def sight(self, obj: Object) -> Sighting:
        return _sight(obj, self.depsgraph, self.to_clip, self.whole)


def view_at(scene: Scene, inventory: Inventory, frame: int) -> FrameView | None:
    """None where the camera or something that moves cannot be measured."""
    depsgraph = evaluate_at(scene, frame)
    movers, still = (
        tuple(obj for obj in objects if not obj.evaluated_get(depsgraph).hide_render)
        for objects in (inventory.movers, inventory.still)
    )
    measured = {each.object.original for each in depsgraph.object_instances if each.object}
    if scene.camera is None or not measured.issuperset(movers):
        return None
    whole, to_clip = whole_picture(scene), world_to_clip(scene, depsgraph)
    sightings = tuple(_sight(obj, depsgraph, to_clip, whole) for obj in movers)
    unmeasured = frozenset(still) - measured
    return FrameView(depsgraph, to_clip, whole, sightings, still, unmeasured)


def world_to_clip(scene: Scene, depsgraph: Depsgraph) -> Floats:
    assert scene.camera is not None
    camera, render = scene.camera.evaluated_get(depsgraph), scene.render
    width, height = whole_picture(scene)
    lens = camera.calc_matrix_camera(
        depsgraph, x=width, y=height, scale_x=render.pixel_aspect_x, scale_y=render.pixel_aspect_y
    )
    return np.asarray(np.array(lens) @ np.array(camera.matrix_world.normalized().inverted_safe()))


def key_of(*parts: bytes) -> str:
    digest = hashlib.sha1(usedforsecurity=False)
    for part in parts:
        digest.update(len(part).to_bytes(8, "little"))
        digest.update(part)
    return digest.hexdigest()


def _sight(obj: Object, depsgraph: Depsgraph, to_clip: Floats, whole: tuple[int, int]) -> Sighting:
    evaluated = obj.evaluated_get(depsgraph)
    matrix = np.array(evaluated.matrix_world)
    if obj.type == "LIGHT":
        points, in_view = np.zeros(0), obj.visible_camera
    else:
        points = local_points(evaluated) if obj.type == "MESH" else _curve_points(evaluated)
        # A render can divide a curve more finely, and so reach further.
        measured = obj.type == "MESH" or is_measured_text(obj)
        in_view = not measured or _reaches_view(points.reshape(-1, 3), to_clip @ matrix, whole)
    shape = key_of(_bits(points), _bits(matrix), _bits(np.array(evaluated.color)))
    return Sighting(obj, in_view, shape.encode())


def _curve_points(evaluated: Object) -> Floats:
    mesh = evaluated.to_mesh()
    points = read_all(mesh.vertices, "co", 3).ravel() if mesh else np.zeros(0)
    evaluated.to_mesh_clear()
    return points


def _reaches_view(points: Floats, to_clip: Floats, whole: tuple[int, int]) -> bool:
    x, y, z, w = (points @ to_clip[:, :3].T + to_clip[:, 3]).T
    wide, high = (w * (1 + 2 * _FRINGE / side) for side in whole)
    return not any(out.all() for out in (z < -w, x > wide, x < -wide, y > high, y < -high))


def _bits(values: Floats) -> bytes:
    """Adding a little turns -0 and the rounding dust around zero into one number."""
    return (values.astype(np.float32) + np.float32(2**-6)).tobytes()
