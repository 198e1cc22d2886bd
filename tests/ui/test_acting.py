"""An actor's entries: adding them with no script, their widgets, and dragging their strips."""

import bpy
import numpy as np
import pytest
from drawn import seconds_to_draw, sidebar
from sidebar import (
    assert_plays,
    baked,
    captions_on,
    contents,
    cue,
    edit_a_key,
    let_go,
    rows,
    skeleton,
    sounds,
    widgets,
    write_tone,
)

from c4c_blender.engine.timeline.entries import Entry
from c4c_blender.engine.timeline.recipes import MoodRecipe
from c4c_blender.scene.compat import set_action
from c4c_blender.scene.sound_files import has_sound
from c4c_blender.timeline.keying import apply, was_rearranged
from c4c_blender.ui import state


def at(frame):
    bpy.context.scene.frame_set(frame)
    return bpy.ops.c4c


def entry_widgets():
    return bpy.context.scene.c4c_entry


def spot(armature, frame):
    at(frame)
    return pytest.approx(tuple(armature.matrix_world.translation)[:2], abs=1e-3)


def heading(armature, frame):
    at(frame)
    return pytest.approx(np.degrees(armature.matrix_world.to_euler().z), abs=0.1)


def is_seen(armature, frame):
    at(frame)
    return not any(mesh.hide_render for mesh in armature.children)


def head_turn(armature, frame):
    """Degrees toward the right of the picture."""
    at(frame)
    head = armature.pose.bones["head"]
    return np.degrees((head.matrix @ head.bone.matrix_local.inverted()).to_euler().z)


def face(armature, frame):
    at(frame)
    bones = armature.pose.bones["head"].children_recursive
    return np.array([bone.matrix_basis for bone in bones])


def strip_of(armature, name):
    tracks = armature.animation_data.nla_tracks
    return next((t, s) for t in tracks for s in t.strips if name in s.action.name)


def staged(ops):
    bpy.context.scene.c4c_shot.size = (96, 64)
    ops.set_up_shot()


@pytest.fixture
def actor():
    """With one entry of each kind."""
    armature = baked((1, "nod"))
    at(20).add_walk(to=(1, 0))
    at(70).add_turn(heading=-40)
    at(90).add_mood(look="sad")
    at(95).add_gaze(target="camera")
    at(100).add_line(text="Hello")
    at(140).add_exit()
    at(150).add_mark(at=(-1, 0))
    return armature


@pytest.mark.every_version
def test_a_walk_goes_to_the_cursor_and_follows_its_widgets():
    armature = baked()
    bpy.context.scene.cursor.location = (2, 1, 5)
    at(11).add_walk()
    assert rows() == ["Stand at 0, 0", "Walk to 2, 1"]
    assert (spot(armature, 11), spot(armature, 200)) == ((0, 0), (2, 1))
    walked = state.required(bpy.context).end
    sidebar()
    entry_widgets().gait = "run"
    assert state.required(bpy.context).end < walked
    state.change_recipe(bpy.context, via=((0.0, 3.0),))
    entry_widgets().to, entry_widgets().turns, entry_widgets().heading = (-1.5, 0), True, 30
    assert (spot(armature, 200), heading(armature, 200)) == ((-1.5, 0), 30)
    assert {spot(armature, frame).expected[1] for frame in range(11, 60, 6)} == {0}


def test_turns_marks_and_exits(actor):
    assert (heading(actor, 139), spot(actor, 139), spot(actor, 151)) == (-40, (1, 0), (-1, 0))
    assert [is_seen(actor, frame) for frame in (1, 139, 140, 149, 150)] == [1, 1, 0, 0, 1]
    entry_widgets().at, entry_widgets().heading, widgets().start = (3, 2), 90, 145
    assert (spot(actor, 146), heading(actor, 146), is_seen(actor, 145)) == ((3, 2), 90, True)


def test_one_who_enters_is_not_seen_before():
    armature = baked()
    at(30).add_mark(at=(1, 1), appears=True)
    assert (is_seen(armature, 29), is_seen(armature, 30), spot(armature, 30)) == (0, 1, (1, 1))


def test_a_mood_changes_the_face():
    armature = baked((1, "still", {"seconds": 4}))
    at(30).add_mood(look="normal")
    before = face(armature, 5), face(armature, 60)
    entry_widgets().look = "angry"
    assert face(armature, 5) == pytest.approx(before[0], abs=1e-5)
    assert np.abs(face(armature, 60) - before[1]).max() > 0.05


def test_a_mood_has_a_strength():
    armature = baked((1, "still", {"seconds": 4}))
    at(30).add_mood(look="scared", strength=0)
    calm = face(armature, 60)
    changes = []
    for strength in (0.5, 1.0):
        entry_widgets().strength = strength
        changes.append(np.abs(face(armature, 60) - calm).max())
    assert 0.02 < changes[0] < changes[1]
    entry_widgets().strength = 0.3
    assert state.required(bpy.context).recipe.title == "Look scared 30%"


