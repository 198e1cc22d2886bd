"""Matching, on generated skeletons whose right answer is known."""

import itertools
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from body_plans import SIDES, Plan, biped, legless, quadruped
from made_rigs import CONVENTIONS, make, mismatches, seeded, turn

from c4c_blender.engine.body.matching.match import match_bones
from c4c_blender.engine.body.matching.names import role_of, side_of
from c4c_blender.engine.body.matching.parts import misfits
from c4c_blender.engine.body.matching.shape_keys import match_shape_keys
from c4c_blender.engine.body.rig import build_rig
from c4c_blender.engine.cast.characters import character_names, model_of


def matched(plan, **options):
    """The map, with the plan's keys for bone names."""
    made = make(plan, Random(1), **options)
    keys = {name: key for key, name in made.names.items()}
    bone_map = match_bones(made.skeleton)
    parts = {part: [keys[name] for name in names] for part, names in bone_map.parts.items()}
    riders = {keys[bone]: keys[host] for bone, host in bone_map.riders.items()}
    forward = (made.axes.T @ bone_map.forward).round(1).tolist()
    return replace(bone_map, parts=parts, riders=riders, forward=forward)


@pytest.mark.parametrize(("body", "count"), [(biped, 150), (quadruped, 80), (legless, 30)])
def test_random_rigs_are_matched(body, count):
    rigs = {seed: seeded(body, seed) for seed in range(count)}
    wrong = {seed: mismatches(made, match_bones(made.skeleton)) for seed, made in rigs.items()}
    assert {seed: parts for seed, parts in wrong.items() if parts} == {}


@pytest.mark.parametrize("naming", [*CONVENTIONS, "sides swapped", "shuffled"])
def test_every_naming_gives_the_same_body(naming):
    for seed in range(500, 504):
        made = seeded(biped, seed, naming=naming)
        assert mismatches(made, match_bones(made.skeleton)) == {}


@pytest.mark.parametrize("body", [biped, quadruped])
@pytest.mark.parametrize(
    ("axis", "degrees"), [("x", 20), ("x", 90), ("x", 180), ("y", 90), ("xy", 70)]
)
def test_an_object_that_is_tilted_or_laid_down_keeps_its_own_up(body, axis, degrees):
    made = seeded(body, 3, transformed=False)
    to_world = np.eye(4)
    to_world[:3, :3] = turn(("x" in axis, "y" in axis, 0.0), degrees)
    assert mismatches(made, match_bones(replace(made.skeleton, to_world=to_world))) == {}


def swing(plan, part, axis, degrees):
    pivot, moved = plan.pieces[part].head, {part}
    for piece in plan.pieces.values():
        if piece.key in (part, part.replace("leg", "foot")) or piece.parent in moved:
            moved.add(piece.key)
            piece.head, piece.tail = (
                pivot + turn(axis, degrees) @ (at - pivot) for at in (piece.head, piece.tail)
            )


@pytest.mark.parametrize(
    "arm", [("forearm.R", (0, 0, -1), -60), ("arm.L", (0, 1, 0), -80)], ids=["bent", "raised"]
)
def test_a_rest_pose_in_mid_stride_still_has_two_sides(arm):
    for seed in range(12):
        plan = biped(Random(seed), plain=True)
        for part, axis, degrees in (("leg.L", (1, 0, 0), -15), ("leg.R", (1, 0, 0), 12), arm):
            swing(plan, part, axis, degrees)
        made = make(plan, Random(seed), transformed=False)
        assert mismatches(made, match_bones(made.skeleton)) == {}


def test_hair_that_is_called_a_tail_is_not_one():
    plan = biped(Random(4), plain=True)
    nape = plan.pieces["head"].head + np.array([0, 0.1, 0.1])
    plan.run("tail", "head", nape, nape + np.array([0, 0.05, -0.2]), 3, 0.02)
    assert "tail" not in matched(plan, naming="mixamo").parts


@pytest.mark.parametrize("skinned", [True, False])
def test_bones_with_no_parents_at_all_are_joined_up(skinned):
    plan = biped(Random(4), plain=True)
    for piece in plan.pieces.values():
        if piece.key.startswith(("leg.", "shin.", "foot.", "forearm.", "hand.")):
            piece.parent = None
    if not skinned:  # only skin shows where a thigh belongs
        plan.pieces["leg.L"].parent = plan.pieces["leg.R"].parent = "hips"
    found = matched(plan, skinned=skinned)
    for part in ("leg.L", "shin.L", "foot.R", "forearm.R", "hand.L"):
        assert found.parts[part][0] == part


