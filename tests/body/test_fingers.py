"""Finding fingers and posing them, measured on what Blender plays."""

import numpy as np
import pytest
from evaluated import joints
from filmed import generated_by_rigify
from made_hands import FINGER, Handed, with_hands
from one_bake import bake
from playing import move_of, named

from c4c_blender.engine.playback.mix import Cue
from c4c_blender.scene.actions import assign
from c4c_blender.scene.cast.building import build_character
from c4c_blender.scene.compat import fcurves
from c4c_blender.scene.rigs.files import load_rig_file
from c4c_blender.scene.rigs.reading import read_rig

KINDS = {
    "plain": {},
    "metacarpals and ends": {"metacarpals": True, "ends": True},
    "helpers": {"helpers": True, "ends": True},
    "curled": {"curl": 35},
    "palms forward": {"roll": -90},
    "cartoon": {"fingers": 3, "joints": 2, "thumb": 2},
    "stubby": {"fingers": 3, "joints": 1, "thumb": 1},
    "mitten": {"fingers": 1, "joints": 2, "thumb": 2},
    "six": {"fingers": 6},
    "no thumb": {"fingers": 3, "thumb": 0},
}
BUILDS = (
    {"naming": "random"},
    {"naming": "random", "stray_tails": True},
    {"naming": "random", "skinned": False},
    {"naming": "mixamo"},
    {"naming": "vrm", "skinned": False},
    {"naming": "unreal", "stray_tails": True},
)


def both(pose, weight=1):
    return f"set left hand {pose} {weight}, right hand {pose} {weight}"


def within_hand(handed, letter, side, roll=0):
    return (handed.digit(letter, side) - handed.digit("a", side)[0]) @ handed.axes(side, roll).T


def bends(points):
    spans = np.diff(points, axis=0)
    return np.degrees(np.unwrap(np.arctan2(spans[:, 2], spans[:, 0])))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(len(BUILDS)))
def test_just_the_fingers_are_keyed_and_a_fist_closes_on_the_palm(blender, kind, seed):
    shape = {"fingers": 4, "roll": 0, **KINDS[kind]}
    handed = Handed(with_hands(**shape), seed, **BUILDS[seed])
    baked = handed.play(both("fist"))
    keys = {name: key for key, name in handed.made.names.items()}
    keyed = {keys[curve.name] for curve in baked.clip.curves}
    others = ("inner", "end", "socket", "ik", "pad")
    assert {key for key in keyed if key.startswith(("finger", *others))} == {
        key for key in handed.plan.pieces if key.startswith("finger")
    }
    for side in ".L", ".R":
        for letter in "abcdef"[: shape["fingers"]]:
            knuckle, *_, tip = within_hand(handed, letter, side, shape["roll"])
            assert tip[0] < knuckle[0] and tip[2] > 0


@pytest.mark.every_version
@pytest.mark.parametrize("side", [".L", ".R"])
def test_each_pose_reads(blender, side):
    handed = Handed(with_hands())

    def posed(pose):
        handed.play(both(pose))
        return {letter: within_hand(handed, letter, side) for letter in "abcdt"}

    fist, point, thumbs, opened, grip = map(posed, ("fist", "point", "thumbs up", "open", "grip"))
    assert all(bends(fist[letter])[-1] > 200 for letter in "abcd")
    tip = fist["t"][-1]  # past the index, and outside the curled fingers
    assert tip[1] < -0.005 and tip[2] > fist["b"][:, 2].max()
    assert np.linalg.norm(tip - fist["b"][2]) < 0.3 * FINGER
    assert np.abs(bends(point["a"])).max() < 6 and bends(point["b"])[-1] > 200
    assert bends(thumbs["a"])[-1] > 200 and thumbs["t"][-1, 1] > 0.8 * FINGER
    assert all(np.abs(bends(opened[letter])).max() < 6 for letter in "abcd")
    assert opened["a"][-1, 1] - opened["d"][-1, 1] > 1.7 * -opened["d"][0, 1]
    assert 120 < bends(grip["b"])[-1] < 180
    assert np.linalg.norm(grip["t"][-1] - grip["a"][-1]) < 0.3 * FINGER


@pytest.mark.parametrize("pose", ["relaxed", "open", "fist", "grip"])
def test_a_hand_that_rests_curled_takes_the_same_pose_as_a_flat_one(blender, pose):
    flat, curled = (Handed(with_hands(curl=curl)) for curl in (0, 40))
    for handed in flat, curled:
        handed.play(both(pose))
    for letter in "abcdt":
        assert within_hand(curled, letter, ".R") == pytest.approx(
            within_hand(flat, letter, ".R"), abs=0.002
        )


def test_weights_mix_and_what_is_left_is_relaxed(blender):
    handed = Handed(with_hands())

    def curl(blocks):
        handed.play(blocks)
        return bends(within_hand(handed, "b", ".L"))[-1]

    relaxed, fist, opened = curl("set head 1"), curl(both("fist")), curl(both("open"))
    assert 30 < relaxed < 80
    assert curl(both("fist", 0.5)) == pytest.approx((relaxed + fist) / 2, abs=1)
    assert curl(both("fist") + "\n" + both("open")) == pytest.approx((opened + fist) / 2, abs=1)
    assert curl(both("fist", 7)) == pytest.approx(fist)
    assert curl(both("fist", -3)) == pytest.approx(relaxed)


def test_a_still_finger_has_one_key_of_rotation(blender):
    handed = Handed(with_hands(), naming="mixamo")
    action = handed.play("glide left hand fist 1, head 20 over 1 s").action
    curves = [curve for curve in fcurves(action) if "Finger" in curve.data_path]
    assert all("rotation" in curve.data_path for curve in curves)
    assert {len(it.keyframe_points) for it in curves if "Right" in it.data_path} == {1}
    assert max(len(it.keyframe_points) for it in curves if "Left" in it.data_path) > 24


