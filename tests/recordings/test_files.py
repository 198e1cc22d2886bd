"""Clips of glTF, FBX and .blend files."""

import json

import bpy
import numpy as np
import pytest
from bvh_writing import Bvh, degrees_between, limbs_on_the_person, misses
from mathutils import Matrix
from sidebar import contents

import c4c_blender
from c4c_blender import InputError
from c4c_blender.engine.files.glb import join_glb, split_glb
from c4c_blender.engine.language.library import find_move
from c4c_blender.scene.cast.building import build_character
from c4c_blender.scene.recordings.actions import move_from_action
from c4c_blender.scene.recordings.files import clips_of_file
from c4c_blender.scene.rigs.files import all_data

MOVES = ("walk", "kick")


def empty_file():
    bpy.ops.wm.read_homefile(use_empty=True)


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    """Our person with two moves at 30 frames a second, in each kind of file."""
    folder = tmp_path_factory.mktemp("pack")
    empty_file()
    bpy.context.scene.render.fps = 30
    armature = build_character("person")
    for move in MOVES:
        c4c_blender.bake(armature, move).name = move
    for suffix in ("glb", "fbx"):
        c4c_blender.export(armature, folder / f"pack.{suffix}")
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "pack.blend"), copy=True)
    return folder / "pack"


def captured(folder, axes=None, **dialect):
    """The made-up performer as an armature with no mesh."""
    path = Bvh("mixamo", **dialect).save(folder / "source.bvh")
    bpy.ops.import_anim.bvh(
        filepath=path, update_scene_fps=True, update_scene_duration=True, **(axes or {})
    )
    bpy.context.scene.frame_end = round(bpy.context.object.animation_data.action.frame_range[1])
    return bpy.context.object


def assert_is_the_performer(move):
    assert move.program.recording.seconds == pytest.approx(2, abs=0.003)
    assert np.median(misses(move), axis=1).max() < 2
    assert not move.warnings


@pytest.mark.every_version
@pytest.mark.parametrize("suffix", ["glb", "fbx", "blend"])
def test_a_clip_comes_back_and_nothing_else_does(pack, blender, suffix):
    scene, mine = blender.context.scene, build_character("dog")
    scene.render.fps, scene.render.fps_base, scene.frame_current = 30, 1.001, 17
    blender.context.view_layer.objects.active = mine
    mine.select_set(True)
    blender.ops.object.mode_set(mode="POSE")
    mine.pose.bones["head"].location.x = 0.25

    def state():
        timing = scene.render.fps, scene.render.fps_base, scene.frame_current, scene.frame_end
        return all_data(), contents(), timing, mine.pose.bones["head"].location.x

    before = state()
    kick = find_move(f"{pack}.{suffix}#KICK")
    with pytest.raises(InputError, match=r"no clip called `kik`; did you mean `kick`.*`walk"):
        find_move(f"{pack}.{suffix}#kik")
    assert state() == before
    seconds = c4c_blender.sample("kick")["t"][-1]
    assert kick.program.recording.seconds == pytest.approx(seconds, abs=1 / 30)
    assert (kick.slug, kick.program.values["loop"], kick.warnings) == ("kick", 0, ())
    ways = (limbs_on_the_person(it, seconds)[0] for it in (kick, find_move("kick")))
    assert np.percentile(degrees_between(*ways), 90) < 5


def test_a_walk_loops_and_several_clips_are_listed(pack, blender):
    assert find_move(f"{pack}.glb#walk_loop").program.values["loop"] == 2
    assert sorted(clips_of_file(f"{pack}.glb")) == ["kick", "walk_loop"]
    with pytest.raises(InputError, match=r"has 2 clips; name one, as in `pack.glb#\w+`: `"):
        find_move(f"{pack}.glb")


@pytest.mark.parametrize("suffix", ["glb", "fbx", "blend"])
@pytest.mark.parametrize("share", [0, 0.01, 0.6])
def test_a_cut_file_is_refused_and_leaves_nothing(pack, blender, tmp_path, capfd, suffix, share):
    data, before = pack.with_suffix(f".{suffix}").read_bytes(), all_data()
    (cut := tmp_path / f"cut.{suffix}").write_bytes(data[: int(len(data) * share)])
    with pytest.raises(InputError, match="export it again"):
        find_move(f"{cut}#kick")
    assert all_data() == before
    assert not capfd.readouterr().err


