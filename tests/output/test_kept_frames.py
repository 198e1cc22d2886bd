"""Rendering to a folder again: which frames are kept, redrawn or refused."""

from contextlib import nullcontext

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
from PIL import Image, PngImagePlugin
from shots import blenders_frames, frames_in, share_wrong

from c4c_blender.api.rendering import render_shot, render_steps
from c4c_blender.engine.problems import InputError
from c4c_blender.scene.materials import flat_material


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
    emission_in(scene).inputs[0].default_value = (0, 0, 1, 1)
    run()
    assert all(
        (each == (0, 0, 255, 255)).all(axis=-1).any() for each in frames_in(tmp_path).values()
    )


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
    key(box_in(scene), "location", (0, 0, 1))
    assert_as_blender(scene, tmp_path)


def test_a_frame_that_is_a_texture_is_refused(blender, scene, tmp_path):
    render_shot(scene, f"{tmp_path}/")
    blender.data.images.load(str(tmp_path / "0003.png"))
    with pytest.raises(InputError, match=r"0003\.png: the output would overwrite this input"):
        render_steps(scene, f"{tmp_path}/")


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
    emission_in(scene).inputs[0].default_value = (0, 0, 1, 1)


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
    box_in(scene).data.vertices[1].co.z += 0.5


def a_faces_material(bpy, scene, folder):
    box_in(scene).data.materials.append(flat_material("Black", "#000000"))
    yield
    box_in(scene).data.polygons.foreach_set("material_index", [1] * 6)
    box_in(scene).data.update()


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
    key(box_in(scene), "location", (0, 0, 1), (0, 0, 1.4))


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
@pytest.mark.parametrize("percentage", [50, 100], ids=["traced", "painted"])
def test_a_frame_that_an_edit_changes_is_never_kept(blender, scene, tmp_path, case, percentage):
    scene.frame_end, scene.render.resolution_percentage = 1, percentage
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
@pytest.mark.parametrize("traced", [False, True])
def test_what_no_frame_shows_redraws_none(blender, scene, tmp_path, traced):
    scene.view_settings.exposure = float(traced)
    _textured(blender, tmp_path).image.pack()
    add_a_caption(blender, scene)
    assert redrawn(scene, tmp_path / "frames") == [1, 2, 3]
    data, box = blender.data, box_in(scene)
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
    _cube(blender, (30, 0, 0), colour=None if traced else "#ffffff")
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
    key(box_in(scene), "location", (0, 0, 1))
    assert redrawn(scene, tmp_path / "ours") == [1]
    assert_as_blender(scene, tmp_path)


def test_pictures_that_only_moved_in_time_are_not_drawn_again(scene, drawn, tmp_path):
    spots = [(x, 0, 0.5) for x in (-1, 0, 1)]
    key(box_in(scene), "location", *spots)
    render_shot(scene, f"{tmp_path}/ours/")
    key(box_in(scene), "location", spots[2], *spots)
    scene.frame_end = 4
    drawn.clear()
    assert list(render_steps(scene, f"{tmp_path}/ours/"))[-1].kept == 4
    assert drawn == []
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
