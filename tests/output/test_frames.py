"""Our frames against Blender's own, for staged scenes and for scenes edited afterwards."""

import os
import signal
import sys
import time
from contextlib import contextmanager, nullcontext

import numpy as np
import pytest
from PIL import Image, PngImagePlugin
from shots import add_place, blenders_frames, cue, frames_in, share_wrong, staged

from c4c_blender.api.rendering import render_shot, render_steps
from c4c_blender.engine.problems import InputError
from c4c_blender.engine.staging.framing import frame_bounds
from c4c_blender.output import second_blender
from c4c_blender.output.render import second_tracer, second_tracer_script, tracing
from c4c_blender.scene import compat
from c4c_blender.scene.materials import flat_material
from c4c_blender.scene.stage.camera import add_camera
from c4c_blender.scene.stage.render_settings import set_up_render
from c4c_blender.scene.stage.visibility import show_during

TOLERANCE = 0.001


@pytest.fixture
def traced(blender):
    """The share of the picture that each call to the renderer covered."""
    shares = []

    def note(scene, *_):
        r = scene.render
        share = (r.border_max_x - r.border_min_x) * (r.border_max_y - r.border_min_y)
        shares.append(share if r.use_border else 1.0)

    blender.app.handlers.render_post.append(note)
    yield shares
    if note in blender.app.handlers.render_post:
        blender.app.handlers.render_post.remove(note)


@pytest.fixture
def scene(blender):
    """Three frames of a meadow, in which a box slides and then holds."""
    scene = blender.context.scene
    set_up_render(scene, (320, 180))
    framing = frame_bounds([(-2, 0, 0), (2, 0, 1.8)], 16 / 9)
    add_camera(scene, framing)
    add_place(scene, "meadow", [framing])
    blender.ops.mesh.primitive_cube_add(size=0.5, location=(0, 0, 0.5))
    blender.context.object.data.materials.append(flat_material("Red", "#c02020"))
    key(blender.context.object, "location", (-1, 0, 0.5), (1, 0, 0.5))
    scene.frame_end = 3
    return scene


def key(owner, name, *values, first=1):
    for frame, value in enumerate(values, first):
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)


def assert_as_blender(scene, folder):
    render_shot(scene, f"{folder}/ours/")
    ours, theirs = frames_in(folder / "ours"), blenders_frames(scene, folder / "theirs")
    assert list(ours) == list(theirs) != []
    for name in ours:
        assert share_wrong(ours[name], theirs[name]) <= TOLERANCE, name
    return list(ours.values())


@pytest.mark.every_version
@pytest.mark.skipif(os.cpu_count() < 2, reason="a second tracer needs a second core")
@pytest.mark.parametrize("dies", [False, True])
def test_a_second_tracer_traces_its_share_or_leaves_it(
    blender, traced, tmp_path, monkeypatch, dies
):
    scene, _ = staged(cue("flinch"), size=(384, 216))
    render_shot(scene, f"{tmp_path}/alone/")
    calls_alone, started, running = len(traced), [], second_blender.running
    traced.clear()

    @contextmanager
    def start_and_wait(script, folder):
        with running(script, folder) as process:
            started.append(process)
            ready = folder / second_tracer_script.READY_FILE
            while process.poll() is None and not ready.exists():
                time.sleep(0.05)
            yield process

    monkeypatch.setattr(second_tracer, "_FEWEST_PIECES", 1)
    monkeypatch.setattr(second_blender, "running", start_and_wait)
    for progress in render_steps(scene, f"{tmp_path}/shared/"):
        if dies and progress.doing == "Rendering" and progress.done == 1:
            started[0].kill()
    alone, shared = frames_in(tmp_path / "alone"), frames_in(tmp_path / "shared")
    assert list(alone) == list(shared)
    assert all(np.array_equal(alone[name], shared[name]) for name in alone)
    assert dies or len(traced) < calls_alone
    assert started[0].poll() is not None


@pytest.mark.every_version
@pytest.mark.parametrize("place", ["room", "transparent"])
def test_a_staged_shot_gives_blenders_pictures(blender, tmp_path, place):
    scene, _ = staged(cue("sit_down", on=1), bodies=("person", "dog"), size=(384, 216), place=place)
    scene.frame_step = 10
    pictures = assert_as_blender(scene, tmp_path)
    assert share_wrong(pictures[0], pictures[-1]) > 0.03
    assert (pictures[0][0, 0, 3] == 0) == (place == "transparent")


