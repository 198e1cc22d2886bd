"""Beats of the hand, nods and brows on stressed words."""

from dataclasses import replace

import bpy
import numpy as np
import pytest
from cartoons import Body, play
from evaluated import go_to
from mouths import diction_of, line_of
from overlaps import deepest
from performances import pop, skin
from scenes import motion

from c4c_blender.engine.cast.characters import character_names, load_character
from c4c_blender.engine.speech.diction import Word
from c4c_blender.engine.timeline.recipes import HandleRecipe, MoodRecipe
from c4c_blender.scene.cast.building import build_character
from c4c_blender.timeline import edits

START = 25
BEATS = {0.125: 1.0, 1.25: 0.4, 2.5: 1.0, 3.75: 0.8, 5.0: 1.0}
FRAMES = [START + round(24 * beat) for beat in BEATS]
SPEECH = "Maybe we *follow* the big blue map. It is a terrible idea, but would you come with me?"


def stressed(stress=1.0, text="Word."):
    words = tuple(Word(at - 0.05, at + 0.2, 0, 4, stress * it, at) for at, it in BEATS.items())
    return line_of(diction_of(("C", 5.3), words=words), text)


def speaker(body, line, *before):
    armature = build_character(body)
    for recipe in (MoodRecipe(look="normal"), *before):
        edits.add(armature, recipe, 1)
    edits.add(armature, line, START)
    return armature


def turns(armature, bone):
    """Its own turn about X on each frame from 0, in degrees."""
    angles = []
    for frame in range(FRAMES[-1] + 14):
        go_to(bpy, frame)
        angles.append(np.degrees(armature.pose.bones[bone].matrix_basis.to_euler().x))
    return np.array(angles)


def hand_heights(armature):
    return motion(armature, range(FRAMES[-1] + 14), ("hand.L", "hand.R"))[..., 2]


@pytest.mark.parametrize("body", ["woman", "kid", "robot"])
def test_a_stroke_of_the_hand_arrives_on_each_beat(blender, body):
    armature = speaker(body, stressed())
    heights, strokes = hand_heights(armature), []
    for frame in FRAMES:
        falls = -np.diff(heights[frame - 5 : frame + 4], axis=0)
        hand = falls[:5].sum(axis=0).argmax()
        strokes.append(falls[:5, hand].sum() / armature.data.bones["forearm.L"].length)
        # It falls fastest just before, and has stopped within a frame of the beat.
        assert falls[:, hand].argmax() in (1, 2, 3)
        assert falls[3, hand] > 0 and falls[6, hand] < 0.1 * falls[:, hand].max()
    assert min(strokes) > 0.3 and strokes[1] < 0.85 * min(strokes[2], strokes[4])
    assert len(set(np.round(strokes, 2))) == len(strokes)


@pytest.mark.parametrize("body", ["man", "dog", "bird"])
def test_the_head_nods_and_the_brows_lift_on_each_beat(blender, body):
    speakers = [speaker(body, stressed(stress)) for stress in (1.0, 1e-6)]
    nod, brows = (
        np.abs(np.subtract(*(turns(it, bone) for it in speakers)))
        for bone in ("head", "face.brow.L")
    )
    for frame, stress in zip(FRAMES, BEATS.values(), strict=True):
        assert abs(brows[frame - 10 : frame + 10].argmax() - 10) <= 1 or stress < 0.5
        assert brows[frame] > 1.5 if stress > 0.5 else brows[frame] < 0.01
        assert abs(nod[frame - 10 : frame + 10].argmax() - 10) <= 1 and nod[frame] > stress
    assert nod[FRAMES[2] + 14] < 0.01 and brows[FRAMES[2] + 14] < 0.01


def test_a_line_that_is_all_of_a_timeline_starts_and_ends_at_rest(blender):
    words = tuple(Word(at - 0.05, at + 0.1, 0, 4, 1.0, at) for at in (0.08, 1.1))
    line = line_of(diction_of(("C", 1.2), words=words), "Word?", seconds=1.2)
    ends = []
    for each in (line, replace(line, diction=diction_of(("C", 1.2)))):
        edits.add(armature := build_character("man"), each, START)
        ends.append(motion(armature, (START, START + 36), ("hand.L", "hand.R", "face.iris.L")))
    assert np.abs(ends[0] - ends[1]).max() < 0.005


def test_a_question_ends_with_raised_brows(blender):
    armature = speaker("girl", line := stressed(0.3))
    action = next(it for it in bpy.data.actions if "Word" in it.name or "line" in it.name)
    level = turns(armature, "face.brow.L")[FRAMES[-1] + 5]
    edits.change(armature, action, recipe=replace(line, text="Word?"))
    assert abs(turns(armature, "face.brow.L")[FRAMES[-1] + 5] - level) > 3


@pytest.mark.parametrize("full", "LR")
def test_a_hand_that_holds_something_leaves_the_beats_to_the_other(blender, full):
    armature = speaker("man", stressed(), HandleRecipe(prop="cup", name="cup", hand=full))
    heights = hand_heights(armature)[:, :: 1 if full == "L" else -1]
    for frame in FRAMES:
        held, free = heights[frame - 5] - heights[frame]
        assert abs(held) < 0.015 and free > 0.05


def test_a_move_keeps_its_hands_while_it_speaks():
    spoken = play(f"Cast: Ann\nAnn: (crosses her arms) {SPEECH}")
    (act,) = spoken.roles["ann"].acts
    found = spoken.motion("ann")
    during = (found.times > act.cue.start + 0.3) & (found.times < act.end)
    alone = play("Cast: Ann\n[Ann crosses her arms]")
    wanted, start = alone.motion("ann"), alone.roles["ann"].acts[0].cue.start
    for name in ("pitch:forearm.L", "pitch:forearm.R"):
        same = np.interp(found.times[during] - act.cue.start + start, wanted.times, wanted[name])
        assert found[name][during] == pytest.approx(same, abs=1.0)


@pytest.mark.parametrize("body", character_names())
def test_nothing_pops_or_goes_through_the_body(body):
    for before in ("", "[Ann sits on a chair]"):
        played = play(f"Cast: Ann ({body})\n{before}\nAnn: {SPEECH}\nAnn: No! Stop it now.")
        pose = Body(played, "ann", played.roles["ann"].lines[0][0] - 0.1, played.seconds).pose
        depth, *where = deepest(pose, load_character(body))
        assert depth < 0.02, (before, *where)
        assert pop(skin(pose)) < 0.01, before
