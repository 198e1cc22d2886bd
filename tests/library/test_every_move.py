"""What holds for each of our moves on each character."""

import numpy as np
import pytest
from performances import (
    BODIES,
    GAITS,
    MOST_DRIFT,
    MOST_SINKING,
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

from c4c_blender.engine.body.rotations import inverse, rotate
from c4c_blender.engine.body.works_on import what_moves
from c4c_blender.engine.cast.characters import load_character
from c4c_blender.engine.language.library import library, library_problems
from c4c_blender.engine.playback.motion import rest_of
from c4c_blender.engine.playback.schedule import measure

NEEDED = """idle walk run jump fall land flinch cheer sit_down sit stand_up talk annoyed groove
wave_hello hop bow slump cower breathe still nod shake_head shrug point laugh look_around think
spin sneak swim fly slither"""
ENDS_ELSEWHERE = {"take_off", "knock_out"}
STARTS_ELSEWHERE = {"stand_up", "land"}
# Where a foot is meant to move along the floor, on two legs and on four.
SHUFFLES = {2: {"knock_out", "spin"}, 4: {"knock_out", "spin", "bow", "yawn"}}
MOST_POP = 0.01  # of the height, in 1/240 s

every_move = pytest.mark.parametrize("move", OURS, ids=slug)
ONE_SHOTS = [move for move in OURS if not measure(move.program).loops]


def test_the_library_has_what_games_and_cartoons_need():
    assert not library_problems()
    assert {move.slug for move in library()} >= set(NEEDED.split())
    assert len(library()) >= 34


def test_only_the_published_moves_are_credited_to_jabbertoon():
    others = {move.slug: move.author for move in library() if move not in OURS}
    assert others == dict.fromkeys(("flinch", "groove", "sit_down"), "Jabbertoon")


@every_move
def test_it_is_described(move):
    assert move.id == f"c4cb:beh:{move.slug}"
    assert (move.license, move.author) == ("CC0-1.0", "c4c-blender")
    assert move.description and move.principle and move.category and not move.warnings
    assert move.program.settings
    for setting in move.program.settings:
        assert setting.description
        assert setting.choices or setting.low <= setting.value <= setting.high


@every_move
def test_it_is_as_long_on_every_body_and_a_loop_has_no_lead_in(move):
    for label, variant in [("default", move), *extremes(move)]:
        lengths = {measure(variant.program, legs) for legs in (2, 4, 0)}
        assert len(lengths) == 1, label
        assert lengths.pop().lead_in == 0, label


@every_move
def test_it_is_smooth_and_stays_out_of_the_floor_and_its_own_head(move):
    for body in BODIES:
        motion, pose = play(cast_rig(body), move, fps=240)
        points = skin(pose)
        assert_sound(motion, points, body)
        assert pop(points) < MOST_POP, body
        for hand in ("hand.L", "hand.R"):
            assert distance_from_head(pose, hand, body).min() > 0, body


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


def distance_from_head(pose, hand, body):
    offset = pose.root.local(pose.skin(hand).mean(axis=1) - pose.joint("head"))
    at_rest = rotate(inverse(pose.turn("head")), offset) + pose.rig.links["head"].joint
    return load_character(body).head.field(at_rest)


@every_move
def test_each_setting_changes_something(move):
    default = motion_of(move)
    for label, variant in extremes(move):
        other = motion_of(variant)
        same = other.times[-1] == default.times[-1] and all(
            np.array_equal(other[name], default[name]) for name in default.channels
        )
        assert not same or label.startswith("h="), label  # `h` only names the unit


@pytest.mark.parametrize("move", ONE_SHOTS, ids=slug)
def test_a_move_that_plays_once_starts_and_ends_at_rest(move):
    ends = [0] * (move.slug not in STARTS_ELSEWHERE) + [-1] * (move.slug not in ENDS_ELSEWHERE)
    for label, variant in [("default", move), *extremes(move)]:
        if label == "recover=0":
            continue
        for legs in (2, 4, 0):
            motion = motion_of(variant, legs=legs)
            for name, values in motion.channels.items():
                if name == "twist:root":
                    values = values % 360
                if name.startswith("look:"):  # a face may be pulled from the first frame
                    assert values[-1] == 0 or -1 not in ends, (label, legs, name)
                elif name not in ("facing", "leg") and not name.startswith("plant:"):
                    assert values[ends] == pytest.approx(rest_of(name)), (label, legs, name)


@every_move
def test_it_shows_on_every_kind_of_body(move):
    for body in BODIES[:3]:
        moving = set(what_moves(move, cast_rig(body))) - {"turns"}
        assert bool(moving) == (move.slug != "still"), body


@pytest.mark.parametrize("body", [body for body in BODIES if load_character(body).legs])
def test_a_hind_foot_on_the_floor_stays_put(body):
    rig = cast_rig(body)
    for move in OURS:
        if move.slug not in {*GAITS, "fall", "swim", "fly", "slither", *SHUFFLES[rig.legs]}:
            _, pose = play(rig, move)
            for foot in feet(rig)[:2]:
                assert foot_slide(pose, foot) < 0.005, (move.slug, foot)


def test_the_measures_notice_a_bad_move():
    rig = cast_rig("person")
    _, jerky = play(rig, move_of("wait 0.1 s\nset head 20\nwait 0.1 s"), fps=240)
    assert pop(skin(jerky)) > MOST_POP
    _, skating = play(rig, move_of("glide dx 10, dy 20 over 1 s"))
    assert foot_slide(skating, "foot.L") > MOST_DRIFT
    assert sinking(skin(skating)) > MOST_SINKING


def test_cheer_takes_as_long_as_the_pages_say():
    assert measure(named("cheer").program).seconds == pytest.approx(1.2)
