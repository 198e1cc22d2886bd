"""What holds for each of our moves on each character."""

from functools import cache

import numpy as np
import pytest
from overlaps import deepest
from performances import (
    BODIES,
    MOST_DRIFT,
    MOST_SINKING,
    MOST_SLIDE,
    OURS,
    apart,
    cast_rig,
    extremes,
    feet,
    foot_slide,
    play,
    pop,
    sinking,
    skin,
    slug,
)
from playing import motion_of, move_of, named

from c4c_blender.engine.body.pose import PoseOptions, pose_body
from c4c_blender.engine.body.works_on import what_moves
from c4c_blender.engine.cast.characters import load_character
from c4c_blender.engine.language.library import library, library_problems
from c4c_blender.engine.language.tweaks import tweak
from c4c_blender.engine.playback.schedule import measure
from c4c_blender.engine.playback.traits import traits_of

NEEDED = """idle walk run jump fall land flinch cheer sit_down sit stand_up talk annoyed groove
wave_hello hop bow slump cower breathe still nod shake_head shrug point laugh look_around think
spin sneak swim fly slither die get_up hit crouch crouch_walk strafe_left strafe_right walk_back
turn_left turn_right sprint climb dodge roll block slash throw combat_idle push bite carry aim cast
lie_down clap cross_arms thumbs_up eat drink trot gallop sniff wag bark scratch shake beg"""
MOST_POP = 0.01  # of the height, in 1/240 s
MOST_OVERLAP = 0.02  # of the height

every_move = pytest.mark.parametrize("move", OURS, ids=slug)
ONE_SHOTS = [move for move in OURS if not measure(move.program).loops]


def test_the_library_has_what_games_and_cartoons_need():
    assert not library_problems()
    assert {move.slug for move in library()} >= set(NEEDED.split())
    assert len({move.program for move in library()}) >= 100


def test_only_the_published_moves_are_credited_to_jabbertoon():
    others = {move.slug: move.author for move in library() if move not in OURS}
    assert others == dict.fromkeys(("flinch", "groove", "sit_down"), "Jabbertoon")


def test_all_is_cc0_but_the_published_moves_and_those_with_their_poses():
    others = {move.slug: move.license for move in library() if "CC0" not in move.license}
    assert others == dict.fromkeys(("flinch", "sit_down", "sit", "stand_up"), "c4c-free")
    assert all(move.license == "CC0-1.0" for move in library() if move.purpose)


@every_move
def test_it_is_described(move):
    assert move.id == f"c4cb:beh:{move.slug}"
    assert move.author == "c4c-blender" and move.tags
    assert move.description and move.principle and move.category and not move.warnings
    assert move.program.settings
    for setting in move.program.settings:
        assert setting.description
        assert setting.choices or setting.low <= setting.value <= setting.high


@every_move
def test_it_has_two_edits_to_try_and_each_changes_it(move):
    assert len(move.tries) == 2
    for each in move.tries:
        edited = tweak(move, each.edit)
        assert each.says and not edited.warnings
        assert differs(motion_of(edited), motion_of(move)), each.edit


@every_move
def test_it_is_as_long_on_every_body_and_a_loop_has_no_lead_in(move):
    for label, variant in [("default", move), *extremes(move)]:
        lengths = {measure(variant.program, legs) for legs in (2, 4, 0)}
        assert len(lengths) == 1, label
        assert lengths.pop().lead_in == 0, label


@every_move
def test_it_is_smooth_and_stays_out_of_the_floor(move):
    for body in BODIES:
        motion, pose = play(cast_rig(body), move, fps=240)
        points = skin(pose)
        assert_sound(motion, points, body)
        assert pop(points) < MOST_POP, body


@pytest.mark.parametrize("move", library(), ids=slug)
def test_no_limb_goes_into_the_head_or_the_trunk(move):
    for body in BODIES:
        depth, *where = deepest(play(cast_rig(body), move, fps=24)[1], load_character(body))
        assert depth < MOST_OVERLAP, (body, *where)


