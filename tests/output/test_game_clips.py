"""What a game needs of its clips, read back by three.js, ufbx and Godot."""

import json
from dataclasses import replace

import evaluated
import numpy as np
import pytest
from made_rigs import build, plain_biped
from output.exporting import (
    Imported,
    add_block,
    add_shape,
    gltf_tree,
    in_godot,
    in_ufbx,
    node,
    validator_errors,
)

import c4c_blender
from c4c_blender.api.export import export_timeline
from c4c_blender.engine.body.pose import PoseOptions
from c4c_blender.engine.files.glb import split_glb
from c4c_blender.engine.language.library import find_move
from c4c_blender.engine.playback.mix import Cue
from c4c_blender.engine.timeline.recipes import MoveRecipe, WalkRecipe
from c4c_blender.scene.cast.building import build_character
from c4c_blender.scene.rigs.files import load_rig_file
from c4c_blender.timeline import edits

TRAVELLING = PoseOptions("keep", root_motion=True)


def with_clips(armature, *moves, options=TRAVELLING):
    edits.add_clips(armature, [MoveRecipe((Cue(find_move(it)),), options) for it in moves], True)
    return armature


def character(kind, shared=None):
    if kind in ("person", "dog"):
        return build_character(kind)
    if kind in ("rooted", "rootless"):
        return build(plain_biped(root=kind == "rooted"))
    return load_rig_file(shared / "rigs" / f"{kind}.glb")


def tracks(path, clip):
    """The keys of each node's properties."""
    tree, binary = split_glb(path.read_bytes())
    animation = next(each for each in tree["animations"] if each["name"] == clip)
    found = {}
    for channel in animation["channels"]:
        accessor = tree["accessors"][animation["samplers"][channel["sampler"]]["output"]]
        start = tree["bufferViews"][accessor["bufferView"]]["byteOffset"] + accessor["byteOffset"]
        width = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}[accessor["type"]]
        values = np.frombuffer(binary, "<f4", accessor["count"] * width, start).reshape(-1, width)
        found[tree["nodes"][channel["target"]["node"]]["name"], channel["target"]["path"]] = values
    return found


def top_joints(path):
    tree = gltf_tree(path)
    joints = set(tree["skins"][0]["joints"])
    below = {child for each in joints for child in tree["nodes"][each].get("children", ())}
    return [tree["nodes"][each]["name"] for each in joints - below]


def notes(path):
    return {each["name"]: each["extras"] for each in gltf_tree(path)["animations"]}


def plain(name):
    """As three.js spells it."""
    return name.replace(" ", "_").translate(dict.fromkeys(map(ord, ".:/[]")))


@pytest.mark.parametrize(
    "kind", ["person", "rooted", "rootless", "quaternius_husky", "khronos_fox", "m2m_human_male"]
)
def test_one_root_carries_the_travel_and_nothing_else(blender, shared, tmp_path, kind):
    armature = with_clips(character(kind, shared), "run", "sit_down", "jump")
    own = set(armature.data.bones.keys())
    baked = evaluated.joints(blender, armature, range(1, 13))
    warnings = export_timeline(armature, path := tmp_path / "a.glb", TRAVELLING)
    assert [each.code for each in warnings if each.code != "own-clips"] == ["licence"]
    assert validator_errors(path) == []

    (root,) = top_joints(path)
    played = node("play.js", path, 24)
    added = set(played["jump"]["joints"]) - {*map(plain, own), "neutral_bone"}
    rootless = {"root"} if kind in ("rootless", "quaternius_husky") else set()
    assert added == ({"body"} if kind == "person" else rootless)
    for clip in ("sit_down", "jump", "run_loop"):
        keys = tracks(path, clip)
        still = ("rotation", "scale", *(["translation"] * (clip != "run_loop")))
        assert max(np.ptp(keys[root, prop], axis=0).max() for prop in still) < 1e-5
    steps = np.diff(played["run_loop"]["joints"][plain(root)], axis=0) * 24
    speed = notes(path)["run_loop"]["speed"]
    forward = steps[0] / np.linalg.norm(steps[0])
    assert abs(forward[2]) < 1e-5 and np.abs(steps - speed * forward).max() < 1e-3 * speed
    for bone, wanted in baked.items():
        if bone != root:
            theirs = np.array(played["run_loop"]["joints"][plain(bone)])[:12]
            assert np.abs(theirs - wanted).max() < 1e-4 * speed, bone


