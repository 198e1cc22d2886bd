"""Moves on every kind of body, judged by the skin alone. Then the checks themselves are judged."""

import numpy as np
import pytest
import skin_checks as checks
from creature_plans import CREATURES
from filmed import Filmed, Truth, filmed_creature, generated_by_rigify
from known_rigs import RIGIFY, SHARED
from made_rigs import turn

from c4c_blender.engine.language.library import library
from c4c_blender.scene.cast.building import build_character
from c4c_blender.scene.rigs.files import load_rig_file


def assert_all_pass(verdicts):
    failed = [f"{name}: {it.figures}" for name, it in verdicts.items() if not it.passed]
    if failed:
        pytest.fail("\n".join(failed), pytrace=False)


def filmed_file(shared, name):
    return Filmed(load_rig_file(shared / "rigs" / f"{name}.glb"), SHARED[name])


def passes(rig, check, move, film):
    return dict(rig.judge(move, *film))[check].passed


def test_every_shared_rig_with_an_armature_is_judged(shared):
    folder = shared / "rigs"
    names = {it.relative_to(folder).with_suffix("").as_posix() for it in folder.rglob("*.glb")}
    assert names - {"kenney_character"} == SHARED.keys()


@pytest.mark.parametrize("name", SHARED)
def test_a_shared_rig(blender, shared, name):
    assert_all_pass(filmed_file(shared, name).verdicts())


@pytest.mark.parametrize("kind", CREATURES)
def test_a_generated_creature(blender, kind):
    assert_all_pass(filmed_creature(kind, 0).verdicts())


@pytest.mark.parametrize("kind", RIGIFY)
def test_a_rigify_rig(blender, kind):
    assert_all_pass(Filmed(generated_by_rigify(kind), RIGIFY[kind]).verdicts())


@pytest.mark.parametrize("kind", ["knight", "dragon", "spider", "snake"])
def test_no_move_of_the_library_goes_through_the_floor(blender, kind):
    rig = filmed_creature(kind, 2)
    films = {move.slug: rig.ours(move.slug, most=24, fps=8)[0] for move in library()}
    assert_all_pass({slug: checks.above_the_floor(film) for slug, film in films.items()})


def test_our_dog_passes_and_fails_once_its_films_are_spoiled(blender):
    rig = Filmed(build_character("dog"), Truth(4, r"leg\.[LR]"))
    walk, sit = rig.ours("walk")[0], rig.ours("sit_down", most=2)
    assert checks.above_the_floor(walk).passed
    assert not checks.above_the_floor(walk - (0, 0, 0.03)).passed
    assert checks.feet_step(walk, rig.feet).passed
    stiff, sliding, floating = walk.copy(), walk.copy(), walk + np.array([0, 0, 0.05])
    stiff[:, rig.feet[1], 1] = rig.standing[rig.feet[1], 1]
    sliding[:, rig.feet[2], 2] = rig.standing[rig.feet[2], 2]
    for film, fault in (
        (walk[::-1], "L1 L2 R1 R2 does not push back"),
        (stiff, "; L2 does not swing"),
        (sliding, "; R1 does not lift"),
        (floating, "does not land"),
    ):
        verdict = checks.feet_step(film, rig.feet)
        assert not verdict.passed and fault in verdict.figures
    for check in ("rests", "paws"):
        assert passes(rig, check, "sit_down", sit)
        assert not passes(rig, check, "sit_down", [it + np.array([0, 0, 0.06]) for it in sit])


def test_the_checks_tell_the_knights_own_clips_apart(blender, shared):
    rig = filmed_file(shared, "kaykit_knight")
    for check, move, right, wrong in (
        ("steps", "walk", "Walking_A", "Walking_Backwards"),
        ("rests", "sit_down", "Sit_Floor_Down", "Sit_Chair_Down"),
        ("hands", "run", "Running_Strafe_Left", "Cheer"),
        ("floor", "idle", "Cheer", "Sit_Floor_Down"),  # its cape goes through the floor
    ):
        assert passes(rig, check, move, rig.own(right, 13))
        assert not passes(rig, check, move, rig.own(wrong, 13))


def test_a_spiders_own_walk_alternates_and_a_rowing_one_does_not(blender, shared):
    rig = filmed_file(shared, "m2m_spider")
    walk = rig.own("Walk")[0]
    assert checks.feet_step(walk, rig.feet).passed
    assert checks.support_alternates(walk, rig.feet).passed
    first = walk[:, rig.feet[0]].mean(axis=1, keepdims=True)
    rowing = rig.standing + first - rig.standing[rig.feet[0]].mean(axis=0)
    assert not checks.support_alternates(rowing, rig.feet).passed


def test_a_snakes_own_clip_bends_and_a_stick_or_a_hinge_does_not(blender, shared):
    rig = filmed_file(shared, "m2m_snake")
    assert passes(rig, "bends", "slither", rig.own("Side winding"))
    still = rig.standing - rig.standing.mean(axis=0)
    stick = np.array([still @ turn((0, 0, 1), angle) for angle in (-40, 0, 40)])
    assert not checks.bends(stick, still).passed
    assert not checks.bends(np.where(still[:, 1:2] > 0, stick, still), still).passed


def test_wings_that_are_turned_by_hand_beat_and_fold_and_a_roll_is_no_beat(blender, shared):
    rig = filmed_file(shared, "m2m_eagle")
    still, wings = rig.standing, np.concatenate(rig.pieces(rig.truth.wings))
    shoulder = np.array([0, 0, still[wings, 2].mean()])

    def turned(axis, left, right):
        sides = ((still - shoulder) @ turn(axis, angle).T + shoulder for angle in (left, right))
        return np.where(still[:, :1] > 0, *sides)

    beat, roll = (np.array([turned((0, 1, 0), a, a * b) for a in (-25, 0, 25)]) for b in (-1, 1))
    assert checks.wings_beat(beat, still, wings).passed
    assert not checks.wings_beat(roll, still, wings).passed
    assert checks.wings_folded(turned((0, 0, 1), 80, -80)[None], still, wings).passed
    for pose in (still, turned((0, 1, 0), 80, -80)):
        assert not checks.wings_folded(pose[None], still, wings).passed


def test_our_person_squashes_in_a_jump_and_not_in_a_bow(blender):
    rig = Filmed(build_character("person"), Truth(2, solids="head", squashes=True))
    assert passes(rig, "squash", "jump", rig.ours("jump"))
    assert not passes(rig, "squash", "jump", rig.ours("bow", most=8))
