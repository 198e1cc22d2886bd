"""Loading a user's file, and the bone map that is saved with a rig."""

import json
import shutil

import numpy as np
import pytest
from made_rigs import build, plain_biped
from retargeting import assert_sits_on_two_legs, play

from c4c_blender.engine.problems import InputError
from c4c_blender.scene.compat import fcurves
from c4c_blender.scene.rigs.files import add_rig_file, load_rig_file
from c4c_blender.scene.rigs.reading import bone_map_of, correct_part, forget_bone_map, read_rig

MADE = plain_biped()


def saved(bpy, path):
    """Writes the open scene in the format that the path names, then empties it."""
    if path.suffix == ".blend":
        bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True)
    elif path.suffix == ".fbx":
        bpy.ops.export_scene.fbx(filepath=str(path))
    elif path.suffix == ".gltf":
        bpy.ops.export_scene.gltf(filepath=str(path), export_format="GLTF_SEPARATE")
    else:
        bpy.ops.export_scene.gltf(filepath=str(path.with_suffix(".glb")))
        shutil.move(path.with_suffix(".glb"), path)
    bpy.ops.wm.read_homefile(use_empty=True)
    return path


def with_action(armature):
    """Two seconds of their own at 60 fps."""
    hips = armature.pose.bones[MADE.names["hips"]]
    for frame, offset in ((1, 0.0), (121, 0.1)):
        hips.location.x = offset
        hips.keyframe_insert("location", frame=frame)
    armature.animation_data.action.name = "Their idle"
    armature.users_scene[0].render.fps = 60
    return armature


@pytest.mark.every_version
@pytest.mark.parametrize("suffix", [".blend", ".glb", ".gltf", ".vrm", ".FBX"])
def test_each_format_loads_with_its_actions_and_nothing_else(blender, tmp_path, suffix):
    with_action(build(MADE))
    written = saved(blender, tmp_path / f"their é 'rig'{suffix.lower()}")
    armature = load_rig_file(written.rename(written.with_suffix(suffix)))
    render = blender.context.scene.render
    assert (render.fps, render.fps_base) == (60 if suffix == ".blend" else 24, 1)
    assert sorted(each.type for each in blender.data.objects) == ["ARMATURE", "MESH"]
    (action,) = blender.data.actions
    assert max(np.ptp(each.range()) for each in fcurves(action)) / render.fps == pytest.approx(2)
    assert_sits_on_two_legs(play(blender, armature, "sit_down"))


def state_of(bpy, armature):
    return (
        [(it.name, it.matrix_local.copy(), it.use_connect) for it in armature.data.bones],
        [it.rotation_mode for it in armature.pose.bones],
        armature.matrix_world.copy(),
        bpy.context.scene.render.fps,
        [
            [tuple(key.co) for key in it.keyframe_points]
            for it in fcurves(bpy.data.actions["Their idle"])
        ],
    )


def test_a_bake_leaves_their_work_as_it_was_also_after_saving(blender, tmp_path):
    armature = with_action(build(MADE))
    before = state_of(blender, armature)
    play(blender, armature, "groove")
    assert state_of(blender, load_rig_file(saved(blender, tmp_path / "baked.blend"))) == before


@pytest.mark.every_version
@pytest.mark.parametrize("load", [load_rig_file, add_rig_file])
def test_no_script_in_the_file_is_run(blender, tmp_path, load):
    marker = tmp_path / "ran"
    code = f"open({str(marker)!r}, 'w').close()"
    armature, text = build(MADE), blender.data.texts.new("hello.py")
    text.write(code)
    text.use_module, armature["script"] = True, text
    path = tmp_path / "scripted.blend"
    armature.children[0].driver_add("color", 0).driver.expression = f"{code} or 1"
    saved(blender, path)
    marker.unlink(missing_ok=True)
    paths = blender.context.preferences.filepaths
    paths.use_scripts_auto_execute, trusted = True, paths.use_scripts_auto_execute
    try:
        play(blender, load(path), "nod")
    finally:
        paths.use_scripts_auto_execute = trusted
    assert not marker.exists()


@pytest.mark.every_version
def test_a_rigid_piece_of_a_scaled_armature_stays_in_place(blender, tmp_path):
    armature, hat = build(MADE), blender.data.objects.new("Hat", None)
    blender.context.scene.collection.objects.link(hat)
    hat.parent, hat.parent_type, hat.parent_bone = armature, "BONE", MADE.names["head"]
    armature.scale = (100,) * 3
    blender.context.view_layer.update()
    place = tuple(hat.matrix_world.translation)
    load_rig_file(saved(blender, tmp_path / "large.glb"))
    assert tuple(blender.data.objects["Hat"].matrix_world.translation) == pytest.approx(
        place, abs=0.01
    )


def test_a_file_with_no_armature_or_several_is_refused(blender, tmp_path):
    blender.ops.mesh.primitive_cube_add()
    with pytest.raises(InputError, match=r"cube\.glb: this model has no armature"):
        load_rig_file(saved(blender, tmp_path / "cube.glb"))
    build(MADE, "Ann"), build(MADE, "Bob")
    path = saved(blender, tmp_path / "two.blend")
    with pytest.raises(InputError, match=r"2 armatures.*`Ann` or `Bob`"):
        load_rig_file(path)
    with pytest.raises(InputError, match="did you mean `Bob`"):
        load_rig_file(path, "Bobb")
    assert load_rig_file(path, "Bob").name == "Bob"


