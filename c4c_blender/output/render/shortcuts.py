"""Decides which short cuts give the right pictures for a scene.

Everything here is an allow-list. Whatever it does not know means whole frames, each one traced.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import bpy

from ...scene import compat
from ...scene.measure import rendered_objects

_UNSEEN = {"EMPTY", "ARMATURE", "CAMERA", "SPEAKER", "LATTICE"}
_STILL_ONLY = {"CURVE", "FONT", "SURFACE", "LIGHT"}
_SWITCHES = ("hide_render", "hide_viewport")
_PLACEMENT = (*_SWITCHES, "location", "rotation_", "scale", "delta_", "constraints[")
_SELF_CONTAINED = {
    *("BEVEL", "SOLIDIFY", "WELD", "SUBSURF", "TRIANGULATE", "EDGE_SPLIT", "WEIGHTED_NORMAL"),
    *("SMOOTH", "CORRECTIVE_SMOOTH"),
}
_MODIFIERS = {*_SELF_CONTAINED, "ARMATURE", "LATTICE", "HOOK", "MIRROR", "SHRINKWRAP"}
_COMPOSITOR = {"R_LAYERS", "ANTIALIASING", "SETALPHA", "COMPOSITE", "GROUP_OUTPUT", "REROUTE"}
# A surface made of these looks the same whatever else is in the scene.
_UNLIT = {
    *("OUTPUT_MATERIAL", "OUTPUT_WORLD", "BACKGROUND", "EMISSION", "BSDF_TRANSPARENT", "HOLDOUT"),
    *("MIX_SHADER", "ADD_SHADER", "NEW_GEOMETRY", "TEX_COORD", "UVMAP", "VERTEX_COLOR", "MAPPING"),
    *("MATH", "VECT_MATH", "MIX", "MIX_RGB", "RGB", "VALUE", "VALTORGB", "MAP_RANGE", "CLAMP"),
    *("HUE_SAT", "GAMMA", "INVERT", "SEPXYZ", "COMBXYZ", "SEPARATE_COLOR", "COMBINE_COLOR"),
    *("TEX_IMAGE", "TEX_NOISE", "TEX_GRADIENT", "TEX_CHECKER", "TEX_ENVIRONMENT", "TEX_SKY"),
    *("GROUP", "GROUP_INPUT", "GROUP_OUTPUT", "REROUTE", "FRAME"),
}
_LIT = {"BSDF_PRINCIPLED", "BSDF_DIFFUSE", "BSDF_GLOSSY", "BSDF_TOON", "NORMAL_MAP", "BUMP"}


@dataclass(frozen=True)
class Survey:
    """A scene whose picture depends only on the camera, on what is hidden, and on its movers."""

    movers: tuple[Any, ...]  # meshes that may move or deform
    still: tuple[Any, ...]  # whatever else is seen: it can only appear and disappear
    overlays: tuple[Any, ...]  # the still meshes that hang on a camera, as captions do
    local: bool  # a mover changes no pixel outside its own outline

    @cached_property
    def scenery(self) -> tuple[Any, ...]:
        return tuple(obj for obj in self.still if not _is_overlay(obj))

    @cached_property
    def in_front(self) -> tuple[Any, ...]:
        """What a backdrop is traced without."""
        return (*self.movers, *self.overlays)


def survey(scene: Any) -> Survey | None:
    """None if something else may change the picture from one frame to the next."""
    objects = rendered_objects(scene)
    seen = [obj for obj in objects if obj.type not in _UNSEEN]
    if shows_strips(scene) or not _plain_settings(scene):
        return None
    if not all(map(_plain_object, objects)) or _scripted():
        return None
    owners = [each for each in (scene.world, *materials_of(seen)) if each is not None]
    lights = [obj.data for obj in seen if obj.type == "LIGHT"]
    trees = [tree for owner in (*owners, *lights) for tree in trees_of(owner.node_tree)]
    nodes = [node for tree in trees for node in tree.nodes]
    if any(animated_paths(each) for each in (*owners, *trees)) or not all(map(_plain_node, nodes)):
        return None
    unlit = all(node.type in _UNLIT for node in nodes) and all(map(_has_nodes, seen))
    still = tuple(obj for obj in seen if not moves(obj))
    return Survey(
        movers=tuple(obj for obj in seen if moves(obj)),
        still=still,
        overlays=tuple(filter(_is_overlay, still)),
        local=unlit and _pixels_stand_alone(scene),
    )


def shows_strips(scene: Any) -> bool:
    """Whether Blender's picture comes from the sequencer."""
    editor = scene.sequence_editor
    if editor is None or not scene.render.use_sequencer:
        return False
    return any(strip.type != "SOUND" for strip in compat.strips_of(editor))


def materials_of(objects: list[Any]) -> list[Any]:
    found = {slot.material for obj in objects for slot in obj.material_slots if slot.material}
    return sorted(found, key=lambda material: material.name_full)


