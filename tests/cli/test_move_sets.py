"""A list of clips in one file, through the command and the panel."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from output.exporting import gltf_tree, node

import c4c_blender
from c4c_blender.engine.problems import InputError
from c4c_blender.engine.timeline.move_sets import is_move_set, read_move_set

FIXTURES = Path(__file__).parents[1] / "fixtures"
FIRST = FIXTURES / "move_sets" / "v1.json"
NAMES = ["idle_loop", "punch_left", "punch_right", "Sit On Chair", "stroll", "shiver_loop"]


def test_each_clip_has_its_own_name_settings_and_mirror(c4c, tmp_path):
    done = c4c("bake", FIRST, "bow", "-o", tmp_path / "a.glb")
    played = node("play.js", tmp_path / "a.glb", 24)
    (notice,) = done.stderr.splitlines()
    assert list(played) == [*NAMES, "bow"] and "are not CC0" in notice
    left, right = (
        np.array(played[it]["joints"][b])
        for it, b in (("punch_left", "handL"), ("punch_right", "handR"))
    )
    assert np.abs(left * (-1, 1, 1) - right).max() < 1e-4 < np.ptp(right)
    assert played["Sit On Chair"]["joints"]["hips"][-1][2] > 0.25
    stroll = gltf_tree(tmp_path / "a.glb")["animations"][4]["extras"]
    assert played["stroll"]["seconds"] == pytest.approx(2) and stroll["speed"] == pytest.approx(
        0.6 * 400 / 300
    )


def test_the_panel_adds_a_set_and_renames_a_clip(blender, tmp_path):
    c4c_blender.register()
    try:
        blender.ops.c4c.add_character(body="dog")
        for _ in range(2):
            blender.ops.c4c.add_move_set(filepath=str(FIRST))
        blender.context.scene.c4c.row = 0
        blender.context.scene.c4c.clip_name = "Wait"
        blender.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
        blender.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
        blender.ops.c4c.export_clips(filepath=str(tmp_path / "a.glb"), squash=False)
    finally:
        c4c_blender.unregister()
    names = [each["name"] for each in gltf_tree(tmp_path / "a.glb")["animations"]]
    assert sorted(names) == sorted(["Wait", *NAMES[1:]])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_set_as_windows_saves_it(tmp_path, encoding):
    shutil.copytree(FIXTURES / "moves", tmp_path / "moves")
    (path := tmp_path / "sets" / "a.json").parent.mkdir()
    path.write_text(FIRST.read_text().replace("/", "\\\\"), encoding=encoding, newline="\r\n")
    assert is_move_set(path)
    assert [it.slug for it in read_move_set(path)] == [it.slug for it in read_move_set(FIRST)]


@pytest.mark.parametrize(
    ("clips", "says"),
    [
        ([], "a.json:clips: "),
        (["idle", "wlak"], r"a.json:clips\[1\]: .*did you mean `walk`"),
        ([{"name": "a"}], r"clips\[0\].*`move` is missing"),
        ([{"move": "idle", "mirorr": True}], "did you mean `mirror`"),
        ([{"move": "walk", "settings": {"sped": 1}}], r"clips\[0\].settings: .*`speed`"),
        ([{"move": "walk", "speed": 0}], r"clips\[0\].speed: "),
        ([{"move": "idle", "name": "a/b"}], r"clips\[0\].name: a clip cannot be named"),
        ([{"move": "idle", "name": "a"}] * 2, r"clips\[1\].name: two clips"),
        (["gone.txt"], "gone.txt"),
        (["idle"] * 501, "the limit is 500"),
    ],
)
def test_a_mistake_is_located(tmp_path, clips, says):
    (path := tmp_path / "a.json").write_text(json.dumps({"clips": clips}))
    assert is_move_set(path)
    with pytest.raises(InputError, match=says):
        read_move_set(path)


def test_the_other_commands_know_a_set(c4c):
    assert c4c("check", FIRST).stderr == ""
    assert "this is a move set" in c4c("show", FIRST, status=2).stderr


@pytest.mark.parametrize(("typed", "name"), [("Hu\u0308pfen", "H\u00fcpfen"), ("कूदना", "कूदना")])
def test_a_name_may_have_accents_and_vowel_signs(tmp_path, typed, name):
    (path := tmp_path / "a.json").write_text(
        json.dumps({"clips": [{"move": "hop", "name": typed}]})
    )
    assert read_move_set(path)[0].name == name


def test_the_notes_beside_an_fbx_keep_the_fields_of_version_1(c4c, tmp_path):
    def fields(path):
        notes = json.loads(path.read_text())
        events = [event for clip in notes["clips"] for event in clip["events"]]
        objects = {"file": [notes], "clip": notes["clips"], "event": events}
        return {
            (kind, k, type(v))
            for kind, all_of in objects.items()
            for it in all_of
            for k, v in it.items()
        }

    c4c("bake", "walk", "punch", "-o", tmp_path / "a.fbx")
    assert fields(tmp_path / "a.clips.json") >= fields(FIXTURES / "clip_notes" / "v1.json")