def test_without_root_motion_the_root_is_still_and_the_speed_is_known(blender, tmp_path):
    person = with_clips(build_character("person"), "walk", "spin")
    export_timeline(person, tmp_path / "go.glb", TRAVELLING)
    export_timeline(person, tmp_path / "stay.glb", PoseOptions("keep"))
    for clip in ("walk_loop", "spin"):
        keys = tracks(tmp_path / "stay.glb", clip)
        assert all(
            np.ptp(keys["root", it], axis=0).max() == 0 for it in ("translation", "rotation")
        )
    assert notes(tmp_path / "stay.glb") == notes(tmp_path / "go.glb")
    turns = tracks(tmp_path / "go.glb", "spin")["root", "rotation"]
    assert np.ptp(turns, axis=0).max() > 0.9


def test_travel_that_was_keyed_by_hand_goes_to_the_root(blender, tmp_path):
    person = with_clips(build_character("person"), "sit_down")
    from c4c_blender.scene.compat import fcurves

    curves = fcurves(edits.entries_of(person)[0].action)
    across = next(it for it in curves if it.data_path == 'pose.bones["root"].location')
    across.keyframe_points.insert(21, 2.0)
    export_timeline(person, tmp_path / "a.glb", TRAVELLING)
    root = np.array(node("play.js", tmp_path / "a.glb", 24)["sit_down"]["joints"]["root"])
    assert root[20] == pytest.approx([2, 0, 0], abs=1e-4)


@pytest.mark.parametrize("actor", [False, True])
def test_a_whole_timeline_travels_on_its_root(blender, tmp_path, actor):
    person = with_clips(build_character("person"), "jump" if actor else "walk")
    walk = Cue(find_move("walk"))
    edits.add(
        person, WalkRecipe((walk,), to=(2, 0)) if actor else MoveRecipe((walk,), TRAVELLING), 40
    )
    export_timeline(person, path := tmp_path / "a.glb", TRAVELLING, chain=True)
    ((name, played),) = node("play.js", path, 24).items()
    root, hips = (np.array(played["joints"][it]) for it in ("root", "hips"))
    assert evaluated.travel(root) > 1 and np.ptp(root[:, 2]) < 1e-5
    assert np.abs(hips - root)[:, :2].max() < 0.3
    assert ("Person", "translation") not in tracks(path, name)


@pytest.mark.parametrize("edited", [False, True])
def test_no_squash_leaves_no_scale_and_keeps_the_feet(blender, tmp_path, edited):
    person = with_clips(build_character("person"), "jump")
    if edited:
        from c4c_blender.scene.fingerprints import mark_as_edited

        mark_as_edited(edits.entries_of(person)[0].action)
    warnings = export_timeline(
        person, path := tmp_path / "a.glb", replace(TRAVELLING, squash=False)
    )
    scales = [it for (name, prop), it in tracks(path, "jump").items() if prop == "scale"]
    uneven = np.ptp(np.concatenate(scales), axis=1)
    assert (warnings, uneven.max() < 1e-4) == ([], True)
    joints = {k: np.array(v) for k, v in node("play.js", path, 24)["jump"]["joints"].items()}
    assert np.ptp(joints["footL"][:5, 2]) < 0.02 < np.ptp(joints["hips"][:5, 2])
    if not edited:
        assert np.ptp(np.linalg.norm(joints["legL"] - joints["shinL"], axis=1)) < 1e-4