def test_a_loose_piece_that_plays_no_part_rides_on_the_nearest_bone():
    plan = biped(Random(4), plain=True)
    head = plan.pieces["head"]
    plan.add("hat", None, head.tail, head.tail + np.array([0, 0, 0.08]), 0.05)
    assert matched(plan, naming="mixamo").riders == {"hat": "head"}


def test_limbs_of_one_bone_each():
    plan = Plan(2)
    plan.add("hips", None, (0, 0, 0.75), (0, 0, 1.5), 0.2)
    plan.add("head", "hips", (0, 0, 1.5), (0, 0, 2), 0.25)
    for side, x in SIDES:
        plan.add("arm" + side, "hips", (x * 0.37, 0, 1.45), (x * 0.37, 0, 0.75), 0.12)
        plan.add("leg" + side, "hips", (x * 0.12, 0, 0.75), (x * 0.12, 0, 0), 0.12)
    found = matched(plan, transformed=False)
    assert (found.legs, found.parts) == (2, {key: [key] for key in plan.pieces})


def test_thighs_on_the_spine_and_collars_on_the_neck_as_in_3ds_max():
    plans = (biped(Random(seed), plain=True) for seed in range(99))
    wanted, unwanted = {"neck", "collar.L", "torso1"}, {"pelvis.L", "neck1"}
    plan = next(it for it in plans if it.pieces.keys() & (wanted | unwanted) == wanted)
    for side, _ in SIDES:
        plan.pieces["leg" + side].parent, plan.pieces["collar" + side].parent = "torso", "neck"
    parts = matched(plan).parts
    assert (parts["hips"], parts["head"][-1], parts["arm.L"][0]) == (["hips"], "head", "arm.L")


def test_small_helpers_round_knees_and_elbows_are_not_fingers():
    for seed in range(8):
        plan = biped(Random(seed), plain=True)
        for key, way in itertools.product(("shin.L", "shin.R", "forearm.L", "forearm.R"), range(4)):
            start = plan.pieces[key].head + 0.03 * np.array([0, np.cos(way), np.sin(way)])
            plan.add(f"bulge{way}{key}", key, start, start + np.array([0, 0, 0.02]), 0.01)
        made = make(plan, Random(seed))
        assert mismatches(made, match_bones(made.skeleton)) == {}


@pytest.mark.parametrize("skinned", [True, False])
def test_a_lizard_keeps_its_level_thighs(skinned):
    plan = Plan(4)
    spine = np.linspace((0, 0.4, 0.22), (0, -0.8, 0.24), 6)
    plan.chain(["hips", "torso", "torso1", "neck", "head"], None, spine, 0.08)
    plan.run("tail", "hips", (0, 0.5, 0.2), (0, 1.7, 0.06), 6, 0.04)
    limbs = (("leg shin foot", "hips", 0.38, -0.05), ("arm forearm hand", "torso1", -0.28, 0.05))
    for (side, x), (parts, parent, y, bend) in itertools.product(SIDES, limbs):
        points = [(0.1, y, 0.2), (0.33, y + bend, 0.21), (0.37, y, 0.04), (0.4, y - 0.13, 0.02)]
        keys = [part + side for part in parts.split()]
        plan.chain(keys, parent, np.multiply(points, (x, 1, 1)), 0.02)
    found = matched(plan, skinned=skinned).parts
    assert [found[part] for part in ("leg.L", "hand.R")] == [["leg.L"], ["hand.R"]]


def test_an_ape_stands_on_two_legs():
    plan = Plan(2)
    plan.add("hips", None, (0, 0, 0.6), (0, -0.05, 0.8), 0.2)
    plan.add("torso", "hips", (0, -0.05, 0.8), (0, -0.25, 1.35), 0.3)
    plan.add("head", "torso", (0, -0.25, 1.35), (0, -0.3, 1.7), 0.15)
    for side, x in SIDES:
        arm = [
            (x * 0.4, -0.22, 1.3),
            (x * 0.5, -0.2, 0.7),
            (x * 0.5, -0.3, 0.15),
            (x * 0.5, -0.3, 0),
        ]
        leg = [(x * 0.2, 0, 0.6), (x * 0.2, -0.05, 0.35), (x * 0.2, 0, 0.1), (x * 0.2, -0.2, 0.03)]
        plan.chain([name + side for name in ("arm", "forearm", "hand")], "torso", arm, 0.08)
        plan.chain([name + side for name in ("leg", "shin", "foot")], "hips", leg, 0.08)
    found = matched(plan)
    assert (found.legs, found.parts) == (2, {key: [key] for key in plan.pieces})


