"""The rasteriser: what it draws, what it leaves to Blender, and what it costs."""

import os
import sys
import tracemalloc

import numpy as np
import pytest
from output.sliding_box import assert_as_blender, box_in, emission_in, is_slow, key
from PIL import Image
from shots import assert_same_picture, blenders_frames, cue, decoded, frames_in, pixels, staged

import c4c_blender
from c4c_blender.api.rendering import render_shot, render_steps
from c4c_blender.output.raster import painter
from c4c_blender.output.raster.closed import on_closed_shapes
from c4c_blender.output.raster.drafting import Draughtsman
from c4c_blender.output.raster.survey import survey_of
from c4c_blender.output.render import tracing
from c4c_blender.output.render.frames import Reel
from c4c_blender.output.render.tracing import changed
from c4c_blender.scene.materials import flat_material
from c4c_blender.scene.stage.render_settings import use_engine, use_samples
from c4c_blender.timeline.near_strips import has_many_strips

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux reaches GL through EGL")
DIALOGUE = "Place: Room\nCast: Mia (kid), Leo (person)\nMia: Is that mine?\nLeo: (sad) It was.\n"


def test_edges_are_as_smooth_as_blenders(blender, tmp_path):
    """Each is compared with 64 rays in every pixel."""
    scene, _ = staged(cue("flinch"), bodies=("person", "dog"), size=(384, 216), place="room")
    scene.frame_end = 1
    render_shot(scene, tmp_path / "ours.png")
    (theirs,) = blenders_frames(scene, tmp_path / "theirs").values()
    use_samples(scene, 64)
    scene.cycles.pixel_filter_type = "BOX"
    (ideal,) = blenders_frames(scene, tmp_path / "ideal").values()
    render_shot(scene, tmp_path / "finer.png")
    errors = [
        np.sqrt(((each - ideal) ** 2).mean())
        for each in (pixels(tmp_path / "finer.png"), pixels(tmp_path / "ours.png"), theirs)
    ]
    assert 2 * errors[0] < errors[1] <= errors[2]


def test_a_long_cartoon_is_painted_from_its_near_strips_and_keeps_them_all(c4c, blender, tmp_path):
    (tmp_path / "a.txt").write_text(
        DIALOGUE + "[Mia nods]\nLeo: Yes.\n[Leo shrugs]\nMia: No.\n" * 5
    )
    c4c("bake", "a.txt", "-o", "a.blend", "--size", "320x180", cwd=tmp_path)
    blender.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    scene, mia = blender.context.scene, blender.data.objects["Mia"]
    assert has_many_strips(mia)
    scene.frame_step = scene.frame_end // 5
    for step in render_steps(scene, f"{tmp_path}/ours/"):
        assert all(it.action for track in mia.animation_data.nla_tracks for it in track.strips), (
            step
        )
    theirs = blenders_frames(scene, tmp_path / "theirs")
    for name, ours in frames_in(tmp_path / "ours").items():
        assert_same_picture(ours, theirs[name])


def test_a_cartoons_meshes_are_sent_once(c4c, blender, tmp_path):
    (tmp_path / "a.txt").write_text(DIALOGUE + "[Pan to Mia]\n[Leo leaves]\n")
    c4c("bake", "a.txt", "-o", "a.blend", cwd=tmp_path)
    blender.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    scene = blender.context.scene
    frames = range(1, scene.frame_end, 6)
    drawings = list(Draughtsman(scene, survey_of(scene)).drawings(frames))
    patches = {id(stroke.patch): stroke.patch for it in drawings for stroke in it.strokes}
    assert len({each.key for each in drawings}) > 0.8 * len(frames)
    assert len(patches) < 2 * max(len(each.strokes) for each in drawings)
    assert len({each.key for each in patches.values()}) == len(patches)


@pytest.mark.parametrize("name", ["kaykit_knight.glb", "quaternius_husky.glb"])
def test_a_users_rig_is_painted_as_blender_renders_it(c4c, blender, shared, tmp_path, name):
    shot = ("--size", "480x270", "--frames", 9, "--blend", "a.blend")
    said = c4c(
        "render", "flinch", "--rig", shared / "rigs" / name, *shot, "-o", "a.png", cwd=tmp_path
    )
    assert "slower" not in said.stderr
    blender.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    blender.context.scene.frame_start = blender.context.scene.frame_end = 9
    (theirs,) = blenders_frames(blender.context.scene, tmp_path / "theirs").values()
    assert_same_picture(pixels(tmp_path / "a.png"), theirs)


@pytest.mark.parametrize("traced", [False, True])
def test_a_driver_may_use_the_drivers_namespace(blender, scene, tmp_path, traced, monkeypatch):
    monkeypatch.setitem(blender.app.driver_namespace, "lift", lambda frame: 0.4 * frame)
    with changed(blender.context.preferences.filepaths, use_scripts_auto_execute=True):
        box_in(scene).driver_add("delta_location", 2).driver.expression = "lift(frame)"
        scene.view_settings.exposure = float(traced)
        pictures = assert_as_blender(scene, tmp_path, traced)
    assert not np.array_equal(pictures[1], pictures[2])


