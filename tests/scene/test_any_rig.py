"""Moves on other people's rigs, judged by what Blender evaluates."""

from random import Random

import numpy as np
import pytest
from body_plans import biped, legless, quadruped
from evaluated import go_to, joints, vertices
from made_rigs import LIMB_PARTS, build, make, plain_biped, seeded
from performances import to_world
from playing import move_of
from retargeting import assert_sits_on_four_legs, assert_sits_on_two_legs, play

import c4c_blender
from c4c_blender.engine.problems import InputError
from c4c_blender.scene.rigs.files import load_rig_file
from c4c_blender.scene.rigs.reading import read_rig

# Each file's legs, and its bones for the hips, the head, the left hand or forearm and left foot.
SHARED = {
    "m2m_human_male": (2, "pelvis", "head", "hand_l", "foot_l"),
    "mannequiny": (2, "pelvis", "head", "hand.l", "foot.l"),
    "kaykit_knight": (2, "hips", "head", "wrist.l", "foot.l"),
    "robot_expressive": (2, "Body", "Head", "LowerArm.L", "Foot.L"),
    "m2m_dog": (4, "Hips", "Head", "Front_Leg_Ankle_L", "Back_Leg_Foot_L"),
    "khronos_fox": (4, "b_Hip_01", "b_Head_05", "b_LeftHand_011", "b_LeftFoot02_018"),
    "m2m_snake": (0, "neck", "head", None, None),
}
LEANING = move_of("glide rot 12, dx 30, torso 20, left arm 60, left leg 30, head 15 over 0.2 s")


def limbs_of(made):
    return {part: made.names[part] for part in LIMB_PARTS if part in made.names}


@pytest.mark.parametrize("seed", [pytest.param(0, marks=pytest.mark.every_version), *range(1, 16)])
def test_a_random_biped_sits_on_still_feet(blender, seed):
    made = seeded(biped, seed)
    played = play(blender, build(made, connect=seed % 2), "sit_down", limbs_of(made))
    assert_sits_on_two_legs(played)
    assert played.off_the_pose() < 1e-3
    for side in (".L", ".R"):  # from a T or an A, the arms come down
        arm = played.at["hand" + side][0] - played.at["arm" + side][0]
        assert -arm[2] > 0.8 * np.linalg.norm(arm)


@pytest.mark.parametrize("seed", range(10))
def test_a_random_quadruped_sits_with_its_paws_and_tail_above_the_floor(blender, seed):
    made = seeded(quadruped, seed, skinned=True)
    armature = build(made, connect=seed % 2)
    played = play(blender, armature, "sit_down", limbs_of(made))
    assert_sits_on_four_legs(played)
    skinned = [
        key for key, name in made.names.items() if name in armature.children[0].vertex_groups
    ]
    watched = np.repeat([key.startswith(("tail", "hand", "toe hand")) for key in skinned], 8)
    floor = vertices(blender, armature, 1)[:, 2].min()
    lowest = min(vertices(blender, armature, at)[watched, 2].min() for at in played.frames)
    assert lowest - floor > -0.005 * played.height


def test_with_no_mesh_the_tip_of_a_tail_stays_above_the_floor(blender):
    plan = quadruped(Random(0))
    plan.pieces = {key: piece for key, piece in plan.pieces.items() if not key.startswith("tail")}
    rump = plan.pieces["hips"].head
    plan.run("tail", "hips", rump + np.array([0, 0.1, 0]), rump * (1, 2, 0.3), 2, 0.0)
    armature = build(make(plan, Random(0), "mixamo", skinned=False, transformed=False))
    played = play(blender, armature, "sit_down", step=4)
    for frame in played.frames:
        go_to(blender, frame)
        tips = [bone.tail.z for bone in armature.pose.bones if not bone.children]
        assert min(tips) > -0.005 * played.height


@pytest.mark.parametrize("carries_the_body", [False, True])
def test_a_tail_that_is_built_from_its_tip_stays_joined_and_off_the_floor(
    blender, carries_the_body
):
    plan = quadruped(Random(0))
    body = {key: it for key, it in plan.pieces.items() if not key.startswith(("tail", "root"))}
    plan.pieces, rump = {}, body["hips"].head
    last = plan.run("tail", None, rump + np.array([0, 1.0, -0.1]), rump, 4, 0.03)
    body["hips"].parent = last if carries_the_body else None
    plan.pieces |= body
    made = make(plan, Random(0), transformed=False)
    armature = build(made, connect=True)
    played = play(blender, armature, "sit_down", step=4)
    assert played.baked.rig.bone_map.parts["tail"][0] == made.names[last]
    assert_sits_on_four_legs(played)
    assert vertices(blender, armature, played.frames[-1])[:, 2].min() > -0.02 * played.height
    bones = armature.pose.bones
    gap = bones[made.names[last]].tail - bones[made.names["hips"]].head
    assert gap.length < 0.02 * played.height