def test_the_backdrop_and_a_hold_are_traced_once(scene, traced, tmp_path):
    render_shot(scene, f"{tmp_path}/")
    assert len(traced) == 3
    assert traced[0] == 1
    assert max(traced[1:]) < 0.25


def test_a_loop_is_traced_for_one_cycle(blender, traced, tmp_path):
    blender.context.scene.render.fps = 8
    scene, _ = staged(cue("groove", seconds=5))
    render_shot(scene, f"{tmp_path}/")
    assert len(frames_in(tmp_path)) == 40
    assert len(traced) <= 1 + 10


def _box(scene):
    return next(obj for obj in scene.objects if obj.animation_data and obj.type == "MESH")


def _emission(scene):
    return next(n for n in _box(scene).active_material.node_tree.nodes if n.type == "EMISSION")


def recolour(bpy, scene):
    key(_emission(scene).inputs[0], "default_value", (1, 0, 0, 1), (0, 0, 1, 1), first=2)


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


def add_a_caption(bpy, scene):
    bpy.ops.mesh.primitive_plane_add(size=0.8, location=(1.2, -0.3, -5))
    bpy.context.object.data.materials.append(flat_material("Black", "#000000"))
    bpy.context.object.parent = scene.camera
    show_during([bpy.context.object], [(3, 3)])


def move_unseen_in_viewport(bpy, scene):
    key(_box(scene), "location", (0, 0, 1), first=3)
    _box(scene).hide_viewport = True


def deform_only_in_render(bpy, scene):
    wave = _box(scene).modifiers.new("Wave", "WAVE")
    wave.show_viewport, wave.height, wave.speed = False, 1.0, 0.5


def morph(bpy, scene):
    _box(scene).shape_key_add()
    shape = _box(scene).shape_key_add()
    for point in shape.data:
        point.co *= 2.5
    key(shape, "value", 0, 1, first=2)


def carry_scenery(bpy, scene):
    bpy.ops.object.empty_add()
    key(bpy.context.object, "location", (0, 0, 0), (0.6, 0, 0), first=2)
    scene.objects["Meadow scenery"].parent = bpy.context.object


def cast_a_real_shadow(bpy, scene):
    key(_box(scene), "location", (0, 0, 0.5), first=3)
    bpy.ops.mesh.primitive_plane_add(size=8, location=(0, 1, 1), rotation=(1.5708, 0, 0))
    bpy.ops.object.light_add(type="SUN", rotation=(1.2, 0, 0.9))


def fade_exposure(bpy, scene):
    key(scene.view_settings, "exposure", 0, -2, first=2)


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
    pictures = assert_as_blender(scene, tmp_path)
    assert share_wrong(pictures[1], pictures[2]) > 5 * TOLERANCE  # the edit broke the hold


def test_a_scene_need_not_be_the_current_one(blender, scene, tmp_path):
    hide_scenery(blender, scene)
    other = blender.data.scenes.new("Other")
    with blender.context.temp_override(scene=other, view_layer=other.view_layers[0]):
        render_shot(scene, f"{tmp_path}/ours/")
    theirs = blenders_frames(scene, tmp_path / "theirs")
    for name, ours in frames_in(tmp_path / "ours").items():
        assert share_wrong(ours, theirs[name]) <= TOLERANCE


def test_ctrl_c_inside_cycles_still_stops_the_render(blender, scene, tmp_path, request):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job has none
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))

    def interrupt(*_):
        signal.raise_signal(signal.SIGINT)

    blender.app.handlers.render_post.append(interrupt)
    with pytest.raises(KeyboardInterrupt):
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


def test_the_whole_keeps_a_chunk_that_came_before_a_caption(blender, scene, tmp_path):
    add_a_caption(blender, scene)
    blender.context.object.location.x = 0.5  # while it is hidden, so it is not evaluated there
    render_shot(scene, f"{tmp_path}/", frames=(1, 1))
    first = (tmp_path / "0001.png").stat().st_ino
    render_shot(scene, f"{tmp_path}/")
    assert (tmp_path / "0001.png").stat().st_ino == first


