"""A chair or a ledge, made to measure under a seated character."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import bpy
import numpy as np
from bpy.types import Mesh, Object, PoseBone, Scene
from mathutils import Matrix

from ...engine.arrays import Floats
from ...engine.body.rig import Rig
from ...engine.body.rotations import heading_of
from ...engine.cast.colours import mix, parse_colour
from ...engine.staging.framing import joined_bounds, moved_bounds
from ...engine.staging.seats import Plank, SeatKind, fit_seat, planks_of
from ..materials import add_outline, cel_material
from ..measure import evaluate_at, keeping_frame, skin_points, transformed, without_ink
from ..typed import pose_bones_of

_WHITE, _LIGHTER_ON_TOP = (1.0, 1.0, 1.0), 0.25
# The top is the last.
_BOX_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))


@dataclass(frozen=True)
class FittedSeat:
    """Rounded, so that two fits to one pose are equal."""

    name: str
    planks: tuple[Plank, ...]
    location: tuple[float, float, float]
    turn: float
    rounding: tuple[float, int]  # a bevel's width and segments
    outline: float

    @property
    def matrix(self) -> Matrix:
        return Matrix.Translation(self.location) @ Matrix.Rotation(self.turn, 4, "Z")

    @property
    def bounds(self) -> Floats:
        boxes = np.array([plank[:2] for plank in self.planks])
        return joined_bounds([moved_bounds(boxes, np.array(self.matrix))])


def seat_under(
    scene: Scene, armature: Object, rig: Rig, kind: SeatKind, frame: float, floor: float
) -> FittedSeat:
    """The seat for the pose that the character has at this frame."""
    parts = rig.bone_map.parts
    with keeping_frame(scene), without_ink(armature):
        depsgraph = evaluate_at(scene, frame)
        posed = armature.evaluated_get(depsgraph)
        turn = round(heading(posed, rig), 3)
        to_world = Matrix.Translation((0, 0, floor)) @ Matrix.Rotation(turn, 4, "Z")
        to_seat = to_world.inverted()
        hips = _middle(posed, rig, ("leg.L", "leg.R"), to_seat) if rig.legs else None
        knees = _middle(posed, rig, ("shin.L", "shin.R"), to_seat) if rig.is_humanlike else None
        if hips is None:
            hips = _middle(posed, rig, ("hips",) if "hips" in parts else tuple(parts), to_seat)
        assert hips is not None
        skin, rump = (
            transformed(skin_points(armature, depsgraph), to_seat),
            _rump(posed, rig, to_seat),
        )
        height = rig.height * float(np.mean(np.abs(posed.matrix_world.to_scale()[:])))
    seat, origin = fit_seat(skin, rump, hips, knees, height), hips * (1, 1, 0)

    def rounded(point: Floats) -> tuple[float, float, float]:
        x, y, z = (point.round(3 - math.floor(math.log10(height))) + 0.0).tolist()
        return x, y, z

    planks = tuple(
        (rounded(low - origin), rounded(high - origin), colour)
        for low, high, colour in planks_of(seat, kind)
    )
    rounding = (0.2 * seat.unit, 2) if len(planks) > 1 else (planks[0][1][2], 5)
    location = (*rounded(transformed(origin, to_world))[:2], floor)
    return FittedSeat(f"{armature.name} {kind}", planks, location, turn, rounding, 0.006 * height)


def add_seat(scene: Scene, seat: FittedSeat) -> list[Object]:
    obj = bpy.data.objects.new(seat.name, _mesh(seat.name, seat.planks))
    obj.matrix_world = seat.matrix
    scene.collection.objects.link(obj)
    bevel = obj.modifiers.new("Rounded", "BEVEL")
    assert isinstance(bevel, bpy.types.BevelModifier)
    bevel.width, bevel.segments = seat.rounding
    add_outline(obj, seat.outline)
    return [obj]


def heading(posed: Object, rig: Rig) -> float:
    """The angle about Z from -Y to the way that an evaluated armature's hips face."""
    parts = rig.bone_map.parts
    turn = posed.matrix_world.to_3x3()
    for name in (parts.get("hips") or parts.get("root") or ())[:1]:
        turn = turn @ _moved(pose_bones_of(posed)[name]).to_3x3()
    return heading_of(np.array(turn) @ rig.to_rest[:3, :3])


def _rump(posed: Object, rig: Rig, to_seat: Matrix) -> Floats:
    """The outermost points of the parts that bear a sitter's weight."""
    parts = ("hips", "leg.L", "leg.R") if rig.legs else ("hips", "torso", "head")
    clouds = []
    for link in (link for link in rig.links.values() if link.part in parts):
        placed = to_seat @ posed.matrix_world
        for name in link.bones[:1] or rig.bone_map.parts.get("root", ())[:1]:
            placed = placed @ _moved(pose_bones_of(posed)[name])
        clouds.append(transformed(link.skin, np.array(placed) @ rig.to_rest))
    return np.concatenate(clouds)


def _moved(pose_bone: PoseBone) -> Matrix:
    return pose_bone.matrix @ pose_bone.bone.matrix_local.inverted()


def _middle(posed: Object, rig: Rig, parts: Sequence[str], to_seat: Matrix) -> Floats | None:
    names = [bones[0] for part in parts if (bones := rig.bone_map.parts.get(part))]
    if not names:
        return None
    heads = np.array([pose_bones_of(posed)[name].head for name in names])
    return transformed(heads.mean(axis=0), to_seat @ posed.matrix_world)


def _mesh(name: str, planks: Sequence[Plank]) -> Mesh:
    corners = [
        (x, y, z)
        for low, high, _ in planks
        for x in (low[0], high[0])
        for y in (low[1], high[1])
        for z in (low[2], high[2])
    ]
    faces = [[8 * box + i for i in face] for box in range(len(planks)) for face in _BOX_FACES]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(corners, [], faces)
    painted = [
        mix(parse_colour(colour), _WHITE, _LIGHTER_ON_TOP * (face is _BOX_FACES[-1]))
        for _, _, colour in planks
        for face in _BOX_FACES
    ]
    colours = list(dict.fromkeys(painted))
    for colour in colours:
        mesh.materials.append(cel_material(name, colour))
    slots = [colours.index(colour) for colour in painted]
    mesh.polygons.foreach_set("material_index", slots)
    return mesh
