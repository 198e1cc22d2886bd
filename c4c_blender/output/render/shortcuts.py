"""Decides which short cuts give the right pictures for a scene.

Everything here is an allow-list. Whatever it does not know means whole frames, each one traced.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import bpy
from bpy.types import (
    ID,
    Camera,
    Light,
    Material,
    Modifier,
    Node,
    NodeTree,
    Object,
    Scene,
    SubsurfModifier,
    TextCurve,
    World,
)

from ...scene import compat
from ...scene.measure import rendered_objects
from ...scene.stage.ink import WIDTH_PATH, has_steady_ink
from ...scene.stage.screen import is_on_screen
from ...scene.typed import animation_of
from ..export.nla import strips_in
from .tracing import uses_cycles

_UNSEEN = {"EMPTY", "ARMATURE", "CAMERA", "SPEAKER", "LATTICE"}
_STILL_ONLY = {"CURVE", "FONT", "SURFACE", "LIGHT"}
_SWITCHES = ("hide_render", "hide_viewport")
_PLACEMENT = (*_SWITCHES, "location", "rotation_", "scale", "delta_", "constraints[", WIDTH_PATH)
_SIGHTED = (*_PLACEMENT, "color")
_OF_A_LENS = ("ortho_scale", "lens", "shift_x", "shift_y")  # which a frame's view has
_SELF_CONTAINED = {
    *("BEVEL", "SOLIDIFY", "WELD", "SUBSURF", "TRIANGULATE", "EDGE_SPLIT", "WEIGHTED_NORMAL"),
    *("SMOOTH", "CORRECTIVE_SMOOTH"),
}
_MODIFIERS = {*_SELF_CONTAINED, "ARMATURE", "LATTICE", "HOOK", "MIRROR", "SHRINKWRAP"}
_COMPOSITOR = {"R_LAYERS", "ANTIALIASING", "SETALPHA", "COMPOSITE", "GROUP_OUTPUT", "REROUTE"}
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
class Shortcuts:
    """A scene whose picture depends only on the camera, on what is hidden, and on its movers."""

    movers: tuple[Object, ...]  # meshes and texts that may move or deform
    still: tuple[Object, ...]  # whatever else is seen: it can only appear and disappear
    in_front: tuple[Object, ...]  # movers and overlays, which a backdrop is traced without
    moving_cameras: frozenset[Object]
    lit: frozenset[Object]  # those whose look depends on other objects
    sharp: bool  # no pixel is filtered from far away
    local: bool  # a mover changes no pixel outside its own outline


def find_shortcuts(scene: Scene) -> Shortcuts | None:
    """None if something else may change the picture from one frame to the next."""
    objects = rendered_objects(scene)
    cameras = {each.camera for each in (scene, *scene.timeline_markers) if each.camera}
    if shows_strips(scene) or not _plain_settings(scene):
        return None
    if not all(map(_plain_object, (*objects, *cameras))) or _scripted():
        return None
    seen = [obj for obj in objects if obj.type not in _UNSEEN]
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
    alone = cycles and not (
        cycles.use_denoising or cycles.use_adaptive_sampling or cycles.time_limit
    )
    return Shortcuts(
        movers,
        still,
        in_front=(*movers, *filter(is_overlay, still)),
        moving_cameras=frozenset(filter(_moves, cameras)),
        lit=lit,
        sharp=sharp,
        local=bool(alone) and sharp and not (lit or scene.render.dither_intensity),
    )


def is_overlay(obj: Object) -> bool:
    """Whether it hangs in front of a camera, as a caption does."""
    on_a_camera = obj.type == "MESH" and obj.parent is not None and obj.parent.type == "CAMERA"
    return on_a_camera or is_on_screen(obj)


def shows_strips(scene: Scene) -> bool:
    """Whether Blender's picture comes from the sequencer."""
    editor = scene.sequence_editor
    if editor is None or not scene.render.use_sequencer:
        return False
    return any(strip.type != "SOUND" for strip in compat.strips_of(editor))