def test_a_second_run_keeps_only_frames_that_are_still_right(scene, tmp_path):
    def run():
        render_shot(scene, f"{tmp_path}/")
        return [file.stat().st_ino for file in sorted(tmp_path.iterdir())]

    first = run()
    good = (tmp_path / "0002.png").read_bytes()
    (tmp_path / "0002.png").write_bytes(good[:200])
    second = run()
    assert (second[0], second[2]) == (first[0], first[2])
    assert (tmp_path / "0002.png").read_bytes() == good
    _emission(scene).inputs[0].default_value = (0, 0, 1, 1)
    run()
    assert all(
        (each == (0, 0, 255, 255)).all(axis=-1).any() for each in frames_in(tmp_path).values()
    )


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
    key(_box(scene), "location", (1, 0, 0.5), (0, 0, 1.5), first=39)
    render_shot(scene, tmp_path / "sheet.png")
    for frame in (1, 40):
        render_shot(scene, tmp_path / f"{frame}.png", frames=(frame, frame))
    pictures = frames_in(tmp_path)
    assert np.array_equal(pictures["sheet.png"][2:92, 2:162], pictures["1.png"])
    assert np.array_equal(pictures["sheet.png"][-99:-9, -162:-2], pictures["40.png"])


@pytest.mark.parametrize("maker", ["blender", "editor", "text"])
def test_frames_that_we_did_not_write_are_refused_before_any_is_drawn(scene, tmp_path, maker):
    if maker == "blender":
        blenders_frames(scene, tmp_path)
    else:
        render_shot(scene, f"{tmp_path}/")
        with Image.open(tmp_path / "0002.png") as ours:
            text, painted = PngImagePlugin.PngInfo(), ours.rotate(180)
            text.add_text(*ours.text.popitem())
        painted.save(tmp_path / "0002.png", pnginfo=text, compress_level=4)
    if maker == "text":
        (tmp_path / "0002.png").write_text("notes")
    (tmp_path / "0001.png").unlink()
    theirs = (tmp_path / "0002.png").read_bytes()
    with pytest.raises(InputError, match=r"0002\.png.*did not write; choose another folder"):
        render_steps(scene, f"{tmp_path}/")
    render_shot(scene, f"{tmp_path}/", frames=(1, 1))
    with pytest.raises(InputError) if maker == "text" else nullcontext():
        render_shot(scene, f"{tmp_path}/", resume=True)
    assert (tmp_path / "0002.png").read_bytes() == theirs


def test_our_frames_with_no_digest_are_replaced(blender, scene, tmp_path):
    fade_exposure(blender, scene)
    render_shot(scene, f"{tmp_path}/ours/")
    key(_box(scene), "location", (0, 0, 1))
    assert_as_blender(scene, tmp_path)


def test_a_frame_that_is_a_texture_is_refused(blender, scene, tmp_path):
    render_shot(scene, f"{tmp_path}/")
    blender.data.images.load(str(tmp_path / "0003.png"))
    with pytest.raises(InputError, match=r"0003\.png: the output would overwrite this input"):
        render_steps(scene, f"{tmp_path}/")


def redrawn(scene, folder):
    """Renders again, and gives the numbers of the files that were written."""

    def marks():
        return {int(f.stem): (f.stat().st_ino, f.stat().st_mtime_ns) for f in folder.glob("*.png")}

    before = marks()
    render_shot(scene, f"{folder}/")
    return sorted(number for number, mark in marks().items() if mark != before.get(number))


def _cube(bpy, location=(1.5, 0, 1.3), colour="#2020c0"):
    bpy.ops.mesh.primitive_cube_add(size=0.5, location=location)
    if colour:
        bpy.context.object.data.materials.append(flat_material("Blue", colour))
    return bpy.context.object


def _textured(bpy, folder):
    """A cube that shows a picture file, and its texture node."""
    Image.linear_gradient("L").convert("RGB").save(folder / "skin.png")
    tree = _cube(bpy).active_material.node_tree
    node = tree.nodes.new("ShaderNodeTexImage")
    node.image = bpy.data.images.load(str(folder / "skin.png"))
    tree.links.new(node.outputs[0], next(n for n in tree.nodes if n.type == "EMISSION").inputs[0])
    return node


# Each of these prepares the scene, yields, and then makes an edit that shows on every frame.


def a_material(bpy, scene, folder):
    yield
    _emission(scene).inputs[0].default_value = (0, 0, 1, 1)


