"""Which of a mesh's modifiers the vertex shader can take over, so that it is sent only once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import bpy
import numpy as np
from bpy.types import (
    ID,
    ArmatureModifier,
    LayerCollection,
    Mesh,
    MirrorModifier,
    Modifier,
    Object,
    Scene,
    SolidifyModifier,
    SubsurfModifier,
)

from ...engine.arrays import Floats, Ints
from ...scene.materials import is_outline
from ...scene.stage.ink import WIDTH_PATH
from ...scene.typed import bones_of, pose_bones_of, shape_keys_of
from ..render.changes import SELF_CONTAINED, animated_paths
from ..render.tracing import changed

MOST_WEIGHTS = 4
MOST_BONES = 320  # every GL has room for a block of 16 KB
_SAME_EITHER_SIDE = {"WELD", "TRIANGULATE", "EDGE_SPLIT"}  # of an Armature modifier
_UNMOVED = 1e-4  # Blender leaves a vertex alone whose weights add up to less
_LOSABLE = 0.02  # of a vertex's weight


@dataclass(frozen=True)
class Deformer:
    """How one object's shape comes about."""

    steady: bool  # but for the two below, it is the same on every frame
    skinning: ArmatureModifier | None = None
    outline: SolidifyModifier | None = None


def deformers_of(objects: Sequence[Object]) -> dict[Object, Deformer]:
    users = bpy.data.user_map(subset=objects, key_types={"OBJECT"}, value_types={"OBJECT"})
    # Another object may follow its vertices, which must then be where Blender puts them.
    return {
        obj: _deformer(obj, free=all(_only_rides_on(obj, each) for each in users[obj] - {obj}))
        for obj in objects
    }


def _only_rides_on(obj: Object, user: ID) -> bool:
    if not isinstance(user, Object) or (user.parent, user.parent_type) != (obj, "OBJECT"):
        return False
    return not user.constraints and all(map(_is_self_contained, user.modifiers))


def _deformer(obj: Object, free: bool) -> Deformer:
    stack = [each for each in obj.modifiers if each.show_render]
    shared = free and obj.type == "MESH"
    outline = stack.pop() if shared and stack and _is_plain_outline(stack[-1]) else None
    last = next((each for each in stack[::-1] if each.type not in _SAME_EITHER_SIDE), None)
    skinning = last if shared and isinstance(last, ArmatureModifier) and _is_linear(last) else None
    # The ink's width is the one key that changes no mesh, where the shader has it or it is off.
    taken = () if any(f'"{each.name}"' in WIDTH_PATH for each in stack) else (WIDTH_PATH,)
    guides = ("bevel_object", "taper_object", "follow_curve")
    steady = (
        all(_is_self_contained(each) for each in stack if each != skinning)
        and not any(p.startswith("modifiers[") and p not in taken for p in animated_paths(obj))
        and not any(any(animated_paths(each)) for each in (obj.data, shape_keys_of(obj)))
        and not any(getattr(obj.data, guide, None) for guide in guides)
        and not (obj.parent and obj.parent_type in ("ARMATURE", "LATTICE"))
    )
    assert outline is None or isinstance(outline, SolidifyModifier)
    return Deformer(True, skinning, outline) if steady else Deformer(False)


def _is_self_contained(modifier: Modifier) -> bool:
    if isinstance(modifier, MirrorModifier):
        return modifier.mirror_object is None
    return modifier.type in SELF_CONTAINED


def _is_plain_outline(modifier: Modifier) -> bool:
    return (
        isinstance(modifier, SolidifyModifier)
        and is_outline(modifier)
        and (modifier.solidify_mode, modifier.offset) == ("EXTRUDE", 1.0)
        and not (modifier.use_rim or modifier.use_even_offset or modifier.thickness_clamp)
        and not (modifier.use_quality_normals or modifier.invert_vertex_group)
    )


def _is_linear(modifier: ArmatureModifier) -> bool:
    armature = modifier.object
    if armature is None or not modifier.use_vertex_groups or modifier.vertex_group:
        return False
    bones = (bone for bone in bones_of(armature) if bone.use_deform)
    return not (
        modifier.use_deform_preserve_volume
        or modifier.use_bone_envelopes
        or any(bone.bbone_segments > 1 or bone.use_envelope_multiply for bone in bones)
    )


@contextmanager
def as_rendered(scene: Scene, deformers: dict[Object, Deformer]) -> Iterator[None]:
    """Python reads the viewport, so that gets what a render shows, less the shader's part."""

    def layers(layer: LayerCollection) -> Iterator[LayerCollection]:
        for child in layer.children:
            yield from (child, *layers(child))

    with ExitStack() as stack:
        enter = stack.enter_context
        for layer in layers(scene.view_layers[0].layer_collection):
            if layer.collection.hide_viewport:
                enter(changed(layer.collection, hide_viewport=False))
        for obj, deformer in deformers.items():
            if obj.hide_viewport and "hide_viewport" not in animated_paths(obj):
                enter(changed(obj, hide_viewport=False))
            if isinstance(obj.data, bpy.types.Curve) and obj.data.render_resolution_u:
                enter(changed(obj.data, resolution_u=obj.data.render_resolution_u))
            for each in obj.modifiers:
                left = each.show_render and each not in (deformer.skinning, deformer.outline)
                enter(changed(each, show_viewport=left))
                if isinstance(each, SubsurfModifier):
                    enter(changed(each, levels=each.render_levels))
        yield


@dataclass(frozen=True)
class Weights:
    bones: Ints  # those of the armature that move anything. One more, after them, never moves
    indices: Ints  # into those, for each vertex, the heaviest first
    shares: Floats


def weight_table(mesh: Mesh) -> Floats:
    """A row for each weight: its vertex, its group and its size."""
    rows = [(v.index, each.group, each.weight) for v in mesh.vertices for each in v.groups]
    return np.array(rows, float).reshape(-1, 3)


def weights_of(obj: Object, armature: Object, table: Floats, count: int) -> Weights | None:
    """None if the shader has too little room for them."""
    known = {bone.name: n for n, bone in enumerate(pose_bones_of(armature)) if bone.bone.use_deform}
    bone_of = np.array([known.get(group.name, -1) for group in obj.vertex_groups] + [-1])
    moved_by = bone_of[np.minimum(table[:, 1].astype(int), len(bone_of) - 1)]
    kept = np.flatnonzero((moved_by >= 0) & (table[:, 2] > 0))
    kept = kept[np.lexsort((-table[kept, 2], table[kept, 0]))]
    vertices, sizes = table[kept, 0].astype(int), table[kept, 2]
    bones, indices = np.unique(moved_by[kept], return_inverse=True)
    ranks = np.arange(len(kept)) - np.searchsorted(vertices, vertices)
    shares, chosen = np.zeros((count, MOST_WEIGHTS)), np.zeros((count, MOST_WEIGHTS), int)
    fits = ranks < MOST_WEIGHTS
    shares[vertices[fits], ranks[fits]] = sizes[fits]
    chosen[vertices[fits], ranks[fits]] = indices[fits]
    totals = shares.sum(axis=1)
    if (
        len(bones) >= MOST_BONES
        or (totals < (1 - _LOSABLE) * np.bincount(vertices, sizes, count)).any()
    ):
        return None
    unmoved = totals <= _UNMOVED
    shares[unmoved], chosen[unmoved, 0] = np.eye(MOST_WEIGHTS)[0], len(bones)
    return Weights(bones, chosen, shares / shares.sum(axis=1, keepdims=True))
