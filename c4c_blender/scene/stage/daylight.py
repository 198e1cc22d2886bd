"""Light for objects with ordinary materials, which one ray a pixel renders with no noise.

Noise comes from choosing among lamps, and from rays that bounce onto the world or a glowing
surface. So there is one sun with no size and no shadow, the ambient light needs no bounce, and our
own surfaces are hidden from bounced rays. They need no light, so none of this changes them.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, cast

import bpy
from bpy.types import Material, Node, Object, Scene
from mathutils import Vector

from .. import compat, materials
from ..measure import rendered_objects
from ..typed import custom_properties
from .upkeep import KEY, is_made, key_on, note_made

_SUN, _AMBIENT = 1.9, 0.45
_NO_OCCLUSION = 1e-4  # metres
DAYLIGHT = "daylight"
_SURFACES = ("MESH", "CURVE", "FONT", "SURFACE", "META")
_MATT = {"BSDF_PRINCIPLED", "BSDF_DIFFUSE", "BSDF_TRANSPARENT"}
_SHINY = ("Metallic", "Transmission Weight", "Subsurface Weight")


def add_daylight(scene: Scene) -> None:
    """It leaves the user's own lamps and world alone."""
    for obj in scene.objects:
        if obj.visible_diffuse and obj.is_editable and _is_ours(obj):
            obj.visible_diffuse = obj.visible_glossy = False
    if not any(obj.type == "LIGHT" for obj in scene.objects):
        add_sun(scene, materials.LIGHT, _SUN, DAYLIGHT)
    if scene.world is None and scene.cycles:
        scene.world = bpy.data.worlds.new("Daylight")
        with bpy.context.temp_override(scene=scene):  # Cycles tags the context's world
            _set_up(scene.world)
            scene.cycles.fast_gi_method = "ADD"
    if (
        scene.cycles
        and has_our_world(scene)
        and not scene.cycles.use_fast_gi
        and lit_objects(scene)
    ):
        with bpy.context.temp_override(scene=scene):
            scene.cycles.use_fast_gi = True  # only now, as it slows every surface


def add_sun(scene: Scene, toward: tuple[float, float, float], strength: float, key: str) -> None:
    sun = cast(bpy.types.SunLight, bpy.data.lights.new("Sun", "SUN"))
    sun.energy, sun.use_shadow, sun.angle = strength, False, 0.0
    lamp = bpy.data.objects.new(sun.name, sun)
    lamp.rotation_euler = Vector(toward).to_track_quat("Z", "Y").to_euler()
    lamp.location, lamp.visible_camera = 8 * Vector(toward), False
    note_made(lamp, key, "", "")
    scene.collection.objects.link(lamp)


def needs_light(obj: Object) -> bool:
    used = [slot.material for slot in obj.material_slots]
    if not used or obj.instance_type != "NONE" or not all(map(compat.uses_nodes, used)):
        return True
    kinds = {node.type for each in used if each for node in materials.tree_of(each).nodes}
    return any(kind.startswith(("BSDF", "GROUP")) for kind in kinds - {"BSDF_TRANSPARENT"})


def lit_objects(scene: Scene) -> list[Object]:
    """Those that render at some time, and are not ours."""
    shown = (obj for obj in rendered_objects(scene) if obj.animation_data or not obj.hide_render)
    drawn = (obj for obj in shown if obj.type in _SURFACES or obj.instance_type != "NONE")
    return [obj for obj in drawn if not is_made(obj) and needs_light(obj)]


def one_ray_is_enough(scene: Scene, lit: list[Object]) -> bool:
    lamps = [key_on(obj) for obj in rendered_objects(scene) if obj.type == "LIGHT"]
    if lamps != [DAYLIGHT] or not has_our_world(scene):
        return False
    used = {slot.material for obj in lit for slot in obj.material_slots if slot.material}
    return not any(any(_reasons_for_rays(each)) for each in used)


def has_our_world(scene: Scene) -> bool:
    return scene.world is not None and key_on(scene.world) == DAYLIGHT


def _reasons_for_rays(material: Material) -> Iterator[bool]:
    """Metal and glass show what a ray meets next, and a lamp of a surface is met by chance."""
    for node in materials.tree_of(material).nodes if compat.uses_nodes(material) else ():
        yield node.type.startswith(("BSDF", "GROUP", "SUBSURFACE")) and node.type not in _MATT
        for socket in _inputs_of(node, "BSDF_PRINCIPLED"):
            if socket.identifier in _SHINY:
                yield socket.is_linked or socket.default_value > 0.3
            elif socket.identifier == "Alpha":
                yield socket.is_linked or socket.default_value < 1


def _inputs_of(node: Node, kind: str) -> list[Any]:
    return list(node.inputs) if node.type == kind else []


def _is_ours(obj: Object) -> bool:
    """Our materials are those that Cycles is told not to use as lamps."""
    used = [getattr(slot.material, "cycles", None) for slot in obj.material_slots]
    return bool(used) and all(each and each.emission_sampling == "NONE" for each in used)


def _set_up(ours: bpy.types.World) -> None:
    """Its grey is EEVEE's ambient light."""
    world: Any = ours  # the stubs lack Cycles
    custom_properties(world)[KEY] = DAYLIGHT
    world.color = (_AMBIENT,) * 3
    for node in world.node_tree.nodes if world.node_tree else ():
        if node.type == "BACKGROUND":
            materials.set_value(node.inputs[0], (*world.color, 1.0))
    world.light_settings.ao_factor, world.light_settings.distance = _AMBIENT, _NO_OCCLUSION
    world.cycles.sampling_method = "NONE"
    world.cycles_visibility.diffuse = world.cycles_visibility.glossy = False
