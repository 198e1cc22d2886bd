"""The pose step, with no Blender: signs, feet on any legs, the floor and follow-through."""

from dataclasses import replace

import numpy as np
import pytest
from performances import foot_slide, play, pop, skin
from playing import motion_of, move_of, named

from c4c_blender.engine.body.pose import PoseOptions, pose_body
from c4c_blender.engine.body.rig import build_rig
from c4c_blender.engine.body.skeleton import Bone, BoneMap, Skeleton
from c4c_blender.engine.body.works_on import what_moves
from c4c_blender.engine.cast.characters import rig_of
from c4c_blender.engine.language.tweaks import with_settings
from c4c_blender.engine.playback.mix import Cue, chain, perform


def posed(move, body="person", **options):
    rig = rig_of(body) if isinstance(body, str) else body
    return pose_body(motion_of(move, 60, rig.legs), rig, PoseOptions(**options))


def travel(points):
    return np.linalg.norm(points - points[0], axis=1).max()


def tall_rig(thigh, shin, knee=0.0, splay=0.0):
    """A T-posed biped with realistic legs."""
    hip = 0.1 + thigh + shin
    joints = {"root": (None, 0, 0, 0), "hips": ("root", 0, 0.02, hip + 0.06)}
    joints |= {"torso": ("hips", 0, 0, hip + 0.15), "head": ("torso", 0, 0, hip + 0.6)}
    for side, x in (".L", 1), (".R", -1):
        joints["leg" + side] = ("hips", 0.1 * x, 0, hip)
        joints["shin" + side] = ("leg" + side, (0.1 + splay) * x, -knee, 0.1 + shin)
        joints["foot" + side] = ("shin" + side, (0.1 + 2 * splay) * x, 0, 0.1)
        joints["arm" + side] = ("torso", 0.2 * x, 0, hip + 0.5)
        joints["forearm" + side] = ("arm" + side, 0.5 * x, 0.02, hip + 0.5)
        joints["hand" + side] = ("forearm" + side, 0.75 * x, 0, hip + 0.5)
    bones = []
    for name, (parent, *head) in joints.items():
        rest = np.eye(4)
        rest[:3, 3] = head
        skin = head + 0.1 * np.concatenate([np.eye(3), -np.eye(3)])
        bones.append(Bone(name, parent, rest, 0.1, skin=skin[: 6 * (name != "root")]))
    return build_rig(Skeleton(tuple(bones)), BoneMap(2, {name: (name,) for name in joints}))


@pytest.mark.parametrize(
    ("blocks", "joint", "direction"),
    [
        ("set right arm 30", "hand.R", (-1, 0, 0)),
        ("set left arm -30", "hand.L", (1, 0, 0)),
        ("set torso 30", "head", (1, 0, 0)),
        ("set left shin 30", "foot.L", (0, 1, 0)),
        ("set rot 10", "head", (1, 0, 0)),
        ("set dy 10", "head", (0, 0, -1)),
        ("set sy 1.2", "head", (0, 0, 1)),
        ("set left arm pitch 30", "hand.L", (0, -1, 0)),
        ("set left arm shrug 9", "hand.L", (0, 0, 1)),
        ("show the side view\nset left leg 30", "foot.L", (1, 0, 0)),
        ("show the side view\nset torso 30", "head", (-1, 0, 0)),
        ("show the side view\nset rot 10", "head", (1, 0, 0)),
        ("show the back view\nset right arm 30", "hand.R", (1, 0, 0)),
        ("show the back view\nset dx 10", "head", (1, 0, 0)),
        ("show the back view\nset rot 10", "head", (1, 0, 0)),
    ],
)
def test_which_way_a_channel_moves_the_body(blocks, joint, direction):
    path = posed(move_of(blocks.replace("set", "wait 0.1 s\nset"))).joint(joint)
    moved = path[-1] - path[0]
    assert moved @ direction > 0.9 * np.linalg.norm(moved) > 0


def test_keep_facing_sends_the_side_views_dx_forward():
    move = move_of("show the side view\nset dx 27", settings="h = 270")
    assert posed(move, facing="keep").root.location[0] == pytest.approx([0, -0.18, 0])
    assert posed(move).root.location[0] == pytest.approx([0.18, 0, 0])


def with_skin_at(rig, part, offset):
    """The rig with one more point of skin on both of a pair of bones."""
    bones = [
        replace(bone, skin=np.vstack([bone.skin, bone.rest[:3, 3] + offset]))
        if bone.name.startswith(part)
        else bone
        for bone in rig.skeleton.bones
    ]
    return build_rig(Skeleton(tuple(bones)), rig.bone_map)


