"""A rig in Blender whose skin is filmed in our moves or in its own, and judged."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from random import Random

import bpy
import numpy as np
import skin_checks as checks
from body_plans import Piece
from creature_plans import CREATURES
from evaluated import go_to
from made_rigs import add_mesh, build, make, skin_of
from one_bake import bake
from playing import named

from c4c_blender.engine.body.pose import PoseOptions
from c4c_blender.engine.playback.mix import Cue
from c4c_blender.engine.problems import InputError
from c4c_blender.scene.actions import assign

FPS = 24
MOST_FRAMES = 48


@dataclass(frozen=True)
class Truth:
    """What we know of a rig without the matcher. The texts are patterns for names of bones."""

    legs: int
    hip_joints: str = ""
    sit: tuple[float, float] | None = None  # the hip joint's height, where it is known
    travel: str = ""  # the move by which a body with no legs gets about
    wings: str = ""
    hands: str = ""  # with what they hold
    solids: str = ""  # the head and the trunk
    squashes: bool = False
    stands_in: str = ""  # a clip of its own, where the rest pose does not stand


class Filmed:
    def __init__(self, armature, truth, axes=None, keys=None):
        """`axes` turns the world so that the rig faces -Y, and `keys` renames its bones."""
        self.armature, self.truth, self.keys = armature, truth, keys or {}
        self.meshes = [it for it in bpy.context.scene.objects if _is_skin(it, armature)]
        self.own_action = armature.animation_data and armature.animation_data.action
        self.own_pose = {bone: bone.matrix_basis.copy() for bone in armature.pose.bones}
        self.axes, self.origin, self.height = np.eye(3) if axes is None else axes, 0.0, 1.0
        if truth.stands_in:
            skin, hips = (it[0] for it in self.own(truth.stands_in, 1))
        else:
            armature.data.pose_position = "REST"
            skin, hips = (it[0] for it in self._film([1]))
            armature.data.pose_position = "POSE"
        floor = skin[:, 2].min()
        if truth.travel == "slither":  # its belly, as an open jaw may hang lower
            floor = skin[skin[:, 1] > np.quantile(skin[:, 1], [0, 1]).mean(), 2].min()
        if not truth.legs:  # it may float above its origin
            floor = min(floor, armature.matrix_world.translation.z)
        self.origin, self.height = np.array([0, 0, floor]), skin[:, 2].max() - floor
        self.standing, self.hips = ((it - self.origin) / self.height for it in (skin, hips))

    def ours(self, move, most=MOST_FRAMES, fps=FPS):
        """The skin and the hip joints over a move of the library."""
        cues = [Cue(named(move))]
        baked = bake(self.armature, cues, options=PoseOptions("keep"), fps=Fraction(fps))
        frames = 1 + baked.clip.times * fps
        film = self._film(frames[np.unique(np.linspace(0, len(frames) - 1, most).astype(int))])
        self._restore()
        bpy.data.actions.remove(baked.action)
        return film

    def own(self, clip, count=25):
        action = next(it for it in bpy.data.actions if re.search(rf"(^|[|_]){clip}$", it.name))
        assign(self.armature, action)
        film = self._film(np.linspace(*action.frame_range, count))
        self._restore()
        return film

    def _restore(self):
        if self.own_action:
            assign(self.armature, self.own_action)
        else:
            self.armature.animation_data.action = None
        for bone, basis in self.own_pose.items():
            bone.matrix_basis = basis

    def _film(self, frames):
        joints = [it for it in self.armature.pose.bones if self._is(it.name, self.truth.hip_joints)]
        skins, hips = [], []
        for frame in frames:
            go_to(bpy, frame)
            skins.append(np.concatenate([_points(it) for it in self._shown()]))
            hips.append(
                np.reshape([self.armature.matrix_world @ it.head for it in joints], (-1, 3))
            )
        return [(np.array(it) @ self.axes.T - self.origin) / self.height for it in (skins, hips)]

    def _shown(self):
        graph = bpy.context.evaluated_depsgraph_get()
        return [mesh.evaluated_get(graph) for mesh in self.meshes]

    def _is(self, bone, pattern):
        return bool(pattern and re.fullmatch(pattern, self.keys.get(bone, bone)))

    @cached_property
    def _owners(self):
        """For each vertex, the bone that moves it most, or the rigid piece that it is part of."""
        return np.array([name for mesh in self._shown() for name in _owners_in(mesh)])

    def pieces(self, pattern):
        names = (it for it in np.unique(self._owners) if self._is(it, pattern))
        return [np.flatnonzero(self._owners == name) for name in names]

    def edges(self, pattern):
        starts = np.cumsum([0] + [len(mesh.data.vertices) for mesh in self._shown()])
        pairs = zip(starts, self._shown(), strict=False)
        edges = np.array([np.add(it.vertices, at) for at, mesh in pairs for it in mesh.data.edges])
        return edges[np.isin(edges, np.concatenate(self.pieces(pattern))).all(axis=1)]

    @cached_property
    def feet(self):
        return checks.find_feet(self.standing, self.truth.legs)

    def verdicts(self):
        """Every check that suits this body, as {"move: check": verdict}."""
        truth, found = self.truth, {}
        moves = ["idle", "walk", "run", "jump", "sit_down", "knock_out"]
        moves += filter(None, (truth.travel, truth.wings and "fly", truth.hands and "wave_hello"))
        for move in moves:
            try:
                film, hips = self.ours(move, 12 if move == "idle" else MOST_FRAMES)
            except InputError as error:
                found[f"{move}: bake"] = checks.Verdict(False, str(error).splitlines()[0])
                continue
            found |= {f"{move}: {name}": it for name, it in self.judge(move, film, hips)}
        return found

    def judge(self, move, film, hips):
        truth, standing = self.truth, self.standing
        yield "floor", checks.above_the_floor(film)
        if truth.legs and move in ("walk", "run"):
            yield "steps", checks.feet_step(film, self.feet)
        if truth.legs >= 6 and move == "walk":
            yield "support", checks.support_alternates(film, self.feet)
        if truth.legs and move == "sit_down":
            feet = np.isin(self._owners, self._owners[np.concatenate(self.feet)])
            seat, hip = checks.find_seat(standing, self.hips, feet), hips[-1, :, 2].mean()
            stood = self.hips[:, 2].mean()
            if checks.is_slung(standing, self.feet):
                seat = checks.find_belly(standing, self.feet)
            yield "rests", checks.sits(film[-1], seat, hip, stood, truth.legs, truth.sit)
        if truth.legs >= 4 and move == "sit_down":
            yield "paws", checks.touch_the_floor(film[-1:], self.feet[:: truth.legs // 2])
        if truth.legs and move == "idle":
            yield "stands", checks.touch_the_floor(film, self.feet)
        if (truth.legs and move == "knock_out") or move == "slither":
            yield "lies", checks.touch_the_floor(film[-1:], [slice(None)])
        if truth.travel and move in (truth.travel, "walk"):
            yield "bends", checks.bends(film, standing, sideways=truth.travel == "slither")
        if truth.wings and move in ("fly", "idle"):
            check = checks.wings_beat if move == "fly" else checks.wings_folded
            yield "wings", check(film, standing, np.concatenate(self.pieces(truth.wings)))
        if truth.hands and move in ("run", "wave_hello"):
            solids = self.pieces(truth.solids)
            yield "hands", checks.stays_out(film, self.edges(truth.hands), solids)
        if truth.squashes and move == "jump":
            yield "squash", checks.squashes(film, standing, self.pieces(truth.solids))


def _is_skin(thing, armature):
    deformed = any(getattr(it, "object", None) == armature for it in thing.modifiers)
    return thing.type == "MESH" and (deformed or thing in armature.children_recursive)


def _points(shown):
    local = np.empty(3 * len(shown.data.vertices), np.float32)
    shown.data.attributes["position"].data.foreach_get("vector", local)
    matrix = np.array(shown.matrix_world)
    return local.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]


def _owners_in(mesh):
    names = mesh.original.vertex_groups.keys()
    for vertex in mesh.data.vertices:
        most = max(vertex.groups, key=lambda it: it.weight, default=None)
        yield names[most.group] if most else mesh.name


def truth_of(plan):
    armed = "sword" in plan.pieces
    return Truth(
        plan.legs,
        r"leg\.[LR]",
        travel="" if plan.legs else plan.travel,
        wings="(wing|rib).*" * ("wing.L" in plan.pieces),
        hands=r"sword|hand\.[LR]" * armed,
        solids="head|hips|torso.*",
    )


def filmed_creature(kind, seed):
    """A generated creature with scrambled names and rolls, turned and scaled."""
    random = Random(f"{kind} {seed}")
    plan = CREATURES[kind](random)
    made = make(plan, random, stray_tails=random.random() < 0.3)
    armature = build(made, connect=random.random() < 0.5)
    axes = (made.skeleton.to_world[:3, :3] @ made.axes).T
    keys = {name: key for key, name in made.names.items()}
    return Filmed(armature, truth_of(plan), axes / np.linalg.norm(axes[0]), keys)


def generated_by_rigify(kind):
    """Rigify's rig from one of its templates, with a tube of skin on each bone that deforms."""
    bpy.ops.preferences.addon_enable(module="rigify")
    getattr(bpy.ops.object, f"armature_{kind}_metarig_add")()
    bpy.ops.pose.rigify_generate()
    bpy.ops.preferences.addon_disable(module="rigify")
    rig = bpy.data.objects["rig"]
    bones = (it for it in rig.data.bones if it.use_deform)
    ends = {it: map(np.array, (it.head_local, it.tail_local)) for it in bones}
    add_mesh(rig, {it.name: skin_of(Piece("", None, *ends[it], it.length / 4)) for it in ends})
    return rig