@pytest.mark.every_version
@pytest.mark.parametrize("rate", [120, 30000 / 1001])
def test_an_fbx_with_no_mesh_keeps_its_rate_and_takes_the_files_name(blender, tmp_path, rate):
    captured(tmp_path, rate=rate)
    blender.context.scene.name, path = "mixamo.com", str(tmp_path / "Hip Hop.fbx")
    blender.ops.export_scene.fbx(
        filepath=path,
        bake_anim_use_all_actions=False,
        bake_anim_use_nla_strips=False,
        bake_anim_simplify_factor=0,
    )
    empty_file()
    move = find_move(path)
    assert_is_the_performer(move)
    assert move.program.recording.seconds == pytest.approx(round(2 * rate) / rate, abs=1e-4)
    assert move.slug == "hip_hop"


def test_an_fbx_take_keeps_a_name_that_looks_like_a_layers(blender, tmp_path):
    captured(tmp_path, seconds=0.2).animation_data.action.name = "Player Run"
    blender.ops.export_scene.fbx(filepath=str(tmp_path / "a.fbx"))
    assert find_move(tmp_path / "a.fbx").name == "Player Run"


def test_joints_with_no_skin_and_a_gltf_in_two_files(blender, tmp_path):
    captured(tmp_path, rest="A")
    blender.ops.export_scene.gltf(filepath=str(tmp_path / "a.gltf"), export_format="GLTF_SEPARATE")
    tree = json.loads((tmp_path / "a.gltf").read_text())
    tree.pop("skins", None)
    (tmp_path / "b.gltf").write_text(json.dumps(tree))
    empty_file()
    assert_is_the_performer(find_move(tmp_path / "b.gltf"))


@pytest.mark.every_version
@pytest.mark.parametrize("axes", [{}, {"axis_up": "Z", "axis_forward": "Y"}])
def test_a_gltf_in_centimetres_with_no_mesh(blender, tmp_path, axes):
    """The importer makes its last bones a hundred times too long."""
    armature = captured(tmp_path, axes)
    armature.scale, armature.rotation_euler.x = (0.01,) * 3, np.pi / 2 * bool(axes)
    blender.ops.export_scene.gltf(filepath=str(tmp_path / "a.glb"))
    empty_file()
    move = find_move(tmp_path / "a.glb")
    assert_is_the_performer(move)
    assert "rest pose is found" not in move.description


def test_a_model_with_no_clip_or_no_armature_says_so(pack, blender, tmp_path):
    tree, binary = split_glb(pack.with_suffix(".glb").read_bytes())
    (tmp_path / "still.glb").write_bytes(join_glb(tree | {"animations": []}, binary))
    with pytest.raises(InputError, match="no clip that moves a skeleton"):
        find_move(tmp_path / "still.glb")
    blender.ops.mesh.primitive_cube_add()
    blender.ops.wm.save_as_mainfile(filepath=str(tmp_path / "cube.blend"))
    with pytest.raises(InputError, match="has no armature"):
        find_move(tmp_path / "cube.blend")  # which is the open file


def test_two_performers_are_told_apart_by_name(blender, tmp_path):
    first = captured(tmp_path)
    blender.context.collection.objects.link(second := first.copy())
    first.name, second.name = "Ann", "Bo"
    blender.ops.wm.save_as_mainfile(filepath=str(tmp_path / "two.blend"), copy=True)
    with pytest.raises(InputError, match=r"`Ann\|source`, `Bo\|source`"):
        find_move(f"{tmp_path}/two.blend#source")
    assert_is_the_performer(find_move(f"{tmp_path}/two.blend#bo|source"))


