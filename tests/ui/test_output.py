"""The Rig, Character, Shot and Export panels' work."""

import json
import runpy
import struct
from pathlib import Path

import body_plans
import bpy
import made_rigs
import numpy as np
import pytest
from shots import frames_in, pixels
from sidebar import bake_at, baked, contents, edit_a_key, listed, set_widget, skeleton, widgets

from c4c_blender.scene.cast.record import colours_of
from c4c_blender.scene.rigs.reading import bone_map_of, has_stored_map
from c4c_blender.ui import state
from c4c_blender.ui.character import fields, rig


def clips_in(path):
    data = path.read_bytes()
    document = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])
    times = document["accessors"]
    return {
        clip["name"]: (
            min(times[sampler["input"]]["min"][0] for sampler in clip["samplers"]),
            round(max(times[sampler["input"]]["max"][0] for sampler in clip["samplers"]), 3),
        )
        for clip in document["animations"]
    }


@pytest.mark.every_version
def test_each_move_is_exported_whole_and_once(ops, tmp_path):
    baked((1, "sit_down"), (1, "groove"), (10, "flinch"), (50, "groove"))
    before = contents()
    ops.export_clips(filepath=str(tmp_path / "a.glb"))
    clips = {"sit_down": (0, 0.85), "groove_loop": (0, 1.25), "flinch": (0, 0.4)}
    assert clips_in(tmp_path / "a.glb") == clips
    assert contents() == before
    bpy.ops.object.mode_set(mode="EDIT")
    ops.export_clips(filepath=str(tmp_path / "a.glb"), chain=True)
    assert bpy.context.mode == "EDIT_ARMATURE"
    assert clips_in(tmp_path / "a.glb") == {"groove_flinch_groove": (0, round(49 / 24 + 1.25, 3))}


def test_the_documented_script_runs(tmp_path, monkeypatch):
    guide = (Path(__file__).parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")
    (tmp_path / "guide.py").write_text(guide.split("```python")[1].split("```")[0])
    monkeypatch.chdir(tmp_path)
    runpy.run_path("guide.py")
    assert clips_in(tmp_path / "dog.glb") == {"sit_down": (0, 0.85), "groove_loop": (0, 5)}


def test_keys_edited_by_hand_are_exported_as_they_are(ops, tmp_path):
    armature = baked((11, "flinch"))
    widgets().facing = "keep"
    armature.pose.bones["root"].location.x = 3
    armature.keyframe_insert('pose.bones["root"].location', index=0, frame=15)
    widgets().start = 21
    hips = skeleton(armature, [25])[0, armature.pose.bones.find("hips")]
    ops.export_clips(filepath=str(tmp_path / "a.glb"))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "a.glb"))
    (imported,) = (obj for obj in bpy.data.objects if obj.type == "ARMATURE")
    found = skeleton(imported, [4])[0, imported.pose.bones.find("hips")]
    assert (found, hips[0]) == (pytest.approx(hips, abs=1e-3), pytest.approx(3, abs=0.1))


@pytest.mark.parametrize(
    "name", ["export_clips", "render_shot", "export_sprites", "import_cartoon"]
)
@pytest.mark.parametrize("path", ["", "a.doc", "file/a.glb", "file/a.png"])
def test_a_bad_path_is_a_report_that_changes_nothing(ops, tmp_path, name, path):
    baked((1, "flinch"))
    (tmp_path / "file").write_text("mine")
    before = contents()
    with pytest.raises(RuntimeError) as raised:
        getattr(ops, name)(filepath=path and str(tmp_path / path))
    assert "Traceback" not in str(raised.value)
    assert (contents(), [each.name for each in tmp_path.iterdir()]) == (before, ["file"])


@pytest.mark.every_version
@pytest.mark.parametrize("empty", [True, False])
def test_a_new_scene_is_staged_and_rendered(ops, tmp_path, empty):
    bpy.ops.wm.read_homefile(use_empty=empty)
    baked((1, "flinch"))
    render = bpy.context.scene.render
    render.resolution_x, render.resolution_y = 96, 64
    ops.render_shot(filepath=f"{tmp_path}/frames/")
    pictures = list(frames_in(tmp_path / "frames").values())
    assert (len(pictures), pictures[0].shape) == (11, (64, 96, 4))
    assert np.abs(pictures[0] - pictures[3]).max() > 100


