"""Body plans as skeletons and armatures, with names, rolls, tails and transforms of every kind."""

import itertools
import re
from dataclasses import dataclass
from random import Random

import numpy as np
from body_plans import Plan, biped
from creature_parts import Creature

from c4c_blender.engine.body.skeleton import Bone, Skeleton

ROTATION_MODES = ("QUATERNION", "AXIS_ANGLE", "XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX")
LIMB_PARTS = [
    name + side
    for name in ("arm", "forearm", "hand", "leg", "shin", "foot")
    for side in (".L", ".R")
]
_NO_PART = re.compile("ik|pole|rib|cape|skirt|sword|dorsal|antenna|palp")
_STEMS = "hips|torso|neck|head|collar|arm|forearm|hand|leg|shin|foot|toe"
# For each convention: how it writes a name, its two sides, and its word for each of the stems.
CONVENTIONS = {
    "mixamo": ("mixamorig:{side}{word}{number}", ("Left", "Right"),
               "Hips Spine Neck Head Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase"),
    "unreal": ("{word}{number}{side}", ("_l", "_r"),
               "pelvis spine_0 neck_0 head clavicle upperarm lowerarm hand thigh calf foot ball"),
    "vrm": ("J_Bip_{side}{word}{number}", ("L_", "R_"),
            "Hips Spine Neck Head Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot ToeBase"),
    "character creator": ("CC_Base_{side}{word}{number}", ("L_", "R_"),
                          "Hip Spine0 NeckTwist0 Head Clavicle Upperarm Forearm Hand Thigh Calf "
                          "Foot ToeBase"),
    "german": ("{word}{number}{side}", (".links", ".rechts"),
               "Hüfte Rumpf Hals Kopf Schulter Oberarm Unterarm Hand Oberschenkel Unterschenkel "
               "Fuß Zehe"),
    "japanese": ("{side}{word}{number}", ("左", "右"),
                 "下半身 上半身 首 頭 肩 腕 ひじ 手首 足 ひざ 足首 つま先"),
}  # fmt: skip
NAMINGS = (*CONVENTIONS, "random", "random", "random", "shuffled", "sides swapped")


@dataclass
class Made:
    skeleton: Skeleton
    names: dict[str, str]  # from a piece's key
    axes: np.ndarray  # from the plan's space to the armature's, as a rotation
    legs: int
    plan: Plan | None = None


def names_for(plan, naming, random):
    if naming == "random":
        letters = "bcdgkqvxz0123456789é'\"\\ "
        return {
            key: f"{''.join(random.choices(letters, k=5))}{number}"
            for number, key in enumerate(plan.pieces)
        }
    pattern, sides, words = CONVENTIONS.get(naming, CONVENTIONS["mixamo"])
    sides = sides[::-1] if naming == "sides swapped" else sides
    words = dict(zip(_STEMS.split("|"), words.split(), strict=True))
    names = []
    for key in plan.pieces:
        stem, rest, side = re.fullmatch(r"([a-z]+)(.*?)(\.[LR])?", key).groups()
        word = words.get(stem, stem.capitalize())
        side = "" if side is None else sides[side == ".R"]
        names.append(pattern.format(side=side, word=word, number=rest.replace(" ", "_")))
    if naming == "shuffled":
        random.shuffle(names)
    return dict(zip(plan.pieces, names, strict=True))


def turn(axis, degrees):
    x, y, z = np.array(axis) / np.linalg.norm(axis)
    cross, angle = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]]), np.radians(degrees)
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross


def _frame(head, tail, roll):
    along = (tail - head) / np.linalg.norm(tail - head)
    across = np.cross(along, (0.3, 0.5, 0.8))
    across = turn(along, roll) @ across / np.linalg.norm(across)
    frame = np.eye(4)
    frame[:3] = np.array([across, along, np.cross(across, along), head]).T
    return frame


def skin_of(piece):
    frame = _frame(piece.head, piece.tail, 0)[:3]
    ring = [frame[:, 0] * x + frame[:, 2] * z for x, z in ((1, 0), (0, 1), (-1, 0), (0, -1))]
    ends = itertools.product((piece.head, piece.tail), ring)
    points = np.array([end + piece.girth * out for end, out in ends])
    points[:, 2] = np.maximum(points[:, 2], 0)
    return points if piece.girth else points[:0]


def make(plan, random, naming="random", skinned=True, stray_tails=False, transformed=True):
    """The plan as someone else's rig. It always stands upright in the world."""
    axes, size, to_world = np.eye(3), 1.0, np.eye(4)
    if transformed:
        yaw = turn((0, 0, 1), random.choice((0, 180, 90, random.uniform(0, 360))))
        lying = turn((1, 0, 0), random.choice((0, 0, 90, -90)))
        axes, size = lying @ yaw, 10 ** random.uniform(-2, 2)
        stand = turn((0, 0, 1), random.choice((0, random.uniform(0, 360)))) @ lying.T
        to_world[:3, :3] = stand * random.choice((1 / size, 1, 10 ** random.uniform(-2, 2)))
        to_world[:3, 3] = np.abs(to_world[:3, :3]).max() * size * random.uniform(-3, 3)
    names = names_for(plan, naming, random)
    bones = []
    for piece in plan.pieces.values():
        head, tail = (axes @ point * size for point in (piece.head, piece.tail))
        if stray_tails:
            tail = head + np.array([random.gauss(0, 0.1) for _ in range(3)]) * size
        bones.append(
            Bone(
                names[piece.key],
                names.get(piece.parent),
                _frame(head, tail, random.uniform(0, 360)),
                float(np.linalg.norm(tail - head)),
                random.choice(ROTATION_MODES),
                skin=(skin_of(piece) @ axes.T * size)[: None if skinned else 0],
            )
        )
    return Made(Skeleton(tuple(bones), to_world), names, axes, plan.legs, plan)


