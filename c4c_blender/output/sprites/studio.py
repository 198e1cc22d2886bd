"""A camera that goes round a character, with the light.

The character stays where it is, as its constraints may hold it to things that would not turn.
"""

from __future__ import annotations

import math
from collections.abc import Iterator

import bpy
import numpy as np
from bpy.types import Camera, Depsgraph, Material, NodeSocket, Object, Scene
from mathutils import Euler, Matrix, Vector

from ...engine.arrays import Floats
from ...scene import materials
from ...scene.measure import local_points, transformed
from ...scene.rigs.skin import world_matrix
from ...scene.stage.camera import new_camera
from ...scene.timing import metres_per_unit
from .cell import Cell
from .settings import SpriteSettings


def camera_axes(orbit: float, elevation: float) -> Floats:
    """Its right, its up and its back, as columns. With no `orbit` it looks along +Y."""
    return np.array(Euler((math.radians(90 - elevation), 0, math.radians(orbit))).to_matrix())


def shown_points(depsgraph: Depsgraph) -> Floats:
    """Every vertex that a render of the scene shows. Curves and text are listed as meshes too."""
    clouds = [np.zeros((0, 3))]
    for each in depsgraph.object_instances:
        thing, owner = each.object, each.parent or each.object
        if thing and owner and thing.type == "MESH" and not owner.hide_render:
            clouds.append(transformed(local_points(thing), each.matrix_world))
    return np.concatenate(clouds)


class Studio:
    """It gives the scene a camera and, to turn, lamps and cel materials of its own."""

    def __init__(self, scene: Scene, cell: Cell, reach: float, settings: SpriteSettings) -> None:
        """`reach` is how far anything gets from the anchor, in the scene's units."""
        self._elevation = settings.elevation
        self._camera = scene.camera = new_camera("Camera", scene.collection)[0]
        lens, pixel = self._camera.data, 1 / (cell.scale * metres_per_unit(scene))
        assert isinstance(lens, Camera)
        lens.type, lens.ortho_scale = "ORTHO", max(cell.width, cell.height) * pixel
        lens.clip_start, lens.clip_end = reach / 2, reach * 4
        x, y = cell.width / 2 - cell.anchor[0], cell.anchor[1] - cell.height / 2
        self._offset = np.array([x * pixel, y * pixel, 2 * reach])
        self._lamps = dict(_own_lamps(scene)) if settings.turns else {}
        self._cel_lights = _own_cel_lights(scene) if settings.turns else []

    def look_at(self, anchor: Floats, orbit: float) -> None:
        axes = camera_axes(orbit, self._elevation)
        self._camera.location = (anchor + axes @ self._offset).tolist()
        self._camera.rotation_euler = Matrix(axes.tolist()).to_euler()
        turn, spot = Matrix.Rotation(math.radians(orbit), 4, "Z"), Vector(anchor.tolist())
        for lamp, home in self._lamps.items():
            lamp.matrix_world = Matrix.Translation(spot) @ turn @ Matrix.Translation(-spot) @ home
        for socket in self._cel_lights:
            materials.set_value(socket, turn @ Vector(materials.LIGHT))


def _own_lamps(scene: Scene) -> Iterator[tuple[Object, Matrix]]:
    """A lamp that the character carries is its copy's already, and stays with it."""
    for lamp in [each for each in scene.collection.objects if each.type == "LIGHT"]:
        if lamp.parent is None or len(lamp.users_scene) > 1:
            copy = bpy.data.objects.new(lamp.name, lamp.data)
            copy.hide_render = lamp.hide_render
            home = Matrix(world_matrix(lamp).tolist())
            scene.collection.objects.unlink(lamp)
            scene.collection.objects.link(copy)
            yield copy, home


def _own_cel_lights(scene: Scene) -> list[NodeSocket]:
    copies: dict[Material, Material] = {}
    for thing in (each for each in scene.objects if len(each.users_scene) == 1):
        for slot in thing.material_slots:
            if (material := slot.material) and _cel_lights(material):
                copies[material] = copies.get(material) or material.copy()
                slot.link, slot.material = "OBJECT", copies[material]
    return [socket for copy in copies.values() for socket in _cel_lights(copy)]


def _cel_lights(material: Material) -> list[NodeSocket]:
    nodes = materials.nodes_of(material, "VECT_MATH") if material.node_tree else ()
    sockets = (node.inputs[1] for node in nodes)
    return [e for e in sockets if np.allclose(getattr(e, "default_value", 0), materials.LIGHT)]
