"""A recording becomes a short program, which keeps its timing and plays on any body."""

import numpy as np
import pytest
from performances import feet, foot_slide, pop, sinking, skin
from playing import move_of, named
from recorded_takes import captured, take

from c4c_blender.engine.body.pose import PoseOptions, pose_body
from c4c_blender.engine.cast.characters import rig_of
from c4c_blender.engine.fitting.closeness import closeness, directions_of
from c4c_blender.engine.fitting.fit import fitted
from c4c_blender.engine.language.packs import pack_text
from c4c_blender.engine.language.program import Repeat, walk
from c4c_blender.engine.language.reading import examine, read_move
from c4c_blender.engine.language.text.printing import to_listing
from c4c_blender.engine.playback.check import check_move
from c4c_blender.engine.playback.mix import Cue, perform, seconds_of
from c4c_blender.engine.playback.traits import traits_of
from c4c_blender.engine.problems import InputError

TAKES = {
    "jacks": lambda: take("jumping_jacks", seconds=4),
    "cycle": lambda: take("jumping_jacks", seconds=2, loop="whole"),
    "pushed": lambda: take("jumping_jacks", seconds=1, loop="whole", exaggerate=1),
    "walk": lambda: take("walk", seconds=3, loop="best"),
    "run": lambda: take("run", seconds=2, loop="best"),
    "stroll": lambda: take("walk", seconds=2),
    "nod": lambda: take("nod"),
    "sit": lambda: take("take_seat"),
    "ground": lambda: captured(named("take_seat", on=0)),
    "fall": lambda: take("die"),
    "instant": lambda: take("walk", seconds=1 / 60),
    "still": lambda: captured(move_of("set left arm roll -40"), seconds=1, loop="whole"),
    "dog": lambda: take("walk", "dog", seconds=3, loop="best"),
    "monster": lambda: take("wave_hello", "monster"),
}


@pytest.fixture(scope="module")
def fits():
    return {name: fitted(make()) for name, make in TAKES.items()}


def played(move, body, cycles=1):
    rig = rig_of(body)
    motion = perform([Cue(move, seconds=cycles * seconds_of(Cue(move), rig.legs))], 60, rig.legs)
    return pose_body(motion, rig, PoseOptions("keep", root_motion=True))


@pytest.mark.parametrize("name", TAKES)
def test_it_is_short_close_sound_and_as_long(fits, name):
    fit, recorded = fits[name], TAKES[name]()
    reading = examine(pack_text(fit.move))
    assert not reading.problems
    assert not check_move(reading.move)
    assert read_move(to_listing(fit.move.program)).program == fit.move.program
    assert fit.blocks == len([*walk(reading.move.program.scripts)]) < fit.lines <= 60
    assert fit.closeness.mean < 8
    for legs in (0, 2, 4):
        assert perform([Cue(fit.move)], 24, legs).loops == bool(recorded.program.values["loop"])
        assert seconds_of(Cue(fit.move), legs) == pytest.approx(seconds_of(Cue(recorded)), abs=1e-3)


@pytest.mark.parametrize("name", ["jacks", "cycle", "walk", "run", "stroll", "sit"])
def test_it_is_as_close_on_a_body_that_it_was_not_fitted_on(fits, name):
    moves = TAKES[name](), fits[name].move
    found = closeness(*(directions_of(it, rig_of("woman"), fits[name].seconds) for it in moves))
    assert found.mean < 8


@pytest.mark.parametrize("name", ["jacks", "walk", "run", "sit", "ground", "fall", "dog"])
@pytest.mark.parametrize("body", ["person", "dog", "monster"])
def test_it_plays_on_each_kind_of_body(fits, name, body):
    pose = played(fits[name].move, body)
    points = skin(pose)
    assert sinking(points) < 0.025
    assert pop(points) < 0.03


@pytest.mark.parametrize("name", ["jacks", "walk", "run", "stroll", "sit"])
def test_planted_feet_do_not_slide(fits, name):
    pose = played(fits[name].move, "person", cycles=2)
    assert max(foot_slide(pose, it) for it in feet(pose.rig)) < 0.01


def test_a_gait_travels_and_a_dog_takes_it_on_all_fours(fits):
    move = fits["walk"].move
    assert traits_of(move).travels
    assert traits_of(move, 4).travels
    assert perform([Cue(move)], 24)["speed"] == pytest.approx(240 / 129.6, rel=0.03)
    dog = played(move, "dog", cycles=2)
    assert max(foot_slide(dog, it) for it in feet(dog.rig)) < 0.01
    assert all(np.ptp(dog.lowest(it)) > 0.02 * dog.rig.height for it in feet(dog.rig))


def test_what_repeats_is_written_once(fits):
    assert any(isinstance(it, Repeat) for it in walk(fits["jacks"].move.program.scripts))


def test_a_nod_is_kept_though_no_limb_shows_it(fits):
    own, fit = (perform([Cue(it)], 24) for it in (named("nod"), fits["nod"].move))
    assert np.ptp(fit["pitch:head"]) > 0.7 * np.ptp(own["pitch:head"])
    assert not perform([Cue(fits["nod"].move)], 24, 4)["reared"].any()


def test_size_is_traded_for_closeness():
    recorded = TAKES["stroll"]()
    few, many = (fitted(recorded, blocks=it) for it in (12, 50))
    assert few.blocks <= 12 < many.blocks <= 50
    assert many.closeness.mean < few.closeness.mean
    rough = fitted(recorded, within=10)
    assert rough.closeness.mean <= 10
    assert rough.blocks < many.blocks
    assert "no closer than" in fitted(recorded, blocks=8, within=1).warnings[0].says


def test_what_cannot_be_fitted_is_refused_with_the_fix():
    with pytest.raises(InputError, match=r"already a program.*\.bvh"):
        fitted(named("walk"))
    with pytest.raises(InputError, match=r"lasts 61 s.*trim it"):
        fitted(take("idle", seconds=61))
    with pytest.raises(InputError, match=r"needs at least \d+ blocks"):
        fitted(TAKES["walk"](), blocks=2)
