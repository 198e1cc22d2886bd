"""An object's patches, and where each frame puts them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any, NamedTuple, cast

import numpy as np
from bpy.types import Depsgraph, Image, Material, Object, SolidifyModifier

from ...engine.arrays import Bools, Floats
from ...scene.bulk import read_all
from ...scene.typed import pose_bones_of
from .deforming import Deformer, Weights, weight_table, weights_of
from .drawing import Patch, Texture
from .patches import Cutter, Hull, bone_rows
from .shading import Shading, is_premultiplied

_CORNERS = np.array(list(product((False, True), repeat=3)))
_DUST = np.float32(2**-6)  # adding it turns -0 and the rounding errors around zero into one number
_COLLAPSED = 1e-6  # of the picture


class TooManyWeights(Exception):
    pass


class Placed(NamedTuple):
    placing: Floats
    seen: Bools  # for each patch: whether it may be in view
    nearest: Floats  # for each patch
    farthest: float
    from_outside: bool  # the camera neither is in it nor cuts it, and no bone turns it inside out


class Model:
    def __init__(
        self,
        evaluated: Object,
        deformer: Deformer,
        shadings: dict[Material | None, Shading],
        texture_of: Callable[[Image], Texture],
    ) -> None:
        self._deformer, self._weights = deformer, None
        self.patches: list[Patch] = []
        self._given: object = None  # all that the last placing came from
        mesh: Any = evaluated.data if evaluated.type == "MESH" else evaluated.to_mesh()
        if mesh is not None and len(mesh.polygons):
            skinning, outline, count = deformer.skinning, deformer.outline, len(mesh.vertices)
            weighted = skinning or (outline and outline.vertex_group)
            table = weight_table(mesh) if weighted else np.zeros((0, 3))
            if skinning and skinning.object:
                self._weights = weights_of(evaluated, skinning.object, table, count)
                if self._weights is None:
                    raise TooManyWeights
                self._unposed = _unposed(skinning.object, self._weights)
            hull = _hull(evaluated, outline, table, count) if outline else None
            own = [
                shadings[slot.material] for slot in cast(Object, evaluated.original).material_slots
            ]
            cutter = Cutter(mesh, self._weights, texture_of)
            self.patches = [it for it in cutter.patches(own, hull, deformer.steady) if it.coats]
            self._box(self.patches)
        evaluated.to_mesh_clear()

    def _box(self, patches: Sequence[Patch]) -> None:
        """A patch lies inside the boxes round what each of its bones moves."""
        boxes: list[Floats] = []
        bones, starts = [], []
        for patch in patches:
            starts.append(len(boxes))
            places = patch.columns["place"]
            moved = patch.columns.get("bones", np.zeros((len(places), 1)))
            moved = np.where(patch.columns.get("weights", 1) > 0, moved, -1)
            for bone in np.unique(moved[moved >= 0]):
                own = places[(moved == bone).any(axis=1)]
                boxes.append(np.where(_CORNERS, own.max(axis=0), own.min(axis=0)))
                bones.append(int(bone))
        corners = np.reshape(boxes, (-1, 8, 3))
        self._corners = np.concatenate([corners, np.ones((len(boxes), 8, 1))], axis=2)
        self._bones, self._starts = np.array(bones, int), np.array(starts, int)

    def place(self, evaluated: Object, depsgraph: Depsgraph, world_to_clip: Floats) -> Placed:
        outline: Any = self._deformer.outline and evaluated.modifiers[self._deformer.outline.name]
        ink = outline.thickness if outline else 0.0
        given = (
            [row[:] for row in evaluated.matrix_world.row],
            world_to_clip.tobytes(),
            evaluated.color[:],
            ink,
        )
        if self._weights is not None or given != self._given:
            self._given = given
            self._placed = self._place(evaluated, depsgraph, world_to_clip, ink)
        return self._placed

    def _place(
        self, evaluated: Object, depsgraph: Depsgraph, world_to_clip: Floats, ink: float
    ) -> Placed:
        to_world = np.array(evaluated.matrix_world)
        to_clip, bones = world_to_clip @ to_world, self._posed(evaluated, depsgraph)
        # Indexed by the axis, the corner and the box.
        clip = (self._corners @ (to_clip @ bones)[self._bones].transpose(0, 2, 1)).T.copy()
        reach = 2 * abs(ink) * np.abs(to_clip[:, :3]).sum(axis=1).max()
        over, under = clip[:3] - clip[3], -clip[:3] - clip[3]
        beyond = np.concatenate([over.min(axis=1), under.min(axis=1)])
        inside = np.minimum.reduceat(beyond, self._starts, axis=1).max(axis=0) <= reach
        low = np.minimum.reduceat(clip[:3].min(axis=1), self._starts, axis=1)
        sizes = np.maximum.reduceat(clip[:2].max(axis=1), self._starts, axis=1) - low[:2]
        side = -1 if evaluated.matrix_world.is_negative else 1
        turn = side * np.array(evaluated.matrix_world.to_3x3().inverted_safe()).T
        placing = np.zeros((12 + 3 * bone_rows(self._weights), 4), np.float32)
        placing[:4], placing[4:7] = to_clip, to_world[:3]
        placing[7:10, :3] = turn / (np.abs(turn).max() or 1)
        placing[10], placing[11, :2] = (
            evaluated.color,
            (ink, side),
        )
        if self._weights is not None:
            placing[12 : 12 + 3 * len(bones)] = bones[:, :3].reshape(-1, 4)
        placing = placing + _DUST - _DUST
        seen = inside & (sizes.max(axis=0) + reach > _COLLAPSED)
        outside = under[2].max() < 0 and np.linalg.det(bones[:, :3, :3]).min() >= 0
        return Placed(placing, seen, low[2], float(clip[2].max()), bool(outside))

    def _posed(self, evaluated: Object, depsgraph: Depsgraph) -> Floats:
        """Each bone's move in the mesh's own space, then one that stays."""
        skinning, stays = self._deformer.skinning, np.eye(4)[None]
        if self._weights is None or skinning is None or skinning.object is None:
            return stays
        armature = skinning.object.evaluated_get(depsgraph)
        poses = read_all(pose_bones_of(armature), "matrix", 4, 4)[self._weights.bones]
        inward = armature.matrix_world.inverted_safe() @ evaluated.matrix_world
        moves = poses.transpose(0, 2, 1) @ self._unposed @ np.array(inward)
        return np.concatenate([np.array(inward.inverted_safe()) @ moves, stays])


def _unposed(armature: Object, weights: Weights) -> Floats:
    rests = np.array([each.bone.matrix_local for each in pose_bones_of(armature)])
    return np.linalg.inv(rests[weights.bones])


def _hull(obj: Object, outline: SolidifyModifier, table: Floats, count: int) -> Hull:
    widths = np.ones(count)
    if group := obj.vertex_groups.get(outline.vertex_group):
        own, least = table[table[:, 1] == group.index], outline.thickness_vertex_group
        widths = least + (1 - least) * np.bincount(own[:, 0].astype(int), own[:, 2], count)
    return Hull(outline.material_offset, widths)


def read_texture(image: Image) -> Texture:
    """As Cycles holds it."""
    if image.source == "FILE" and not image.is_dirty:
        image.buffers_free()  # its file may have been repainted
    pixels = np.empty((image.size[1], image.size[0], image.channels), np.float32)
    loose: Any = image  # the stubs have the pixels as one number
    loose.pixels.foreach_get(pixels.ravel())
    if image.alpha_mode == "NONE":
        pixels[..., 3] = 1
    if image.is_float:
        return Texture(pixels.astype(np.float16))
    if is_premultiplied(image):
        pixels[..., :3] *= pixels[..., 3:]
    return Texture((pixels * 255 + 0.5).astype(np.uint8))
