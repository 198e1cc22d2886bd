"""Our cast as game files, read back by Blender, the Khronos validator and three.js."""

import math
from dataclasses import replace

import evaluated
import numpy as np
import pytest
from output.exporting import Imported, game_clip, gltf_tree, moments_of, node, validator_errors

from c4c_blender.api.export import GameClip, export_clips
from c4c_blender.engine.playback.clock import frame_rate
from c4c_blender.engine.problems import InputError
from c4c_blender.output.export.fbx_file import editing, name_of
from c4c_blender.scene.actions import assign
from c4c_blender.scene.cast.building import build_character
from c4c_blender.scene.timing import set_rate

both_formats = pytest.mark.parametrize("suffix", [".glb", ".fbx"])

# Its snap and its end both fall between frames at every rate that is tested.
BOUNCE = """when it starts
  show the side view
  glide sy 0.7 over 0.21 s
  set left arm 120
  look surprised
  glide sy 1.2 over 0.3 s
"""
SNAP, BOUNCE_SECONDS = 0.21, 0.51
STROLL = """when it starts
  set speed 270
  wait 1 s
"""


@pytest.fixture
def person(blender):
    return build_character("person")


@both_formats
@pytest.mark.parametrize(
    "body", [pytest.param("person", marks=pytest.mark.every_version), "dog", "monster"]
)
def test_joints_and_vertices_come_back_as_baked(blender, tmp_path, body, suffix):
    armature = build_character(body)
    armature.location, armature.rotation_euler.z = (1.0, -2.0, 0.0), 0.5
    clips = {
        "sit_down": game_clip(armature, "sit_down"),
        "groove_loop": game_clip(armature, "groove", start_frame=40, keys="fewest"),
        "bounce": game_clip(armature, BOUNCE, "bounce", facing="stage"),
    }
    times = [0, 5 / 24, 6 / 24, 12 / 24]
    baked = {name: moments_of(armature, clip, times) for name, clip in clips.items()}
    assert export_clips(armature, tmp_path / f"a{suffix}", list(clips.values())) == []

    imported = Imported(tmp_path / f"a{suffix}")
    for name in ("bounce", "sit_down", "groove_loop"):
        assert imported.worst(name, times, baked[name]).max() < 1e-4, name


@both_formats
@pytest.mark.parametrize("fps", [24, 29.97, 60])
def test_a_snap_stays_within_a_millisecond(blender, person, tmp_path, fps, suffix):
    set_rate(blender.context.scene, frame_rate(fps))
    clip = game_clip(person, BOUNCE, "bounce")
    times = [SNAP - 0.001, SNAP + 1e-5, BOUNCE_SECONDS]
    baked = moments_of(person, clip, times)
    assert baked[1].apart_from(baked[0])[0] > 0.1
    export_clips(person, tmp_path / f"a{suffix}", [clip])
    assert Imported(tmp_path / f"a{suffix}", fps).worst("bounce", times, baked).max() < 2e-4


@pytest.mark.parametrize("fps", [24, pytest.param(29.97, marks=pytest.mark.every_version), 60])
def test_gltf_clips_have_their_names_and_exact_lengths(blender, person, tmp_path, fps):
    set_rate(blender.context.scene, frame_rate(fps))
    bounce = game_clip(person, BOUNCE, "bounce", start_frame=7)
    clips = [bounce, game_clip(person, "groove"), bounce, replace(bounce, name="pose", seconds=0)]
    export_clips(person, tmp_path / "a.glb", clips)

    tree = gltf_tree(tmp_path / "a.glb")
    names = [each["name"] for each in tree["animations"]]
    assert names == ["bounce", "groove_loop", "bounce_2", "pose"]
    for animation, clip in zip(tree["animations"], clips, strict=True):
        for sampler in animation["samplers"]:
            times = tree["accessors"][sampler["input"]]
            assert times["min"] == [0]
            assert times["max"] == pytest.approx([clip.seconds], abs=1e-6)
    assert "STEP" in {sampler["interpolation"] for sampler in tree["animations"][0]["samplers"]}
    assert validator_errors(tmp_path / "a.glb") == []


