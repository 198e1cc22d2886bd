"""What can make one frame's picture differ from another's. Each test here is an allow-list."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

import bpy
from bpy.types import ID, Light, Material, NodeTree, Scene, World

from ...scene import compat
from ...scene.stage.ink import WIDTH_PATH
from ...scene.typed import animation_of
from ..export.nla import strips_in
from .tracing import uses_cycles

UNSEEN = {"EMPTY", "ARMATURE", "CAMERA", "SPEAKER", "LATTICE"}
SWITCHES = ("hide_render", "hide_viewport")
SIGHTED = (
    *SWITCHES,
    "location",
    "rotation_",
    "scale",
    "delta_",
    "constraints[",
    "color",
    WIDTH_PATH,
)
SELF_CONTAINED = {
    *("BEVEL", "SOLIDIFY", "WELD", "SUBSURF", "TRIANGULATE", "EDGE_SPLIT", "WEIGHTED_NORMAL"),
    *("SMOOTH", "CORRECTIVE_SMOOTH"),
}
_COMPOSITOR = {"R_LAYERS", "ANTIALIASING", "SETALPHA", "COMPOSITE", "GROUP_OUTPUT", "REROUTE"}


def beyond_objects(scene: Scene) -> str:
    """Why the picture is more than the camera's view of the objects. It is empty if it is not."""
    render, layer = scene.render, scene.view_layers[0]
    keyed = (path for path in animated_paths(scene) if not path.endswith((".volume", ".pan")))
    has = {
        "another render engine": render.engine not in ("CYCLES", compat.eevee_engine()),
        "picture strips in the sequencer": shows_strips(scene),
        "compositor nodes of its own": not all(
            _only_smooths(tree, scene) for tree in compat.compositors_of(scene)
        ),
        "motion blur": render.use_motion_blur,
        "Freestyle lines": render.use_freestyle,
        "burnt-in metadata": render.use_stamp,
        "a render region": render.use_border,
        "Simplify on": render.use_simplify,
        "an animated seed": uses_cycles(scene) and scene.cycles and scene.cycles.use_animated_seed,
        "stretched time": render.frame_map_old != render.frame_map_new,
        "a background scene": scene.background_set,
        "rigid bodies": scene.rigidbody_world,
        "several view layers": len(scene.view_layers) > 1,
        "an override on its view layer": layer.material_override or layer.world_override,
        "keys on its settings": any(keyed),
        "another add-on's frame handler": _scripted(),
    }
    return next((f"the scene has {what}" for what, found in has.items() if found), "")


def shows_strips(scene: Scene) -> bool:
    """Whether Blender's picture comes from the sequencer."""
    editor = scene.sequence_editor
    if editor is None or not scene.render.use_sequencer:
        return False
    return any(strip.type != "SOUND" for strip in compat.strips_of(editor))


def animated_paths(owner: ID | None) -> Iterator[str]:
    """One at a time, since an actor has hundreds of strips and its first curve is answer enough."""
    if data := animation_of(owner):
        yield from (curve.data_path for curve in data.drivers)
        played = (strip.action for strip in strips_in(data.nla_tracks))
        for action in filter(None, chain([data.action], played)):
            yield from (curve.data_path for curve in compat.fcurves(action))


def is_animated(owner: Material | World | Light) -> bool:
    return any(any(animated_paths(each)) for each in (owner, *trees_of(owner.node_tree)))


def trees_of(tree: NodeTree | None) -> Iterator[NodeTree]:
    """A node tree and the groups inside it."""
    if tree is not None:
        yield tree
        for node in tree.nodes:
            yield from trees_of(getattr(node, "node_tree", None))


def _only_smooths(tree: NodeTree, scene: Scene) -> bool:
    sources = {getattr(node, "scene", None) or scene for node in tree.nodes}
    known = all(node.type in _COMPOSITOR for node in tree.nodes)
    return known and sources == {scene} and not any(animated_paths(tree))


def _scripted() -> bool:
    """Whether someone's Python runs on each frame, where it could change anything."""
    handlers = bpy.app.handlers
    running = (*handlers.frame_change_pre, *handlers.frame_change_post, *handlers.render_pre)
    ours = (__package__ or "").rsplit(".", 2)[0] + "."
    return any(not str(getattr(each, "__module__", "")).startswith(ours) for each in running)
