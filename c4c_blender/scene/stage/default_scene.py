"""The cube and the camera of Blender's start-up file, for as long as nobody has touched them."""

from __future__ import annotations

import math

from bpy.types import Object, Scene

from ...engine.problems import Problem, warning
from ..typed import mesh_data

_CAMERA_PLACE = (7.3589, -6.9258, 4.9583)


def is_default_camera(camera: Object) -> bool:
    return math.dist(camera.location[:], _CAMERA_PLACE) < 1e-3 and camera.animation_data is None


def hide_default_cube(scene: Scene) -> list[Problem]:
    cube = scene.objects.get("Cube")
    if cube is None or cube.type != "MESH" or cube.hide_render or cube.modifiers:
        return []
    corners = mesh_data(cube).vertices
    unedited = len(corners) == 8 and all(abs(x) == 1 for corner in corners for x in corner.co)
    if not (unedited and cube.matrix_world.is_identity and cube.animation_data is None):
        return []
    cube.hide_render = True
    cube.hide_set(True)
    return [warning("cube", "the default cube is hidden from the shot", "the Outliner can show it")]
