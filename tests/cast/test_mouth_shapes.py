"""The nine shapes of speech on our cast, as Blender evaluates them."""

import itertools
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
import pytest
from cartoons import play
from evaluated import go_to
from mathutils.bvhtree import BVHTree
from mouths import MARKS, Mouth, diction_of, each_shape_in_turn, line_of, saying
from output.exporting import gltf_tree

import c4c_blender
from c4c_blender.engine.body.face import face_curves
from c4c_blender.engine.body.lips import LIPS, MANNER_OF_LOOKS
from c4c_blender.engine.cast.characters import character_names, load_character, model_of
from c4c_blender.engine.cast.description import Description
from c4c_blender.engine.language.channels import LOOKS
from c4c_blender.engine.playback.voice import loudness
from c4c_blender.engine.timeline.recipes import MoodRecipe
from c4c_blender.scene.cast.building import build_character
from c4c_blender.scene.compat import fcurves
from c4c_blender.timeline import edits

pytestmark = pytest.mark.usefixtures("blender")

WITH_LIPS = [name for name in character_names() if load_character(name).mouth]
ONE_OF_EACH_MANNER = [LOOKS[index] for index in MANNER_OF_LOOKS.argmax(axis=0)]
BETWEEN = ("AD", "AF", "FB", "FD", "EX", "FX", "DX", "GD")
CORNERS = ("face.corner.L", "face.corner.R")
FIXTURES = Path(__file__).parents[1] / "fixtures" / "timelines"


def sunk_share(points, triangles, skin):
    a, b, c = points[triangles].transpose(1, 0, 2)
    areas = np.linalg.norm(np.cross(b - a, c - a), axis=1)
    middles = (a + b + c) / 3
    nearest = np.array([skin.find_nearest(it)[:2] for it in middles.tolist()])
    return areas[((middles - nearest[:, 0]) * nearest[:, 1]).sum(axis=1) < 0].sum() / areas.sum()


@pytest.mark.parametrize("name", WITH_LIPS)
def test_the_mouth_stays_on_the_skin_in_every_shape_and_between_them(name):
    bare = (("moustache", "none"),) * (name == "grandpa")  # it hangs over the upper lip
    mouth = Mouth(bpy, build_character(Description(name, wears=bare)))
    body = next(it for it in mouth.armature.children if it != mouth.drawn)
    skin = BVHTree.FromObject(body, bpy.context.evaluated_depsgraph_get())
    lips = mouth.triangles[mouth.on(*CORNERS, "face.mouth")[mouth.triangles].all(axis=1)][::3]
    for look, shapes in itertools.product(ONE_OF_EACH_MANNER, (*"ABCDEFGH", *BETWEEN)):
        sunk = sunk_share(mouth.show(saying(shapes, look)), lips, skin)
        assert sunk < (0.005 if len(shapes) == 1 else 0.05), (look, shapes)
    for shape, marks in (("A", MARKS[:3]), ("F", MARKS[:3]), ("G", MARKS[2:4]), ("H", MARKS[4:])):
        drawn = mouth.triangles[mouth.on(*marks)[mouth.triangles].all(axis=1)]
        assert sunk_share(mouth.show(saying(shape)), drawn, skin) < 0.005, shape
    hidden = mouth.show(saying("X"))[mouth.on(*MARKS)]
    assert load_character(name).head.field(hidden.astype(float)).max() < 0


@pytest.mark.parametrize("name", ["person", "baby", "dog", "fox", "monster"])
def test_each_shape_is_what_its_name_says_in_every_look(name):
    mouth = Mouth(bpy, build_character(name))
    shut, height = mouth.gap(), load_character(name).mouth.size[1]
    for look in LOOKS:
        gaps, widths = {}, {}
        for shape in "ABCDEFGH":
            widths[shape] = np.ptp(mouth.show(saying(shape, look))[mouth.on(*CORNERS), 0])
            gaps[shape] = mouth.gap()
        assert gaps["A"] < shut + 0.02 * height, look
        assert gaps["G"] < gaps["B"] < gaps["C"] < gaps["H"] < gaps["D"], look
        assert gaps["F"] < gaps["E"] < gaps["D"], look
        assert widths["F"] < 0.6 * widths["E"] and widths["E"] < 0.75 * widths["C"], look


@pytest.mark.parametrize("name", ["girl", "dog", "monster"])
def test_a_mood_shows_in_the_corners_while_it_speaks(name):
    mouth, height = Mouth(bpy, build_character(name)), load_character(name).mouth.size[1]

    def smile(shape, look):
        points = mouth.show(saying(shape, look))[mouth.on(*CORNERS)]
        return points[points[:, 0].argmax(), 2]

    for shape, look in itertools.product("ABCDH", ("sad", "angry", "crying")):
        assert smile(shape, "happy") > smile(shape, "normal") > smile(shape, look) + 0.2 * height


