"""The Cartoon panel, and the Shot panel's cuts, captions and sounds."""

import bpy
import pytest
from drawn import sidebar
from sidebar import baked, captions_on, contents, rows, sounds, write_tone

from c4c_blender.scene.sound_files import has_sound
from c4c_blender.timeline.cartoon import script_of
from c4c_blender.timeline.scene import timeline_of

SCRIPT = "Cast: Ann, Bo\nAnn: (nods) Hello!\nBo: Hi.\n"


@pytest.fixture
def file(ops, tmp_path):
    (path := tmp_path / "a.txt").write_text(SCRIPT)
    ops.import_cartoon(filepath=str(path), size=(96, 64))
    return path


def said():
    return {obj["text"] for obj in bpy.context.scene.objects if "text" in obj}


def width_seen(frame):
    bpy.context.scene.frame_set(frame)
    return bpy.context.scene.camera.data.ortho_scale


@pytest.mark.every_version
def test_a_new_script_needs_no_file_and_is_updated_from_its_text(ops):
    first = bpy.context.scene
    ops.new_script()
    script = script_of(bpy.context.scene)
    assert (said(), len(first.objects)) == ({"Hello, Rex!"}, 0)
    assert not any(words in sidebar() for words in ("Changed since", "Toon My Rigs", "Line "))
    script.from_string(script.as_string().replace("Hello", "Sit"))
    bpy.context.scene.collection.objects.link(bpy.data.objects.new("Mine", None))
    assert "Changed since the last update" in sidebar()
    ops.update_cartoon()
    words = sidebar()
    assert (said(), "Changed since" in words, "object `Mine`" in words) == ({"Sit, Rex!"}, 0, 1)
    bpy.context.view_layer.objects.active = bpy.data.objects["Ann"]
    assert "“Sit, Rex!”" in rows()


def test_an_error_and_a_warning_put_the_cursor_on_their_line(ops, file):
    script, before = script_of(bpy.context.scene), contents()
    script.from_string(SCRIPT + "Sound: gone.wav\nAnn: Bye.\n")
    with pytest.raises(RuntimeError, match=r"a\.txt:4"):
        ops.update_cartoon()
    assert (script.current_line_index, contents()) == (3, before)
    file.write_text(SCRIPT + "\n[Ann frobnicates]\nAnn: Bye.\n")
    ops.reload_script()
    assert ("Line 5" in sidebar(), "Bye." in said()) == (True, True)
    assert "Sound: gone.wav" in bpy.data.texts["a.txt (edited)"].as_string()
    ops.edit_script(line=5)
    assert script.current_line.body == "[Ann frobnicates]"


@pytest.mark.parametrize("name", ["import_cartoon", "drop_file"])
def test_importing_again_updates_the_scene_and_keeps_its_settings(ops, tmp_path, name):
    first, file = bpy.context.scene, tmp_path / "a.txt"
    first.render.fps = 12
    file.write_text(SCRIPT)
    ops.import_cartoon(filepath=str(file), size=(96, 64), captions=False, place="beach")
    scene, bpy.context.window.scene, first.render.fps = bpy.context.scene, first, 30
    end, names = scene.frame_end, sorted(scene.objects.keys())
    file.write_text(SCRIPT + "Wait: 2\n")
    getattr(ops, name)(filepath=str(file))
    assert (bpy.context.scene, len(bpy.data.scenes), scene.frame_end - end) == (scene, 2, 24)
    assert (scene.render.fps, scene.render.resolution_x, said()) == (12, 96, set())
    assert sorted(scene.objects.keys()) == names
    ops.import_cartoon(filepath=str(file), captions=True)
    assert (scene.render.resolution_x, said()) == (96, {"Hello!", "Hi."})


