"""A working copy of a character, in a scene of its own, on which clips are played."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache, partial

import bpy
import numpy as np
from bpy.types import ID, Action, Object
from mathutils import Matrix

from ...engine.arrays import Floats
from ...scene import compat
from ...scene.actions import shape_actions
from ...scene.bulk import read_all
from ...scene.materials import is_outline
from ...scene.measure import evaluate_at
from ...scene.rigs.drivers import bone_properties
from ...scene.rigs.followers import (
    can_draw,
    followers_of,
    inverses_of,
    leads_of,
    shaping_keys,
    skinning_of,
)
from ...scene.rigs.rest import AT_REST
from ...scene.rigs.skin import world_matrix
from ...scene.shown import shown_with
from ...scene.surfaces import Surface, surfaces_in
from ...scene.timing import current_layer, current_scene
from ...scene.typed import animation_of, armature_data, pose_bones_of, shape_keys_of
from .bones import carrier_of
from .clips import GameClip
from .nla import Stack, our_actions
from .scratch import Scratch, animated_parts, point_at_copies

_SWITCHES = ("hide_render", "hide_viewport")
SIMULATIONS = ("CLOTH", "SOFT_BODY")


class WorkingCopy:
    """It has the rig's constraints, drivers and animation, and lasts as long as `scratch`.

    With `at`, a world matrix, each clip starts there, and keys on the object move it on from
    there. One that is `rendered` keeps its skinning and outlines, and has the scene's lights.
    """

    def __init__(
        self, armature: Object, scratch: Scratch, at: Matrix | None = None, rendered: bool = False
    ) -> None:
        self.scene = scratch.scene(current_scene())
        self.original, self._at = armature, at
        current_layer().update()  # a new Child Of takes its offset when it is first evaluated
        self.followers, shown = followers_of(armature), shown_with(armature)
        # A family of metaballs goes by the order of its names.
        copies = _linked_copies([armature, *sorted(self.followers, key=lambda e: e.name)], scratch)
        for thing, copy in copies.items():
            self.scene.collection.objects.link(copy)
            copy.hide_render = thing not in shown and (can_draw(thing) or thing.hide_render)
        self.armature = copies[armature]
        armature_data(self.armature).pose_position = "POSE"
        self.meshes = {each: copies[each] for each in shown}  # and curves, instancers and the like
        self._copies = copies
        for copy in copies.values():
            _as_rendered(copy, rendered)
        self._skinning = [it for each in copies.values() for it in _skinning(each, self.armature)]
        self.skin(rendered)
        if rendered:
            self.scene.world = current_scene().world
            for light in (e for e in current_scene().objects if e.type == "LIGHT"):
                if light not in copies:
                    self.scene.collection.objects.link(light)
        self._keys = {
            each: keys
            for each, copy in copies.items()
            if (keys := shaping_keys(copy)) and keys.use_relative
        }
        ours = our_actions(armature)
        parts = (part for copy in copies.values() for part in animated_parts(copy))
        owners = dict.fromkeys((self.armature, *self._keys.values(), *parts))
        detached = cache(partial(_detached, scratch))
        self._stacks = {owner: Stack(owner, ours, detached) for owner in owners}
        self._tops, self._inverses = _anchored(copies, scratch), inverses_of(copies.values())
        # For each property that a clip may leave behind: its value now, and its value at rest.
        self._posed: dict[tuple[bpy.types.bpy_struct, str], tuple[object, object]] = {}
        self.forget_poses(ours)

    @property
    def carriers(self) -> set[str]:
        """The bones that objects follow other than by their vertex groups."""
        leads = (lead for each in self.followers for lead in leads_of(each))
        return {bone for leader, bone in leads if leader == self.original and bone}

    @property
    def markers(self) -> dict[Object, str]:
        """The empties on its bones, where a game attaches things."""
        empties = (it for it in self.followers if it.type == "EMPTY" and not can_draw(it))
        return {it: bone for it in empties if (bone := carrier_of(it, self.original))}

    def place_of(self, thing: Object) -> Floats:
        """Where its copy is now, in the armature's space."""
        graph = self.depsgraph()
        armature, own = (it.evaluated_get(graph) for it in (self.armature, self._copies[thing]))
        return np.array(armature.matrix_world.inverted_safe() @ own.matrix_world)

    @property
    def animations(self) -> list[bpy.types.AnimData]:
        return [stack.data for stack in self._stacks.values()]

    def shape_keys(self, mesh: Object) -> list[bpy.types.ShapeKey]:
        """The copy's shape keys, less the basis."""
        return list(self._keys[mesh].key_blocks)[1:] if mesh in self._keys else []

    def skin(self, on: bool = True) -> None:
        """A game does its own skinning, and clips are recorded far sooner without it."""
        for modifier in self._skinning:
            modifier.show_viewport = on

    def surfaces(self, things: Iterable[Object]) -> dict[Object, list[Surface]]:
        """What the copy of each of these draws now."""
        originals = {self.meshes[each]: each for each in things}
        found = surfaces_in(self.depsgraph(), originals)
        return {thing: found.get(copy, []) for copy, thing in originals.items()}

    def forget_poses(self, actions: Iterable[Action]) -> None:
        """What these actions key is at rest in a clip of one action that does not key it."""
        bones = pose_bones_of(self.armature)
        for action in actions:
            for name, prop in bone_properties(curve.data_path for curve in compat.fcurves(action)):
                if (bone := bones.get(name)) and prop in AT_REST:
                    self._posed.setdefault((bone, prop), (getattr(bone, prop)[:], AT_REST[prop]))
            for mesh, shapes in shape_actions(action):
                self._forget_shapes(mesh, [shapes])

    def _forget_shapes(self, mesh: Object, actions: Iterable[Action]) -> None:
        keyed = {curve.data_path for action in actions for curve in compat.fcurves(action)}
        for key in self.shape_keys(mesh):
            if key.path_from_id("value") in keyed:
                self._posed.setdefault((key, "value"), (key.value, 0.0))

    def play(self, clip: GameClip) -> None:
        """From now on the copy's scene plays this clip. It is left on the clip's first frame."""
        self.forget_poses([clip.action] if clip.action else clip.swaps.values())
        for mesh, keys in self._keys.items() if clip.is_own else ():
            self._forget_shapes(mesh, self._stacks[keys].actions)
        for (holder, prop), (now, rest) in self._posed.items():
            setattr(holder, prop, now if clip.action is None else rest)
        if clip.own_state is not None:
            clip.own_state.put_back(self.armature)
        for owner, stack in self._stacks.items():
            if clip.action is None:
                swaps = {
                    part: self._part_of(new, owner)
                    for old, new in clip.swaps.items()
                    for part in (old, *(shapes for _, shapes in shape_actions(old)))
                }
                stack.play_all(swaps)
            elif clip.is_own:
                stack.play_own(clip.action, clip.name, clip.start_frame, owner == self.armature)
            else:
                action = self._part_of(clip.action, owner)
                stack.play_one(action, clip.start_frame, clip.under_users)
        self._shift(Matrix())
        self.go_to(clip.start_frame)
        if self._at is not None:
            found = self.armature.evaluated_get(self.depsgraph()).matrix_world
            self._shift(self._at @ found.inverted(self._at.inverted_safe()))
            self.go_to(clip.start_frame)

    def rest(self) -> None:
        """End the playing: bones at rest, and shape keys at 0 with nothing driving them."""
        for stack in self._stacks.values():
            stack.play_one(None, 0, under_users=False)
        armature_data(self.armature).pose_position = "REST"
        for mesh, keys in self._keys.items():
            keys.animation_data_clear()
            for key in self.shape_keys(mesh):
                key.slider_min = min(key.slider_min, 0.0)
                key.slider_max = max(key.slider_max, 1.0)
                key.value = 0.0

    def go_to(self, frame: float) -> None:
        evaluate_at(self.scene, frame)

    def depsgraph(self) -> bpy.types.Depsgraph:
        # Not through the context or `ViewLayer.update`: those make the graph write what it
        # evaluates back, also onto any original that a constraint or a driver refers to.
        depsgraph = self.scene.view_layers[0].depsgraph
        assert depsgraph is not None  # going to a frame makes it
        depsgraph.update()
        return depsgraph

    def shape_values(self, mesh: Object, depsgraph: bpy.types.Depsgraph) -> Floats:
        return read_all(self._keys[mesh].evaluated_get(depsgraph).key_blocks, "value")[1:]

    def _part_of(self, bake: Action, owner: ID) -> Action | None:
        """The action with which a bake drives the copy's armature or one set of its shape keys."""
        shapes = (action for mesh, action in shape_actions(bake) if self._keys.get(mesh) == owner)
        return bake if owner == self.armature else next(shapes, None)

    def _shift(self, offset: Matrix) -> None:
        for copy, home in self._tops.items():
            copy.matrix_parent_inverse = offset @ home
        for constraint, inverse in self._inverses.items():
            constraint.inverse_matrix = inverse @ offset.inverted_safe()


