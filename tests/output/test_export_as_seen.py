"""What Blender shows is what is exported and rendered, or a warning names the object."""

import warnings

import bpy
import evaluated
import numpy as np
import pytest
from made_rigs import build, plain_biped
from output.exporting import Imported, add_block, add_shape, gltf_tree, node, validator_errors
from PIL import Image

import c4c_blender
from c4c_blender.engine.files.glb import join_glb, split_glb
from c4c_blender.scene.cast import toon
from c4c_blender.scene.cast.building import build_character
from c4c_blender.scene.rigs.files import load_rig_file
from c4c_blender.scene.surfaces import surfaces_in, world_points

both_formats = pytest.mark.parametrize("suffix", [".glb", ".fbx"])
FRAME = 15


@pytest.fixture
def hero(blender):
    armature = build_character("person")
    del armature["c4c_character"]
    for child in armature.children:
        for modifier in [it for it in child.modifiers if it.type == "SOLIDIFY"]:
            child.modifiers.remove(modifier)
    return armature


def said(function, *arguments):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        function(*arguments)
    return "\n".join(str(each.message) for each in caught if each.category is UserWarning)


def exported(armature, path, move="wave_hello"):
    said(c4c_blender.bake, armature, move)
    return said(c4c_blender.export, armature, path)


def cube(name="Thing", at=(-0.3, 0, 0.5)):
    bpy.ops.mesh.primitive_cube_add(size=0.1, location=at)
    bpy.context.object.name = name
    return bpy.context.object


def box_of(name, frame):
    evaluated.go_to(bpy, frame)
    thing = bpy.data.objects[name]
    points = world_points(surfaces_in(bpy.context.evaluated_depsgraph_get(), [thing])[thing])
    return np.array([points.min(axis=0), points.max(axis=0)])


def on_bone(thing, armature, bone):
    thing.parent, thing.parent_type, thing.parent_bone = armature, "BONE", bone


def constrained(kind):
    def make(armature):
        constraint = cube().constraints.new(kind)
        target = constraint.targets.new() if kind == "ARMATURE" else constraint
        target.target, target.subtarget = armature, "hand.R"

    return make


def bevelled_curve(armature):
    bpy.ops.curve.primitive_bezier_circle_add(radius=0.2)
    bpy.context.object.name, bpy.context.object.data.bevel_depth = "Thing", 0.02
    on_bone(bpy.context.object, armature, "head")


def lettering(armature):
    bpy.ops.object.text_add()
    bpy.context.object.name, bpy.context.object.data.size = "Thing", 0.1
    on_bone(bpy.context.object, armature, "hand.R")


def collection_instance(armature):
    gem, kit = cube("Gem", (0, 0, 0.1)), bpy.data.collections.new("Kit")
    gem.users_collection[0].objects.unlink(gem)
    kit.objects.link(gem)
    bpy.ops.object.collection_instance_add(collection="Kit")
    bpy.context.object.name = "Thing"
    on_bone(bpy.context.object, armature, "hand.R")


def vertex_parent(armature):
    host = add_block(bpy, armature, "Glove", "hand.R")
    thing = cube(at=(0, 0, 0.1))
    thing.parent, thing.parent_type, thing.parent_vertices = host, "VERTEX_3", (0, 1, 2)


def surface_deform(armature):
    host = add_block(bpy, armature, "Glove", "hand.R")
    bpy.context.view_layer.update()
    thing = cube(at=host.matrix_world.translation)
    thing.modifiers.new("Bound", "SURFACE_DEFORM").target = host
    bpy.ops.object.surfacedeform_bind(modifier="Bound")


def mirrored_prop(armature):
    add_block(bpy, armature, "Thing", "hand.R", skinned=False).scale = (-1, 2, 1)


FOLLOWERS = {
    **{kind: constrained(kind) for kind in ("CHILD_OF", "COPY_TRANSFORMS", "ARMATURE")},
    **{
        make.__name__: make
        for make in (
            *(bevelled_curve, lettering, collection_instance, vertex_parent, surface_deform),
            mirrored_prop,
        )
    },
}