@both_formats
@pytest.mark.parametrize("fps", [24, 29.97])
def test_three_js_plays_the_bake_with_still_feet(blender, person, tmp_path, fps, suffix):
    rate = frame_rate(fps)
    set_rate(blender.context.scene, rate)
    clips = {
        "bounce": game_clip(person, BOUNCE, "bounce"),
        "groove_loop": game_clip(person, "groove"),
        "sit_down": game_clip(person, "sit_down"),
    }
    export_clips(person, tmp_path / f"a{suffix}", list(clips.values()))

    played = node("play.js", tmp_path / f"a{suffix}", float(rate))
    assert list(played) == list(clips)
    for name, clip in clips.items():
        to_a_frame = math.ceil(clip.seconds * rate - 1e-6) / rate
        length = to_a_frame if suffix == ".fbx" else clip.seconds
        assert played[name]["seconds"] == pytest.approx(float(length), abs=1e-5)
        assign(person, clip.action)
        frames = range(1, 1 + int(clip.seconds * rate))
        for bone, path in evaluated.joints(blender, person, frames).items():
            # What Blender has on the root is on the bone below it.
            theirs = np.array(played[name]["joints"][bone.replace(".", "").replace("root", "body")])
            assert np.abs(theirs[: len(path)] - path).max() < 1e-4, (name, bone)
    sitting = {bone: np.array(path) for bone, path in played["sit_down"]["joints"].items()}
    assert evaluated.travel(sitting["hips"]) > 0.1
    assert max(evaluated.travel(sitting["footL"]), evaluated.travel(sitting["footR"])) < 1e-4


def key_count(path):
    tree = gltf_tree(path)
    used = ((clip, each) for clip in tree["animations"] for each in clip["channels"])
    inputs = (clip["samplers"][each["sampler"]]["input"] for clip, each in used)
    return sum(tree["accessors"][each]["count"] for each in inputs)


@both_formats
@pytest.mark.parametrize(
    ("body", "scale", "fps"),
    [
        pytest.param("person", 1, 24, marks=pytest.mark.every_version),
        ("dog", 5, 60),
        ("monster", 0.2, 30),
    ],
)
def test_the_fewest_keys_keep_each_joint_within_a_millimetre(
    blender, tmp_path, body, scale, fps, suffix
):
    set_rate(blender.context.scene, frame_rate(fps))
    armature = build_character(body)
    armature.scale = (scale,) * 3
    moves = ("groove", "spin", "walk", "still", "sit_down")
    clips = [game_clip(armature, move) for move in moves]
    every, fewest = tmp_path / f"every{suffix}", tmp_path / f"fewest{suffix}"
    export_clips(armature, every, clips)
    export_clips(armature, fewest, [replace(clip, fewest=True) for clip in clips])
    assert fewest.stat().st_size < every.stat().st_size
    if suffix == ".glb":
        assert key_count(fewest) < 0.7 * key_count(every)
        assert validator_errors(fewest) == []

    whole, played = (node("play.js", path, fps) for path in (every, fewest))
    imported = Imported(fewest, fps)
    for (name, expected), clip in zip(whole.items(), clips, strict=True):
        assert played[name]["seconds"] == expected["seconds"]
        imported.play(name)
        frames = range(len(expected["joints"]["root"]))
        for bone, in_blender in evaluated.joints(blender, imported.armature, frames).items():
            path = np.array(expected["joints"][bone.replace(".", "")])
            in_three = played[name]["joints"][bone.replace(".", "")]
            errors = np.linalg.norm([in_three - path, in_blender - path], axis=2)
            assert errors.max() < 0.001, (name, bone)
            if clip.loops and clip.seconds * fps % 1 == 0:
                assert errors[:, [0, -1]].max() < 2e-5 * max(scale, 1), (name, bone)


@both_formats
def test_the_fewest_keys_keep_a_snap_and_a_lone_still_clip(person, tmp_path, suffix):
    clip = replace(game_clip(person, BOUNCE, "bounce"), fewest=True)
    times = [SNAP - 0.001, SNAP + 1e-5, BOUNCE_SECONDS]
    baked = moments_of(person, clip, times)
    still = replace(game_clip(person, "when it starts\n  wait 2 s\n", "wait"), fewest=True)
    export_clips(person, tmp_path / f"a{suffix}", [clip, replace(clip, name="pose", seconds=0)])
    export_clips(person, tmp_path / f"b{suffix}", [still])
    assert node("play.js", tmp_path / f"b{suffix}", 24)["wait"]["seconds"] == pytest.approx(2)
    assert Imported(tmp_path / f"a{suffix}").worst("bounce", times, baked).max() < 6e-4


