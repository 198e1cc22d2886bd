"""Props and the user's models as Blender evaluates and renders them."""

import numpy as np
import pytest
from shots import pixels

from c4c_blender.engine.problems import InputError
from c4c_blender.engine.staging.framing import AHEAD, frame_bounds, to_picture
from c4c_blender.engine.staging.props.library import find_prop, prop_names, stand_in
from c4c_blender.scene.stage import models
from c4c_blender.scene.stage.camera import add_camera
from c4c_blender.scene.stage.ink import steady_ink
from c4c_blender.scene.stage.props import add_model, add_prop
from c4c_blender.scene.stage.render_settings import set_up_render
from c4c_blender.scene.stage.upkeep import Upkeep

pytestmark = pytest.mark.every_version


def added(bpy, name, **options):
    return add_prop(name, find_prop(name), bpy.context.scene.collection, **options)


def points(bpy, obj):
    for modifier in obj.modifiers:
        modifier.show_viewport = False
    shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.array([shown.matrix_world @ each.co for each in shown.to_mesh().vertices])


def colours_seen(bpy, size, folder):
    """The share of the picture that each colour has."""
    scene = bpy.context.scene
    set_up_render(scene, (96, 96))
    scene.camera = add_camera(
        scene, frame_bounds(np.array(size) * [[-0.5, -0.5, 0], [0.5, 0.5, 1]], 1.0)
    )
    scene.render.filepath = str(folder / "seen.png")
    bpy.ops.render.render(write_still=True)
    seen = pixels(folder / "seen.png")[..., :3].astype(int)
    return lambda *colour: (np.abs(seen - colour).max(axis=-1) < 4).mean()


def test_each_prop_has_a_clean_surface_under_its_seats_tops_and_grip(blender):
    def hit(body, start, way):
        found, where, normal, _ = body.ray_cast(start, way)
        assert found, body.name
        return where, normal

    for name in prop_names():
        prop, (body, *_) = find_prop(name), added(blender, name)
        body.modifiers.clear()
        spots = [(x, y + 0.12, z) for x, y, z in prop.seats]
        areas = filter(None, (prop.top, prop.bed))
        spots += [(0.4 * x0 + 0.6 * x1, 0.7 * y0 + 0.3 * y1, z) for x0, y0, x1, y1, z in areas]
        for x, y, z in spots:
            where, normal = hit(body, (x, y, 3), (0, 0, -1))
            assert where.z == pytest.approx(z, abs=0.015) and normal.z > 0.8, name
        for face in (face for face in body.data.loop_triangles if face.area > 1e-6):
            whole = body.data.polygons[face.polygon_index]
            assert len(whole.vertices) == 4 or face.normal @ whole.normal > 0, f"{name} is folded"
        if prop.carry:
            nearest = body.closest_point_on_mesh(prop.grip)[1]
            assert np.linalg.norm(np.subtract(nearest, prop.grip)) < prop.girth + 0.02, name
        blender.data.objects.remove(body)


def test_a_prop_renders_in_its_colour_with_ink(blender, tmp_path):
    (cup,) = added(blender, "cup", colour="#2060ff", tint=lambda c: (c[2], c[1], c[0]))
    steady_ink([cup])
    assert len(cup.animation_data.drivers) == 1
    share = colours_seen(blender, find_prop("cup").size, tmp_path)
    assert share(0xFF, 0x60, 0x20) > 0.1 and share(43, 27, 46) > 0.002


def test_materials_are_shared_until_the_user_repaints_one(blender):
    (first,), (second,) = added(blender, "apple"), added(blender, "cup")
    red = first.data.materials[0]
    assert red == second.data.materials[0]
    for node in (node for node in red.node_tree.nodes if node.type == "EMISSION"):
        node.inputs[0].default_value = (0, 1, 0, 1)
    assert added(blender, "cup")[0].data.materials[0] != red


