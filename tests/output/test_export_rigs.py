"""Other people's rigs as game files, and what an export must leave alone."""

import pytest
from output.exporting import (
    Imported,
    add_block,
    add_shape,
    game_clip,
    gltf_tree,
    moments_of,
    state_of,
    validator_errors,
)

from c4c_blender.api.export import export_clips
from c4c_blender.scene.cast.building import build_character
from c4c_blender.scene.cast.toon import restyle
from c4c_blender.scene.rigs.files import load_rig_file

both_formats = pytest.mark.parametrize("suffix", [".glb", ".fbx"])

BLINK = """when it starts
  glide blink 1, sy 0.8, left arm 60 over 0.25 s
  wait 0.25 s
"""
TIMES = [0, 0.125, 0.25]


def new_material(bpy, name):
    material = bpy.data.materials.new(name)
    if material.node_tree is None:
        material.use_nodes = True
    return material


@pytest.fixture
def hero(blender):
    """A user's character: placed and scaled, with shape keys, a prop, a driver and an action."""
    armature = build_character("person")
    del armature["c4c_character"]
    for child in armature.children:
        blender.data.objects.remove(child)
    for bone in ("foot.L", "foot.R", "hips", "hand.L"):
        add_block(blender, armature, f"Skin {bone}", bone)
    add_block(blender, armature, "Sword", "hand.R", skinned=False)
    head = add_block(blender, armature, "Mask", "head")
    head.modifiers.new("Smooth", "SUBSURF").levels = 1
    add_shape(head, "Blink", -0.2)
    add_shape(head, "Plump", 0.05).value = 0.5

    driver = add_shape(head, "Corrective", 0.3).driver_add("value").driver
    driver.type = "AVERAGE"
    target = driver.variables.new().targets[0]
    target.id, target.data_path = armature, 'pose.bones["arm.L"].rotation_quaternion[0]'

    holder = blender.data.objects.new("Holder", None)
    blender.context.scene.collection.objects.link(holder)
    holder.location, holder.rotation_euler.z, holder.scale = (3, 1, 0), 2.0, (2, 2, 2)
    armature.parent = holder
    for frame in (1, 9):
        armature.pose.bones["hand.L"].location.x = frame / 100
        armature.pose.bones["hand.L"].keyframe_insert("location", frame=frame)
    armature.animation_data.nla_tracks.new().strips.new("Own", 1, armature.animation_data.action)
    blender.context.view_layer.update()
    return armature


@pytest.mark.every_version
@both_formats
def test_shape_keys_props_and_drivers_play_in_the_one_clip(blender, hero, tmp_path, suffix):
    clips = {"blink": game_clip(hero, BLINK, "blink"), "sit_down": game_clip(hero, "sit_down")}
    baked = {name: moments_of(hero, clip, TIMES) for name, clip in clips.items()}
    export_clips(hero, tmp_path / f"a{suffix}", list(clips.values()))

    imported = Imported(tmp_path / f"a{suffix}")
    for name, shut in (("blink", 1.0), ("sit_down", 0.0)):
        assert imported.worst(name, TIMES, baked[name]).max() < 1e-4, name
        assert blender.data.shape_keys[0].key_blocks["Blink"].value == pytest.approx(shut)
    if suffix == ".glb":
        assert [each["name"] for each in gltf_tree(tmp_path / "a.glb")["animations"]] == list(clips)
        assert validator_errors(tmp_path / "a.glb") == []


@both_formats
def test_keys_on_the_armature_object_are_exported(hero, tmp_path, suffix):
    clip = game_clip(hero, "flinch")
    for frame, place, turn, scale in ((1, 0, 0.0, 1.0), (7, 2, 1.0, 1.5)):
        hero.location.y, hero.rotation_euler.x, hero.scale.z = place, turn, scale
        for prop in ("location", "rotation_euler", "scale"):
            hero.keyframe_insert(prop, frame=frame)
    baked = moments_of(hero, clip, TIMES)
    export_clips(hero, tmp_path / f"a{suffix}", [clip])
    assert Imported(tmp_path / f"a{suffix}").worst("flinch", TIMES, baked).max() < 1e-4


def test_a_bone_that_one_clip_keys_is_at_rest_in_the_others(hero, tmp_path):
    plain = game_clip(hero, "flinch")
    baked = moments_of(hero, plain, TIMES)
    edited = game_clip(hero, "sit_down")
    brow = next(bone for bone in hero.pose.bones if bone.name.startswith("face."))
    brow.location.x = 0.5
    brow.keyframe_insert("location", frame=1)
    export_clips(hero, tmp_path / "a.glb", [edited, plain])
    assert Imported(tmp_path / "a.glb").worst("flinch", TIMES, baked).max() < 1e-4


@pytest.mark.every_version
@both_formats
@pytest.mark.parametrize("mode", ["OBJECT", "POSE", "EDIT"])
def test_the_scene_is_left_exactly_as_it_was(blender, hero, tmp_path, mode, suffix):
    clips = [game_clip(hero, BLINK, "blink"), game_clip(hero, "sit_down")]
    hero.pose.bones["head"].constraints.new("LIMIT_SCALE")
    hero.data.bones["hand.L"].use_deform = False
    blender.context.window.view_layer = blender.context.scene.view_layers.new("Second")
    blender.context.scene.frame_set(5)
    blender.context.view_layer.objects.active = hero
    blender.ops.object.mode_set(mode=mode)
    hero.pose.bones["head"].location.x = 0.25  # posed by hand over its keys, and not yet keyed
    before = state_of(blender, hero)
    export_clips(hero, tmp_path / f"a{suffix}", clips)
    assert state_of(blender, hero) == before