@pytest.mark.parametrize("skinned", [True, False])
def test_a_snake_that_hangs_from_its_head(skinned):
    plan = Plan(0)
    plan.add("root", None, (0, 0, 0), (0, 0.2, 0))
    plan.add("head", "root", (0, 0, 0.14), (0, -0.2, 0.14), 0.1)
    plan.add("jaw", "head", (0, -0.05, 0.08), (0, -0.2, 0.06), 0.03)
    plan.run("spine", "head", (0, 0.05, 0.1), (0, 3, 0.08), 12, 0.06)
    found = matched(plan, skinned=skinned)
    assert (found.legs, found.forward, found.parts["head"]) == (0, [0, -1, 0], ["head"])
    assert found.parts["tail"][-1] == "spine11"


@pytest.mark.parametrize("name", character_names())
def test_our_own_cast_is_matched_as_it_was_designed(name):
    model = model_of(name)
    found = match_bones(model.skeleton)
    assert (found.legs, found.forward) == (model.bone_map.legs, (0, -1, 0))
    assert found.parts == dict(model.bone_map.parts)


def test_any_heap_of_bones_gets_a_map_that_can_be_used():
    for seed in range(120):
        random, plan = Random(seed), Plan(0)
        grid = random.choice((1, 2, 1000))  # a coarse one makes bones coincide
        for number in range(random.choice((1, 2, 3, 8, 25))):
            head = np.array([random.randint(-grid, grid) / grid for _ in range(3)])
            parent = random.choice([None, *plan.pieces])
            plan.add(f"bone{number}", parent, head, head + 0.2, random.choice((0, 0.05)))
        skeleton = make(plan, random, skinned=seed % 2 == 0).skeleton
        bone_map = match_bones(skeleton)
        assert list(misfits(bone_map, [bone.name for bone in skeleton.bones])) == [], seed
        assert np.isfinite(build_rig(skeleton, bone_map).to_armature).all(), seed


@pytest.mark.parametrize(
    ("name", "role", "side"),
    [
        ("mixamorig1:LeftUpLeg", "thigh", 1),
        ("mixamorig:RightHandIndex1", "digit", -1),
        ("Bip01 L Calf", "shin", 1),
        ("CC_Base_NeckTwist01", "neck", 0),
        ("CC_Base_R_ForearmTwist02", "twist", -1),
        ("J_Sec_L_SkirtFront", "loose", 1),
        ("ik_foot_l", "control", 1),
        ("lShldrBend", "upper_arm", 1),
        ("leftforearm", "forearm", 1),
        ("Avant-bras.Droit", "forearm", -1),
        ("Ponytail_03", "loose", 0),
        ("左手首", "hand", 1),
        ("右足ＩＫ", "control", -1),
        ("Голень.лев", "shin", 1),
        ("Bone.014", "", 0),
    ],
)
def test_what_a_name_says(name, role, side):
    assert (role_of(name), side_of(name)) == (role, side)


@pytest.mark.parametrize(
    ("keys", "signal", "wanted"),
    [
        (["Blink", "Blink_L", "Blink_R"], "blink", ["Blink"]),
        (["eyeBlinkLeft", "eyeBlinkRight", "jawOpen"], "blink", ["eyeBlinkLeft", "eyeBlinkRight"]),
        (["Eye_Blink_L", "Eye_Blink_R"], "blink", ["Eye_Blink_L", "Eye_Blink_R"]),
        (["A14_Eye_Blink_Left"], "blink", ["A14_Eye_Blink_Left"]),
        (["Face.M_F00_000_00_Fcl_EYE_Close"], "blink", ["Face.M_F00_000_00_Fcl_EYE_Close"]),
        (["blendShape1.jawOpen", "viseme_aa"], "mouth", ["blendShape1.jawOpen"]),
        (["Fcl_MTH_A", "Fcl_MTH_Angry"], "mouth", ["Fcl_MTH_A"]),
        (["あ", "まばたき"], "mouth", ["あ"]),
        (["A01", "Key 1", "Muscle"], "mouth", []),
        (["Fcl_ALL_Joy"], "look:happy", ["Fcl_ALL_Joy"]),
        (["mouthSmile.L", "mouthSmile.R"], "look:happy", ["mouthSmile.L", "mouthSmile.R"]),
    ],
)
def test_shape_keys_with_the_usual_names(keys, signal, wanted):
    assert [each.key for each in match_shape_keys("Face", keys) if each.signal == signal] == wanted
