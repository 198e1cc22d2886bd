"""An armature as an actor: its key, its size, its role, and the partners that it watches."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from bpy.types import Object, Scene

from ..engine.arrays import Floats
from ..engine.body.rig import Rig
from ..engine.body.rotations import heading_of
from ..engine.problems import InputError
from ..engine.timeline.acted import ActedArrangement
from ..engine.timeline.course import Build
from ..engine.timeline.entries import Entry
from ..engine.timeline.expression import Partners
from ..engine.timeline.path import Mount, build_of
from ..engine.timeline.recipes import MarkRecipe
from ..engine.timeline.role import Role, role_of
from ..scene.rigs.skin import body_to_world, world_matrix
from ..scene.timing import scene_of, scene_rate
from ..scene.typed import custom_properties
from .recent_rig import recent_rig
from .stored import entries_of

KEY = "c4c_actor"
_MOUNT = "c4c_mount"


def key_of(armature: Object) -> str:
    """What gazes, cuts and scripts call it, whatever its object is renamed to."""
    return str(custom_properties(armature).get(KEY) or armature.name.casefold())


def armatures_by_key(scene: Scene) -> dict[str, Object]:
    """A duplicate of an actor has its key too, and goes by its own name."""
    found: dict[str, Object] = {}
    for obj in sorted((o for o in scene.objects if o.type == "ARMATURE"), key=lambda o: o.name):
        found[obj.name.casefold() if key_of(obj) in found else key_of(obj)] = obj
    return found


def scale_of(armature: Object, rig: Rig) -> float:
    return float(f"{np.linalg.norm(body_to_world(armature, rig)[:3, 2]):.6g}")


def build_for(armature: Object, rig: Rig) -> Build:
    return build_of(rig, scale_of(armature, rig))


def role_for(armature: Object, entries: Iterable[Entry], rig: Rig) -> Role:
    return role_of(entries, build_for(armature, rig), scene_rate(scene_of(armature)))


def mark_here(armature: Object, rig: Rig) -> MarkRecipe:
    """Where the object stands now."""
    to_world = body_to_world(armature, rig)
    x, y, z = to_world[:3, 3].round(6).tolist()
    heading = round(float(np.degrees(heading_of(to_world))), 4)
    return MarkRecipe(at=(x, y), heading=heading, floor=z)


def arrangement_for(
    armature: Object, entries: Sequence[Entry], rig: Rig, partners: Partners | None
) -> ActedArrangement:
    scene = scene_of(armature)
    mount = Mount(scale_of(armature, rig), armature.rotation_mode, _from_world(armature))
    role, partners = role_for(armature, entries, rig), partners or _partners_in(scene)
    return ActedArrangement(role, key_of(armature), partners, rig, mount, scene_rate(scene))


def remember_mount(armature: Object, has_path: bool) -> None:
    """A path stays in the space of its first bake, so a parent that moves later carries it."""
    if not has_path:
        custom_properties(armature).pop(_MOUNT, None)
    elif _MOUNT not in custom_properties(armature):
        custom_properties(armature)[_MOUNT] = _from_world(armature).ravel().tolist()


def mount_like(armature: Object, other: Object) -> None:
    """Gives it the parent and the offsets that carry `other`."""
    for name in ("parent", "parent_type", "parent_bone", "matrix_parent_inverse", "delta_location"):
        setattr(armature, name, getattr(other, name))
    custom_properties(armature)[_MOUNT] = _from_world(other).ravel().tolist()


def _from_world(armature: Object) -> Floats:
    if (stored := custom_properties(armature).get(_MOUNT)) is not None:
        return np.reshape(stored[:], (4, 4))
    if armature.parent is None:
        return np.eye(4)
    return np.asarray(np.array(armature.matrix_basis) @ np.linalg.pinv(world_matrix(armature)))


def _partners_in(scene: Scene) -> Partners:
    @cache
    def role(key: str) -> Role | None:
        if (other := armatures_by_key(scene).get(key)) is None:
            return None
        try:
            entries, rig = entries_of(other), recent_rig(other)
        except InputError:  # that is for its own panel to report
            return None
        if not any(isinstance(entry.recipe, MarkRecipe) for entry in entries):
            return role_for(other, [Entry(mark_here(other, rig), 1)], rig)
        return role_for(other, entries, rig)

    return role
