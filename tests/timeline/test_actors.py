"""Walks, turns, moods and lines as entries, with a script or without one."""

from dataclasses import replace

import bpy
import numpy as np
import pytest
from output.exporting import gltf_tree
from playing import named
from scenes import build, captions, entry, motion, shift_root, shown, strip_of

import c4c_blender
from c4c_blender.api.staging import ShotSettings, set_up_shot
from c4c_blender.api.words import stage_words
from c4c_blender.engine.language.packs import pack_text
from c4c_blender.engine.language.text.printing import to_listing
from c4c_blender.engine.playback.mix import Cue
from c4c_blender.engine.timeline import recipes
from c4c_blender.scene.cast.building import build_character
from c4c_blender.scene.compat import set_action
from c4c_blender.scene.stage.captions import srt_of
from c4c_blender.timeline import edits
from c4c_blender.timeline.keying import was_rearranged
from c4c_blender.timeline.stored import entries_of

pytestmark = pytest.mark.usefixtures("blender")

SCRIPT = """Cast: Ann, Rex (dog)
Ann: (happy, waves) Hello there, Rex.
[Rex walks to Ann]
[wait 4 seconds]
[Ann sits on a chair]
Rex: (hops) What a day it has been.
[Ann exits]
Radio: (off) And now the news.
"""


def walk_to(x, y, **fields):
    return recipes.WalkRecipe((Cue(named("walk")),), to=(x, y), **fields)


def slide(feet):
    """The most that a foot moves along the floor in a frame, while it is down."""
    down = feet[..., 2] < feet[..., 2].min() + 0.001
    steps = np.linalg.norm(np.diff(feet[..., :2], axis=0), axis=-1)
    return steps[down[1:] & down[:-1]].max()


def test_a_cartoon_opens_with_its_entries(tmp_path):
    scene = build(tmp_path, SCRIPT).scene
    kinds = [e.recipe.kind for e in entries_of(scene.objects["Ann"]) if not e.is_automatic]
    assert {"mark", "line", "mood", "move", "gaze", "walk", "exit"} <= set(kinds)
    assert not [name for name in shown(scene, scene.frame_end - 20) if name.startswith("Radio")]
    assert captions(scene, scene.frame_end - 20) == {"And now the news."}


@pytest.mark.every_version
def test_entries_baked_one_at_a_time_play_as_those_baked_together(tmp_path):
    """No entry's keys depend on anything outside the window that its signature covers."""
    for actor in [obj for obj in build(tmp_path, SCRIPT).scene.objects if obj.type == "ARMATURE"]:
        names = actor.pose.bones.keys()
        together = motion(actor, None, names)
        for action in [each.action for each in entries_of(actor)]:
            assert edits.rebake_edited(actor, action).baked == [action]
        assert np.abs(motion(actor, None, names) - together).max() < 2e-5


@pytest.mark.parametrize("change", ["drag", "remove", "mute", "speed"])
@pytest.mark.parametrize("title", ["Wave", "Take", "“", "Look happy", "Watch", "Walk"])
def test_a_change_bakes_all_that_it_touches_and_little_else(tmp_path, title, change):
    ann = build(tmp_path, SCRIPT).scene.objects["Ann"]
    found, names = entry(ann, title), ann.pose.bones.keys()
    if change == "remove":
        outcome = edits.remove(ann, found.action)
    elif change == "speed" and found.recipe.cues:
        outcome = edits.change(ann, found.action, recipe=found.recipe.with_cue(0, speed=1.5))
    else:
        changes = {"muted": True} if change == "mute" else {"start": found.start + 7}
        outcome = edits.change(ann, found.action, **changes)
    played = motion(ann, None, names)
    everything = edits.rebake(ann).baked
    assert np.abs(motion(ann, None, names) - played).max() < 2e-5
    assert 0 < len(outcome.baked) < len(everything) + 1


def test_a_move_baked_onto_an_actor_changes_only_its_own_frames(tmp_path):
    ann = build(tmp_path, SCRIPT).scene.objects["Ann"]
    before, start = motion(ann, None), entry(ann, "Take").start - 70
    action = c4c_blender.bake(ann, "jump", frame=start)
    changed = 1 + np.flatnonzero(np.abs(motion(ann, None) - before).max(axis=(1, 2)) > 1e-4)
    assert start <= changed.min() < changed.max() <= action.frame_range[1] + 8
    assert ann.animation_data.action == action
    assert (motion(ann, None) - before)[:, 0, 2].max() > 0.2


