"""Hands that are sent to a place on the body, and four legs that stand up to do it."""

import numpy as np
import pytest
from performances import BODIES, MOST_DRIFT, cast_rig, play
from playing import move_of, named

from c4c_blender.engine.body.hand_places import hand_places
from c4c_blender.engine.language.channels import HAND_PLACES

ARM = ("arm.R", "forearm.R", "hand.R")
FOUR_LEGS = [body for body in BODIES if cast_rig(body).legs == 4]


@pytest.fixture
def human(blender, shared):
    from c4c_blender.scene.rigs.files import load_rig_file
    from c4c_blender.scene.rigs.reading import read_rig

    return read_rig(load_rig_file(shared / "rigs" / "m2m_human_male.glb"))[0]


def gap(rig, place):
    """From the middle of the hand to the place, in heights."""
    _, pose = play(rig, move_of(f"set right hand {HAND_PLACES[place]} 1\nwait 0.1 s"))
    spot = hand_places(rig, ARM)[place]
    point = pose.carried(spot.link, spot.point[None])[0]
    return np.linalg.norm(pose.skin("hand.R")[0].mean(axis=0) - point) / rig.height


@pytest.mark.parametrize("body", ["person", "man", "grandma", "monster"])
@pytest.mark.parametrize("place", ["mouth", "chin", "chest", "belly", "hip", "front"])
def test_a_hand_gets_there_on_the_cast(body, place):
    assert gap(cast_rig(body), place) < 0.05


def test_a_hand_gets_to_every_place_on_a_realistic_body(human):
    for place in HAND_PLACES.keys() - {"floor", "knee", "overhead"}:
        assert gap(human, place) < 0.04, place


def test_pick_up_reaches_the_floor(human):
    for rig in (human, cast_rig("person"), cast_rig("man")):
        assert play(rig, named("pick_up"))[1].lowest("hand.R").min() < 0.03 * rig.height


def test_groove_leaves_the_persons_shoulders_in_their_sockets():
    _, pose = play(cast_rig("person"), named("groove"))
    span = np.linalg.norm(pose.places["arm.L"] - pose.places["torso"], axis=1)
    assert (
        np.ptp(
            np.append(span, np.linalg.norm(pose.rig.standing["arm.L"] - pose.rig.standing["torso"]))
        )
        < 1e-6
    )


@pytest.mark.parametrize("body", FOUR_LEGS)
def test_four_legs_rear_up_over_still_feet_with_a_level_head(body):
    rig = cast_rig(body)
    _, pose = play(rig, move_of("glide reared 1 over 1 s"), facing="keep")
    assert np.ptp(pose.joint("foot.L"), axis=0).max() < MOST_DRIFT * rig.height
    assert pose.joint("arm.L")[-1, 2] > 1.4 * pose.joint("arm.L")[0, 2]
    assert abs(pose.frames["head"][-1, 0]) == pytest.approx(1)


def test_rearing_does_nothing_to_two_legs():
    _, pose = play(cast_rig("person"), move_of("glide reared 1 over 1 s"))
    assert all(np.ptp(pose.joint(name), axis=0).max() < 1e-9 for name in pose.rig.links)
