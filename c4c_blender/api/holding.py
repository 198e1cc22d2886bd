"""Gives a character any object of the scene to hold, with no script."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix

from ..engine.arrays import Floats
from ..engine.body.grasps import grasps_of
from ..engine.cartoon.model import THING
from ..engine.problems import refuse
from ..engine.staging.carrying import fixed_in, grip_of, prop_for
from ..engine.staging.framing import joined_bounds, moved_bounds
from ..engine.timeline.entries import LAST_FRAME, time_of
from ..engine.timeline.recipes import Hand, HandleRecipe, Point3
from ..engine.timeline.scene import PropPlaced
from ..scene.rigs.reading import read_rig
from ..scene.rigs.skin import world_matrix
from ..scene.timing import scene_rate
from ..scene.typed import bones_of, custom_properties
from ..timeline import edits
from ..timeline.actors import build_for, role_for, scale_of
from ..timeline.keying import Outcome
from ..timeline.playing import carriers, from_body_space
from ..timeline.scene import store_timeline, timeline_of
from ..timeline.stored import entries_of
from .props import PROP, SIZE

_LARGEST = 1.5  # of the character's height
_DRAWN = ("MESH", "CURVE", "FONT", "SURFACE", "META")


def hold(scene: Scene, armature: Object, obj: Object, hand: Hand, frame: int) -> Outcome:
    """From this frame on. The way that the object stands now is its upright."""
    timeline, time = timeline_of(scene), time_of(frame, scene_rate(scene))
    key = custom_properties(obj).get(PROP)
    known = (it for it in timeline.all(PropPlaced) if it.key == key and it.start <= time < it.end)
    placed = next(known, None)
    if placed is None and obj.parent is not None and key is not None:
        says = f"`{obj.name}` is not on stage on frame {frame}"
        raise refuse("off-stage", says, "go to a frame of its scene")
    size = custom_properties(obj).get(SIZE)
    if placed is None:
        base, size = _measured(armature, obj)
        ever = time_of(LAST_FRAME, scene_rate(scene))
        placed = PropPlaced(-ever, ever, THING + obj.name, obj.name, at=base, planned=False)
    own = bool(placed.file) or not placed.planned
    grip = grip_of(prop_for(placed.model, own, placed.size, size and tuple(size)))
    recipe = HandleRecipe(prop=placed.key, name=placed.name, grip=grip, hand=hand)
    outcome = edits.add(armature, recipe, frame)
    if placed not in timeline.entries:
        world = obj.matrix_world.copy()
        obj.parent, obj.matrix_world = None, world
        custom_properties(obj)[PROP], custom_properties(obj)[SIZE] = placed.key, size
        store_timeline(scene, replace(timeline, entries=(*timeline.entries, placed)))
    return outcome


def put_down(scene: Scene, armature: Object, at: Point3, frame: int) -> Outcome:
    """What it took last."""
    role = role_for(armature, entries_of(armature), read_rig(armature)[0])
    time = time_of(frame, scene_rate(scene))
    held = [hold for hold in role.holds if hold.start <= time < hold.end]
    if not held:
        says = f"`{armature.name}` holds nothing on frame {frame}"
        raise refuse("nothing-held", says, "select an object too, and choose Hold This")
    recipe = replace(held[-1].taken, action="put_down", at=at, other="", cues=(), seconds=None)
    return edits.add(armature, recipe, frame)


def fix_to_hand(armature: Object, obj: Object, hand: Hand) -> Outcome:
    """Makes it the bone's child, so that it swings with each clip and is exported with them."""
    if PROP in custom_properties(obj):
        says = f"`{obj.name}` is moved by the timeline"
        raise refuse("is-a-prop", says, "choose Hold This, or fix a copy of its mesh")
    rig, (base, size) = read_rig(armature)[0], _measured(armature, obj)
    part = build_for(armature, rig).figure.part(hand)
    bone = dict(zip(rig.links, carriers(rig), strict=True))[grasps_of(rig)[part].link]
    grip = grip_of(prop_for("", True, None, size))
    placed = from_body_space(armature, rig, bone) @ fixed_in(
        rig, part, grip, scale_of(armature, rig)
    )
    basis = Matrix(placed.tolist()) @ Matrix.Translation(base).inverted() @ obj.matrix_world
    obj.parent, obj.parent_type, obj.parent_bone = armature, "BONE", bone
    obj.matrix_parent_inverse = Matrix.Translation((0, -bones_of(armature)[bone].length, 0))
    obj.matrix_basis = basis
    armature.users_scene[0].view_layers[0].update()
    return edits.rebake(armature) if entries_of(armature) else Outcome()


def _measured(armature: Object, obj: Object) -> tuple[Point3, Point3]:
    """The middle of its base, and its size."""
    drawn = [each for each in (obj, *obj.children_recursive) if each.type in _DRAWN]
    if not drawn or armature in obj.children_recursive or obj.find_armature():
        raise refuse("not-a-prop", f"`{obj.name}` cannot be held", "select a mesh of no character")
    low, high = joined_bounds(map(_box, drawn))
    height = build_for(armature, read_rig(armature)[0]).height
    if (high - low).max() > _LARGEST * height:
        says = f"`{obj.name}` is {(high - low).max():.1f} m long, and too large to hold"
        raise refuse("too-large", says, f"scale it to under {_LARGEST * height:.1f} m")
    (x, y, _), (width, depth, tall) = (
        ((low + high) / 2).tolist(),
        np.maximum(high - low, 1e-3).tolist(),
    )
    return (x, y, float(low[2])), (width, depth, tall)


def _box(obj: Object) -> Floats:
    return moved_bounds(joined_bounds([np.array(obj.bound_box)]), world_matrix(obj))
