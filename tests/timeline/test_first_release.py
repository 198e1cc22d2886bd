"""Scenes that the first release saved can be exported, added to and staged again."""

from pathlib import Path

import bpy
import numpy as np
import pytest
from output.exporting import gltf_tree
from scenes import motion

import c4c_blender
from c4c_blender.api.staging import ShotSettings, set_up_shot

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
    before = sorted(scene.objects.keys()), sorted(bpy.data.collections.keys())
    set_up_shot(scene, ShotSettings(size=(160, 90)))
    assert (sorted(scene.objects.keys()), sorted(bpy.data.collections.keys())) == before