def test_a_deleted_script_and_a_damaged_record_are_told(ops, file):
    bpy.data.texts.remove(script_of(bpy.context.scene))
    assert ("was deleted" in sidebar(), ops.update_cartoon.poll()) == (True, False)
    ops.reload_script()
    assert script_of(bpy.context.scene).as_string() == SCRIPT
    bpy.context.scene["c4c_cartoon"] = bpy.context.scene["c4c_timeline"] = "{"
    words = sidebar()
    assert "`c4c_cartoon`" in words and "`c4c_timeline`" in words
    assert not (ops.reload_script.poll() or ops.add_cut.poll())


@pytest.mark.every_version
def test_a_cut_is_added_moved_and_removed(ops):
    scene = bpy.context.scene
    baked((1, "nod", {"seconds": 3}), body="dog")
    scene.cursor.location.x, scene.c4c_shot.size = 4, (96, 64)
    person = baked((1, "nod", {"seconds": 3}))
    assert not ops.add_cut.poll()
    ops.set_up_shot()
    whole = width_seen(20)
    ops.add_cut(close=True)
    assert (width_seen(19) > 4, width_seen(20) < 2.5) == (True, True)
    assert scene.camera.location.x == pytest.approx(person.location.x, abs=0.3)
    assert f"Close-up {person.name} 20" in sidebar()
    scene.frame_set(40)
    ops.move_to_playhead()
    scene.frame_set(60)
    ops.add_cut()
    assert [width_seen(frame) > 4 for frame in (39, 40, 59, 60)] == [True, False, False, True]
    ops.remove_from_shot()
    ops.remove_from_shot()
    assert (width_seen(45), len(scene.timeline_markers), len(bpy.data.cameras)) == (whole, 0, 1)


def test_a_caption_of_the_users_outlasts_an_update_and_the_scripts_are_locked(ops, file):
    scene = bpy.context.scene
    assert not (ops.remove_from_shot.poll() or ops.move_to_playhead.poll())
    scene.frame_set(10)
    ops.add_caption(text="Monday", seconds=0.5)
    ops.update_cartoon()
    assert ["Monday" in captions_on(frame) for frame in (9, 10, 21, 22)] == [0, 1, 1, 0]
    ops.remove_from_shot()
    assert "Monday" not in said()


@pytest.mark.skipif(not has_sound(), reason="this build of Blender has no sound")
def test_a_sound_is_added_moved_and_removed(ops, file, tmp_path):
    bpy.context.scene.frame_set(10)
    ops.add_sound(filepath=write_tone(tmp_path / "beep.wav"))
    assert sounds() == [("beep", 10)]
    (tmp_path / "beep.wav").unlink()
    bpy.context.scene.frame_set(30)
    ops.move_to_playhead()
    assert sounds() == [("beep", 30)]
    ops.remove_from_shot()
    assert sounds() == []


def test_bad_input_stores_nothing(ops, file):
    for obj in bpy.context.scene.objects:
        obj.select_set(False)
    before = timeline_of(bpy.context.scene), contents()
    for operator, arguments, says in (
        (ops.add_caption, {"text": " "}, "no words"),
        (ops.add_sound, {"filepath": str(file)}, "a.txt"),
        (ops.add_sound, {}, "no file"),
        (ops.add_cut, {"close": True}, "no character"),
    ):
        with pytest.raises(RuntimeError, match=says):
            operator(**arguments)
    assert (timeline_of(bpy.context.scene), contents()) == before


def test_a_caption_is_edited_at_the_playhead_and_moves_are_listed(ops, file):
    from c4c_blender.ui.shot.timeline import rows_of

    scene = bpy.context.scene
    scene.frame_set(15)
    ops.edit_caption(text="Good day!")
    file.write_text(SCRIPT + "[pan left]\n[camera shakes]\n[fade out]")
    ops.import_cartoon(filepath=str(file))
    assert captions_on(15) == ["Good day!"]
    assert {each.title for each in rows_of(scene)} >= {"Pan left", "Shake", "Fade out"}
