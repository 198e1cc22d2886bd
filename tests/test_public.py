"""The four functions that later releases keep. None of these tests registers the add-on."""

import csv
import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from output.exporting import gltf_tree
from scenes import motion, shift_root
from shots import frames_in

import c4c_blender
from c4c_blender.scene.cast.building import build_character
from c4c_blender.scene.compat import fcurves


def test_sample_gives_the_commands_columns(c4c):
    printed = c4c("sample", "sit_down", "--fps", "29.97", "--set", "on=chair").stdout
    header, *rows = csv.reader(io.StringIO(printed))
    columns = c4c_blender.sample("Sit down", fps=29.97, settings={"on": "chair"})
    assert list(columns) == header
    for name, values in zip(header, zip(*rows, strict=True), strict=True):
        words = name in ("view", "look")
        assert columns[name].tolist() == (
            list(values) if words else pytest.approx(list(map(float, values)), abs=1e-8)
        )
    assert c4c_blender.sample("groove", seconds=2)["t"][-1] == 2


def test_sample_and_plan_do_not_load_blender():
    code = (
        "import sys, c4c_blender; from c4c_blender.cli.main import main;"
        "c4c_blender.sample('groove'); main(['plan', 'examples/lost-hat.txt']);"
        "sys.exit('bpy' in sys.modules)"
    )
    root = Path(__file__).parents[1]
    done = subprocess.run([sys.executable, "-c", code], cwd=root, capture_output=True, timeout=60)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("move", "options", "words"),
    [
        ("grove", {}, []),
        ("sit_down", {"settings": "on=sofa"}, ["--set", "on=sofa"]),
        ("groove", {"settings": {"size": 2}}, ["--set", "size=2"]),
        ("groove", {"seconds": 1e9}, ["--seconds", "1e9"]),
    ],
)
def test_bad_input_raises_with_the_commands_words(c4c, blender, move, options, words):
    printed = c4c("sample", move, *words, status=2).stderr.strip()
    armature = build_character("person")
    for call in (
        c4c_blender.sample,
        lambda move, **options: c4c_blender.bake(armature, move, **options),
    ):
        with pytest.raises(c4c_blender.InputError) as raised:
            call(move, **options)
        assert str(raised.value) == printed
    assert not blender.data.actions


def test_what_is_not_a_character_a_scene_or_a_time_is_refused(blender, tmp_path):
    person = build_character("person")
    for call in (
        lambda: c4c_blender.bake(person.children[0], "groove"),
        lambda: c4c_blender.bake(None, "groove"),
        lambda: c4c_blender.bake(person, "groove", frame=1.5),
        lambda: c4c_blender.bake(person, "groove", frame=10**7),
        lambda: c4c_blender.sample("groove", fps=0),
        lambda: c4c_blender.sample("groove", seconds=-1),
        lambda: c4c_blender.sample("groove", seconds=float("nan")),
        lambda: c4c_blender.export(person, tmp_path / "a.glb"),
        lambda: c4c_blender.render(person, tmp_path / "a.mp4"),
        lambda: c4c_blender.render(blender.context.scene, tmp_path / "a.mp4"),
    ):
        with pytest.raises(c4c_blender.InputError):
            call()
    assert not list(tmp_path.iterdir())


@pytest.mark.every_version
def test_a_character_in_another_scene_is_baked_exported_and_rendered(blender, tmp_path):
    scene = blender.data.scenes.new("Other")
    scene.render.fps, scene.render.resolution_x, scene.render.resolution_y = 10, 64, 48
    with blender.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
        dog = build_character("dog", collection=scene.collection)
    action = c4c_blender.bake(dog, "flinch", frame=3)
    assert tuple(action.frame_range) == (3, 7) and dog.animation_data.action == action
    assert np.ptp(motion(dog, range(3, 8)), axis=0).max() > 0.01
    with pytest.warns(UserWarning, match="has no setting `on`"):
        c4c_blender.bake(dog, "groove", frame=7, seconds=0.5, settings="on=1")
    c4c_blender.export(dog, tmp_path / "a.glb")
    assert [c["name"] for c in gltf_tree(tmp_path / "a.glb")["animations"]] == [
        "flinch",
        "groove_loop",
    ]
    with pytest.warns(UserWarning, match="one was set up"):
        c4c_blender.render(scene, f"{tmp_path}/frames/")
    assert list(frames_in(tmp_path / "frames")) == [f"{frame:04}.png" for frame in range(3, 13)]
    assert not blender.context.scene.objects


def test_the_camera_and_the_sprites_follow_keys_that_were_edited(blender, tmp_path):
    from c4c_blender.api.sprites import export_sprites
    from c4c_blender.api.staging import ShotSettings, set_up_shot
    from c4c_blender.output.sprites.settings import SpriteSettings

    scene, person = blender.context.scene, build_character("person")
    action = c4c_blender.bake(person, "flinch")
    export_sprites(person, tmp_path / "before.png", SpriteSettings((32, 32)))
    for curve in fcurves(action):
        if curve.data_path.startswith('pose.bones["arm.L"].rotation') and curve.array_index == 1:
            for key in curve.keyframe_points:
                key.co.y += 1
    export_sprites(person, tmp_path / "after.png", SpriteSettings((32, 32)))
    assert (tmp_path / "before.png").read_bytes() != (tmp_path / "after.png").read_bytes()
    shift_root(action, 5)
    set_up_shot(scene, ShotSettings("transparent", (64, 64)))
    scene.frame_end = 1
    c4c_blender.render(scene, f"{tmp_path}/frames/")
    (picture,) = frames_in(tmp_path / "frames").values()
    assert picture[..., 3].any() and not picture[[0, -1], :, 3].any()