def test_setting_up_again_replaces_the_stage_and_leaves_the_rest(ops, tmp_path):
    bpy.ops.mesh.primitive_cube_add(location=(0, 0, -9))
    person = baked((1, "sit_down", {"settings": "on=chair"}), (30, "sit", {"settings": "on=chair"}))
    bpy.context.scene.cursor.location.x = 2
    dog = baked((10, "groove"), body="dog")
    scene, shot = bpy.context.scene, bpy.context.scene.c4c_shot
    shot.size = (96, 64)
    ops.set_up_shot()
    counts = [len(each) for each in (bpy.data.objects, bpy.data.materials, bpy.data.collections)]
    shot.place = "transparent"
    ops.set_up_shot()
    shot.place = "beach"
    ops.set_up_shot()
    assert counts == [len(e) for e in (bpy.data.objects, bpy.data.materials, bpy.data.collections)]
    assert sum("chair" in obj.name for obj in scene.objects) == 1
    assert (not scene.objects["Cube"].hide_render, person.location.x, dog.location.x) == (
        True,
        0,
        2,
    )
    ops.render_shot(filepath=str(tmp_path / "a.png"), first=25, last=25)
    assert pixels(tmp_path / "a.png")[..., 3].min() == 255


def test_a_cartoon_opens_in_a_new_scene_that_renders(ops, tmp_path):
    (tmp_path / "a.txt").write_text("Title: Hi\nMia: (happy, hops) Hello!\n")
    first = bpy.context.scene
    ops.import_cartoon(filepath=str(tmp_path / "a.txt"), size=(96, 64))
    assert (bpy.context.scene.name, len(first.objects)) == ("Hi", 0)
    ops.render_shot(filepath=str(tmp_path / "a.mp4"), last=3)
    assert (tmp_path / "a.mp4").read_bytes()[4:8] == b"ftyp"


def test_sprites_leave_the_file_as_it_was(ops, tmp_path):
    baked((1, "flinch"), (20, "flinch", {"speed": 2}))
    before = contents()
    ops.export_sprites(filepath=str(tmp_path / "a.png"), size=(32, 32))
    assert contents() == before
    assert "flinch_2" in (tmp_path / "a.json").read_text()
    alpha = pixels(tmp_path / "a.png")[..., 3]
    assert (alpha.min(), alpha.max()) == (0, 255)


def test_a_colour_goes_to_the_active_character_only():
    other, armature = baked(), baked()
    before = colours_of(other)
    set_widget(lambda: fields.colour_widget("hair"), (1, 0, 0.2))
    assert (colours_of(armature)["hair"], colours_of(other)) == ("#ff0033", before)


def test_a_corrected_part_rebakes_and_the_map_goes_to_a_file_and_back(ops, tmp_path):
    made = made_rigs.seeded(body_plans.biped, 3)
    armature, arm = made_rigs.build(made), made.names["arm.L"]
    bake_at(1, "cheer")
    ops.save_bone_map(filepath=str(tmp_path / "map.json"))
    raised = skeleton(armature, [15])
    set_widget(lambda: rig.part_widget("arm.L"), "no such bone")
    assert ("no such bone" in state.notices[0].says, has_stored_map(armature)) == (True, False)
    set_widget(lambda: rig.part_widget("arm.L"), "")
    assert "arm.L" not in bone_map_of(armature).parts
    assert not np.allclose(skeleton(armature, [15]), raised, atol=1e-3)
    ops.load_bone_map(filepath=str(tmp_path / "map.json"))
    assert bone_map_of(armature).parts["arm.L"][0] == arm
    assert skeleton(armature, [15]) == pytest.approx(raised, abs=1e-3)
    has_edit = edit_a_key(armature.animation_data.action)
    ops.reset_bone_map()
    assert has_edit(armature.animation_data.action)
    assert (has_stored_map(armature), listed()) == (False, [("cheer", 1, False)])
