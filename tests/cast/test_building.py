"""Characters as Blender builds, deforms and renders them."""

import json
import math
from pathlib import Path

import bpy
import numpy as np
import pytest
from evaluated import vertices
from mathutils import Quaternion, Vector
from mathutils.bvhtree import BVHTree
from one_bake import bake
from shots import cue, pixels

from c4c_blender.engine.cast.characters import character_names, load_character, model_of
from c4c_blender.engine.cast.colours import INK, parse_colour, shade_of, to_linear
from c4c_blender.engine.language.reading import read_move
from c4c_blender.engine.playback.mix import Cue
from c4c_blender.engine.problems import InputError
from c4c_blender.scene.cast.building import build_character, recolour
from c4c_blender.scene.cast.record import colours_of, face_of
from c4c_blender.scene.rigs.reading import has_stored_map, read_rig
from c4c_blender.scene.stage.render_settings import set_up_render

pytestmark = pytest.mark.usefixtures("blender")
CAST = character_names()


def body_of(armature):
    return max(armature.children, key=lambda child: len(child.data.polygons))


def skin_tree(armature):
    body = body_of(armature)
    body.modifiers[-1].show_viewport = False
    return BVHTree.FromObject(body, bpy.context.evaluated_depsgraph_get())


def depth_at(tree, point, direction, reach=0.15):
    """How far the skin reaches from a point inside it, through any parts that overlap."""
    hit = tree.ray_cast(point + direction * reach, -direction, reach)
    return 0.0 if hit[0] is None else reach - hit[3]


def wears(armature, colour):
    materials = [slot.material for child in armature.children for slot in child.material_slots]
    wanted = to_linear(parse_colour(colour))
    return any(np.allclose(each.diffuse_color[:3], wanted, atol=1e-6) for each in materials)


@pytest.mark.parametrize("name", CAST)
def test_blender_holds_the_designed_armature_and_sound_meshes(name):
    armature = build_character(name)
    designed = model_of(name)
    for bone in designed.skeleton.bones:
        made, posed = armature.data.bones[bone.name], armature.pose.bones[bone.name]
        assert np.allclose(made.matrix_local, bone.rest, atol=1e-4), bone.name
        assert (made.parent and made.parent.name) == bone.parent
        assert (made.use_connect, made.inherit_scale) == (False, "FULL")
        assert (posed.rotation_mode, len(posed.constraints)) == ("QUATERNION", 0)
    for child in armature.children:
        assert not child.data.validate()
        assert {sum(it.weight for it in vertex.groups) for vertex in child.data.vertices} == {1.0}
        assert max(len(vertex.groups) for vertex in child.data.vertices) <= 4
    rig, warnings = read_rig(armature)
    assert has_stored_map(armature)
    assert (dict(rig.bone_map.parts), warnings) == (designed.bone_map.parts, [])


@pytest.mark.parametrize("name", CAST)
def test_joints_stay_round_through_130_degrees(name):
    armature = build_character(name)
    bones = [bone for bone in armature.pose.bones if bone.name in ("forearm.L", "shin.L")]
    straight = skin_tree(armature)
    before = [depth_at(straight, bone.head, Vector((0, 1, 0))) for bone in bones]
    for bone in bones:
        bone.rotation_quaternion = Quaternion((1, 0, 0), math.radians(-130))
    bent = skin_tree(armature)
    outside = Vector((0, math.cos(math.radians(65)), -math.sin(math.radians(65))))
    for bone, radius in zip(bones, before, strict=True):
        assert depth_at(bent, bone.head, outside) > 0.8 * radius > 0.015, bone.name


@pytest.mark.parametrize("name", [name for name in CAST if load_character(name).legs != 4])
def test_a_raised_arm_stays_on_the_body(name):
    armature = build_character(name)
    arm = armature.pose.bones["arm.L"]
    at_rest = arm.vector.angle(Vector((0, 0, -1)))
    arm.rotation_quaternion = Quaternion((0, 0, 1), at_rest - math.radians(130))
    tree = skin_tree(armature)
    assert armature.pose.bones["hand.L"].head.x > arm.head.x + 0.1
    for x in np.linspace(0, arm.head.x, 40):
        starts = [Vector((x, -2, arm.head.z + rise)) for rise in (-0.01, 0.01)]
        assert all(tree.ray_cast(start, Vector((0, 1, 0)))[0] for start in starts), x


@pytest.mark.every_version
def test_it_renders_in_its_exact_colours_with_ink(tmp_path):
    scene = bpy.context.scene
    build_character("person", {"clothes": "#20c060", "skin": "tan"})
    set_up_render(scene, (200, 360))
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 1.9
    scene.camera.location, scene.camera.rotation_euler = (0, -5, 0.9), (math.pi / 2, 0, 0)
    scene.render.filepath = str(tmp_path / "person.png")
    bpy.ops.render.render(write_still=True)
    picture = pixels(scene.render.filepath)[..., :3]
    green, tan = parse_colour("#20c060"), parse_colour("tan")
    for colour, least in ((green, 2500), (tan, 4000), (shade_of(tan), 300), (INK, 600)):
        assert (np.abs(picture - np.multiply(colour, 255)).max(axis=-1) <= 1).sum() > least, colour


