"""Looks a scene over for all that the rasteriser needs. It is an allow-list."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

import bpy
from bpy.types import Material, Modifier, NodesModifier, Object, Scene

from ...engine.suggest import quote
from ...scene import compat
from ...scene.measure import rendered_objects
from ...scene.typed import animation_of
from ..render import changes
from ..render.tracing import uses_cycles, whole_picture
from .shading import Shading, Undrawable, shading_of

_LONGEST_SIDE = 8192  # pixels, with the extra samples
_MOST_PIXELS = 3840 * 2160 * 4
_MOST_SAMPLES_A_SIDE = 4
_SURFACES = {"MESH", "FONT", "CURVE", "SURFACE"}
_MODIFIERS = {
    *changes.SELF_CONTAINED,
    *("ARMATURE", "LATTICE", "HOOK", "MIRROR", "SHRINKWRAP", "ARRAY", "BOOLEAN", "CAST", "CURVE"),
    *("DECIMATE", "DISPLACE", "MASK", "MESH_DEFORM", "SIMPLE_DEFORM", "SURFACE_DEFORM", "WAVE"),
}
_ANIMATABLE = (*changes.SIGHTED, '["', "modifiers[", "key_blocks[")  # one action may serve both
_SHAPING_NOTHING = {"GROUP_INPUT", "REROUTE", "SET_SHADE_SMOOTH"}


@dataclass(frozen=True)
class Survey:
    objects: list[Object]  # the surfaces that render at some time
    shadings: dict[Material | None, Shading]
    background: tuple[float, ...]
    scale: int  # samples along each side of a pixel
    smooth: bool


def survey_of(scene: Scene) -> Survey:
    """Raises Undrawable for a scene that only Blender's own renderer gets right."""
    if reason := changes.beyond_objects(scene) or _grading(scene):
        raise Undrawable(reason)
    shown = [it for it in rendered_objects(scene) if not it.hide_render or _is_switched(it)]
    cameras = {each.camera for each in (scene, *scene.timeline_markers) if each.camera}
    for obj in (*shown, *cameras):
        if reason := _oddity(obj, scene):
            raise Undrawable(f"{quote(obj.name)} {reason}")
    objects = [it for it in shown if it.type in _SURFACES and it.visible_camera]
    shadings: dict[Material | None, Shading] = {}
    for obj in objects:
        for material in {slot.material for slot in obj.material_slots} or {None}:
            if material not in shadings:
                shadings[material] = _shading(material, obj, scene)
    if scene.render.film_transparent and any(each.tints for each in shadings.values()):
        raise Undrawable("a material tints a picture that is transparent")
    kinds = {str(node.type) for tree in compat.compositors_of(scene) for node in tree.nodes}
    scale = _scale(scene)
    return Survey(
        objects, shadings, _background(scene), scale, "ANTIALIASING" in kinds or scale > 1
    )


def _is_switched(obj: Object) -> bool:
    return "hide_render" in changes.animated_paths(obj)


def _shading(material: Material | None, obj: Object, scene: Scene) -> Shading:
    try:
        if material and changes.is_animated(material):
            raise Undrawable("is animated")
        shading = shading_of(material)
        culled = material and material.use_backface_culling and not uses_cycles(scene)
        return replace(shading, back=None) if culled else shading
    except Undrawable as error:
        raise Undrawable(f"the material of {quote(obj.name)} {error}") from None


def _grading(scene: Scene) -> str:
    view: Any = scene.view_settings  # its choices come from the colour configuration
    display: Any = scene.display_settings
    chosen = (display.display_device, view.view_transform, view.look, view.exposure, view.gamma)
    plain = chosen == ("sRGB", "Standard", "None", 0, 1)
    if not plain or view.use_curve_mapping or getattr(view, "use_white_balance", False):
        return "the scene's colour management is not plain Standard"
    return ""


def _oddity(obj: Object, scene: Scene) -> str:
    layer, data = scene.view_layers[0], obj.data
    if obj.instance_type != "NONE":
        return "has instances"
    if isinstance(data, bpy.types.Camera):
        blurs = data.dof is not None and data.dof.use_dof
        return "is panoramic or has depth of field" * (blurs or data.type not in ("PERSP", "ORTHO"))
    if isinstance(data, bpy.types.Light):
        return "is a lamp that the camera sees" * (obj.visible_camera and data.type != "SUN")
    if obj.type in changes.UNSEEN:
        return ""
    if obj.type not in _SURFACES:
        return "is no mesh, curve or text"
    if obj.is_holdout or obj.holdout_get(view_layer=layer) or obj.is_shadow_catcher:
        return "is a holdout or a shadow catcher"
    if obj.indirect_only_get(view_layer=layer):
        return "is seen only indirectly"
    for modifier in obj.modifiers:
        if modifier.show_render and not _only_shapes(modifier):
            return f"has the modifier {quote(modifier.name)}"
    for path in changes.animated_paths(obj):
        if not path.startswith(_ANIMATABLE) or ".show_" in path:
            return f"has keys on `{path}`"
    return "" if _shows_alike(obj) else "is not keyed to show in the viewport when it renders"


def _only_shapes(modifier: Modifier) -> bool:
    if not isinstance(modifier, NodesModifier):
        return modifier.type in _MODIFIERS
    nodes = modifier.node_group.nodes if modifier.node_group else ()  # such as Smooth by Angle
    shaping = (node for node in nodes if any(each.type == "GEOMETRY" for each in node.outputs))
    return all(node.type in _SHAPING_NOTHING for node in shaping)


def _shows_alike(obj: Object) -> bool:
    """What the viewport hides is not evaluated."""
    data = animation_of(obj)
    times = list(changes.animated_paths(obj)).count("hide_viewport")
    if not times or data is None:
        return True
    keys = {
        curve.data_path: [key.co[:] for key in curve.keyframe_points]
        for curve in (compat.fcurves(data.action) if data.action else ())
    }
    return times == 1 and keys.get("hide_viewport", True) == keys.get("hide_render")


def _background(scene: Scene) -> tuple[float, ...]:
    world: Any = scene.world  # the stubs lack a socket's value
    if scene.render.film_transparent or world is None:
        return (0.0, 0.0, 0.0, float(not scene.render.film_transparent))
    if not changes.is_animated(world):
        if not compat.uses_nodes(world):
            return (*world.color, 1.0)
        output = world.node_tree.get_output_node("CYCLES")
        links = [link for socket in output.inputs for link in socket.links] if output else []
        node = links[0].from_node if len(links) == 1 else None
        if node and node.type == "BACKGROUND" and not any(it.is_linked for it in node.inputs):
            colour, strength = (each.default_value for each in node.inputs[:2])
            return (*(part * strength for part in colour[:3]), 1.0)
    raise Undrawable("the world is not of one colour")


def _scale(scene: Scene) -> int:
    width, height = whole_picture(scene)
    settings: Any = scene.cycles if uses_cycles(scene) else scene.eevee
    samples = settings.samples if uses_cycles(scene) else settings.taa_render_samples
    room = min(_LONGEST_SIDE // max(width, height), math.isqrt(_MOST_PIXELS // (width * height)))
    if not room:
        raise Undrawable("the picture is so large")
    return min(math.ceil(math.sqrt(samples)), _MOST_SAMPLES_A_SIDE, room)
