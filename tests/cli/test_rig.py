"""`c4c rig`: its picture and its corrections."""

import json

import made_rigs
import numpy as np
import pytest
from PIL import Image

from c4c_blender.engine.body.chains import chains_of
from c4c_blender.engine.body.diagram import colour_of
from c4c_blender.engine.problems import warning
from c4c_blender.output.match.raster import nearest_triangles
from c4c_blender.output.match.sheet import write_match
from c4c_blender.output.match.views import SIDE, views_of
from c4c_blender.scene.rigs.reading import read_rig

MADE = made_rigs.plain_biped()


@pytest.fixture
def rig_file(blender, tmp_path):
    made_rigs.build(MADE)
    blender.ops.wm.save_as_mainfile(filepath=str(tmp_path / "rig.blend"))
    return tmp_path / "rig.blend"


def places(picture, rig):
    """The middle of each chain's own colour, from the picture's bottom left, as shares of it."""
    found = {}
    for chain in chains_of(rig.bone_map):
        wanted = np.rint(np.multiply(colour_of(chain), 255))
        rows, columns = np.nonzero((picture[..., :3] == wanted).all(axis=2))
        if len(rows):
            found[chain.label] = columns.mean() / SIDE, rows.mean() / SIDE
    return found


@pytest.mark.every_version
@pytest.mark.parametrize("skinned", [True, False])
def test_the_views_show_the_body_upright_whatever_its_axes_and_pose(blender, skinned):
    made = made_rigs.seeded(made_rigs.biped, 5, plain=True, skinned=skinned, stray_tails=False)
    armature = made_rigs.build(made)
    rig = read_rig(armature)[0]
    views = views_of(armature, rig)
    at = places(views["Front"], rig)
    assert at["right arm"][0] < at["right leg"][0] < 0.5 < at["left leg"][0] < at["left arm"][0]
    assert at["left leg"][1] < at["spine"][1] < at["neck and head"][1]
    assert "left leg" in places(views["Left side"], rig)
    red, _, blue, _ = views["Front"].astype(int).transpose(2, 0, 1)
    warm = (red - blue > 40)[: SIDE // 3]
    assert warm[:, SIDE // 2 :].sum() > (800 if skinned else 100) and not warm[:, : SIDE // 2].any()

    armature.pose.bones[made.names["hips"]].scale = 3, 3, 3
    assert np.array_equal(views_of(armature, rig)["Front"], views["Front"])
    assert armature.data.pose_position == "POSE"


@pytest.mark.every_version
def test_any_name_is_lettered_and_warnings_are_shown(blender, tmp_path):
    armature = made_rigs.build(MADE)
    for key, name in {"head": "a\nb {frame} #%s\x1b", "hips": "腰" * 20, "leg.L": " "}.items():
        armature.data.bones[MADE.names[key]].name = name
    rig, scenes = read_rig(armature)[0], blender.data.scenes.keys()
    doubts = [warning("doubt", f"it may face {n} other ways " * 9, "turn it") for n in range(30)]
    for name, warnings in (("sure.png", []), ("unsure.png", doubts)):
        write_match(armature, rig, warnings, tmp_path / name)
    sure, unsure = (Image.open(tmp_path / name) for name in ("sure.png", "unsure.png"))
    assert (sure.height < unsure.height < 3000, blender.data.scenes.keys()) == (True, scenes)


def test_triangles_fill_the_pixels_that_they_cover():
    random = np.random.default_rng(0)
    corners, nearness = random.uniform(-10, 50, (30, 3, 2)), random.random((30, 3))
    pixels = np.stack([*(np.indices((40, 40))[::-1] + 0.5), np.ones((40, 40))], axis=2)
    weights = pixels[None] @ np.linalg.inv(np.dstack([corners, np.ones((30, 3))]))[:, None]
    near = np.where((weights > 0).all(axis=3), (weights * nearness[:, None, None]).sum(axis=3), -1)
    wanted = np.where(near.max(axis=0) < 0, -1, near.argmax(axis=0))
    assert np.array_equal(nearest_triangles(corners, nearness, 40), wanted)


def test_the_command_draws_and_prints_the_corrected_map_without_pillow(c4c, rig_file, tmp_path):
    (tmp_path / "PIL.py").write_text("raise ImportError")
    wing = [MADE.names[key] for key in ("arm.L", "forearm.L", "hand.L")]
    printed = c4c(
        *("rig", rig_file, "-o", "match.PNG", "--chain", f"left wing={','.join(wing[::-1])}"),
        *("--legs", "0", "--travel", "swim", "--knee", "left leg=back"),
        cwd=tmp_path,
    )
    found = json.loads(printed.stdout)
    assert (found["parts"]["wing.L"], found["parts"]["arm.L"]) == (wing, [])
    assert (found["legs"], found["travel"], found["knees"]["shin.L"]) == (0, "swim", "back")
    assert Image.open(tmp_path / "match.PNG").width > 2 * SIDE


def test_the_command_saves_the_map_but_never_over_an_input(c4c, rig_file, tmp_path):
    path = tmp_path / "map.json"
    printed = c4c("rig", rig_file, "--faces=+y", "-o", path).stdout
    assert json.loads(printed)["parts"]["leg.L"] == [MADE.names["leg.R"]]
    (tmp_path / "link.png").symlink_to(rig_file)
    for words, arguments in {
        "would overwrite this input": ("--map", path, "-o", path),
        "link.png: the output would overwrite": ("-o", tmp_path / "link.png"),
        "end the name with .png": ("-o", tmp_path / "match.jpg"),
        "no bone `Nope`": ("--chain", "tail=Nope", "-o", path),
        "CHAIN=forward": ("--knee", "left leg=up"),
    }.items():
        assert words in c4c("rig", rig_file, *arguments, status=2).stderr
    assert path.read_text(encoding="utf-8") == printed
