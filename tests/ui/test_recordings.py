"""Recordings in Blender: importing one, making one from an action, and the panels around it."""

from pathlib import Path

import bpy
import numpy as np
import pytest
from bvh_writing import Bvh, misses
from drawn import seconds_to_draw, sidebar
from sidebar import baked, contents, listed, set_setting, skeleton

from c4c_blender.api.kept_moves import kept_moves
from c4c_blender.engine.language.library import find_move
from c4c_blender.ui import state
from c4c_blender.ui.library import catalog


def captured(folder, name):
    bpy.ops.import_anim.bvh(filepath=Bvh(rate=24).save(folder / f"{name}.bvh"))
    return bpy.context.object


@pytest.mark.every_version
def test_the_file_keeps_the_motion(ops, tmp_path):
    source = Bvh(seconds=2.5).save(tmp_path / "take.bvh")
    assert ops.import_move(filepath=source) == {"FINISHED"}
    later = skeleton(bpy.context.object, [37])
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "kept.blend"))
    Path(source).unlink()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "kept.blend"))
    set_setting("start", 0.5)
    assert state.required(bpy.context).end == 49
    assert np.abs(skeleton(bpy.context.object, [25]) - later).max() < 0.01
    baked((1, "take"), body="kid")
    assert listed() == [("take", 1, False)]


def test_the_panels_show_a_recording_quickly(ops, tmp_path):
    ops.drop_file(filepath=Bvh(seconds=60.5).save(tmp_path / "long.bvh"))
    ops.bake_move(move=Bvh(rest="A", seconds=1).save(tmp_path / "short.bvh"))
    ops.keep_move(name="Short")
    words = sidebar()
    for wanted in ("Play Short", "Exaggerate", "A recording has no blocks", "31 frames at 30"):
        assert wanted in words
    assert len({catalog.thumbnail(it) or it.picture for it in catalog.cards() if it.is_kept}) == 2
    assert seconds_to_draw() < 0.1
    text = bpy.data.texts["long.move"]
    text.from_string(text.as_string().replace('"name": "long"', '"name": "Longest"'))
    text.cursor_set(3)
    assert "Longest" in sidebar()
    with pytest.raises(RuntimeError, match="A recording has no blocks"):
        ops.add_block(kind="wait")


def test_a_recording_goes_through_text_and_packs(ops, tmp_path):
    ops.import_move(filepath=Bvh().save(tmp_path / "take.bvh"))
    ops.edit_text()
    text = bpy.data.texts["take.txt"]
    text.from_string(text.as_string().replace('"end": 2.0', '"end": 1.5'))
    ops.apply_text(text=text.name)
    ops.save_pack(filepath=str(tmp_path / "take.json"))
    ops.save_samples(filepath=str(tmp_path / "take.csv"))
    assert find_move(tmp_path / "take.json") == state.cue_of(bpy.context).move
    assert (tmp_path / "take.csv").read_text().splitlines()[-1].startswith("1.5")


def test_a_clip_is_chosen_and_a_refusal_changes_nothing(ops, tmp_path):
    for name in ("Left", "Right"):
        armature = captured(tmp_path, name)
    bpy.ops.wm.save_as_mainfile(filepath=(pack := str(tmp_path / "pack.blend")), copy=True)
    before = contents()
    with pytest.raises(RuntimeError, match=r"has 2 clips.*`Left`, `Right`"):
        ops.import_move(filepath=pack)
    assert contents() == before
    bpy.data.objects.remove(armature)
    bpy.context.view_layer.objects.active = None
    ops.import_clip(filepath=pack, clip="Left")
    ops.import_move(filepath=f"{pack}#Right")
    assert [it.slug for it in kept_moves()] == ["left", "right"]


@pytest.mark.every_version
def test_an_action_becomes_a_move_for_any_character(ops, tmp_path):
    with pytest.raises(RuntimeError, match="Select the armature"):
        ops.make_move()
    captured(tmp_path, "Wobble")
    with pytest.raises(RuntimeError, match="did you mean `Wobble`"):
        ops.make_move(action="Woble")
    bpy.ops.ed.undo_push()
    assert ops.make_move("EXEC_DEFAULT", True) == {"FINISHED"}
    assert np.median(misses(kept_moves()[0]), axis=1).max() < 2
    assert "Play Wobble" in sidebar()
    bpy.ops.ed.undo()
    assert not kept_moves()
    bpy.context.object.animation_data.action = None
    ops.make_move(action="Wobble", name="Jig")
    assert np.median(misses(kept_moves()[0]), axis=1).max() < 2
    baked((1, "jig"), body="dog")
    assert listed() == [("jig", 1, False)]
    with pytest.raises(RuntimeError, match="has no keys for the bones"):
        ops.make_move(action="Wobble")