def _trees_of(tree: NodeTree | None) -> Iterator[NodeTree]:
    """A node tree and the groups inside it."""
    if tree is not None:
        yield tree
        for node in tree.nodes:
            yield from _trees_of(getattr(node, "node_tree", None))


def _moves(obj: Object) -> bool:
    """False only if the object's place and shape are sure to be the same on every frame."""
    steady = (*_SWITCHES, WIDTH_PATH) if has_steady_ink(obj) else _SWITCHES  # for one camera
    return bool(
        obj.constraints
        or any(modifier.type not in _SELF_CONTAINED for modifier in obj.modifiers)
        or any(path not in steady for path in _animated_paths(obj))
        or any(_animated_paths(obj.data))
        or any(_animated_paths(getattr(obj.data, "shape_keys", None)))
        or (obj.parent is not None and (obj.parent_type != "OBJECT" or _moves(obj.parent)))
    )


def _animated_paths(owner: ID | None) -> Iterator[str]:
    """One at a time, since an actor has hundreds of strips and its first curve is answer enough."""
    if data := animation_of(owner):
        yield from (curve.data_path for curve in data.drivers)
        played = (strip.action for strip in strips_in(data.nla_tracks))
        for action in filter(None, chain([data.action], played)):
            yield from (curve.data_path for curve in compat.fcurves(action))


def _plain_settings(scene: Scene) -> bool:
    render = scene.render
    for tree in compat.compositors_of(scene):
        sources = {getattr(node, "scene", None) or scene for node in tree.nodes}
        if any(_animated_paths(tree)) or sources != {scene}:
            return False
        if any(node.type not in _COMPOSITOR for node in tree.nodes):
            return False
    return (
        render.engine in ("CYCLES", compat.eevee_engine())
        and not (render.use_motion_blur or render.use_freestyle or render.use_stamp)
        and not (render.use_border or render.use_simplify)
        and not (uses_cycles(scene) and scene.cycles and scene.cycles.use_animated_seed)
        and render.frame_map_old == render.frame_map_new
        and scene.background_set is None
        and scene.rigidbody_world is None
        and len(scene.view_layers) == 1
        and scene.view_layers[0].material_override is None
        and scene.view_layers[0].world_override is None
        and all(path.endswith((".volume", ".pan")) for path in _animated_paths(scene))
    )


def _plain_object(obj: Object) -> bool:
    linking = obj.light_linking
    if obj.instance_type != "NONE" or linking.receiver_collection or linking.blocker_collection:
        return False
    if isinstance(obj.data, Camera):
        blurs = obj.data.dof is not None and obj.data.dof.use_dof
        zooms_at_most = all(path in _OF_A_LENS for path in _animated_paths(obj.data))
        return obj.data.type in ("PERSP", "ORTHO") and zooms_at_most and not blurs
    if obj.type in _UNSEEN:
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
        all(path.startswith(_SIGHTED) for path in _animated_paths(obj))
        and not any(_animated_paths(obj.data))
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
    trees = list(_trees_of(owner.node_tree))
    animated = any(any(_animated_paths(each)) for each in (owner, *trees))
    return not animated and all(_plain_node(node) for tree in trees for node in tree.nodes)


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
    nodes = (node for tree in _trees_of(material.node_tree) for node in tree.nodes)
    return compat.uses_nodes(material) and all(node.type in _UNLIT for node in nodes)


def _is_lit(obj: Object, unlit: set[Material]) -> bool:
    """A surface with no material is lit like plain paper."""
    materials = {slot.material for slot in obj.material_slots} or {None}
    return obj.type != "LIGHT" and (obj.is_shadow_catcher or not materials <= unlit)


def _scripted() -> bool:
    """Whether someone's Python runs on each frame, where it could change anything."""
    handlers = bpy.app.handlers
    running = (*handlers.frame_change_pre, *handlers.frame_change_post, *handlers.render_pre)
    ours = (__package__ or "").rsplit(".", 2)[0] + "."
    return any(not str(getattr(each, "__module__", "")).startswith(ours) for each in running)