@both_formats
@pytest.mark.parametrize(
    "kind",
    [pytest.param(it, marks=[pytest.mark.every_version] * ("_OF" in it)) for it in FOLLOWERS],
)
def test_whatever_follows_a_bone_is_exported_in_its_place(hero, tmp_path, kind, suffix):
    hero.location, hero.rotation_euler.z = (1, 2, 0), 0.7
    bpy.context.view_layer.update()
    FOLLOWERS[kind](hero)
    bpy.context.view_layer.update()
    assert exported(hero, tmp_path / f"a{suffix}") == ""
    wanted = box_of("Thing", FRAME)
    assert np.abs(wanted - box_of("Thing", 1)).max() > 0.03
    Imported(tmp_path / f"a{suffix}").play("wave_hello")
    assert np.abs(box_of("Thing", FRAME - 1) - wanted).max() < 0.005


@pytest.mark.parametrize("how", ["excluded", "collection", "object"])
def test_what_a_render_leaves_out_is_left_out(hero, tmp_path, how):
    hat, spares = (
        add_block(bpy, hero, "Hat", "head", skinned=False),
        bpy.data.collections.new("Spares"),
    )
    hat.users_collection[0].objects.unlink(hat)
    spares.objects.link(hat)
    bpy.context.scene.collection.children.link(spares)
    bpy.context.view_layer.layer_collection.children["Spares"].exclude = how == "excluded"
    spares.hide_render, hat.hide_render = how == "collection", how == "object"
    add_block(bpy, hero, "Belt", "hips").hide_viewport = True
    assert exported(hero, tmp_path / "a.glb") == ""
    assert {each["name"] for each in gltf_tree(tmp_path / "a.glb")["nodes"]} & {"Hat", "Belt"} == {
        "Belt"
    }


@both_formats
def test_a_model_in_centimetres_is_exported_in_metres(hero, tmp_path, suffix):
    hero.scale, bpy.context.scene.unit_settings.scale_length = (100,) * 3, 0.01
    assert exported(hero, tmp_path / f"a{suffix}", "walk") == ""
    if suffix == ".glb":
        assert gltf_tree(tmp_path / "a.glb")["animations"][0]["extras"]["speed"] < 2
    imported = Imported(tmp_path / f"a{suffix}")
    imported.play("walk_loop")
    assert np.ptp(evaluated.vertices(bpy, imported.armature, 5)[:, 2]) == pytest.approx(
        1.8, abs=0.1
    )


def textured(armature, name, path):
    material = bpy.data.materials.new(name)
    if material.node_tree is None:
        material.use_nodes = True
    texture = material.node_tree.nodes.new("ShaderNodeTexImage" if path else "ShaderNodeTexNoise")
    if path:
        texture.image = bpy.data.images.load(str(path))
    material.node_tree.links.new(
        texture.outputs[0], material.node_tree.nodes["Principled BSDF"].inputs[0]
    )
    add_block(bpy, armature, name, "hips").data.materials.append(material)


@both_formats
def test_textures_of_one_name_stay_apart(hero, tmp_path, suffix):
    colours = {"body": (255, 0, 0), "face": (0, 0, 255)}
    for name, colour in colours.items():
        (tmp_path / name).mkdir()
        Image.new("RGB", (4, 4), colour).save(tmp_path / name / "albedo.png")
        textured(hero, name, tmp_path / name / "albedo.png")
    assert exported(hero, tmp_path / f"a{suffix}") == ""
    for name in colours:
        (tmp_path / name / "albedo.png").unlink()
    Imported(tmp_path / f"a{suffix}")
    for name, colour in colours.items():
        (image,) = {
            it.image for it in bpy.data.materials[name].node_tree.nodes if it.type == "TEX_IMAGE"
        }
        assert tuple(round(255 * it) for it in image.pixels[:3]) == colour


@both_formats
@pytest.mark.parametrize(
    ("name", "fault"), [("a.png", "missing"), ("a.png", "cut short"), ("a.jpg", "cut short")]
)
def test_a_texture_that_cannot_be_read_is_named(hero, tmp_path, name, fault, suffix):
    path = tmp_path / name
    Image.effect_noise((128, 128), 80).convert("RGB").save(path)
    textured(hero, "Coat", path)
    path.unlink() if fault == "missing" else path.write_bytes(path.read_bytes()[:5000])
    words = exported(hero, tmp_path / f"a{suffix}")
    assert name in words and "`Coat`" in words and fault in words


def driven(armature):
    target = cube().driver_add("location", 2).driver.variables.new().targets[0]
    target.id, target.data_path = armature, 'pose.bones["arm.R"].rotation_quaternion[0]'


