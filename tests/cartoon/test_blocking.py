"""Depth, neighbours, furniture and doors, as the plan has them."""

import json
import time
from pathlib import Path

import numpy as np
import pytest
from cartoons import Body, busy_script, play

from c4c_blender.engine.cartoon.planning.furniture import Furniture
from c4c_blender.engine.staging.places import find_place
from c4c_blender.engine.timeline.expression import watch
from c4c_blender.engine.timeline.recipe_text import read_recipe, recipe_text
from c4c_blender.engine.timeline.scene import DoorOpen, PropPlaced


def piece_in(place, prop):
    return next(it for it in Furniture(find_place(place)).pieces if it.prop.name == prop)


def last_moment(played, key):
    return Body(played, key, played.seconds - 1.5, played.seconds - 0.7)


@pytest.mark.parametrize("count", [2, 3, 6])
def test_a_cast_stands_in_depth_and_hides_nobody(count):
    played = play("Cast: " + ", ".join(f"P{n}" for n in range(count)) + "\nAll: Hello!")
    x, y, _ = np.array([played.stance(key, 0.1) for key in played.roles]).T
    assert np.ptp(y) > 0.4 and np.diff(x).min() > 0.8


@pytest.mark.parametrize("cast", ["Ada, Bo", "Ada, Cy, Bo, Di", "Ada (dog), Cy, Di, Bo (kid)"])
def test_next_to_means_next_to(cast):
    played = play(f"Cast: {cast}\nAda: Hi.\n[Ada stands next to Bo]")
    ada, bo = (played.stance(key, played.seconds - 0.1)[:2] for key in ("ada", "bo"))
    room = played.roles["ada"].build.radius + played.roles["bo"].build.radius
    assert room < np.hypot(*(ada - bo)) < room + 0.2


def test_backing_away_goes_backward():
    played = play("Cast: Ada, Bo\nAda: Boo!\n[Bo backs away]")
    (walk,) = played.roles["bo"].acts
    first, middle, last = (played.stance("bo", t) for t in np.linspace(walk.cue.start, walk.end, 3))
    assert last[0] > first[0] + 1 and middle[2] < -60


@pytest.mark.parametrize("body", ["person", "man", "girl", "baby", "dog", "monster"])
def test_a_sitter_is_on_the_sofas_cushion_and_gets_off_again(body):
    played = play(f"Cast: Ada ({body})\nPlace: room\n[Ada sits on the sofa]\n[wait 2]")
    sofa, ada = piece_in("room", "sofa"), last_moment(played, "ada")
    rump = np.concatenate(ada.skin(*(("hips",) if ada.rig.legs else ("head",))), axis=1)[-1]
    assert sofa.distance(rump.mean(axis=0)) == 0
    lowest = min(each[-1, :, 2].min() for each in ada.skin("hips", "head", "foot"))
    top = sofa.prop.seats[0][2]
    if ada.rig.is_humanlike:
        assert rump[:, 2].min() == pytest.approx(top, abs=0.03) and lowest > -0.01
    else:
        assert top - 0.03 < lowest < top + 0.12
    assert all(each.furnished for each in played.roles["ada"].sittings)
    played = play(f"Cast: Ada ({body})\nPlace: room\n[Ada sits on the sofa]\n[Ada stands up]")
    course, end = played.roles["ada"].course, np.array([played.seconds - 0.1])
    assert course.heights(end) == 0 and sofa.distance(course.at(end)[0, :2]) > 0.1


def test_a_scene_can_open_with_someone_seated_and_another_joins_them():
    played = play(
        "Cast: Mum, Bo (boy)\nPlace: park\n[Mum is sitting on a bench]\nBo: Hi.\n"
        "[Bo sits next to Mum]"
    )
    bench, first = piece_in("park", "bench"), Body(played, "mum", 0, 0.2)
    assert first.skin("hips")[0][0, :, 2].min() == pytest.approx(bench.prop.seats[0][2], abs=0.03)
    mum, bo = (played.stance(key, played.seconds - 0.1)[:2] for key in ("mum", "bo"))
    assert played.roles["bo"].sittings[0].furnished and 0.6 < np.hypot(*(mum - bo)) < 1.0


@pytest.mark.parametrize("body", ["woman", "kid", "cat"])
def test_a_sleeper_lies_on_the_mattress(body):
    played = play(f"Cast: Ada ({body})\nPlace: bedroom\n[Ada lies on the bed]\n[Ada falls asleep]")
    bed, ada = piece_in("bedroom", "bed"), last_moment(played, "ada")
    skin = np.concatenate(ada.skin("head", "torso", "hips", "foot"), axis=1)[-1]
    assert skin[:, 2].min() == pytest.approx(bed.prop.bed[4], abs=0.05)
    assert max(map(bed.distance, skin)) < 0.05


