"""A palm turns to the viewer, on any rig and at any heading."""

import numpy as np
import pytest
from cartoons import play
from made_hands import Handed, with_hands
from performances import cast_rig
from playing import motion_of, move_of, named

from c4c_blender.engine.body.pose import PoseOptions, pose_body
from c4c_blender.engine.body.rotations import dot, norm, rotate
from c4c_blender.scene.rigs.files import load_rig_file
from c4c_blender.scene.rigs.reading import read_rig

RAISED = (
    "set left arm pitch 60, right arm pitch 60, left forearm pitch 110, right forearm pitch 110"
)
PALMS = "set left hand palm 1, right hand palm 1"


def palm_of(pose, hand):
    return rotate(pose.root.rotation, rotate(pose.turn(hand.links[-1]), hand.palm))


@pytest.mark.parametrize("roll", [0, -90, 60, 180])
@pytest.mark.parametrize(
    ("view", "facing"), [("front", "stage"), ("side", "stage"), ("side", "keep")]
)
def test_the_palm_faces_the_viewer_however_the_hand_rests(blender, roll, view, facing):
    handed = Handed(with_hands(roll=roll))
    blocks, options = f"show the {view} view\n{RAISED}", PoseOptions(facing)
    handed.play(blocks, options=options)
    wrist = handed.plan.pieces["hand.R"].head
    before = handed.carried("hand.R", wrist)
    handed.play(f"{blocks}\n{PALMS}", options=options)
    assert handed.carried("hand.R", wrist) == pytest.approx(before, abs=0.005)
    for side in ".L", ".R":
        assert handed.axes(side, roll)[2, 1] < -0.9


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("sweep", ["turn 360", "{side} arm pitch 360", "{side} arm roll 360"])
def test_it_never_pops(side, sweep):
    blocks = f"{PALMS}\nglide {sweep.format(side=side)} over 4 s (linear)"
    pose = pose_body(motion_of(move_of(blocks), 240), cast_rig("person"), PoseOptions())
    for hand in pose.rig.hands:
        assert norm(np.diff(palm_of(pose, hand), axis=0)).max(initial=0) < 0.06


def test_a_hand_whose_palm_cannot_be_told_is_left_as_it_is(blender):
    handed = Handed(with_hands(fingers=0, thumb=0), skinned=False)
    handed.play(RAISED)
    before = handed.axes(".R")
    assert not handed.play(f"{RAISED}\n{PALMS}").warnings
    assert handed.axes(".R") == pytest.approx(before)


@pytest.mark.parametrize("name", ["m2m_human_male", "mannequiny", "robot_expressive"])
def test_a_wave_shows_the_palm_of_other_peoples_rigs(blender, shared, name):
    rig, _ = read_rig(load_rig_file(shared / "rigs" / f"{name}.glb"))
    motion = motion_of(named("wave_hello"))
    palm = palm_of(pose_body(motion, rig, PoseOptions()), rig.hands[1])
    assert palm[motion["palm:hand.R"] == 1, 1].max() < -0.75


@pytest.mark.parametrize("cast", ["Ann (person), Bo (kid)", "Bo (kid), Ann (person)"])
def test_an_actor_who_faces_a_partner_waves_its_palm_at_the_camera(cast):
    played = play(f"Cast: {cast}\nBo: Hi.\nAnn: (waves) Hello there, how are you today?")
    key = next(key for key, member in played.cartoon.cast.items() if member.name == "Ann")
    motion, rig = played.motion(key), played.rig(key)
    pose = pose_body(motion, rig, PoseOptions("keep"))
    heading = np.radians(played.roles[key].course.at(motion.times)[:, 2])
    camera = np.stack([-np.sin(heading), -np.cos(heading), 0 * heading], axis=1)
    hand = max(rig.hands, key=lambda hand: motion[f"palm:{hand.part}"].max())
    waving = motion[f"palm:{hand.part}"] > 0.999
    assert np.abs(heading[waving]).min() > np.radians(20)
    assert dot(palm_of(pose, hand), camera)[waving].min() > 0.75