def keyed(armature):
    thing = add_block(bpy, armature, "Thing", "head", skinned=False)
    thing.keyframe_insert("rotation_euler", frame=1)


def bare_curve(armature):
    bevelled_curve(armature)
    bpy.context.object.data.bevel_depth = 0


def wrapped(armature):
    wrap = add_block(bpy, armature, "Thing", "hand.R").modifiers.new("Cling", "SHRINKWRAP")
    wrap.target = cube("Post", (-0.4, 0, 0.3))


def aimed(armature):
    thing = add_block(bpy, armature, "Thing", "hand.R", skinned=False)
    thing.scale = (1, 8, 1)
    thing.constraints.new("DAMPED_TRACK").target = cube("Post", (3, 0, 0))


@pytest.mark.parametrize(
    ("make", "says"),
    [
        (driven, "moves with the character, but is not in the file"),
        (keyed, "has keys of its own"),
        (bare_curve, "has no faces"),
        (wrapped, "from where Blender shows it; a game cannot run the modifier `Cling`"),
        (aimed, "from where Blender shows it; a game has no constraint"),
        (lambda it: add_block(bpy, it, "Thing", "hips").modifiers.new("Sway", "CLOTH"), "`Sway`"),
        (lambda it: textured(it, "Thing", None), "bake them to an image"),
    ],
)
def test_what_a_game_file_cannot_hold_is_named(hero, tmp_path, make, says):
    make(hero)
    words = exported(hero, tmp_path / "a.glb")
    assert "`Thing`" in words and says in words


def test_the_shapes_of_a_library_override_are_named(hero, tmp_path):
    add_shape(add_block(bpy, hero, "Face", "head"), "mouthOpen", 0.1)
    collection = bpy.data.collections.new("Hero")
    for thing in (hero, *hero.children):
        collection.objects.link(thing)
    bpy.data.libraries.write(str(tmp_path / "hero.blend"), {collection})
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "hero.blend"), link=True) as (_, wanted):
        wanted.collections = ["Hero"]
    context = bpy.context
    context.scene.collection.children.link(wanted.collections[0])
    local = wanted.collections[0].override_hierarchy_create(context.scene, context.view_layer)
    (armature,) = (each for each in local.objects if each.type == "ARMATURE")
    assert "the shape keys of `Face` are linked" in said(c4c_blender.bake, armature, "talk")


@pytest.mark.every_version
@pytest.mark.parametrize("shape", ["Blink", "morph 7"])
def test_a_vrm_0_faces_forward_and_blinks(hero, tmp_path, shape):
    for thing in [it for it in hero.children if "face" in it.name]:
        bpy.data.objects.remove(thing)
    add_shape(add_block(bpy, hero, "Face", "head"), shape, 0.1)
    hero.rotation_euler.z = np.pi
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "a.glb"))
    tree, binary = split_glb((tmp_path / "a.glb").read_bytes())
    ((number, face),) = ((n, it) for n, it in enumerate(tree["meshes"]) if "extras" in it)
    face["primitives"][0]["extras"] = face.pop("extras")
    groups = [{"presetName": "blink", "binds": [{"mesh": number, "index": 0, "weight": 100}]}]
    tree["extensions"] = {
        "VRM": {"blendShapeMaster": {"blendShapeGroups": groups * (shape != "Blink")}}
    }
    (tmp_path / "a.vrm").write_bytes(join_glb(tree, binary))

    bpy.ops.wm.read_homefile(use_empty=True)
    armature = load_rig_file(tmp_path / "a.vrm")
    said(c4c_blender.bake, armature, "doze")
    keys = bpy.data.objects["Face"].data.shape_keys.key_blocks
    assert max(evaluated.go_to(bpy, it) or keys[shape].value for it in range(1, 60, 5)) > 0.9
    exported(armature, tmp_path / "b.glb", "sit_down")
    assert validator_errors(tmp_path / "b.glb") == []
    joints = node("play.js", tmp_path / "b.glb", 24)["sit_down"]["joints"]
    assert joints["footL"][-1][1] < joints["hips"][-1][1] - 0.1 < 1 and joints["footL"][0][0] > 0