@pytest.mark.every_version
def test_ufbx_plays_each_clip_for_its_length(blender, tmp_path):
    person = with_clips(build_character("person"), "walk", "sit_down", "punch")
    baked = evaluated.joints(blender, person, range(1, 21))
    export_timeline(person, tmp_path / "a.fbx", TRAVELLING)
    read = in_ufbx(tmp_path / "a.fbx")
    lengths = {name: clip["seconds"] * 24 for name, clip in read["clips"].items()}
    assert lengths == pytest.approx({"walk_loop": 20, "sit_down": 21, "punch": 17})
    assert read["parents"]["root"] == "Armature"
    for bone in baked.keys() - {"root"}:
        assert np.abs(read["clips"]["walk_loop"]["joints"][bone][:20] - baked[bone]).max() < 1e-4

    export_timeline(person, tmp_path / "a.glb", TRAVELLING)
    beside = json.loads((tmp_path / "a.clips.json").read_text())
    for clip in beside["clips"]:
        extras = notes(tmp_path / "a.glb")[clip["name"]]
        assert {name: {**beside, **clip}[name] for name in extras} == extras


def test_godot_plays_the_clips_and_holds_a_sword_by_its_bone(blender, tmp_path):
    person = build_character("person")
    add_block(blender, person, "Sword", "hand.R", skinned=False)
    baked = evaluated.joints(blender, with_clips(person, "walk", "sit_down"), range(1, 20))
    export_timeline(person, tmp_path / "a.glb", TRAVELLING)
    read = in_godot(tmp_path / "a.glb")
    clips = {name.removesuffix("_loop"): clip for name, clip in read["clips"].items()}
    assert {name: clip["loops"] for name, clip in clips.items()} == {
        "walk": True,
        "sit_down": False,
    }
    assert clips["sit_down"]["seconds"] == pytest.approx(0.85, abs=1e-4)
    assert read["attached"] == {"Sword": "hand_r"}
    for bone in ("hips", "head", "foot.L", "hand.R"):  # it resamples them at 15 fps
        theirs = clips["walk"]["joints"][bone.replace(".", "_").lower()]
        assert np.abs(theirs[:19] - baked[bone]).max() < 0.03


@pytest.mark.parametrize("body", ["person", "dog"])
def test_events_mark_each_footstep_the_hit_and_the_users_markers(blender, tmp_path, body):
    armature = with_clips(build_character(body), "walk", "punch", "idle")
    edits.entries_of(armature)[2].action.pose_markers.new("sigh").frame = 13
    export_timeline(armature, path := tmp_path / "a.glb", TRAVELLING)
    found, played = notes(path), node("play.js", path, 24)
    steps = found["walk_loop"]["events"]
    assert len({each["foot"] for each in steps}) == len(steps) == (2 if body == "person" else 4)
    for step in steps:
        foot = np.array(played["walk_loop"]["joints"][plain(step["foot"])])
        moves = np.linalg.norm(np.diff(foot, axis=0), axis=1)
        frame = round(step["time"] * 24)
        assert moves[frame - 2] > 0.02 > moves[(frame + 1) % len(moves)]
    (hit,) = (each["time"] for each in found["punch"]["events"] if each["name"] == "hit")
    reach = -np.array(played["punch"]["joints"]["handR"])[:, 1]
    assert reach[round(hit * 24)] > 0.95 * reach.max() > reach[round(hit * 24) - 2]
    assert found["idle_loop"]["events"] == [{"name": "sigh", "time": 0.5}]