def a_muted_link(bpy, scene, folder):
    node = _textured(bpy, folder)
    yield
    node.outputs[0].links[0].is_muted = True


def a_colour_space(bpy, scene, folder):
    node = _textured(bpy, folder)
    yield
    node.image.colorspace_settings.name = "Non-Color"


def a_textures_mapping(bpy, scene, folder):
    node = _textured(bpy, folder)
    yield
    node.texture_mapping.scale = (4, 4, 4)


def a_textures_file(bpy, scene, folder):
    _textured(bpy, folder)
    yield
    Image.new("RGB", (256, 256), "red").save(folder / "skin.png")


def a_mesh(bpy, scene, folder):
    yield
    _box(scene).data.vertices[1].co.z += 0.5


def a_faces_material(bpy, scene, folder):
    _box(scene).data.materials.append(flat_material("Black", "#000000"))
    yield
    _box(scene).data.polygons.foreach_set("material_index", [1] * 6)
    _box(scene).data.update()


def a_still_shape_key(bpy, scene, folder):
    cube = _cube(bpy)
    cube.shape_key_add()
    shape = cube.shape_key_add()
    shape.value = 0
    for point in shape.data:
        point.co *= 2
    yield
    shape.value = 1


def the_keys(bpy, scene, folder):
    yield
    key(_box(scene), "location", (0, 0, 1), (0, 0, 1.4))


def the_camera(bpy, scene, folder):
    yield
    scene.camera.data.shift_x = 0.1


def the_view_curve(bpy, scene, folder):
    scene.view_settings.use_curve_mapping = True
    yield
    scene.view_settings.curve_mapping.curves[3].points[1].location = (1, 0.5)
    scene.view_settings.curve_mapping.update()


def the_world(bpy, scene, folder):
    scene.objects["Meadow sky"].hide_render = True
    scene.world = bpy.data.worlds.new("World")
    if scene.world.node_tree is None:
        scene.world.use_nodes = True
    yield
    background = next(n for n in scene.world.node_tree.nodes if n.type == "BACKGROUND")
    background.inputs[0].default_value = (1, 0, 0, 1)


def a_light(bpy, scene, folder):
    _cube(bpy, colour=None)
    bpy.ops.object.light_add(type="SUN", rotation=(1.5, 0, 0))
    yield
    bpy.context.object.data.energy = 5


def a_shadow_from_out_of_view(bpy, scene, folder):
    _cube(bpy, colour=None)
    bpy.ops.object.light_add(type="SUN", rotation=(0.6, 0, 0))
    bpy.context.object.data.energy = 5
    yield
    _cube(bpy, (1.5, -6.8, 11.3)).scale = (4, 4, 4)


def a_holdout_collection(bpy, scene, folder):
    yield
    scene.view_layers[0].layer_collection.children["Meadow"].holdout = True


def some_words(bpy, scene, folder):
    bpy.ops.object.text_add(location=(-1, 0, 1), rotation=(1.5, 0, 0))
    bpy.context.object.data.materials.append(flat_material("Black", "#000000"))
    yield
    bpy.context.object.data.body = "Other"


def an_added_object(bpy, scene, folder):
    yield
    _cube(bpy)


def an_object_hidden_in_the_viewport(bpy, scene, folder):
    cube = _cube(bpy)
    cube.hide_viewport = True
    yield
    cube.location.x = -1.5


@pytest.mark.every_version
@pytest.mark.parametrize(
    "case",
    [
        *(a_material, a_muted_link, a_colour_space, a_textures_mapping, a_textures_file, a_mesh),
        *(a_faces_material, a_still_shape_key, the_keys, the_camera, the_view_curve, the_world),
        *(a_light, a_shadow_from_out_of_view, a_holdout_collection, some_words, an_added_object),
        an_object_hidden_in_the_viewport,
    ],
)
def test_a_frame_that_an_edit_changes_is_never_kept(blender, scene, tmp_path, case):
    scene.frame_end, scene.render.resolution_percentage = 1, 50
    steps = case(blender, scene, tmp_path)
    next(steps)
    render_shot(scene, f"{tmp_path}/ours/")
    (before,) = frames_in(tmp_path / "ours").values()
    if case is not an_object_hidden_in_the_viewport:
        assert redrawn(scene, tmp_path / "ours") == []
    next(steps, None)
    (after,) = assert_as_blender(scene, tmp_path)
    assert share_wrong(before, after) > 2 * TOLERANCE


