"""Timelines in files: linked, written by the command, and saved by other releases."""

import json
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
import pytest
from playing import named
from sidebar import (
    assert_plays,
    bake_at,
    baked,
    choose,
    contents,
    cue,
    listed,
    skeleton,
    widgets,
)

import c4c_blender
from c4c_blender.engine.playback.mix import Cue
from c4c_blender.scene.compat import set_action
from c4c_blender.scene.fingerprints import is_hand_edited
from c4c_blender.ui import state

FIXTURES = Path(__file__).parents[1] / "fixtures" / "timelines"


def test_a_library_override_keeps_its_timeline(tmp_path):
    baked()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (_, wanted):
        wanted.objects = ["Person"]
    bpy.context.scene.collection.objects.link(wanted.objects[0])
    bpy.context.view_layer.objects.active = wanted.objects[0]
    with pytest.raises(RuntimeError, match="library override"):
        bake_at(1, "groove")
    override = wanted.objects[0].override_hierarchy_create(
        bpy.context.scene, bpy.context.view_layer
    )
    bpy.context.view_layer.objects.active = override
    bake_at(1, "groove")
    bake_at(40, "flinch")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    choose("groove")
    widgets().speed = 2
    before = skeleton(bpy.context.object, range(1, 50, 3))
    bpy.ops.wm.save_mainfile()
    bpy.ops.wm.revert_mainfile()
    assert (listed(), widgets().speed) == ([("groove", 1, False), ("flinch", 40, False)], 2)
    assert skeleton(bpy.context.object, range(1, 50, 3)) == pytest.approx(before, abs=1e-6)


def test_the_commands_file_plays_its_first_clip_alone_and_stays_adjustable(ops, c4c, tmp_path):
    c4c("bake", "flinch", "sit_down", "--set", "on=1", "-o", tmp_path / "a.blend")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    armature = bpy.context.view_layer.objects.active
    assert armature.animation_data.action.name == "flinch"
    assert_plays(armature, [cue("flinch", 1)], last=30)
    set_action(armature.animation_data, bpy.data.actions["sit_down"])
    bpy.context.view_layer.update()
    assert listed() == [("flinch", 1, True), ("sit_down", 1, False)]
    choose("sit_down")
    widgets().speed = 2
    assert_plays(armature, [Cue(named("sit_down", on=1), speed=2)], last=30)


def test_each_move_of_a_chained_clip_can_be_adjusted(c4c, tmp_path):
    c4c("bake", "groove", "flinch", "--chain", "-o", tmp_path / "a.blend")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    widgets().speed, widgets().cue, widgets().mirror = 1.25, "1", True
    cues = [cue("groove", 1, speed=1.25), cue("flinch", 25, mirror=True)]
    assert_plays(bpy.context.object, cues, last=34)


@pytest.mark.parametrize(("change", "words"), [({"v": 5}, "newer C4C"), ({"cues": 3}, "damaged")])
def test_a_recipe_that_cannot_be_read_is_refused(ops, change, words):
    action = baked((1, "groove")).animation_data.action
    action["c4c_recipe"] = json.dumps(json.loads(action["c4c_recipe"]) | change)
    before = contents()
    with pytest.raises(RuntimeError, match=words):
        ops.bake_move(move="groove")
    assert contents() == before


@pytest.mark.every_version
def test_a_file_of_format_1_plays_without_the_add_on_and_rebakes(ops):
    """The fixture was saved by Blender 4.2, and is never to be saved again."""
    c4c_blender.unregister()
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "v1.blend"))
    armature, frames = bpy.context.view_layer.objects.active, range(1, 100, 3)
    saved = skeleton(armature, frames)
    assert np.ptp(saved, axis=0).max() > 0.3
    c4c_blender.register()
    entries = state.timeline_of(bpy.context)
    assert listed() == [
        ("groove", 1, True),
        ("sit_down", 1, False),
        ("zoes_wiggle", 25, False),
        ("flinch", 50, False),
    ]
    assert not any(is_hand_edited(entry.action) for entry in entries)
    sit, wiggle, flinch = (entry.recipe.cues[0] for entry in entries[1:])
    assert (sit.move.program.values["on"], wiggle.parts, flinch.speed) == (1, ("head",), 0.5)
    ops.rebake()
    assert np.abs(skeleton(armature, frames) - saved).max() < 0.01
    bake_at(100, "zoes_wiggle", settings="side=right")
    choose("flinch")
    widgets().speed = 1
    assert state.cue_of(bpy.context) == replace(flinch, speed=1)