def test_the_command_renders_a_held_prop_in_the_hand(c4c, hero, tmp_path):
    constrained("CHILD_OF")(hero)
    bevelled_curve(hero)
    bpy.context.view_layer.update()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    gap = np.linalg.norm(
        bpy.data.objects["Thing"].matrix_world.translation - hero.pose.bones["hand.R"].head
    )
    options = ["--size", "64x64", "--frames", "3-3", "--blend", tmp_path / "b.blend"]
    c4c("render", "walk", "--rig", tmp_path / "a.blend", *options, "-o", f"{tmp_path}/out/")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "b.blend"))
    things, hero = bpy.context.scene.objects, bpy.data.objects["Person"]
    hand = evaluated.joints(bpy, hero, [5])["hand.R"][0]
    assert np.linalg.norm(box_of("Thing", 5).mean(axis=0) - hand) == pytest.approx(gap, abs=0.01)
    assert not things["Thing"].hide_render and not things["Thing.001"].hide_render


def _each_mesh(change):
    return lambda armature: [change(it) for it in armature.children]


def _muted(armature):
    armature.animation_data.action, armature.animation_data.use_nla = None, False


def _later(_):
    bpy.context.scene.frame_end, bpy.context.scene.frame_start = 202, 200


@pytest.mark.parametrize(
    ("spoil", "says"),
    [
        (lambda it: None, ""),
        (_each_mesh(lambda it: setattr(it, "hide_render", True)), "is disabled in renders"),
        (lambda it: setattr(bpy.context.scene.camera.location, "x", 50), "not in the view"),
        (lambda it: setattr(bpy.context.scene.camera.data, "clip_end", 1), "past its clipping"),
        (lambda it: setattr(it.data, "pose_position", "REST"), "Rest Position"),
        (_each_mesh(lambda it: setattr(it.modifiers[0], "show_render", False)), "off in renders"),
        (_each_mesh(lambda it: it.modifiers.clear()), "no bone that moves deforms"),
        (_each_mesh(lambda it: it.vertex_groups.clear()), "no bone that moves deforms"),
        (_muted, "its moves are muted"),
        (_later, "change the scene's frame range"),
    ],
)
def test_a_render_with_no_character_or_a_still_one_says_why(blender, tmp_path, spoil, says):
    armature, scene = build(plain_biped()), blender.context.scene
    c4c_blender.bake(armature, "bow")
    from c4c_blender.api.staging import ShotSettings, set_up_shot

    set_up_shot(scene, ShotSettings(size=(32, 32)))
    scene.frame_start, scene.frame_end = 5, 7
    spoil(armature)
    words = said(c4c_blender.render, scene, f"{tmp_path}/out/")
    assert says in words and bool(words) == bool(says)


@pytest.mark.parametrize("kind", FOLLOWERS)
def test_the_cartoon_look_leaves_no_follower_unlit_or_behind(hero, kind):
    FOLLOWERS[kind](hero)
    said(c4c_blender.bake, hero, "wave_hello")
    wanted, scene, thing = box_of("Thing", FRAME), bpy.context.scene, bpy.data.objects["Thing"]
    evaluated.go_to(bpy, 1)
    toon.restyle(hero)
    toon.light_if_needed(scene, [hero])
    assert np.abs(box_of("Thing", FRAME) - wanted).max() < 0.03
    surfaces = surfaces_in(bpy.context.evaluated_depsgraph_get(), [thing])[thing]
    is_cel = all(it.materials and "c4c_toon" in it.materials[0] for it in surfaces)
    has_lamps = any(it.type == "LIGHT" for it in scene.objects)
    assert (is_cel, has_lamps) == (kind != "collection_instance", kind == "collection_instance")


def test_a_mirrored_character_faces_the_camera(c4c, hero, tmp_path):
    hero.scale.x, hero.rotation_euler.z = -1, 1
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    options = ["--size", "32x32", "--frames", "3-3", "--blend", tmp_path / "b.blend"]
    c4c("render", "wave_hello", "--rig", tmp_path / "a.blend", *options, "-o", f"{tmp_path}/out/")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "b.blend"))
    turn = np.array(bpy.data.objects["Person"].matrix_world)[:3, :3]
    assert turn == pytest.approx(np.diag([-1, 1, 1]), abs=1e-4)


def test_rest_position_is_named_once(hero):
    hero.data.pose_position = "REST"
    assert said(c4c_blender.bake, hero, "bow").count("Rest Position") == 1