def test_a_ghost_waves_its_right_hand_whatever_the_names_say(blender):
    made = seeded(legless, 1, naming="sides swapped")
    played = play(blender, build(made), "wave_hello", limbs_of(made))
    assert played.drift("hand.R") > 3 * played.drift("hand.L")


@pytest.mark.parametrize("name", SHARED)
def test_a_shared_rig_is_matched_and_sits(blender, shared, name):
    armature = load_rig_file(shared / "rigs" / f"{name}.glb")
    played = play(blender, armature, "sit_down")
    bone_map = played.baked.rig.bone_map
    ends = (("hips",), ("head",), ("hand.L", "forearm.L"), ("foot.L",))
    found = [
        next((bone_map.parts[it][-1] for it in end if it in bone_map.parts), None) for end in ends
    ]
    assert (bone_map.legs, *found) == SHARED[name]
    assert played.forward == pytest.approx([0, -1, 0], abs=1e-4)
    assert played.off_the_pose() < 1e-3
    if bone_map.legs == 2:
        assert abs(vertices(blender, armature, 1)[:, 2].min()) < 0.05 * played.height
        assert_sits_on_two_legs(played)
        return
    if bone_map.legs == 4:
        assert_sits_on_four_legs(played)
    lowest = min(vertices(blender, armature, frame)[:, 2].min() for frame in played.frames)
    assert lowest - to_world(played.baked.rig)[2, 3] > -0.025 * played.height


def test_the_robot_faces_forward_even_as_blender_imports_it(blender, shared):
    blender.ops.import_scene.gltf(filepath=str(shared / "rigs/robot_expressive.glb"))
    played = play(blender, blender.data.objects["RobotArmature"], "sit_down")
    assert played.forward == pytest.approx([0, -1, 0], abs=1e-4)
    assert_sits_on_two_legs(played)
    assert "left hand, right hand" in str(played.baked.warnings[0])


def test_a_rig_under_a_turned_and_scaled_parent(blender):
    made = plain_biped()
    armature, parent = build(made), blender.data.objects.new("Parent", None)
    blender.context.scene.collection.objects.link(parent)
    parent.rotation_euler, parent.scale, parent.location = (0, 0, 2.0), (0.01,) * 3, (3, 4, 5)
    armature.parent = parent
    played = play(blender, armature, "sit_down", limbs_of(made))
    assert played.forward == pytest.approx([np.sin(2.0), -np.cos(2.0), 0], abs=1e-4)
    assert_sits_on_two_legs(played)


@pytest.mark.parametrize(
    ("flag", "value"),
    [("use_inherit_rotation", False), ("use_local_location", False), ("inherit_scale", "NONE")],
)
@pytest.mark.parametrize("move", [LEANING, "jump"], ids=["lean", "jump"])
def test_bones_that_do_not_inherit_as_usual(blender, flag, value, move):
    made = plain_biped()
    armature = build(made)
    for bone in armature.data.bones:
        setattr(bone, flag, value)
    assert play(blender, armature, move).off_the_pose() < 1e-4


@pytest.mark.parametrize("rise", [0.0, 0.9])
def test_a_sunken_rest_pose_is_lifted_only_if_its_own_pose_lifts_it(blender, rise):
    made = plain_biped()
    for bone in made.skeleton.bones:
        bone.rest[2, 3] -= 0.9
        bone.skin[:, 2] -= 0.9
    armature = build(made)
    root = armature.pose.bones[made.names["root"]]
    root.location = np.array(root.bone.matrix_local)[2, :3] * rise
    for _ in range(2):
        played = play(blender, armature, "sit_down")
        assert vertices(blender, armature, 1)[:, 2].min() == pytest.approx(rise - 0.9, abs=0.01)
        assert played.off_the_pose() < 1e-4


def test_hips_that_are_connected_to_the_root_still_sit(blender):
    made = plain_biped()
    armature = build(made)
    blender.ops.object.mode_set(mode="EDIT")
    hips = armature.data.edit_bones[made.names["hips"]]
    hips.parent.tail, hips.use_connect = hips.head, True
    blender.ops.object.mode_set(mode="OBJECT")
    assert_sits_on_two_legs(play(blender, armature, "sit_down"))


def test_with_no_root_bone_a_squash_keeps_the_feet_planted(blender):
    made = plain_biped(root=False)
    crouch = (
        "set left foot planted 1, right foot planted 1\nglide sy 0.8, dy 30, hips -25 over 0.3 s"
    )
    played = play(blender, build(made), move_of(crouch), {"foot.L": made.names["foot.L"]})
    assert played.baked.pose.root.scale[-1, 2] == pytest.approx(0.8)
    assert played.off_the_pose() < 0.005  # hips cannot shear, so this one is not exact


def test_a_loose_piece_rides_on_its_host(blender):
    made = plain_biped()
    armature, toe, foot = build(made), made.names["toe.L"], made.names["foot.L"]
    blender.ops.object.mode_set(mode="EDIT")
    armature.data.edit_bones[toe].parent = None
    blender.ops.object.mode_set(mode="OBJECT")
    played = play(blender, armature, LEANING, {"foot.L": foot, "toe": toe})
    assert played.drift("toe") > 0.05
    assert played.stretch("foot.L", "toe") < 1e-5