@pytest.mark.every_version
def test_an_fbx_that_is_not_edited_is_written_back_the_same(blender, person, tmp_path):
    blender.ops.export_scene.fbx(filepath=str(tmp_path / "a.fbx"))
    before = (tmp_path / "a.fbx").read_bytes()
    with editing(tmp_path / "a.fbx") as root:
        (tmp_path / "a.fbx").unlink()
        assert "Person" in map(name_of, root.child(b"Objects").children)
    assert (tmp_path / "a.fbx").read_bytes() == before


def test_a_loop_ends_on_its_first_pose_with_no_doubled_frame(person, tmp_path):
    sway = "when it starts\n  sin wave on left arm · every 1 s · amp 40\n"
    export_clips(person, tmp_path / "a.glb", [game_clip(person, sway, "sway")])
    hand = np.array(node("play.js", tmp_path / "a.glb", 24)["sway_loop"]["joints"]["handL"])
    assert len(hand) == 25
    assert hand[-1] == pytest.approx(hand[0], abs=1e-5)
    assert np.linalg.norm(np.diff(hand, axis=0), axis=1)[[0, -1]].min() > 0.01


@both_formats
def test_colours_and_names_are_kept_and_the_ink_hull_is_not(blender, tmp_path, suffix):
    dog = build_character("dog")
    colours = {
        slot.material.name: slot.material.diffuse_color[:]
        for child in dog.children
        for slot in child.material_slots
        if "c4c_paint" in slot.material
    }
    faces = {child.name: len(child.data.polygons) for child in dog.children}
    export_clips(dog, tmp_path / f"a{suffix}", [game_clip(dog, "flinch")])

    dog = Imported(tmp_path / f"a{suffix}").armature
    assert dog.name == ("Dog" if suffix == ".glb" else "Armature")
    assert {child.name: len(child.data.polygons) for child in dog.children} == faces
    materials = {slot.material for child in dog.children for slot in child.material_slots}
    assert {material.name for material in materials} == set(colours)
    for material in materials:
        (shader,) = (each for each in material.node_tree.nodes if each.type == "BSDF_PRINCIPLED")
        assert shader.inputs[0].default_value[:] == pytest.approx(colours[material.name], abs=1e-5)


@pytest.mark.parametrize(("options", "travels"), [([], False), (["--root-motion"], True)])
def test_the_command_exports_in_place_or_with_root_motion(c4c, tmp_path, options, travels):
    (tmp_path / "stroll.txt").write_text("name: Stroll\n" + STROLL)
    done = c4c("bake", "stroll.txt", "groove", "-o", "new/a.GLB", *options, cwd=tmp_path)
    assert (done.stdout, done.stderr) == ("", "")
    played = node("play.js", tmp_path / "new" / "a.GLB", 24)
    assert list(played) == ["stroll", "groove_loop"]
    end = played["stroll"]["joints"]["root"][-1]
    assert end[1] < -0.3 if travels else end == pytest.approx([0, 0, 0], abs=1e-6)


def test_bad_requests_are_refused_with_the_reason(blender, person, tmp_path):
    clip = game_clip(person, "flinch")
    for armature, name, clips, says in [
        (person, "a.obj", [clip], r"\.glb or \.fbx"),
        (person, "a.glb", [], "bake a move first"),
        (person.children[0], "a.glb", [clip], "not an armature"),
        (person, "a.glb", [GameClip(clip.action, "a", math.nan)], "length"),
        (person, "a.glb", [GameClip(clip.action, "a", 1e9)], "limit"),
        (person, "a.fbx", [GameClip(clip.action, "", 1)], "name"),
    ]:
        with pytest.raises(InputError, match=says):
            export_clips(armature, tmp_path / name, clips)
    assert list(tmp_path.iterdir()) == []