@pytest.mark.every_version
def test_what_no_frame_shows_redraws_none(blender, scene, traced, tmp_path):
    _textured(blender, tmp_path).image.pack()
    add_a_caption(blender, scene)
    assert redrawn(scene, tmp_path / "frames") == [1, 2, 3]
    traced.clear()
    data, box = blender.data, _box(scene)
    copy = box.copy()  # the same thing, made last
    copy.data = box.data.copy()
    scene.collection.objects.link(copy)
    data.objects.remove(box)
    for kind in (data.objects, data.meshes, data.materials, data.images, data.scenes):
        for number, block in enumerate(list(kind)):
            block.name = f"Renamed {99 - number}"
    for node in copy.active_material.node_tree.nodes:
        node.name, node.location, node.select = f"A {node.name}", (5, 5), not node.select
    copy.active_material.node_tree.nodes.new("ShaderNodeRGB")
    copy.data.vertices[0].select = not copy.data.vertices[0].select
    blender.ops.object.select_all(action="INVERT")
    _cube(blender, colour=None).hide_render = True
    _cube(blender, (30, 0, 0), colour=None)
    key(_cube(blender), "location", (-30, 0, 0), (-31, 0, 0))
    _cube(blender, (0, 0, 5)).parent = scene.camera  # behind it
    blender.ops.object.light_add(type="SUN")
    blender.ops.object.camera_add()
    scene.render.fps = 30
    blender.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    blender.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    assert redrawn(blender.context.scene, tmp_path / "frames") == []


def test_an_edit_redraws_only_the_frames_that_show_it(blender, scene, tmp_path):
    add_a_caption(blender, scene)
    render_shot(scene, f"{tmp_path}/ours/")
    blender.context.object.data.vertices[0].co.x -= 0.3
    assert redrawn(scene, tmp_path / "ours") == [3]
    key(_box(scene), "location", (0, 0, 1))
    assert redrawn(scene, tmp_path / "ours") == [1]
    assert_as_blender(scene, tmp_path)


def test_pictures_that_only_moved_in_time_are_not_traced_again(scene, traced, tmp_path):
    spots = [(x, 0, 0.5) for x in (-1, 0, 1)]
    key(_box(scene), "location", *spots)
    render_shot(scene, f"{tmp_path}/ours/")
    key(_box(scene), "location", spots[2], *spots)
    scene.frame_end = 4
    traced.clear()
    assert list(render_steps(scene, f"{tmp_path}/ours/"))[-1].kept == 4
    assert traced == []
    assert_as_blender(scene, tmp_path)


def test_changing_a_word_redraws_only_its_frames(c4c, tmp_path):
    def render(word, folder):
        script = f"Ann: Hello there.\nAnn: I like {word}.\nAnn: Goodbye now.\n"
        (tmp_path / "s.txt").write_text(script)
        return c4c("render", "s.txt", "-o", folder, "--size", "96x54", "--fps", 4, cwd=tmp_path)

    render("cats", "frames/")
    old = frames_in(tmp_path / "frames")
    times = {name: (tmp_path / "frames" / name).stat().st_mtime_ns for name in old}
    said = render("bats", "frames/").stderr
    render("bats", "fresh/")
    new, fresh = frames_in(tmp_path / "frames"), frames_in(tmp_path / "fresh")
    kept = [name for name in old if (tmp_path / "frames" / name).stat().st_mtime_ns == times[name]]
    assert all(np.array_equal(new[name], fresh[name]) for name in fresh)
    assert kept == [name for name in old if np.array_equal(old[name], fresh[name])]
    assert len(old) / 2 < len(kept) < len(old)
    assert f"({len(kept)} kept)" in said
    assert "bats" in (tmp_path / "frames" / "captions.srt").read_text()


@pytest.mark.every_version
def test_the_short_cuts_hold_for_an_actor_of_many_strips(blender, traced, tmp_path, monkeypatch):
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
    assert len(traced) == 4 and max(traced[1:]) < 0.6
    assert len(read) < 300
    assert redrawn(scene, tmp_path / "ours") == []
    pictures = assert_as_blender(scene, tmp_path)
    assert share_wrong(pictures[1], pictures[2]) > 5 * TOLERANCE