def test_poses_that_were_left_on_the_rig_do_not_show_but_a_posed_finger_stays(blender):
    wanted = {"collar.L", "toe.L", "finger a.L"}
    made = plain_biped()
    clean, posed = build(made, "Clean"), build(made, "Posed")
    for key in (*wanted, "hips", "shin.L"):
        bone = posed.pose.bones[made.names[key]]
        bone.rotation_euler, bone.rotation_quaternion = (0.5, 0.2, 0.1), (0.9, 0.3, 0.2, 0.1)
        bone.rotation_axis_angle = (0.5, 1, 0, 0)
        bone.location, bone.scale = (0.1, 0, 0), (1.3,) * 3
    for prop in (
        "location",
        "scale",
        "rotation_euler",
        "rotation_quaternion",
        "rotation_axis_angle",
    ):
        posed.pose.bones[made.names["toe.L"]].keyframe_insert(prop, frame=1)
    finger = posed.pose.bones[made.names["finger a.L"]]
    before = finger.matrix_basis.copy()
    for armature in (clean, posed):
        play(blender, armature, "groove")
    names = [name for key, name in made.names.items() if not key.startswith("finger")]
    one, other = (joints(blender, armature, [1, 9], names) for armature in (clean, posed))
    assert max(np.abs(one[name] - other[name]).max() for name in names) < 1e-5
    assert finger.matrix_basis == before


def test_an_armature_held_in_its_rest_position_is_warned_about(blender):
    armature = build(plain_biped())
    armature.data.pose_position = "REST"
    assert [each.code for each in read_rig(armature)[1]] == ["rest-position"]


def test_an_armature_whose_scale_is_not_a_number_is_refused(blender):
    armature = build(plain_biped())
    armature.scale.x = float("nan")
    with pytest.raises(InputError, match="not a number"):
        read_rig(armature)


def test_the_face_goes_to_shape_keys(blender):
    armature = build(plain_biped())
    mesh = armature.children[0]
    for name in ("Basis", "eyeBlinkLeft", "jawOpen", "Surprised", "Muscles"):
        mesh.shape_key_add(name=name).value = 0
    keys = mesh.data.shape_keys.key_blocks
    keys["Muscles"].value = 0.7
    play(blender, armature, move_of("wait 0.5 s\nset blink 1, mouth 0.5\nlook surprised\nwait 1 s"))
    for frame, values in ((1, [0, 0, 0, 0.7]), (30, [1, 0.5, 1, 0.7])):
        go_to(blender, frame)
        assert [key.value for key in keys[1:]] == pytest.approx(values, abs=1e-5)


def test_the_skin_is_read_again_after_an_edit(blender):
    made = plain_biped()
    armature = build(made)
    mesh, height = armature.children[0], read_rig(armature)[0].height
    top = max(mesh.data.vertices, key=lambda vertex: vertex.co.z)
    top.co.z += 0.5
    assert read_rig(armature)[0].height == pytest.approx(height + 0.5, abs=1e-5)
    mesh.vertex_groups[made.names["head"]].remove(range(len(mesh.data.vertices)))
    assert (
        len(
            {bone.name: bone.skin for bone in read_rig(armature)[0].skeleton.bones}[
                made.names["head"]
            ]
        )
        == 0
    )


def test_half_a_mesh_under_a_mirror_modifier_has_both_sides(blender):
    made = plain_biped(naming="unreal")
    armature = build(made)
    mesh = armature.children[0]
    for group in mesh.vertex_groups:
        if group.name.endswith("_r"):
            group.remove(range(len(mesh.data.vertices)))
    mesh.modifiers.new("Mirror", "MIRROR")
    links = read_rig(armature)[0].links
    assert links["hand.R"].skin[:, 0].min() == pytest.approx(-links["hand.L"].skin[:, 0].max())


def line_of_bones(blender, count, chained):
    blender.ops.object.armature_add(enter_editmode=True)
    bones = blender.context.object.data.edit_bones
    bone = bones[0]
    for number in range(1, count):
        above, bone = bone, bones.new(f"Bone{number}")
        bone.head, bone.tail = (0, number, 0), (0, number + 1, 0)
        bone.parent = above if chained else None
    blender.ops.object.mode_set(mode="OBJECT")
    return blender.context.object


@pytest.mark.parametrize(
    ("count", "chained", "says"),
    [(1200, True, "a line of more than 250 bones"), (5001, False, "the limit is 5,000")],
)
def test_a_rig_past_the_limits_is_refused(blender, count, chained, says):
    with pytest.raises(InputError, match=says):
        c4c_blender.bake(line_of_bones(blender, count, chained), "idle")
    assert not blender.data.actions


def test_the_deepest_rig_that_is_allowed_slithers(blender):
    snake = line_of_bones(blender, 250, chained=True)
    c4c_blender.bake(snake, "slither")
    blender.context.scene.frame_set(5)
    assert np.ptp([bone.head.x for bone in snake.pose.bones]) > 10
