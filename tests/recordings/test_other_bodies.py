"""A recording on a body of another kind is a fair reading of it, and never broken."""

from functools import cache

import numpy as np
import pytest
from creature_plans import CREATURES
from made_rigs import seeded
from performances import feet, foot_slide, pop, sinking, skin
from playing import move_of
from recorded_takes import captured, take

from c4c_blender.engine.body.matching.match import match_bones
from c4c_blender.engine.body.pose import PoseOptions, pose_body
from c4c_blender.engine.body.rig import build_rig
from c4c_blender.engine.cast.characters import rig_of
from c4c_blender.engine.playback.clock import TICKS
from c4c_blender.engine.playback.mix import Cue, perform, player_of, seconds_of
from c4c_blender.engine.playback.traits import traits_of

TAKES = {
    "jacks": lambda: take("jumping_jacks", seconds=2),
    "walk": lambda: take("walk", seconds=3, loop="best"),
    "stroll": lambda: take("walk", seconds=2),
    "jump": lambda: take("jump"),
    "sit": lambda: take("take_seat"),
    "fall": lambda: take("die"),
    "wave": lambda: take("wave_hello"),
    "dog walk": lambda: take("walk", "dog", seconds=3, loop="best"),
    "dog run": lambda: take("run", "dog", seconds=2, loop="best"),
    "dog fall": lambda: take("die", "dog"),
    "monster": lambda: take("wave_hello", "monster"),
}
HUMAN, OTHERS = [*TAKES][:7], [*TAKES][7:]
BIRD_FALLS = "this bird pops as it takes `stance fallen`, in the library's Die too"


@cache
def rig_for(body):
    if body not in CREATURES:
        return rig_of(body)
    skeleton = seeded(CREATURES[body], 0).skeleton
    return build_rig(skeleton, match_bones(skeleton))


def played(move, body, cycles=1):
    rig = rig_for(body)
    motion = perform([Cue(move, seconds=cycles * seconds_of(Cue(move)))], 120, rig.legs)
    return pose_body(motion, rig, PoseOptions("keep", root_motion=True))


def samples(move, seconds):
    ticks = np.rint(np.asarray(seconds) * TICKS).astype(np.int64)
    return player_of(Cue(move), 2, int(ticks[-1])).samples(ticks).channels


@pytest.mark.parametrize(
    ("name", "body"),
    [
        *((name, it) for name in HUMAN for it in ("dog", "monster", "spider", "snake")),
        *((name, it) for name in OTHERS for it in ("person", "bird") if name != "dog fall"),
        ("dog fall", "person"),
        pytest.param("dog fall", "bird", marks=pytest.mark.xfail(strict=True, reason=BIRD_FALLS)),
        ("dog walk", "monster"),
        ("monster", "dog"),
    ],
)
def test_nothing_sinks_or_pops(name, body):
    pose = played(TAKES[name](), body)
    points = skin(pose)
    assert sinking(points) < 0.025
    assert pop(points) < 0.03 * np.ptp(points[0], axis=0).max()


@pytest.mark.parametrize(
    ("name", "body"),
    [("walk", "dog"), ("stroll", "dog"), ("walk", "horse"), ("dog walk", "person")],
)
def test_a_walk_is_taken_on_the_legs_that_the_body_has(name, body):
    pose = played(TAKES[name](), body, cycles=2)
    assert pose.joint("hips")[0, 1] - pose.joint("hips")[-1, 1] > 2 * pose.rig.leg_length
    for foot in feet(pose.rig):
        assert np.ptp(pose.lowest(foot)) > 0.02 * pose.rig.height
        assert foot_slide(pose, foot) < 0.01


def test_a_person_swings_each_arm_against_its_leg():
    motion = perform([Cue(TAKES["dog walk"]())], 60)
    assert np.ptp(motion["pitch:arm.L"]) > 30
    assert np.corrcoef(motion["pitch:arm.L"], motion["step:foot.L"])[0, 1] < -0.9
    assert np.corrcoef(motion["step:foot.R"], motion["step:foot.L"])[0, 1] < -0.8


def test_a_dog_rears_only_while_the_arms_are_busy():
    blocks = (
        "wait 3 s\nglide left arm roll -150 over 0.5 s\nglide left arm roll 0 over 0.5 s\nwait 3 s"
    )
    motion = perform([Cue(captured(move_of(blocks)))], 10, 4)
    assert motion["reared"][[0, 35, -1]] == pytest.approx([0, 1, 0], abs=1e-3)
    assert not any(motion[f"{it}:arm.L"][0] for it in ("pitch", "roll", "twist"))


def test_an_arm_that_passes_straight_ahead_does_not_spin():
    """There its roll and its twist turn about one axis, and exact angles would flip."""
    blocks = "set left hand open 1\nglide left arm pitch 170, torso twist 1 over 1 s (linear)"
    found = samples(captured(move_of(blocks)), np.linspace(0, 1, 121))
    assert found["pitch:arm:-1"][-1] == pytest.approx(170, abs=6)
    for aspect in ("pitch", "roll", "twist"):
        assert np.abs(np.diff(found[f"{aspect}:arm:-1"])).max() < 4


def test_a_moment_is_the_same_whichever_others_are_sampled():
    move = captured(move_of("glide left arm pitch 720, hips pitch 360 over 2 s (linear)"))
    every, alone = samples(move, np.linspace(0, 2, 41)), samples(move, [1.5])
    assert every["pitch:arm:-1"][-1] - every["pitch:arm:-1"][0] == pytest.approx(720, abs=5)
    assert {key: it[30] for key, it in every.items()} == {key: it[0] for key, it in alone.items()}


@pytest.mark.parametrize(
    ("name", "has", "lacks"),
    [
        ("sit", "sits_down", "travels"),
        ("jump", "needs_feet", "on_the_spot"),
        ("walk", "travels", "sits_down"),
        ("dog walk", "travels", "sits_down"),
        ("fall", "lies_down", "sits_down"),
        ("wave", "on_the_spot", "needs_feet"),
    ],
)
def test_its_traits_are_measured(name, has, lacks):
    traits = traits_of(TAKES[name]())
    assert getattr(traits, has)
    assert not getattr(traits, lacks)
