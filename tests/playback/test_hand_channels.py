"""The hands' channels in chains, layers, the works-on table and error messages."""

from random import Random

import numpy as np
import pytest
from made_hands import with_hands
from made_rigs import make
from performances import cast_rig
from playing import move_of, named

from c4c_blender.engine.body.matching.match import match_bones
from c4c_blender.engine.body.rig import build_rig
from c4c_blender.engine.body.works_on import what_moves
from c4c_blender.engine.playback.mix import Cue, chain, layered, perform
from c4c_blender.engine.problems import InputError

FIST = move_of("set left hand fist 1\nwait 1 s")


def test_a_fist_fades_into_the_next_move():
    fist = perform(chain([Cue(FIST), Cue(named("nod"))]), 60)["fist:hand.L"]
    assert (fist[0], fist[-1]) == (1, 0) and np.abs(np.diff(fist)).max() < 0.15


def test_a_layer_of_fingers_leaves_the_arm_swinging():
    walk = Cue(named("walk"), seconds=1)
    alone, both = perform([walk], 24), perform(layered([walk], [Cue(FIST, parts=("arms",))]), 24)
    assert both["fist:hand.L"].min() == 1 and np.ptp(both["pitch:arm.L"]) > 10
    assert np.array_equal(both["pitch:arm.L"], alone["pitch:arm.L"])


def test_a_layer_that_moves_an_arm_takes_its_fingers():
    reach = Cue(move_of("set left arm 40\nwait 1 s"), parts=("arms",))
    motion = perform(layered([Cue(named("run"), seconds=1)], [reach]), 24)
    assert (motion["fist:hand.L"].max(), motion["fist:hand.R"].min()) == (0, 1)


def test_a_hand_pose_works_on_arms_that_have_fingers():
    skeleton = make(with_hands(), Random(0)).skeleton
    rig = build_rig(skeleton, match_bones(skeleton))
    assert what_moves(FIST, rig) == ["arms"]
    assert what_moves(named("still"), rig) == what_moves(FIST, cast_rig("dog")) == []


@pytest.mark.parametrize(
    ("typed", "fix"),
    [
        ("left fist", "`left hand fist`?"),
        ("right thumb up", "`right hand thumbs up`?"),
        ("hands open", "`left hand open` or `right hand open`?"),
        ("left hand grp", "`left hand grip`?"),
        ("wing open", "`wings open`?"),
    ],
)
def test_a_misnamed_pose_gets_the_right_name(typed, fix):
    with pytest.raises(InputError) as caught:
        move_of(f"set {typed} 1")
    assert caught.value.problems[0].fix == f"did you mean {fix}"