def test_a_gaze_turns_the_head_and_can_be_left_out_of_the_list(ops):
    bpy.context.scene.cursor.location = (2, -1, 0)
    baked(body="dog").name = "Rex"
    bpy.context.scene.cursor.location = (0, 0, 0)
    armature = baked((1, "still", {"seconds": 4}))
    at(10).add_gaze(target="Rex")
    assert (rows(), head_turn(armature, 60) > 15) == (["Still", "Watch Rex"], True)
    entry_widgets().target = "@ahead"
    assert abs(head_turn(armature, 60)) < 3
    at(50).add_mood(look="sad")
    widgets().gazes = False
    assert (rows(), widgets().row) == (["Still", "Look sad"], 1)
    ops.mute_move(row=1)
    assert [e.recipe.title for e in state.timeline_of(bpy.context) if e.muted] == ["Look sad"]
    widgets().row = 0
    ops.remove_move()
    assert state.required(bpy.context).recipe.title == "Look sad"


@pytest.mark.parametrize(
    ("name", "arguments", "says"),
    [
        ("add_walk", {"gait": "nod", "to": (1, 0)}, "does not travel"),
        ("add_walk", {"gait": "no such move"}, "no such move"),
        ("add_gaze", {"target": "Nobody"}, "Ahead, Camera"),
        ("add_line", {"text": " "}, "no words"),
        ("add_line", {"text": "Hi", "recording": "gone.wav"}, "no file `gone.wav`"),
        ("add_line", {"text": "Hi", "recording": __file__}, "test_acting.py"),
    ],
)
def test_bad_input_changes_nothing(ops, name, arguments, says):
    baked((1, "nod"))
    before = contents()
    with pytest.raises(RuntimeError, match=says) as raised:
        getattr(ops, name)(**arguments)
    assert ("Traceback" in str(raised.value), contents()) == (False, before)


@pytest.mark.every_version
def test_a_caption_follows_each_edit_of_its_line(ops):
    armature = baked((1, "nod"))
    staged(ops)
    at(30).add_line(text="Hello")
    assert (captions_on(29), captions_on(31)) == ([], ["Hello"])
    entry_widgets().text, widgets().start, entry_widgets().seconds = "Bye", 60, 3
    assert [captions_on(frame) for frame in (31, 61, 130, 140)] == [[], ["Bye"], ["Bye"], []]
    ops.mute_move()
    assert captions_on(61) == []
    ops.mute_move()
    strip_of(armature, "Bye")[1].frame_start_ui = 200
    let_go()
    assert (captions_on(61), captions_on(201)) == ([], ["Bye"])
    track, strip = strip_of(armature, "Bye")
    track.strips.remove(strip)
    let_go()
    assert captions_on(201) == []


@pytest.mark.skipif(not has_sound(), reason="this build of Blender has no sound")
def test_a_recording_is_heard_where_its_line_is(ops, tmp_path):
    baked((1, "nod"))
    staged(ops)
    at(30).add_line(text="Hello")
    entry_widgets().recording = write_tone(tmp_path / "hello.wav", seconds=2)
    widgets().start = 40
    assert (sounds(), entry_widgets().seconds) == ([("hello", 40)], 2)
    ops.remove_move()
    assert sounds() == []


def test_each_kind_shows_its_own_widgets_only(actor):
    wanted = {
        "Nod": {"Speed", "Length", "Mirror", "Plant Feet", "Edit"},
        "Stand at 0, 0": {"Heading", "Enter Here"},
        "Walk to 1, 0": {"Gait", "Speed", "Turn at the End", "Plant Feet", "Edit"},
        "Turn to -40°": {"Heading", "Plant Feet"},
        "Look sad": {"Mood sad"},
        "Watch Camera": {"Watch @camera"},
        "“Hello”": {"Words Hello", "Length", "Plant Feet"},
        "Exit": set(),
        "Stand at -1, 0": {"Heading", "Enter Here"},
    }
    assert rows() == list(wanted)
    labels = {"Facing", "Travel"}.union(*wanted.values())
    for row, shown in enumerate(wanted.values()):
        widgets().row = row
        words = sidebar().replace("Save Pack…", "Edit")
        assert {label for label in labels if f" {label} " in words} == shown


