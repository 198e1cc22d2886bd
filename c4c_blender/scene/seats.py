"""A chair or a ledge, made to measure under a seated character."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..engine.arrays import Floats
from ..engine.body.rig import Rig
from ..engine.cartoon.seats import Block, SeatKind, blocks_of, fit_seat
from .materials import add_outline, cel_material
from .measure import evaluate_at, keeping_frame, skin_points, transformed

_BOX_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))


def add_seat(
    scene: Any, armature: Any, rig: Rig, kind: SeatKind, frame: float, floor: float = 0.0
) -> bpy.types.Object:
    """The seat for the pose that the character has at this frame."""
    parts = rig.bone_map.parts
    with keeping_frame(scene):
        depsgraph = evaluate_at(scene, frame)
        posed = armature.evaluated_get(depsgraph)
        to_world = Matrix.Translation((0, 0, floor)) @ Matrix.Rotation(heading(posed, rig), 4, "Z")
        to_seat = to_world.inverted()
        skin = transformed(skin_points(armature, depsgraph), to_seat)
        hips = _middle(posed, rig, ("leg.L", "leg.R"), to_seat) if rig.legs else None
        knees = _middle(posed, rig, ("shin.L", "shin.R"), to_seat) if rig.legs == 2 else None
        if hips is None:
            hips = _middle(posed, rig, ("hips",) if "hips" in parts else tuple(parts), to_seat)
        height = rig.height * float(np.mean(np.abs(posed.matrix_world.to_scale())))
    assert hips is not None
    seat = fit_seat(skin if len(skin) else hips[None], hips, knees, height)
    name = f"{armature.name} {kind}"
    obj: Any = bpy.data.objects.new(name, _mesh(name, blocks_of(seat, kind), hips * (1, 1, 0)))
    obj.matrix_world = to_world @ Matrix.Translation((hips[0], hips[1], 0.0))
    scene.collection.objects.link(obj)
    bevel = obj.modifiers.new("Rounded", "BEVEL")
    bevel.width, bevel.segments = 0.22 * seat.unit, 2
    add_outline(obj, 0.006 * height)
    added: bpy.types.Object = obj
    return added


def heading(posed: Any, rig: Rig) -> float:
    """The angle about Z from -Y to the way that an evaluated armature's hips face."""
    parts = rig.bone_map.parts
    turn = posed.matrix_world.to_3x3()
    for name in (parts.get("hips") or parts.get("root") or ())[:1]:
        bone = posed.pose.bones[name]
        turn = turn @ (bone.matrix @ bone.bone.matrix_local.inverted()).to_3x3()
    # Leaning back or forward leaves the line across the hips as it was.
    left = np.array(turn) @ np.cross(rig.bone_map.up, rig.bone_map.forward)
    return math.atan2(left[1], left[0])


def _middle(posed: Any, rig: Rig, parts: Sequence[str], to_seat: Any) -> Floats | None:
    names = [bones[0] for part in parts if (bones := rig.bone_map.parts.get(part))]
    if not names:
        return None
    heads = np.array([posed.pose.bones[name].head for name in names])
    return transformed(heads.mean(axis=0), to_seat @ posed.matrix_world)


def _mesh(name: str, blocks: Sequence[Block], origin: Floats) -> Any:
    corners = [
        tuple(np.array([x, y, z]) - origin)
        for low, high, _ in blocks
        for x in (low[0], high[0])
        for y in (low[1], high[1])
        for z in (low[2], high[2])
    ]
    faces = [[8 * box + i for i in face] for box in range(len(blocks)) for face in _BOX_FACES]
    mesh: Any = bpy.data.meshes.new(name)
    mesh.from_pydata(corners, [], faces)
    colours = list(dict.fromkeys(colour for _, _, colour in blocks))
    for colour in colours:
        mesh.materials.append(cel_material(name, colour))
    slots = [colours.index(colour) for _, _, colour in blocks for _ in _BOX_FACES]
    mesh.polygons.foreach_set("material_index", slots)
    return mesh