def test_a_blends_scripts_do_not_run(blender, tmp_path, monkeypatch):
    armature, mark = captured(tmp_path), tmp_path / "ran"
    code = f"open({str(mark)!r}, 'w').close() or 0"
    text = blender.data.texts.new("boot.py")
    text.from_string(code)
    text.use_module, armature["script"] = True, text
    armature.driver_add("location", 0).driver.expression = code
    blender.ops.wm.save_as_mainfile(filepath=str(tmp_path / "sly.blend"), copy=True)
    empty_file()
    mark.unlink(missing_ok=True)
    monkeypatch.setattr(blender.context.preferences.filepaths, "use_scripts_auto_execute", True)
    assert_is_the_performer(find_move(tmp_path / "sly.blend"))
    assert not mark.exists()


@pytest.mark.every_version
def test_an_action_is_read_as_blender_plays_it(blender):
    """The hand follows a keyed target by IK, and a parent carries the body."""
    armature, scene = build_character("person"), blender.context.scene
    carrier, target = (blender.data.objects.new(it, None) for it in ("Carrier", "Target"))
    for each in (carrier, target):
        scene.collection.objects.link(each)
    armature.parent = carrier
    solver = armature.pose.bones["forearm.L"].constraints.new("IK")
    solver.target, solver.chain_count = target, 2
    for frame, ahead, height in ((1, 0, 0.2), (25, -2, 3)):
        carrier.location.y, target.location = ahead, (3, ahead, height)
        for each in (carrier, target, armature.pose.bones["head"]):
            each.keyframe_insert("location", frame=frame)
    scene.frame_set(25)
    bones, before = armature.pose.bones, (all_data(), contents())
    wanted = np.array(bones["forearm.L"].head - bones["arm.L"].head)
    move = move_from_action(armature, armature.animation_data.action)
    assert (all_data(), contents()) == before
    ways = limbs_on_the_person(move, 1)[0]
    assert degrees_between(ways[:1, -1:], wanted[None, None]) < 3
    gone = (
        move.program.recording.tracks["place"][-1] * limbs_on_the_person(move, 1)[1].rig.leg_length
    )
    assert gone == pytest.approx((0, -2, 0), abs=0.02)


def test_a_control_rig_in_ik_is_read_from_the_bones_that_deform(blender):
    blender.ops.preferences.addon_enable(module="rigify")
    blender.ops.object.armature_basic_human_metarig_add()
    blender.ops.pose.rigify_generate()
    rig = blender.context.object
    hand, bones = rig.pose.bones["hand_ik.L"], rig.pose.bones
    hand.keyframe_insert("location", frame=1)
    hand.matrix = Matrix.Translation((-0.3, -0.2, 0.55)) @ hand.matrix
    hand.keyframe_insert("location", frame=25)
    blender.context.scene.frame_set(25)
    joints = np.array([bones[f"DEF-{it}.L"].head for it in ("upper_arm", "forearm", "hand")])
    ways = limbs_on_the_person(move_from_action(rig, rig.animation_data.action), 1)[0]
    assert degrees_between(ways[:2, -1:], np.diff(joints, axis=0)[:, None]).max() < 5


SHARED = {  # seconds, and whether it loops
    "motion/cmu_01_01.bvh": (2750 / 120, False),
    "motion/cmu_jumping_jacks.bvh": (124 / 30, False),
    "motion/cmu_91_48.fbx": (108 / 30, False),
    "rigs/kaykit_knight.glb#Walking_A": (32 / 30, True),
    "rigs/kaykit_knight.glb#1H_Melee_Attack_Chop": (32 / 30, False),
    "rigs/quaternius_husky.glb#Idle": (80 / 24, True),
    "rigs/quaternius_husky.glb#AnimalArmature|Gallop_Jump": (22 / 24, False),
    "rigs/robot_expressive.glb#running": (23 / 24, True),
    "rigs/robot_expressive.glb#Death": (23 / 24, False),
    "rigs/mannequiny.glb#run_root.001": (14 / 24, True),
}


@pytest.mark.parametrize("name", SHARED)
def test_other_peoples_recordings_need_no_set_up(shared, blender, name):
    move = find_move(f"{shared}/{name}")
    assert move.program.recording.seconds == pytest.approx(SHARED[name][0], abs=1e-4)
    assert (bool(move.program.values["loop"]), move.warnings) == (SHARED[name][1], ())
