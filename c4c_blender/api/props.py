"""The props of a scene's timeline, and their ways from hand to hand."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix

from ..engine.arrays import Floats, Ints
from ..engine.body.grasps import grasps_of
from ..engine.body.rotations import headings_of, to_matrices, unit
from ..engine.cartoon.model import Cartoon
from ..engine.problems import InputError
from ..engine.staging.cameras import Outline
from ..engine.staging.carrying import Gripper, Stretch, prop_for, track_of
from ..engine.staging.props.model import Prop
from ..engine.timeline.entries import frames_between
from ..engine.timeline.recipes import Point3
from ..engine.timeline.scene import DoorOpen, PropPlaced, SceneTimeline
from ..scene.new_data import removing_new_data
from ..scene.stage.doors import leaf_among, swing_door
from ..scene.stage.movers import Leg, key_mover, movers_in, new_mover
from ..scene.stage.props import add_model, add_prop
from ..scene.stage.upkeep import Upkeep, remove_objects
from ..scene.stage.visibility import show_during
from ..scene.timing import scene_rate
from ..scene.typed import custom_properties
from ..timeline.playing import carriers, from_body_space, played
from ..timeline.scene import timeline_of
from .performers import Performer, cast_of, frames_played

PROP = "c4c_prop"  # on a prop's object: the key by which entries know it
SIZE = "c4c_prop_size"  # on a model of the user's
_HOME = "Props"
_LOOKS = 3  # frames between two at which a camera looks at a prop


def measure_models(scene: Scene, cartoon: Cartoon) -> dict[str, Point3]:
    """Reads each model of the user's, so that one which is broken is refused before any change."""
    sizes = {}
    for key, thing in cartoon.things.items():
        try:
            with removing_new_data():
                if thing.file:
                    sizes[key] = add_model(thing.name, thing.file, scene.collection, thing.size)[1]
        except InputError as error:
            located = (replace(each, where=thing.where, source="") for each in error.problems)
            raise InputError(located).within(cartoon.source) from error
    return sizes


def restage_props(scene: Scene) -> list[str]:
    """After an edit of who holds what. Lists what the user had changed."""
    if not (timeline := timeline_of(scene)).all(PropPlaced):
        return []
    upkeep = Upkeep(scene, "prop")
    stage_props(upkeep, timeline, cast_of(scene))
    scene.frame_set(scene.frame_current)
    return upkeep.close()


def stage_props(
    upkeep: Upkeep, timeline: SceneTimeline, cast: Mapping[str, Performer]
) -> dict[str, Outline]:
    """Gives what a camera must know of each, by its key."""
    scene, counts = upkeep.scene, Counter[str]()
    movers, hands, outlines = movers_in(scene), _Hands(scene, cast), dict[str, Outline]()
    roles = {key: each.role for key, each in cast.items() if each.role}
    for placed in timeline.all(PropPlaced):
        counts[placed.key] += 1
        key, frames = f"{placed.key} {counts[placed.key]}", _frames_of(scene, placed)
        objects = _objects_for(upkeep, placed, key) if len(frames) else ()
        if not objects:
            continue
        measured = custom_properties(objects[0]).get(SIZE)
        own = bool(placed.file) or not placed.planned
        prop = prop_for(placed.model, own, placed.size, measured and tuple(measured))
        track = track_of(placed, prop, roles, hands.times_of(frames), hands.at)
        legs = [hands.leg(stretch) for stretch in track]
        mover = movers.pop(key, None) or new_mover(key, placed.name, upkeep.collection(_HOME))
        if not key_mover(scene, mover, legs):
            upkeep.kept.append(f"your keys on `{mover.name}`")
        if objects[0].parent is None:
            objects[0].parent = mover
            if not placed.planned and placed.at:
                objects[0].matrix_parent_inverse = Matrix.Translation(placed.at).inverted()
        if placed.planned:
            show_during(objects, _frames_seen(legs))
        _swing(scene, timeline, placed, objects)
        outlines[placed.key] = _outline(hands, legs, prop, outlines.get(placed.key))
    remove_objects(list(movers.values()))
    return outlines


def _frames_of(scene: Scene, placed: PropPlaced) -> Ints:
    first, last = frames_between(placed.start, placed.end, scene_rate(scene))
    if not placed.planned:  # the user's own object is there throughout
        first, last = frames_played(scene)
    return np.arange(int(first), int(last) + 1)


def _objects_for(upkeep: Upkeep, placed: PropPlaced, key: str) -> Sequence[Object]:
    if not placed.planned:
        return [it for it in upkeep.scene.objects if custom_properties(it).get(PROP) == placed.key][
            :1
        ]
    source = placed.name, placed.model, placed.file, placed.colour, placed.size
    objects = upkeep.have(f"prop {key}", source, partial(_made, upkeep, placed))
    return sorted(objects, key=lambda each: PROP not in custom_properties(each))


