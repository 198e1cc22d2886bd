"""Lists what a traced frame's digest must cover.

Everything here is an allow-list. Whatever it does not know means that frames have no digest.
"""

from __future__ import annotations

from dataclasses import dataclass

from bpy.types import (
    Camera,
    Light,
    Material,
    Modifier,
    Node,
    Object,
    Scene,
    SubsurfModifier,
    TextCurve,
    World,
)

from ...scene import compat
from ...scene.measure import rendered_objects
from ...scene.stage.ink import WIDTH_PATH, has_steady_ink
from .changes import (
    SELF_CONTAINED,
    SIGHTED,
    SWITCHES,
    UNSEEN,
    animated_paths,
    beyond_objects,
    is_animated,
    trees_of,
)
from .tracing import uses_cycles

_STILL_ONLY = {"CURVE", "FONT", "SURFACE", "LIGHT"}
_OF_A_LENS = ("ortho_scale", "lens", "shift_x", "shift_y")  # which a frame's view has
_MODIFIERS = {*SELF_CONTAINED, "ARMATURE", "LATTICE", "HOOK", "MIRROR", "SHRINKWRAP"}
# A surface made of these looks the same whatever else is in the scene.
_UNLIT = {
    *("OUTPUT_MATERIAL", "OUTPUT_WORLD", "OUTPUT_LIGHT"),
    *("BACKGROUND", "EMISSION", "BSDF_TRANSPARENT", "HOLDOUT"),
    *("MIX_SHADER", "ADD_SHADER", "NEW_GEOMETRY", "TEX_COORD", "UVMAP", "VERTEX_COLOR", "MAPPING"),
    *("MATH", "VECT_MATH", "MIX", "MIX_RGB", "RGB", "VALUE", "VALTORGB", "MAP_RANGE", "CLAMP"),
    *("HUE_SAT", "GAMMA", "INVERT", "SEPXYZ", "COMBXYZ", "SEPARATE_COLOR", "COMBINE_COLOR"),
    *("TEX_IMAGE", "TEX_NOISE", "TEX_GRADIENT", "TEX_CHECKER", "TEX_ENVIRONMENT", "TEX_SKY"),
    *("GROUP", "GROUP_INPUT", "GROUP_OUTPUT", "REROUTE", "FRAME", "OBJECT_INFO"),
}
_LIT = {"BSDF_PRINCIPLED", "BSDF_DIFFUSE", "BSDF_GLOSSY", "BSDF_TOON", "NORMAL_MAP", "BUMP"}


@dataclass(frozen=True)
class Inventory:
    """A scene whose picture depends only on the camera, on what is hidden, and on its movers."""

    movers: tuple[Object, ...]  # meshes and texts that may move or deform
    still: tuple[Object, ...]  # whatever else is seen: it can only appear and disappear
    lit: frozenset[Object]  # those whose look depends on other objects
    sharp: bool  # no pixel is filtered from far away


def inventory_of(scene: Scene) -> Inventory | None:
    """None if something else may change the picture from one frame to the next."""
    objects = rendered_objects(scene)
    cameras = {each.camera for each in (scene, *scene.timeline_markers) if each.camera}
    if beyond_objects(scene) or not all(map(_plain_object, (*objects, *cameras))):
        return None
    seen = [obj for obj in objects if obj.type not in UNSEEN]
    materials = {slot.material for obj in seen for slot in obj.material_slots}
    lights = [obj.data for obj in seen if isinstance(obj.data, Light)]
    if not all(_plain_shader(each) for each in (scene.world, *materials, *lights) if each):
        return None
    movers = tuple(filter(_moves, seen))
    still = tuple(obj for obj in seen if obj not in movers)
    unlit = {each for each in materials if each and _is_unlit(each)}
    lit = frozenset(obj for obj in seen if _is_lit(obj, unlit))
    cycles = scene.cycles if uses_cycles(scene) else None
    sharp = (cycles.filter_width if cycles else scene.render.filter_size) <= 2
    return Inventory(movers, still, lit, sharp)


def _moves(obj: Object) -> bool:
    """False only if the object's place and shape are sure to be the same on every frame."""
    steady = (*SWITCHES, WIDTH_PATH) if has_steady_ink(obj) else SWITCHES  # for one camera
    return bool(
        obj.constraints
        or any(modifier.type not in SELF_CONTAINED for modifier in obj.modifiers)
        or any(path not in steady for path in animated_paths(obj))
        or any(animated_paths(obj.data))
        or any(animated_paths(getattr(obj.data, "shape_keys", None)))
        or (obj.parent is not None and (obj.parent_type != "OBJECT" or _moves(obj.parent)))
    )


def _plain_object(obj: Object) -> bool:
    linking = obj.light_linking
    if obj.instance_type != "NONE" or linking.receiver_collection or linking.blocker_collection:
        return False
    if isinstance(obj.data, Camera):
        blurs = obj.data.dof is not None and obj.data.dof.use_dof
        zooms_at_most = all(path in _OF_A_LENS for path in animated_paths(obj.data))
        return obj.data.type in ("PERSP", "ORTHO") and zooms_at_most and not blurs
    if obj.type in UNSEEN:
        return True
    if obj.type in _STILL_ONLY:
        guides = ("bevel_object", "taper_object", "follow_curve")
        still = _is_rigid(obj) if is_measured_text(obj) else not _moves(obj)
        return still and not any(getattr(obj.data, guide, None) for guide in guides)
    return obj.type == "MESH" and _is_rigid(obj)


def is_measured_text(obj: Object) -> bool:
    """Whether it is a text that a render divides as the viewport does."""
    text = obj.data
    return isinstance(text, TextCurve) and not (text.render_resolution_u or obj.modifiers)


def _is_rigid(obj: Object) -> bool:
    """Whether all that changes of it is in its vertices, its place and its colour."""
    return (
        all(path.startswith(SIGHTED) for path in animated_paths(obj))
        and not any(animated_paths(obj.data))
        and all(map(_plain_modifier, obj.modifiers))
    )


def _plain_modifier(modifier: Modifier) -> bool:
    """The viewport's mesh is what gets measured, so it must be the render's mesh."""
    return bool(
        modifier.type in _MODIFIERS
        and modifier.show_viewport == modifier.show_render
        and (not isinstance(modifier, SubsurfModifier) or modifier.levels == modifier.render_levels)
    )


def _plain_shader(owner: Material | World | Light) -> bool:
    nodes = (node for tree in trees_of(owner.node_tree) for node in tree.nodes)
    return not is_animated(owner) and all(map(_plain_node, nodes))


def _plain_node(node: Node) -> bool:
    image = getattr(node, "image", None)
    return (
        node.type in _UNLIT | _LIT
        and getattr(node, "object", None) is None
        and not (str(node.type) == "OBJECT_INFO" and any(s.is_linked for s in node.outputs[3:]))
        and (image is None or image.source in ("FILE", "GENERATED"))
        and not (
            node.bl_idname == "ShaderNodeOutputMaterial"
            and any(s.is_linked for s in node.inputs[1:])
        )
    )


def _is_unlit(material: Material) -> bool:
    nodes = (node for tree in trees_of(material.node_tree) for node in tree.nodes)
    return compat.uses_nodes(material) and all(node.type in _UNLIT for node in nodes)


def _is_lit(obj: Object, unlit: set[Material]) -> bool:
    """A surface with no material is lit like plain paper."""
    materials = {slot.material for slot in obj.material_slots} or {None}
    return obj.type != "LIGHT" and (obj.is_shadow_catcher or not materials <= unlit)