def test_a_move_that_is_interrupted_goes_on_afterwards(tmp_path):
    ann = build(tmp_path, "[Ann dances for 5 seconds]").scene.objects["Ann"]
    before = motion(ann, range(70, 120))
    c4c_blender.bake(ann, "flinch", frame=40)
    assert np.abs(motion(ann, range(70, 120)) - before).max() < 1e-4


@pytest.mark.every_version
def test_a_character_walks_to_a_spot_with_no_script():
    person = build_character("person")
    person.location, person.rotation_euler.z = (1, 2, 0.5), 0.3
    edits.add(person, walk_to(-2, 3), 10)
    end = entry(person, "Walk").end
    edits.add(person, recipes.TurnRecipe(heading=90), end + 5)
    feet = motion(person, range(1, end + 40), ("foot.L", "foot.R"))
    assert feet[0].mean(axis=0) == pytest.approx((1, 2, 0.57), abs=0.03)
    assert feet[-1].mean(axis=0) == pytest.approx((-2, 3, 0.57), abs=0.03)
    assert feet[-1, 0, 1] - feet[-1, 1, 1] > 0.1  # facing +X, its left foot is further back
    assert slide(feet) < 0.005 * 1.8


@pytest.mark.parametrize("mode", ["QUATERNION", "ZXY"])
def test_a_walk_ends_on_its_spot_under_a_parent(mode):
    person, parent = build_character("person"), bpy.data.objects.new("Parent", None)
    bpy.context.scene.collection.objects.link(parent)
    parent.location, parent.rotation_euler, parent.scale = (3, 1, 0), (0, 0, 1), (0.5,) * 3
    person.parent, person.rotation_mode = parent, mode
    before = motion(person, [1], ("root", "head"))
    edits.add(person, walk_to(0, 0, heading=0), 5)
    after = motion(person, [1, 400], ("root", "head"))
    assert after[0] == pytest.approx(before[0], abs=0.03)
    assert after[1, 1] == pytest.approx((0, 0, before[0, 1, 2]), abs=0.03)


def test_a_second_walk_cuts_the_first_short():
    person = build_character("person")
    edits.add(person, walk_to(6, 0), 1)
    edits.add(person, walk_to(0, 1), 50)
    hips = motion(person, range(1, 220), ("hips",))[:, 0]
    assert 0.5 < hips[:, 0].max() < 3 and hips[-1, :2] == pytest.approx((0, 1), abs=0.03)
    assert np.linalg.norm(np.diff(hips, axis=0), axis=1).max() < 0.1


def test_a_line_is_spoken_and_captioned_and_follows_its_strip():
    scene, person = bpy.context.scene, build_character("person")
    line = edits.add(person, recipes.LineRecipe(text="Good morning to you all."), 10).focus
    edits.add(person, recipes.MoodRecipe(look="happy"), 1)
    set_up_shot(scene, ShotSettings(size=(160, 90)))
    mouth = [name for name in person.pose.bones.keys() if "mouth" in name]  # noqa: SIM118

    def speaks(frames):
        sizes = [
            [np.array(person.pose.bones[name].matrix_basis) for name in mouth]
            for f in frames
            if not scene.frame_set(f)
        ]
        return np.ptp(sizes, axis=0).max() > 0.01

    assert speaks(range(12, 30)) and captions(scene, 20) == {"Good morning to you all."}
    strip_of(person, line).frame_start_ui = 100
    assert was_rearranged(person)
    edits.select(person, None)
    stage_words(scene)
    assert not (was_rearranged(person) or speaks(range(12, 30)) or captions(scene, 20))
    assert speaks(range(102, 120)) and captions(scene, 110)
    assert "00:00:04,125 -->" in srt_of(scene)


def test_a_watcher_follows_a_change_of_its_partners_walk():
    ann, bo = build_character("person"), build_character("kid")
    bo.location.y = -1
    edits.add(bo, walk_to(2, -1), 1)
    edits.add(ann, recipes.GazeRecipe(target="kid"), 1)
    edits.add(ann, recipes.MoodRecipe(look="sad"), 200)

    def nose():
        bpy.context.scene.frame_set(190)
        return (
            (ann.pose.bones["head"].matrix @ ann.data.bones["head"].matrix_local.inverted())
            .to_euler()
            .z
        )

    assert nose() > 0.3
    walk = entry(bo, "Walk")
    edits.change(bo, walk.action, recipe=replace(walk.recipe, to=(-2, -1)))
    assert nose() < -0.3