def inside_out(bpy, scene):
    box_in(scene).data.flip_normals()


def mirrored(bpy, scene):
    box_in(scene).scale.x = -1


def with_its_front_open(bpy, scene):
    bpy.ops.mesh.primitive_cylinder_add(radius=0.4, depth=1, end_fill_type="NOTHING")
    bpy.context.object.location, bpy.context.object.rotation_euler = (0, -1, 1), (1, 0, 0)
    bpy.context.object.data.materials.append(box_in(scene).active_material)


def round_the_camera(bpy, scene):
    bpy.ops.mesh.primitive_cube_add(size=9, location=scene.camera.location)
    bpy.context.object.data.materials.append(box_in(scene).active_material)


@pytest.mark.parametrize("edit", [inside_out, mirrored, with_its_front_open, round_the_camera])
def test_the_back_of_a_face_shows_where_blender_shows_it(blender, scene, tmp_path, edit):
    scene.frame_end, tree = 1, box_in(scene).active_material.node_tree
    place = tree.nodes.new("ShaderNodeNewGeometry")
    tree.links.new(place.outputs["Position"], emission_in(scene).inputs[0])
    box_in(scene).scale = (2, 2, 2)
    edit(blender, scene)
    assert_as_blender(scene, tmp_path, traced=False)


def test_a_scene_for_eevee_leaves_out_the_backs_that_eevee_does(blender, scene, tmp_path):
    blender.ops.mesh.primitive_plane_add(size=20, location=(0, -2, 0), rotation=(-1.57, 0, 0))
    blender.context.object.data.materials.append(blue := flat_material("Blue", "#0000ff"))
    blue.use_backface_culling = True
    for engine, hidden in (("cycles", True), ("eevee", False)):
        use_engine(scene, engine)
        assert not is_slow(render_shot(scene, tmp_path / "a.png", (1, 1)))
        assert (pixels(tmp_path / "a.png")[90, 160] == (0, 0, 255, 255)).all() == hidden


def test_only_a_whole_solid_outward_shape_is_closed():
    corners = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)], float)
    faces = np.array([(0, 2, 1), (0, 1, 3), (1, 2, 3), (0, 3, 2)])
    triangles = np.vstack([faces, faces[:, ::-1] + 4, faces[:3] + 8, faces + 12])
    places = np.vstack([corners + 5 * n for n in range(4)])
    closed = on_closed_shapes(triangles, places, solid=np.arange(15) != 14)
    assert closed.tolist() == [True] * 4 + [False] * 11


@on_linux
def test_without_egl_blender_renders_and_one_line_says_why(scene, drawn, tmp_path, monkeypatch):
    monkeypatch.setattr(tracing, "_EGL", "libAbsent.so.1")
    (warning,) = render_shot(scene, tmp_path / "a.gif")
    assert "no OpenGL" in warning.says and "libegl1" in warning.fix
    assert drawn == ["blender"] * 2


@on_linux
@pytest.mark.every_version
def test_a_gl_that_does_not_start_leaves_the_job_to_blender(c4c, tmp_path):
    no_driver = {"__EGL_VENDOR_LIBRARY_FILENAMES": str(tmp_path / "absent.json")}
    shot = ("render", "nod", "--size", "320x180", "--frames", "1-3", "-o")
    said = c4c(*shot, "a/", cwd=tmp_path, env=no_driver).stderr
    assert said.count("Blender's own renderer is used") == 1
    assert "slower" not in c4c(*shot, "b/", "--engine", "cycles", cwd=tmp_path).stderr
    fallen, asked = frames_in(tmp_path / "a"), frames_in(tmp_path / "b")
    assert len(asked) == 3 and all(np.array_equal(fallen[name], asked[name]) for name in asked)


def test_a_painter_that_dies_leaves_the_rest_to_blender(scene, drawn, tmp_path, monkeypatch):
    key(box_in(scene), "location", *[(x, 0, 0.5) for x in (-1, -0.5, 0, 0.5, 1, 1.5)])
    scene.frame_end, take = 6, painter.Painter.take

    def take_and_die(self):
        picture = take(self)
        self._process.kill()
        self._process.wait()
        return picture

    monkeypatch.setattr(painter.Painter, "take", take_and_die)
    assert is_slow(render_shot(scene, f"{tmp_path}/ours/"))
    assert (drawn[0], drawn[-1]) == ("painter", "blender")
    theirs = blenders_frames(scene, tmp_path / "theirs")
    for name, ours in frames_in(tmp_path / "ours").items():
        assert_same_picture(ours, theirs.pop(name))
    assert not theirs