def test_a_beak_has_a_different_pose_for_each_shape():
    bird = build_character("bird")
    frames, poses = each_shape_in_turn(bird, "scared"), {}
    for shape, frame in frames.items():
        go_to(bpy, frame)
        poses[shape] = np.array(bird.pose.bones["face.jaw"].matrix_basis)
    assert abs(poses["A"][2, 1]) < 1e-4 and abs(poses["X"][2, 1]) > 0.3
    for one, other in itertools.combinations(poses, 2):
        assert np.abs(poses[one] - poses[other]).max() > 0.05, (one, other)


@pytest.mark.every_version
@pytest.mark.parametrize("fps", [12, 24, 30])
def test_a_closure_shorter_than_a_frame_shuts_a_crying_mouth(fps):
    bpy.context.scene.render.fps = fps
    mouth = Mouth(bpy, person := build_character("person"))
    shut = mouth.gap()
    diction = diction_of(*[("D", 0.293), ("A", 0.015)] * 6, ("D", 0.3))
    edits.add(person, MoodRecipe(look="crying"), 1)
    edits.add(person, line_of(diction), 1 + fps)
    times, gaps = np.arange(-0.5, 2.7, 1 / fps), []
    for time in times:
        go_to(bpy, round(1 + fps + time * fps))
        gaps.append(mouth.gap())
    closed = times[np.array(gaps) < shut + 0.002]
    assert closed == pytest.approx(diction.starts[1:-1:2], abs=0.5 / fps + 0.025)
    assert min(gaps[0], gaps[-1]) > shut + 0.07  # it bawls before and after


def test_a_changed_diction_is_baked_again_and_a_line_with_none_follows_its_loudness():
    mouth = Mouth(bpy, person := build_character("person"))
    line = line_of(diction_of(("D", 1.0)))
    action, gaps = edits.add(person, line, 1).focus, []
    for diction in (diction_of(("A", 1.0)), None):
        assert action in edits.change(person, action, recipe=replace(line, diction=diction)).baked
        go_to(bpy, 12)
        gaps.append(mouth.gap())
    loud = saying("X")
    loud.channels["mouth"] = loudness(line.speech.voice, np.array([0.5]))
    person.animation_data_clear()
    mouth.show(loud)
    assert gaps[0] < 0.005 and gaps[1] == pytest.approx(mouth.gap(), abs=1e-4)


def test_a_plain_move_keys_nothing_that_only_speech_moves():
    action = c4c_blender.bake(build_character("person"), "talk")
    assert not [it for it in fcurves(action) if any(mark in it.data_path for mark in MARKS)]


def test_a_small_character_has_the_same_shapes():
    usual, small = (model_of(Description("person", height=it)) for it in (1.6, 0.4))
    curves = (face_curves(it.face, saying("FD")) for it in (usual, small))
    for one, other in zip(*curves, strict=True):
        assert other.values == pytest.approx(one.values / (4 if one.prop == "location" else 1))


@pytest.mark.parametrize(("file", "name"), [("v1-shot", "Person"), ("v2-cartoon", "Rex")])
def test_a_character_of_an_earlier_release_opens_and_shuts_its_mouth(file, name):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / f"{file}.blend"))
    bpy.context.scene.render.fps = 24
    armature = bpy.data.objects[name]
    for each in (armature, *armature.children):
        each.animation_data_clear()
        each.hide_viewport = False
    lip, drops = armature.pose.bones["face.lip.lower"], {}
    for shape, frame in each_shape_in_turn(armature, "surprised").items():
        go_to(bpy, frame)
        drops[shape] = -lip.location.z
    assert drops["A"] == pytest.approx(0, abs=1e-4)
    assert 0.01 < drops["X"] < drops["B"] < drops["C"] < drops["D"]


def test_a_dog_mumbles_round_what_it_carries():
    line = "Rex: Papa, my map is far away."
    free, full = (
        play(f"Cast: Rex (dog), Ann\n{before}\n{line}") for before in ("", "[Ann gives Rex a bone]")
    )
    motions = [played.motion("rex") for played in (free, full)]
    talking = motions[1].times > full.roles["rex"].lines[0][0]
    assert max(motions[0][name].max() for name in LIPS) == 1
    assert 0.2 < max(motions[1][name].max() for name in LIPS) < 0.35
    assert motions[1]["mouth"][talking].min() > 0.25 and motions[1]["mouth"].max() < 0.6


def test_a_game_file_carries_the_shapes(tmp_path):
    mouth = Mouth(bpy, person := build_character("person"))
    frames, wanted = each_shape_in_turn(person), {}
    for shape, frame in frames.items():
        go_to(bpy, frame)
        wanted[shape] = mouth.gap()
    c4c_blender.export(person, tmp_path / "a.glb")
    assert len(gltf_tree(tmp_path / "a.glb")["animations"]) == 1
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "a.glb"))
    mouth = Mouth(bpy, next(it for it in bpy.data.objects if it.type == "ARMATURE"))
    for shape, frame in frames.items():
        go_to(bpy, frame - 13)
        assert mouth.gap() == pytest.approx(wanted[shape], abs=0.003), shape