@pytest.mark.every_version
@pytest.mark.parametrize("mode", ["OBJECT", "EDIT", "POSE", "SCULPT"])
def test_it_builds_from_any_mode_and_leaves_the_selection(mode):
    if mode == "SCULPT":
        bpy.ops.mesh.primitive_cube_add()
    else:
        bpy.ops.object.armature_add()
    other = bpy.context.object
    bpy.ops.object.mode_set(mode=mode)
    home = bpy.data.collections.new("Not in the scene")
    armature = build_character("monster", collection=home)
    assert "ear.R" in armature.pose.bones
    assert [each.users_collection for each in (armature, *armature.children)] == [(home,)] * 3
    assert (bpy.context.object, bpy.context.selected_objects) == (other, [other])


def test_it_builds_while_the_object_being_edited_is_hidden():
    bpy.ops.object.armature_add()
    bpy.ops.object.mode_set(mode="POSE")
    bpy.context.object.hide_viewport = True
    assert "tail" in build_character("dog").pose.bones


def test_node_names_do_not_matter_as_other_languages_translate_them():
    armature = build_character("dog")
    fur = bpy.data.materials["Dog fur"]
    for node in fur.node_tree.nodes:
        node.name = "ノード"
    recolour(armature, {"fur": "pink"})
    tones = [it.inputs[0].default_value[:3] for it in fur.node_tree.nodes if it.type == "EMISSION"]
    pink = parse_colour("pink")
    assert np.allclose(tones, [to_linear(pink), to_linear(shade_of(pink))])


def test_blenders_own_gltf_exporter_keeps_the_colours(tmp_path):
    build_character("monster", {"fur": "teal"})
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "out.gltf"), export_format="GLTF_SEPARATE")
    materials = json.loads((tmp_path / "out.gltf").read_text())["materials"]
    fur = next(each for each in materials if each["name"] == "Monster fur")
    assert fur["emissiveFactor"] == pytest.approx(to_linear(parse_colour("teal")))


@pytest.mark.parametrize("how", ["built", "duplicated", "linked duplicate"])
def test_recolouring_one_leaves_the_other(how):
    first = build_character("kid")
    if how == "built":
        second = build_character("kid")
    else:
        bpy.ops.object.select_all(action="SELECT")
        bpy.ops.object.duplicate(linked=how != "duplicated")
        second = next(each for each in bpy.context.selected_objects if each.type == "ARMATURE")
    recolour(second, {"hair": "#112233"})
    materials = len(bpy.data.materials)
    recolour(second, {"shoes": "#445566"})
    assert [wears(second, "#112233"), wears(second, "#445566")] == [True, True]
    assert [wears(first, "#112233"), wears(first, "#445566")] == [False, False]
    assert colours_of(second) == {**colours_of(first), "hair": "#112233", "shoes": "#445566"}
    assert len(bpy.data.materials) == materials


def test_bad_input_changes_nothing():
    with pytest.raises(InputError, match="not a colour"):
        build_character("cat", {"fur": "plaid"})
    assert not [*bpy.data.objects, *bpy.data.armatures, *bpy.data.materials]
    cat = build_character("cat")
    with pytest.raises(InputError, match="no colour called"):
        recolour(cat, {"fur": "red", "wings": "red"})
    assert not wears(cat, "red")
    bpy.ops.object.armature_add()
    assert face_of(bpy.context.object) is None
    with pytest.raises(InputError, match="not one of the cast"):
        recolour(bpy.context.object, {"fur": "red"})


def test_a_saved_character_bakes_with_its_own_face_when_its_pack_is_gone(tmp_path):
    record = Path(__file__).parents[1] / "fixtures" / "characters" / "record-v1.json"
    build_character("bird")["c4c_character"] = record.read_text()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "old.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "old.blend"))
    bird = bpy.data.objects["Bird"]
    bake(bird, [Cue(read_move("when it starts\n  glide mouth 1 over 0.5 s\n"))])
    bpy.context.scene.frame_set(13)
    assert tuple(bird.pose.bones["face.jaw"].location) == pytest.approx((0, 0, -0.05))


@pytest.mark.parametrize("name", CAST)
def test_toes_and_ink_stay_out_of_the_floor_in_groove(name):
    armature = build_character(name)
    baked = bake(armature, [cue("groove")])
    lowest = min(vertices(bpy, armature, frame)[:, 2].min() for frame in range(1, 32))
    assert lowest > -0.025 * baked.rig.height
