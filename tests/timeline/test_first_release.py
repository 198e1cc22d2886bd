"""Scenes that the first release saved can be exported, added to and staged again."""

from pathlib import Path

import bpy
import numpy as np
import pytest
from output.exporting import gltf_tree
from scenes import JOINTS, motion

import c4c_blender
from c4c_blender.api.staging import ShotSettings, set_up_shot
from c4c_blender.scene.cast.building import build_character
from c4c_blender.scene.measure import evaluate_at, skin_points, without_ink

pytestmark = pytest.mark.usefixtures("blender")

FIXTURES = Path(__file__).parents[1] / "fixtures" / "timelines"


@pytest.mark.every_version
@pytest.mark.parametrize(("name", "actor"), [("v1-cartoon", "Ada"), ("v1-render", "Person")])
def test_a_performance_of_the_first_release_is_exported_and_added_to(tmp_path, name, actor):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / f"{name}.blend"))
    armature = bpy.data.objects[actor]
    before, keys = motion(armature, None), armature.animation_data.action.name
    c4c_blender.export(armature, tmp_path / "a.glb")
    assert [clip["name"] for clip in gltf_tree(tmp_path / "a.glb")["animations"]] == [keys]
    c4c_blender.bake(armature, "hop", frame=2, seconds=0.5)
    changed = np.abs(motion(armature, None) - before).max(axis=(1, 2)) > 1e-5
    assert changed[2:5].all() and not changed[0] and not changed[6:].any()


@pytest.mark.parametrize("name", ["v1-shot", "v1-render"])
def test_a_shot_of_the_first_release_is_set_up_again_with_nothing_twice(name):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / f"{name}.blend"))
    scene = bpy.context.scene
    before = (
        sorted([*scene.objects.keys(), "Log", "Rock", "Sun"]),
        sorted(bpy.data.collections.keys()),
    )
    set_up_shot(scene, ShotSettings(size=(160, 90)))
    assert (sorted(scene.objects.keys()), sorted(bpy.data.collections.keys())) == before


def played(armature, move):
    """Its joints once it has faded in, as shares of its head's height, and its lowest skin."""
    scene = armature.users_scene[0]
    action = c4c_blender.bake(armature, move, frame=200, seconds=2)
    frames = np.linspace(*action.frame_range, 14).astype(int)[4:].tolist()
    with without_ink(armature):
        lowest = min(skin_points(armature, evaluate_at(scene, it))[:, 2].min() for it in frames)
    names = [name for name in JOINTS if name in armature.pose.bones]
    return motion(armature, frames, names) / armature.data.bones["head"].tail_local.z, lowest


@pytest.mark.parametrize("move", ["clap", "thumbs_up", "die", "crawl", "sprint"])
@pytest.mark.parametrize(
    ("file", "name", "body"),
    [("shot", "Person", "person"), ("cartoon", "Rex", "dog"), ("monster", "Monster", "monster")],
)
def test_a_character_of_the_first_release_plays_a_new_move_as_todays_does(file, name, body, move):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / f"v1-{file}.blend"))
    armature = bpy.data.objects[name]
    if file == "cartoon":  # he is off its stage by then
        for each in (armature, *armature.children):
            each.animation_data_clear()
            each.hide_render = each.hide_viewport = False
        armature.matrix_basis.identity()
    (joints, lowest), (todays, _) = played(armature, move), played(build_character(body), move)
    assert np.abs(joints - todays).max() < 0.05
    assert np.ptp(joints, axis=0).max() > 0.8 * np.ptp(todays, axis=0).max()
    assert lowest > -0.03  # metres