def _made(upkeep: Upkeep, placed: PropPlaced) -> list[Object]:
    home = upkeep.collection(_HOME)
    if placed.file:
        objects, size = add_model(placed.name, Path(placed.file), home, placed.size)
        custom_properties(objects[0])[SIZE] = size
    else:
        prop, label = (
            prop_for(placed.model, False, placed.size, None),
            placed.name * (not placed.model),
        )
        objects = add_prop(placed.name, prop, home, placed.colour, label)
    custom_properties(objects[0])[PROP] = placed.key
    return objects


def _frames_seen(legs: Sequence[Leg]) -> list[tuple[float, float]]:
    frames = np.concatenate([leg.frames[leg.sizes > 0] for leg in legs])
    runs = np.split(frames, np.flatnonzero(np.diff(frames) > 1) + 1)
    return [(float(run[0]), float(run[-1])) for run in runs if len(run)]


def _swing(
    scene: Scene, timeline: SceneTimeline, placed: PropPlaced, objects: Sequence[Object]
) -> None:
    if leaf := leaf_among(objects[1:]):
        fps, doors = float(scene_rate(scene)), timeline.all(DoorOpen)
        own = (
            it for it in doors if it.door == placed.key and placed.start <= it.start < placed.end
        )
        swing_door(leaf, [(1 + it.start * fps, 1 + (it.start + it.seconds) * fps) for it in own])


def _outline(hands: _Hands, legs: Sequence[Leg], prop: Prop, earlier: Outline | None) -> Outline:
    frames = np.concatenate([leg.frames[leg.sizes > 0] for leg in legs])[::_LOOKS]
    matrices = np.concatenate([leg.matrices[leg.sizes > 0] for leg in legs])[::_LOOKS]
    box = np.array([(-0.5, -0.5, 0.0), (0.5, 0.5, 1.0)]) * prop.size
    centres = matrices[:, :3, :3] @ box.mean(axis=0) + matrices[:, :3, 3]
    half = np.abs(matrices[:, :3, :3]) @ (np.ptp(box, axis=0) / 2)
    times, boxes = hands.times_of(frames), np.stack([centres - half, centres + half], axis=1)
    if earlier:
        times, boxes = np.append(earlier.times, times), np.concatenate([earlier.body, boxes])
    still = np.ones(len(times), bool)
    return Outline(times, boxes, boxes, np.zeros(len(times)), still, ~still, max(prop.size))


class _Hands:
    """The cast's hands and mouths as Blender plays them, so that edited keys count."""

    def __init__(self, scene: Scene, cast: Mapping[str, Performer]) -> None:
        self._scene, self._cast, self._fps = scene, cast, float(scene_rate(scene))
        self._bones: dict[tuple[str, str, int, int], tuple[str, Floats]] = {}

    def times_of(self, frames: Ints) -> Floats:
        return np.asarray((frames - 1) / self._fps, float)

    def at(self, key: str, times: Floats) -> tuple[dict[str, Gripper], Floats]:
        armature, rig, frames = self._cast[key].armature, self._cast[key].rig, self._frames(times)
        grasps, by_link = grasps_of(rig), dict(zip(rig.links, carriers(rig), strict=True))
        bones = [by_link[grasp.link] for grasp in grasps.values()]
        worlds, poses = played(self._scene, armature, frames, bones)
        found = {}
        for index, ((part, grasp), bone) in enumerate(zip(grasps.items(), bones, strict=True)):
            placed = worlds @ poses[:, index]
            self._bones[key, part, int(frames[0]), len(frames)] = bone, placed
            moved = placed @ from_body_space(armature, rig, bone)
            turn = moved[:, :3, :3]
            ways = unit(turn @ grasp.palm), unit(turn @ grasp.fingers)
            found[part] = Gripper(turn @ grasp.point + moved[:, :3, 3], *ways)
        return found, headings_of(worlds @ rig.to_armature)

    def leg(self, stretch: Stretch) -> Leg:
        frames, matrices = (
            self._frames(stretch.times),
            np.tile(np.eye(4), (len(stretch.times), 1, 1)),
        )
        matrices[:, :3, :3], matrices[:, :3, 3] = to_matrices(stretch.turns), stretch.places
        if not stretch.holder:
            return Leg(frames, matrices, stretch.sizes)
        bone, placed = self._bones[stretch.holder, stretch.part, int(frames[0]), len(frames)]
        return Leg(
            frames, matrices, stretch.sizes, (self._cast[stretch.holder].armature, bone), placed
        )

    def _frames(self, times: Floats) -> Ints:
        return np.asarray(np.round(1 + times * self._fps), int)