@pytest.mark.parametrize(
    "build", [(0.45, 0.45), (0.5, 0.35), (0.1, 0.2), (0.45, 0.4, 0.06, 0.05), (0.3, 0.3, 0.3)]
)
def test_other_legs_sit_with_still_ankles_on_a_chair_by_the_angles_and_on_the_ground_by_contact(
    build,
):
    rig = tall_rig(*build)
    chair = posed(with_settings(named("sit_down"), {"on": 1}), rig, facing="keep")
    thigh = chair.joint("shin.L")[-1] - chair.joint("leg.L")[-1]
    assert np.degrees(np.arctan2(-thigh[1], -thigh[2])) == pytest.approx(88, abs=1)
    ground = posed(named("sit_down"), rig, facing="keep")
    assert abs(min(ground.lowest(name)[-1] for name in ("hips", "leg.L"))) < 0.02 * rig.height
    for pose in (chair, ground):
        assert travel(pose.joint("foot.L")) < 1e-5


def test_legs_that_rest_wide_apart_come_in():
    pose = posed(named("sit_down"), tall_rig(0.45, 0.45, splay=0.17), facing="keep")
    leg = pose.joint("foot.L")[0] - pose.joint("leg.L")[0]
    assert np.degrees(np.arctan2(leg[0], -leg[2])) == pytest.approx(10)
    assert pose.lowest("foot.L") == pytest.approx(0, abs=1e-6)
    assert travel(pose.joint("foot.L")) < 1e-5


@pytest.mark.parametrize("gait", ["run", "sneak"])
def test_long_feet_on_short_legs_do_not_drag_their_toes(gait):
    rig = with_skin_at(tall_rig(0.18, 0.14), "foot", (0, -0.3, -0.1))
    assert foot_slide(play(rig, named(gait), root_motion=True)[1], "foot.L") < 0.005


@pytest.mark.parametrize("move", ["walk", "pick_up"])
def test_a_sword_swings_clear_of_the_floor_and_does_not_hold_the_body_up(move):
    bare = tall_rig(0.25, 0.25)
    pose = play(with_skin_at(bare, "hand", (0, -1.3, 0)), named(move), fps=120)[1]
    assert pose.lowest("hand.R").min() > -0.01 * bare.height
    assert pop(skin(pose)) < 0.01
    assert pose.joint("hips") == pytest.approx(play(bare, named(move), fps=120)[1].joint("hips"))


def test_raw_feet_slide_on_long_legs():
    assert travel(posed(named("sit_down"), tall_rig(0.45, 0.45), feet="raw").joint("foot.L")) > 0.4


def test_t_posed_arms_hang_beside_the_body():
    pose = posed(move_of("wait 1 s"), tall_rig(0.45, 0.45))
    arm = pose.joint("hand.L")[0] - pose.joint("arm.L")[0]
    assert 0 < arm[0] < 0.2
    assert arm[1] == pytest.approx(0, abs=1e-9)
    assert arm[2] < -0.5


@pytest.mark.parametrize("body", ["person", "dog", tall_rig(0.5, 0.35, 0.04, 0.03)])
def test_planted_feet_stay_whatever_the_body_does(body):
    blocks = (
        "set left foot planted 1, right foot planted 1\n"
        "glide dy 30, dx 12, rot 5, sx 1.1, hips 10, hips twist 15 over 1 s\nglide dy -20 over 1 s"
    )
    pose = posed(move_of(blocks), body)
    assert max(travel(pose.joint(foot)) for foot in ("foot.L", "foot.R")) < 1e-4


def test_a_foot_sent_too_far_stays_on_its_shin():
    pose = posed(move_of("glide left foot step 900, left foot lift 200 over 1 s"))
    shin = np.linalg.norm(pose.joint("foot.L") - pose.joint("shin.L"), axis=1)
    assert shin == pytest.approx(0.216)


@pytest.mark.parametrize("body", ["person", "dog", "monster"])
def test_a_fade_out_of_a_sit_stays_out_of_the_floor(body):
    rig = rig_of(body)
    cues = chain([Cue(named("sit_down")), Cue(named("flinch")), Cue(named("groove"))])
    pose = pose_body(perform(cues, 60, rig.legs), rig, PoseOptions())
    assert skin(pose)[..., 2].min() > -0.025


