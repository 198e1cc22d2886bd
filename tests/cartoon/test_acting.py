from itertools import combinations

import numpy as np
import pytest
from cartoons import made_up_script, play

from c4c_blender.engine.cartoon.planning.casting import colours_of_cast


def during(times, spans):
    return np.any([(times >= start) & (times < end) for start, end in spans] + [times < 0], axis=0)


@pytest.mark.parametrize("seed", range(25))
def test_nobody_stands_in_or_walks_through_anybody(seed):
    played = play(made_up_script(seed, 2 + seed % 6, lines=24))
    times = np.arange(0, played.plan.seconds, 0.04)
    for (a, one), (b, other) in combinations(played.roles.items(), 2):
        apart = np.hypot(*(one.course.at(times) - other.course.at(times))[:, :2].T)
        both = played.present(a, times) & played.present(b, times)
        assert (apart[both] > 0.9 * (one.build.radius + other.build.radius)).all()


@pytest.mark.parametrize("body", ["person", "kid", "dog", "cat", "bird"])
def test_a_foot_on_the_floor_stays_put_through_starts_curves_stops_and_turns(body):
    played = play(
        f"Cast: Ada ({body}), Bo, Cy\n[Ada walks right]\n[Ada turns around]\n[Ada runs to Bo]\n"
        "[Ada walks left]\nCy: Bye, Ada!\n[Ada exits right]"
    )
    rig, role, motion = played.rig("ada"), played.roles["ada"], played.motion("ada")
    feet = [limb[2] for limb in rig.hind_legs + rig.front_legs]
    times, *places = played.joints("ada", *feet)
    assert np.ptp(places[0][:, 0]) > 3 and np.ptp(places[0][:, 1]) > 0.4
    for foot, place in zip(feet, places, strict=True):
        down = (motion[f"lift:{foot}"] < 0.004) & played.present("ada", times)
        edges = np.flatnonzero(np.diff(down, prepend=False, append=False)).reshape(-1, 2)
        slides = [np.hypot(*np.ptp(place[first:last, :2], axis=0)) for first, last in edges]
        assert len(slides) > 10 and max(slides) < 0.005 * role.build.height


def test_a_cat_first_turns_toward_a_way_that_sets_off_upstage():
    played = play(  # it ends with Ada sneaking round a chair
        "Cast: Ada (cat), Bo (dog), Cyril (dog), Dot (kid)\n[Bo sits on a chair]\n"
        "[everyone cheers]\n[Ada walks left]\nDot: well.\n[Cyril enters]\n"
        "[Bo walks to Cyril while Cyril waves]\nBo: (surprised, hops) banana.\n"
        "Ada: (happy) tomorrow tomorrow banana banana banana.\n[close on Dot]\n"
        "[Ada sits on a chair]\n[Cyril walks left while Dot walks right]\n[Bo is sad]\n"
        "[everyone cheers]\n[Ada sneaks away from Dot]"
    )
    start = played.roles["ada"].acts[-1].cue.start
    first, later = (played.stance("ada", start + after)[2] for after in (0, 0.5))
    assert abs(later) > 150 and abs(later - first) < 45


def test_someone_who_waits_for_another_to_leave_is_not_seen_until_then():
    played = play(
        "Cast: Ada, Bo (dog), Cy (dog)\nAda: Bye\n[Ada exits]\n[meanwhile wait 1 s, then Bo enters]"
    )
    ada, bo, _ = played.roles.values()
    times = np.arange(0, played.plan.seconds, 0.04)
    both = played.present("ada", times) & played.present("bo", times)
    apart = np.hypot(*(ada.course.at(times) - bo.course.at(times))[:, :2].T)
    assert (apart[both] > 0.9 * (ada.build.radius + bo.build.radius)).all()
    assert bo.stays[0].start == bo.acts[0].cue.start == pytest.approx(ada.stays[0].end, abs=1e-8)


def test_speaker_and_listener_face_each_other_three_quarters_on():
    played = play("Cast: Ada, Bo, Cy\nBo: What do you say, Ada?\nBo: (to Cy) And what about you?")
    first, second = (words.end - 0.1 for words in played.captions)
    for time, left, right in ((first, "ada", "bo"), (second, "bo", "cy")):
        assert 20 < played.stance(left, time)[2] < 60
        assert -60 < played.stance(right, time)[2] < -20


def test_a_sitter_stays_seated_through_talk_and_gestures_and_rises_to_walk():
    played = play("Cast: Ada, Bo\n[Ada sits]\nAda: (waves) Over here!\nAda: Do come.\n[Ada exits]")
    times, hips, hand = played.joints("ada", "hips", "hand.R")
    down, wave, up, _ = played.roles["ada"].acts
    assert up.cue.move.slug == "rise"
    assert hips[during(times, [(down.end, up.cue.start)]), 2].max() < 0.5 * hips[0, 2]
    _, other_hand = played.joints("ada", "hand.L")
    waving = during(times, [(wave.cue.start, wave.end)])
    assert max(np.ptp(each[waving, 2]) for each in (hand, other_hand)) > 0.15
    assert hips[-1, 2] > 0.85 * hips[0, 2]