@pytest.mark.every_version
@pytest.mark.parametrize("suffix", [".glb", ".fbx"])
def test_a_prop_and_an_empty_stay_their_bones_children(blender, tmp_path, suffix):
    person = build_character("person")
    sword = add_block(blender, person, "Sword", "hand.R", skinned=False)
    sword.rotation_euler.x = 0.5
    socket = blender.data.objects.new("Muzzle", None)
    blender.context.scene.collection.objects.link(socket)
    socket.parent, socket.location = sword, (0, 0.2, 0)
    evaluated.go_to(blender, 1), with_clips(person, "punch"), evaluated.go_to(blender, 8)
    wanted = {it.name: np.array(it.matrix_world) for it in (sword, socket)}
    assert export_timeline(person, tmp_path / f"a{suffix}", TRAVELLING) == []
    Imported(tmp_path / f"a{suffix}").play("punch")
    evaluated.go_to(blender, 7)
    for name, matrix in wanted.items():
        thing = blender.data.objects[name]
        assert (thing.parent_bone, len(thing.modifiers)) == ("hand.R", 0)
        assert np.abs(np.array(thing.matrix_world) - matrix)[:, 3].max() < 1e-4


@pytest.mark.every_version
@pytest.mark.parametrize("name", ["kaykit_knight", "robot_expressive", "quaternius_husky"])
def test_kept_clips_play_as_in_the_file_that_they_came_from(c4c, shared, tmp_path, name):
    source, path = shared / "rigs" / f"{name}.glb", tmp_path / "a.glb"
    assert "--keep-clips" in c4c("bake", "bow", "--rig", source, "-o", path).stderr
    assert (
        "--keep-clips" not in c4c("bake", "bow", "--rig", source, "-o", path, "--keep-clips").stderr
    )
    before, after = (node("play.js", it, 12, "fresh") for it in (source, path))
    assert list(after) == ["bow", *sorted(before)] and validator_errors(path) == []
    size = np.ptp([it[0] for it in after["bow"]["joints"].values()], axis=0).max()
    for clip, theirs in before.items():
        assert after[clip]["seconds"] == pytest.approx(theirs["seconds"], abs=0.05)
        for bone in theirs["joints"].keys() & after[clip]["joints"].keys():
            one, other = theirs["joints"][bone], after[clip]["joints"][bone]
            count = min(len(one), len(other))
            assert np.abs(np.subtract(one[:count], other[:count])).max() < 0.01 * size, (clip, bone)
    if name == "kaykit_knight":
        nodes = gltf_tree(path)["nodes"]
        slot = next(each for each in nodes if each["name"] == "handslot.r")
        assert "1H_Sword" in {nodes[child]["name"] for child in slot["children"]}


@pytest.mark.every_version
def test_a_kept_clip_has_its_ik_its_shapes_and_its_name(blender, tmp_path):
    armature = build_character("person")
    del armature["c4c_character"]
    shape = add_shape(add_block(blender, armature, "Mask", "head"), "Smile", 0.1)
    bones = armature.pose.bones
    reach = bones["forearm.L"].constraints.new("IK")
    reach.target, reach.subtarget, reach.chain_count = armature, "foot.R", 2
    for frame in (1, 9):
        bones["leg.R"].rotation_quaternion.x, shape.value = frame / 20, frame / 10
        bones["leg.R"].keyframe_insert("rotation_quaternion", frame=frame)
        shape.keyframe_insert("value", frame=frame)
    for data in (armature.animation_data, shape.id_data.animation_data):
        track = data.nla_tracks.new()
        track.name = "jump"
        track.strips.new("jump", 1, data.action)
    armature.animation_data.action.name = "jump"
    wanted = evaluated.joints(blender, armature, range(1, 10))["hand.L"]
    with pytest.warns(UserWarning, match="influence"):
        c4c_blender.bake(armature, "jump", frame=30)
    evaluated.go_to(blender, 35)
    warnings = export_timeline(armature, path := tmp_path / "a.glb", keep_clips=True)
    assert [each.says for each in warnings] == [
        "the rig has a clip named `jump` too, so one is now `jump_2`"
    ]
    assert np.abs(node("play.js", path, 24)["jump"]["joints"]["handL"] - wanted).max() < 1e-4
    assert tracks(path, "jump")["Mask", "weights"][[0, -1], 0] == pytest.approx([0.1, 0.9])