def test_a_failure_leaves_the_old_file_and_the_scene(blender, hero, tmp_path):
    clips = [game_clip(hero, BLINK, "blink"), game_clip(hero, "flinch")]
    (tmp_path / "a.glb").write_text("the old file")
    blender.data.actions.remove(clips[1].action)
    before = state_of(blender, hero)
    with pytest.raises(ReferenceError):
        export_clips(hero, tmp_path / "a.glb", clips)
    assert state_of(blender, hero) == before
    assert [each.read_text() for each in tmp_path.iterdir()] == ["the old file"]


def test_a_restyled_rig_is_exported_with_its_own_materials(blender, hero, tmp_path):
    blender.data.objects["Sword"].data.materials.append(new_material(blender, "Steel"))
    restyle(hero)
    export_clips(hero, tmp_path / "a.glb", [game_clip(hero, "flinch")])
    assert "Steel" in {each["name"] for each in gltf_tree(tmp_path / "a.glb")["materials"]}


@both_formats
def test_every_packed_texture_is_in_the_file(blender, hero, tmp_path, suffix):
    colours = {"Sword": (1.0, 0.0, 0.0, 1.0), "Skin hips": (0.0, 0.0, 1.0, 1.0)}
    for name, colour in colours.items():
        material = new_material(blender, name)
        texture = material.node_tree.nodes.new("ShaderNodeTexImage")
        texture.image = blender.data.images.new(name, 2, 2)
        texture.image.pixels = colour * 4
        texture.image.pack()
        shader = material.node_tree.nodes["Principled BSDF"]
        material.node_tree.links.new(texture.outputs[0], shader.inputs[0])
        blender.data.objects[name].data.materials.append(material)
    export_clips(hero, tmp_path / f"a{suffix}", [game_clip(hero, "flinch")])

    Imported(tmp_path / f"a{suffix}")
    for name, colour in colours.items():
        nodes = blender.data.materials[name].node_tree.nodes
        assert {each.image.pixels[:4] for each in nodes if each.type == "TEX_IMAGE"} == {colour}
    assert {each.name for each in tmp_path.iterdir()} - {"a.clips.json"} == {f"a{suffix}"}


def test_a_library_override_is_exported(blender, hero, tmp_path):
    collection = blender.data.collections.new("Hero")
    for thing in (hero, *hero.children):
        collection.objects.link(thing)
    blender.data.libraries.write(str(tmp_path / "hero.blend"), {collection})
    blender.ops.wm.read_homefile(use_empty=True)
    with blender.data.libraries.load(str(tmp_path / "hero.blend"), link=True) as (_, wanted):
        wanted.collections = ["Hero"]
    context = blender.context
    context.scene.collection.children.link(wanted.collections[0])
    local = wanted.collections[0].override_hierarchy_create(
        context.scene, context.view_layer, do_fully_editable=True
    )
    if wanted.collections[0] in context.scene.collection.children.values():
        context.scene.collection.children.unlink(wanted.collections[0])
    (armature,) = (each for each in local.objects if each.type == "ARMATURE")
    clip = game_clip(armature, "sit_down")
    baked = moments_of(armature, clip, TIMES)
    before = state_of(blender, armature)
    export_clips(armature, tmp_path / "a.glb", [clip])
    assert state_of(blender, armature) == before
    assert Imported(tmp_path / "a.glb").worst("sit_down", TIMES, baked).max() < 1e-4


@pytest.mark.every_version
def test_rigify_is_exported_as_one_tree_of_deform_bones(blender, tmp_path):
    blender.ops.preferences.addon_enable(module="rigify")
    blender.ops.object.armature_basic_human_metarig_add()
    blender.ops.pose.rigify_generate()
    rig = blender.data.objects["rig"]
    blender.ops.object.mode_set(mode="OBJECT")
    deforming = [bone.name for bone in rig.data.bones if bone.use_deform]
    for bone in ("DEF-foot.L", "DEF-shin.R.001", "DEF-hand.L", "DEF-spine.006"):
        rig.data.bones[bone].bbone_segments = 1  # no game format has bendy bones
        add_block(blender, rig, bone + " skin", bone)
    clip = game_clip(rig, "sit_down")
    times = [0, 0.25, 0.75]
    baked = moments_of(rig, clip, times)
    for suffix in (".glb", ".fbx"):
        export_clips(rig, tmp_path / f"a{suffix}", [clip])

    for suffix in (".glb", ".fbx"):
        imported = Imported(tmp_path / f"a{suffix}")
        bones = imported.armature.data.bones
        assert set(bones.keys()) == {"root", *deforming}
        assert bones["DEF-thigh.L"].parent.name == "DEF-spine"
        assert bones["DEF-upper_arm.L"].parent.name == "DEF-shoulder.L"
        joint, vertex = imported.worst("sit_down", times, baked)
        assert joint < 1e-4
        assert vertex < 1e-3


@pytest.mark.parametrize(
    ("name", "suffix"),
    [("kaykit_knight", ".glb"), ("khronos_fox", ".fbx"), ("robot_expressive", ".glb")],
)
def test_other_peoples_rigs_come_back_as_baked(blender, shared, tmp_path, name, suffix):
    armature = load_rig_file(shared / "rigs" / f"{name}.glb")
    clip = game_clip(armature, "groove")
    baked = moments_of(armature, clip, TIMES)
    export_clips(armature, tmp_path / f"a{suffix}", [clip])
    assert Imported(tmp_path / f"a{suffix}").worst("groove_loop", TIMES, baked).max() < 1e-3
    assert len(blender.data.actions) <= 1 + len(blender.data.shape_keys)