def test_a_door_swings_toward_the_camera_and_its_panel_fills_the_doorway(blender):
    frame, leaf, panel = added(blender, "door")
    assert leaf.parent == panel.parent == frame
    shut, behind = points(blender, leaf), points(blender, panel)
    assert np.ptp(shut, axis=0)[::2] == pytest.approx((1.15, 2.2), abs=0.005)
    assert (behind.mean(axis=0) - (0, 0, 1.1)) @ AHEAD == pytest.approx(1.8, abs=0.01)
    seen, doorway = to_picture(behind), to_picture([(-0.575, 0, 0), (0.575, 0, 2.2)])
    assert np.allclose([seen.min(axis=0), seen.max(axis=0)], doorway, atol=0.035)
    leaf.rotation_euler.z = -np.pi / 2
    swung = points(blender, leaf)
    assert swung[:, 1].min() == pytest.approx(-1.15, abs=0.01) and swung[:, 0].max() < -0.45
    assert [each.name for each in added(blender, "gate")] == ["gate", "gate leaf"]


@pytest.mark.parametrize("word", ["i", "flux capacitor", "WWWWWW", "寿司", "مفتاح", "long " * 40])
def test_a_label_is_large_and_stays_on_its_box(blender, word):
    width, depth, height = stand_in().size
    _, *labels = add_prop("it", stand_in(), blender.context.scene.collection, label=word)
    for label, side in zip(labels, (-1, 1), strict=True):
        x, y, z = points(blender, label).T
        assert label.type == "FONT" and np.allclose(y, side * depth / 2, atol=0.005)
        assert np.abs(x).max() < width / 2 and 0 < z.min() < z.max() < height
        assert np.ptp(x) > 0.6 * width or np.ptp(z) > 0.5 * height


def test_a_label_that_the_user_retyped_is_kept(blender):
    def stage(word):
        upkeep, home = Upkeep(blender.context.scene, "prop"), blender.context.scene.collection
        made = upkeep.have("prop it", word, lambda: add_prop("it", stand_in(), home, label=word))
        return made[1].data, upkeep.close()

    stage("one")
    text, kept = stage("two")
    assert (text.body, kept) == ("two", [])
    text.body = "mine"
    text, kept = stage("three")
    assert text.body == "mine" and kept


def save_model(bpy, path, scale=1.0):
    """A red cube beside a mirrored, textured one, 0.6 by 0.2 by 0.2 times the scale."""
    image = bpy.data.images.new("green", 2, 2)
    image.pixels = (0, 1, 0, 1) * 4
    image.filepath_raw, image.file_format = str(path.with_name("green.png")), "PNG"
    image.save()
    for name, x, mirror in (("red", 1.0, 1), ("thing", 1.4, -1)):
        bpy.ops.mesh.primitive_cube_add(size=0.2 * scale, location=(x * scale, 2, 3))
        cube, material = bpy.context.object, bpy.data.materials.new(name)
        cube.name, cube.scale.x, cube.data.uv_layers[0].name = name, mirror, name
        if material.node_tree is None:
            material.use_nodes = True
        cube.data.materials.append(material)
        tree = material.node_tree
        colour = next(it for it in tree.nodes if it.type == "BSDF_PRINCIPLED").inputs[0]
        colour.default_value = (1, 0, 0, 1)
        if mirror < 0:
            (picture := tree.nodes.new("ShaderNodeTexImage")).image = image
            tree.links.new(picture.outputs[0], colour)
    bpy.ops.object.camera_add()
    bpy.context.scene.render.fps = 60
    save = {
        ".glb": bpy.ops.export_scene.gltf,
        ".fbx": bpy.ops.export_scene.fbx,
        ".obj": bpy.ops.wm.obj_export,
        ".blend": bpy.ops.wm.save_as_mainfile,
    }
    save[path.suffix](filepath=str(path))
    bpy.ops.wm.read_homefile(use_empty=True)
    return path


