"""Puts a cartoon's cast in a scene, and keys each one's part on its armature."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...engine.body.clip import Curve
from ...engine.body.reduce import reduce_keys
from ...engine.body.rig import Rig
from ...engine.cartoon.model import Member
from ...engine.cartoon.planning.casting import height_of
from ...engine.cartoon.planning.plan import Build
from ...engine.problems import Problem
from ...engine.timeline.performance import Performance, build_of
from ..actions import assign, write_action
from ..measure import meshes_of, rendered_objects
from ..rigs.files import add_rig_file
from ..rigs.reading import read_rig
from ..stage.shot import body_to_world
from . import toon
from .building import build_character


@dataclass(frozen=True, eq=False)
class Player:
    armature: Any
    rig: Rig
    build: Build
    seen: tuple[Any, ...]  # the objects to hide while it is off stage
    warnings: tuple[Problem, ...]


def add_player(scene: Any, member: Member, colours: dict[str, str]) -> Player:
    """The character at the origin, facing -Y, in a collection of its own name."""
    collection = bpy.data.collections.new(member.name)
    scene.collection.children.link(collection)
    if member.rig is None:
        armature: Any = build_character(member.template, colours, collection)
        for child in armature.children:
            child.name = child.data.name = f"{member.name} {child.name.split()[-1].split('.')[0]}"
    else:
        armature = _add_own_rig(scene, member.rig, member.armature, collection)
    armature.name = member.name
    rig, warnings = read_rig(armature)
    to_world = body_to_world(armature, rig)
    own = rig.height * float(np.linalg.norm(to_world[:3, 2]))
    scale = height_of(member, own, rig.legs) / rig.height
    armature.rotation_mode = "XYZ"
    armature.matrix_world = Matrix.Scale(scale, 4) @ Matrix(rig.to_armature.tolist()).inverted()
    scene.view_layers[0].update()
    if member.rig is not None:
        toon.restyle(armature)
    seen = tuple(mesh for mesh in meshes_of(armature) if not mesh.hide_render)
    return Player(armature, rig, build_of(rig, scale), seen, tuple(warnings))


def _add_own_rig(scene: Any, file: Path, name: str | None, collection: Any) -> Any:
    """Keeps the character and its helpers, all carried by an armature that has no parent."""
    objects, collections = set(scene.objects), set(scene.collection.children_recursive)
    armature: Any = add_rig_file(file, name)
    scene.view_layers[0].update()
    added = [obj for obj in scene.objects if obj not in objects]
    shown = set(meshes_of(armature)) & set(rendered_objects(scene))
    helpers = {obj for obj in added if obj.type in ("ARMATURE", "EMPTY", "LATTICE")}
    kept = [obj for obj in added if obj in shown or obj in helpers]
    worlds = {obj: obj.matrix_world.copy() for obj in kept}
    carried = set(armature.children_recursive)
    armature.animation_data_create().use_nla = False
    armature.parent, armature.matrix_world = None, worlds[armature]
    for obj in kept:
        if obj != armature and obj not in carried and obj.parent not in kept:
            obj.parent, obj.matrix_parent_inverse = armature, worlds[armature].inverted()
            obj.matrix_basis = worlds[obj]
    for obj in added:
        for home in obj.users_collection:
            home.objects.unlink(obj)
        if obj in kept:
            collection.objects.link(obj)
    bpy.data.batch_remove(set(scene.collection.children_recursive) - collections)
    scene.view_layers[0].update()
    return armature


def key_part(player: Player, performance: Performance, fps: Fraction, fewest: bool) -> None:
    """One action holds the bones, and the object's own way across the stage."""
    armature = player.armature
    x, y, heading = performance.stances.T
    turn = np.radians(heading)
    home, angles = np.array(armature.location), np.array(armature.rotation_euler)
    floor = x + 1j * y + np.exp(1j * turn) * complex(*home[:2])
    location = np.stack([floor.real, floor.imag, np.full(len(x), home[2])], axis=1)
    curves = (
        Curve("object", "", "location", location),
        Curve("object", "", "rotation_euler", angles + turn[:, None] * (0, 0, 1)),
    )
    clip = replace(performance.clip, curves=curves + performance.clip.curves)
    if fewest:
        clip = reduce_keys(clip, player.rig)
    assign(armature, write_action(armature, clip, armature.name, fps))