def test_removing_the_last_entry_that_is_not_a_move_leaves_a_plain_timeline():
    person = build_character("person")
    c4c_blender.bake(person, "sit_down")
    before = motion(person, range(1, 60))
    edits.remove(person, edits.add(person, recipes.MoodRecipe(look="sad"), 40).focus)
    assert [action.name for action in bpy.data.actions] == ["sit_down"]
    assert np.abs(motion(person, range(1, 60)) - before).max() < 1e-6


@pytest.mark.every_version
@pytest.mark.parametrize("linked", [True, False])
@pytest.mark.parametrize("acted", [True, False])
def test_a_duplicated_strip_is_an_entry_of_its_own(linked, acted):
    person = build_character("person")
    hop = c4c_blender.bake(person, "hop")
    if acted:
        edits.add(person, walk_to(1, 0), 40)
    person.animation_data.action = None
    copy = hop if linked else hop.copy()
    set_action(person.animation_data.nla_tracks.new().strips.new("Copy", 200, copy), copy)
    assert [e.start for e in entries_of(person) if e.recipe.slug == "hop"] == [1, 200]
    edits.select(person, None)
    first, second = (e for e in entries_of(person) if e.recipe.slug == "hop")
    edits.change(person, second.action, recipe=second.recipe.with_cue(0, speed=0.5))
    assert first.action == hop and all(
        t.name.startswith("C4C") for t in person.animation_data.nla_tracks
    )
    heights = motion(person, range(1, 260), ("hips",))[:, 0, 2]
    assert heights[199:].argmax() == pytest.approx(2 * heights[:30].argmax(), abs=2)


@pytest.mark.parametrize(
    ("move", "edit", "cues"),
    [
        ("groove", {"scale": 2}, [(0.5, None)]),
        ("groove", {"repeat": 3}, [(1, 3.75)]),
        ("groove", {"action_frame_end": 13}, [(1, 0.5)]),
        ("flinch", {"repeat": 2}, [(1, None), (1, None)]),
    ],
)
def test_a_stretched_strip_changes_its_entry(move, edit, cues):
    person = build_character("person")
    strip = strip_of(person, c4c_blender.bake(person, move))
    for name, value in edit.items():
        setattr(strip, name, value)
    end = strip.frame_end
    for _ in range(2):
        edits.select(person, None)
        (found,) = entries_of(person)
        assert [(cue.speed, cue.seconds) for cue in found.recipe.cues] == cues
        assert strip_of(person, found.action).frame_end == pytest.approx(end)


def test_an_actor_exports_its_performance_and_each_move(tmp_path):
    scene = build(tmp_path, SCRIPT).scene
    ann = scene.objects["Ann"]
    shift_root(entry(ann, "Wave").action, 0.5)
    scene.frame_set(scene.frame_end)  # she has left the stage by then
    played = motion(ann, None, ("hips",))[:, 0]
    c4c_blender.export(ann, tmp_path / "ann.glb")
    names = [clip["name"] for clip in gltf_tree(tmp_path / "ann.glb")["animations"]]
    assert names == ["Ann", "wave_hello", "take_seat", "rise", "walk_loop"]
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "ann.glb"))
    (back,) = (obj for obj in bpy.data.objects if obj.type == "ARMATURE")
    assert any(child.type == "MESH" for child in back.children)
    track = back.animation_data.nla_tracks["Ann"].strips[0]
    set_action(back.animation_data, track.action)
    found = motion(back, range(len(played) - 90), ("hips",))[:, 0]
    far = [np.linalg.norm(each[: len(found)] - each[0], axis=1) for each in (found, played)]
    assert far[0] == pytest.approx(far[1], abs=2e-3) and far[0].max() > 0.8


@pytest.mark.parametrize("form", [to_listing, pack_text])
def test_a_copy_of_a_move_acts_as_the_original_does(tmp_path, form):
    script = "[Ann {0}]\nAnn: Here I am.\n[Ann {1}]\n[wait 1 second]"
    for slug, name in (("sit_down", "plonk"), ("jump", "boing")):
        move = replace(named(slug), name=name, slug=name, id="", verbs=(), purpose="")
        (tmp_path / f"{name}.txt").write_text(form(move if form is pack_text else move.program))
    copies = build(tmp_path, script.format("does plonk.txt", "does boing.txt"), "a.txt").scene
    originals = build(tmp_path, script.format("does sit_down", "jumps"), "b.txt").scene
    one, other = (next(o for o in s.objects if o.type == "ARMATURE") for s in (copies, originals))
    hips = motion(other, None)[:, 0, 2]
    assert hips[50] < 0.5 * hips[0] < 1.3 * hips[0] < hips.max()
    assert np.abs(motion(one, None) - motion(other, None)).max() < 1e-5
