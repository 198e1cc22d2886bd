"""How a move's channels reach many legs, wings and long spines, with no Blender."""

from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
from creature_plans import CREATURES
from made_rigs import seeded
from performances import MOST_SINKING, MOST_SLIDE, play, sinking, skin
from playing import move_of, named

from c4c_blender.engine.body.matching.match import match_bones
from c4c_blender.engine.body.rig import build_rig
from c4c_blender.engine.cartoon.planning.casting import height_of
from c4c_blender.engine.cast.description import Description
from c4c_blender.engine.language.library import library
from c4c_blender.engine.timeline.path import standing_skin


@cache
def rig_of(kind):
    skeleton = seeded(CREATURES[kind], 0, skinned=True).skeleton
    return build_rig(skeleton, match_bones(skeleton))


def last(kind, blocks, stem):
    """The skin of these parts at the end, in heights."""
    rig = rig_of(kind)
    pose = play(rig, move_of(f"{blocks}\nwait 0.1 s"), facing="keep")[1]
    return np.concatenate([pose.skin(name)[-1] for name in rig.named(stem)]) / rig.height


@pytest.mark.parametrize("kind", CREATURES)
def test_every_move_has_a_pose_above_the_floor(kind):
    depths = {move.slug: sinking(skin(play(rig_of(kind), move, fps=8)[1])) for move in library()}
    assert {slug: depth for slug, depth in depths.items() if not depth <= MOST_SINKING} == {}


@pytest.mark.parametrize("kind", ["insect", "spider", "centipede", "theropod", "mech", "horse"])
def test_no_foot_slides_in_a_walk_that_travels(kind):
    rig = rig_of(kind)
    pose = play(rig, named("walk"), root_motion=True, facing="keep")[1]
    assert len(rig.all_legs) == rig.legs
    for *_, foot in rig.all_legs:
        path = pose.joint(foot)
        down = path[:, 2] < path[:, 2].min() + 1e-3 * rig.height
        steps = np.linalg.norm(np.diff(path[:, :2], axis=0), axis=1)
        assert steps[down[1:] & down[:-1]].max() < MOST_SLIDE * rig.height
        assert steps.sum() > 0.3 * rig.leg_length


@pytest.mark.parametrize("kind", ["bird", "dragon", "wyvern", "demon"])
def test_wings_open_beat_and_bend(kind):
    folded, spread, raised, bent = (
        last(kind, f"set wings open {blocks}", "wing")
        for blocks in ("0", "1", "1, wings beat 30", "1, wings beat 30, wings bend 40")
    )
    assert np.ptp(folded[:, 0]) < 0.55 * np.ptp(spread[:, 0])
    tip = spread[:, 0].argmax()
    lifts = np.linalg.norm([raised[tip] - spread[tip], bent[tip] - spread[tip]], axis=1)
    assert 0.1 < lifts[0] < lifts[1] and raised[tip, 2] > spread[tip, 2] - 1e-6


@pytest.mark.parametrize(("kind", "axis"), [("fish", 0), ("whale", 2), ("snake", 0)])
def test_a_wave_travels_toward_the_tail(kind, axis):
    rig = rig_of(kind)
    pose = play(rig, named(rig.bone_map.travel), facing="keep")[1]
    ways = np.diff([pose.joint(name) for name in rig.named("tail")], axis=0)
    phases = np.unwrap(np.angle(np.fft.rfft(ways[:, :-1, axis], axis=1)[:, 1]))
    assert (np.diff(phases) < 0).all()


@pytest.mark.parametrize(
    ("kind", "legs", "feet"), [("spider", 4, 8), ("bird", 2, 2), ("fish", 0, 0)]
)
def test_a_move_can_ask_for_the_kind_of_body_and_for_its_feet(kind, legs, feet):
    motion = play(rig_of(kind), move_of("set blink (legs/10), mouth (feet/10)\nwait 1 s"))[0]
    assert (motion["blink"][-1], motion["mouth"][-1]) == pytest.approx((legs / 10, feet / 10))


def test_an_arm_of_one_bone_shows_what_the_forearm_does():
    assert "forearm.L" not in rig_of("toy").links
    hanging, bent = (last("toy", f"set left forearm pitch {it}", "arm") for it in (0, 90))
    assert bent[:, 1].min() < hanging[:, 1].min() - 0.05


def test_a_snake_of_no_known_size_is_scaled_by_its_length_on_a_stage():
    member, snake = SimpleNamespace(description=Description(), rig="snake.glb"), rig_of("snake")
    scale = height_of(member, 0.001, snake) / snake.height
    assert np.ptp(standing_skin(snake)[:, 1]) * scale == pytest.approx(3.0)