def test_the_shared_model_with_no_armature_is_refused(blender, shared):
    with pytest.raises(InputError, match="has no armature"):
        load_rig_file(shared / "rigs/kenney_character.glb")


@pytest.mark.parametrize("load", [load_rig_file, add_rig_file])
@pytest.mark.parametrize("suffix", [".blend", ".glb", ".gltf", ".fbx"])
def test_a_damaged_file_is_refused_in_one_line(blender, tmp_path, suffix, load):
    build(MADE)
    path = saved(blender, tmp_path / f"cut{suffix}")
    for size in (600, 0):
        path.write_bytes(path.read_bytes()[:size])
        with pytest.raises(InputError, match=f"cut{suffix}: ") as raised:
            load(path)
        assert "\n" not in str(raised.value)


def test_a_wrong_path_is_refused(blender, tmp_path):
    with pytest.raises(InputError, match="no such file"):
        load_rig_file(tmp_path / "missing.glb")
    with pytest.raises(InputError, match="this kind of file"):
        load_rig_file(tmp_path / "model.obj")


@pytest.mark.parametrize("suffix", [".blend", ".glb", ".fbx"])
def test_a_character_can_be_added_twice_to_an_open_scene(blender, tmp_path, suffix):
    build(MADE, "Ann"), build(MADE, "Bob")
    blender.ops.object.camera_add()
    path = saved(blender, tmp_path / f"two{suffix}")
    blender.ops.mesh.primitive_cube_add()
    one, other = add_rig_file(path, "Bob"), add_rig_file(path, "Bob")
    assert one != other
    types = sorted(each.type for each in blender.context.scene.objects)
    assert types == ["ARMATURE"] * 2 + ["MESH"] * 3
    before = set(blender.data.user_map())
    with pytest.raises(InputError, match="2 armatures"):
        add_rig_file(path)
    assert set(blender.data.user_map()) == before
    assert_sits_on_two_legs(play(blender, other, "sit_down"))


def test_a_correction_is_used_and_saved_with_the_rig(blender, tmp_path):
    correct_part(build(MADE), "right arm", [])
    armature = load_rig_file(saved(blender, tmp_path / "corrected.blend"))
    rig, warnings = read_rig(armature)
    assert "arm.R" not in rig.bone_map.parts
    assert "no bone was found for: right arm;" in str(warnings[0])
    with pytest.raises(InputError, match="has no bone `Nothing`"):
        correct_part(armature, "head", ["Nothing"])
    forget_bone_map(armature)
    assert "arm.R" in bone_map_of(armature).parts


def test_a_saved_map_that_is_stale_or_too_new(blender):
    armature = build(MADE)
    correct_part(armature, "tail", [])
    armature.data.bones[MADE.names["head"]].name = "Kopf"
    rig, warnings = read_rig(armature)
    assert (rig.bone_map.parts["head"][-1], warnings[0].code) == ("Kopf", "stale-bone-map")
    armature["c4c_bone_map"] = json.dumps({"v": 3})
    with pytest.raises(InputError, match="version 3"):
        read_rig(armature)


@pytest.mark.every_version
def test_a_library_override_keeps_its_bake_and_its_map(blender, tmp_path):
    armature, group = build(MADE), blender.data.collections.new("Character")
    for each in (armature, *armature.children):
        group.objects.link(each)
    blender.context.scene.collection.children.link(group)
    library = saved(blender, tmp_path / "library.blend")
    with blender.data.libraries.load(str(library), link=True) as (_, wanted):
        wanted.collections = ["Character"]
    with pytest.raises(InputError, match="Library Override"):
        correct_part(blender.data.objects["Theirs"], "head", [])
    context = blender.context
    context.scene.collection.children.link(wanted.collections[0])
    context.view_layer.update()
    made = wanted.collections[0].override_hierarchy_create(
        context.scene, context.view_layer, do_fully_editable=True
    )
    armature = next(each for each in made.objects if each.type == "ARMATURE")
    correct_part(armature, "hand.R", [])
    played = play(blender, armature, "sit_down")
    assert_sits_on_two_legs(played)

    armature = load_rig_file(saved(blender, tmp_path / "shot.blend"))
    assert armature.override_library is not None
    assert "hand.R" not in bone_map_of(armature).parts
    blender.context.scene.frame_set(int(played.frames[-2]))
    hips = armature.matrix_world @ armature.pose.bones[MADE.names["hips"]].head
    assert tuple(hips) == pytest.approx(played.at["hips"][-2], abs=1e-5)


def test_the_command_prints_a_map_that_it_can_use(blender, c4c, tmp_path):
    build(MADE)
    rig, path, out = (
        saved(blender, tmp_path / "rig.glb"),
        tmp_path / "map.json",
        tmp_path / "o.blend",
    )
    printed = c4c("rig", rig, "--part", "right hand=")
    assert json.loads(printed.stdout)["parts"]["shin.L"] == ["mixamorig:LeftLeg"]
    assert "no bone was found for: right hand" in printed.stderr

    path.write_text(printed.stdout.replace("LeftLeg", "LeftLegg"), encoding="utf-8")
    refused = c4c("bake", "nod", "--rig", rig, "--map", path, "-o", out, status=2)
    assert "map.json:parts.shin.L: the armature has no bone" in refused.stderr
    path.write_text(printed.stdout, encoding="utf-8")
    c4c("bake", "nod", "--rig", rig, "--map", path, "-o", out)
    assert "hand.R" not in bone_map_of(load_rig_file(out)).parts
