import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from shots import assert_same_picture, blenders_frames, frames_in, pixels, share_wrong

from c4c_blender.cli.main import main


@pytest.mark.every_version
def test_frames_match_the_saved_scene_and_a_rerun_keeps_them(c4c, blender, tmp_path):
    args = ("render", "groove", "--fps", "4", "--size", "320x180", "-o", f"{tmp_path}/ours/")
    done = c4c(*args, "--blend", tmp_path / "a.blend", env={"PATH": ""})
    assert done.stdout == ""
    assert all(line.startswith("Rendering") for line in done.stderr.splitlines())
    assert "5/5" in done.stderr  # 1.25 s, less the frame that repeats the first

    written = {file: file.stat().st_mtime_ns for file in (tmp_path / "ours").iterdir()}
    c4c(*args)
    assert written == {file: file.stat().st_mtime_ns for file in written}

    blender.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    theirs = blenders_frames(blender.context.scene, tmp_path / "theirs")
    ours = frames_in(tmp_path / "ours")
    assert list(ours) == list(theirs)
    for name in ours:
        assert_same_picture(ours[name], theirs[name])


def test_ctrl_c_leaves_the_old_video_and_nothing_else(tmp_path):
    (tmp_path / "a.mp4").write_text("old")
    (tmp_path / "temp").mkdir()
    command = [
        "-m",
        "c4c_blender",
        "render",
        "groove",
        "--size",
        "640x360",
        "-o",
        tmp_path / "a.mp4",
    ]
    with subprocess.Popen(
        [sys.executable, *command],
        cwd=Path(__file__).parents[2],
        env={**os.environ, "TMPDIR": str(tmp_path / "temp")},
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        next(line for line in process.stderr if "3/30" in line)
        time.sleep(0.1)  # into the next frame, where Cycles is running
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode != 0
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a.mp4", "temp"]
    assert (tmp_path / "a.mp4").read_text() == "old"
    assert not list((tmp_path / "temp").iterdir())


def test_the_atlas_is_still_that_of_its_first_version(blender, tmp_path):
    options = ["--sprites", "--fps", "2", "--size", "32x32", "-o", str(tmp_path / "v1.png")]
    fixtures = Path(__file__).parents[1] / "fixtures"
    body = ["--rig", str(fixtures / "timelines" / "v1-render.blend"), "--facing", "stage"]
    assert main(["render", "groove", "flinch", *body, *options]) == 0  # a pivot depends on the feet
    fixture = fixtures / "sprites" / "v1.json"
    old, new = (json.loads(file.read_text()) for file in (fixture, tmp_path / "v1.json"))
    for before, now in zip(old["frames"], new["frames"], strict=True):
        assert now.pop("pivot") == pytest.approx(before.pop("pivot"), abs=0.5 / 32)  # half a pixel
    assert new.pop("textures") and new["meta"].pop("pixelsPerMetre") > 0  # the only fields added
    assert new == old


def test_sprites_have_an_atlas_of_frames_timings_and_loops(blender, tmp_path):
    sheet = tmp_path / "hero.png"
    options = ["--sprites", "--fps", "8", "--size", "48x64", "-o", str(sheet)]
    assert main(["render", "flinch", "groove", *options]) == 0
    atlas, picture = json.loads(sheet.with_suffix(".json").read_text()), pixels(sheet)
    tags = [
        (tag["name"], tag["from"], tag["to"], tag["loop"]) for tag in atlas["meta"]["frameTags"]
    ]
    assert tags == [("flinch", 0, 4, False), ("groove", 5, 14, True)]
    assert sum(frame["duration"] for frame in atlas["frames"][5:]) == 1250
    assert atlas["meta"]["size"] == {"w": picture.shape[1], "h": picture.shape[0]}
    widths = []
    for frame in atlas["frames"]:
        x, y, w, h = frame["frame"].values()
        rows, columns = np.nonzero(picture[y : y + h, x : x + w, 3])
        assert 0 < columns.min() < columns.max() < w - 1
        assert rows.max() == pytest.approx(frame["pivot"]["y"] * h, abs=3)
        widths.append(len(rows))
    assert max(widths[:5]) != max(widths[5:])


@pytest.mark.parametrize(
    ("options", "says"),
    [
        (["-o", "a.avi"], ".mp4"),
        (["--size", "0x10"], "1280x720"),
        (["--size", "big"], "1280x720"),
        (["--frames", "9-3"], "25-48"),
        (["--frames", "90-99"], "from 1 to 30"),
        (["--place", "beech"], "beach"),
        (["--blend", "a.txt"], ".blend"),
        (["--samples", "0"], "such as 16"),
        (["--resume"], "FOLDER/"),
        (["--sprites"], "PNG"),
        (["--sprites", "-o", "a.png", "--size", "8000x8000"], "do not fit"),
    ],
)
def test_bad_options_name_the_fix(blender, tmp_path, monkeypatch, capsys, options, says):
    monkeypatch.chdir(tmp_path)
    assert main(["render", "groove", "-o", "a.mp4", *options]) == 2
    assert says in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_rig_looks_the_same_at_any_size_and_heading(blender, tmp_path):
    from c4c_blender.scene.cast.building import build_character
    from c4c_blender.scene.rigs.skin import meshes_of

    pictures = []
    for index, (scale, turn, spot) in enumerate([(1, 0, 0), (0.01, 3.1416, 0.3), (100, 1, 500)]):
        blender.ops.wm.read_homefile(use_empty=True)
        armature = build_character("person")
        lit = blender.data.materials.new("Needs a lamp")
        lit.diffuse_color = (0.0, 0.0, 1.0, 1.0)
        for node in lit.node_tree.nodes if lit.node_tree else ():
            if node.type == "BSDF_PRINCIPLED":
                node.inputs[0].default_value = lit.diffuse_color
        for mesh in meshes_of(armature):
            for hull in [each for each in mesh.modifiers if each.type == "SOLIDIFY"]:
                mesh.modifiers.remove(hull)
            mesh.data.materials.clear()
            mesh.data.materials.append(lit)
        armature.scale, armature.location = (scale,) * 3, (spot,) * 3
        armature.rotation_euler.z = turn
        blender.ops.mesh.primitive_cube_add(size=5000)  # the rest of the file is left out
        rig, out = tmp_path / f"{index}.blend", tmp_path / f"{index}.png"
        blender.ops.wm.save_as_mainfile(filepath=str(rig))
        options = ["--rig", str(rig), "--frames", "5", "--size", "160x90", "-o", str(out)]
        assert main(["render", "groove", *options]) == 0
        pictures.append(pixels(out))
    assert (pictures[0] == (0, 0, 255, 255)).all(axis=-1).mean() > 0.02
    assert max(share_wrong(pictures[0], other, levels=30) for other in pictures[1:]) < 0.02


def test_a_video_of_some_frames_gets_subtitles_in_step_with_it(c4c, tmp_path):
    (tmp_path / "c.txt").write_text("Ada: Hm.")
    options = ("--size", "32x18", "--fps", "10", "--frames", "3-6")
    c4c("render", "c.txt", "-o", "c.gif", *options, cwd=tmp_path)
    assert (tmp_path / "c.srt").read_text() == "1\n00:00:00,200 --> 00:00:00,400\nHm.\n\n"
