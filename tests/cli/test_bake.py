"""`c4c bake`, judged by opening what it saved."""

import pytest
from evaluated import joints, travel


def opened(blender, path):
    blender.ops.wm.open_mainfile(filepath=str(path))
    (armature,) = (each for each in blender.data.objects if each.type == "ARMATURE")
    return armature, blender.context.scene


@pytest.mark.every_version
def test_each_move_is_a_clip_and_the_first_plays(c4c, blender, tmp_path):
    path = tmp_path / "sèat #1.blend"
    arguments = ("sit_down", "groove", "--set", "on=chair", "--fps", "29.97", "-o", path)
    done = c4c("bake", *arguments, env={"PATH": ""})
    (notice,) = (done.stdout + done.stderr).splitlines()
    assert notice.startswith("warning: `Sit down` (licence `c4c-free`")
    armature, scene = opened(blender, path)
    assert {"sit_down", "groove"} <= set(blender.data.actions.keys())
    assert armature.animation_data.action.name == "sit_down"
    assert scene.render.fps / scene.render.fps_base == pytest.approx(30000 / 1001)
    assert (scene.frame_start, scene.frame_end) == (1, 27)
    at = joints(blender, armature, range(1, 28))
    assert at["root"][-1] == pytest.approx([-64.761 / 300, 0, -62.539 / 300], abs=1e-5)
    assert travel(at["foot.L"]) < 1e-5


def test_a_chain_is_one_clip(c4c, blender, tmp_path):
    path = tmp_path / "chain.blend"
    c4c("bake", "flinch", "sit_down", "--chain", "--body", "dog", "--facing", "keep", "-o", path)
    armature, scene = opened(blender, path)
    assert scene.frame_end == 31
    root = joints(blender, armature, [31])["root"][0]
    assert root[0] == pytest.approx(0, abs=1e-6)
    assert root[1] > 0.05


def test_an_output_that_cannot_be_written_is_refused(c4c, tmp_path):
    (tmp_path / "file").touch()
    done = c4c("bake", "groove", "-o", tmp_path / "file" / "out.blend", status=2)
    assert "not a folder" in done.stderr