def test_a_mirrored_move_closes_the_other_hand(blender):
    handed = Handed(with_hands())
    bake(handed.armature, [Cue(move_of("set left hand fist 1\nwait 1 s"), mirror=True)])
    blender.context.scene.frame_set(1)
    left, right = (bends(within_hand(handed, "a", side))[-1] for side in (".L", ".R"))
    assert left < 60 and right > 200


def test_the_fewest_keys_keep_the_fingertips_within_a_millimetre(blender):
    handed = Handed(with_hands(ends=True), transformed=False)
    paths = []
    for keys in "every", "fewest":
        bake(handed.armature, [Cue(named("startle"))], keys=keys)
        paths.append(joints(blender, handed.armature, range(1, 36)))
    assert max(np.abs(paths[0][name] - paths[1][name]).max() for name in paths[0]) < 0.001


def test_a_hand_with_a_sword_keeps_its_grip(blender):
    plan = with_hands()
    grasp = plan.pieces["hand.R"].tail
    plan.add("blade.R", "hand.R", grasp, grasp + np.array([0, -0.8, 0]), 0.02)
    handed = Handed(plan)
    baked = handed.play(both("open"))
    assert handed.made.names["blade.R"] not in {curve.name for curve in baked.clip.curves}
    left, right = (bends(within_hand(handed, "b", side))[-1] for side in (".L", ".R"))
    assert abs(left) < 6 and 120 < right < 180


@pytest.mark.parametrize("how", ["posed", "driven", "constrained"])
def test_fingers_that_the_user_turns_are_not_keyed(blender, how):
    handed = Handed(with_hands(), naming="mixamo")
    bone = handed.armature.pose.bones[handed.made.names["finger b1.L"]]
    bone.rotation_mode = "XYZ"
    if how == "posed":
        bone.rotation_euler.x = 1.0
    elif how == "driven":
        bone.driver_add("rotation_euler", 0).driver.expression = "1"
    else:
        bone.constraints.new("COPY_ROTATION").target = handed.armature
    for _ in range(2):
        keyed = {curve.name for curve in handed.play(both("fist")).clip.curves}
        assert not any("LeftFinger" in name for name in keyed)
        assert any("RightFinger" in name for name in keyed)


def test_the_pose_that_a_deleted_clip_leaves_is_not_taken_for_the_users(blender):
    handed = Handed(with_hands())
    action = handed.play(both("fist") + "\nset left arm 40").action
    assign(handed.armature, None)
    blender.data.actions.remove(action)
    handed.play(both("open"))
    assert abs(bends(within_hand(handed, "a", ".L"))[-1]) < 6


def closing(blender, armature, knuckle, last):
    """How far the last joint is from the wrist in a fist, against an open hand."""
    wrist = read_rig(armature)[0].bone_map.parts["forearm.R"][0]
    gaps = []
    for pose in "fist", "open":
        bake(armature, [Cue(move_of(both(pose) + "\nwait 0.1 s"))])
        at = joints(blender, armature, [1], [wrist, knuckle, last])
        along = (at[knuckle] - at[wrist])[0]
        gaps.append((at[last] - at[knuckle])[0] @ along)
    return gaps[0] / gaps[1]


@pytest.mark.parametrize(
    ("name", "count", "knuckle", "last"),
    [
        ("m2m_human_male", 4, "index_01_r", "index_03_r"),
        ("mannequiny", 3, "index_01.r", "index_03.r"),
        ("robot_expressive", 3, "Index.R", "Index2.R"),
    ],
)
def test_other_peoples_hands_close(blender, shared, name, count, knuckle, last):
    armature = load_rig_file(shared / "rigs" / f"{name}.glb")
    hands = read_rig(armature)[0].hands
    assert [len(hand.fingers) for hand in hands] == [count] * 2
    assert all("thumb" in hand.thumb.bones[0].lower() for hand in hands)
    assert hands[1].fingers[0].bones[0] == knuckle
    assert closing(blender, armature, knuckle, last) < 0


def test_rigifys_controls_close_the_bones_that_deform(blender):
    armature = generated_by_rigify("human")
    assert closing(blender, armature, "DEF-f_index.01.R", "DEF-f_index.03.R") < 0
    right = read_rig(armature)[0].hands[1]
    assert right.thumb.bones == ("thumb.01.R", "thumb.02.R", "thumb.03.R")
    assert [len(finger.bones) for finger in right.fingers] == [3] * 4


@pytest.mark.parametrize("name", ["kaykit_knight", "m2m_dog", "m2m_eagle", "m2m_spider"])
def test_sockets_paws_and_feathers_are_not_fingers(blender, shared, name):
    rig, _ = read_rig(load_rig_file(shared / "rigs" / f"{name}.glb"))
    assert [bone for hand in rig.hands for bone in hand.bones] == []


def test_the_rig_command_counts_fingers(c4c, shared):
    said = c4c("rig", shared / "rigs" / "mannequiny.glb").stderr.splitlines()
    assert {f"{side} hand: 3 fingers and a thumb" for side in ("left", "right")} <= set(said)


@pytest.mark.parametrize("body", ["person", "baby", "robot", "monster", "bird"])
def test_our_own_cast_is_posed_by_the_same_code(blender, body):
    armature = build_character(body)
    assert closing(blender, armature, "index.R", "index.2.R") < 0.1
    for hand in read_rig(armature)[0].hands:
        names = [finger.bones[0][:-2] for finger in hand.fingers]
        assert (names, hand.thumb.bones[0][:-2]) == (["index", "middle", "little"], "thumb")
