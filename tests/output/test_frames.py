"""Our frames against Blender's own, for staged scenes and for scenes edited afterwards."""

import signal
import sys

import numpy as np
import pytest
from output.sliding_box import (
    TOLERANCE,
    add_a_caption,
    assert_as_blender,
    box_in,
    emission_in,
    fade_exposure,
    key,
    redrawn,
)
from shots import assert_same_picture, blenders_frames, cue, frames_in, share_wrong, staged

from c4c_blender.api.rendering import render_shot, render_steps
from c4c_blender.engine.problems import InputError
from c4c_blender.engine.staging.framing import frame_bounds
from c4c_blender.output.render import tracing
from c4c_blender.output.render.frames import by_blenders_renderer
from c4c_blender.scene import compat
from c4c_blender.scene.stage.camera import add_camera
from c4c_blender.scene.stage.visibility import show_during


@pytest.mark.every_version
@pytest.mark.parametrize("place", ["room", "park at night", "transparent"])
def test_a_staged_shot_gives_blenders_pictures(blender, tmp_path, place):
    scene, _ = staged(cue("sit_down", on=1), bodies=("person", "dog"), size=(384, 216), place=place)
    scene.frame_step = 10
    pictures = assert_as_blender(scene, tmp_path, traced=False)
    assert share_wrong(pictures[0], pictures[-1]) > 0.03
    assert (pictures[0][0, 0, 3] == 0) == (place == "transparent")


def test_a_hold_is_drawn_once(scene, drawn, tmp_path):
    render_shot(scene, f"{tmp_path}/")
    assert drawn == ["painter"] * 2
    scene.view_settings.exposure = -1
    render_shot(scene, f"{tmp_path}/")
    assert drawn[2:] == ["blender"] * 2


def recolour(bpy, scene):
    key(emission_in(scene).inputs[0], "default_value", (1, 0, 0, 1), (0, 0, 1, 1), first=2)


def pan(bpy, scene):
    x, y, z = scene.camera.location
    key(scene.camera, "location", (x, y, z), (x + 0.5, y, z), first=2)


def zoom(bpy, scene):
    key(scene.camera.data, "ortho_scale", 5, 3, first=2)


def cut_to(scene, camera, frame):
    scene.timeline_markers.new(camera.name, frame=frame).camera = camera


def cut(bpy, scene):
    cut_to(scene, scene.camera, 1)
    cut_to(scene, add_camera(scene, frame_bounds([(0, 0, 0), (2, 0, 1)], 16 / 9)), 3)


def cut_to_perspective(bpy, scene):
    cut_to(scene, scene.camera, 1)
    bpy.ops.object.camera_add(location=(0.5, -5, 1), rotation=(1.5, 0.2, 0))
    cut_to(scene, bpy.context.object, 3)


def hide_scenery(bpy, scene):
    show_during([scene.objects["Meadow scenery"]], [(1, 2)])


def move_unseen_in_viewport(bpy, scene):
    key(box_in(scene), "location", (0, 0, 1), first=3)
    box_in(scene).hide_viewport = True


def deform_only_in_render(bpy, scene):
    wave = box_in(scene).modifiers.new("Wave", "WAVE")
    wave.show_viewport, wave.height, wave.speed = False, 1.0, 0.5


def morph(bpy, scene):
    box_in(scene).shape_key_add()
    shape = box_in(scene).shape_key_add()
    for point in shape.data:
        point.co *= 2.5
    key(shape, "value", 0, 1, first=2)


def carry_scenery(bpy, scene):
    bpy.ops.object.empty_add()
    key(bpy.context.object, "location", (0, 0, 0), (0.6, 0, 0), first=2)
    scene.objects["Meadow scenery"].parent = bpy.context.object


def cast_a_real_shadow(bpy, scene):
    key(box_in(scene), "location", (0, 0, 0.5), first=3)
    bpy.ops.mesh.primitive_plane_add(size=8, location=(0, 1, 1), rotation=(1.5708, 0, 0))
    bpy.ops.object.light_add(type="SUN", rotation=(1.2, 0, 0.9))


def edit_in_the_sequencer(bpy, scene):
    strips = compat.strips_of(scene.sequence_editor_create())
    compat.new_text_strip(strips, "Words", 1, 3, 1).text = "The end"


@pytest.mark.parametrize(
    "edit",
    [
        *(recolour, pan, zoom, cut, cut_to_perspective, hide_scenery, move_unseen_in_viewport),
        *(deform_only_in_render, morph, carry_scenery, cast_a_real_shadow, fade_exposure),
        *(edit_in_the_sequencer, add_a_caption),
    ],
)
def test_an_edited_scene_gives_blenders_pictures(blender, scene, tmp_path, edit):
    edit(blender, scene)
    traced = edit in (recolour, cast_a_real_shadow, fade_exposure, edit_in_the_sequencer)
    pictures = assert_as_blender(scene, tmp_path, traced)
    assert share_wrong(pictures[1], pictures[2]) > 5 * TOLERANCE  # the edit broke the hold