def _detached(scratch: Scratch, action: Action) -> Action:
    """A bake refers to the meshes whose shapes it drives, so playing it would pose the original."""
    if not shape_actions(action):
        return action
    copy = scratch.copy(action)
    copy.id_properties_clear()
    return copy


def _linked_copies(things: Sequence[Object], scratch: Scratch) -> dict[Object, Object]:
    copies: dict[Object, Object] = {}
    data: dict[ID | None, ID | None] = {}
    for thing in things:
        if thing.mode == "EDIT":
            thing.update_from_editmode()
        copy = copies[thing] = scratch.copy(thing)
        copy.hide_viewport = copy.show_only_shape_key = False
        for switch in _SWITCHES if animation_of(copy) else ():
            copy.driver_remove(switch)
        if thing.data is not None:
            copy.data = data[thing.data] = scratch.copy(thing.data)
            data[shape_keys_of(thing)] = shape_keys_of(copy)
        if can_draw(thing) and (animation := animation_of(copy)):
            animation.use_tweak_mode = False
            animation.action, animation.use_nla = None, False  # or it would leave the stage
    replacements = {old: new for old, new in (*copies.items(), *data.items()) if old and new}
    for copy in copies.values():
        point_at_copies(copy, replacements)
    return copies


def _anchored(copies: dict[Object, Object], scratch: Scratch) -> dict[Object, Matrix]:
    """Each topmost copy, with where its original's parent has it now: it follows that no more."""
    anchor, tops = scratch.own(bpy.data.objects.new("Anchor", None)), {}
    for thing, copy in copies.items():
        if thing.parent not in copies:
            home = world_matrix(thing) @ np.linalg.pinv(np.array(thing.matrix_basis))
            tops[copy] = Matrix(home.tolist()) if thing.parent else Matrix()
            copy.parent, copy.matrix_parent_inverse = anchor, tops[copy]
    return tops


def _as_rendered(thing: Object, with_effects: bool) -> None:
    """A game would draw the ink hull as a solid shell, and has its own physics."""
    for modifier in thing.modifiers:
        is_effect = is_outline(modifier) or modifier.type in SIMULATIONS
        if modifier.type == "ARMATURE":
            modifier.show_viewport |= modifier.show_render
        else:
            modifier.show_viewport = modifier.show_render and (with_effects or not is_effect)


def _skinning(thing: Object, armature: Object) -> list[bpy.types.ArmatureModifier]:
    """One that is switched off still counts, unless another does its work."""
    every = skinning_of(thing, armature)
    return [each for each in every if each.show_viewport] or every[:1]
