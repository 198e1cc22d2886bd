"""Each way of baking or rendering says once which moves are not CC0."""

import warnings

import pytest

import c4c_blender
from c4c_blender.cli.main import main
from c4c_blender.scene.cast.building import build_character

SMALL = "--size 32x32 --fps 4"


@pytest.fixture
def notices(blender, tmp_path, monkeypatch, capfd):
    """Runs the command, and gives its lines about licences."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "s.txt").write_text("Cast: Ann, Bo\n[Ann flinches]\n[Bo flinches]\n")

    def run(command):
        assert main(command.split()) == 0
        return [line for line in capfd.readouterr().err.splitlines() if "CC0" in line]

    return run


@pytest.mark.parametrize(
    "command",
    [
        "bake nod flinch -o a.blend",
        "bake flinch flinch nod --chain -o a.glb",
        "bake nod --layer flinch -o a.fbx",
        f"render flinch --body dog --body person {SMALL} --blend a.blend -o a.png",
        f"render flinch --sprites {SMALL} -o a.png",
        "bake s.txt -o a.blend",
        f"render s.txt {SMALL} -o a.png",
    ],
)
def test_the_command_says_so_once(notices, command):
    assert notices(command) == [
        "warning: `Flinch (hurt)` (licence `c4c-free`, by `Jabbertoon`) is not CC0;"
        " check its terms before you ship the result"
    ]


def test_a_saved_scene_says_so_only_of_what_plays(notices):
    assert len(notices(f"bake nod flinch {SMALL} -o spare.blend")) == 1
    assert notices("render spare.blend --frames 1 -o a.png") == []
    assert len(notices(f"bake s.txt {SMALL} -o s.blend")) == 1
    assert len(notices("bake s.txt --update -o s.blend")) == 1
    assert len(notices("render s.blend -o b.png")) == 1


def test_cc0_moves_and_reading_are_silent(notices):
    for command in ("bake groove nod -o a.glb", "sample flinch", "show flinch", "check flinch"):
        assert notices(command) == []


def test_each_python_function_warns_once(blender, tmp_path):
    def said(function, *arguments, **named):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            function(*arguments, **named)
        return [str(each.message) for each in caught if each.category is UserWarning]

    armature, scene = build_character("dog"), blender.context.scene
    scene.render.fps, scene.render.resolution_x, scene.render.resolution_y = 4, 32, 32
    assert said(c4c_blender.bake, armature, "groove") == []
    (first,) = said(c4c_blender.bake, armature, "flinch", frame=3)
    (second,) = said(c4c_blender.bake, armature, "sit_down", frame=5)
    assert "Flinch" in first and "Flinch" not in second
    (exported,) = said(c4c_blender.export, armature, tmp_path / "a.glb")
    assert "Flinch" in exported and "Sit down" in exported
    staged, rendered = said(c4c_blender.render, scene, tmp_path / "a.png")
    assert "had no shot" in staged and rendered == exported