@every_move
def test_it_is_sound_at_the_ends_of_each_range(move):
    for label, variant in extremes(move):
        for body in BODIES:
            motion, pose = play(cast_rig(body), variant, fps=24)
            assert_sound(motion, skin(pose), f"{body}, {label}")


@pytest.mark.parametrize("name", ["m2m_human_male", "mannequiny", "m2m_dog"])
def test_each_is_sound_on_other_peoples_rigs(blender, shared, name):
    from c4c_blender.scene.rigs.files import load_rig_file
    from c4c_blender.scene.rigs.reading import read_rig

    rig, _ = read_rig(load_rig_file(shared / "rigs" / f"{name}.glb"))
    for move in OURS:
        motion, pose = play(rig, move, fps=24)
        assert_sound(motion, skin(pose), move.slug)


def assert_sound(motion, points, case):
    assert np.isfinite(points).all(), case
    assert sinking(points) < MOST_SINKING, case
    if motion.loops:
        assert apart(points[0], points[-1]) < 1e-5, case
        for name, values in motion.channels.items():
            assert name == "travel" or abs(values[0] - values[-1]) < 1e-4, (case, name)


def differs(motion, other):
    return other.times[-1] != motion.times[-1] or not all(
        np.array_equal(other[name], motion[name]) for name in motion.channels
    )


@every_move
def test_each_setting_changes_something(move):
    default = motion_of(move)
    for label, variant in extremes(move):
        assert differs(motion_of(variant), default) or label.startswith("h="), label  # only a unit


@cache
def joins(body):
    """The poses in which one move hands over to another."""
    names = ("relaxed", "guard", "lying", "fallen")
    stances = (move_of(f"show the side view\nset stance {it} 1") for it in names)
    loops = (named(it) for it in ("seated", "sit", "fall"))
    return [unturned(body, move)[0] for move in (*stances, *loops)]


def unturned(body, move):
    motion = motion_of(move, legs=cast_rig(body).legs)
    motion = motion.plus({"twist:root": -motion["twist:root"]})
    return skin(pose_body(motion, cast_rig(body), PoseOptions(facing="keep")))


@pytest.mark.parametrize("move", ONE_SHOTS, ids=slug)
def test_a_move_that_plays_once_starts_and_ends_in_a_pose_that_others_share(move):
    # Stand up ends where Sit down starts, and nothing follows Knock out.
    ends = [0] if move.slug in ("stand_up", "knock_out") else [0, -1]
    for body in BODIES[:3]:
        for end in unturned(body, move)[ends]:
            assert min(apart(end, join) for join in joins(body)) < MOST_DRIFT, body


@every_move
def test_it_shows_on_every_kind_of_body(move):
    for body in BODIES[:3]:
        moving = set(what_moves(move, cast_rig(body))) - {"turns"}
        assert bool(moving) == (move.slug != "still"), body


@pytest.mark.parametrize("body", [body for body in BODIES if load_character(body).legs])
def test_a_hind_foot_on_the_floor_stays_put(body):
    rig = cast_rig(body)
    for move in OURS:
        motion, pose = play(rig, move, fps=48)
        traits = traits_of(move)
        falls = traits.lies_down or traits.starts_lying or motion["grounded"].any()
        if not (falls or motion["speed"].any()):  # gaits have their own test
            for foot in feet(rig)[:2]:
                if pose.lowest(foot).min() < 0.001 * rig.height:
                    assert foot_slide(pose, foot) < MOST_SLIDE, (move.slug, foot)


def test_the_measures_notice_a_bad_move():
    rig = cast_rig("person")
    _, jerky = play(rig, move_of("wait 0.1 s\nset head 20\nwait 0.1 s"), fps=240)
    assert pop(skin(jerky)) > MOST_POP
    _, skating = play(rig, move_of("glide dx 10, dy 20 over 1 s"))
    assert foot_slide(skating, "foot.L") > MOST_DRIFT
    assert sinking(skin(skating)) > MOST_SINKING
    _, through = play(rig, move_of("set left arm pitch 175"))
    assert deepest(through, load_character("person"))[0] > MOST_OVERLAP


def test_cheer_takes_as_long_as_the_pages_say():
    assert measure(named("cheer").program).seconds == pytest.approx(1.2)