def test_a_move_plays_over_a_walk_and_the_mouth_talks_through_both():
    played = play("Cast: Ada, Bo\nAda: (waves while walking to Bo) Papa papa papa papa papa")
    wave, walk = sorted(played.roles["ada"].acts, key=lambda act: act.essential)
    motion = played.motion("ada")
    both = during(motion.times, [(walk.cue.start + 0.3, min(wave.end, walk.end) - 0.3)])
    assert motion["speed"][both].min() > 0.5 and np.ptp(motion["mouth"][both]) > 0.5
    assert max(np.abs(motion[f"roll:arm.{side}"][both]).max() for side in "LR") > 40


def test_a_waiting_cast_breathes_and_blinks_out_of_step():
    played = play("Cast: Ada, Bo\n[wait 12 seconds]")
    one, other = played.motion("ada"), played.motion("bo")
    for motion in (one, other):
        blinks = np.count_nonzero(np.diff((motion["blink"] > 0.7).astype(int)) > 0)
        assert 3 <= blinks <= 12 and np.ptp(motion["sy"]) > 0.005
    assert np.abs(one["blink"] - other["blink"]).max() > 0.9


def test_a_mood_lasts_until_something_changes_it():
    played = play(
        "[Ada is a bit smug]\nAda: One.\nAda: (happy) Two.\nAda: Three.\n[Ada is sad]\nAda: Four."
    )
    motion = played.motion("ada")
    rows = np.searchsorted(motion.times, [words.end - 0.1 for words in played.captions])
    assert motion["look:smug"][rows] == pytest.approx([0.5, 0, 0, 0])
    assert motion["look:happy"][rows] == pytest.approx([0, 1, 1, 0])
    assert motion["look:sad"][rows] == pytest.approx([0, 0, 0, 1])


def test_who_is_on_stage():
    played = play(
        "Cast: Ada, Bo, Extra\nAda: Hi\nRadio: (off) News\n[Bo enters]\n[Bo leaves]\n[Bo nods]\n"
        "Place: Room\nBo: Home"
    )
    scenes, roles = played.scenes, played.roles
    assert [(each.start, each.end) for each in roles["ada"].stays] == [
        (0, pytest.approx(scenes[1].start))
    ]
    assert 0 < roles["bo"].stays[0].start < roles["bo"].stays[0].end < scenes[1].start
    assert len(roles["extra"].stays) == 2 and not roles["radio"].stays
    assert [(each.code, each.where.line) for each in played.plan.warnings] == [("not-acted", 6)]


def test_people_with_no_colours_of_their_own_differ():
    colours = colours_of_cast(play("".join(f"P{n}: Hi\n" for n in range(6))).cartoon)
    assert len({each["clothes"] for each in colours.values()}) == 6


def test_dialogue_opens_wide_and_moves_in_unless_a_cut_says_otherwise():
    talk = "Ada: Have you been to the market?\nBo: (sad) It was shut, I am afraid.\nAda: (hops) Oh!"
    shots = play("Cast: Ada, Bo, Cy\n" + talk).cuts
    assert [(shot.shot, shot.on) for shot in shots] == [
        ("wide", ()),
        ("close", ("bo",)),
        ("two", ("ada", "bo")),
    ]
    assert play("Cast: Ada, Bo\n" + talk, aspect=9 / 16).cuts[-1].on == ("ada",)
    assert [shot.shot for shot in play("[wide]\n" + talk).cuts] == ["wide"]
    reaction = play("[close on Bo]\n" + talk)
    assert reaction.cuts[0].on == ("bo",) and reaction.cuts[0].start == 0
    assert reaction.cuts[1].start == reaction.captions[2].start


@pytest.mark.parametrize("cast", ["Ada, Bo", "Ada, Cy, Bo, Di", "Di, Bo, Cy, Eli, Fenn, Gus, Ada"])
def test_a_walk_to_someone_is_a_real_walk_that_ends_beside_them(cast):
    played = play(f"Cast: {cast}\n[Ada walks to Bo]")
    start, end = (played.stance("ada", time)[0] for time in (0, played.plan.seconds - 0.1))
    assert abs(end - start) > 1 and abs(end - played.stance("bo", 0)[0]) < 1.5


def test_whoever_faints_stays_down_until_their_next_move():
    played = play("[Ada faints]\nBo: Ada, are you all right?\n[Ada stands up]\n[Ada waves]")
    times, head = played.joints("ada", "head")
    line = played.captions[0]
    lying = head[during(times, [(line.start, line.end)]), 2]
    assert np.ptp(lying) < 0.02 and lying.max() < 0.75 * head[0, 2]
    assert head[-1, 2] > 0.9 * head[0, 2]


def test_a_cut_to_the_next_scene_leaves_no_flash_of_a_shot_before_it():
    played = play(
        "INT. KITCHEN - DAY\n\nANN\nWell.\n\nAnn sighs.\n\nCUT TO:\n\nEXT. PARK - DAY\n\nANN\nAh."
    )
    change = played.scenes[1].start
    assert not [cut for cut in played.cuts if change - 1 < cut.start < change - 1e-6]


def test_everyone_but_one_speaks_to_that_one():
    played = play("Cast: Ada, Bo, Cy\nAda: Hush.\nBo: Now.\nEveryone except Cy: Surprise!")
    said = [dict(it.details) for it in played.plan.events if it.op == "say"][2:]
    assert said == [{"text": "Surprise!", "to": "cy"}] * 2
