"""Skin weights for whatever follows the bones in a way that a game does not have.

Constraints, vertex parents, cages, hooks, envelopes and instances are all measured alike: each
bone is nudged alone, and a vertex's weight is the share of that nudge which it takes.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix, Vector

from ...engine.arrays import Floats, Ints
from ...scene.rigs.followers import deformers_of, holds_on, skinning_of, targets_of
from ...scene.surfaces import Surface, world_points
from ...scene.typed import armature_data, bones_of, pose_bones_of
from .scratch import Scratch, acting_on
from .working_copy import WorkingCopy

_NUDGE = 0.002  # of the skeleton's size
_LEAST = 0.004
_STEPS = 1024

Weights = dict[str, tuple[Ints, Floats]]  # each bone's vertices, and its share of them


def is_plain(thing: Object, armature: Object, followers: Collection[Object]) -> bool:
    """Whether vertex groups alone move it, or else one bone that it hangs from."""
    skins = skinning_of(thing, armature)
    ties = [it for each in deformers_of(thing) if each not in skins for it, _ in targets_of(each)]
    if any(it == armature or it in followers for it in ties):
        return False
    if len(skins) > 1 or (skins and thing.type != "MESH"):
        return False
    if any(e.use_bone_envelopes or e.vertex_group or not e.use_vertex_groups for e in skins):
        return False
    while thing != armature:
        above, how = thing.parent, thing.parent_type
        if holds_on(thing) or (above and above != armature and how != "OBJECT"):
            return False
        if above is None:
            break
        if how == "ARMATURE" or (skins and how == "BONE"):
            return False
        thing = above
    return True


def measure_weights(
    copy: WorkingCopy, things: Collection[Object], bones: Iterable[str], scratch: Scratch
) -> dict[Object, Weights]:
    """It takes the copy's skeleton apart, so nothing can be played on it afterwards."""
    armature = copy.armature
    _loosen(armature, scratch)
    copy.skin()
    size = max(bone.head_local.length + bone.length for bone in bones_of(armature))
    nudge = Vector((2, 1, 2)) / 3 * _NUDGE * size
    way = np.array(armature.evaluated_get(copy.depsgraph()).matrix_world.to_3x3() @ nudge)
    homes = {thing: _Place(found) for thing, found in copy.surfaces(things).items()}
    weights: dict[Object, Weights] = {thing: {} for thing in things}
    for name in filter(pose_bones_of(armature).__contains__, bones):
        bone = pose_bones_of(armature)[name]
        bone.location = bone.bone.matrix_local.to_3x3().inverted() @ nudge
        for thing, found in copy.surfaces(things).items():
            shares = _Place(found).shares(homes[thing], way)
            if len(rows := np.flatnonzero(shares > _LEAST)):
                weights[thing][name] = rows, shares[rows]
        bone.location = (0.0, 0.0, 0.0)
    return weights


def set_weights(mesh: Object, weights: Mapping[str, tuple[Ints, Floats]], count: int) -> None:
    totals = np.zeros(count)
    for rows, shares in weights.values():
        totals[rows] += shares
    mesh.vertex_groups.clear()
    for name, (rows, shares) in weights.items():
        group, steps = mesh.vertex_groups.new(name=name), np.ceil(_STEPS * shares / totals[rows])
        for step in np.unique(steps):
            group.add(rows[steps == step].tolist(), step / _STEPS, "REPLACE")


class _Place:
    """Where an object's vertices are, and the origin of the surface that each is in."""

    def __init__(self, surfaces: list[Surface]) -> None:
        self.points = world_points(surfaces)
        self.own = world_points(each._replace(to_world=np.eye(4)) for each in surfaces)
        self.counts = [len(each.mesh.vertices) for each in surfaces]
        self.origins = np.array([each.to_world[:3, 3] for each in surfaces]).reshape(-1, 3)

    def shares(self, home: _Place, way: Floats) -> Floats:
        if self.counts != home.counts:
            return np.zeros(0)
        moves = self.points - home.points
        if np.array_equal(self.own, home.own):  # what is rigid stays so, and a tilt does not count
            moves = np.repeat(self.origins - home.origins, self.counts, axis=0)
        return np.asarray(moves @ way / (way @ way))


def _loosen(armature: Object, scratch: Scratch) -> None:
    """Leaves every bone at rest, with no parent, constraint, driver or bend."""
    data = scratch.copy(armature_data(armature))
    data.animation_data_clear()
    # An operator would make the copy's own graph write back onto the user's objects.
    bench, holder = (
        scratch.own(bpy.data.scenes.new("Bench")),
        scratch.own(bpy.data.objects.new("Bench", data)),
    )
    bench.collection.objects.link(holder)
    with acting_on(bench, holder):
        bpy.ops.object.mode_set(mode="EDIT")
        for each in data.edit_bones:
            each.use_connect, each.parent = False, None
            each.use_local_location, each.bbone_segments = True, 1
        bpy.ops.object.mode_set(mode="OBJECT")
    data.pose_position = "POSE"
    armature.animation_data_clear()
    armature.data = data
    for bone in pose_bones_of(armature):
        bone.matrix_basis = Matrix()
        for constraint in bone.constraints:
            constraint.enabled = False
