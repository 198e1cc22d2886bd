"""Moves that follow, mirror or sit on top of one another."""

import csv
import io

import numpy as np
import pytest
from evaluated import joints, travel, vertices
from performances import BODIES, MOST_DRIFT, MOST_SINKING, apart, cast_rig, feet, play, skin
from playing import motion_of, named

from c4c_blender.cli.main import main
from c4c_blender.engine.body.pose import PoseOptions, pose_body
from c4c_blender.engine.language import program as blocks
from c4c_blender.engine.playback.mix import Cue, chain, layered, perform
from c4c_blender.engine.playback.voice import Voice

GESTURES = "talk wave_hello nod shake_head shrug point think laugh cry look_around"
every_seat = pytest.mark.parametrize("on", [0, 1, 2], ids=["ground", "chair", "ledge"])
every_body = pytest.mark.parametrize("body", BODIES)


def sitting(on):
    return [named(slug, on=on) for slug in ("sit_down", "sit", "stand_up")]


@every_seat
@pytest.mark.parametrize("size", [[], ["--set", "h=400", "--set", "leg=0.3"]])
def test_stand_up_is_sit_down_reversed_on_every_channel(on, size, capsys):
    def sampled(slug):
        assert main(["sample", slug, "--fps", "200", "--set", f"on={on}", *size]) == 0
        return list(csv.DictReader(io.StringIO(capsys.readouterr().out)))

    down, up = sampled("sit_down"), sampled("stand_up")
    assert down[0].keys() == up[0].keys()
    for falling, rising in zip(down, reversed(up), strict=True):
        assert float(falling.pop("t")) == pytest.approx(0.85 - float(rising.pop("t")))
        for key, value in falling.items():
            assert value == rising[key] or abs(float(value) - float(rising[key])) < 1e-6, key


def assert_each_starts_where_the_last_ends(rig, moves, within=1e-6):
    clips = [skin(play(rig, move)[1]) for move in moves]
    for before, after in zip(clips, clips[1:] + clips[:1], strict=True):
        assert apart(before[-1], after[0]) < within


@every_seat
@every_body
def test_sitting_and_standing_join_up_with_still_feet(body, on):
    rig = cast_rig(body)
    assert_each_starts_where_the_last_ends(rig, sitting(on))
    _, seated = play(rig, named("sit", on=on))
    _, whole = play(rig, *sitting(on))
    assert apart(skin(whole)[0], skin(whole)[-1]) < 1e-6
    assert apart(skin(seated)[0], skin(seated)) > 0.01  # it breathes
    for foot in feet(rig):
        assert travel(seated.joint(foot)) < 1e-6 * rig.height
    if on != 2:  # on a ledge the feet leave the floor
        for foot in feet(rig)[:2]:
            assert travel(whole.joint(foot)) < MOST_DRIFT * rig.height


@every_seat
@every_body
def test_the_sitting_moves_that_are_free_to_ship_join_up_too(body, on):
    moves = [named(slug, on=on) for slug in ("take_seat", "seated", "rise")]
    assert_each_starts_where_the_last_ends(cast_rig(body), moves)


@every_body
@pytest.mark.parametrize(("down", "start"), [("die", 0), ("lie_down", 1)])
def test_a_body_lies_on_the_floor_and_gets_up_from_there(body, down, start):
    rig = cast_rig(body)
    moves = [named(down), named("get_up", **{"from": start})]
    assert_each_starts_where_the_last_ends(rig, moves, within=MOST_DRIFT)
    _, pose = play(rig, named(down))
    trunk = rig.named("hips", "torso") if rig.legs else rig.named("head")
    assert min(pose.lowest(name)[-1] for name in trunk) < 0.06 * rig.height


@every_body
@pytest.mark.parametrize("height", [0, 70, 300])
def test_take_off_fall_and_land_join_up_in_the_air(body, height):
    rig = cast_rig(body)
    moves = [named(slug, height=height) for slug in ("take_off", "fall", "land")]
    assert_each_starts_where_the_last_ends(rig, moves)
    if height:
        assert skin(play(rig, moves[1])[1])[..., 2].min() > 0.05


def test_talk_gestures_with_both_arms_as_much_as_the_voice_is_loud():
    def said(level):
        return motion_of(named("talk"), voice=Voice(np.full(6, level), 1.0))

    silent, soft, loud = said(0.0), said(0.5), said(1.0)
    assert not silent["mouth"].any() and loud["mouth"].min() > 0.7
    for side in ".L", ".R":
        name = f"pitch:forearm{side}"
        assert loud[name] - silent[name] == pytest.approx(2 * (soft[name] - silent[name]))
        assert (loud[name] - silent[name]).min() > 10
    assert np.ptp(motion_of(named("talk"))["mouth"]) > 0.7


def test_annoyed_bobs_and_shifts_out_of_step():
    waves = blocks.walk(named("annoyed").program.scripts)
    periods = {wave.every for wave in waves if isinstance(wave, blocks.Wave)}
    assert any((long / short) % 1 > 1e-6 for long in periods for short in periods if long > short)


@pytest.mark.parametrize("body", ["person", "dog"])
@pytest.mark.parametrize("base", ["sit", "walk"])
def test_a_gesture_on_top_leaves_the_legs_alone(body, base):
    rig, parts = cast_rig(body), ("arms", "legs", "head", "face", "tail", "ears")
    for slug in GESTURES.split():
        cues = layered([Cue(named(base))], [Cue(named(slug), parts=parts)], rig.legs)
        plain, motion = (perform(each, 24, rig.legs, seconds=0.75) for each in (cues[:1], cues))
        alone, both = (pose_body(each, rig, PoseOptions()) for each in (plain, motion))
        rows = np.isin(motion.times, plain.times)  # a change of face adds keys
        assert apart(skin(alone), skin(both)[rows]) > 0.01, slug
        for part in ("hips", "foot.L", "foot.R"):
            drift = apart(alone.joint(part), both.joint(part)[rows])
            assert drift < MOST_DRIFT * rig.height, slug


@pytest.mark.parametrize("body", ["person", "dog"])
def test_the_baked_skin_sits_stands_and_jumps_on_the_floor(blender, body):
    from one_bake import bake

    from c4c_blender.scene.cast.building import build_character

    armature = build_character(body)
    baked = bake(armature, chain([Cue(move) for move in sitting(0)]))
    height, end = baked.rig.height, 1 + 24 * baked.clip.seconds
    paths = joints(blender, armature, [*range(1, int(end), 2), end], ["foot.L", "foot.R", "head"])
    assert max(travel(paths["foot.L"]), travel(paths["foot.R"])) < MOST_DRIFT * height
    assert apart(paths["head"][0], paths["head"][-1]) < 1e-4

    bake(armature, [Cue(named("jump"))])
    lowest = [vertices(blender, armature, frame)[:, 2].min() for frame in range(1, 33, 2)]
    assert min(lowest) > -MOST_SINKING * height and max(lowest) > 0.2 * height