def test_furniture_that_a_place_lacks_is_brought_in_and_a_full_sofa_is_a_warning():
    played = play("Cast: A1, B1, C1\nPlace: beach\n[Everyone sits on the sofa]")
    (sofa,) = played.plan.scene_timeline.all(PropPlaced)
    assert (sofa.model, sofa.start, sofa.at[2]) == ("sofa", 0, 0)
    assert sum(bool(role.sittings) for role in played.roles.values()) == 2
    assert ["no room" in each.says for each in played.plan.warnings] == [True]


def test_indoors_people_come_and_go_by_the_door_which_is_open_for_them():
    played = play("Cast: Ada, Bo\nPlace: kitchen\nAda: Hello?\n[Bo enters]\n[Ada leaves]")
    door, opened = piece_in("kitchen", "door"), played.plan.scene_timeline.all(DoorOpen)
    for key, swing in zip(("bo", "ada"), opened, strict=True):
        stay = played.roles[key].stays[0]
        times = np.arange(stay.start, stay.end, 0.02)
        x, y, _ = played.roles[key].course.at(times).T
        passing = np.abs(y - door.at[1]) < 0.15
        assert passing.any() and np.abs(x[passing] - door.at[0]).max() < 0.15
        assert swing.start + 0.4 < times[passing][0] < swing.start + swing.seconds - 0.4


@pytest.mark.parametrize("seed", range(12))
def test_any_order_of_business_plays_with_no_jump(seed):
    played = play(busy_script(seed))
    times = np.arange(0, played.seconds, 1 / 24)
    for key, role in played.roles.items():
        here = played.present(key, times)
        places = np.column_stack([role.course.at(times)[:, :2], role.course.heights(times)])
        steps = np.linalg.norm(np.diff(places, axis=0), axis=1)[here[1:] & here[:-1]]
        assert steps.max(initial=0) < 0.25
    holds = [hold for role in played.roles.values() for hold in role.holds]
    for one in holds:  # nothing is in two hands at once
        others = (it for it in holds if it is not one and it.taken.prop == one.taken.prop)
        assert all(min(it.end, one.end) - max(it.start, one.start) < 1e-6 for it in others)


def test_planning_takes_time_in_step_with_the_lines():
    beat = (
        "[Ada gives the cup to Bo]\nBo: Thanks.\n[Bo hugs Ada]\n[Ada takes the cup]\nAda: Mine.\n"
    )

    def seconds(beats):
        start = time.process_time()
        play("Cast: Ada, Bo\nPlace: kitchen\n" + beat * beats)
        return time.process_time() - start

    seconds(2)
    assert seconds(160) < 8 * 1.6 * min(seconds(20), seconds(20))


def test_recipes_of_version_3_read_as_they_were_stored():
    stored = json.loads(
        (Path(__file__).parents[1] / "fixtures/timelines/v3-recipes.json").read_text()
    )
    recipes = {each["kind"]: read_recipe(json.dumps(each)) for each in stored}
    assert set(recipes) == {"gaze", "handle", "point", "step", "touch", "perch"}
    assert (recipes["handle"].title, recipes["touch"].title) == ("Pick up cup", "Hug: Bo")
    assert [json.loads(recipe_text(each)) for each in recipes.values()] == stored


@pytest.mark.parametrize(
    ("place", "direction", "furnished"),
    [("office", "sits", True), ("office", "sits on the floor", False), ("park", "sits", False)],
)
def test_indoors_to_sit_is_to_take_a_seat(place, direction, furnished):
    (sitting,) = play(f"Place: {place}\nAda: Well.\n[Ada {direction}]").roles["ada"].sittings
    assert sitting.furnished == furnished == bool(sitting.pose.program.values["on"])


def test_someone_can_sit_on_the_foot_of_a_sleepers_bed():
    played = play(
        "Cast: Dad, Ava (girl)\nPlace: bedroom\n[Ava is lying in bed]\n[Dad sits on the bed]"
    )
    ava, dad = last_moment(played, "ava"), played.stance("dad", played.seconds - 0.1)
    assert not played.plan.warnings and played.roles["dad"].sittings[0].furnished
    assert dad[0] > ava.skin("hips")[0][-1, :, 0].max()


def test_a_head_keeps_to_whom_it_watches_while_the_body_turns():
    times = np.arange(0, 3, 1 / 24)
    heading = np.interp(times, [1, 1.3], [-20, 45])
    seen = np.tile([1.0, 90.0, 0.0], (len(times), 1))
    channels = {}
    watch(channels, times, play("Ada: Hi.").roles["ada"], heading, seen)
    assert np.ptp((heading + channels["twist:head"])[times > 0.8]) < 0.5