def test_a_dog_sits_with_its_chest_up_and_its_front_paws_down():
    pose = posed(named("sit_down"), "dog")
    chest = pose.joint("arm.L")[:, 2]
    assert chest[-1] > 0.85 * chest[0]
    assert pose.lowest("hand.L").min() > -0.002 * pose.rig.height
    assert pose.lowest("hand.L")[-1] < 0.02 * pose.rig.height


@pytest.mark.parametrize("body", ["person", "monster", tall_rig(0.45, 0.45)])
def test_an_arm_swung_across_passes_in_front_at_the_same_angle(body):
    pose = posed(move_of("glide right arm -50 over 1 s"), body)
    arm = pose.joint("forearm.R") - pose.joint("arm.R")
    swung = np.degrees(np.arctan2(arm[:, 0], -arm[:, 2]))
    assert swung[-1] - swung[0] == pytest.approx(50, abs=1)
    assert pose.joint("hand.R")[-1, 1] <= 0.9 * pose.rig.links["torso"].skin[:, 1].min()


@pytest.mark.parametrize("step", [(0, 0.1, -0.2), (0, 0.02, -0.22), (0, 0.6, -0.02)])
def test_a_long_tail_is_laid_on_the_floor_with_no_flip(step):
    rig = tall_rig(0.45, 0.45)
    bones, tail = list(rig.skeleton.bones), ("tail0", "tail1", "tail2", "tail3")
    for number, (name, parent) in enumerate(zip(tail, ("hips", *tail), strict=False)):
        rest = np.eye(4)
        rest[:3, 3] = np.array([0, 0.1, 1.0]) + np.multiply(step, number)
        flesh = rest[:3, 3] + step + 0.03 * np.concatenate([np.eye(3), -np.eye(3)])
        bones.append(Bone(name, parent, rest, 0.2, skin=flesh))
    tailed = replace(rig.bone_map, parts={**rig.bone_map.parts, "tail": tail})
    pose = posed(named("sit_down"), build_rig(Skeleton(tuple(bones)), tailed))
    tip = pose.skin("tail#3")
    assert skin(pose)[..., 2].min() > -0.01
    assert np.linalg.norm(np.diff(tip, axis=0), axis=2).max() < 0.1 * rig.height


def test_root_motion_travels_at_the_ground_speed():
    move = move_of("show the side view\nset speed 90\nwait 2 s")
    assert posed(move).root.location[-1] == pytest.approx([0, 0, 0])
    assert posed(move, root_motion=True).root.location[-1] == pytest.approx([0.6, 0, 0])


def test_springs_swing_past_a_stop_and_settle():
    move = move_of("glide torso 20 over 0.2 s\nwait 2 s")
    sprung, stiff = (
        posed(move, "dog", springs=each).frames["tail"][:, 1] for each in (True, False)
    )
    lag = sprung - stiff
    assert lag.max() > 0.01
    assert lag.min() < -0.01
    assert abs(lag[-1]) < 1e-3


def test_springs_leave_no_seam_in_a_loop():
    tail = posed(move_of("sin wave on dx · every 0.5 s · amp 9"), "dog", springs=True).frames[
        "tail"
    ]
    assert np.ptp(tail[:, 1]) > 0.01
    assert tail[0] == pytest.approx(tail[-1])


SITTING = {
    "person": "whole body, turns, body, head, arms, legs",
    "dog": "whole body, body, head, front legs, back legs, tail, ears",
    "monster": "whole body, turns, body, arms, tail, ears",
}
GROOVING = {
    "person": "whole body, arms, legs",
    "dog": "whole body, front legs, back legs",
    "monster": "whole body, arms",
}


@pytest.mark.parametrize("body", list(SITTING))
@pytest.mark.parametrize(
    ("slug", "table"), [("sit_down", SITTING), ("flinch", SITTING), ("groove", GROOVING)]
)
def test_the_published_works_on_tables(slug, table, body):
    anonymous = replace(named(slug), slug="other", name="Other", id="")
    assert ", ".join(what_moves(anonymous, rig_of(body))) == table[body]


def test_works_on_follows_what_each_body_has():
    nod, wag = move_of("glide head 9 over 1 s"), move_of("glide tail 9 over 1 s")
    found = {
        body: (what_moves(nod, rig_of(body)), what_moves(wag, rig_of(body))) for body in SITTING
    }
    assert found["person"] == (["head"], [])
    assert found["dog"] == (["head", "ears"], ["tail"])
    assert found["monster"] == (["body", "ears"], ["tail"])