def trees_of(tree: Any) -> Iterator[Any]:
    """A node tree and the groups inside it."""
    if tree is not None:
        yield tree
        for node in tree.nodes:
            yield from trees_of(getattr(node, "node_tree", None))


def moves(obj: Any) -> bool:
    """False only if the object's place and shape are sure to be the same on every frame."""
    return bool(
        any(path not in _SWITCHES for path in animated_paths(obj))
        or animated_paths(obj.data)
        or animated_paths(getattr(obj.data, "shape_keys", None))
        or obj.constraints
        or any(modifier.type not in _SELF_CONTAINED for modifier in obj.modifiers)
        or (obj.parent is not None and (obj.parent_type != "OBJECT" or moves(obj.parent)))
    )


def animated_paths(owner: Any) -> list[str]:
    data = getattr(owner, "animation_data", None)
    if data is None:
        return []
    strips = [strip for track in data.nla_tracks for strip in track.strips]
    strips += [inner for strip in strips for inner in strip.strips]
    actions = [action for action in (data.action, *(s.action for s in strips)) if action]
    curves = [*data.drivers, *(curve for action in actions for curve in compat.fcurves(action))]
    return [curve.data_path for curve in curves]


def _plain_settings(scene: Any) -> bool:
    render = scene.render
    for tree in compat.compositors_of(scene):
        sources = {getattr(node, "scene", None) or scene for node in tree.nodes}
        if animated_paths(tree) or sources != {scene}:
            return False
        if any(node.type not in _COMPOSITOR for node in tree.nodes):
            return False
    return (
        render.engine in ("CYCLES", compat.eevee_engine())
        and not (render.use_motion_blur or render.use_freestyle or render.use_stamp)
        and not (render.use_border or render.use_simplify)
        and not (render.engine == "CYCLES" and scene.cycles.use_animated_seed)
        and render.frame_map_old == render.frame_map_new
        and scene.background_set is None
        and scene.rigidbody_world is None
        and len(scene.view_layers) == 1
        and scene.view_layers[0].material_override is None
        and all(path.endswith((".volume", ".pan")) for path in animated_paths(scene))
    )


def _plain_object(obj: Any) -> bool:
    if obj.instance_type != "NONE":
        return False
    if obj.type == "CAMERA":
        return not (animated_paths(obj.data) or obj.data.dof.use_dof or obj.data.type == "PANO")
    if obj.type in _UNSEEN:
        return True
    if obj.type in _STILL_ONLY:
        guides = ("bevel_object", "taper_object", "follow_curve")
        return not (moves(obj) or any(getattr(obj.data, guide, None) for guide in guides))
    return (
        obj.type == "MESH"
        and all(path.startswith(_PLACEMENT) for path in animated_paths(obj))
        and not animated_paths(obj.data)
        and all(map(_plain_modifier, obj.modifiers))
    )


def _plain_modifier(modifier: Any) -> bool:
    """The viewport's mesh is what gets measured, so it must be the render's mesh."""
    return bool(
        modifier.type in _MODIFIERS
        and modifier.show_viewport == modifier.show_render
        and (modifier.type != "SUBSURF" or modifier.levels == modifier.render_levels)
    )


def _plain_node(node: Any) -> bool:
    image = getattr(node, "image", None)
    return (
        node.type in _UNLIT | _LIT
        and getattr(node, "object", None) is None
        and (image is None or image.source in ("FILE", "GENERATED"))
        and not (node.type == "OUTPUT_MATERIAL" and any(s.is_linked for s in node.inputs[1:]))
    )


def _is_overlay(obj: Any) -> bool:
    return bool(obj.type == "MESH" and obj.parent is not None and obj.parent.type == "CAMERA")


def _has_nodes(obj: Any) -> bool:
    """A surface with no node material is lit like plain paper."""
    slots = [slot.material for slot in obj.material_slots]
    return obj.type == "LIGHT" or (bool(slots) and all(map(compat.uses_nodes, slots)))


def _pixels_stand_alone(scene: Any) -> bool:
    if scene.render.engine != "CYCLES" or scene.render.dither_intensity:
        return False
    cycles = scene.cycles
    return not (
        cycles.use_denoising
        or cycles.use_adaptive_sampling
        or cycles.time_limit
        or cycles.filter_width > 2
        or any(obj.is_shadow_catcher for obj in scene.objects)
    )


def _scripted() -> bool:
    """Whether someone's Python runs on each frame, where it could change anything."""
    handlers = bpy.app.handlers
    running = (*handlers.frame_change_pre, *handlers.frame_change_post, *handlers.render_pre)
    ours = (__package__ or "").rsplit(".", 2)[0] + "."
    return any(not str(getattr(each, "__module__", "")).startswith(ours) for each in running)