def test_a_scene_need_not_be_the_current_one(blender, scene, tmp_path):
    hide_scenery(blender, scene)
    other = blender.data.scenes.new("Other")
    with blender.context.temp_override(scene=other, view_layer=other.view_layers[0]):
        render_shot(scene, f"{tmp_path}/ours/")
    theirs = blenders_frames(scene, tmp_path / "theirs")
    for name, ours in frames_in(tmp_path / "ours").items():
        assert_same_picture(ours, theirs[name])


def test_ctrl_c_inside_cycles_still_stops_the_render(blender, scene, tmp_path, request):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job has none
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))

    def interrupt(*_):
        signal.raise_signal(signal.SIGINT)

    blender.app.handlers.render_post.append(interrupt)
    with pytest.raises(KeyboardInterrupt), by_blenders_renderer():
        render_shot(scene, f"{tmp_path}/")
    blender.app.handlers.render_post.remove(interrupt)
    assert not list(tmp_path.iterdir())
    assert all(obj.visible_camera for obj in scene.objects)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux reaches the GPU through EGL")
def test_eevee_without_egl_is_refused(scene, tmp_path, monkeypatch):
    monkeypatch.setattr(tracing, "_EGL", "libAbsent.so.1")
    scene.render.engine = compat.eevee_engine()
    with pytest.raises(InputError, match="use Cycles"):
        render_shot(scene, tmp_path / "a.png")


def test_a_chunk_has_the_same_files_as_the_whole(scene, tmp_path):
    render_shot(scene, f"{tmp_path}/whole/")
    render_shot(scene, f"{tmp_path}/chunk/", frames=(2, 99))
    chunk = sorted((tmp_path / "chunk").iterdir())
    assert [file.name for file in chunk] == ["0002.png", "0003.png"]
    assert all(file.read_bytes() == (tmp_path / "whole" / file.name).read_bytes() for file in chunk)
    with pytest.raises(InputError, match="from 1 to 3"):
        render_shot(scene, f"{tmp_path}/none/", frames=(4, 5))


@pytest.mark.every_version
@pytest.mark.parametrize("name", ["a.mp4", "a.gif", "a.png"])
def test_cancelling_changes_nothing(blender, scene, tmp_path, name):
    def state():
        render, data = scene.render, blender.data
        seen = [obj.visible_camera for obj in scene.objects]
        settings = (render.filepath, render.use_border, render.image_settings.file_format)
        return scene.frame_current, settings, seen, len(data.scenes)

    (tmp_path / name).write_text("old")
    scene.frame_set(2)
    before, steps = state(), render_steps(scene, tmp_path / name)
    assert next(step for step in steps if step.done == 2).total == 3
    steps.close()
    assert state() == before
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_contact_sheet_runs_from_the_first_frame_to_the_last(scene, tmp_path):
    scene.frame_end, scene.render.resolution_percentage = 40, 50
    key(box_in(scene), "location", (1, 0, 0.5), (0, 0, 1.5), first=39)
    render_shot(scene, tmp_path / "sheet.png")
    for frame in (1, 40):
        render_shot(scene, tmp_path / f"{frame}.png", frames=(frame, frame))
    pictures = frames_in(tmp_path)
    assert np.array_equal(pictures["sheet.png"][2:92, 2:162], pictures["1.png"])
    assert np.array_equal(pictures["sheet.png"][-99:-9, -162:-2], pictures["40.png"])


@pytest.mark.every_version
def test_an_actor_of_many_strips_is_quick_to_survey(blender, drawn, tmp_path, monkeypatch):
    scene, [(armature, baked)] = staged(cue("flinch"), size=(384, 216))
    data, read, fcurves = armature.animation_data, [], compat.fcurves
    data.action = None
    key(armature, "location", (0, 0, 0), (0.2, 0, 0), (0.2, 0, 0))
    key(armature, "rotation_euler", (0, 0, 0), (0, 0, 0), (0, 0, 1))
    walk, data.action = data.action, None
    rests, moves = data.nla_tracks.new(), data.nla_tracks.new()
    for number in range(150):
        rests.strips.new("Rest", 1 + 50 * number, blender.data.actions.new("Empty"))
        moves.strips.new("Move", 1 + 50 * number, baked.action)
    data.nla_tracks.new().strips.new("Walk", 1, walk)
    scene.frame_end = 3
    monkeypatch.setattr(compat, "fcurves", lambda action: read.append(action) or fcurves(action))
    render_shot(scene, f"{tmp_path}/ours/")
    assert drawn == ["painter"] * 3
    assert len(read) < 300
    assert redrawn(scene, tmp_path / "ours") == []
    pictures = assert_as_blender(scene, tmp_path)
    assert share_wrong(pictures[1], pictures[2]) > 5 * TOLERANCE