def seeded(body, seed, **fixed):
    random = Random(seed)
    choices = {
        "naming": random.choice(NAMINGS),
        "skinned": random.random() < 0.6,
        "stray_tails": random.random() < 0.4,
    }
    plan = body(random, plain=fixed.pop("plain", False))
    return make(plan, random, **{**choices, **fixed})


def plain_biped(naming="mixamo", root=True):
    """An upright person with collar bones, fingers and toes, and no twist bones."""
    wanted, unwanted = {"collar.L", "finger a.L", "toe.L"}, {"leg twist.L"}
    (wanted if root else unwanted).add("root")
    plan = next(
        plan
        for plan in (biped(Random(seed), plain=True) for seed in itertools.count())
        if plan.pieces.keys() & (wanted | unwanted) == wanted
        and plan.pieces["foot.L"].parent == "shin.L"
    )
    return make(plan, Random(0), naming, transformed=False)


def mismatches(made, bone_map):
    """What the map has wrong."""
    keys = {name: key for key, name in made.names.items()}
    found = {part: [keys[name] for name in names] for part, names in bone_map.parts.items()}
    if isinstance(made.plan, Creature):
        wrong = _creature_mismatches(made.plan, found)
        if not made.legs and bone_map.travel != made.plan.travel:
            wrong["travel"] = bone_map.travel
    else:
        parts = (*LIMB_PARTS, "tail")
        wanted = [part for part in (*parts, "hips", "root", "torso") if part in made.names]
        wrong = {part: found.get(part) for part in wanted if found.get(part, [None])[0] != part}
        wrong |= {part: found[part] for part in parts if part in found.keys() - wanted}
    if "head" not in found.get("head", [])[-2:]:
        wrong["head"] = found.get("head")
    if bone_map.legs != made.legs:
        wrong["legs"] = bone_map.legs
    for name, way in (("forward", (0, -1, 0)), ("up", (0, 0, 1))):
        if np.dot(getattr(bone_map, name), made.axes @ way) < np.cos(np.radians(2.1)):
            wrong[name] = (made.axes.T @ getattr(bone_map, name)).round(2).tolist()
    return wrong


def _creature_mismatches(plan, found):
    # With no legs, nothing marks where the trunk ends and the tail starts.
    trunk = "|hips|torso|tail" if plan.legs else ""
    pattern = rf"root{trunk}|(arm|forearm|hand|leg|shin|foot|wing|fin)\d*\.[LR]"
    wrong = {}
    for part in (it for it in plan.pieces | found if re.fullmatch(pattern, it)):
        right = {part if part in plan.pieces else None, *plan.also.get(part, ())}
        bones = found.get(part, [])
        if (bones or [None])[0] not in right or any(_NO_PART.match(it) for it in bones):
            wrong[part] = found.get(part)
    spine = found.get("tail", [])[::-1]
    spine += [key for part in ("hips", "torso", "head") for key in found.get(part, [])]
    if [key for key in spine if not key.startswith(("end", "lobe"))] != plan.spine:
        wrong["spine"] = spine
    return wrong


def build(made, name="Theirs", connect=False):
    """The rig in Blender's scene, with a mesh if it has skin."""
    import bpy
    from mathutils import Matrix

    armature = bpy.data.objects.new(name, bpy.data.armatures.new(name))
    bpy.context.scene.collection.objects.link(armature)
    bpy.context.view_layer.objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    edit_bones = armature.data.edit_bones
    for bone in made.skeleton.bones:
        new = edit_bones.new(bone.name)
        new.tail = (0, bone.length, 0)
        new.matrix = Matrix(bone.rest.tolist())
        new.parent = edit_bones[bone.parent] if bone.parent else None
        touches = new.parent and (new.parent.tail - new.head).length < 1e-4 * bone.length
        new.use_connect = bool(connect and touches)
    bpy.ops.object.mode_set(mode="OBJECT")
    for bone in made.skeleton.bones:
        armature.pose.bones[bone.name].rotation_mode = bone.rotation_mode
    armature.matrix_world = Matrix(made.skeleton.to_world.tolist())
    if any(len(bone.skin) for bone in made.skeleton.bones):
        add_mesh(armature, {bone.name: bone.skin for bone in made.skeleton.bones if len(bone.skin)})
    bpy.context.view_layer.update()
    return armature


def add_mesh(armature, skins):
    """A tube for each bone, from its eight points."""
    import bpy

    mesh = bpy.data.objects.new(f"{armature.name} skin", bpy.data.meshes.new(armature.name))
    points = np.concatenate(list(skins.values()))
    faces = [
        [start + corner for corner in (side, (side + 1) % 4, 4 + (side + 1) % 4, 4 + side)]
        for start in range(0, len(points), 8)
        for side in range(4)
    ]
    mesh.data.from_pydata(points.tolist(), [], faces)
    for start, name in zip(itertools.count(0, 8), skins):
        mesh.vertex_groups.new(name=name).add(range(start, start + 8), 1.0, "REPLACE")
    mesh.parent = armature
    mesh.modifiers.new("Armature", "ARMATURE").object = armature
    bpy.context.scene.collection.objects.link(mesh)