def test_nothing_breaks_on_an_entry_that_plays_no_move(ops, actor, tmp_path):
    bpy.data.texts.new("mine").from_string("when it starts\n  wait 1 s")
    needing_a_move = {
        "apply_text": {"text": "mine"},
        **{name: {"filepath": str(tmp_path / "a")} for name in ("save_pack", "save_samples")},
        **{name: {} for name in ("edit_text", "keep_move", "tweak_move", "type_formula")},
        **{name: {} for name in ("add_block", "remove_block", "move_block", "add_channel")},
        "reorder_move": {},
    }
    for title in ("Turn to -40°", "Look sad", "“Hello”", "Exit"):
        widgets().row = rows().index(title)
        before = contents()
        for name, arguments in needing_a_move.items():
            with pytest.raises(RuntimeError, match=r"poll\(\) (Select a move|A layer)"):
                getattr(ops, name)(**arguments)
        widgets().speed = 2
        assert ("plays no move" in state.notices[0].says, contents()) == (True, before)
        for group in (widgets(), entry_widgets()):
            assert None not in [getattr(group, name) for name in type(group).__annotations__]
    at(110).play_move(move="hop")
    ops.add_move(move="bow", place="AFTER")
    starts = {each.recipe.title: each.start for each in state.rows_of(bpy.context)}
    assert (starts["Exit"], starts["Hop"], starts["Bow"]) == (140, 110, 150)
    widgets().start = 110
    assert (widgets().start, state.notices) == (110, [])


def test_a_rest_is_listed_only_while_its_edited_keys_wait(ops):
    baked((1, "nod"))
    at(60).add_line(text="Hi")
    rest = next(each for each in state.timeline_of(bpy.context) if each.is_automatic)
    has_edit = edit_a_key(rest.action)
    at(30).add_mood(look="sad")
    assert rows() == ["Nod", "Rest", "Look sad", "“Hi”"]
    widgets().row = 1
    assert "keys of Rest by hand" in sidebar()
    ops.rebake_edited(row=1)
    assert "Rest" not in rows()
    assert [each.name for each in bpy.data.actions if has_edit(each)] == ["Rest (edited)"]


def test_a_long_list_is_read_once_for_a_redraw():
    armature = baked((1, "nod"))
    moods = [Entry(MoodRecipe(look=("sad", "happy")[n % 2]), 1 + n) for n in range(300)]
    apply(armature, [*state.timeline_of(bpy.context), *moods])
    sidebar()
    assert seconds_to_draw() < 0.1
    strip_of(armature, "nod")[1].frame_start_ui = 400
    bpy.context.view_layer.update()
    assert widgets().start == 400


@pytest.mark.every_version
def test_a_dragged_a_stretched_and_a_copied_strip_are_baked_by_themselves():
    armature = baked((1, "groove"), (40, "flinch"))
    track, strip = strip_of(armature, "flinch")
    strip.frame_start_ui, strip.scale = 70, 2
    set_action(track.strips.new("Copy", 100, strip.action), strip.action)
    let_go()
    frames, played = range(1, 120, 3), skeleton(armature, range(1, 120, 3))
    assert not was_rearranged(armature)
    assert_plays(armature, [cue("groove", 1), cue("flinch", 70, speed=0.5), cue("flinch", 100)])
    assert skeleton(armature, frames) == pytest.approx(played, abs=1e-5)


def test_the_path_follows_a_dragged_walk_of_a_character_that_is_not_active():
    armature = baked()
    at(11).add_walk(to=(1, 0))
    baked((1, "nod"))
    _, strip = strip_of(armature, "Walk")
    strip.frame_start_ui, strip.select = 101, True
    let_go()
    strips = (each for track in armature.animation_data.nla_tracks for each in track.strips)
    assert [each.name for each in strips if each.select] == ["Walk to 1, 0"]
    assert (spot(armature, 100), spot(armature, 200)) == ((0, 0), (1, 0))


def test_tweak_mode_and_an_undo_are_left_alone():
    armature = baked((1, "groove"), (40, "flinch"))
    bpy.ops.ed.undo_push()
    track, strip = strip_of(armature, "flinch")
    strip.frame_start_ui = 70
    bpy.ops.ed.undo_push()
    let_go()
    bpy.ops.ed.undo()
    let_go()
    armature = bpy.context.view_layer.objects.active
    assert was_rearranged(armature)
    bpy.ops.ed.undo()
    let_go()
    armature = bpy.context.view_layer.objects.active
    assert_plays(armature, [cue("groove", 1), cue("flinch", 40)], last=60)
    track, strip = strip_of(armature, "flinch")
    strip.frame_start_ui, strip.select = 70, True
    armature.animation_data.nla_tracks.active = track
    armature.animation_data.use_tweak_mode = True
    assert armature.animation_data.use_tweak_mode
    let_go()
    assert armature.animation_data.use_tweak_mode and was_rearranged(armature)


def test_a_drag_that_cannot_be_baked_is_told_in_the_panel():
    armature = baked((1, "nod"))
    at(30).add_mood(look="sad")
    strip_of(armature, "sad")[1].frame_start_ui = 1_000_000
    let_go()
    assert state.notices[0].says in sidebar()


def test_a_key_added_by_hand_is_not_taken_for_a_drag():
    armature = baked((1, "groove"), (40, "flinch"))
    action = armature.animation_data.action
    armature.keyframe_insert('pose.bones["root"].location', index=0, frame=35)
    before = contents()
    let_go()
    assert (armature.animation_data.action, contents()) == (action, before)