def test_a_tiny_picture_is_blenders_own(scene, drawn, tmp_path):
    scene.render.resolution_percentage = 50
    assert render_shot(scene, f"{tmp_path}/ours/") == []
    assert drawn == ["blender"] * 2
    render_shot(scene, f"{tmp_path}/draft/", draft=True)
    assert drawn[2:] == ["painter"] * 2


def test_the_line_names_the_object_that_needs_blenders_renderer(blender, scene, tmp_path):
    blender.ops.mesh.primitive_monkey_add()
    first = []
    warnings = render_shot(scene, tmp_path / "a.png", (1, 1), lambda it: first.append(it.warnings))
    assert [each.says for each in warnings] == [
        "Blender's own renderer is used, which is slower, as the material of `Suzanne` needs light"
    ]
    assert list(first[0]) == warnings


@pytest.mark.filterwarnings("error")
def test_python_logs_that_line_and_does_not_warn(blender, scene, tmp_path, caplog):
    blender.ops.mesh.primitive_monkey_add()
    scene.frame_end = 1
    c4c_blender.render(scene, tmp_path / "a.png")
    assert caplog.text.count("`Suzanne` needs light") == 1


def test_chunks_from_separate_processes_join_exactly(c4c, tmp_path):
    (tmp_path / "a.txt").write_text(DIALOGUE)
    shot = ("--size", "320x180", "-o")
    c4c("render", "a.txt", "--fps", 6, "--blend", "a.blend", *shot, "whole/", cwd=tmp_path)
    for frames in ("8-999", "1-7"):
        c4c("render", "a.blend", "--frames", frames, *shot, "joined/", cwd=tmp_path)
    whole = {file.name: file.read_bytes() for file in (tmp_path / "whole").glob("*.png")}
    assert len(set(whole.values())) > 10
    assert whole == {file.name: file.read_bytes() for file in (tmp_path / "joined").glob("*.png")}


@on_linux
def test_memory_does_not_grow_with_length(blender, scene):
    """The mesh changes, so every frame sends a new one."""
    blender.ops.mesh.primitive_grid_add(x_subdivisions=60, y_subdivisions=60, location=(0, 0, 1))
    blender.context.object.data.materials.append(flat_material("Blue", "#2020c0"))
    blender.context.object.modifiers.new("Wave", "WAVE").speed = 0.0137

    def painters_megabytes():
        with open(f"/proc/{process.pid}/statm") as file:  # noqa: PTH123
            return int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6

    with painter.borrowed_painter() as spare:
        process = spare._process
    sizes = {}
    tracemalloc.start()
    for done, _ in enumerate(Reel(scene).pictures(range(1, 200))):
        sizes[done] = tracemalloc.get_traced_memory()[0] / 1e6, painters_megabytes()
    tracemalloc.stop()
    ours, painters = np.subtract(sizes[48 + 144], sizes[48])
    assert ours < 2 and painters < 10  # the meshes between those two are over 20 MB


def test_a_draft_is_on_twos_from_the_shots_first_frame(scene, tmp_path):
    key(box_in(scene), "location", *[(x, 0, 0.5) for x in (-1, -0.5, 0, 0.5, 1)])
    scene.frame_end = 5
    render_shot(scene, f"{tmp_path}/draft/", (2, 5), draft=True)
    with changed(scene.render, use_compositing=False):
        for each in (it for obj in scene.objects for it in obj.modifiers):
            each.show_render = False
        render_shot(scene, f"{tmp_path}/whole/")
    draft, whole = (list(frames_in(tmp_path / name).values()) for name in ("draft", "whole"))
    assert len({each.tobytes() for each in whole}) == 5
    assert np.array_equal(draft, [whole[index] for index in (0, 2, 2, 4)])


def test_a_draft_is_small_and_rough_and_leaves_the_scene_alone(c4c, blender, tmp_path):
    shot = ("render", "nod", "--size", "1920x1080", "--draft", "--frames", "1-4")
    said = c4c(*shot, "-o", "a.mp4", "--blend", "a.blend", cwd=tmp_path).stderr
    assert "even sides" not in said
    assert [each.shape for each in decoded(tmp_path / "a.mp4", tmp_path / "v")[0]] == [
        (360, 640, 4)
    ] * 4
    blender.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    scene = blender.context.scene
    assert (scene.render.resolution_x, scene.render.use_compositing) == (1920, True)
    assert all(each.show_render for obj in scene.objects for each in obj.modifiers)
    scene.render.resolution_x, scene.render.resolution_y = 640, 360
    colours = []
    for draft in (True, False):
        render_shot(scene, tmp_path / "a.png", (1, 1), draft=draft)
        with Image.open(tmp_path / "a.png") as picture:
            colours.append(len(picture.getcolors(640 * 360)))
    assert 2 * colours[0] < colours[1]
    assert "`--samples`" in c4c(*shot, "--samples", 4, "-o", "b.mp4", status=2).stderr