def state_of(bpy):
    scene = bpy.context.scene
    chosen = bpy.context.view_layer.objects
    return set(bpy.data.user_map()), scene.render.fps, chosen.active, list(chosen.selected)


@pytest.mark.parametrize("suffix", [".glb", ".fbx", ".obj", ".blend"])
def test_a_model_becomes_one_cel_object_on_its_foot(blender, tmp_path, suffix):
    path = save_model(blender, tmp_path / f"model{suffix}")
    blender.ops.object.empty_add()
    _, *before = state_of(blender)
    (model,), size = add_model("thing", path, blender.context.scene.collection)
    assert list(state_of(blender)[1:]) == before
    assert sorted(each.name for each in blender.data.objects) == ["Empty", "thing"]
    assert (len(blender.data.scenes), len(blender.data.meshes), len(blender.data.cameras)) == (
        1,
        1,
        0,
    )
    assert size == pytest.approx((0.6, 0.2, 0.2), abs=1e-4)
    share = colours_seen(blender, size, tmp_path)
    assert min(share(255, 0, 0), share(0, 255, 0)) > 0.05 and share(43, 27, 46) > 0.002
    corners = points(blender, model)
    assert np.allclose(corners.min(axis=0), (-0.3, -0.1, 0), atol=1e-4)


@pytest.mark.parametrize(
    ("scale", "size", "longest"), [(100, None, 0.35), (0.01, None, 0.35), (1, 2, 2)]
)
def test_a_model_is_brought_to_size(blender, tmp_path, scale, size, longest):
    path = save_model(blender, tmp_path / "model.obj", scale)
    (model,), measures = add_model("thing", path, blender.context.scene.collection, size)
    assert measures[0] == pytest.approx(longest)
    assert np.ptp(points(blender, model), axis=0) == pytest.approx(measures, abs=1e-4)


def test_a_model_that_had_an_outline_is_not_buried_in_ink(blender, tmp_path):
    added(blender, "egg", colour="#ffffff")
    blender.ops.wm.save_as_mainfile(filepath=str(tmp_path / "egg.blend"))
    blender.ops.wm.read_homefile(use_empty=True)
    _, size = add_model("egg", tmp_path / "egg.blend", blender.context.scene.collection)
    assert size == pytest.approx(find_prop("egg").size, abs=0.002)
    assert 0.002 < colours_seen(blender, size, tmp_path)(43, 27, 46) < 0.15


@pytest.mark.parametrize("suffix", [".glb", ".gltf", ".fbx", ".obj", ".blend", ".stl"])
@pytest.mark.parametrize("content", [b"", b"not a model \xff\x00" * 9, None])
def test_a_broken_model_is_refused_and_changes_nothing(blender, tmp_path, suffix, content):
    path = tmp_path / f"broken{suffix}"
    if content is not None:
        path.write_bytes(content)
    blender.ops.mesh.primitive_cube_add()
    before = state_of(blender)
    with pytest.raises(InputError, match="broken"):
        add_model("thing", path, blender.context.scene.collection)
    assert state_of(blender) == before


def test_a_model_with_no_surface_or_too_much_is_refused(blender, tmp_path):
    blender.ops.object.camera_add()
    blender.context.scene.render.fps = 60
    blender.ops.export_scene.fbx(filepath=str(tmp_path / "camera.fbx"))
    blender.ops.mesh.primitive_cube_add()
    blender.context.object.modifiers.new("Many", "ARRAY").count = models.MAX_FACES // 6 + 1
    blender.ops.wm.save_as_mainfile(filepath=str(tmp_path / "large.blend"))
    blender.ops.wm.read_homefile(use_empty=True)
    before = state_of(blender)
    for name, message in (("camera.fbx", "no surface"), ("large.blend", "limit of")):
        with pytest.raises(InputError, match=message):
            add_model("thing", tmp_path / name, blender.context.scene.collection)
        assert state_of(blender) == before
